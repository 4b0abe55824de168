import pytest

from corpusdb import CorpusdbError
from corpusdb.discourse.documents import read_document


def spelled(document, analysis):
    def text(unit):
        return "".join(document.words[node] for node in unit).replace(" ", "")

    return sorted((text(r.governor), r.label, text(r.dependent)) for r in analysis.relations)


def test_gold_and_predicted_relations_are_those_of_the_tables(sample):
    sample.discourse.train("m", task="segmentation")
    table = sample.discourse.predict("m", corpus="demo_discourse", name="p").dropna(subset="text1")
    document = read_document(sample.store, experiment="p")
    rows = table[table.document == document.name][["text1", "predicted", "text2"]].values
    assert spelled(document, document.predicted) == sorted(
        (a.replace(" ", ""), label, b.replace(" ", "")) for a, label, b in rows
    )
    gold = sample.store.rows(
        f"""SELECT replace(if(direction = 'forward', text1, text2), ' ', ''), label,
                   replace(if(direction = 'forward', text2, text1), ' ', '') FROM relation_texts
            WHERE document = '{document.name}' AND source = 'annotated' AND split <> 'train'"""
    )
    assert len(gold) > 3
    assert spelled(document, document.gold) == sorted(gold)


def test_a_document_is_drawn_in_a_plot_and_in_the_report(sample, tmp_path):
    svg = sample.plot("document", document="recit_phare").svg()
    assert "plus de gardien." in svg
    assert ">annotated<" in svg and ">predicted<" not in svg
    with pytest.raises(CorpusdbError, match="Nearest: recit_phare"):
        sample.plot("document", document="recit_fare")
    sample.discourse.evaluate(task="segmentation", name="units")
    sample.discourse.evaluate(protocol="splits", name="labels")
    sample.report(experiment=["units", "labels"], output=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert page.count(">predicted<") == 4
    assert "<td>Sentences</td>" in page
