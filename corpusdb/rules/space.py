"""A study's space of predictors: what to read around each occurrence, and what to keep."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations

from corpusdb.errors import nearest
from corpusdb.request import syntax
from corpusdb.request.features import MISC_PREFIX, is_morphological
from corpusdb.rules.attributes import Attribute, Predictor
from corpusdb.rules.conclusions import Variable, as_blocks
from corpusdb.rules.leaks import Leaks, find_leaks
from corpusdb.rules.study import SENTENCE, Slot, Study

Key = tuple[str, str, str, str]
"""A row of the feature query: node, place, kind and item."""

GIVES_Q_AWAY = "gives Q away"
RESTATES_S = "true of the whole scope"
EXCLUDED = "excluded by the study"


class Exclusions:
    """A study's `exclude`, which remembers what it was tried on."""

    def __init__(self, regexes: Collection[str]) -> None:
        self._regexes, self._used, self._names = regexes, set[str](), set[str]()

    def match(self, *names: str) -> bool:
        """Whether some regex, or its plain text, is one of the names of an attribute."""
        self._names.update(names if self._regexes else ())
        found = {r for r in self._regexes for n in names if r == n or re.fullmatch(r, n)}
        self._used |= found
        return bool(found)

    @property
    def unused(self) -> dict[str, str]:
        return {r: nearest(r, self._names) for r in self._regexes if r not in self._used}


def _order_names(a: str, b: str) -> list[str]:
    """Either order tells the other, so each answers to the names of both."""
    return [f"{x}{sign}{y}" for x, y in ((a, b), (b, a)) for sign in (" << ", "<<", "#")]


