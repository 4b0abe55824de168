"""The word lists of catalog/lexicons/function_words.toml, which explains each."""

import tomllib
from importlib.resources import files

_LISTS = tomllib.loads(
    files("corpusdb.catalog").joinpath("lexicons/function_words.toml").read_text("utf-8")
)

TOO_AMBIGUOUS = frozenset[str](_LISTS["matching"]["too_ambiguous"])
ELIDED_ENDINGS = tuple[str, ...](_LISTS["matching"]["elided_endings"])
ONLY_BEFORE: dict[str, list[str]] = _LISTS["matching"]["only_before"]
CONTRACTIONS: dict[str, str] = _LISTS["matching"]["contractions"]

AND = frozenset[str](_LISTS["mining"]["and"])
RELATIVES = frozenset[str](_LISTS["mining"]["relatives"])
ONLY_INITIAL = frozenset[str](_LISTS["mining"]["only_initial"])
CORRELATIVES = frozenset[str](_LISTS["mining"]["correlatives"])
BEFORE_FOCUS = frozenset[str](_LISTS["mining"]["before_focus"])
PARTICIPLE_ENDINGS = tuple[str, ...](_LISTS["mining"]["participle_endings"])
NOT_BEFORE: dict[str, str] = _LISTS["mining"]["not_before"]

COMMON_IN_FRENCH: list[str] = _LISTS["languages"]["common_in_french"]
TELLTALES: dict[str, str] = _LISTS["languages"]["telltales"]
