"""From observations to runs, whose rules are counted, worded and arranged. Nothing is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpusdb.learn.hierarchy import Link, arrange
from corpusdb.learn.path import SHORT_STEPS, STEPS
from corpusdb.learn.tree import Conditions, all_hold, rule_holds
from corpusdb.learn.validation import log_odds
from corpusdb.query.tally import Tally
from corpusdb.rules.attributes.attribute import Attribute
from corpusdb.rules.extraction.evidence import Evidence
from corpusdb.rules.extraction.learners import Fit, Found, Training, learner_called
from corpusdb.rules.extraction.observations import Observations
from corpusdb.rules.extraction.outline import Outlining
from corpusdb.rules.runs.records import Rule, Run

MAX_SYNONYMS = 50


@dataclass(frozen=True)
class Learned:
    """One yes/no question, with what is stored beside its run."""

    run: Run
    y: np.ndarray
    fit: Fit
    matches: Sequence[np.ndarray]
    """For each rule, its occurrences."""
    links: Sequence[Link]


def learn(
    common: Run,
    seen: Observations,
    held_out: Observations | None,
    advance: Callable[[float], object],
) -> list[Learned]:
    """A run like `common` for each outcome. `advance` is given shares that add up to 1."""
    settings = common.settings
    values = seen.outcomes(settings.min_count)
    incidence, rows = seen.incidence, np.arange(seen.size)
    if settings.balance:
        incidence = incidence.take(rows := _balanced(seen, values, settings.seed))
    steps = SHORT_STEPS if settings.space == "full" and not settings.grid else STEPS
    share = 1 / len(values) / ((settings.alpha_num or steps) + settings.stability)
    units, fits = seen.occurrences.unit[rows], []
    outlining = None
    if seen.space.context.is_full and not settings.is_grex_tree:
        outlining = Outlining(seen, rows, settings, lambda: advance(0))
    for value in values:
        y = seen.y(value)[rows]
        shift = log_odds(seen.y(value)) - log_odds(y) if settings.balance else 0.0
        checking = (held_out.incidence, held_out.y(value)) if held_out and held_out.size else None
        training = Training(incidence, y, units, settings, checking, lambda: advance(share), shift)
        fit = Fit()
        if 0 < y.sum() < len(y):
            fit = learner_called(settings.learner)(training)
            fit = outlining.lead(fit, training) if outlining else fit
        fits.append(fit)
    # Counts are those of the whole scope, even if a sample was learned from.
    patterns = list(dict.fromkeys([(), *(found.conditions for f in fits for found in f.patterns)]))
    tallies = dict(zip(patterns, seen.tally(patterns), strict=True))
    checks = {} if held_out is None else dict(zip(patterns, held_out.tally(patterns), strict=True))
    return [
        _described(replace(common, value=value), fit, seen, tallies, checks)
        for value, fit in zip(values, fits, strict=True)
    ]


def _described(
    run: Run,
    fit: Fit,
    seen: Observations,
    tallies: dict[Conditions, Tally],
    checks: dict[Conditions, Tally],
) -> Learned:
    whole, value, y = tallies[()], run.value, seen.y(run.value)
    masks = [rule_holds(seen.incidence, found.conditions) for found in fit.patterns]
    evidence = Evidence(tallies, checks, value)

    def rule(rank: int, found: Found, mask: np.ndarray) -> Rule:
        parts = [(seen.attribute(column), holds) for column, holds in found.conditions]
        # Patterns with the same occurrences in a sample may differ outside it.
        others = () if seen.sample else map(all_hold, found.synonyms[:MAX_SYNONYMS])
        return Rule(
            study=run.study,
            corpus=run.corpus,
            value=value,
            rank=rank,
            pattern=_pattern(parts),
            predictor=" ".join(a.blocks if holds else a.denial[1] for a, holds in parts),
            grex_pattern=_grex_pattern(parts),
            synonyms=[
                _pattern([(seen.attribute(column), holds) for column, holds in other])
                for other in others
                if np.array_equal(rule_holds(seen.incidence, other), mask)
            ],
            penalty=found.penalty,
            coefficient=found.coefficient,
            stability=found.stability,
            chance=tallies[found.conditions].chance,
            **evidence.of_rule(found.conditions, found.searched, found.direction),
        )

    rules = list(map(rule, range(1, len(masks) + 1), fit.patterns, masks))
    rules, links = _arranged(rules, fit, masks, y, seen)
    run = replace(
        run,
        conclusion=seen.question.outcome(value).conclusion_text,
        n_s=whole.n,
        n_sq=whole.n_q(value),
        chance=whole.chance,
        unit=whole.unit,
        design_effect=whole.share(value).design_effect if whole.unit else None,
        units_s=len(whole.sizes) if whole.unit else None,
        n_candidates=fit.n_candidates,
        explained=fit.outline.explained if fit.outline else None,
        held_out_n_s=checks[()].n if checks else None,
        held_out_n_sq=checks[()].n_q(value) if checks else None,
        rules=rules,
    )
    return Learned(run, y, fit, [np.flatnonzero(mask).astype(np.int32) for mask in masks], links)


def _arranged(
    rules: list[Rule],
    fit: Fit,
    masks: list[np.ndarray],
    y: np.ndarray,
    seen: Observations,
) -> tuple[list[Rule], list[Link]]:
    directions, significant = [r.direction for r in rules], [r.significant for r in rules]
    found = fit.patterns
    lengths = [len(each.conditions) for each in found]
    outline = [line.parent for line in fit.outline.lines] if fit.outline else None
    hierarchy = arrange(masks, directions, y, significant, lengths=lengths, outline=outline)
    links = list(hierarchy.links)
    if seen.sample:
        both = seen.tally([found[k.rule].conditions + found[k.other].conditions for k in links])
        for index, (link, tally) in enumerate(zip(links, both, strict=True)):
            n, own, other = tally.n, rules[link.rule].n_sp, rules[link.other].n_sp
            links[index] = replace(
                link, shared=n, containment=n / own, jaccard=n / (own + other - n)
            )
    kinds: dict[tuple[int, int | None], str] = {(k.other, k.rule): k.kind for k in links}
    kinds |= {(link.rule, link.other): link.kind for link in links}
    placed = [
        replace(
            rule,
            in_outline=hierarchy.in_outline[index],
            parent_rank=None if parent is None else parent + 1,
            parent_relation=kinds.get((index, parent)),
        )
        for index, (rule, parent) in enumerate(zip(rules, hierarchy.parents, strict=True))
    ]
    return placed, links


def _pattern(parts: Sequence[tuple[Attribute, bool]]) -> str:
    return ", ".join(a.pattern if holds else a.denial[0] for a, holds in parts)


def _grex_pattern(parts: Sequence[tuple[Attribute, bool]]) -> str:
    if all(holds for _, holds in parts):
        return ",".join(attribute.grex for attribute, _ in parts)
    return str([f"{holds:d}:{attribute.grex}" for attribute, holds in parts])


def _balanced(seen: Observations, values: list[str | None], seed: int) -> np.ndarray:
    """As many occurrences of each value as the rarest has."""
    masks = [seen.y(value) for value in values]
    groups = [np.flatnonzero(mask) for mask in (masks if len(masks) > 1 else [masks[0], ~masks[0]])]
    random, size = np.random.default_rng(seed), min(map(len, groups))
    return np.sort(np.concatenate([random.choice(rows, size, replace=False) for rows in groups]))
