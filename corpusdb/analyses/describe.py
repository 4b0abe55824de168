"""The `describe` command: what a corpus holds, and any part of that in depth."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any

from corpusdb.commands import Option, Where, command
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.query import inventory
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.inventory import WORDS, Usage
from corpusdb.query.matches import Matches
from corpusdb.request import features
from corpusdb.request.parser import parse_key
from corpusdb.request.syntax import META, Block, Feature, Key, Request, Test, Values
from corpusdb.result import Kind, Result

_SHARES = dict.fromkeys(("share", "dependent_first"), Kind.SHARE)
_FIRST = ["upos", "xpos", "lemma", "form", "document", "split", "file"]
_IMPLIED = (*features.SENTENCE_COLUMNS, *features.CORPUS_COLUMNS)
_SHOWN_LETTERS, _VALUE_LETTERS = 60, 24


@command
def describe(
    store: Store,
    name: Annotated[
        str | None,
        "A tag, a relation, a feature, a metadata key or NAME=VALUE. Default: everything.",
    ] = None,
    *,
    limit: Annotated[
        int | None, Option("N", "Only the N commonest values of each.", least=1)
    ] = None,
    where: Where,
) -> Result:
    """Say what the corpora hold: tags, relations, features and metadata, with their counts.

    Examples:
      corpusdb describe
      corpusdb describe subj
      corpusdb describe Number --split train
    """
    with store.reading():
        words = Matches.of(store, WORDS, where)
        kind, name, value = _meant(words, name.strip()) if name else ("", "", None)
        if kind == "metadata" and value is not None:
            kind, words = "", words.on(words.question.selection.within(name, [value]))
        if not kind:
            result = _overview(words, limit, with_metadata=True)
        elif kind == "metadata":
            result = _metadata(words.scoped(Request(())), name, limit)
        elif kind == "relation" and value is not None:
            result = _relation(words, value, limit)
        elif value is not None:
            words = inventory.carrying(words, kind, name, value)
            result = _overview(words, limit, with_metadata=False)
        else:
            keys: dict[str, Key] = {"value": inventory.feature_of(kind, name)}
            keys |= {"upos": Feature("X", ("upos",))} if kind == "feature" else {}
            result = _counted(inventory.carrying(words, kind, name), keys, limit)
        if not result.rows:
            diagnose(words)
    return result


def _meant(words: Matches, text: str) -> tuple[str, str, str | None]:
    """The kind, name and value that the user names."""
    chosen = among("corpus", [corpus.name for corpus in words.question.selection.corpora])
    listed = words.store.rows(f"""
        SELECT DISTINCT kind, name, CASE WHEN name IN ('upos', 'xpos', 'label', '1') THEN value END
        FROM inventory WHERE {chosen} ORDER BY ALL
    """)
    graphs = ("edge", "enhanced") if words.question.selection.enhanced else ("edge",)
    keys = [*_IMPLIED, *(name for kind, name, _ in listed if kind == "meta")]
    # Of two things with one name, the later is meant.
    known: dict[str, tuple[str, str, str | None]] = {
        **{v: ("word", n, v) for kind, n, v in listed if (kind, n) == ("tag", "xpos")},
        **{prefix + key: ("metadata", key, None) for key in keys for prefix in ("", f"{META}.")},
        **{
            p + n: ("misc", features.MISC_PREFIX + n, None)
            for kind, n, _ in listed
            if kind == "misc"
            for p in ("", features.MISC_PREFIX)
        },
        **{n: ("feature", n, None) for kind, n, _ in listed if kind == "feats"},
        **{v: ("relation", "deprel", v) for kind, _, v in listed if kind in graphs and v},
        **{v: ("word", n, v) for kind, n, v in listed if (kind, n) == ("tag", "upos")},
        **{name: ("word", name, None) for name in features.WORD_COLUMNS},
        "deprel": ("relation", "deprel", None),
    }
    if text in known:
        return known[text]
    name, equals, value = (part.strip() for part in text.partition("="))
    name = re.sub(r"\[(\w+)\]$", r"__\1", name)
    if name in known and known[name][2] is None:
        return *known[name][:2], value if equals else None
    hint = nearest(name, known) or (
        f" For a word, write lemma={name}. `corpusdb describe` lists the rest."
    )
    raise CorpusdbError(f"No tag, relation, feature or metadata key is called {name}.{hint}")


def _overview(words: Matches, limit: int | None, with_metadata: bool) -> Result:
    sentences, corpora = words.scoped(Request(())), words.question.selection.corpora
    usages: list[Usage] = []
    for some in words.question.selection.batches():
        usages += inventory.of_words(words.on(some))
        usages += inventory.of_sentences(sentences.on(some)) if with_metadata else []
    usages.sort(key=_order)
    rows: list[list[Any]] = []
    lines, notes = [], []
    for corpus in corpora:
        own = [usage for usage in usages if usage.corpus_id == corpus.id]
        for usage in own:
            head, values = [corpus.name, usage.kind, usage.name], usage.values[:limit]
            is_listed = limit or len(usage.values) == usage.distinct
            rows += [[*head, *each] for each in (values if is_listed else [(None, usage.total)])]
            lines.append([*head, usage.total, usage.distinct, _commonest(values, usage.distinct)])
        totals = {usage.name: usage.total for usage in own if usage.kind in ("word", "metadata")}
        within = f" in {totals.get('file', 0):,} sentences" * with_metadata
        notes.append(f"{corpus.name}: {totals.get('form', 0):,} words{within}.")

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        found = (sentences if row.get("kind") == "metadata" else words).behind({}, row, exceptions)
        if not row:
            return found
        return inventory.carrying(found, str(row["kind"]), str(row["name"]), row.get("value"))

    columns = ["corpus", "kind", "name", "count", "values", "commonest"]
    skip = len(corpora) == 1
    summary = Result(columns[skip:], [line[skip:] for line in lines])
    return Result([*columns[:3], "value", "count"], rows, notes, summary=summary, behind=behind)


def _order(usage: Usage) -> tuple[int, int, str]:
    rank = _FIRST.index(usage.name) if usage.name in _FIRST else len(_FIRST)
    return inventory.KINDS.index(usage.kind), rank, usage.name.lower()


def _commonest(values: Sequence[tuple[str, int]], distinct: int) -> str:
    shown: list[str] = []
    for value, count in values:
        short = value if len(value) <= _VALUE_LETTERS else f"{value[: _VALUE_LETTERS - 1]}…"
        if len("  ".join([*shown, item := f"{short} ({count})"])) > _SHOWN_LETTERS:
            break
        shown.append(item)
    return "  ".join([*shown, *["…"] * (len(shown) < distinct)])


def _relation(words: Matches, label: str, limit: int | None) -> Result:
    """With its subtypes, by the tags at its two ends."""
    edges, labelled = inventory.with_governor(words), Feature("e", ("label",))
    family = re.compile(rf"{re.escape(label)}([:@$/].*)?")
    labels = {found for _, found in edges.count([labelled]) if family.fullmatch(found or "")}
    edges = edges.where((Block((Test(labelled, "=", Values(tuple(labels or [label]))),)),))
    keys = {"relation": "e.label", "governor": "G.upos", "dependent": "X.upos"}
    parsed = {name: parse_key(key) for name, key in keys.items()}
    return _counted(edges, parsed, limit, parse_key("{ X << G }"))


def _counted(
    matches: Matches, keys: Mapping[str, Key], limit: int | None, is_first: Key | None = None
) -> Result:
    counts, firsts = Counter[tuple[Any, ...]](), Counter[tuple[Any, ...]]()
    for group, n in matches.count([*keys.values(), *filter(None, [is_first])]).items():
        counts[group[: len(keys) + 1]] += n
        firsts[group[: len(keys) + 1]] += n * (group[-1] == "Yes")
    extra = {group: [firsts[group] / n] for group, n in counts.items()} if is_first else {}
    columns = ["count", "share", *["dependent_first"] * bool(is_first)]
    return _ranked(matches, keys, counts, columns, extra, limit)


def _metadata(sentences: Matches, name: str, limit: int | None) -> Result:
    found = sentences.sizes([key := Feature(META, (name,))])
    counts = {group: sizes[0] for group, sizes in found.items()}
    extra = {group: sizes[1:] for group, sizes in found.items()}
    return _ranked(sentences, {"value": key}, counts, ["sentences", "share", "words"], extra, limit)


def _ranked(
    matches: Matches,
    keys: Mapping[str, Key],
    counts: Mapping[tuple[Any, ...], int],
    columns: Sequence[str],
    extra: Mapping[tuple[Any, ...], Sequence[object]],
    limit: int | None,
) -> Result:
    """From counts by corpus id and the value of each key to rows, commonest first."""
    groups: dict[int, list[tuple[Any, ...]]] = {}
    for group in sorted(counts, key=lambda group: (-counts[group], [v or "" for v in group[1:]])):
        groups.setdefault(group[0], []).append(group)
    rows = []
    for corpus in matches.question.selection.corpora:
        total = sum(counts[group] for group in groups.get(corpus.id, ()))
        rows += [
            [corpus.name, *group[1:], counts[group], counts[group] / total, *extra.get(group, ())]
            for group in groups.get(corpus.id, [])[:limit]
        ]

    behind = partial(matches.behind, keys)

    return Result(["corpus", *keys, *columns], rows, kinds=_SHARES, missing="_", behind=behind)
