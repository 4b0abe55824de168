"""The `compare` command."""

from dataclasses import replace
from typing import Annotated

from corpusdb.analyses.typology import layout
from corpusdb.analyses.typology.comparison import (
    OF_A_CORPUS,
    Comparison,
    compare_entropies,
    compare_lengths,
    compare_measures,
    is_key,
    named_studies,
)
from corpusdb.analyses.typology.joining import joined_to
from corpusdb.analyses.typology.measures import HEAD_DIRECTION, Measurement
from corpusdb.analyses.typology.scores import Score, score_rows
from corpusdb.commands import Files, Names, Option, Unit, Where, command
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.question import parse_any_key
from corpusdb.query.selection import select
from corpusdb.request.syntax import names_in, read_by
from corpusdb.result import Result
from corpusdb.rules.findings import MIN_COUNT
from corpusdb.rules.study import Study, for_both


@command(writes=True)
def compare(
    store: Store,
    study: Annotated[Files, "A catalog name, a glob, a YAML file or a stored study."] = None,
    *,
    scope: Annotated[str | None, Option("REQUEST", "The cases to count, in Grew.")] = None,
    conclusion: Annotated[
        str | None, Option("CLAUSES", "What is asked of each, or a key such as Y.Case.")
    ] = None,
    name: Annotated[str | None, "What to call that measure."] = None,
    where: Where,
    rules: Annotated[
        bool, "Recount the study's stored rules on the other corpora, and store that."
    ] = False,
    source: Annotated[
        Names, Option("NAME", "With --rules, only those learned from this corpus.")
    ] = None,
    join: Annotated[Files, Option("TABLE", "A loaded table, or a file, to join by language.")] = (),
    by: Annotated[
        str | None,
        Option(
            "COLUMN",
            "Pool by language, family, genus or a joined column; or a key: e.1.",
        ),
    ] = None,
    wide: Annotated[bool, "A column per measure; with --rules or --distances, per corpus."] = False,
    entropy: Annotated[
        bool, "Give the conclusion's entropy; with no study, that of word order."
    ] = False,
    lengths: Annotated[bool, "Give the mean dependency length, and a random baseline."] = False,
    seed: Annotated[int, Option("N", "For that baseline.", least=0)] = 0,
    implication: Annotated[bool, "Count languages and families by two studies' outcomes."] = False,
    distances: Annotated[bool, "Give the distance between each two corpora."] = False,
    cluster: Annotated[bool, "Cluster the corpora by those distances."] = False,
    clusters: Annotated[int | None, Option("K", "The same, into K groups.", least=1)] = None,
    min_count: Annotated[
        int, Option("N", "Fewest occurrences for a share to count as measured.", least=1)
    ] = MIN_COUNT,
    unit: Unit = None,
    all: Annotated[bool, "With --rules, show every rule, not only the outline."] = False,
) -> Result:
    """Measure studies on every corpus, each in its own scheme, or recount their rules.

    With no STUDY, the whole catalog is measured, or with --by e.1 the head direction of each
    relation.

    Examples:
      corpusdb compare subject-order object-order --wide
      corpusdb compare object-order --join wals.csv
      corpusdb compare '*-order' --by language --cluster
      corpusdb compare --by e.1 --language Romance
      corpusdb compare nominal-object-order adposition-order --implication
      corpusdb compare subject-inversion --rules
    """
    if bool(scope) != bool(conclusion):
        raise CorpusdbError("Give both --scope and --conclusion.")
    if rules and (scope or by):
        raise CorpusdbError("--rules recounts stored rules by corpus: it takes no --scope or --by.")
    if source and not rules:
        raise CorpusdbError("--source chooses whose rules --rules recounts.")
    if distances and (cluster or clusters):
        raise CorpusdbError("Choose --distances or --clusters.")
    is_profile = distances or cluster or bool(clusters)
    if entropy + lengths + implication + (rules or wide or is_profile) > 1:
        raise CorpusdbError(
            "--entropy, --lengths and --implication each go alone, "
            "with no --rules, --wide, --distances or --clusters."
        )
    if lengths and (study or scope or (by and is_key(by))):
        raise CorpusdbError("--lengths measures whole trees: it takes no study, scope or key.")
    if implication and by:
        raise CorpusdbError("--implication counts languages and families: it takes no --by.")
    with store.reading():
        selection = replace(select(store, where), unit=unit)
        if rules:
            from corpusdb.analyses.typology.recount import compare_rules, stored_runs

            recounts, said = compare_rules(store, stored_runs(store, study, source), selection)
            recounts, joined, notes = joined_to(store, recounts, join, [])
            found = Comparison[Measurement]([], OF_A_CORPUS, joined, [said, *notes])
        elif lengths:
            return _score_rows(compare_lengths(store, selection, join, by, seed))
        else:
            by_relation = not (study or scope) and (entropy or bool(by and _is_of_edges(by)))
            studies = [HEAD_DIRECTION] if by_relation else _studies(store, study, scope, conclusion)
            if name:
                studies[-1] = replace(studies[-1], name=name)
            if len({each.name for each in studies}) < len(studies):
                raise CorpusdbError(f"Two studies are called {studies[-1].name}. Choose a --name.")
            if entropy:
                return _score_rows(
                    compare_entropies(store, studies, selection, join, by, min_count)
                )
            found = compare_measures(store, studies, selection, join, by, min_count)
    if is_profile:
        from corpusdb.analyses.typology.distances import Profiles, cluster_rows, distance_rows

        keys = [*found.keys, *found.joined]
        if rules:
            profiles = Profiles.of_rules(recounts, keys)
        else:
            profiles = Profiles.of_measures(found.measurements, keys, min_count)
        rows = distance_rows(profiles, wide) if distances else cluster_rows(profiles, clusters)
    elif rules:
        from corpusdb.analyses.typology.recount_rows import recount_rows

        rows = recount_rows(store, recounts, found.joined, wide, all)
    elif implication:
        from corpusdb.analyses.typology.implications import Implication

        return Implication.of(studies, found.measurements).rows()
    elif wide:
        rows = layout.wide_measure_rows(found.measurements, found.keys, found.joined)
        rows.notes += _meanings(studies)
    else:
        rows = layout.measure_rows(store, found.measurements, found.all_keys, found.joined)
        return replace(rows, notes=[*found.notes, *rows.notes, *_meanings(studies)])
    rows.notes += found.notes
    return rows


def _studies(store: Store, study: Files, scope: str | None, conclusion: str | None) -> list[Study]:
    studies = named_studies(store, study) if study or not scope else []
    if scope and conclusion:
        studies.append(Study("measure", for_both(scope), for_both(conclusion)))
    return studies


def _meanings(studies: list[Study]) -> list[str]:
    """A name such as object-order does not say which order is counted."""
    return [f"{s.name}: how often {s.outcomes['holds']}." for s in studies if s.outcomes]


def _is_of_edges(by: str) -> bool:
    """No study of the catalog names an edge, so a key on `e` is about all dependencies."""
    return is_key(by) and any("e" in names_in(clause) for clause in read_by(parse_any_key(by)))


def _score_rows(found: Comparison[Score]) -> Result:
    rows = score_rows(found.measurements, found.all_keys, found.joined)
    rows.notes += found.notes
    return rows
