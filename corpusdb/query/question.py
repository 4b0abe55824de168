"""A question: a scope, what is asked of each of its matches, and the sentences to ask it of."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from corpusdb.errors import RequestError
from corpusdb.query.selection import Selection
from corpusdb.request import printer, syntax
from corpusdb.request.keys import UNDEFINED
from corpusdb.request.kinds import KINDS, WORDS, NodeKind, kinds_of_request
from corpusdb.request.parser import parse_condition, parse_key, parse_request
from corpusdb.request.syntax import Block, Condition, Derived, Feature, Key, Request, Test, Values

Conclusion = Condition | Key
"""Blocks that hold or not, or a key with several values."""
# Which of the two syntax errors to report.
_LOOKS_LIKE_A_KEY = r"#|<->|\[\s*(sep|gap|index)\b|^\s*\(|^[^<>=\[{]*$"


@dataclass(frozen=True)
class Question:
    scope: Request
    conclusion: Conclusion
    selection: Selection

    @classmethod
    def parse(cls, scope: str, conclusion: str, selection: Selection) -> "Question":
        return cls(parse_request(scope), parse_conclusion(conclusion), selection)

    @property
    def kind(self) -> NodeKind:
        return KINDS[self.scope.opening]

    @property
    def kinds(self) -> dict[str, NodeKind]:
        """Of each node of the scope."""
        return kinds_of_request(self.scope, self.selection.graph)

    @property
    def words(self) -> list[str]:
        """The nodes of the scope that are words."""
        return [name for name, kind in self.kinds.items() if kind is WORDS]

    @property
    def is_categorical(self) -> bool:
        return not isinstance(self.conclusion, tuple)

    @property
    def key(self) -> Key:
        """The conclusion as a key, whose value is Yes or No unless it is categorical."""
        asked = self.conclusion
        return syntax.Whether(asked) if isinstance(asked, tuple) else asked

    @property
    def answerable(self) -> Request:
        """The scope, less the matches that have no value for a categorical conclusion."""
        match self.conclusion:
            case Feature(owner=syntax.META) as term:
                # A bare `meta.split` would ask for a comment, and miss what the file's name says.
                has_value = Test(term, "=", syntax.Regex(".+", spelling="/.+/"))
            case Feature() as term:
                has_value = Test(term, "present")
            case syntax.Piece() | syntax.Bins() | syntax.Combined(operator="+" | "-") as key:
                has_value = Test(Derived(key), "present")
            case _:
                return self.scope
        return self.scope.narrowed((Block((has_value,)),))

    @property
    def sides(self) -> tuple[Feature, ...]:
        """The two features of a conclusion that is one agreement."""
        match self.conclusion:
            case [([Test(Feature() as a, "=", Feature() as b)], True)]:
                return a, b
        return ()

    def outcome(self, value: object) -> "Question":
        """The yes/no question that sets one value against the rest. None changes nothing."""
        if value is None or not self.is_categorical:
            return self
        return Question(self.answerable, having(self.key, value), self.selection)

    def on(self, selection: Selection) -> "Question":
        return replace(self, selection=selection)

    @property
    def scope_text(self) -> str:
        """A request for exactly the matches that are counted."""
        return f"{printer.request_text(self.answerable)}\n{self.selection.subcorpus}".strip()

    @property
    def conclusion_text(self) -> str:
        asked = self.conclusion
        return (
            printer.condition_text(asked) if isinstance(asked, tuple) else printer.key_text(asked)
        )


def parse_conclusion(text: str) -> Conclusion:
    """Where text can be read both ways, `X -> Y` is a clause and `X.Case` a key."""
    key = parse_any_key(text)
    is_edge = isinstance(key, syntax.Relation) and not key.both_ways and key.governor != syntax.ANY
    if is_edge or isinstance(key, syntax.Whether):
        return parse_condition(text)
    return key


def parse_any_key(text: str) -> Key:
    """A key, or clauses, which stand for the key that says whether they hold."""
    try:
        return parse_key(text)
    except RequestError as as_key:
        with suppress(RequestError):
            return syntax.Whether(parse_condition(text))
        if re.search(_LOOKS_LIKE_A_KEY, text):
            raise as_key from None
    return syntax.Whether(parse_condition(text))


def having(key: Key, value: object) -> Condition:
    """Blocks that hold where a key has this value, in Grew's own clauses if it has any for that.

    >>> printer.condition_text(having(parse_key("S#V#O"), "V << S << O"))
    'V << S; S << O'
    """
    if isinstance(key, syntax.Whether) and value in ("Yes", "No"):
        return key.condition if value == "Yes" else negation(key.condition)
    if value is None or value == UNDEFINED:
        return (Block((Test(Derived(key), "absent"),)),)
    if isinstance(key, syntax.WordOrder):
        names = re.split(r"\s*<<\s*", str(value))
        return (Block(tuple(syntax.Order(a, "<<", b) for a, b in pairwise(names))),)
    term = key if isinstance(key, Feature | syntax.Measure) else Derived(key)
    return (Block((Test(term, "=", Values((str(value),))),)),)


def negation(condition: Condition) -> Condition:
    """
    >>> printer.blocks_text(negation(parse_condition("without { X -> * }")))
    'with { X -> * }'
    """
    if len(condition) == 1:
        return (condition[0]._replace(holds=not condition[0].holds),)
    return (Block((Test(Derived(syntax.Whether(condition)), "=", Values(("No",))),)),)
