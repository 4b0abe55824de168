"""Options that several discourse commands share."""

from dataclasses import dataclass, replace
from typing import Annotated, Final, Literal

from corpusdb.commands import File, Names, Option
from corpusdb.errors import CorpusdbError

ImplicitRule = Literal["both-units", "second-unit"]
DEFAULT_RULE: Final = "second-unit"
RULE_HELP = (
    "Where an implicit relation may have no connective. The paper words it as both-units; "
    "second-unit, the default, comes closest to its counts."
)

Task = Annotated[
    Literal["relations", "segmentation", "attachment", "connectives"],
    "Label given pairs; find units; link them; or tell a connective's discourse uses from others.",
]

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
        "Default: core, but label on splits, on several corpora, or with no lexicon.",
    ] = None
    implicit: Annotated[
        ImplicitRule | Literal["off"] | None, f"{RULE_HELP} With off, explicit relations count too."
    ] = None
    lexicon: Lexicon = None
    mined: Annotated[
        Names, Option("NAME", "A mined corpus. Default: all in the same language.")
    ] = None
    mined_sample: Annotated[
        Literal["balanced", "matched"],
        "Draw mined examples by label alone, or also to match the annotated ones in position "
        "and source.",
    ] = "balanced"
    mined_cap: Annotated[
        int | None, Option("N", "At most this many mined examples per label.", least=1)
    ] = None
    select_by: Annotated[
        Literal["agreement", "confidence"],
        "Select the mined examples that AutoOnly is sure of and gets right, or all it is sure of.",
    ] = "agreement"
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
        return self.labels in (None, "core")

    @property
    def encoder_in_use(self) -> str | None:
        return self.encoder if self.features == "encoder" else None

    def on_own_labels(self) -> "Recipe":
        """Unless told otherwise, every relation, under the corpus's own label."""
        return replace(self, labels=self.labels or "label", implicit=self.implicit or "off")
