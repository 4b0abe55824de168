"""The `discourse diagnose` command: how mined examples differ from annotated ones."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np

from corpusdb.commands import Corpora, Names, Option, command
from corpusdb.discourse import options
from corpusdb.discourse.classify.dataset import Dataset, check_systems
from corpusdb.discourse.classify.reading import read_dataset
from corpusdb.discourse.connectives.projection import annotated_corpora
from corpusdb.discourse.options import Recipe
from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.errors import warn
from corpusdb.learn.strategies import Masks
from corpusdb.result import Kind, Result, percentage

# The paper counts the features whose frequencies are this far apart.
_FAR_APART = 0.3
_SHARES = ["across_annotated", "across_mined", "source_share", "connective_share", "meta"]


@command(group="discourse", writes=True)
def diagnose(
    store: Store,
    *,
    corpus: Corpora = None,
    mined: Annotated[Names, Option("NAME", "A mined corpus. Default: all that apply.")] = None,
    lexicon: options.Lexicon = None,
    implicit: Annotated[options.ImplicitRule | None, options.RULE_HELP] = None,
) -> Result:
    """Compare mined examples with annotated implicit relations, label by label.

    It gives the share of each that spans two sentences; the commonest source and connective of the
    mined ones; the share from a meta-relation; and the paper's features whose frequencies differ by
    over 30 points.

    Examples:
      corpusdb discourse diagnose --corpus fra.sdrt.annodis
    """
    recipe, notes = Recipe(implicit=implicit, lexicon=lexicon, mined=mined), []
    records: list[dict[str, Any]] = []
    with store.writing():
        for each in (corpora := annotated_corpora(store, corpus)):
            try:
                data = read_dataset(store, each, recipe, with_mined=True)
                check_systems(["AutoOnly"], recipe, data)
            except UnsuitedCorpus as error:
                if each is corpora[-1] and not records:
                    raise
                warn(f"{each.name} is left out. {error}")
                continue
            records += _compare(store, each, data)
            notes.append(
                f"{each.name}: with labels balanced, position alone tells the label of "
                f"{percentage(_by_position(data, ~data.manual))} of the mined examples and "
                f"{percentage(_by_position(data, data.target))} of the annotated ones. "
                f"Chance is {percentage(1 / len(data.labels))}."
            )
    kinds = dict.fromkeys(_SHARES, Kind.SHARE)
    hidden = ["features"] + ["corpus"] * (len(notes) == 1)
    summary = Result.of(records, [name for name in records[0] if name not in hidden], kinds=kinds)
    return Result.of(records, kinds=kinds, notes=notes, summary=summary)


def _compare(store: Store, corpus: Corpus, data: Dataset) -> Iterable[dict[str, Any]]:
    found = store.rows(
        "SELECT relation, connective, contains(orig_label, '*') FROM relations "
        "WHERE source = 'mined'"
    )
    origins = {relation: (form, is_meta) for relation, form, is_meta in found}
    present = data.features.design.sparse > 0
    for number, label in enumerate(data.labels):
        own, mined = (rows & (data.y == number) for rows in (data.target, ~data.manual))
        if not (own.any() and mined.any()):
            continue
        forms, is_meta = zip(*(origins[each] for each in data.relation[mined]), strict=True)
        [(source, from_source)] = Counter(data.origin[mined]).most_common(1)
        [(form, with_form)] = Counter(forms).most_common(1)
        ours, theirs = (present[rows].sum(axis=0) / rows.sum() for rows in (own, mined))
        gaps = np.abs(ours - theirs)
        apart = np.argsort(-gaps, kind="stable")[: (gaps > _FAR_APART).sum()]
        yield {
            "corpus": corpus.name,
            "label": label,
            "annotated": int(own.sum()),
            "mined": len(forms),
            "across_annotated": float(data.across[own].mean()),
            "across_mined": float(data.across[mined].mean()),
            "source": source.rpartition("/")[2] or source,
            "source_share": from_source / len(forms),
            "connective": form,
            "connective_share": with_form / len(forms),
            "meta": float(np.mean(is_meta)),
            "features_apart": len(apart),
            "features": "; ".join(
                f"{data.features.names[at]} {ours[at]:.0%} annotated, {theirs[at]:.0%} mined"
                for at in apart
            ),
        }


def _by_position(data: Dataset, rows: Masks) -> float:
    """The accuracy of the best rule with one label within a sentence, and one across two."""
    shares = [data.across[rows & (data.y == label)].mean() for label in np.unique(data.y[rows])]
    return float((max(shares) + 1 - min(shares)) / len(shares))
