from itertools import combinations
from xml.etree import ElementTree

import pytest
from samples import conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning

SIGNATURES = {"svg": b"<", "png": b"\x89PNG", "pdf": b"%PDF"}


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("kind", "study", "text"),
    [
        ("path", "subject-inversion", "penalty λ"),
        ("precision", "subject-inversion", "coverage"),
        ("heatmap", "subject-inversion", "other"),
        ("shares", "subject-order", "demo_text"),
        ("scatter", ["subject-order", "adjective-order"], "French"),
        ("clusters", "*-order", "other"),
        ("scores", None, "ManOnly"),
        ("confusions", "evaluation-1", "contrast"),
    ],
)
def test_plots_display_and_save(studied, tmp_path, kind, study, text):
    plot = studied.plot(kind, study)
    assert text in texts(plot._repr_svg_())
    plot.save(tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(SIGNATURES["png"])


def test_plotted_values_are_the_stored_ones(studied):
    [axes] = studied.plot("precision", "subject-inversion").figure.axes
    points = sorted(tuple(point) for c in axes.collections for point in c.get_offsets().tolist())
    assert points == sorted(studied.store.rows("SELECT coverage, precision FROM rules"))
    [axes] = studied.plot("path", "subject-inversion").figure.axes
    ends = sorted(y for c in axes.collections for line in c.get_segments() if (y := line[-1, 1]))
    assert ends == studied.store.column(
        "SELECT coefficient FROM path_coefficients "
        "WHERE step = (SELECT max(step) FROM path_steps) ORDER BY 1"
    )


def test_trees_save_in_each_format_and_overwrite_nothing(studied, run, tmp_path):
    tree = studied.tree(study="subject-inversion", rank=1)
    for format, signature in SIGNATURES.items():
        tree.save(tmp_path / f"tree.{format}")
        assert (tmp_path / f"tree.{format}").read_bytes().startswith(signature)
    assert "--replace" in run("plot", "tree", "subject-inversion", status=1).stderr
    run("plot", "tree", "--sent-id", tree.sentence.sent_id, "--corpus", "SUD*", "--replace")
    forms = [word.form for word in tree.sentence.words]
    assert texts((tmp_path / "tree.svg").read_bytes())[-len(forms) :] == forms
    with pytest.raises(CorpusdbError, match=r"\.svg, \.png or \.pdf"):
        tree.save(tmp_path / "tree.jpg")


def test_examples_follow_their_rule_and_exceptions_do_not(studied):
    rule = studied.rules().query("direction == 'Q' and n_spq < n_sp").iloc[0]
    for exception in (False, True):
        tree = studied.tree(study="subject-inversion", rank=rule["rank"], exception=exception)
        assert [box.name for box in tree.boxes if box.name] == list("YX" if exception else "XY")
        assert [arc.label[:4] for arc in tree.arcs if arc.is_marked] == ["subj"]


def test_arcs_join_the_right_words_and_overlapping_ones_differ_in_height(studied):
    for number in range(1, 40):
        tree = studied.tree("pattern { R -[root]-> X }", number=number, corpus="SUD*")

        def nearest(x, boxes=tree.boxes):
            return min(boxes, key=lambda box: abs(box.x - x)).word.id

        arcs = [arc for arc in tree.arcs if arc.start != arc.end]
        assert {(nearest(arc.start), nearest(arc.end), arc.label) for arc in arcs} == {
            (word.head, word.id, word.deprel) for word in tree.sentence.words if word.head
        }
        for a, b in combinations(arcs, 2):
            first, second = sorted(sorted((arc.start, arc.end)) for arc in (a, b))
            assert a.top != b.top or first[1] <= second[0]


def test_awkward_words_give_valid_svg_and_a_missing_font_is_named(db, tmp_path):
    text = conllu("1 <a&\x01 _ _ _ _ _ _\n2 $^$ _ X _ _ 0 root\n3 \U00018b00 _ X _ _ 2 dep")
    db.load(write(tmp_path / "x.conllu", text))
    tree = db.tree(sent_id="*")
    assert texts(tree._repr_svg_())[-3:] == ["<a&\ufffd", "$^$", "\U00018b00"]
    with pytest.warns(CorpusdbWarning, match="No installed font"):
        tree.save(tmp_path / "tree.png")


def test_threads_draw_alike_and_leave_matplotlibs_settings_alone(studied):
    from concurrent.futures import ThreadPoolExecutor

    from matplotlib import rcParams

    def draw(_):
        return studied.plot("precision", "subject-inversion").svg()

    alone, before = draw(0), dict.copy(rcParams)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(draw, range(4))) == {alone}
    assert dict.copy(rcParams) == before
