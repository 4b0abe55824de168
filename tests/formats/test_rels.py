import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusdb.errors import FormatError
from corpusdb.formats.rels import parse_ranges, read_rels
from corpusdb.formats.source import Source

HEADER = "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tdir\torig_label\tlabel\n"
ROW = 'd\t1-3\t4,7-9\t" Oui\t"plus "" vrai """\t1>2\tresult*\tcausal\n'


def read(text):
    return read_rels(Source.of_bytes("a.rels", text if isinstance(text, bytes) else text.encode()))


def test_bare_and_wrapped_quotes_are_both_text():
    first, second = read(HEADER + ROW + ROW)
    assert first.texts == ('" Oui', 'plus " vrai "')
    assert first.units == (((1, 3),), ((4, 4), (7, 9)))
    assert (first.label, first.orig_label, second.line) == ("causal", "result*", 3)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + HEADER + ROW,
        (HEADER + ROW).replace("\n", "\r\n"),
        (HEADER + ROW).replace("\n", "\r"),
        (HEADER + ROW).replace("\n", "\t\t\n") + "\t\t\n",
        "My relations\n\n" + HEADER.upper() + ROW + HEADER,
    ],
)
def test_a_saved_copy_reads_the_same(text):
    [row], [clean] = read(text), read(HEADER + ROW)
    assert vars(row) | {"line": 2} == vars(clean)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1-3", "3-1", "not a span"),
        ("1-3", "01-Mar", "not a span"),
        ("1-3", "0-3", "not a span"),
        ("1>2", "left", "must be 1>2"),
        ("\tcausal", "", "8 columns"),
        ("causal", "", "label is empty"),
    ],
)
def test_a_bad_row_is_named(old, new, cause):
    with pytest.raises(FormatError, match=f"a.rels, line 3: .*{cause}"):
        read(HEADER + ROW + ROW.replace(old, new))


@given(st.sets(st.integers(1, 40), min_size=1))
def test_ranges_cover_exactly_their_words(words):
    ranges = parse_ranges(",".join(map(str, words)))
    assert [w for first, last in ranges for w in range(first, last + 1)] == sorted(words)


@given(st.integers(0, 130), st.integers(0, 5), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(at, size, junk):
    data = (HEADER + ROW).encode()
    with contextlib.suppress(FormatError):
        assert len(read(data[:at] + junk + data[at + size :])) <= 1
