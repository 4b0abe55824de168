"""What the tags and punctuation of a sentence say about its clauses."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpusdb.discourse.connectives.function_words import (
    PARTICIPLE_ENDINGS,
    RELATIVES,
)

SHORTEST, LONGEST = 3, 80
BREAKS = {",", ";", ":", "-", "–", "—"}
STRONG_BREAKS = {";", ":"}
BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


@dataclass(frozen=True)
class TaggedSentence:
    """Columns over a sentence's words, with forms in lower case."""

    form: Sequence[str]
    upos: Sequence[str]
    rel: Sequence[str]
    finite: Sequence[bool]
    subjunctive: Sequence[bool]


def trim(sentence: TaggedSentence, words: Sequence[int]) -> list[int]:
    """Drop the punctuation and coordinators at the edges, which would hint at the connective."""
    first, last = 0, len(words)

    def loose(word: int) -> bool:
        form = sentence.form[word]
        return (
            form in BREAKS or form in (".", "!", "?", "...", "…") or sentence.upos[word] == "CCONJ"
        )

    while first < last and loose(words[first]):
        first += 1
    while first < last and loose(words[last - 1]):
        last -= 1
    return list(words[first:last])


def is_argument(sentence: TaggedSentence, words: Sequence[int]) -> bool:
    return (
        SHORTEST <= len(words) <= LONGEST
        and (any(sentence.finite[word] for word in words) or is_participle(sentence, words[0]))
        and not depth(sentence, words)
        and all(sentence.form[word] != "." for word in words[:-1])
    )


def depth(sentence: TaggedSentence, words: Sequence[int]) -> int:
    return sum(BRACKETS.get(sentence.form[word], 0) for word in words)


def is_participle(sentence: TaggedSentence, word: int) -> bool:
    is_verb = sentence.upos[word] == "VERB" and not sentence.finite[word]
    return is_verb and sentence.form[word].endswith(PARTICIPLE_ENDINGS)


def opens_verb(sentence: TaggedSentence, words: Sequence[int]) -> bool:
    """Whether an indicative verb comes first, but for its pronouns and negation."""
    for word in words[:3]:
        if sentence.finite[word]:
            return not sentence.subjunctive[word]
        if sentence.upos[word] not in ("PRON", "ADV") or is_embedded(sentence, [word]):
            break
    return False


def follows_verb(sentence: TaggedSentence, verb: int, start: int) -> bool:
    between = range(verb + 1, start)
    return len(between) <= 2 and all(sentence.upos[word] in ("ADV", "PRON") for word in between)


def has_main_clause(sentence: TaggedSentence, words: Sequence[int]) -> bool:
    """Whether some finite verb is left over once each subordinating word has had one."""
    waiting = 0
    for word in words:
        if is_embedded(sentence, [word]):
            waiting += 1
        elif sentence.finite[word]:
            if not waiting:
                return True
            waiting -= 1
    return False


def is_embedded(sentence: TaggedSentence, words: Sequence[int]) -> bool:
    return any(sentence.upos[word] == "SCONJ" or sentence.form[word] in RELATIVES for word in words)


def opens_clause(sentence: TaggedSentence, words: Sequence[int], anywhere: bool = False) -> bool:
    """Whether a subject and then an indicative verb come first, and not in a relative clause.

    With `anywhere`, the start of a sentence, a subordinate clause may come before them.
    """
    if anywhere:
        return has_main_clause(sentence, words)
    subject = False
    for word in words:
        if is_embedded(sentence, [word]) or sentence.form[word] in STRONG_BREAKS:
            return False
        if sentence.finite[word]:
            # A subjunctive is there only because the connective asks for it.
            return subject and not sentence.subjunctive[word]
        subject = subject or sentence.rel[word] in ("nsubj", "expl")
    return False
