"""The lines of a chunk: which sentence each belongs to, and the fields of the token lines."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa

from corpusdb.formats.columns import Coded, is_utf8, slices
from corpusdb.formats.conllu.chunks import COLUMNS, MAX_LINE_BYTES, Chunk

_TAB = ord("\t")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class BadLines(Exception):
    """Causes by line index. Each check reports all its lines, so that they can be skipped."""

    def __init__(self, causes: dict[int, str]) -> None:
        self.causes = causes


class Lines:
    """Lines are counted from 0 in the chunk; a token is an index into `tokens`."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk, self.data = chunk, chunk.data
        self.bytes = np.frombuffer(self.data, np.uint8)
        marks = np.flatnonzero(self.bytes <= ord("\n"))
        kinds = self.bytes.take(marks)
        self._nuls = marks[:0]
        if kinds.min(initial=_TAB) < _TAB:
            self._nuls, marks, kinds = marks[kinds == 0], marks[kinds >= _TAB], kinds[kinds >= _TAB]
        self._marks = marks
        """Where the tabs and the line feeds are."""
        self._last_marks = np.flatnonzero(kinds != _TAB)
        self.ends = marks.take(self._last_marks)
        self.starts = np.append(0, self.ends[:-1] + 1)

        first = self.bytes[self.starts]
        self.is_blank = first == ord("\n")
        is_comment = first == ord("#")
        for line in np.flatnonzero(~self.is_blank & ~is_comment & ((first < 48) | (first > 57))):
            text = self.text(line).strip()
            self.is_blank[line], is_comment[line] = not text, text.startswith("#")
        self.tokens = np.flatnonzero(~self.is_blank & ~is_comment)
        self.comments = np.flatnonzero(is_comment)

        # Comments that stand apart belong to the sentence after them.
        block = np.cumsum(self.is_blank)
        is_first = np.diff(block[self.tokens], prepend=-1) != 0
        self.first_tokens = np.flatnonzero(is_first)
        self.sentence_of_token = np.cumsum(is_first) - 1
        begun = np.searchsorted(block[self.tokens[is_first]], np.arange(block[-1] + 1))
        self.sentence_of_line = begun.take(block)
        self.count = len(self.first_tokens)
        self.is_irregular = np.zeros(self.count, bool)
        """Sentences that their stored columns would not give back."""
        self.warnings: dict[str, list[int]] = {}

    def text(self, line: int | np.integer) -> str:
        return self.data[self.starts[line] : self.ends[line]].decode(errors="backslashreplace")

    def texts(self, lines: np.ndarray) -> pa.Array:
        return slices(self.data, self.starts[lines], self.ends[lines])

    def of_sentence(self, sentence: int | np.integer) -> np.ndarray:
        """Its lines, without the blank ones."""
        lines = np.arange(*np.searchsorted(self.sentence_of_line, sentence + np.arange(2)))
        return lines[~self.is_blank[lines]]

    def verbatim(self, sentence: int | np.integer) -> str:
        return "\n".join(map(self.text, self.of_sentence(sentence).tolist()))

    def warn(self, lines: Iterable[int], cause: str) -> None:
        for line in lines:
            self.warnings.setdefault(cause, []).append(self.chunk.first_line + int(line))

    def note_irregular(self, tokens: np.ndarray) -> None:
        self.is_irregular[self.sentence_of_token[tokens]] = True

    def refuse(self, tokens: np.ndarray, cause: Callable[[int], str]) -> None:
        """Stop at the first of these tokens in each sentence, if there are any."""
        if len(tokens):
            _, first = np.unique(self.sentence_of_token[tokens], return_index=True)
            raise BadLines({int(self.tokens[token]): cause(token) for token in tokens[first]})

    def fields(self) -> dict[str, Coded]:
        """Each column of the token lines, by its CoNLL-U name."""
        if not is_utf8(self.data):
            texts = enumerate(self.data.decode(errors="surrogateescape").split("\n"))
            cause = "the file is not UTF-8; save it as UTF-8"
            raise BadLines({line: cause for line, text in texts if _NOT_UTF8.search(text)})
        if len(long := np.flatnonzero(self.ends - self.starts > MAX_LINE_BYTES)):
            cause = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes"
            raise BadLines(dict.fromkeys(long.tolist(), cause))
        if len(nul := np.searchsorted(self.ends, self._nuls)):
            cause = "the line holds a NUL byte; the file is not UTF-8 text"
            raise BadLines(dict.fromkeys(nul.tolist(), cause))

        columns, tabs = self.chunk.columns, self._marks
        starts, ends = self.starts.take(self.tokens), self.ends.take(self.tokens)
        first_tab = np.append(-1, self._last_marks).take(self.tokens) + 1
        widths = self._last_marks.take(self.tokens) - first_tab + 1
        wide = np.flatnonzero(widths > len(columns))
        last_ends = tabs[first_tab[wide] + len(columns) - 1]
        for token, end in zip(wide, last_ends, strict=True):
            if not self.data[end : ends[token]].strip():
                widths[token], ends[token] = len(columns), end
        self.refuse(
            np.flatnonzero(widths != len(columns)), lambda t: _wrong_width(widths[t], len(columns))
        )
        self.warn(self.tokens[wide], "a tab at the end of the line was ignored")
        self.note_irregular(wide)
        self.is_irregular |= columns != COLUMNS

        fields = {name: Coded.constant("_", len(starts)) for name in COLUMNS}
        if "ID" not in columns:
            ranks = np.arange(len(starts)) - self.first_tokens[self.sentence_of_token]
            fields["ID"] = Coded([str(n + 1) for n in range(ranks.max() + 1)], ranks)
        for index, name in enumerate(columns):
            stops = ends if index == len(columns) - 1 else tabs[index:].take(first_tab)
            fields[name], starts = Coded.of_slices(self.data, starts, stops), stops + 1
        return fields


def _wrong_width(found: int, expected: int) -> str:
    if found == 1:
        return (
            f"no tab on the line, where {expected} columns are expected; "
            "were the tabs turned into spaces?"
        )
    hint = "; name the columns in a `# global.columns = ...` header" if found > expected else ""
    return f"{found} columns where {expected} are expected{hint}"
