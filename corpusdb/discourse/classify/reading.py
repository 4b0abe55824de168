"""Gathering the examples of a task from the database."""

from collections.abc import Sequence

import numpy as np

from corpusdb.discourse.classify.dataset import (
    EVERY_RELATION,
    LABEL_COLUMNS,
    MINE_FIRST,
    Dataset,
    check_classes,
)
from corpusdb.discourse.classify.features import PENALTIES, read_features
from corpusdb.discourse.classify.parameters import Parameters
from corpusdb.discourse.classify.vectors import cache_vectors
from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.connectives.projection import (
    has_own_marking,
    is_implicit,
    mark_connectives,
    pairs,
    these_pairs,
)
from corpusdb.discourse.labels import CORE_LABELS, in_order
from corpusdb.discourse.mining import sampling
from corpusdb.discourse.options import DEFAULT_RULE, Recipe
from corpusdb.discourse.splits import Part, learned_from
from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.discourse.words import read_words
from corpusdb.engine.corpora import Corpus, Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import warn


def wants_lexicon(store: Store, corpus: Corpus, recipe: Recipe) -> bool:
    """Whether the default task, the paper's, would stop for lack of one."""
    if recipe.implicit or recipe.labels == "core" or has_own_marking(store, corpus):
        return False
    return lexicons.choose_lexicon(store, corpus, recipe.lexicon) is None


def encode_ahead(store: Store, corpus: Corpus, recipe: Recipe, with_mined: bool) -> None:
    """Fill the cache before a transaction, so that an interruption does not undo slow work."""
    if recipe.features != "encoder":
        return
    with pairs(store, f"{_annotated(corpus)} AND NOT masked"):
        cache_vectors(store, recipe.encoder)
    # Which examples a matched sample keeps is not known until connectives are marked.
    if with_mined and not (recipe.mined_cap and recipe.mined_sample == "matched"):
        mined = store.arrow(
            f"SELECT relation, core_label FROM relations "
            f"WHERE {_mined_condition(store, corpus, recipe.mined)} ORDER BY relation"
        )
        relations, y = (column.to_numpy() for column in mined.columns)
        if recipe.mined_cap and len(y):
            relations = relations[sampling.at_most(y, np.ones(len(y)), recipe.mined_cap)]
        with these_pairs(store, relations):
            cache_vectors(store, recipe.encoder)


def _task_on(store: Store, corpus: Corpus, recipe: Recipe) -> tuple[str | None, str, str]:
    """Its lexicon, the name of its rule for implicit relations, and that rule as SQL."""
    projected = store.value(f"SELECT rule FROM projections WHERE corpus = {literal(corpus.name)}")
    rule, lexicon = recipe.implicit or projected or DEFAULT_RULE, None
    needs_rule = rule != EVERY_RELATION and not has_own_marking(store, corpus)
    if needs_rule or recipe.features not in (None, "paper"):
        lexicon = lexicons.choose_lexicon(store, corpus, recipe.lexicon)
        if lexicon or needs_rule:
            needed = lexicons.need_lexicon(lexicon, corpus)
            mark_connectives(store, read_words(store, corpus.name), needed)
    _check_masking(store, corpus, _annotated(corpus))
    if rule == EVERY_RELATION:
        return lexicon, rule, "true"
    return lexicon, rule if needs_rule else "as marked", is_implicit(lexicon, rule)


def _annotated(corpus: Corpus) -> str:
    return f"corpus = {literal(corpus.name)} AND source = 'annotated'"


