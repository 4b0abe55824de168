"""Any valid file comes back as it was, and any damaged one loads or is refused plainly."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import conllu

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.engine.text import literal
from corpusdb.formats.conllu import chunks
from corpusdb.formats.conllu.reader import read_corpora
from corpusdb.formats.source import Source

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

LETTERS = "abé語😀_#=|:,.-'\"\\{}[]$@/%\u0301\u2028\u0085\x0b "
text = st.text(LETTERS, min_size=1, max_size=5).filter(lambda value: value == value.strip())
names = st.sampled_from(["Case", "Number[psor]", "A", "a"])
values = st.text("ab,é=\"'\\{}", min_size=1, max_size=3)
bundles = st.dictionaries(names, values, max_size=3).map(
    lambda items: "|".join(f"{name}={value}" for name, value in items.items()) or "_"
)
labels = st.sampled_from(["nsubj", "obl:in:loc", "comp:obj@x", "punct", "_"])


@st.composite
def sentences(draw):
    count = draw(st.integers(1, 5))
    order = draw(st.permutations(range(1, count + 1)))
    heads = {word: draw(st.sampled_from([0, *order[:rank]])) for rank, word in enumerate(order)}
    lines = [f"#{comment}" for comment in draw(st.lists(st.text(LETTERS, max_size=8), max_size=3))]
    covered = 0
    for word in range(1, count + 1):
        if covered < word < count and draw(st.booleans()):
            covered = word + 1
            lines.append("\t".join([f"{word}-{covered}", draw(text), *"_" * 7, draw(text)]))
        head = draw(st.sampled_from([str(heads[word]), "_"]))
        deps = draw(st.sampled_from(["_", f"{heads[word]}:dep", "0:root|1:x:y"]))
        fields = [draw(text), draw(text), draw(text), draw(text), draw(bundles), head, draw(labels)]
        lines.append("\t".join([str(word), *fields, deps, draw(text | bundles)]))
        if draw(st.integers(0, 4)) == 0:
            lines.append("\t".join([f"{word}.1", draw(text), *"_" * 6, f"{word}:dep", "_"]))
    return "\n".join(lines) + "\n\n"


files = st.lists(sentences(), min_size=1, max_size=4).map("".join)
pieces = st.sampled_from(
    [b"", *(bytes([b]) for b in b"\t\n\r\0 #_-.|=:0129\xff"), b"\xef\xbb\xbf", b"9" * 12]
)


@st.composite
def damaged(draw):
    data = draw(files).encode()
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(pieces) + data[at + draw(st.integers(0, 3)) :]
    return data


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("properties") / "file.conllu"
    with corpusdb.connect(":memory:") as db:

        def load(data, **options):
            path.write_bytes(data)
            db.load(path, replace=True, **options)
            return db

        yield load


@settings(max_examples=35)
@given(files, st.sampled_from([11, 1 << 20]))
def test_a_valid_file_round_trips(load, file, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_BYTES", size)
        db = load(file.encode())
    assert "".join(db.export().conllu) == file
    rows = [line.split("\t") for line in unicodedata.normalize("NFC", file).split("\n")]
    assert db.store.rows("SELECT form, head, feats FROM tokens ORDER BY node") == [
        (
            row[1],
            None if row[6] == "_" else int(row[6]),
            dict(item.split("=", 1) for item in row[5].split("|") if item != "_"),
        )
        for row in rows
        if row[0].isdigit()
    ]


@settings(max_examples=25)
@given(damaged())
def test_what_is_kept_of_a_damaged_file_exports_as_a_good_one(load, data):
    try:
        db = load(data, skip_bad=True)
    except CorpusdbError as error:
        assert "UTF-8" in str(error)
        return
    kept = "".join(db.export().conllu)
    assert "".join(load(kept.encode()).export().conllu) == kept


@settings(max_examples=300)
@given(damaged())
def test_a_damaged_file_is_read_or_refused_with_a_line(data):
    try:
        with read_corpora([[Source.of_bytes("file.conllu", data)]]) as readings:
            batches = list(next(readings).batches)
    except corpusdb.FormatError as error:
        assert 1 <= error.line <= len(data.splitlines())
    else:
        assert not any(batch.rejected for batch in batches)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.text("aA\"'\\ {},:", max_size=3),
            st.text(LETTERS.replace("|", "") + "NULL", max_size=5) | st.just("NULL") | st.none(),
        ),
        max_size=4,
        unique_by=lambda item: item[0],
    )
)
def test_bundle_map_gives_every_item_that_has_a_name_and_a_value(load, items):
    bundle = "|".join(name if value is None else f"{name}={value}" for name, value in items)
    store = load(b"").store
    assert store.value(f"SELECT bundle_map({literal(bundle)})") == {
        k: v for k, v in items if k and v
    }


COMMENTS = ["# a = 1", "#a=2=3 ", "# b =", "# é\u0301 = \u2003x", "# free", "#", "# newdoc d"]


@settings(max_examples=20)
@given(st.lists(st.lists(st.sampled_from(COMMENTS), max_size=5), min_size=1, max_size=4))
def test_a_repeated_comment_has_its_first_place_and_its_last_value(load, sentences):
    word = "\t".join(["1", "w", *"_" * 8])
    db = load("".join("\n".join([*comments, word, "\n"]) for comments in sentences).encode())
    found = db.store.column("SELECT metadata FROM sentences ORDER BY sentence")
    for comments, metadata in zip(sentences, found, strict=True):
        pairs = (comment.replace("newdoc", "newdoc =")[1:].split("=", 1) for comment in comments)
        expected = {pair[0].strip(): pair[1].strip() for pair in pairs if pair[1:]}
        assert list(metadata.items()) == list(expected.items())


@pytest.mark.parametrize("size", [2000, 1 << 20])
def test_the_inventory_counts_what_is_stored(load, monkeypatch, size):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", size)
    sentence = """
        1-2 ab _ X _ A=range _ _ _ Few=range
        1 a a NOUN N Number[psor]=Sing|A=1 2 obl:in 2:obl:in:loc Time={0}|Few={1}|Bare|No=
        2 b b VERB _ A=1 0 root 0:root
        2.1 c c VERB _ _ _ _ 2:conj Few=0
    """
    store = load(conllu(*(sentence.format(n, n % 100) for n in range(101))).encode()).store
    rows = store.rows("SELECT kind, name, value, count FROM inventory WHERE kind <> 'meta'")
    assert {row[2:] for row in rows if row[1] == "Few"} == {
        (str(n), 1 if n else 103) for n in range(100)
    }
    assert [row for row in rows if row[1] != "Few"] == [
        *(("edge", "1", label, 101) for label in ("obl", "root")),
        ("edge", "2", "in", 101),
        *(("edge", "label", label, 101) for label in ("obl:in", "root")),
        *(("enhanced", "1", label, 101) for label in ("conj", "obl", "root")),
        ("enhanced", "2", "in:loc", 101),
        ("enhanced", "enhanced", "yes", 303),
        *(("enhanced", "label", f"E:{label}", 101) for label in ("conj", "obl:in:loc", "root")),
        ("feats", "A", "1", 202),
        ("feats", "Number__psor", "Sing", 101),
        ("misc", "Time", None, 101),
        ("tag", "upos", "NOUN", 101),
        ("tag", "upos", "VERB", 202),
        ("tag", "xpos", "N", 101),
    ]
