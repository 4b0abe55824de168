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
        ("we took", "we & they", "line 6: .* a bare &"),
        ("we took", "AT&T", "line 6: .* a bare &"),
        ("we took", "p < 1", "line 6: .* a bare <"),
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


def flat(declared, names, kind="multinuc"):
    rels = "".join('<rel name="{}" type="{}"/>'.format(*rel.split(":")) for rel in declared.split())
    segments = "".join(
        f'<segment id="{n}" parent="g" relname="{name}">w</segment>'
        for n, name in enumerate(names.split(), 1)
    )
    body = f'{segments}<group id="g" type="{kind}"/>'
    return read(f"<rst><header><relations>{rels}</relations></header><body>{body}</body></rst>")


@pytest.mark.parametrize(
    "declared", ["list:multinuc", "list:multinuc list:rst", ""], ids=["one", "both", "none"]
)
@pytest.mark.parametrize(
    ("names", "edges"),
    [
        ("note list list", {("note", "satellite", "1"), ("list", "multinuclear", "3")}),
        ("list list note", {("note", "satellite", "3"), ("list", "multinuclear", "2")}),
        (
            "note list list note",
            {("note", "satellite", "1"), ("note", "satellite", "4"), ("list", "multinuclear", "3")},
        ),
    ],
)
def test_a_satellite_whose_name_is_also_multinuclear_is_no_nucleus(declared, names, edges):
    tree = flat(f"{declared} note:rst note:multinuc", names)
    assert {(e.label, e.kind, e.id) for e in tree.edges} == edges
    assert not tree.doubts


def test_a_doubtful_group_is_read_and_named():
    mistyped = flat("list:multinuc", "list list", "span")
    assert [(e.label, e.kind) for e in mistyped.edges] == [("list", "multinuclear")]
    assert 'group g should have type="multinuc"' in mistyped.doubts[0]
    assert 'type="span"' in flat("cause:rst", "span cause").doubts[0]
    assert "may be a b" in flat("a:rst a:multinuc b:rst b:multinuc", "a a b b").doubts[0]


def test_a_file_in_another_encoding_must_say_so():
    data = TREE.replace("we took", "café").encode("latin-1")
    with pytest.raises(FormatError, match="line 6: the file is not UTF-8"):
        read_rst(Source.of_bytes("a.rs3", data))
    declared = b'<?xml version="1.0" encoding="ISO-8859-1"?>' + data
    assert "café" in read_rst(Source.of_bytes("a.rs3", declared)).words
    with pytest.raises(FormatError, match="a bare &"):
        read_rst(Source.of_bytes("a.rs3", declared.replace(b"It", b"&")))
