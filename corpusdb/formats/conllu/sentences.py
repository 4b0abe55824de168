"""What the comments say about each sentence."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from corpusdb.formats.columns import Coded, ranges
from corpusdb.formats.conllu import fields
from corpusdb.formats.conllu.chunks import COLUMNS
from corpusdb.formats.conllu.fields import EMPTY, RANGE
from corpusdb.formats.conllu.graph import Graph
from corpusdb.formats.conllu.lines import Lines

# Early UD releases wrote these two with no equals sign.
_BARE = re.compile(r"(sent_id|newdoc)\b\s*(.*)")
_DOCUMENT_KEYS = ("newdoc id", "newdoc_id", "newdoc")


def describe_sentences(graph: Graph) -> dict[str, Any]:
    """Columns of `sentences`. `sent_id` may be None; `document` is set only where one starts."""
    lines = graph.lines
    sentence_of_comment = lines.sentence_of_line[lines.comments]
    lines.warn(
        lines.comments[sentence_of_comment == lines.count][:1],
        "comments with no sentence after them were ignored",
    )
    comment_lines = lines.comments[sentence_of_comment < lines.count]
    sentence_of_comment = sentence_of_comment[: len(comment_lines)]
    first_lines = lines.tokens[lines.first_tokens]
    is_inside = comment_lines > first_lines[sentence_of_comment]
    lines.warn(comment_lines[is_inside], "a comment stands between the words of a sentence")
    lines.is_irregular[sentence_of_comment[is_inside]] = True
    np.minimum.at(first_lines, sentence_of_comment, comment_lines)

    comments, metadata = _read_comments(lines, comment_lines, sentence_of_comment)
    texts = [entries.get("text") for entries in metadata]
    untitled = np.flatnonzero([not text for text in texts])
    for sentence, rebuilt in zip(untitled.tolist(), _rebuilt_texts(graph, untitled), strict=True):
        texts[sentence] = rebuilt
    verbatim: list[str | None] = [None] * lines.count
    for sentence in np.flatnonzero(lines.is_irregular).tolist():
        verbatim[sentence] = lines.verbatim(sentence)
    return {
        "sentence": np.arange(lines.count),
        "sent_id": [entries.get("sent_id") for entries in metadata],
        "text": texts,
        "document": [_document(entries) for entries in metadata],
        "line": first_lines + lines.chunk.first_line,
        "words": graph.words,
        "empty_nodes": graph.empty_nodes,
        "anchor": graph.anchors,
        "metadata": metadata,
        "is_tree": graph.forest.size[graph.anchors] == graph.words + 1,
        "is_projective": ~np.logical_or.reduceat(graph.forest.has_gap, graph.anchors),
        "comments": comments,
        "verbatim": verbatim,
        "header": Coded.constant(_header(lines.chunk.columns), lines.count),
    }


def _read_comments(
    lines: Lines, places: np.ndarray, sentences: np.ndarray
) -> tuple[list[str | None], list[dict[str, str]]]:
    """Each sentence's comments as they stand, and as keys with values."""
    texts = written = lines.texts(places)
    if not fields.is_composed("\n".join(texts)):
        composed = list(map(fields.composed, texts))
        texts = [field.value or "" for field in composed]
        for line, field in zip(places.tolist(), composed, strict=True):
            lines.warn([line] if field.warning else [], field.warning or "")
    bounds = np.searchsorted(sentences, np.arange(lines.count + 1)).tolist()
    comments = ["\n".join(written[start:end]) or None for start, end in pairwise(bounds)]
    metadata = [_metadata(texts[start:end]) for start, end in pairwise(bounds)]

    # Comments that stand apart with an identifier of their own are a sentence without words.
    before_blank = np.flatnonzero(np.append(lines.is_blank, True)[places + 1])
    for sentence, index in dict(
        zip(sentences[before_blank], before_blank.tolist(), strict=True)
    ).items():
        start, end = bounds[sentence : sentence + 2]
        apart, own = _metadata(texts[start : index + 1]), _metadata(texts[index + 1 : end])
        if "sent_id" in apart and "sent_id" in own:
            lines.warn([places[start]], "a sentence with comments and no word was left out")
            metadata[sentence] = {k: apart[k] for k in _DOCUMENT_KEYS if k in apart} | own
    return comments, metadata


def _metadata(comments: list[str]) -> dict[str, str]:
    entries = {}
    for comment in comments:
        key, equals, value = comment.partition("=")
        if equals:
            entries[_key(key)] = value.strip()
        elif bare := _BARE.fullmatch(_key(key)):
            entries[bare[1]] = bare[2]
    return entries


@lru_cache(maxsize=1 << 10)
def _key(start_of_comment: str) -> str:
    return start_of_comment.strip()[1:].strip()


def _header(columns: tuple[str, ...]) -> str | None:
    return None if columns == COLUMNS else f"# global.columns = {' '.join(columns)}"


def _document(metadata: dict[str, str]) -> str | None:
    for key in _DOCUMENT_KEYS:
        if key in metadata:
            return metadata[key]
    return None


def _rebuilt_texts(graph: Graph, sentences: np.ndarray) -> list[str]:
    """Surface tokens, spaced as MISC says."""
    if not len(sentences):
        return []
    is_covered = np.zeros(len(graph.token_of_node), bool)
    widths = graph.second[graph.ranges] - graph.number[graph.ranges] + 1
    is_covered[ranges(graph.node[graph.ranges], widths)] = True
    is_hidden = (graph.kind == EMPTY) | graph.is_word & is_covered[graph.node]
    is_hidden[np.setdiff1d(np.flatnonzero(graph.kind == RANGE), graph.ranges)] = True
    tokens = np.flatnonzero(~is_hidden & np.isin(graph.sentence, sentences))

    forms = graph.columns["form"]
    spellings = np.array([[form + " ", form] for form in forms.values], object)
    is_glued = graph.columns["misc"].array(lambda misc: "SpaceAfter=No" in (misc or ""), np.int8)
    pieces = spellings[forms.codes[tokens], is_glued[tokens]].tolist()
    ends = np.searchsorted(graph.sentence[tokens], sentences, "right").tolist()
    return ["".join(pieces[a:b]).removesuffix(" ") for a, b in zip([0, *ends], ends, strict=False)]
