"""Why a scope has no match in a corpus."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from corpusdb.engine.corpora import Corpus
from corpusdb.query.matches import Matches
from corpusdb.query.mentions import mentions
from corpusdb.query.question import Question
from corpusdb.query.vocabulary import Vocabulary
from corpusdb.request import printer, syntax
from corpusdb.request.syntax import Request

_LONGEST_QUOTE = 70


def why_empty(matches: Matches, corpora: Sequence[Corpus]) -> dict[int, str]:
    """By corpus id: the name that it lacks, or else the first part of the scope that it fails."""
    question, reasons = matches.question, lacked(matches, corpora)
    reason = "nothing matches the scope"
    for part, reason in _parts(question):
        waiting = [corpus for corpus in corpora if corpus.id not in reasons]
        if not waiting:
            break
        found = {}
        if part != question.answerable:
            asked = Question(part, (), question.selection.only(*waiting))
            found = Matches(matches.store, asked).count()
        reasons |= {corpus.id: reason for corpus in waiting if (corpus.id,) not in found}
    return {corpus.id: reasons.get(corpus.id, reason) for corpus in corpora}


def lacked(matches: Matches, corpora: Sequence[Corpus]) -> dict[int, str]:
    """By corpus id: the first label, feature or value that the scope needs and that it lacks."""
    question, reasons = matches.question, dict[int, str]()
    vocabulary = Vocabulary(matches.store, question.selection)
    request = question.selection.restrict(question.answerable)
    found = mentions(request, question.selection.graph) if corpora else {}
    needs = [mention for mention, is_needed in found.items() if is_needed]
    for corpus, mention, has_name in vocabulary.lacking(needs, corpora):
        has_values = mention.values and (has_name or mention.of == "edge")
        test = f"{mention.name}={'|'.join(mention.values)}" if has_values else mention.name
        owner = {"node": mention.kind.name, "meta": "sentence"}.get(mention.of, mention.of)
        reasons.setdefault(corpus.id, f"no {owner} has {test}")
    return reasons


def _parts(question: Question) -> Iterator[tuple[Request, str]]:
    """Ever larger parts of the scope, each with what to say if it is the first with no match."""
    scope = question.answerable
    if question.selection.subcorpus:
        yield Request(()), "no sentence is among those chosen"
    is_plain = len(question.words) == len(scope.nodes)
    for number, clause in enumerate(scope.pattern if is_plain else (), 1):
        part = Request(scope.pattern[:number])
        edges = {each.name for each in part.pattern if isinstance(each, syntax.Edge)}
        if all(syntax.names_in(each) <= {*part.nodes, *edges} for each in part.pattern):
            before = (
                f"no match of {_quoted(part.pattern[:-1])} has" if number > 1 else "nothing matches"
            )
            yield part, f"{before} {_quoted([clause])}"
    if not is_plain or not scope.pattern:
        yield scope._replace(filters=()), f"nothing matches {_quoted(scope.pattern)}"
    for number, block in enumerate(scope.filters, 1):
        text = f"{'with' if block.holds else 'without'} {{ {_quoted(block.clauses)} }}"
        yield scope._replace(filters=scope.filters[:number]), f"no match is left after {text}"


def _quoted(clauses: Sequence[syntax.Clause]) -> str:
    return shorten("; ".join(map(printer.clause_text, clauses)), _LONGEST_QUOTE, placeholder=" …")
