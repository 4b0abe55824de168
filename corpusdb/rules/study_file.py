"""Reading a study from YAML, ours or Grex's. A mistake names its line and its key."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from typing import Any, get_type_hints

import yaml

from corpusdb.commands.parameter import checked
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.source import Source
from corpusdb.query.question import having, negation, parse_conclusion
from corpusdb.request.kinds import WORDS
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.request.printer import condition_text
from corpusdb.rules.settings import Options
from corpusdb.rules.study import (
    PLACES,
    SCHEMES,
    SENTENCE,
    Phenomenon,
    Recipe,
    Slot,
    Study,
    for_both,
)
from corpusdb.rules.yaml_entries import Entry, read_yaml

_TEXTS = ("title", "description", "topic", "wals")
_FLAGS = ("lemmas", "weight", "length")
_QUESTION = ("phenomenon", "scope", "nodes", "conclusion", "outcomes")
_KEYS = (
    "name",
    *_QUESTION,
    "exclude",
    "predictors",
    "space",
    "degree",
    *_TEXTS,
    *_FLAGS,
    "settings",
)
SETTINGS = [option.name for option in fields(Options) if option.name not in (*_KEYS, "predictor")]
"""The options of `extract` that have no key of their own."""
_OUTCOMES = ("holds", "fails")
# Grex itself ignores conclusion_meta.
_GREX_KEYS = ("templates", "features", "positive", "conclusion_meta")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def read_study(source: Source, is_ours: bool = False) -> Study:
    top = read_yaml(source, is_ours).mapping(_KEYS + _GREX_KEYS, required=("scope", "conclusion"))
    scope = _by_scheme(top["scope"], parse_request)
    conclusion = _by_scheme(top["conclusion"], parse_conclusion)
    if positive := top.get("positive"):
        conclusion = {scheme: _positive(text, positive) for scheme, text in conclusion.items()}
    options: dict[str, Any] = {key: top[key].text() for key in _TEXTS if key in top}
    options |= {key: _TRUTH[top[key].choice(_TRUTH)] for key in _FLAGS if key in top}
    if "degree" in top:
        options["degree"] = int(top["degree"].choice(("1", "2", "3")))
    if "space" in top:
        options["space"] = top["space"].choice(("full", "paper"))
    if "settings" in top:
        options["recipe"] = _recipe(top["settings"])
    if "exclude" in top:
        options["exclude"] = top["exclude"].regexes()
    if "predictors" in top:
        options["predictors"] = _predictors(top["predictors"])
    requests = list(map(parse_request, scope.values()))
    nodes = list(dict.fromkeys(node for request in requests for node in request.nodes))
    if "nodes" in top:
        names = top["nodes"].mapping(nodes).items()
        options["nodes"] = {node: name.phrase().removeprefix("the ") for node, name in names}
    if "outcomes" in top:
        outcomes = top["outcomes"].mapping(_OUTCOMES, required=_OUTCOMES).items()
        options["outcomes"] = {key: clause.phrase().removesuffix(".") for key, clause in outcomes}
    if "phenomenon" in top:
        options["phenomenon"] = _phenomenon(top["phenomenon"])
    if "features" in top:
        if any(request.opening != WORDS.opening for request in requests):
            raise top["features"].mistake("Grex's features are those of words; use `exclude`")
        templates = top["templates"].mapping() if "templates" in top else {}
        options["slots"] = _slots(top["features"], templates, nodes)
    return Study(top["name"].text() if "name" in top else source.stem, scope, conclusion, **options)


def _by_scheme(entry: Entry, parse: Callable[[str], object]) -> dict[str, str]:
    if isinstance(entry.node, yaml.MappingNode):
        return {scheme: text.checked(parse) for scheme, text in entry.mapping(SCHEMES).items()}
    return for_both(entry.checked(parse))


def _phenomenon(entry: Entry) -> Phenomenon:
    keys = entry.mapping(("name", "scope", "unseen", "least", "needs"), ("name", "scope"))
    least = keys["least"].text() if "least" in keys else f"{Phenomenon.least:.0%}"
    if not re.fullmatch(r"(100|[0-9]{1,2}(\.[0-9]+)?) ?%", least):
        raise keys["least"].mistake(f"expected a percentage such as 25%, not {least}")
    return Phenomenon(
        keys["name"].phrase(),
        _by_scheme(keys["scope"], parse_request),
        keys["unseen"].phrase().removesuffix(".") if "unseen" in keys else None,
        float(least[:-1]) / 100,
        _by_scheme(keys["needs"], parse_request) if "needs" in keys else {},
    )


def _recipe(entry: Entry) -> Recipe:
    keys = entry.mapping(("corpus", "pool", "sentences", "enhanced", *SETTINGS))
    types, options = get_type_hints(Options, include_extras=True), {}
    for name in filter(keys.__contains__, SETTINGS):
        value: object = (text := keys[name].text())
        if name not in ("held_out", "unit"):
            with suppress(ValueError):
                value = _TRUTH[text.lower()] if text.lower() in _TRUTH else json.loads(text)
        try:
            options[name] = checked(name, types[name], value)
        except CorpusdbError as error:
            raise keys[name].mistake(str(error).removesuffix(".")) from None
    sentences = keys["sentences"].checked(parse_request) if "sentences" in keys else ""
    if parse_request(sentences).nodes or parse_request(sentences).filters:
        raise keys["sentences"].mistake('expected blocks such as global { split = "train" }')
    flags = {name: _TRUTH[keys[name].choice(_TRUTH)] for name in keys.keys() & {"pool", "enhanced"}}
    corpora = tuple(keys["corpus"].texts()) if "corpus" in keys else ()
    return Recipe(corpora, sentences=sentences, options=Options(**options).given, **flags)


def _positive(conclusion: str, positive: Entry) -> str:
    asked = parse_conclusion(conclusion)
    if not isinstance(asked, tuple):
        return positive.checked(parse_condition, condition_text(having(asked, positive.text())))
    return conclusion if _TRUTH[positive.choice(_TRUTH)] else condition_text(negation(asked))


def _predictors(entry: Entry) -> dict[str, str]:
    if isinstance(entry.node, yaml.MappingNode):
        return {name: text.checked(parse_condition) for name, text in entry.mapping().items()}
    return {text: entry.checked(parse_condition, text) for text in entry.texts()}


def _slots(features: Entry, templates: dict[str, Entry], nodes: list[str]) -> list[Slot]:
    slots = []
    for node, entry in features.mapping([*nodes, SENTENCE]).items():
        template = None
        if isinstance(entry.node, yaml.ScalarNode) and not entry.is_empty:
            if entry.text() not in templates:
                hint = nearest(entry.text(), templates)
                raise entry.mistake(f"no template is called {entry.text()}.{hint}")
            entry = templates[template := entry.text()]
        for place, block in entry.mapping((*PLACES, "meta")).items():
            keys = block.mapping(
                ("method", "regexp", "lemma_top_k", "lemma_upos_filter"), ("method", "regexp")
            )
            slot = Slot(
                node,
                place,
                keys["method"].choice(("include", "exclude")),
                keys["regexp"].regexes(),
                keys["lemma_top_k"].number() if "lemma_top_k" in keys else -1,
                keys["lemma_upos_filter"].texts() if "lemma_upos_filter" in keys else [],
                template,
            )
            # One template may serve both a node and the sentence.
            if (node == SENTENCE) == (place == "meta"):
                slots.append(slot)
    return slots
