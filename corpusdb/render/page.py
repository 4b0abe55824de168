"""The `report` command."""

from collections.abc import Sequence
from mimetypes import guess_type
from pathlib import Path
from typing import Annotated

from corpusdb.analyses.typology.recount import compare_rules
from corpusdb.commands import File, Files, Languages, Option, command
from corpusdb.engine.corpora import Corpus, Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.formats.output import new_file, refuse_database, refuse_to_overwrite
from corpusdb.query.selection import select
from corpusdb.render.contents import contents, is_report
from corpusdb.render.grammar import in_grammar_order
from corpusdb.render.markup import render
from corpusdb.render.site import INDEX, Site
from corpusdb.render.sketch import current_runs, sketched
from corpusdb.result import Result, some_of
from corpusdb.rules.catalog import find_studies, several_studies
from corpusdb.rules.study import Study

_FILE = "report.html"
_NOT_HTML = (".docx", ".odt", ".md", ".xlsx")


@command(writes=True)
def report(
    store: Store,
    study: Files = None,
    *,
    corpus: Annotated[Names, Option("NAME", "A corpus or a glob.")] = None,
    language: Languages = None,
    output: Annotated[File, Files, Option("FILE", "Where to write it.", aliases=("-o",))] = _FILE,
    site: Annotated[
        File | None, Option("FOLDER", "Write a grammar of each language, and their comparison.")
    ] = None,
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

    With --site it writes a folder of linked pages instead, from what `extract '*'` has stored.

    Examples:
      corpusdb report subject-inversion
      corpusdb report --corpus SUD_French-GSD --output french.html
      corpusdb report subject-order object-order --output typology.html
      corpusdb report '*-agreement' --site grammars
    """
    if site is not None:
        if output != _FILE or experiment:
            raise CorpusdbError("--site takes the place of --output, and shows no --experiment.")
        with store.reading():
            studies = find_studies(store, several_studies(store, study) or study)
            corpora = select_corpora(store, corpus, language)
            done = [] if corpus or language else sketched(store, corpora, studies)
            result = _site(store, Path(site), studies, done or corpora, compare, examples, replace)
        if done and (others := [each.name for each in corpora if each not in done]):
            result.notes.append(
                f"Left out, since their studies are not all extracted: {some_of(others, 5)}. "
                "--corpus '*' adds them."
            )
        return result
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
        new_file(target, replace or is_report(target)) as draft,
        store.reading(),
    ):
        if language:
            corpus = [each.name for each in select_corpora(store, corpus, language)]
        found = contents(store, study, corpus, experiment, compare, examples)
        draft.write_text(render("report.html", **vars(found)), encoding="utf-8", newline="\n")
    notes = _learned(found.learned)
    if found.studies and not found.sections:
        notes.append("No rules are stored, so this is a comparison only. --corpus learns some.")
    rules, size = sum(len(section.rules) for section in found.sections), target.stat().st_size
    row = [str(target), len(found.studies), rules, len(found.evaluations), round(size / 1000)]
    return Result(["file", "studies", "rules", "evaluations", "kilobytes"], [row], notes)


def _site(
    store: Store,
    folder: Path,
    studies: Sequence[Study],
    corpora: Sequence[Corpus],
    compare: bool | None,
    examples: int | None,
    replace: bool,
) -> Result:
    # Before the work of extracting, not after it.
    refuse_to_overwrite(folder / INDEX, replace or is_report(folder / INDEX))
    studies = sorted(studies, key=in_grammar_order)
    wanted = [(study, corpus) for corpus in corpora for study in studies]
    runs, learned = current_runs(store, wanted, repeats=not all(s.from_catalog for s in studies))
    if compare and len(corpora) > 1 and any(run.rules for run in runs):
        compare_rules(store, runs, select(store).only(*corpora))
    site = Site.of(store, corpora, runs)
    if not site.grammars:
        raise CorpusdbError(
            "Nothing could be measured in these corpora. `corpusdb extract` says why."
        )
    site.write(store, folder, studies, 1 if examples is None else examples, replace)
    notes, shown = _learned(learned), [grammar.corpus for grammar in site.grammars]
    if empty := [corpus.name for corpus in corpora if corpus not in shown]:
        notes.append(f"Left out, since nothing could be measured there: {some_of(empty, 5)}.")
    size = sum((folder / name).stat().st_size for name in site.files)
    row = [str(folder / INDEX), len(site.languages), len(shown), len(studies), round(size / 1000)]
    return Result(["file", "languages", "grammars", "studies", "kilobytes"], [row], notes)


def _learned(runs: int) -> list[str]:
    return [f"Extracted and stored the runs that were missing: {runs}."] * bool(runs)