def read_dataset(
    store: Store,
    corpus: Corpus,
    recipe: Recipe,
    with_mined: bool,
    *,
    pool: Sequence[Part] = (),
    tested: Sequence[str] = (),
    mined_alone: bool = False,
    shuffle_labels: bool = False,
) -> Dataset:
    """The corpus's relations, and those in the `pool` of any other corpus.

    No document of the `tested` splits comes back through another corpus. Call it while writing:
    it marks connectives.
    """
    features, label_set = recipe.features or "paper", recipe.labels or "core"
    others = [part for part in pool if part.corpus != corpus]
    tasks = {c.name: _task_on(store, c, recipe) for c in [corpus, *(c for c, _ in others)]}
    lexicon, rule, _ = tasks[corpus.name]
    own_rows, split = _annotated(corpus), "coalesce(split, '')"
    is_tested = f"""coalesce(document IN (
        SELECT document FROM relations WHERE {own_rows} AND {among(split, tested)}), false)"""
    annotated = own_rows + "".join(
        f" OR {_annotated(other)} AND {among(split, splits)} AND NOT {is_tested}"
        for other, splits in others
    )
    mined = _mined_condition(store, corpus, recipe.mined) if with_mined else "false"
    label = LABEL_COLUMNS[label_set]
    target = " ".join(f"WHEN {literal(name)} THEN {sql}" for name, (*_, sql) in tasks.items())
    with pairs(store, annotated):
        table = store.arrow(
            f"""SELECT relation, {label} AS label, corpus, {split} AS split,
                       coalesce(document, relation::VARCHAR) AS document,
                       source = 'annotated' AS manual,
                       source = 'annotated' AND CASE corpus {target} END AS target,
                       {sampling.ACROSS} AS across, coalesce({sampling.SOURCE}, corpus) AS origin
                FROM relations
                WHERE ({annotated} OR {mined}) AND NOT masked AND {label} IS NOT NULL
                ORDER BY relation"""
        )
    column = {name: table[name].to_numpy() for name in table.column_names}
    unmapped = store.rows(
        f"SELECT orig_label, count(*) FROM relations WHERE {own_rows} AND NOT masked "
        f"AND {label} IS NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    used = {name: each for name, (each, *_) in tasks.items()}
    parameters = Parameters(
        features=features,
        labels=label_set,
        implicit=rule,
        lexicon=lexicon,
        lexicon_checksum=lexicons.checksum_of(store, lexicon),
        other_lexicons={
            name: lexicons.checksum_of(store, name)
            for name in used.values()
            if name and name != lexicon
        },
        encoder=recipe.encoder_in_use,
        mined=sorted(set(column["corpus"][~column["manual"]])),
        mined_sample=recipe.mined_sample,
        mined_cap=recipe.mined_cap,
        select_by=recipe.select_by,
        cap=recipe.cap,
        c=(recipe.c,) if recipe.c else PENALTIES[features],
        iterations=recipe.iterations,
        shuffle_labels=shuffle_labels,
        unmapped=dict(unmapped),
        explicit=int(
            (~column["target"] & column["manual"] & (column["corpus"] == corpus.name)).sum()
        ),
    )
    own, kept, from_mining = (
        set(column["label"][rows])
        for rows in (column["manual"], column["target"], ~column["manual"])
    )
    if not mined_alone:
        check_classes(corpus.name, parameters, own, kept)
    elif len(from_mining) < 2:
        raise UnsuitedCorpus(f"AutoOnly needs examples of two relations or more, {MINE_FIRST}")
    if from_mining and (absent := [x for x in CORE_LABELS if x not in from_mining]):
        warn(f"No mined example is of {' or '.join(absent)}.")
    labels = in_order(own | from_mining) if label_set == "core" else sorted(own)
    column["y"] = np.array([labels.index(each) for each in column.pop("label")])
    matching = None
    if recipe.mined_sample == "matched" and from_mining:
        # What is tested must not shape the training data, even by a few shares.
        untested = learned_from(pool, column["corpus"], column["split"]) | ~column["target"]
        rows = column["manual"] & untested
        if (rows & column["target"]).any():
            rows &= column["target"]
        counts = [
            np.bincount(column["y"][rows], x, len(labels)) for x in (column["across"][rows], None)
        ]
        sources = sampling.source_shares(store, corpus, parameters.mined)
        matching = sampling.Matching((counts[0] + 1) / (counts[1] + 2), sources)
    if recipe.mined_cap and from_mining:
        rows, kept_rows = np.flatnonzero(~column["manual"]), column["manual"].copy()
        y, across, origin = (column[name][rows] for name in ("y", "across", "origin"))
        weight = matching.weights(y, across, origin) if matching else np.ones(len(rows))
        kept_rows[rows[sampling.at_most(y, weight, recipe.mined_cap)]] = True
        column = {name: values[kept_rows] for name, values in column.items()}
    found = read_features(store, column["relation"], features, used, recipe.encoder)
    return Dataset(
        labels,
        features=found.with_own_copies(column["corpus"]) if len(pool) > 1 else found,
        parameters=parameters,
        matching=matching,
        **column,
    )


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
