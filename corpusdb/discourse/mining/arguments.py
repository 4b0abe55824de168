"""Decide whether a form is used as a connective, and find its two arguments (the paper's §3.2).

As in the paper, arguments are adjacent and lie in one sentence or two. A sentence is cut at most
once. The tests read UD tags and punctuation; few of them trust the parser's attachments.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from corpusdb.discourse.connectives.function_words import (
    AND,
    BEFORE_FOCUS,
    CORRELATIVES,
    NOT_BEFORE,
    ONLY_INITIAL,
)
from corpusdb.discourse.mining.clauses import (
    BREAKS,
    SHORTEST,
    STRONG_BREAKS,
    TaggedSentence,
    depth,
    follows_verb,
    has_main_clause,
    is_argument,
    is_embedded,
    is_participle,
    opens_clause,
    opens_verb,
    trim,
)

_ENDS = {".", "!", "?", "...", "…", "»", '"', ")", "”"}


@dataclass(frozen=True)
class Use:
    """An unambiguous form found at words `start` up to `end`."""

    start: int
    end: int
    form: str
    category: str | None
    position: str | None


@dataclass(frozen=True)
class Arguments:
    """`host` held the connective. `other` is in the same sentence, or None for the previous one."""

    host: list[int]
    other: list[int] | None = None


def choose(
    sentence: TaggedSentence, uses: Sequence[Use], labels: Sequence[str]
) -> list[tuple[Use, Arguments]]:
    """The examples that a sentence gives: at most one across sentences and one within it.

    Two connectives with the same arguments ("mais parce que") would give one pair two labels, so
    neither is used, unless they agree ("mais en revanche") or one is a mere "et".
    """
    across: list[tuple[Use, Arguments, str]] = []
    within: list[tuple[Use, Arguments, str]] = []
    opening = 0
    for use, label in zip(uses, labels, strict=True):
        found = find_arguments(sentence, use, opening)
        if use.start == opening and (use.category == "coordinator" or (found and not found.other)):
            opening = use.end + (sentence.form[use.end : use.end + 1] == [","])
        if found:
            (within if found.other else across).append((use, found, label))
    chosen = []
    for rivals in (across, within):
        rivals = [rival for rival in rivals if rival[0].form not in AND] or rivals
        same_cut = not any(found.other for _, found, _ in rivals)
        if len(rivals) == 1 or (same_cut and len({label for *_, label in rivals}) == 1):
            chosen.append(rivals[-1][:2])
    return chosen


def whole_sentence(sentence: TaggedSentence) -> list[int] | None:
    """A sentence as an argument, unless it is a heading or the start of a list."""
    words = trim(sentence, range(len(sentence.form)))
    complete = sentence.form[-1] in _ENDS or sentence.form[-1].endswith(".")
    return words if complete and any(sentence.finite) and is_argument(sentence, words) else None


def find_arguments(sentence: TaggedSentence, use: Use, opening: int = 0) -> Arguments | None:
    """The arguments, or None for a use that is doubtful.

    `opening` is where the sentence's own words begin, after any connectives that open it.
    """
    category = use.category or _category(sentence, use)
    if use.end >= len(sentence.form) or depth(sentence, range(use.start)):
        return None
    if use.start <= opening:
        found = _opening(sentence, use, category)
    elif category == "adverb":
        found = _adverb(sentence, use, opening)
    elif category in ("coordinator", "subordinator") or use.position == "postposed":
        found = _conjunction(sentence, use, category, opening)
    else:
        return None
    if found is None or category == "preposition":
        return None
    host = trim(sentence, found.host)
    other = None if found.other is None else trim(sentence, found.other)
    usable = all(is_argument(sentence, words) for words in (host, other) if words is not None)
    return Arguments(host, other) if usable else None


def _category(sentence: TaggedSentence, use: Use) -> str:
    tags = {"CCONJ": "coordinator", "SCONJ": "subordinator", "ADP": "preposition"}
    last = sentence.upos[use.end - 1]
    if last in ("PRON", "DET") and sentence.form[use.end : use.end + 1] != [","]:
        return "preposition"
    return tags.get(last, "adverb")


def _opening(sentence: TaggedSentence, use: Use, category: str) -> Arguments | None:
    rest = range(use.end, len(sentence.form))
    if use.position == "medial":
        return None
    if category == "subordinator" and use.position != "postposed":
        return _preposed(sentence, use)
    if category == "adverb" or use.position == "initial":
        # Without a comma, the form may be the start of a phrase: "Encore une fois".
        plain = sentence.upos[use.start] != "NOUN" and use.form not in ONLY_INITIAL
        free = plain and use.position is None and sentence.upos[use.end] == "DET"
        subject = (
            plain
            and sentence.upos[use.end] == "PRON"
            and sentence.rel[use.end] in ("nsubj", "expl")
        )
        if not (sentence.form[use.end] in (",", ":") or subject or free):
            return None
    elif category == "coordinator" and not opens_clause(sentence, rest, anywhere=True):
        return None
    return Arguments(list(rest))


def _preposed(sentence: TaggedSentence, use: Use) -> Arguments | None:
    """Since X, Y: cut at the first comma that has a clause on each side."""
    size = len(sentence.form)
    for comma in range(use.end + SHORTEST, size - SHORTEST):
        if sentence.form[comma] == "," and any(sentence.finite[use.end : comma]):
            main = range(comma + 1, size)
            if sentence.upos[comma + 1] != "CCONJ" and opens_clause(sentence, main):
                return Arguments(list(range(use.end, comma)), list(main))
    return None


def _adverb(sentence: TaggedSentence, use: Use, opening: int) -> Arguments | None:
    size, before, after = len(sentence.form), use.start - 1, sentence.form[use.end]
    rest = range(use.end, size)
    joined = sentence.form[before] in STRONG_BREAKS or sentence.upos[before] == "CCONJ"
    if after.startswith(NOT_BEFORE.get(use.form, ())):
        return None
    if joined:
        marked = after == "," or (use.position != "initial" and use.form not in ONLY_INITIAL)
        # After "and", the subject may be that of the clause before.
        shares_subject = sentence.form[before] in AND and opens_verb(sentence, rest)
        if marked and (shares_subject or opens_clause(sentence, rest)):
            return _cut(sentence, use, opening)
        return None
    if use.form in ONLY_INITIAL:
        return None
    if found := _in_later_clause(sentence, use, opening):
        return found
    if use.position == "initial":
        return None
    finite = [word for word in range(opening, use.start) if sentence.finite[word]]
    commas = sentence.form[before] == "," == after
    if commas and not finite:
        first_clause = True
    else:
        first_clause = len(finite) == 1 and follows_verb(sentence, finite[0], use.start - commas)
        first_clause = first_clause and not is_embedded(sentence, range(opening, finite[0]))
    if not first_clause:
        return None
    return Arguments([*range(opening, use.start - commas), *range(use.end + commas, size)])


def _in_later_clause(sentence: TaggedSentence, use: Use, opening: int) -> Arguments | None:
    """An adverb after the verb of a second clause: "X, et il part donc", "X, fermant ainsi"."""
    form, verb = sentence.form, use.start - 1
    if is_participle(sentence, verb) and form[verb - 1] == ",":
        start = verb
    elif use.position == "initial":
        return None
    else:
        verb = next((w for w in range(verb, opening, -1) if sentence.finite[w]), opening)
        cuts = (w for w in range(verb - 1, opening, -1) if form[w] in BREAKS or form[w] in AND)
        start = next(cuts, opening) + 1
        clause = range(start, verb + 1)
        if start == opening + 1 or not follows_verb(sentence, verb, use.start):
            return None
        # A comma or "and" may as well stand inside a subject, so only a pronoun is trusted there.
        opens = form[start - 1] in STRONG_BREAKS or sentence.upos[start] == "PRON"
        has_subject = opens and opens_clause(sentence, clause)
        shares_subject = form[start - 1] in AND and opens_verb(sentence, clause)
        if any(sentence.finite[start:verb]) or not (has_subject or shares_subject):
            return None
    left = range(opening, start)
    if not has_main_clause(sentence, left):
        return None
    last = next((word for word in range(use.end, len(form)) if form[word] == ";"), len(form))
    return Arguments([*range(start, use.start), *range(use.end, last)], list(left))


def _conjunction(
    sentence: TaggedSentence, use: Use, category: str, opening: int
) -> Arguments | None:
    before = use.start - 1
    rest = range(use.end, len(sentence.form))
    if use.position in ("preposed", "initial") and sentence.form[before] not in STRONG_BREAKS:
        return None
    if category == "coordinator":
        # Inside a sentence "and" is too vague: it joins causes, results and contrasts alike.
        if use.form in AND and sentence.form[before] not in STRONG_BREAKS:
            return None
        if CORRELATIVES.intersection(sentence.form[opening : use.start]):
            return None
    elif sentence.form[before] in BEFORE_FOCUS or sentence.upos[before] in (
        "CCONJ",
        "SCONJ",
        "AUX",
    ):
        return None
    if not opens_clause(sentence, rest):
        return None
    return _cut(sentence, use, opening)


def _cut(sentence: TaggedSentence, use: Use, opening: int) -> Arguments | None:
    """Cut at the connective; a semicolon or a colon on either side ends an argument early."""
    first, last = opening, len(sentence.form)
    for word in range(opening, use.start - 2):
        if sentence.form[word] == ";":
            first = word + 1
    last = next((word for word in range(use.end, last) if sentence.form[word] == ";"), last)
    left = range(first, use.start)
    if not has_main_clause(sentence, left):
        return None
    return Arguments(list(range(use.end, last)), list(left))
