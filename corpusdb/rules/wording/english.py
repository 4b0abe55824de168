"""The little English grammar that the sentences need."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

MOST_LISTED = 8
_COMPARING = ("agrees with", "differs from")
_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905


class Slot(Enum):
    """Where a fact goes in a noun phrase, other than in a relative clause."""

    ADJECTIVE = auto()
    NOUN = auto()
    WORD = auto()
    AFTER = auto()


@dataclass(frozen=True)
class Fact:
    """A verb phrase, such as "is plural". In a noun phrase, `text` fills its `slot`."""

    said: str
    opposite: str = ""
    """Where plain negation would read badly."""
    slot: Slot | None = None
    text: str = ""
    subject: str = ""

    def denied(self) -> "Fact":
        return Fact(self.opposite or negated(self.said), self.said, subject=self.subject)

    def of(self, subject: str) -> "Fact":
        return replace(self, subject=self.subject or subject)


def negated(said: str) -> str:
    """
    >>> [negated(said) for said in ("is plural", "has another object", "heads a clause")]
    ['is not plural', 'has no other object', 'does not head a clause']
    """
    verb, _, rest = said.partition(" ")
    if verb == "is":
        return f"is not {rest}"
    if verb in ("has", "governs") and (found := re.match(r"(an?|another) ", rest)):
        return f"{verb} no {'other ' * (found[1] == 'another')}{rest[found.end() :]}"
    if verb == "has" and rest.startswith("no "):
        return f"has {a(rest[3:])}"
    bare = "have" if verb == "has" else re.sub(r"(?<=ss|ch)es$|s$", "", verb)
    return f"does not {bare} {rest}".strip()


def a(noun: str) -> str:
    """
    >>> a("object"), a("universal quantifier"), a("unclassified word"), a("honorific verb")
    ('an object', 'a universal quantifier', 'an unclassified word', 'an honorific verb')
    """
    has_vowel = re.match(r"(?!uni|one|eu)[aeiou]|hon", noun, re.IGNORECASE)
    return f"{'an' if has_vowel else 'a'} {noun}"


def bare(phrase: str) -> str:
    return re.sub(r"^an? ", "", phrase)


def series(items: Iterable[str], word: str = "or") -> str:
    """
    >>> series(["a", "b", "c"]), series(["a or b", "c"], "and")
    ('a, b or c', 'a or b, and c')
    """
    *first, last = list(dict.fromkeys(items)) or [""]
    comma = "," * any(re.search(r", | or | and | that ", item) for item in first)
    return f"{', '.join(first)}{comma} {word} {last}" if first else last


def quoted(words: Sequence[str]) -> str:
    """A long list is cut short, and says by how much."""
    shown = words if len(words) <= MOST_LISTED + 2 else words[:MOST_LISTED]
    rest = [f"one of {len(words) - len(shown)} others"] * (len(shown) < len(words))
    *first, last = [*(f"“{word}”" for word in shown), *rest]
    return f"{', '.join(first)} or {last}" if first else last


def number(n: float) -> str:
    return _NUMBERS[int(n)] if n in range(len(_NUMBERS)) else f"{n:g}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def noun_phrase(
    noun: str, facts: Sequence[Fact], default: str = "word", other: bool = False
) -> str:
    """With its article. Without a `noun`, one of the facts gives it.

    >>> noun_phrase("object", [Fact("is plural", slot=Slot.ADJECTIVE, text="plural")])
    'a plural object'
    """
    rest = list(facts)

    def take(slot: Slot) -> list[str]:
        found = [fact for fact in rest if fact.slot is slot]
        rest[:] = [fact for fact in rest if fact not in found]
        return [fact.text for fact in found]

    words, nouns = take(Slot.WORD), [fact for fact in rest if fact.slot is Slot.NOUN]
    if len(nouns) == 2:
        wide, narrow = sorted(nouns, key=lambda fact: len(fact.text))
        # A pronoun that is a personal pronoun, or a relative word, is said once.
        if narrow.text.endswith((f" {wide.text}", " word")) and " or " not in narrow.text:
            rest = [fact for fact in rest if fact not in nouns]
            text = f"{narrow.text.rpartition(' ')[0]} {wide.text}"
            nouns = [Fact(f"is {a(text)}", slot=Slot.NOUN, text=text)]
            rest += nouns
    if nouns and (not noun or words or nouns[0].text == noun):
        noun = noun or nouns[0].text
        rest.remove(nouns[0])
    phrase = " ".join([*take(Slot.ADJECTIVE), noun or default, *words, *take(Slot.AFTER)])
    phrase += f" that {predicates(rest)}" if rest else ""
    return f"the {phrase}" if words else f"another {phrase}" if other else a(phrase)


def predicates(facts: Sequence[Fact], word: str = "and") -> str:
    """Of one subject. Adjectives share their "is", and features their "agrees with"."""
    starts = {fact.said.rpartition(" in ")[0] for fact in facts}
    if len(facts) > 1 and len(starts) == 1 and (start := starts.pop()).startswith(_COMPARING):
        return f"{start} in {series((fact.said.rpartition(' in ')[2] for fact in facts), word)}"
    said = [
        fact.text if index and fact.slot is facts[index - 1].slot is Slot.ADJECTIVE else fact.said
        for index, fact in enumerate(facts)
    ]
    return series(said, word)


def clause(facts: Sequence[Fact], word: str = "and") -> str:
    """Each subject is named once."""
    subjects = dict.fromkeys(fact.subject for fact in facts)
    parts = (
        f"{s} {predicates([f for f in facts if f.subject == s], word)}".strip() for s in subjects
    )
    return series(parts, word)
