"""From token lines to checked graphs: nodes, enhanced edges and multiword tokens."""

from collections.abc import Callable
from typing import Any

import numpy as np

from corpusdb.formats import trees
from corpusdb.formats.columns import Coded, ranges
from corpusdb.formats.conllu import fields
from corpusdb.formats.conllu.fields import EMPTY, INVALID, RANGE, WORD
from corpusdb.formats.conllu.lines import Lines
from corpusdb.formats.conllu.values import read_values

MAX_SENTENCE_WORDS = 10_000
ANCHOR_FORM = "__0__"


class Graph:
    """Sentences and nodes are numbered from 0. Arrays are per token line unless named otherwise."""

    def __init__(self, lines: Lines, keep_words: bool = False) -> None:
        self.keep_words = keep_words
        self.lines, self.sentence = lines, lines.sentence_of_token
        raw = lines.fields()
        self.ids = raw["ID"]
        self._read_ids()
        self.columns, self.misc_items = read_values(lines, raw)
        self._number_nodes()
        self._attach_words()

    def _count_so_far(self, chosen: np.ndarray) -> np.ndarray:
        """How many chosen lines the sentence has, up to and including each line."""
        total, first = np.cumsum(chosen), self.lines.first_tokens
        return np.asarray(total - (total - chosen)[first][self.sentence])

    def _read_ids(self) -> None:
        refuse = self.lines.refuse
        parsed = np.array(self.ids.map(fields.parse_id).values, np.int32).reshape(-1, 3)
        self.kind, self.number, self.second = parsed.T.take(self.ids.codes, axis=1)
        refuse(np.flatnonzero(self.kind == INVALID), lambda t: f"{self.ids[t]!r} is not a word ID")
        self.is_word = self.kind == WORD
        expected = self._count_so_far(self.is_word) + (self.kind == RANGE)
        refuse(
            np.flatnonzero((self.number != expected) & ~(self.keep_words & (self.kind == RANGE))),
            lambda t: (
                "a new sentence starts with no blank line before it"
                if self.number[t] == 1 and expected[t] > 1
                else f"ID {self.ids[t]} is out of order: the next word is "
                f"{expected[t] + (self.kind[t] == EMPTY)}"
            ),
        )
        self.words = np.bincount(self.sentence[self.is_word], minlength=self.lines.count)
        first = self.lines.first_tokens
        refuse(first[self.words == 0], lambda _: "the sentence has no word")
        refuse(
            first[np.bincount(self.sentence) > MAX_SENTENCE_WORDS],
            lambda _: f"the sentence is longer than the limit of {MAX_SENTENCE_WORDS:,} words",
        )
        self._read_ranges(expected)
        empty = np.flatnonzero(self.kind == EMPTY)
        keys = np.stack([self.sentence[empty], self.number[empty], self.second[empty]], axis=1)
        repeated = np.delete(empty, np.unique(keys, axis=0, return_index=True)[1])
        refuse(repeated, lambda t: f"ID {self.ids[t]} is used twice")
        self.lines.note_irregular(self.is_word & self.ids.array(_is_padded))

    def _read_ranges(self, expected: np.ndarray) -> None:
        self.ranges = np.flatnonzero(self.kind == RANGE)
        first, last = self.number[self.ranges], self.second[self.ranges]
        is_bad = (last < first) | (last > self.words[self.sentence[self.ranges]])
        is_bad |= first != expected[self.ranges]
        self._drop_ranges(self.ranges[is_bad], "covers no such words")
        follows = np.diff(self.sentence[self.ranges]) == 0
        overlaps = self.number[self.ranges[1:]] <= self.second[self.ranges[:-1]]
        while (follows & overlaps).any():
            self._drop_ranges(self.ranges[1:][follows & overlaps], "overlaps the one before it")
            follows = np.diff(self.sentence[self.ranges]) == 0
            overlaps = self.number[self.ranges[1:]] <= self.second[self.ranges[:-1]]

    def _drop_ranges(self, tokens: np.ndarray, fault: str) -> None:
        if not self.keep_words:
            return self.lines.refuse(tokens, lambda t: f"the range {self.ids[t]} {fault}")
        self.lines.warn(self.lines.tokens[tokens], f"a range {fault}; only its words are kept")
        self.lines.note_irregular(tokens)
        self.ranges = np.setdiff1d(self.ranges, tokens)

    def _drop_trees(self, tokens: np.ndarray, cause: Callable[[int], str]) -> None:
        if not self.keep_words or not len(tokens):
            return self.lines.refuse(tokens, cause)
        self.lines.warn(self.lines.tokens[tokens], "the tree is broken; only its words are kept")
        self.lines.note_irregular(tokens)
        lost = np.isin(self.sentence, self.sentence[tokens])
        self.head[lost] = -1
        for name in ("deprel", "deps"):
            self.columns[name] = self.columns[name].take(np.where(lost, -1, np.arange(len(lost))))

    def _find_parents(self) -> tuple[np.ndarray, np.ndarray]:
        governor = np.where(self.head >= 0, self.anchors[self.sentence] + self.head, -1)
        self.parent = self._per_node(governor, -1)
        return trees.depths(self.parent)

    def _number_nodes(self) -> None:
        is_empty = self.kind == EMPTY
        self.empty_nodes = np.bincount(self.sentence[is_empty], minlength=self.lines.count)
        self.sizes = 1 + self.words + self.empty_nodes
        self.anchors = np.cumsum(self.sizes) - self.sizes
        self.position = self._count_so_far(self.kind != RANGE).astype(np.int32)
        after_words = self.words[self.sentence] + self._count_so_far(is_empty)
        self.node = self.anchors[self.sentence] + np.where(is_empty, after_words, self.number)
        self.token_of_node = np.full(self.sizes.sum(), -1)
        tokens = np.flatnonzero(self.kind != RANGE)
        self.token_of_node[self.node[tokens]] = tokens

    def _attach_words(self) -> None:
        written = self.columns["head"]
        head = written.array(fields.head, np.int32)
        self.lines.note_irregular((self.kind == EMPTY) & (head != -1) | written.array(_is_padded))
        self.head = np.where(self.is_word, head, -1)
        self._drop_trees(
            np.flatnonzero(self.head == -2), lambda t: f"head {written[t]!r} is not a word ID"
        )
        self._drop_trees(
            np.flatnonzero(self.head > self.words[self.sentence]),
            lambda t: (
                f"head {written[t]} does not exist in this sentence of "
                f"{self.words[self.sentence[t]]} words"
            ),
        )
        depth, cyclic = self._find_parents()
        if len(cyclic):
            self._drop_trees(self.token_of_node[cyclic], self._describe_cycle)
            depth, _ = self._find_parents()

        # An edge with no label is still an edge.
        labels = self.columns["deprel"]
        unlabelled = (self.head >= 0) & labels.array(lambda label: label is None)
        self.columns["deprel"] = labels.take(np.where(unlabelled, -1, np.arange(len(head))), "_")
        rel = labels.take(self.token_of_node).map(lambda x: fields.label_parts(x, "sud")["rel"])
        self.forest = trees.Forest(
            self.parent,
            depth,
            punct=rel.array(lambda name: name == "punct"),
            loose=rel.array(trees.LOOSE_RELATIONS.__contains__),
        )

    def _describe_cycle(self, token: int) -> str:
        cycle = [self.node[token]]
        while self.parent[cycle[-1]] != cycle[0]:
            cycle.append(self.parent[cycle[-1]])
        *others, last = sorted(self.number[self.token_of_node[cycle]].tolist()[:20])
        if not others:
            return f"word {last} is its own head, which makes a cycle"
        return f"words {', '.join(map(str, others))} and {last} govern each other in a cycle"

    def _per_node(self, values: np.ndarray, for_anchor: int) -> np.ndarray:
        return np.append(values, values.dtype.type(for_anchor)).take(self.token_of_node)

    def nodes(self) -> dict[str, Any]:
        tokens, forest = self.token_of_node, self.forest
        is_empty = self._per_node(self.kind == EMPTY, False)
        head = self._per_node(self.head, -1)
        return {
            **{name: column.take(tokens) for name, column in self.columns.items()},
            "sentence": np.repeat(np.arange(self.lines.count), self.sizes),
            "node": np.arange(len(tokens)),
            "id": np.ma.masked_array(self._per_node(self.number, 0), is_empty),
            "empty_id": self.ids.take(np.where(is_empty, tokens, -1)),
            "position": self._per_node(self.position, 0),
            "form": self.columns["form"].take(tokens, ANCHOR_FORM),
            "textform": self._textforms(is_empty),
            "head": np.ma.masked_array(head, head < 0),
            "governor": np.ma.masked_array(self.parent, self.parent < 0),
            "preorder": forest.preorder,
            "descendants": forest.size - 1,
            "proj_size": forest.proj_size,
            "cont_proj_size": forest.cont_proj_size,
            "constituent_size": forest.constituent_size,
            "height": forest.height,
        }

    def _textforms(self, is_empty: np.ndarray) -> Coded:
        surface = self.columns["form"]
        codes = np.zeros(len(is_empty), np.int32)
        codes[self._per_node(surface.underscores().take(surface.codes), False)] = 2
        widths = self.second[self.ranges] - self.number[self.ranges] + 1
        codes[ranges(self.node[self.ranges], widths)] = codes[is_empty] = 1
        used, codes[self.node[self.ranges]] = np.unique(
            surface.codes[self.ranges], return_inverse=True
        )
        codes[self.node[self.ranges]] += 3
        return Coded(
            [None, "_", "UNDERSCORE", *Coded(surface.texts, used).spelled().to_pylist()], codes
        )

    def multiword_tokens(self) -> dict[str, Any]:
        tokens = self.ranges
        return {
            "sentence": self.sentence[tokens],
            "first_id": self.number[tokens],
            "last_id": self.second[tokens],
            "form": self.columns["form"].take(tokens).spelled(),
            "misc": self.columns["misc"].take(tokens).spelled(),
            "position": self.position[tokens] + 1,
            "line": self.lines.texts(self.lines.tokens[tokens]),
        }

    def enhanced_edges(self) -> dict[str, Any]:
        listed = self.columns["deps"].map(fields.dependencies)
        entries = [entry for entries in listed.values for entry in entries]
        lengths = np.array([len(entries) for entries in listed.values], np.int64)
        counts = np.where(self.kind == RANGE, 0, lengths[listed.codes])
        chosen = ranges((np.cumsum(lengths) - lengths)[listed.codes], counts)
        tokens = np.repeat(np.arange(len(counts)), counts)
        number, second = (np.array([e[i] for e in entries], np.int64)[chosen] for i in (0, 1))
        sentence = self.sentence[tokens]

        governor = np.where(number <= self.words[sentence], self.anchors[sentence] + number, -1)
        empty_nodes = {
            (self.sentence[t], self.number[t], self.second[t]): self.node[t]
            for t in np.flatnonzero(self.kind == EMPTY)
        }
        for edge in np.flatnonzero(second):
            governor[edge] = empty_nodes.get((sentence[edge], number[edge], second[edge]), -1)
        cause = "DEPS names a head that does not exist; it gives no edge"
        self.lines.warn(self.lines.tokens[tokens[governor < 0]], cause)

        labels: dict[str, int] = {}
        codes = np.array([labels.setdefault(entry[2], len(labels)) for entry in entries], np.int32)
        kept = governor >= 0
        return {
            "sentence": sentence[kept],
            "node": self.node[tokens[kept]],
            "governor": governor[kept],
            "deprel": Coded(list(labels), codes[chosen[kept]]),
        }


def _is_padded(number: str | None) -> bool:
    return bool(number and number != "0" and (number[0] in "0 " or number[-1].isspace()))
