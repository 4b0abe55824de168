"""What a request mentions, against the labels, features and values that the corpora have."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from sqlglot import exp

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import nearest, warn
from corpusdb.query.mentions import Mention
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import features, syntax
from corpusdb.request.compiler import Match
from corpusdb.request.kinds import WORDS
from corpusdb.request.syntax import META, Feature
from corpusdb.result import some_of

_UNLISTED = {
    "node": {"form", "lemma", "textform", "wordform"},
    "meta": {*features.SENTENCE_COLUMNS, *features.CORPUS_COLUMNS, *features.GREW_NAMES},
    "edge": set(),
}
_FEW_VALUES = 4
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
_OF = "CASE WHEN kind IN ('edge', 'enhanced') THEN 'edge' ELSE if(kind = 'meta', kind, 'node') END"


class Vocabulary:
    """The inventory answers where it can. Open classes, such as lemmas, are looked up."""

    def __init__(self, store: Store, selection: Selection) -> None:
        self._store, self._enhanced = store, selection.enhanced
        self._corpora = selection.corpora

    def lacking(
        self, wanted: Collection[Mention], corpora: Sequence[Corpus]
    ) -> Iterator[tuple[Corpus, Mention, bool]]:
        """Each corpus that has none of a mention's values, and whether it has the feature."""
        present: dict[Mention, set[tuple[int, str]]] = {}
        for mention in wanted:
            known = {} if self._is_open(mention) else self._listed(mention)
            unlisted = []
            for corpus in corpora:
                values = known.get(corpus.name, set())
                if self._is_open(mention) or None in values:
                    unlisted.append(corpus)
                elif not values or (mention.values and values.isdisjoint(mention.values)):
                    yield corpus, mention, bool(values)
            if mention.values and unlisted:
                # All the values of a feature are looked for together.
                if (bare := mention._replace(values=())) not in present:
                    sought = (v for m in wanted if m._replace(values=()) == bare for v in m.values)
                    present[bare] = self._present(bare._replace(values=tuple(sought)), unlisted)
                for corpus in unlisted:
                    if present[bare].isdisjoint((corpus.id, value) for value in mention.values):
                        yield corpus, mention, True

    def without(self, mention: Mention, corpora: Sequence[Corpus]) -> list[Corpus]:
        """Those where nothing has the feature."""
        match, feature = self._carriers(mention, corpora)
        match.joins.conditions.append(sql.is_set(match.value(feature)))
        having = self._store.column(match.select([match.home["corpus_id"]]).distinct(copy=False))
        return [corpus for corpus in corpora if corpus.id not in having]

    def _present(self, mention: Mention, corpora: Sequence[Corpus]) -> set[tuple[int, str]]:
        """Each corpus's id, with each of the mention's values that it has."""

        def carrying(*values: str) -> exp.Select:
            match, feature = self._carriers(mention, corpora)
            value, wanted = (sql.cast(match.value(feature), "TEXT") for _ in range(2))
            match.joins.conditions.append(sql.among(wanted, values))
            return match.select([match.home["corpus_id"], value])

        if corpora[1:] or len(mention.values) > _FEW_VALUES:
            return set(self._store.rows(carrying(*mention.values).distinct(copy=False)))
        # Most words turn up in the first pages.
        firsts = (carrying(value).limit(1, copy=False) for value in mention.values)
        return {row for query in firsts for row in self._store.rows(query)}

    def _listed(self, mention: Mention) -> dict[str, set[str | None]]:
        """By corpus, the feature's values in the inventory."""
        found: dict[str, set[str | None]] = {}
        query = f"SELECT corpus, value {self._inventory(self._corpora)} AND {_is_of(mention)}"
        for corpus, value in self._store.lasting_rows(query):
            found.setdefault(corpus, set()).add(value)
        return found

    def warn_of_unknown(self, found: Mapping[Mention, bool], matched: Collection[int]) -> None:
        doubtful: dict[Mention, tuple[Corpus, ...]] = {}
        for mention, is_needed in found.items():
            is_proved = is_needed and len(mention.values) < 2
            for one in [mention._replace(values=(v,)) for v in mention.values] or [mention]:
                corpora = tuple(
                    c
                    for c in self._corpora
                    if not (is_proved and c.id in matched) and c.scheme != _served(one, mention)
                )
                doubtful[one] = min(corpora, doubtful.get(one, corpora), key=len)
        lacks: dict[tuple[Mention, bool], list[Corpus]] = {}
        for corpora in dict.fromkeys(filter(None, doubtful.values())):
            wanted = [mention for mention in doubtful if doubtful[mention] == corpora]
            for corpus, mention, has_name in self.lacking(wanted, corpora):
                lacks.setdefault((mention, has_name), []).append(corpus)
        said = ((self._no_value if has else self._no_name)(m, c) for (m, has), c in lacks.items())
        for message in dict.fromkeys(said):
            warn(message)

    def warn_of_text(self, mention: Mention) -> None:
        """For a feature that is read as a number, where none of its values is one."""
        match, feature = self._carriers(mention, self._corpora)
        columns = {
            "id": match.home["corpus_id"],
            "text": sql.call("min", sql.cast(match.value(feature), "TEXT")),
            "number": sql.call("min", sql.cast(match.value(feature), "DOUBLE", or_null=True)),
        }
        found = self._store.rows(sql.grouped(match.select(columns), [1]))
        texts = {id: text for id, text, number in found if text and number is None}
        if corpora := [corpus for corpus in self._corpora if corpus.id in texts]:
            part = f'key({META if mention.of == META else "X"}.{mention.name}[sep="-", index=0])'
            warn(
                f"{_have(corpora)} no number in {mention.name}, only text such as "
                f"{texts[corpora[0].id]}. Compare it with = or a regex"
                + f", or take its first part: {part}" * ("-" in texts[corpora[0].id])
                + "."
            )

    def _is_open(self, mention: Mention) -> bool:
        return mention.kind is not WORDS or mention.name in _UNLISTED[mention.of]

    def _inventory(self, corpora: Sequence[Corpus]) -> str:
        graph = "" if self._enhanced else " AND kind <> 'enhanced'"
        return f"FROM inventory WHERE {among('corpus', [c.name for c in corpora])}{graph}"

    def _carriers(self, mention: Mention, corpora: Sequence[Corpus]) -> tuple[Match, Feature]:
        """All that could have an unlisted feature, and that feature."""
        selection = Selection(tuple(corpora), enhanced=self._enhanced)
        if mention.of == "meta":
            return selection.match(syntax.Request(())), Feature(META, (mention.name,))
        request = syntax.Request((syntax.Node("X", ((),)),), (), mention.kind.opening)
        return selection.match(request), Feature("X", (mention.name,))

    def _values(self, mention: Mention, corpora: Sequence[Corpus]) -> list[str]:
        """Those listed, commonest first, or else those most like the mention's."""
        listed = self._store.column(
            f"SELECT value {self._inventory(corpora)} AND {_is_of(mention)} "
            "GROUP BY value ORDER BY sum(count) DESC, value"
        )
        if None not in listed and not self._is_open(mention):
            return listed
        match, feature = self._carriers(mention, corpora)
        values = sql.to_sql(
            match.select({"value": sql.cast(match.value(feature), "TEXT")}).distinct(copy=False)
        )
        likeness = f"jaro_winkler_similarity(lower(value), lower({literal(mention.values[0])}))"
        query = f"FROM ({values}) WHERE value IS NOT NULL ORDER BY {likeness} DESC, value LIMIT 20"
        return sorted(self._store.column(query))

    def _no_name(self, mention: Mention, corpora: Sequence[Corpus]) -> str:
        of, name, values, _ = mention
        if of == "edge" and name == "label" and values:
            return f"{_have(corpora)} no edge labelled {values[0]}."
        names = self._store.column(
            f"SELECT DISTINCT name {self._inventory(corpora)} AND {_OF} = {literal(of)} ORDER BY 1"
        )
        hint = nearest(name, [*names, *sorted(_UNLISTED[of])])
        if (of, name) == ("edge", "enhanced"):
            hint = "" if self._enhanced else " Enhanced edges need --enhanced."
        elif of == "node" and name in ("deprel", "head"):
            hint = " A relation is an edge clause: `* -[nsubj]-> X`."
        what = {"node": "feature", "edge": "label with the part", "meta": "metadata key"}[of]
        return f"{_have(corpora)} no {what} {name}.{hint}"

    def _no_value(self, mention: Mention, corpora: Sequence[Corpus]) -> str:
        name, value, values = mention.name, mention.values[0], self._values(mention, corpora)
        if mention.of != "edge" or name not in ("label", "1"):
            hint = nearest(value, values) or (f" It has {', '.join(values[:8])}." if values else "")
            return f"{_have(corpora)} no {name}={value}.{hint}"
        others = _COUNTERPARTS.get(value, "").split()
        others += [sud for sud, ud in _COUNTERPARTS.items() if value in ud.split()]
        if others := [label for label in others if label in values]:
            hint = f" The scheme is {corpora[0].scheme.upper()}. Nearest: {', '.join(others)}."
        elif value.startswith("E:") and not self._enhanced:
            hint = " Enhanced edges need --enhanced."
        else:
            hint = nearest(value, values)
        return f"{_have(corpora)} no edge labelled {'1=' * (name == '1')}{value}.{hint}"


def _served(one: Mention, whole: Mention) -> str | None:
    """The scheme in which another of the labels does this one's work, as in `nsubj|subj`."""
    for sud, ud in _COUNTERPARTS.items() if whole.of == "edge" else ():
        if sud in whole.values and (others := set(ud.split()).intersection(whole.values)):
            if one.values == (sud,):
                return "ud"
            if others.issuperset(one.values):
                return "sud"
    return None


def _is_of(mention: Mention) -> str:
    return f"{_OF} = {literal(mention.of)} AND name = {literal(mention.listed_name)}"


def _have(corpora: Sequence[Corpus]) -> str:
    return f"{some_of((c.name for c in corpora), 3)} {'has' if len(corpora) == 1 else 'have'}"
