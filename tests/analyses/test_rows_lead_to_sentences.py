"""Behind a row of `collocates`, `subtrees`, keyness or `diff` are as many cases as it counts."""

import pytest
from perturbation import perturbed
from samples import DEMO, write

from corpusdb.commands.index import entry

KEY = {"split": "test", "against": "rest"}


def some_rows(db, name, **given):
    result = entry(name).load().run(db.store, given)
    rows = result.records()
    assert len(rows) > 3
    return result.behind, rows[:: len(rows) // 4]


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("collocates", {"request": "être", "feature": "upos"}),
        ("collocates", {"request": "le NOUN", "split": "train"}),
        ("subtrees", {"split": "train", "free_order": True}),
        ("subtrees", KEY),
        ("count", {"request": "NOUN", "by": ["X.Gender", "frame(X)"], **KEY}),
        ("count", {"request": "*", "by": "X.Tense", "against": "split=test"}),
    ],
)
def test_matches(demo, name, given):
    behind, rows = some_rows(demo, name, **given)
    for row in rows:
        assert len(list(behind(row, False).page().rows)) == row["count"]
        if "against" in given:
            assert len(list(behind(row, True).page().rows)) == row["count_against"]


def test_differences(demo, tmp_path):
    text = (DEMO / "fr_demo-sud-test.conllu").read_text(encoding="utf-8")
    demo.load(write(tmp_path / "a.conllu", perturbed(text, recut=0.3)), name="B", language="fr")
    given = {"gold": DEMO.name, "other": "B", "split": "test"}
    behind, rows = some_rows(demo, "diff", **given, confusions=True)
    for row in rows:
        assert sum(each["words"] for each in behind(row, False).page().records()) == row["count"]
    result = entry("diff").load().run(demo.store, given)
    for row in result.records()[2:]:
        sentences = result.behind(row, False).page().records()
        assert sum(each["words"] for each in sentences) == row["differ"], row["measure"]
    assert result.behind(row, False).page(2, 1).records() == sentences[1:3]
