"""A static site: an index, a grammar for each language, and a comparison for each study."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from corpusdb.analyses.typology.comparison import compare_measures
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.naming import free_name
from corpusdb.engine.store import Store
from corpusdb.formats.languages import facts_of
from corpusdb.formats.output import new_files
from corpusdb.progress import progress
from corpusdb.query.selection import Selection
from corpusdb.render import comparison_plots as plots
from corpusdb.render.contents import Contents, is_report
from corpusdb.render.grammar import CHAPTERS, ORDERS, Order, profile
from corpusdb.render.markup import render
from corpusdb.render.run_sections import Section, illustrated, sections_of
from corpusdb.render.sections import OBJECT_ORDER, axis_titles
from corpusdb.render.sketch import asked_name
from corpusdb.rules.runs.records import Run
from corpusdb.rules.study import Study
from corpusdb.rules.wording.english import capitalised

INDEX = "index.html"
_PLOTTED = ("adposition-order", "genitive-order", "adjective-order", "relative-clause-order")


@dataclass(frozen=True)
class Grammar:
    """Of one corpus."""

    corpus: Corpus
    language: str
    file: str
    is_main: bool
    """Whether it is the one that stands for its language."""
    sections: Sequence[Section]

    @cached_property
    def orders(self) -> dict[tuple[str, str], Order]:
        return profile(self.sections)

    @property
    def family(self) -> str:
        return facts_of(self.corpus.language)["family"] or "Other languages"


class Cell(NamedTuple):
    grammar: Grammar
    section: Section

    @property
    def address(self) -> str:
        return f"{self.grammar.file}#{self.section.id}"


@dataclass(frozen=True)
class Comparison:
    """One study, or one value of its conclusion, in every grammar."""

    file: str
    cells: Sequence[Cell]

    @property
    def first(self) -> Section:
        return self.cells[0].section

    @cached_property
    def measured(self) -> list[Cell]:
        cells = (cell for cell in self.cells if not cell.section.status)
        return sorted(cells, key=lambda cell: -cell.section.n_sq / cell.section.n_s)

    @cached_property
    def languages(self) -> list[Cell]:
        """The measured ones, each by its main grammar if it can be."""
        main_last = sorted(self.measured, key=lambda cell: cell.grammar.is_main)
        chosen = {cell.grammar.language: id(cell) for cell in main_last}
        return [cell for cell in self.measured if id(cell) in chosen.values()]

    @property
    def types(self) -> dict[str, list[Cell]]:
        """The languages by what prevails in them."""
        found: dict[str, list[Cell]] = {}
        for cell in self.languages:
            section = cell.section
            said = f"As a rule {section.outcome}" if section.prevails else "It varies"
            found.setdefault(said, []).append(cell)
        return {
            said: sorted(some, key=lambda c: c.grammar.language) for said, some in found.items()
        }


@dataclass(frozen=True)
class Site:
    grammars: Sequence[Grammar]
    comparisons: Mapping[tuple[str, str | None], Comparison]

    @classmethod
    def of(cls, store: Store, corpora: Sequence[Corpus], runs: Sequence[Run]) -> "Site":
        """A corpus where nothing could be measured, such as one with no trees, has no grammar."""
        taken, by_corpus = set[str](), dict[str, list[Section]]()

        def file(kind: str, *words: str) -> str:
            taken.add(name := free_name(_slug(kind, *words), lambda n: n not in taken, "-", 2))
            return f"{name}.html"

        for section in sections_of(store, runs, is_brief=True):
            by_corpus.setdefault(section.run.corpus, []).append(section)
        measured = {name: sum(not s.status for s in some) for name, some in by_corpus.items()}
        corpora = sorted(
            (corpus for corpus in corpora if measured.get(corpus.name)),
            key=lambda c: (_language(c), -c.words * measured[c.name], c.scheme != "ud"),
        )
        grammars = [
            Grammar(
                c, language, file("grammar", language, c.name * (n > 0)), not n, by_corpus[c.name]
            )
            for language, some in groupby(corpora, _language)
            for n, c in enumerate(some)
        ]
        cells: dict[tuple[str, str | None], list[Cell]] = {}
        for grammar in grammars:
            for section in grammar.sections:
                cells.setdefault(_key(section), []).append(Cell(grammar, section))
        pages = {k: Comparison(file("compare", k[0], k[1] or ""), v) for k, v in cells.items()}
        return cls(grammars, pages)

    @property
    def files(self) -> list[str]:
        pages: list[Grammar | Comparison] = [*self.grammars, *self.comparisons.values()]
        # Last, so that it never leads to a page that is not there yet.
        return [*(page.file for page in pages), INDEX]

    @property
    def languages(self) -> list[Grammar]:
        return [grammar for grammar in self.grammars if grammar.is_main]

    @property
    def chapters(self) -> dict[str, list[Comparison]]:
        found: dict[str, list[Comparison]] = {}
        for comparison in self.comparisons.values():
            topic = comparison.first.run.definition.topic or "studies"
            found.setdefault(CHAPTERS.get(topic, capitalised(topic)), []).append(comparison)
        return found

    def comparison(self, section: Section) -> Comparison:
        return self.comparisons[_key(section)]

    def others(self, grammar: Grammar) -> list[Grammar]:
        """Of the same language."""
        return [g for g in self.grammars if g.language == grammar.language and g is not grammar]

    def write(
        self, store: Store, folder: Path, studies: Sequence[Study], examples: int, replace: bool
    ) -> None:
        """It takes the place of an earlier site, whose other pages go. Nothing else is touched."""
        paths = [folder / name for name in self.files]
        is_ours = all(is_report(path) or not path.exists() for path in paths)
        with (
            new_files(folder, self.files, replace or is_ours) as draft,
            progress("Writing grammars", len(paths)) as advance,
        ):
            for name, text in self._pages(store, studies, examples):
                (draft / name).write_text(text, encoding="utf-8", newline="\n")
                advance()
        for path in {*folder.glob("grammar-*.html"), *folder.glob("compare-*.html")} - {*paths}:
            if is_report(path, of_site=True):
                path.unlink()

    def _pages(
        self, store: Store, studies: Sequence[Study], examples: int
    ) -> Iterator[tuple[str, str]]:
        for grammar in self.grammars:
            sections = list(illustrated(store, grammar.sections, examples))
            found = Contents.of(store, f"A grammar sketch of {grammar.language}", studies, sections)
            yield (
                grammar.file,
                render("site-grammar.html", **vars(found), site=self, grammar=grammar),
            )
        for comparison in self.comparisons.values():
            yield comparison.file, render("site-comparison.html", site=self, comparison=comparison)
        charts = self._charts(store, studies)
        orders = [pair for pair in ORDERS if any(pair in each.orders for each in self.languages)]
        yield INDEX, render("site-index.html", site=self, charts=charts, orders=orders)

    def _charts(self, store: Store, studies: Sequence[Study]) -> list[str]:
        """Orders in the noun phrase against that of object and verb, as Greenberg set them."""
        named = {study.name: study for study in studies}
        others = [name for name in _PLOTTED if name in named]
        if len(self.languages) < 3 or OBJECT_ORDER not in named or not others:
            return []
        asked = [named[name] for name in (OBJECT_ORDER, *others)]
        selection = Selection(tuple(grammar.corpus for grammar in self.languages))
        points = plots.by_language(compare_measures(store, asked, selection).measurements)
        titles, files = axis_titles(asked), {g.corpus.name: g.file for g in self.grammars}

        def link(point: Measurement) -> str:
            return files[point.corpus]

        axes = ({name: titles[name] for name in (OBJECT_ORDER, other)} for other in others)
        drawn = (plots.scatter_plot(points, each, link=link) for each in axes)
        return [plot.inline(f"chart{number}") for number, plot in enumerate(drawn)]


def _key(section: Section) -> tuple[str, str | None]:
    return asked_name(section.run.study), section.run.value


def _language(corpus: Corpus) -> str:
    """A corpus whose language is unknown speaks for itself."""
    return facts_of(corpus.language)["language_name"] or corpus.language or corpus.name


def _slug(*words: str) -> str:
    """A name that every file system and every address takes.

    >>> _slug("grammar", "Mbyá Guaraní", "../UD_X")
    'grammar-mbya-guarani-ud-x'
    """
    plain = unicodedata.normalize("NFKD", " ".join(words)).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))[:100]
