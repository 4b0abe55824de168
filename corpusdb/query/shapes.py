"""A subtree, in STARK's notation and as the Grew request that finds it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from corpusdb.request import syntax
from corpusdb.request.syntax import Block, Clause, Edge, Feature, Node, Order, Test, Values

HEAD = "X"


@dataclass(eq=False)
class Branch:
    """A word with its dependents, which are in text order."""

    values: tuple[str | None, ...]
    label: str | None
    is_before: bool
    dependents: list["Branch"] = field(default_factory=list)

    def walk(self) -> Iterator["Branch"]:
        yield self
        for dependent in self.dependents:
            yield from dependent.walk()


@dataclass(frozen=True)
class Notation:
    """What tells one subtree from another."""

    features: Sequence[str]
    label_part: str
    keeps_order: bool
    kept: tuple[Test, ...]
    """What an edge passes unless it is ignored."""
    head: tuple[Clause, ...] = ()
    most_words: int | None = None
    """A bound on the subtree with its ignored words."""

    def text(self, tree: Branch) -> str:
        """
        >>> tree = Branch(("NOUN",), "obj", False, [Branch(("DET",), "det", True)])
        >>> [Notation(["upos"], "1", order, ()).text(tree) for order in (True, False)]
        ['DET <det NOUN', 'NOUN >det DET']
        """
        before, after = [], []
        for each in self._in_order(tree):
            text = f"({self.text(each)})" if each.dependents else self.text(each)
            if each.is_before and self.keeps_order:
                before.append(f"{text} <{each.label or '_'}")
            else:
                after.append(f">{each.label or '_'} {text}")
        return " ".join([*before, "&".join(value or "_" for value in tree.values), *after])

    def request(self, tree: Branch) -> syntax.Request:
        """It matches each occurrence once."""
        names = {word: f"D{i}" if i else HEAD for i, word in enumerate(tree.walk())}
        clauses: list[Clause] = [self._node(name, word) for word, name in names.items()]
        for word, name in names.items():
            for each in word.dependents:
                clauses.append(Edge(name, names[each], (_is(self.label_part, each.label),)))
            clauses += [Order(names[a], "<<", names[b]) for a, b in self._ordered_pairs(word)]
        # Differently named nodes are different words, so Z is any further dependent.
        complete = [Block((Edge(name, "Z", self.kept),), False) for name in names.values()]
        if self.most_words:
            under = syntax.Measure("descendants", (HEAD,))
            clauses.append(Test(under, "<", Values((str(self.most_words),))))
        return syntax.Request((*clauses, *self.head), tuple(complete))

    def _node(self, name: str, word: Branch) -> Node:
        tests = list(map(_is, self.features, word.values))
        if name == HEAD and not any(word.values):
            tests.append(syntax.NOT_ANCHOR)
        return Node(name, (tuple((test,) for test in tests),))

    def _in_order(self, tree: Branch) -> list[Branch]:
        return tree.dependents if self.keeps_order else sorted(tree.dependents, key=self._look)

    def _look(self, tree: Branch) -> tuple[str, str]:
        return tree.label or "", self.text(tree)

    def _ordered_pairs(self, word: Branch) -> list[tuple[Branch, Branch]]:
        if not self.keeps_order:
            # Two like dependents would otherwise match both ways round.
            return [
                (a, b) for a, b in pairwise(self._in_order(word)) if self._look(a) == self._look(b)
            ]
        before = [each for each in word.dependents if each.is_before]
        return list(pairwise([*before, word, *word.dependents[len(before) :]]))


def _is(name: str, value: str | None) -> Test:
    feature = Feature("", (name,))
    return Test(feature, "absent") if value is None else Test(feature, "=", Values((value,)))
