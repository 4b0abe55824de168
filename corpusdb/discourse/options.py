"""Options that several discourse commands share."""

from dataclasses import dataclass
from typing import Annotated, Literal

from corpusdb.commands import File, Names, Option
from corpusdb.errors import CorpusdbError

ImplicitRule = Literal["both-units", "second-unit"]
RULE_HELP = "Where an implicit relation may have no connective. The paper's rule is both-units."

Lexicon = Annotated[
    File | None,
    Option(
        "NAME|FILE",
        "Default: the one last projected, the only one loaded, or the bundled French one.",
    ),
]
Parser = Annotated[str, Option("MODEL", "The spaCy model for raw text.")]
Seed = Annotated[int, Option("N", "Another seed draws other examples.", least=0, most=2**31 - 1)]
Replace = Annotated[bool, "Replace the result that has this name."]


@dataclass(frozen=True)
class Recipe:
    """What `evaluate` and `train` learn, and from what."""

    features: Annotated[
        Literal["paper", "rich", "encoder"] | None,
        "The paper's; those and words, connectives and position; all that and an encoder. "
        "Default: paper, but rich to train on annotated examples alone.",
    ] = None
    labels: Annotated[
        Literal["core", "label", "orig_label"] | None,
        "The paper's four relations, or a column of the corpus's own labels. "
        "Default: core, but label to evaluate on splits.",
    ] = None
    implicit: Annotated[
        ImplicitRule | Literal["off"] | None, f"{RULE_HELP} With off, explicit relations count too."
    ] = None
    lexicon: Lexicon = None
    mined: Annotated[
        Names, Option("NAME", "A mined corpus. Default: all in the same language.")
    ] = None
    encoder: Annotated[
        str, Option("NAME|FOLDER", "The pretrained model of --features encoder.")
    ] = "FacebookAI/xlm-roberta-base"
    cap: Annotated[
        int | None, Option("N", "At most this many annotated examples per label.", least=1)
    ] = None
    c: Annotated[float | None, "The inverse L2 penalty. Default: 0.1, or tuned."] = None
    iterations: Annotated[int, Option("N", "At most this many per fit.", least=1)] = 100

    def __post_init__(self) -> None:
        if self.c is not None and not 0 < self.c < float("inf"):
            raise CorpusdbError("--c must be a number above 0.")

    @property
    def can_use_mined(self) -> bool:
        return self.labels in (None, "core") and self.features != "encoder"
