"""Stored runs as the study file that repeats them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

import yaml

from corpusdb.errors import CorpusdbError
from corpusdb.rules.runs.records import Run
from corpusdb.rules.settings import Settings
from corpusdb.rules.study import SCHEMES, Study
from corpusdb.rules.study_file import SETTINGS
from corpusdb.version import VERSION


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def study_yaml(runs: Sequence[Run]) -> str:
    """Of one study, on one pool or on corpora that were treated alike."""
    runs = [run for run in runs if run.n_s] or runs
    first, *others = [(_question(run), _settings(run)) for run in runs]
    pools = list(dict.fromkeys(tuple(run.pooled) for run in runs))
    is_pooled = any(len(pool) > 1 for pool in pools)
    if any(other != first for other in others) or (is_pooled and len(pools) > 1):
        listed = ", ".join(dict.fromkeys(run.corpus for run in runs))
        raise CorpusdbError(f"{runs[0].study} ran differently on {listed}. Choose with --corpus.")
    corpora = {"corpus": [name for pool in pools for name in pool], "pool": is_pooled or None}
    document = _given({**first[0], "settings": _given(corpora | first[1])})
    text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
    return f"# From corpusdb {VERSION}. `corpusdb extract FILE` repeats this study.\n{text}"


def _question(run: Run) -> dict[str, object]:
    study = replace(run.settings.applied_to(run.definition), name=run.study)
    keys: dict[str, object] = {
        key: getattr(study, key) for key in ("name", "title", "description", "topic", "wals")
    }
    if about := study.phenomenon:
        schemes = {"scope": _by_scheme(about.scope), "needs": _by_scheme(about.needs)}
        keys["phenomenon"] = _given(asdict(about) | schemes | {"least": f"{about.least * 100:g}%"})
    keys |= {"scope": _by_scheme(study.scope), "nodes": study.nodes}
    keys |= {"conclusion": _by_scheme(study.conclusion), "outcomes": study.outcomes}
    keys |= {key: getattr(study, key) for key in ("space", "exclude", "predictors", "lemmas")}
    keys |= {"weight": study.weight, "length": study.length or None}
    return keys | {"degree": run.settings.degree or study.degree} | _features(study)


def _settings(run: Run) -> dict[str, object]:
    usual = Settings()
    chosen = {name: getattr(run.settings, name) for name in SETTINGS}
    unusual = {name: value for name, value in chosen.items() if value != getattr(usual, name)}
    return {"sentences": run.subcorpus, "enhanced": run.enhanced or None, **unusual}


def _features(study: Study) -> dict[str, object]:
    if study.slots is None:
        return {}
    templates: dict[str, dict[str, object]] = {}
    blocks: dict[str, dict[str, object]] = {}
    for slot in study.slots:
        keys = {k: v for k, v in asdict(slot).items() if k not in ("node", "place", "template")}
        owner = templates if slot.template else blocks
        owner.setdefault(slot.template or slot.node, {})[slot.place] = keys
    features = {slot.node: slot.template or blocks[slot.node] for slot in study.slots}
    # An empty mapping would be left out, and the file would no longer be one of Grex's.
    return {"templates": templates, "features": features or {"sentence": {}}}


def _by_scheme(texts: Mapping[str, str]) -> object:
    is_shared = len(texts) == len(SCHEMES) and len(set(texts.values())) == 1
    return texts[SCHEMES[0]] if is_shared else dict(texts)


def _given(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value not in (None, "", [], {})}
