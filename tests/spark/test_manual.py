import manual


def test_the_spark_page_runs(spark, tmp_path):
    text = (manual.ROOT / "docs" / "spark.md").read_text(encoding="utf-8")
    assert manual.Desk(tmp_path).follow(text) == text
