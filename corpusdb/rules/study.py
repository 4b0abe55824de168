"""A study: a scope, a conclusion and a space of predictors. Grex's configurations are studies."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.query.question import Question, parse_conclusion
from corpusdb.query.selection import Selection
from corpusdb.request.kinds import KINDS, NodeKind
from corpusdb.request.parser import parse_request

SCHEMES = ("ud", "sud")
PLACES = ("own", "parent", "child", "prev", "next")
SENTENCE = "sentence"


@dataclass(frozen=True)
class Slot:
    """Which of Grex's features are searched at one place around one node."""

    node: str
    place: str
    method: str
    regexp: list[str]
    lemma_top_k: int = -1
    lemma_upos_filter: list[str] = field(default_factory=list)
    template: str | None = None
    """The nodes that share one also share its commonest lemmas."""

    def takes(self, name: str, value: str | None = None) -> bool:
        """With no value: whether it may take some value of this feature."""
        parts = [entry.partition("=") for entry in self.regexp]
        values = [v if equals else None for n, equals, v in parts if re.fullmatch(n, name)]
        if value is None:
            return bool(values) if self.method == "include" else None not in values
        is_listed = any(wanted is None or re.fullmatch(wanted, value) for wanted in values)
        return is_listed == (self.method == "include")


@dataclass(frozen=True)
class Phenomenon:
    """What a study is about, of which its scope may see only a part."""

    name: str
    """In the plural."""
    scope: dict[str, str]
    """By scheme, like `needs`."""
    unseen: str | None = None
    """What the study's scope misses."""
    least: float = 0.25
    """The part that the study must see for its result to stand for the whole."""
    needs: dict[str, str] = field(default_factory=dict)
    """Without the labels and features of this request, the conclusion means nothing."""


@dataclass(frozen=True)
class Recipe:
    """How a study file asks to be run, where the command does not say."""

    corpus: tuple[str, ...] = ()
    pool: bool = False
    sentences: str = ""
    """`global` blocks."""
    enhanced: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    """Fields of `Settings`."""


@dataclass(frozen=True)
class Study:
    name: str
    scope: dict[str, str]
    """By scheme, like `conclusion`."""
    conclusion: dict[str, str]
    title: str | None = None
    description: str | None = None
    topic: str | None = None
    wals: str | None = None
    nodes: dict[str, str] = field(default_factory=dict)
    """What sentences call each node, without an article: `{"X": "verb"}`."""
    outcomes: dict[str, str] = field(default_factory=dict)
    """A clause for when the conclusion `holds`, and one for when it `fails`."""
    phenomenon: Phenomenon | None = None
    slots: list[Slot] | None = None
    """Grex's space of predictors. Without it, `space` decides."""
    exclude: list[str] = field(default_factory=list)
    predictors: dict[str, str] = field(default_factory=dict)
    """The user's own, as clauses, by the name they show under."""
    space: str = "full"
    lemmas: bool | None = None
    weight: bool | None = None
    """Like `lemmas`, searched in the full space and not in the paper's, unless it is given."""
    length: bool = False
    degree: int = 2
    recipe: Recipe | None = None
    """Never stored: a run has its own settings."""
    from_catalog: bool = False
    """A catalog study names more labels than any one treebank uses, and is not warned of it."""

    def __post_init__(self) -> None:
        for regex in self.exclude:
            try:
                re.compile(regex)
            except re.error as error:
                raise CorpusdbError(f"--exclude {regex} is not a regex: {error.msg}.") from None

    def is_defined(self, scheme: str) -> bool:
        return scheme in self.scope and scheme in self.conclusion

    def on(self, scheme: str) -> tuple[str, str]:
        """The scope and the conclusion for a scheme."""
        if not self.is_defined(scheme):
            raise CorpusdbError(f"The study {self.name} is not defined for {scheme.upper()}.")
        return self.scope[scheme], self.conclusion[scheme]

    def question(self, selection: Selection) -> Question:
        """As it is asked of corpora that share a scheme."""
        return Question.parse(*self.on(selection.corpora[0].scheme), selection)

    @property
    def kind(self) -> NodeKind:
        return KINDS[parse_request(next(iter(self.scope.values()), "")).opening]

    def asks_the_same(self, other: "Study") -> bool:
        """However each is spaced or commented."""
        is_spelled_alike = (self.scope, self.conclusion) == (other.scope, other.conclusion)
        return is_spelled_alike or self._parsed() == other._parsed()

    def _parsed(self) -> list[dict[str, object]]:
        return [
            {scheme: parse_request(text) for scheme, text in self.scope.items()},
            {scheme: parse_conclusion(text) for scheme, text in self.conclusion.items()},
        ]

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"recipe": None}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Study":
        fields: dict[str, Any] = json.loads(text)
        if fields["slots"] is not None:
            fields["slots"] = [Slot(**slot) for slot in fields["slots"]]
        if fields.get("phenomenon"):
            fields["phenomenon"] = Phenomenon(**fields["phenomenon"])
        return cls(**fields)


def for_both(text: str) -> dict[str, str]:
    return dict.fromkeys(SCHEMES, text.strip())
