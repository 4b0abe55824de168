"""What a discourse relation is: the columns of `relation_attributes`."""

from collections.abc import Hashable, Mapping

from corpusdb.request.kinds.relations import LABELS, MARKING, Relations
from corpusdb.request.syntax import quote
from corpusdb.rules.attributes.attribute import Attribute, Context, Role
from corpusdb.rules.attributes.tested import Tested


class OfRelation(Attribute):
    kind = node_kind = Relations.name

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        names = Relations.attributes if place == "own" else ()
        return {n: n for n in names if context.wants("lemmas") or not n.endswith("_lemma")}

    @property
    def clauses(self) -> str:
        return f"{self.node} [{self.name}={'|'.join(map(quote, self.values))}]"

    @property
    def variable(self) -> Hashable:
        return self.name

    def remoteness(self, role: Role) -> float:
        return 2 * self.name.endswith(("_lemma", "_number", "_person"))

    @property
    def awkwardness(self) -> float | None:
        return None if self.sort == "word" else 2

    @property
    def simplicity(self) -> tuple[object, ...]:
        return -1, Relations.attributes.index(self.name), self.value

    def gives_away(self, tested: Tested) -> bool:
        alike = next((names for names in (LABELS, MARKING) if self.name in names), [self.name])
        # A unit's attributes are its head's, which the conclusion may test as a word.
        of_words = {name.lower() for name in (*tested.features, *(c for _, c in tested.columns))}
        is_of_head = self.name.startswith("unit") and self.name.partition("_")[2] in of_words
        return is_of_head or not tested.features.isdisjoint(alike)
