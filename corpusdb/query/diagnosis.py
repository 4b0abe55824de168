"""Why an answer is empty or odd: labels, features and values that a corpus does not have."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from corpusdb.errors import CorpusdbError, warn
from corpusdb.query.matches import Matches
from corpusdb.query.mentions import mentions
from corpusdb.query.vocabulary import Vocabulary
from corpusdb.request import regex, syntax
from corpusdb.request.syntax import Block, Feature, Key, Test
from corpusdb.result import some_of


def diagnose(
    matches: Matches,
    keys: Sequence[Key] = (),
    matched: Collection[int] = (),
    *,
    names: bool = True,
) -> None:
    """Warn of what makes an answer mislead. `keys` are any that were asked besides the question.

    `matched` holds the corpora with a match, which need no look at what that proves. Without
    `names`, those that a corpus lacks are passed over: a catalog study lists many on purpose.
    """
    question = matches.question
    request = question.selection.restrict(question.answerable)
    asked = [clause for key in (question.key, *keys) for clause in syntax.read_by(key)]
    found = mentions(request, question.selection.graph, asked)
    vocabulary = Vocabulary(matches.store, question.selection)
    features = dict.fromkeys(mention._replace(values=()) for mention in found)
    for mention in features:
        if message := mention.kind.pending.get(mention.name.partition("__")[0]):
            lacking = vocabulary.without(mention, question.selection.corpora)
            # Beside corpora that can answer, a treebank with no relations has simply no match.
            if lacking and (question.kind is mention.kind or not matched):
                raise CorpusdbError(message.format(corpus=lacking[0].name))
    if names:
        _warn_of_regexes([*request.clauses, *asked])
        vocabulary.warn_of_unknown(found, matched)
        read = (syntax.Whether((Block(tuple(request.clauses)),)), question.key, *keys)
        numbers = {(t.owner == syntax.META, *t.names) for key in read for t in _as_numbers(key)}
        for mention in features:
            if mention.of != "edge" and (mention.of == "meta", mention.name) in numbers:
                vocabulary.warn_of_text(mention)
    if matched:
        _warn_of_gaps(matches)


def _as_numbers(key: object, is_number: bool = False) -> Iterator[Feature]:
    """The features that a key orders, adds up or puts in bins."""
    match key:
        case Feature() if is_number:
            yield key
        case syntax.Bins():
            yield from _as_numbers(key.term, True)
        case syntax.Derived():
            yield from _as_numbers(key.key, is_number)
        case syntax.Combined():
            yield from (f for part in key.keys for f in _as_numbers(part, key.operator != ","))
        case syntax.Whether():
            for test in (c for c in syntax.clauses_in(key.condition) if isinstance(c, Test)):
                for side in (test.term, test.operand):
                    yield from _as_numbers(side, test.operator in ("<", "<=", ">", ">="))


def _warn_of_regexes(clauses: Sequence[syntax.Clause]) -> None:
    operands = (test.operand for clause in clauses for test in syntax.tests_in(clause))
    for spelling in dict.fromkeys(o.spelling for o in operands if isinstance(o, syntax.Regex)):
        if signs := regex.misread_signs(spelling):
            warn(
                f'In re"…", {" and ".join(signs)} {"are" if signs[1:] else "is"} literal text, as '
                f"in Grew. For the usual meaning, write /{spelling[3:-1]}/."
            )


def _warn_of_gaps(matches: Matches) -> None:
    """A comparison with an absent feature is false, which passes for a real "no"."""
    question = matches.question
    tested = list(dict.fromkeys(_compared(question.key, question.scope.nodes)))
    if not tested:
        return
    absent = [(Block((Test(feature, "absent"),)),) for feature in tested]
    scope = Matches(matches.store, replace(question, conclusion=()))
    tallies = scope.by_unit("none").tally(absent)
    for index, feature in enumerate(tested, 1):
        gaps = [
            f"{tallies[c.id][index].n:,} of {tallies[c.id][0].n:,} occurrences in {c.name}"
            for c in question.selection.corpora
            if tallies[c.id][index].n
        ]
        if gaps:
            name = "/".join(feature.names)
            warn(
                f"The conclusion tests {feature.owner}.{name}, which is absent from "
                f"{some_of(gaps, 3)}. "
                "A test on an absent feature fails; "
                f"add {feature.owner} [{name}] to the scope to leave those out."
            )


def _compared(conclusion: Key, nodes: Collection[str]) -> Iterator[Feature]:
    clauses = syntax.read_by(conclusion)
    if isinstance(conclusion, syntax.Whether) and len(conclusion.condition) > 1:
        # A list of `without` blocks asks that none applies, as far as the features are marked.
        clauses = syntax.clauses_in(tuple(block for block in conclusion.condition if block.holds))
    for clause in clauses:
        owner = clause.name if isinstance(clause, syntax.Node) else ""
        for test in syntax.tests_in(clause):
            for term in (test.term, test.operand) if test.operand else ():
                if isinstance(term, Feature) and (term.owner or owner) in nodes:
                    yield Feature(term.owner or owner, term.names)
