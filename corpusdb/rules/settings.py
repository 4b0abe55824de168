"""How rules are learned and checked: what a user gives, and what a run was made with."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal

from corpusdb.commands import Names, Option, Unit
from corpusdb.errors import CorpusdbError
from corpusdb.rules.study import Study

NOTHING_HELD_OUT = "none"


def _penalty(help: str) -> Option:
    # No gradient exceeds 1, and under a millionth the solver's own error takes over.
    return Option("λ", help, least=1e-6, most=1000)


@dataclass(frozen=True)
class Options:
    """The options of `extract` that a stored study repeats. None stands for "not given"."""

    space: Annotated[
        Literal["full", "paper"] | None,
        "What rules can say (full). With paper, the paper's attributes and ranking.",
    ] = None
    degree: Annotated[
        int | None,
        Option("N", "Attributes per rule (2).", least=1, most=3, aliases=("--max-degree",)),
    ] = None
    min_count: Annotated[
        int | None,
        Option(
            "N",
            "Fewest occurrences of a pattern (5).",
            least=1,
            most=10**9,
            aliases=("--min-feature_occurence", "--min-samples_leaf"),
        ),
    ] = None
    lemmas: Annotated[
        bool | None, "Search open-class lemmas (yes, but not in the paper's space)."
    ] = None
    weight: Annotated[bool | None, "Search the size of each node's subtree (likewise)."] = None
    length: Annotated[bool | None, "Search the length of each node's dependency too."] = None
    predictor: Annotated[
        Names, Option("CLAUSES", "A condition of your own, to try with the others.")
    ] = ()
    exclude: Annotated[
        Names, Option("REGEX", r"Attributes to leave out, such as '.*\.Gender' or 'X << Y'.")
    ] = ()
    held_out: Annotated[
        str | None, Option("NAME", "A split or a corpus to check the rules on, or none.")
    ] = None
    unit: Unit = None
    stability: Annotated[
        int | None, Option("[N]", "Resample N (50) times.", alone=50, least=0, most=10_000)
    ] = None
    balance: Annotated[bool | None, "Learn from as many occurrences of each outcome."] = None
    learner: Annotated[Literal["lasso", "tree"] | None, "Default: lasso."] = None
    solver: Annotated[Literal["working-set", "skglm"] | None, "Default: working-set."] = None
    alpha_start: Annotated[
        float | None, _penalty("The first λ of an even grid, as in Grex (0.1).")
    ] = None
    alpha_end: Annotated[float | None, _penalty("Its last λ (0.001).")] = None
    alpha_num: Annotated[
        int | None, Option("N", "Its number of steps (100).", least=1, most=10_000)
    ] = None
    max_depth: Annotated[
        int | None, Option("N", "Of the decision tree (12).", least=1, most=100)
    ] = None
    only_leaves: Annotated[bool | None, "As in Grex, the leaves of an unpruned tree."] = None
    threshold: Annotated[
        float | None,
        Option("H", "As in Grex, its nodes with an entropy under H bits.", least=0, most=1),
    ] = None
    seed: Annotated[
        int | None, Option("N", "For samples and the tree (0).", least=0, most=2**32 - 1)
    ] = None
    sample: Annotated[
        int | None,
        Option("N", "With --spark, learn from at most N (200,000) matches.", least=1, most=10**9),
    ] = None

    @property
    def given(self) -> dict[str, Any]:
        values = {name: value for name, value in vars(self).items() if value not in (None, (), [])}
        needs_tree = self.only_leaves or self.threshold is not None
        if needs_tree and values.setdefault("learner", "tree") != "tree":
            raise CorpusdbError("--only-leaves and --threshold go with --learner tree.")
        return values | {"held_out": None} if self.held_out == NOTHING_HELD_OUT else values


@dataclass(frozen=True)
class Settings:
    """Where `space`, `degree`, `lemmas`, `weight` and `length` are None, the study decides."""

    space: str | None = None
    degree: int | None = None
    min_count: int = 5
    lemmas: bool | None = None
    weight: bool | None = None
    length: bool | None = None
    predictor: Sequence[str] = ()
    exclude: Sequence[str] = ()
    held_out: str | None = None
    unit: str | None = None
    stability: int = 0
    """The number of resamples."""
    balance: bool = False
    learner: str = "lasso"
    solver: str = "working-set"
    alpha_start: float | None = None
    alpha_end: float | None = None
    alpha_num: int | None = None
    max_depth: int = 12
    only_leaves: bool = False
    threshold: float | None = None
    seed: int = 0
    sample: int | None = None

    def under(self, options: Options) -> "Settings":
        return Settings(**vars(self) | options.given)

    def completed_by(self, study: Study) -> "Settings":
        is_grex_grid = study.slots is not None and not self.grid
        return replace(
            self,
            space="paper" if study.slots is not None else self.space or study.space,
            degree=self.degree or study.degree,
            alpha_num=100 if is_grex_grid else self.alpha_num,
        )

    def applied_to(self, study: Study) -> Study:
        """The study with the space of predictors that these settings ask for."""
        return replace(
            study,
            space=self.space or study.space,
            predictors=study.predictors | {text: text for text in self.predictor},
            exclude=[*study.exclude, *self.exclude],
            lemmas=study.lemmas if self.lemmas is None else self.lemmas,
            weight=study.weight if self.weight is None else self.weight,
            length=study.length if self.length is None else self.length,
        )

    def as_flags(self, study: Study, without: Options) -> list[str]:
        """What differs from the study's defaults, as it would be typed.

        >>> Settings(stability=20, lemmas=True).as_flags(Study("", {}, {}), Options())
        ['--lemmas', '--stability 20']
        """
        usual, flags = Settings().completed_by(study), []
        for name in (field.name for field in fields(self) if field.name not in without.given):
            value, flag = getattr(self, name), name.replace("_", "-")
            if value in (None, getattr(usual, name)):
                continue
            if isinstance(value, bool):
                flags.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                values = value if isinstance(value, list | tuple) else [value]
                flags += [f"--{flag} {shlex.quote(str(one))}" for one in values]
        return flags

    @property
    def is_grex_tree(self) -> bool:
        """Whether the rules are to be certain nodes of a tree, and no others."""
        return self.learner == "tree" and (self.only_leaves or self.threshold is not None)

    @property
    def grid(self) -> dict[str, Any]:
        """What was given of the λ grid. The rest is Grex's, and with nothing given it adapts."""
        given = {"start": self.alpha_start, "end": self.alpha_end, "num": self.alpha_num}
        return {name: value for name, value in given.items() if value is not None}
