"""What sentences call the nodes of a scope."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from corpusdb.request.kinds import WORDS
from corpusdb.request.syntax import Edge, Feature, Node, Request, Test, Values, tests_in
from corpusdb.rules.wording.english import quoted
from corpusdb.rules.wording.glosses import glosses, labels_of, relation, tag

# A node that may have any of these tags is named after the first.
_FAMILIES = (("VERB", "AUX"), ("NOUN", "PROPN"), ("DET", "NUM"), ("ADP", "PART", "ADV"))


@dataclass(frozen=True)
class Cast:
    """The nodes of a scope, with what the scope itself says of them."""

    scope: Request
    given: Mapping[str, str]
    """The names that the study gives."""

    @cached_property
    def edges(self) -> list[Edge]:
        return [clause for clause in self.scope.pattern if isinstance(clause, Edge)]

    @cached_property
    def names(self) -> dict[str, str]:
        """Without an article. Where two would be alike, the request's own names tell them apart."""
        names = {node: self.given.get(node) or self._name(node) for node in self.scope.nodes}
        uses = Counter(names.values())
        return {node: f"{name} {node}" if uses[name] > 1 else name for node, name in names.items()}

    def values(self, node: str, feature: str = "upos") -> list[str]:
        """Those that the pattern allows. None if it allows any."""
        return [
            value
            for clause in self.scope.pattern
            if isinstance(clause, Test) or (isinstance(clause, Node) and clause.name == node)
            for test in tests_in(clause)
            if test.term in (Feature("", (feature,)), Feature(node, (feature,)))
            and test.operator == "="
            and isinstance(test.operand, Values)
            for value in test.operand.values
        ]

    def governor(self, node: str) -> str | None:
        above = (edge.governor for edge in self.edges if edge.dependent == node)
        return next((name for name in above if name in self.names), None)

    def _tested(self, node: str) -> set[str]:
        clauses = (c for c in self.scope.pattern if isinstance(c, Node) and c.name == node)
        terms = (test.term for clause in clauses for test in tests_in(clause))
        return {term.names[0] for term in terms if isinstance(term, Feature)}

    def _name(self, node: str) -> str:
        if self.scope.opening != WORDS.opening and node == self.scope.nodes[0]:
            return self.scope.opening
        tags, lemmas = self.values(node), self.values(node, "lemma") or self.values(node, "form")
        families = [tags[:1], *_FAMILIES]
        by_tag = (
            next((tag(family[0]) for family in families if set(tags) <= set(family)), "")
            if tags
            else ""
        )
        above = [edge for edge in self.edges if edge.dependent == node]
        labels = [label for edge in above for label in labels_of(edge.tests)]
        nouns = [relation(label) for label in labels]
        # "Subject" also names "clausal subject".
        noun = next((n for n in nouns if all(n in other for other in nouns)), "")
        is_above = any(edge.governor == node for edge in self.edges)
        if noun and not (by_tag and (is_above or labels[0] in glosses().vague)):
            return noun
        if by_tag or len(lemmas) == 1:
            return by_tag or f"word {quoted(lemmas)}"
        if "label" in self._tested(node):
            return "expression"
        if set(tags) == {"NOUN", "PROPN", "PRON"}:
            return "nominal"
        below = {relation(x) for e in self.edges if e.governor == node for x in labels_of(e.tests)}
        of_verbs = any(
            {"obj", "iobj"} & set(labels_of(e.tests)) for e in self.edges if e.governor == node
        )
        if of_verbs or "subject" in below:
            return "verb" if of_verbs or "object" in below else "predicate"
        return "dependent" if above else "governor" if is_above else "word"
