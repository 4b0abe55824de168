"""Where a governor's other dependents stand. A language may have room for one before the verb."""

from collections.abc import Hashable, Mapping

from corpusdb.engine.text import among
from corpusdb.rules.attributes.attribute import NEVER, Attribute, Context, Key, Role
from corpusdb.rules.attributes.labels import UniversalRelation

_SUBJECTS = ("nsubj", "subj")
_MOVABLE = (*_SUBJECTS, "obj", "iobj", "obl", "advmod", "advcl", "comp", "mod", "udep")


class Rival(UniversalRelation):
    """A dependent with this relation stands on the side that `name` says."""

    kind, plainness = "side", 85

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        if not (place == "child" and context.is_full and context.order):
            return {}
        side = "CASE WHEN spot < head THEN 'before ' ELSE 'after ' END"
        return {cls.kind: f"CASE WHEN {among('rel', _MOVABLE)} THEN {side} || rel END"}

    @classmethod
    def read(cls, context: Context, key: Key) -> Attribute | None:
        side, relation = key.item.split()
        if not context.order or key.node != context.order.governor:
            return None
        return cls(key.node, key.place, side, relation, context.neighbour(key.place))

    @property
    def clauses(self) -> str:
        order = (self.other, self.node) if self.name == "before" else (self.node, self.other)
        return f"{super().clauses}; {' << '.join(order)}"

    @property
    def variable(self) -> Hashable:
        return self.path

    def remoteness(self, role: Role) -> float:
        return 1.5 if self.name == "before" else 2.5 if self.value in _SUBJECTS else NEVER

    @property
    def awkwardness(self) -> float | None:
        return None

    def names(self, context: Context) -> list[str]:
        """To exclude a relation excludes this too."""
        return [*super().names(context), f"{self.node}.child.rel={self.value}"]
