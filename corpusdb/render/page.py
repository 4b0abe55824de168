"""The `report` command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from mimetypes import guess_type
from pathlib import Path
from typing import Annotated

from corpusdb.analyses.typology.recount import compare_rules
from corpusdb.analyses.typology.verdicts import VERDICTS
from corpusdb.commands import File, Files, Languages, Option, command
from corpusdb.engine.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError
from corpusdb.formats.languages import find_language
from corpusdb.formats.output import new_file, refuse_database
from corpusdb.progress import progress
from corpusdb.query.selection import select
from corpusdb.render import discourse
from corpusdb.render.markup import render
from corpusdb.render.run_sections import CHAPTERS, Chapter, Section, chapters_of, run_section
from corpusdb.render.sections import comparison_section
from corpusdb.render.sketch import current_runs
from corpusdb.result import Result
from corpusdb.rules.catalog import catalog_names, find_studies, find_study, study_names
from corpusdb.rules.runs.records import Run, read_runs
from corpusdb.rules.study import Study
from corpusdb.version import VERSION

# Without --corpus, rules are learned from no more corpora than this.
FEW_CORPORA = 3
# With more runs than this, their sections are brief.
FEW_RUNS = 3
_MARK = b'<meta name="generator" content="corpusdb '
_NOT_HTML = (".docx", ".odt", ".md", ".xlsx")
_FIRST = ("subject-order", "nominal-object-order", "adposition-order", "adjective-order")


@command(writes=True)
def report(
    store: Store,
    study: Files = None,
    *,
    corpus: Annotated[Names, Option("NAME", "A corpus or a glob.")] = None,
    language: Languages = None,
    output: Annotated[
        File, Files, Option("FILE", "Where to write it.", aliases=("-o",))
    ] = "report.html",
    experiment: Annotated[Names, Option("NAME", "A discourse experiment to show.")] = None,
    compare: Annotated[
        bool | None, "Recount the rules on the other corpora, or leave those corpora out."
    ] = None,
    examples: Annotated[
        int | None, Option("N", "Examples, and exceptions, for each rule.", least=0)
    ] = None,
    replace: Annotated[bool, "Overwrite the file if there is one."] = False,
) -> Result:
    """Write one HTML file that works offline: rules, trees, plots and comparisons.

    With no STUDY it is a grammar sketch from the whole catalog. Missing rules are extracted and
    stored. An earlier report is overwritten; any other file needs --replace.

    Examples:
      corpusdb report subject-inversion
      corpusdb report --corpus SUD_French-GSD --output french.html
      corpusdb report subject-order object-order --output typology.html
    """
    target = Path(output).expanduser()
    refuse_database(target, store.path)
    if (
        guess_type(target.name, strict=False)[0] not in (None, "text/html")
        or target.suffix in _NOT_HTML
    ):
        raise CorpusdbError(
            f"A report is a web page, so it cannot be called {target.name}. Name it "
            f"{target.stem}.html. For a PDF, print that page from your browser."
        )
    with (
        new_file(target, replace or _is_report(target)) as draft,
        store.reading(),
    ):
        if language:
            corpus = [each.name for each in select_corpora(store, corpus, language)]
        found = contents(store, study, corpus, experiment, compare, examples)
        draft.write_text(render("report.html", **vars(found)), encoding="utf-8", newline="\n")
    notes = [f"Extracted and stored the runs that were missing: {found.learned}."] * bool(
        found.learned
    )
    if found.studies and not found.sections:
        notes.append("No rules are stored, so this is a comparison only. --corpus learns some.")
    rules, size = sum(len(section.rules) for section in found.sections), target.stat().st_size
    row = [str(target), len(found.studies), rules, len(found.evaluations), round(size / 1000)]
    return Result(["file", "studies", "rules", "evaluations", "kilobytes"], [row], notes)


@dataclass(frozen=True, kw_only=True)
class Contents:
    """The values of the template report.html."""

    title: str
    corpora: Sequence[Mapping[str, object]]
    studies: Sequence[Study]
    sections: Sequence[Section]
    chapters: Sequence[Chapter]
    comparison: Mapping[str, object] | None
    evaluations: Sequence[Mapping[str, object]]
    learned: int
    """How many runs had to be extracted."""
    verdicts: Mapping[str, str] = field(default_factory=lambda: VERDICTS)
    version: str = VERSION
    today: date = field(default_factory=date.today)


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
        studies = sorted(find_studies(store, None), key=_in_grammar_order)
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
    shown = {name for run in runs for name in run.pooled}
    return Contents(
        title=_title(is_sketch, studies, sections),
        corpora=store.records(f"FROM corpora WHERE {among('corpus', shown)} ORDER BY corpus"),
        studies=studies,
        sections=sections,
        chapters=chapters_of(sections),
        comparison=comparison_section(store, studies, everything) if is_compared else None,
        evaluations=evaluations,
        learned=learned,
    )


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK in file.read(400)


def _default_corpora(store: Store, corpora: list[Corpus]) -> list[Corpus]:
    """Those that have been studied or, failing that, all."""
    studied = store.column("SELECT DISTINCT unnest(pooled) FROM runs")
    chosen = [corpus for corpus in corpora if corpus.name in studied] or corpora
    if len(chosen) > FEW_CORPORA:
        raise CorpusdbError(
            f"Which of the {len(corpora)} corpora is the sketch of? Choose with --corpus, "
            f"as in `corpusdb report --corpus {chosen[0].name}`."
        )
    return chosen


def _in_grammar_order(study: Study) -> tuple[int, int]:
    return (*CHAPTERS, study.topic).index(study.topic), (*_FIRST, study.name).index(study.name)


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
        for run in runs:
            sections.append(run_section(store, run, each, is_brief))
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
