"""Reading stored rules: the commands `rules`, `run` and `examples`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from corpusdb.commands import Corpora, Languages, Option, command
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError
from corpusdb.query.columns import Field
from corpusdb.query.matches import Matches
from corpusdb.query.sentences import as_conllu, conllu_of, read_sentences
from corpusdb.request.parser import parse_condition
from corpusdb.result import Marked, Result
from corpusdb.rules.findings import findings_of
from corpusdb.rules.marking import Witnesses, as_text, pieces_of
from corpusdb.rules.runs.names import learned_in
from corpusdb.rules.runs.records import Rule, Run, find_runs, one_run
from corpusdb.rules.runs.table import rule_rows

SHOWN = 10
StudyName = Annotated[str, "A stored study."]
LeftOut = Annotated[bool, "Say which attributes were not searched, and why."]
Value = Annotated[str | None, "For a conclusion with several values, this one."]


@command
def rules(
    store: Store,
    study: Annotated[str | None, "A stored study. Default: all."] = None,
    *,
    corpus: Corpora = None,
    language: Languages = None,
    value: Value = None,
    all: Annotated[bool, "Show every rule, not only the outline."] = False,
    outline: Annotated[bool, "Give only the outline in the other formats too."] = False,
    left_out: LeftOut = False,
) -> Result:
    """Show stored rules.

    Examples:
      corpusdb rules subject-inversion --all
    """
    with store.reading():
        return show_runs(
            store,
            find_runs(store, study, learned_in(store, corpus, language), value),
            all,
            outline,
            left_out,
        )


def show_runs(
    store: Store, runs: Sequence[Run], all: bool, outline: bool = False, left_out: bool = False
) -> Result:
    # A listing of several studies is not worth a recount of each.
    is_one_study = len({run.study for run in runs}) == 1
    # The corpus of a run from Spark may not be here.
    judged = [run for run in runs if is_one_study and run.corpora_in(store)]
    findings = zip(judged, findings_of(store, judged), strict=True)
    unfit = {run.run: finding.sentence for run, finding in findings}
    rows = rule_rows(sorted(runs, key=lambda run: (run.study, run.corpus)), all, outline, unfit)
    if left_out:
        rows.notes += _left_out(store, among("run", [run.run for run in runs]))
    rows.behind = partial(cases_behind, store)
    return rows


@command(python_only=True)
def run(
    store: Store,
    study: StudyName,
    *,
    corpus: Corpora = None,
    language: Languages = None,
    value: Value = None,
) -> Run:
    """A stored run as an object, whose rules lead to their examples, recounts and plots."""
    with store.reading():
        return one_run(store, study, learned_in(store, corpus, language), value)


def _left_out(store: Store, chosen: str) -> list[str]:
    reasons: dict[str, dict[str, None]] = {}
    for reason, attribute in store.rows(
        f"SELECT DISTINCT left_out, attribute FROM attributes "
        f"WHERE {chosen} AND left_out IS NOT NULL ORDER BY ALL"
    ):
        # One value can restate S; a feature gives Q away with all its values.
        name = attribute if "scope" in reason else attribute.partition("=")[0]
        reasons.setdefault(reason, {})[name] = None
    said = [
        f"Left out, {reason.replace('Q', 'the outcome')}: {', '.join(list(names)[:12])}"
        + (", … (see the table `attributes`)." if len(names) > 12 else ".")
        for reason, names in reasons.items()
    ]
    return said or ["Nothing was left out."]


@command
def examples(
    store: Store,
    study: StudyName,
    rank: Annotated[int, "The rule's rank."],
    *,
    corpus: Corpora = None,
    language: Languages = None,
    value: Value = None,
    exceptions: Annotated[bool, "Only the exceptions."] = False,
    limit: Annotated[
        int | None, Option("N", "The N shortest of each kind. A table shows 10.", least=0)
    ] = None,
    context: Annotated[int, Option("N", "Sentences to add on each side.", least=0, most=100)] = 0,
    tree: Annotated[bool, "Draw each as a tree."] = False,
    conllu: Annotated[bool, "Give each sentence once, as CoNLL-U."] = False,
) -> Result:
    """Show a rule's occurrences and its exceptions.

    Examples:
      corpusdb examples subject-inversion 1
      corpusdb examples subject-inversion 2 --exceptions --tree
    """
    with store.reading():
        found = one_run(store, study, learned_in(store, corpus, language), value)
        cases = Cases(store, found, found.rule(rank), exceptions)
        if conllu:
            return as_conllu(conllu_of(store, cases.sentences(limit)))
        rows = cases.page(limit, context=context, tree=tree, with_ids=True)
        some = cases.page(SHOWN if limit is None else limit, context=context, tree=tree)
        marked = [] if context or tree else cases.marked(SHOWN if limit is None else limit)
    shown = [c for c in some.columns if c not in ("corpus", "document", "relation", "q", "kind")]
    places = [some.columns.index(column) for column in ("kind", *shown)]
    lines = [[row[place] for place in places] for row in some.rows]
    if limit is None and len(lines) < (n := cases.rule.n_sp - cases.rule.hits * exceptions):
        rows.notes.append(
            f"A table shows the {len(lines)} shortest of {n:,}; --limit {n} shows all."
        )
    if marked:
        lines = [[*line[:-1], text] for line, text in zip(lines, marked, strict=True)]
        rows.notes.append("{Braces} mark the other words that the rule is about.")
    if cases.rule.is_tendency:
        lines = [[kind.replace("exception", "other"), *rest] for kind, *rest in lines]
    rows.summary = Result(["kind", *shown], lines, kinds=rows.kinds)
    return rows


@dataclass(frozen=True)
class Cases:
    """The matches of a rule's predictor."""

    store: Store
    run: Run
    rule: Rule
    only_exceptions: bool

    def page(
        self,
        limit: int | None = None,
        offset: int = 0,
        *,
        context: int = 0,
        tree: bool = False,
        with_ids: bool = False,
    ) -> Result:
        """The examples, then the exceptions. `limit` keeps that many of each, shortest first."""
        rule, sides = self.rule, self._sides()
        question = next(iter(sides.values())).question
        nodes = question.words if with_ids else ()
        ids = {f"{node}.id": Field(node, "id") for node in nodes}
        pages = {
            side: matches.page(
                limit, offset, context=context, tree=tree, columns=ids, shortest=limit is not None
            )
            for side, matches in sides.items()
        }
        first, at = next(iter(pages.values())), len(question.kind.headings)

        def rows() -> Iterator[list[Any]]:
            for side, page in pages.items():
                yield from ([*row[:at], *side, *row[at:]] for row in page.rows)

        note = f"Rule {rule.rank} on {self.run.where}. {rule.statement}"
        columns = [*first.columns[:at], "kind", "q", *first.columns[at:]]
        return Result(columns, rows(), notes=[note], kinds=first.kinds)

    def sentences(self, limit: int | None) -> list[int]:
        """Those of a `page`, in text order."""
        sides, shortest = self._sides().values(), limit is not None
        found = (each.sentences(each.page_query(limit, shortest=shortest)) for each in sides)
        return sorted(set().union(*found))

    def marked(self, limit: int) -> list[Marked]:
        """The sentences of a `page`, if the rule is about more words than the scope's."""
        scope = self.run.matches(self.store)
        if scope.question.words != scope.question.scope.nodes:
            return []
        queries = (side.page_query(limit, shortest=True) for side in self._sides().values())
        found = [(row[0], row[1:]) for query in queries for row in self.store.rows(query)]
        sentences = read_sentences(self.store, (number for number, _ in found))
        witnesses = Witnesses(scope, sentences)
        cases = [
            (sentences[n], nodes, witnesses.of(self.rule.predictor, nodes)) for n, nodes in found
        ]
        return [as_text(pieces_of(*case)) for case in cases] if any(c[2] for c in cases) else []

    def _sides(self) -> dict[tuple[str, bool], Matches]:
        is_q = self.rule.direction == "Q"
        matches = self.run.matches(self.store).where(parse_condition(self.rule.predictor))
        sides = [("example", is_q), ("exception", not is_q)][self.only_exceptions :]
        return {(kind, q): matches.answering(q) for kind, q in sides}


def cases_behind(store: Store, row: Mapping[str, Any], exceptions: bool) -> Cases:
    """For a row that names a rule by `study` and `rank`, and if need be by corpus and `value`."""
    if row.get("study") is None or row.get("rank") is None:
        raise CorpusdbError("That row names no rule.")
    corpus = row.get("source_corpus") or row.get("corpus")
    found = one_run(store, row["study"], corpus, row.get("value"))
    return Cases(store, found, found.rule(row["rank"]), exceptions)
