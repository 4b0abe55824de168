"""A study's space of predictors: what to read around each occurrence, and what to keep."""

import pkgutil
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from corpusdb.errors import nearest
from corpusdb.rules.attributes.attribute import Attribute, Context, Key
from corpusdb.rules.attributes.query import CLAUSE, features_query
from corpusdb.rules.attributes.tested import Tested, tested_by
from corpusdb.rules.study import PLACES

GIVES_Q_AWAY = "gives Q away"
RESTATES_S = "true of the whole scope"
EXCLUDED = "excluded by the study"


@cache
def families() -> list[type[Attribute]]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return sorted(Attribute.families, key=lambda family: (family.node_kind, family.kind))


class Space:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._tested = Tested() if context.is_grex else tested_by(context.question)
        self._used: set[str] = set()
        self._names: set[str] = set()
        self.left_out: dict[str, str] = {}
        """The reason, by pattern."""
        fitting = [f for f in families() if f.node_kind in ("", context.question.kind.name)]
        self._families = {family.kind: family for family in fitting}
        columns: dict[str, dict[str, str]] = {place: {} for place in PLACES}
        for family in fitting:
            for place in PLACES:
                columns[place] |= (read := family.columns(context, place))
                self._families |= dict.fromkeys(read, family)
        others = [query for family in fitting if (query := family.query(context))]
        self.query = features_query(context.question, columns, others)
        listed = (each for family in fitting for each in family.instances(context))
        self.clauses = [each for each in listed if self._admits(each)]
        """The attributes that are tested by their own clauses."""

    def choose(self, counts: Mapping[Key, int], min_count: int) -> dict[Key, Attribute]:
        """The rows of the feature query to search, simplest first. Several may be one attribute."""
        by_kind: dict[str, dict[Key, int]] = {}
        for key, count in counts.items():
            by_kind.setdefault(key.kind, {})[key] = count
        clauses = sorted(by_kind.pop(CLAUSE, {}), key=lambda key: int(key.item))
        offered: dict[Key, Attribute] = {}
        for kind, some in by_kind.items():
            offered |= self._families[kind].offered(self.context, some)
        totals: Counter[Attribute] = Counter()
        for key, attribute in offered.items():
            totals[attribute] += counts[key]
        kept = {a for a, total in totals.items() if self._admits(a, total >= min_count)}
        found = sorted((a.simplicity, key) for key, a in offered.items() if a in kept)
        chosen = {key: self.clauses[int(key.item)] for key in clauses}
        return chosen | {key: offered[key] for _, key in found}

    @property
    def unused_exclusions(self) -> dict[str, str]:
        """Those that have matched nothing, each with a hint."""
        unused = (regex for regex in self.context.study.exclude if regex not in self._used)
        return {regex: nearest(regex, self._names) for regex in unused}

    def _admits(self, attribute: Attribute, is_frequent: bool = True) -> bool:
        regexes = self.context.study.exclude
        names = attribute.names(self.context) if regexes else []
        matching = {r for r in regexes for name in names if r == name or re.fullmatch(r, name)}
        self._names.update(names)
        self._used |= matching
        if not is_frequent:
            return False
        if (leaks := attribute.gives_away(self._tested)) or matching:
            self.left_out[attribute.pattern] = GIVES_Q_AWAY if leaks else EXCLUDED
        return not (leaks or matching)