class Space:
    """`inventory` holds the (kind, name) of the features that the corpora use."""

    def __init__(
        self,
        study: Study,
        scope: syntax.Request,
        conclusion: syntax.Condition | Variable,
        scheme: str,
        inventory: Collection[tuple[str, str]],
    ) -> None:
        self.study, self.nodes = study, syntax.declared_nodes(scope.pattern)
        self._slots = {(slot.node, slot.place): slot for slot in study.slots or ()}
        self._is_grex = study.slots is not None
        # A Grex configuration says exactly what to search.
        self._leaks = Leaks() if self._is_grex else find_leaks(scope, conclusion)
        self._misc = {name for kind, name in inventory if kind == "misc"}
        # A request finds such a name in MISC too, so its attribute must.
        self._in_both = {
            name
            for name in self._misc
            if ("feats", name) in inventory and not is_morphological(name)
        }
        self.kinds = self._grex_kinds() if self._is_grex else self._paper_kinds(scheme)
        self.kinds.setdefault("own", set()).update(
            k for k in ("weight", "length") if getattr(study, k)
        )
        self.has_metadata = (SENTENCE, "meta") in self._slots
        self.left_out: dict[str, str] = {}
        self.exclusions = Exclusions(study.exclude)
        self._governors = {
            edge.dependent: edge.governor
            for edge in scope.pattern
            if isinstance(edge, syntax.Edge) and edge.governor in self.nodes
        }
        self.clauses = []
        for name, text in study.predictors.items():
            if self.exclusions.match(name):
                self.left_out[name] = EXCLUDED
            else:
                self.clauses.append(Predictor(name, as_blocks(text), name))
        if not self._is_grex:
            self._add_orders()

    def _paper_kinds(self, scheme: str) -> dict[str, set[str]]:
        word = {
            "upos",
            "class",
            "feats",
            f"tagged_lemma {'open' if self.study.lemmas else 'closed'}",
        }
        word |= {"misc"} if self._in_both else set()
        labels = {"rel" if scheme == "sud" else "base", f"label {scheme}"}
        return {"own": word | labels | {"position"}, "parent": word, "child": word | labels}

    def _grex_kinds(self) -> dict[str, set[str]]:
        kinds: dict[str, set[str]] = {"own": {"has_child", "position"}}
        for slot in self._slots.values():
            offered = {
                name: name for name in ("form", "lemma", "upos", "xpos", "textform", "wordform")
            }
            if slot.place in ("own", "child"):
                offered |= {"rel_shallow": "rel", "rel_deep": "deep"}
            offered |= {
                MISC_PREFIX * is_morphological(name) + name: "misc"
                for name in self._misc - {"wordform"}
            }
            wanted = {kind for name, kind in offered.items() if slot.takes(name)}
            kinds.setdefault(slot.place, set()).update(wanted | {"feats"})
        return kinds

    def _add_orders(self) -> None:
        for a, b in combinations(self.nodes, 2):
            for text in (f"{a} << {b}", f"{b} << {a}"):
                is_excluded = self.exclusions.match(*_order_names(a, b))
                # With A << C, knowing A << B and B << C is knowing Q.
                if self._leaks.ordered & {a, b}:
                    self.left_out[text] = GIVES_Q_AWAY
                elif is_excluded:
                    self.left_out[text] = EXCLUDED
                else:
                    self.clauses.append(Predictor(text, as_blocks(text), text))

    def choose(self, counts: Mapping[Key, int], min_count: int) -> dict[Key, Predictor]:
        """The rows of the feature query to search, simplest first. Several may be one predictor."""
        attributes = {key: self._attribute(key) for key in counts if key[2] != "clause"}
        top_lemmas = self._top_lemmas(counts)
        totals: Counter[Attribute] = Counter()
        for key, attribute in attributes.items():
            if attribute and self._is_offered(key, attribute, top_lemmas):
                totals[attribute] += counts[key]
        kept = {}
        for attribute in sorted(totals, key=lambda attribute: attribute.simplicity):
            names = [attribute.path, f"{attribute.path}={attribute.value}"]
            if attribute.kind == "position" and attribute.node in self._governors:
                names += _order_names(attribute.node, self._governors[attribute.node])
            is_excluded = self.exclusions.match(*names)
            if totals[attribute] < min_count:
                continue
            predictor = attribute.predictor(self.nodes)
            if attribute in self._leaks:
                self.left_out[predictor.pattern] = GIVES_Q_AWAY
            elif is_excluded:
                self.left_out[predictor.pattern] = EXCLUDED
            else:
                kept[attribute] = predictor
        order = {attribute: index for index, attribute in enumerate(kept)}
        clauses = sorted((key for key in counts if key[2] == "clause"), key=lambda key: int(key[3]))
        return {key: self.clauses[int(key[3])] for key in clauses} | {
            key: kept[attribute]
            for _, key, attribute in sorted(
                (order[a], key, a) for key, a in attributes.items() if a in order
            )
        }

    def _attribute(self, key: Key) -> Attribute | None:
        node, place, kind, item = key
        if kind == "position":
            # A word's own row tells on which side its governor stands.
            place = "parent"
        elif kind == "lemma":
            item = item.partition(" ")[2]
        return Attribute.of(node, place, kind, item)

    def _is_offered(
        self, key: Key, attribute: Attribute, top_lemmas: dict[tuple[str, str], set[str]]
    ) -> bool:
        if not self._is_grex:
            return key[2] != "misc" or attribute.name in self._in_both
        if attribute.kind in ("has_child", "weight", "length"):
            return True
        where = (attribute.node or SENTENCE, attribute.place)
        if (
            attribute.kind == "lemma"
            and where in top_lemmas
            and attribute.value.lower() not in top_lemmas[where]
        ):
            return False
        return where in self._slots and self._slots[where].takes(
            attribute.grex_name, attribute.value
        )

    def _top_lemmas(self, counts: Mapping[Key, int]) -> dict[tuple[str, str], set[str]]:
        return {
            where: _commonest_lemmas(slot, counts)
            for where, slot in self._slots.items()
            if slot.lemma_top_k >= 0
        }


def _commonest_lemmas(slot: Slot, counts: Mapping[Key, int]) -> set[str]:
    lemmas: Counter[str] = Counter()
    for (*where, kind, item), count in sorted(counts.items()):
        upos, _, lemma = item.partition(" ")
        competes = upos in slot.lemma_upos_filter or not slot.lemma_upos_filter
        if kind == "lemma" and where == [slot.node, slot.place] and competes:
            lemmas[lemma.lower()] += count
    return {lemma for lemma, _ in lemmas.most_common(slot.lemma_top_k)}
