import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusdb.errors import FormatError
from corpusdb.formats.rst import read_rst
from corpusdb.formats.source import Source

TREE = """<rst><header><relations>
<rel name="cause" type="rst"/><rel name="elaboration" type="rst"/>
<rel name="same-unit" type="multinuc"/><rel name="list" type="multinuc"/>
</relations></header><body>
<segment id="1" parent="7" relname="span">The road</segment>
<segment id="2" parent="1" relname="elaboration">we took</segment>
<segment id="3" parent="6" relname="same-unit">was shut</segment>
<segment id="4" parent="8" relname="list">It snowed</segment>
<segment id="5" parent="8" relname="list">and froze</segment>
<group id="6" type="multinuc"/>
<group id="7" type="span" parent="6" relname="same-unit"/>
<group id="8" type="multinuc" parent="6" relname="cause"/>
</body></rst>"""


def read(text):
    return read_rst(Source.of_bytes("a.rs3", text.encode()))


def test_relations_link_head_units_with_split_units_rejoined():
    road = ((1, 2), (5, 6))
    assert {(e.label, e.governor.unit, e.dependent.unit) for e in read(TREE).edges} == {
        ("elaboration", road, ((3, 4),)),
        ("cause", road, ((7, 8),)),
        ("list", ((7, 8),), ((9, 10),)),
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('parent="1"', 'parent="99"', "line 6: parent '99'"),
        ('id="6" type', 'id="6" parent="7" relname="span" type', "cycle"),
        ('id="5"', 'id="4"', "line 9: each segment needs an id"),
        ("we took", "we & they", "line 6: not well-formed"),
    ],
)
def test_a_broken_tree_is_named(old, new, message):
    with pytest.raises(FormatError, match=message):
        read(TREE.replace(old, new))


def test_an_external_entity_is_not_loaded(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    doctype = f'<!DOCTYPE rst [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(FormatError, match="entity 'x'"):
        read(doctype + TREE.replace("we took", "&x;"))


@given(st.integers(0, len(TREE)), st.integers(0, 12), st.text('12678"<> ', max_size=2))
def test_a_damaged_file_is_read_or_refused(at, size, junk):
    with contextlib.suppress(FormatError):
        assert read(TREE[:at] + junk + TREE[at + size :]).words
