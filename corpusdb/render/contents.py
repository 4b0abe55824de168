"""What a report holds: which runs, which comparison and which evaluations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corpusdb.analyses.typology.recount import compare_rules
from corpusdb.commands import Files
from corpusdb.engine.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError
from corpusdb.formats.languages import find_language
from corpusdb.progress import progress
from corpusdb.query.selection import select
from corpusdb.render import discourse
from corpusdb.render.grammar import Chapter, chapters_of, in_grammar_order, typological_type
from corpusdb.render.run_sections import Section, illustrated, sections_of
from corpusdb.render.sections import Across, comparison_section
from corpusdb.render.sketch import current_runs
from corpusdb.rules.catalog import catalog_names, find_studies, find_study, study_names
from corpusdb.rules.runs.records import Run, read_runs
from corpusdb.rules.study import Study

# Without --corpus, rules are learned from no more corpora than this.
FEW_CORPORA = 3
# With more runs than this, their sections are brief.
FEW_RUNS = 3


@dataclass(frozen=True)
class Contents:
    """The values of the template report.html."""

    title: str
    corpora: Sequence[Mapping[str, object]]
    studies: Sequence[Study]
    sections: Sequence[Section]
    chapters: Sequence[Chapter]
    type: str
    """What typologists would ask first, if the sections are of one corpus."""
    comparison: Across | None = None
    evaluations: Sequence[object] = ()
    learned: int = 0
    """How many runs had to be extracted."""

    @classmethod
    def of(
        cls, store: Store, title: str, studies: Sequence[Study], sections: Sequence[Section]
    ) -> "Contents":
        shown = {name for section in sections for name in section.run.pooled}
        corpora = store.records(f"FROM corpora WHERE {among('corpus', shown)} ORDER BY corpus")
        type = typological_type(sections) if len(shown) == 1 else ""
        return cls(title, corpora, studies, sections, chapters_of(sections), type)


def is_report(path: Path, of_site: bool = False) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(400)
    return b'<meta name="generator" content="corpusdb ' in start and (
        not of_site or b'<meta name="part-of" content="site">' in start
    )


def contents(
    store: Store,
    study: Files = None,
    corpus: Names = None,
    experiment: Names = None,
    compare: bool | None = None,
    examples: int | None = None,
) -> Contents:
    """It writes to the store only to extract what is missing, or to `compare`."""
    is_sketch = not study and not experiment
    chosen, everything = select_corpora(store, corpus), select(store)
    if is_sketch:
        chosen = chosen if corpus else _default_corpora(store, chosen)
        studies = sorted(find_studies(store, None), key=in_grammar_order)
        runs, learned = current_runs(store, [(s, c) for c in chosen for s in studies])
    else:
        studies, runs, learned = _named(store, study, chosen, bool(corpus))
    has_others = len(everything.corpora) > 1
    if compare and not has_others:
        raise CorpusdbError("A comparison needs at least two corpora.")
    if compare and any(run.rules for run in runs):
        compare_rules(store, runs, everything)
    is_compared = bool(studies) and has_others and (compare or (compare is None and study))
    sections = _sections(store, runs, examples)
    named = _experiments(store, chosen if corpus else []) if is_sketch else as_list(experiment)
    evaluations = [discourse.section(store, name, n) for n, name in enumerate(named)]
    if not (sections or is_compared or evaluations):
        raise CorpusdbError("No rules are stored for that. Name a --corpus to learn them from.")
    return replace(
        Contents.of(store, _title(is_sketch, studies, sections), studies, sections),
        comparison=comparison_section(store, studies, everything) if is_compared else None,
        evaluations=evaluations,
        learned=learned,
    )


def _default_corpora(store: Store, corpora: list[Corpus]) -> list[Corpus]:
    """Those that have been studied or, failing that, all."""
    studied = store.column("SELECT DISTINCT unnest(pooled) FROM runs")
    chosen = [corpus for corpus in corpora if corpus.name in studied] or corpora
    if len(chosen) > FEW_CORPORA:
        raise CorpusdbError(
            f"Which of the {len(corpora)} corpora is the sketch of? Choose with --corpus, "
            f"as in `corpusdb report --corpus {chosen[0].name}`, or write them all with --site."
        )
    return chosen


def _named(
    store: Store, given: Files, corpora: list[Corpus], were_named: bool
) -> tuple[list[Study], list[Run], int]:
    """The studies, their runs on these corpora, and how many of those are new."""
    stored = read_runs(store)
    known = list(dict.fromkeys([*catalog_names(), *(run.study for run in stored)]))
    names = {corpus.name for corpus in corpora}
    studies, runs, wanted = [], [], []
    for name in study_names(given, known):
        own = [run for run in stored if run.study == name and names.intersection(run.pooled)]
        studies.append(study := find_study(store, name))
        runs += own
        covered = {corpus for run in own for corpus in run.pooled}
        if were_named or (not own and len(corpora) <= FEW_CORPORA):
            wanted += [(studies[-1], corpus) for corpus in corpora if corpus.name not in covered]
        elif not own:
            learned = {run.corpus for run in stored if run.study == study.name}
            wanted += [(study, corpus) for corpus in corpora if corpus.name in learned]
    if len({study.name for study in studies}) < len(studies):
        raise CorpusdbError("Two of these studies have the same name.")
    more, learned_count = current_runs(store, wanted, repeats=True)
    return studies, sorted(runs + more, key=lambda run: run.corpus), learned_count


def _sections(store: Store, runs: Sequence[Run], examples: int | None) -> list[Section]:
    is_brief = len(runs) > FEW_RUNS
    each = examples if examples is not None else 1 if is_brief else 2 if len(runs) > 1 else 3
    sections = []
    with progress("Drawing", len(runs)) as advance:
        for section in illustrated(store, sections_of(store, runs, is_brief), each):
            sections.append(section)
            advance()
    return sections


def _experiments(store: Store, corpora: Sequence[Corpus]) -> list[str]:
    where = among("corpus", [corpus.name for corpus in corpora]) if corpora else "true"
    return store.column(
        f"SELECT DISTINCT experiment FROM experiments WHERE {where} AND protocol <> 'predict' "
        "ORDER BY 1"
    )


def _title(is_sketch: bool, studies: Sequence[Study], sections: Sequence[Section]) -> str:
    languages = {find_language(section.language) for section in sections}
    if is_sketch and len(languages) == 1 and (language := languages.pop()):
        return f"A grammar sketch of {language.name}"
    if is_sketch or not studies:
        return "Grammar sketch" if is_sketch else "Discourse relations"
    return (studies[0].title or studies[0].name) if len(studies) == 1 else f"{len(studies)} studies"
