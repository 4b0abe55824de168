"""What loading and dropping a corpus do to the discourse tables. Quick to import."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Annotated

from corpusdb.commands import Option, command
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.naming import free_name
from corpusdb.engine.ownership import delete_owned
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError, FormatError, nearest
from corpusdb.formats.source import Source
from corpusdb.result import Result


class UnsuitedCorpus(CorpusdbError):
    """A corpus lacks what a command needs. Among several, it is passed over with a warning."""


def load_relations(
    store: Store, corpus: str, sources: Sequence[Source], skip_bad: bool
) -> list[str]:
    """Load a corpus's .rels, .rs3 and .rs4 files, and give notes to show."""
    if not sources:
        return []
    from corpusdb.discourse.loading import load_discourse

    load_discourse(store, corpus, sources, skip_bad)
    count = store.value(f"SELECT count(*) FROM relations WHERE corpus = {literal(corpus)}")
    return [f"{corpus}: {count:,} discourse relation{'s' * (count != 1)}."]


def with_words(sources: Sequence[Source]) -> list[Source]:
    """Give RST files that come alone a CoNLL-U file each: a segment a sentence, with no tree."""
    if not all(source.suffix in (".rs3", ".rs4") for source in sources):
        return list(sources)
    from corpusdb.formats.rst import read_rst, to_conllu

    made, faults = [], []
    for source in sources:
        try:
            text = to_conllu(read_rst(source), source.stem)
        except FormatError as fault:
            # The file is refused, or skipped, when its relations are loaded.
            faults.append(fault)
        else:
            name = PurePath(source.name).with_name(f"{source.stem}.conllu")
            made.append(Source.of_bytes(str(name), text.encode()))
    if faults and not made:
        raise faults[0]
    return [*made, *sources]


def results_on(store: Store, corpus: str) -> list[str]:
    """What would be lost with the corpus. Models stand without it."""
    where = f"WHERE corpus = {literal(corpus)}"
    names = store.column(
        f"SELECT experiment FROM experiments {where} "
        f"UNION SELECT experiment FROM predictions {where} ORDER BY 1"
    )
    mined = store.value(f"SELECT count(*) FROM relations {where} AND source = 'mined'")
    return [f"experiment {name}" for name in names] + [f"{mined:,} mined examples"] * bool(mined)


def refuse_stale_rules(store: Store, corpus: str) -> None:
    """Stored rules about relations would no longer recount if `implicit` changed under them."""
    name = literal(corpus)
    studies = store.column(
        f"""SELECT DISTINCT study FROM runs
            WHERE list_contains(corpora, {name}) AND run IN (SELECT run FROM relation_occurrences)
              AND (contains(scope || conclusion, 'implicit')
                   OR run IN (SELECT run FROM rules WHERE contains(predictor, 'implicit')))
              AND EXISTS (FROM relations WHERE corpus = {name} AND source = 'annotated'
                          AND rel_type IS NULL)
            ORDER BY 1"""
    )
    if studies:
        raise CorpusdbError(
            f"The rules of {', '.join(studies)} rest on which relations of {corpus} are implicit. "
            f"Remove them first (`corpusdb drop --study {studies[0]}`), or load the corpus again "
            "under another --name."
        )


def forget_lexicon(store: Store, name: str) -> None:
    """Remove a lexicon, and the marks that projecting it left."""
    where = f"WHERE lexicon = {literal(name)}"
    for corpus in store.column(f"SELECT corpus FROM projections {where}"):
        refuse_stale_rules(store, corpus)
    store.execute(
        "UPDATE relations SET implicit = NULL WHERE source = 'annotated' AND rel_type IS NULL "
        f"AND corpus IN (SELECT corpus FROM projections {where})"
    )
    delete_owned(store, lexicon=[name])


def forget_experiment(store: Store, name: str) -> None:
    """Unless stored rules read its predictions: they would no longer recount."""
    own = f"experiment = {literal(name)}"
    systems = store.column(f"SELECT DISTINCT strategy FROM predictions WHERE {own}")
    spelled = "|".join(re.sub(r"[^\w-]", "_", each) for each in [name, *systems])
    reads = literal(rf"\b(predicted|correct)(__({spelled})(__[\w-]+)?)?([^\w-]|$)")
    studies = store.column(
        f"""SELECT DISTINCT study FROM runs r
            JOIN (FROM experiments WHERE {own}) e
              ON list_contains(corpora, e.corpus) AND e.created_at <= r.created_at
            WHERE run IN (SELECT run FROM relation_occurrences) AND {literal(bool(systems))}
              AND (regexp_matches(scope || ' ' || conclusion, {reads})
                   OR run IN (SELECT run FROM rules WHERE regexp_matches(predictor, {reads})))
            ORDER BY 1"""
    )
    if studies:
        raise CorpusdbError(
            f"The rules of {', '.join(studies)} rest on the predictions of {name}. Remove them "
            f"first: `corpusdb drop --study {studies[0]}`."
        )
    delete_owned(store, experiment=[name], predicted_by=[name])


def names_of(store: Store, kind: str) -> list[str]:
    """The experiments, models or lexicons in the database."""
    return store.column(f"SELECT DISTINCT {kind} FROM {kind}s ORDER BY 1")


def require(store: Store, kind: str, name: str) -> None:
    if name not in (known := names_of(store, kind)):
        hint = nearest(name, known) or f" There is {', '.join(known) or 'none yet'}."
        raise CorpusdbError(f"No {kind} is called {name}.{hint}")


def new_name(store: Store, kind: str, name: str | None, replace: bool, stem: str) -> str:
    """The name asked for, if it may be used, or the first free one of stem-1, stem-2..."""
    taken = names_of(store, kind)
    if name is None:
        return free_name(stem, lambda free: free not in (stem, *taken), "-")
    if not name.strip():
        raise CorpusdbError(f"The {kind}'s name is empty.")
    if name in taken and not replace:
        raise CorpusdbError(f"The {kind} {name} exists. Use --replace, or another --name.")
    return name


@command(group="discourse", writes=True)
def drop(
    store: Store,
    *,
    experiment: Annotated[
        Names, Option("NAME", "An experiment, with its predictions and scores.")
    ] = (),
    model: Annotated[Names, Option("NAME", "A trained model.")] = (),
    lexicon: Annotated[
        Names, Option("NAME", "A lexicon, with the connectives that it found.")
    ] = (),
) -> Result:
    """Remove experiments, models or lexicons.

    Examples:
      corpusdb discourse drop --experiment evaluation-1
    """
    asked = {"experiment": experiment, "model": model, "lexicon": lexicon}
    dropped = [(kind, name) for kind, names in asked.items() for name in as_list(names)]
    if not dropped:
        raise CorpusdbError("Name an --experiment, a --model or a --lexicon to drop.")
    with store.writing():
        for kind, name in dropped:
            require(store, kind, name)
            if kind == "lexicon":
                forget_lexicon(store, name)
            elif kind == "experiment":
                forget_experiment(store, name)
            else:
                delete_owned(store, model=[name])
    return Result(["dropped", "name"], dropped)
