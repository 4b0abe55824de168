"""The examples that `evaluate` and `train` learn from, and each seed's draw of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from corpusdb.discourse.classify.features import DENSE_NORM, PENALTIES, Features, read_features
from corpusdb.discourse.classify.parameters import Parameters
from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.connectives.projection import (
    RULES,
    has_own_marking,
    is_implicit,
    mark_connectives,
    pairs,
)
from corpusdb.discourse.labels import CORE_LABELS, in_order
from corpusdb.discourse.mining.examples import assign_splits
from corpusdb.discourse.options import Recipe
from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.engine.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError, nearest, warn
from corpusdb.learn.multinomial import Ints
from corpusdb.learn.strategies import MANUAL_SYSTEMS, SYSTEMS, Examples, Learner, Masks, balanced

LABEL_COLUMNS = {"core": "core_label", "label": "label", "orig_label": "orig_label"}
EVERY_RELATION: Final = "off"
_MINE_FIRST = (
    "mined from other documents in the same language. "
    "Load a parsed corpus and run `corpusdb discourse mine`."
)


@dataclass(frozen=True)
class Draw:
    """`held_out` indexes the dataset's mined examples that this draw does not train on."""

    learner: Learner
    held_out: Ints
    held_out_y: Ints


@dataclass(frozen=True)
class Dataset:
    """A row per relation. `target` marks the annotated rows that the task is about."""

    labels: list[str]
    relation: Ints
    y: Ints
    corpus: NDArray[Any]
    document: NDArray[Any]
    split: NDArray[Any]
    manual: Masks
    target: Masks
    features: Features
    parameters: Parameters

    def draw(self, seed: int, within: Masks | None = None) -> Draw:
        """Cap the annotated sample, and split and balance the mined one, afresh."""
        rng, y = np.random.default_rng(seed), self.y.copy()
        if self.parameters.shuffle_labels:
            for part in (self.target, self.manual & ~self.target, ~self.manual):
                y[part] = rng.permutation(y[part])
        everything = Examples(self.features.design, y)
        manual, sample = everything.take(self.manual), self.target[self.manual]
        rows = np.flatnonzero(sample if within is None else sample & within)
        if self.parameters.cap and len(rows):
            rows = rows[balanced(manual.y[rows], rng, self.parameters.cap)]
        mined = np.flatnonzero(~self.manual)
        groups = [f"{self.corpus[row]} {self.document[row]}" for row in mined]
        splits = np.array(assign_splits(groups, [self.labels[k] for k in y[mined]], seed), object)
        train, test = mined[splits == "train"], mined[splits == "test"]
        learner = Learner(
            manual,
            np.isin(np.arange(len(sample)), rows),
            everything.take(train) if len(train) else None,
            len(self.labels),
            rng,
            tuple(self.parameters.c),
            DENSE_NORM,
            self.parameters.iterations,
        )
        return Draw(learner, test, y[test])


def read_dataset(
    store: Store,
    corpus: Corpus,
    recipe: Recipe,
    with_mined: bool,
    *,
    mined_alone: bool = False,
    shuffle_labels: bool = False,
) -> Dataset:
    """Call it while writing: it marks the corpus's connectives."""
    features, label_set = recipe.features or "paper", recipe.labels or "core"
    annotated = f"corpus = {literal(corpus.name)} AND source = 'annotated'"
    rule = recipe.implicit or store.value(
        f"SELECT rule FROM projections WHERE corpus = {literal(corpus.name)}"
    )
    rule, lexicon = rule or RULES[0], None
    needs_rule = rule != EVERY_RELATION and not has_own_marking(store, corpus)
    if needs_rule or features != "paper":
        lexicon = lexicons.choose_lexicon(store, corpus, recipe.lexicon)
        if lexicon or needs_rule:
            mark_connectives(store, corpus, lexicons.need_lexicon(lexicon, corpus))
    if corpus.scheme != "ud":
        warn(f"The features are defined on UD trees, and {corpus.name} is in SUD.")
    _check_masking(store, corpus, annotated)
    mined = _mined_condition(store, corpus, recipe.mined) if with_mined else "false"
    label = LABEL_COLUMNS[label_set]
    target = "true" if rule == EVERY_RELATION else is_implicit(lexicon, rule)
    with pairs(store, annotated):
        table = store.arrow(
            f"""SELECT relation, {label} AS label, corpus, coalesce(split, '') AS split,
                       coalesce(document, relation::VARCHAR) AS document,
                       source = 'annotated' AS manual, source = 'annotated' AND {target} AS target
                FROM relations
                WHERE ({annotated} OR {mined}) AND NOT masked AND {label} IS NOT NULL
                ORDER BY relation"""
        )
    column = {name: table[name].to_numpy() for name in table.column_names}
    unmapped = store.rows(
        f"SELECT orig_label, count(*) FROM relations WHERE {annotated} AND NOT masked "
        f"AND {label} IS NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    parameters = Parameters(
        features=features,
        labels=label_set,
        implicit=rule if needs_rule or rule == EVERY_RELATION else "as marked",
        lexicon=lexicon,
        lexicon_checksum=lexicons.checksum_of(store, lexicon),
        encoder=recipe.encoder if features == "encoder" else None,
        mined=sorted(set(column["corpus"][~column["manual"]])),
        cap=recipe.cap,
        c=(recipe.c,) if recipe.c else PENALTIES[features],
        iterations=recipe.iterations,
        shuffle_labels=shuffle_labels,
        unmapped=dict(unmapped),
        explicit=int((column["manual"] & ~column["target"]).sum()),
    )
    own, kept, from_mining = (
        set(column["label"][rows])
        for rows in (column["manual"], column["target"], ~column["manual"])
    )
    if not mined_alone:
        _check_classes(corpus, parameters, own, kept)
    elif len(from_mining) < 2:
        raise UnsuitedCorpus(f"AutoOnly needs examples of two relations or more, {_MINE_FIRST}")
    if from_mining and (absent := [x for x in CORE_LABELS if x not in from_mining]):
        warn(f"No mined example is of {' or '.join(absent)}.")
    labels = in_order(own | from_mining) if label_set == "core" else sorted(own)
    return Dataset(
        labels,
        column["relation"],
        np.array([labels.index(each) for each in column["label"]]),
        features=read_features(store, column["relation"], features, lexicon, recipe.encoder),
        parameters=parameters,
        **{name: column[name] for name in ("corpus", "document", "split", "manual", "target")},
    )


