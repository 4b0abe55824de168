"""Options that several discourse commands share."""

from typing import Annotated, Literal

from corpusdb.commands import File, Names, Option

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
FeatureSet = Literal["paper", "rich", "encoder"]
FEATURES_HELP = "The paper's; those and words, connectives and position; all that and an encoder."
LabelSet = Literal["core", "label", "orig_label"]
LABELS_HELP = "The paper's four relations, or a column of the corpus's own labels."
Implicit = Annotated[
    ImplicitRule | Literal["off"] | None, f"{RULE_HELP} With off, explicit relations count too."
]
Mined = Annotated[Names, Option("NAME", "A mined corpus. Default: all in the same language.")]
Encoder = Annotated[str, Option("NAME|FOLDER", "The pretrained model of --features encoder.")]
Cap = Annotated[int | None, Option("N", "At most this many annotated examples per label.", least=1)]
Penalty = Annotated[float | None, "The inverse L2 penalty. Default: 0.1, or tuned."]
Iterations = Annotated[int, Option("N", "At most this many per fit.", least=1)]
Replace = Annotated[bool, "Replace the result that has this name."]
