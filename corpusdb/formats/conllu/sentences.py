"""A row for each sentence."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.formats.columns import Coded, bytes_of, numbers, ranges, strings, truths
from corpusdb.formats.conllu.chunks import COLUMNS
from corpusdb.formats.conllu.comments import DOCUMENT_KEYS, Comments
from corpusdb.formats.conllu.fields import EMPTY, RANGE
from corpusdb.formats.conllu.graph import Graph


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

    comments = Comments(lines, comment_lines, sentence_of_comment)
    verbatim: list[str | None] = [None] * lines.count
    for sentence in np.flatnonzero(lines.is_irregular).tolist():
        verbatim[sentence] = lines.verbatim(sentence)
    return {
        "sentence": np.arange(lines.count),
        "sent_id": comments.value("sent_id").spelled().to_pylist(),
        "text": _texts(graph, comments.value("text").spelled()),
        "document": comments.value(*DOCUMENT_KEYS).spelled().to_pylist(),
        "line": first_lines + lines.chunk.first_line,
        "words": graph.words,
        "empty_nodes": graph.empty_nodes,
        "anchor": graph.anchors,
        "metadata": comments.metadata(),
        "is_tree": graph.forest.size[graph.anchors] == graph.words + 1,
        "is_projective": ~np.logical_or.reduceat(graph.forest.has_gap, graph.anchors),
        "comments": comments.as_written(),
        "verbatim": verbatim,
        "header": Coded.constant(_header(lines.chunk.columns), lines.count),
    }


def _header(columns: tuple[str, ...]) -> str | None:
    return None if columns == COLUMNS else f"# global.columns = {' '.join(columns)}"


def _texts(graph: Graph, stated: pa.Array) -> pa.Array:
    """Where no comment gives the text, it is the surface tokens, spaced as MISC says."""
    is_stated = np.diff(bytes_of(stated)[1]) > 0
    if is_stated.all():
        return stated
    is_covered = np.zeros(len(graph.token_of_node), bool)
    widths = graph.second[graph.ranges] - graph.number[graph.ranges] + 1
    is_covered[ranges(graph.node[graph.ranges], widths)] = True
    is_hidden = (graph.kind == EMPTY) | graph.is_word & is_covered[graph.node]
    is_hidden[np.setdiff1d(np.flatnonzero(graph.kind == RANGE), graph.ranges)] = True
    tokens = np.flatnonzero(~is_hidden & ~is_stated.take(graph.sentence))

    forms, misc = graph.columns["form"], graph.columns["misc"]
    is_glued = truths(pc.match_substring(misc.texts, "SpaceAfter=No"))
    nothing, space = strings(["", " "])
    spaced = pc.binary_join_element_wise(forms.texts, space, nothing)
    is_spaced = ~is_glued.take(misc.codes.take(tokens))
    bounds = np.searchsorted(graph.sentence.take(tokens), np.arange(len(stated) + 1))
    is_spaced[bounds[1:][~is_stated] - 1] = False
    pieces = Coded(
        pa.concat_arrays([forms.texts, spaced]), forms.codes.take(tokens) + len(spaced) * is_spaced
    )
    listed = pa.ListArray.from_arrays(numbers(bounds.astype(np.int32)), pieces.spelled())
    return pc.if_else(numbers(is_stated), stated, pc.binary_join(listed, nothing))
