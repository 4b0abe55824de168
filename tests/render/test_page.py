import subprocess
import sys
from html import escape

import pytest
from samples import DEMO, write

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.rules.catalog import catalog_names, catalog_study


def runs(db):
    return db.store.rows("SELECT run, study, corpus FROM runs ORDER BY run")


def test_a_sketch_adds_what_is_missing_and_replaces_nothing(demo, tmp_path):
    demo.extract("subject-inversion", lemmas=True)
    demo.extract("adjective-order", split="train")
    demo.extract(scope="pattern { X -[det]-> Y }", conclusion="X[Gender=Fem]", name="object-order")
    before, output = runs(demo), tmp_path / "sketch.html"
    assert demo.report(output=output).studies[0] == len(catalog_names())
    after = runs(demo)
    assert after[:3] == before
    extra = {study for _, study, _ in after} - set(catalog_names())
    assert extra == {"adjective-order-report", "object-order-report"}
    text = output.read_text(encoding="utf-8")
    assert all(catalog_study(name).title in text for name in catalog_names())
    assert "://" not in text and len(text) < 1_000_000
    with corpusdb.connect(demo.store.path, read_only=True) as reader:
        reader.report(output=output)
    assert output.read_text(encoding="utf-8") == text


def test_only_an_earlier_report_is_overwritten(studied, run, tmp_path):
    thesis = write(tmp_path / "report.html", "my thesis")
    assert "--replace" in run("report", "subject-inversion", status=1).stderr
    assert thesis.read_text() == "my thesis"
    run("report", "subject-inversion", "--no-compare", "--replace")
    studied.report(experiment="evaluation-1", output=thesis)
    assert "Confusions" in thesis.read_text(encoding="utf-8")
    with pytest.raises(CorpusdbError, match="is the database"):
        studied.report(output=studied.store.path, replace=True)


@pytest.mark.parametrize(
    "options",
    [
        {"study": "subject-inversion", "learner": "tree"},
        {"study": "subject-inversion", "held_out": "test", "stability": 3},
        {"study": "subject-inversion", "conclusion": "Y.upos"},
        {"study": "number-agreement", "corpus": ["SUD*", "other"], "pool": True},
        {"study": "subject-inversion", "corpus": ["SUD*", "other"], "contrast": "corpus"},
        {"scope": "relation { R [] }", "conclusion": "R [same_sentence=yes]", "corpus": "*course"},
    ],
)
@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
def test_every_kind_of_run_is_reported(studied, tmp_path, options):
    rules = studied.extract(**{"corpus": "SUD*", **options}, name="kind")
    found = studied.report("kind", output=tmp_path / "r.html")
    assert found.rules[0] == len(rules)
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<mark>" in text and all(f"<code>{escape(p)}</code>" in text for p in rules.pattern[:3])


def test_a_study_file_is_extracted_again_once_it_is_edited(demo, tmp_path):
    path = write(tmp_path / "mine.yaml", "scope: pattern { X -[subj]-> Y }\nconclusion: X << Y\n")
    for _ in range(2):
        demo.report(path, output=tmp_path / "r.html")
    write(path, path.read_text().replace("X << Y", "Y << X"))
    demo.report(path, output=tmp_path / "r.html")
    assert [study for _, study, _ in runs(demo)] == ["mine", "mine-report"]


def test_with_many_corpora_nothing_is_learned_unasked(db, tmp_path):
    for name in "abcd":
        db.load(DEMO / "fr_demo-sud-test.conllu", name=name)
    with pytest.raises(CorpusdbError, match="Choose with `corpus`"):
        db.report(output=tmp_path / "r.html")
    assert not (tmp_path / "r.html").exists()
    db.report(["subject-order", "object-order", "adjective-order"], output=tmp_path / "r.html")
    assert not runs(db) and "average linkage" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_api_loads_no_plotting_library():
    code = "import sys, corpusdb.api; assert not {'matplotlib', 'jinja2'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_report_is_not_written_under_the_name_of_another_format(demo, tmp_path):
    with pytest.raises(CorpusdbError, match="print that page"):
        demo.report("subject-inversion", output=tmp_path / "x.pdf")
    assert not (tmp_path / "x.pdf").exists()