def _check_classes(corpus: Corpus, parameters: Parameters, own: set[str], kept: set[str]) -> None:
    """With classes missing the task is an easier one, and its scores would flatter."""
    core = parameters.labels == "core"
    lost = in_order((set(CORE_LABELS) if core and parameters.unmapped else own) - kept)
    lack = f"{corpus.name} has no example of {', '.join(lost)} left."
    if len(kept) > 1 and not (core and lost):
        if lost:
            warn(lack)
        return
    fault = lack if lost else f"{corpus.name} has only one label: {', '.join(kept)}."
    cures = ["Keep its explicit relations with --implicit off."] * (own != kept)
    cures += ["Use its own labels with --labels label."] * bool(parameters.unmapped)
    raise UnsuitedCorpus(" ".join([fault, *parameters.left_out(corpus.name), *cures]))


def _check_masking(store: Store, corpus: Corpus, annotated: str) -> None:
    [(masked, total)] = store.rows(
        f"SELECT count_if(masked), count(*) FROM relations WHERE {annotated}"
    )
    if total and masked == total:
        raise UnsuitedCorpus(
            f"Underscores hide the text of {corpus.name}. Restore it with DISRPT's "
            "process_underscores.py, then load it again."
        )
    if masked:
        warn(f"{corpus.name}: {masked:,} relations in masked text are left out.")


def _mined_condition(store: Store, corpus: Corpus, names: Names) -> str:
    """Mined examples in the corpus's language, less any from a document that it annotates."""
    chosen, foreign = select_corpora(store, names), []
    if not names:
        chosen = [c for c in chosen if lexicons.languages_agree(c.language, corpus.language)]
        foreign = [
            name
            for name, language in store.rows("SELECT lexicon, language FROM lexicons")
            if not lexicons.languages_agree(language, corpus.language)
        ]
    annotated = f"FROM relations WHERE corpus = {literal(corpus.name)} AND source = 'annotated'"
    return f"""source = 'mined' AND {among("corpus", [each.name for each in chosen])}
        AND NOT {among("lexicon", foreign)}
        AND corpus NOT IN (SELECT corpus {annotated})
        AND NOT coalesce(document IN (SELECT document {annotated}), false)"""


def system_names(asked: Names) -> list[str]:
    """The systems' own spellings, whatever the case."""
    known = {system.lower(): system for system in SYSTEMS}
    for name in as_list(asked):
        if name.lower() not in known:
            hint = nearest(name, SYSTEMS) or f" There are {', '.join(SYSTEMS)}."
            raise CorpusdbError(f"No system is called {name}.{hint}")
    return [known[name.lower()] for name in as_list(asked)]


def check_systems(systems: Sequence[str], recipe: Recipe, data: Dataset | None = None) -> bool:
    """Whether any of the systems needs mined examples. If so, they must be there."""
    needy = [system for system in systems if system not in MANUAL_SYSTEMS]
    if needy and not recipe.can_use_mined:
        raise CorpusdbError(
            f"{needy[0]} learns from mined examples, which go with --labels core and with the "
            "paper or rich features. An encoder would read their connectives in the context."
        )
    if needy and data and data.manual.all():
        raise UnsuitedCorpus(f"{needy[0]} needs examples {_MINE_FIRST}")
    return bool(needy)
