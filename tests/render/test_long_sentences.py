import re
from xml.etree import ElementTree

import pytest
from samples import conllu, write

LENGTH = 5000


@pytest.fixture
def long(db, tmp_path):
    """Every word hangs from the first, but for one adjective far from its noun."""
    lines = [
        f"{i} w{i} w NOUN _ _ {int(i > 1)} {'dep' if i > 1 else 'root'}"
        for i in range(1, LENGTH + 1)
    ]
    lines[3999] = "4000 far far ADJ _ _ 1000 amod"
    db.load(write(tmp_path / "long.conllu", conllu("\n".join(lines))))
    return db


def test_a_long_tree_keeps_the_match_and_counts_what_it_leaves_out(long):
    tree = long.tree("pattern { N -[amod]-> A }")
    texts = [text.text for text in ElementTree.fromstring(tree.svg()).findall(".//{*}text")]
    assert {"w999", "w1000", "far", "w4001", "amod"} <= set(texts)
    shown = [text for text in texts if re.fullmatch(r"w\d+|far", text)]
    hidden = [int(text.split()[0].replace(",", "")) for text in texts if text.endswith(" words")]
    assert (len(hidden), len(shown) + sum(hidden)) == (3, LENGTH)
    assert len(shown) < 210
    assert len(repr(tree).splitlines()) == len(shown) + len(hidden)
    assert repr(tree) in long.find("pattern { N -[amod]-> A }", tree=True).iloc[0, -1]


def test_a_tree_with_no_match_shows_its_start(long, tmp_path):
    tree = long.tree(sent_id="long-1")
    assert [box.word.form for box in tree.boxes[-2:]] == ["w200", "…"]


def test_a_report_stays_small(long, tmp_path):
    long.report("adjective-order", output=(path := tmp_path / "report.html"))
    assert "<mark>far</mark>" in path.read_text(encoding="utf-8")
    assert path.stat().st_size < 100_000
