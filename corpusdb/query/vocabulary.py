"""Warnings about labels, features and values that a corpus does not have."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import nearest, warn
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import features, syntax
from corpusdb.request.syntax import META, Feature, Test, Values

_UNLISTED = {
    "node": {"form", "lemma", "textform", "wordform"},
    "meta": {*features.SENTENCE_COLUMNS, *features.CORPUS_COLUMNS},
    "edge": set(),
}
_COMPUTED = {"__id__", "__out__", "__RAW_MISC__", "length", "delta"}
# Labels that do the same work in UD and SUD without looking alike.
_COUNTERPARTS = {
    "subj": "nsubj csubj",
    "comp:obj": "obj ccomp xcomp case mark",
    "comp:obl": "iobj obl:arg",
    "comp:aux": "aux",
    "comp:pred": "cop",
    "mod": "amod advmod nummod advcl acl",
    "mod@relcl": "acl:relcl",
    "udep": "nmod obl",
}
_KINDS = (
    "CASE WHEN kind IN ('edge', 'enhanced') THEN 'edge' ELSE if(kind = 'meta', kind, 'node') END"
)


class Mention(NamedTuple):
    """A feature of a node, an edge or `meta` that a request names, with a value or not."""

    kind: str
    name: str
    value: str | None


def warn_of_unknown(
    store: Store,
    selection: Selection,
    request: syntax.Request,
    keys: Sequence[syntax.Key] = (),
    matched: Collection[int] = (),
) -> None:
    """`matched` holds the corpora with a match, which need no look at what that proves."""
    mentions = _mentions(selection.restrict(request), keys)
    doubtful = {
        mention: corpora
        for mention, is_required in mentions.items()
        if (corpora := [c for c in selection.corpora if not (is_required and c.id in matched)])
    }
    if not doubtful:
        return
    known = set(
        store.rows(
            f"SELECT corpus, {_KINDS}, name, value FROM inventory WHERE "
            f"{_in_use(selection, selection.corpora)} AND "
            + among("name", {m.name.removeprefix(features.MISC_PREFIX) for m in doubtful})
        )
    )
    named = {entry[:3] for entry in known}
    for mention, corpora in doubtful.items():
        kind, name, value = mention._replace(name=mention.name.removeprefix(features.MISC_PREFIX))
        is_open = name in _UNLISTED[kind]
        nameless = [c for c in corpora if not is_open and (c.name, kind, name) not in named]
        if nameless:
            _warn_of_name(store, selection, mention, nameless)
        unseen = [
            c for c in corpora if (c.name, kind, name, value) not in known and c not in nameless
        ]
        if value is None or not unseen:
            continue
        if unlisted := [c for c in unseen if is_open or (c.name, kind, name, None) in known]:
            having = _ids_having(store, _whole(selection, unlisted), mention)
            unseen = [corpus for corpus in unseen if corpus.id not in having]
        if unseen:
            _warn_of_value(store, selection, mention, unseen, bool(unlisted))


def _mentions(request: syntax.Request, keys: Sequence[syntax.Key]) -> dict[Mention, bool]:
    """Each mention, and whether every match must have it."""
    tested = [key.condition for key in keys if isinstance(key, syntax.Whether)]
    optional = [clause for block in sum(tested, request.filters) for clause in block.clauses]
    optional += [Test(key, "present") for key in keys if isinstance(key, Feature)]
    edges = {c.name for c in (*request.pattern, *optional) if isinstance(c, syntax.Edge)}
    mentions: dict[Mention, bool] = {}
    for clause in (*request.pattern, *optional):
        has_options = isinstance(clause, syntax.Node) and (
            len(clause.brackets) > 1 or any(len(item) > 1 for item in clause.brackets[0])
        )
        for test in syntax.tests_in(clause):
            found = list(_mentioned(test, isinstance(clause, syntax.Edge), edges))
            is_required = test.operator in ("=", "present") and len(found) == 1 and not has_options
            for mention in found:
                is_known = mentions.get(mention, False)
                mentions[mention] = is_known or (is_required and clause in request.pattern)
    return mentions


def _mentioned(test: Test, in_edge: bool, edges: Collection[str | None]) -> Iterator[Mention]:
    for term in (test.term, test.operand):
        # With `ExtPos/upos` the user expects the first to be missing at times.
        if not isinstance(term, Feature) or len(term.names) > 1 or term.names[0] in _COMPUTED:
            continue
        kind = (
            "meta" if term.owner == META else "edge" if in_edge or term.owner in edges else "node"
        )
        if isinstance(test.operand, Values) and test.operator in ("=", "<>"):
            yield from (Mention(kind, term.names[0], value) for value in test.operand.values)
        elif not (kind == "edge" and test.operator == "absent"):
            yield Mention(kind, term.names[0], None)


def _in_use(selection: Selection, corpora: Sequence[Corpus]) -> str:
    graph = "" if selection.enhanced else " AND kind <> 'enhanced'"
    return among("corpus", [corpus.name for corpus in corpora]) + graph


def _carriers(mention: Mention) -> tuple[tuple[syntax.Clause, ...], Feature]:
    """A pattern for all that could have an unlisted feature, and that feature."""
    if mention.kind == "meta":
        return (), Feature(META, (mention.name,))
    return (syntax.Node("X", ((),)),), Feature("X", (mention.name,))


def _ids_having(store: Store, corpora: Selection, mention: Mention) -> set[int]:
    nodes, feature = _carriers(mention)
    test = Test(feature, "=", Values((mention.value or "",)))
    match = corpora.match(syntax.Request((*nodes, test)))
    query = match.select([match.home["corpus_id"]]).distinct(copy=False)
    return set(store.column(sql.to_sql(query)))


def _values_like(store: Store, corpora: Selection, mention: Mention) -> list[str]:
    nodes, feature = _carriers(mention)
    match = corpora.match(syntax.Request(nodes))
    values = sql.to_sql(match.select({"value": match.term(feature)[0]}).distinct(copy=False))
    likeness = f"jaro_winkler_similarity(lower(value), lower({literal(mention.value or '')}))"
    query = f"FROM ({values}) WHERE value IS NOT NULL ORDER BY {likeness} DESC, value LIMIT 20"
    return sorted(store.column(query))


def _whole(selection: Selection, corpora: list[Corpus]) -> Selection:
    return Selection(tuple(corpora), enhanced=selection.enhanced)


def _warn_of_name(
    store: Store, selection: Selection, mention: Mention, corpora: list[Corpus]
) -> None:
    kind, name, value = mention
    if kind == "edge" and name == "label" and value:
        warn(f"{_listed(corpora)} no edge labelled {value}.")
        return
    names = store.column(
        f"SELECT DISTINCT name FROM inventory "
        f"WHERE {_in_use(selection, corpora)} AND {_KINDS} = {literal(kind)} ORDER BY name"
    )
    hint = nearest(name, [*names, *sorted(_UNLISTED[kind])])
    if (kind, name) == ("edge", "enhanced"):
        hint = "" if selection.enhanced else " Enhanced edges need --enhanced."
    elif kind == "node" and name in ("deprel", "head"):
        hint = " A relation is an edge clause: `* -[nsubj]-> X`."
    what = {"node": "feature", "edge": "label with the part", "meta": "metadata key"}[kind]
    warn(f"{_listed(corpora)} no {what} {name}.{hint}")


def _warn_of_value(
    store: Store, selection: Selection, mention: Mention, corpora: list[Corpus], is_open: bool
) -> None:
    kind, name, value = mention.kind, mention.name, mention.value or ""
    if is_open:
        values = _values_like(store, _whole(selection, corpora), mention)
    else:
        values = store.column(
            f"SELECT value FROM inventory WHERE {_in_use(selection, corpora)} AND {_KINDS} = "
            f"{literal(kind)} AND name = {literal(name)} "
            "GROUP BY value ORDER BY sum(count) DESC, value"
        )
    if kind != "edge" or name not in ("label", "1"):
        hint = nearest(value, values) or (f" It has {', '.join(values[:8])}." if values else "")
        warn(f"{_listed(corpora)} no {name}={value}.{hint}")
        return
    others = _COUNTERPARTS.get(value, "").split()
    others += [sud for sud, ud in _COUNTERPARTS.items() if value in ud.split()]
    others = [label for label in others if label in values]
    if others:
        hint = f" The scheme is {corpora[0].scheme.upper()}. Nearest: {', '.join(others)}."
    elif value.startswith("E:") and not selection.enhanced:
        hint = " Enhanced edges need --enhanced."
    else:
        hint = nearest(value, values)
    warn(f"{_listed(corpora)} no edge labelled {'1=' * (name == '1')}{value}.{hint}")


def _listed(corpora: list[Corpus]) -> str:
    names = ", ".join(corpus.name for corpus in corpora[:3])
    more = f" and {len(corpora) - 3} more" if len(corpora) > 3 else ""
    return f"{names}{more} {'has' if len(corpora) == 1 else 'have'}"
