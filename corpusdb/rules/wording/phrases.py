"""A node's facts as one noun phrase, less what the scope says already."""

from collections.abc import Sequence
from dataclasses import replace

from corpusdb.request.syntax import Test
from corpusdb.rules.wording.english import Fact, Slot, noun_phrase
from corpusdb.rules.wording.glosses import dependent, glosses, is_phrase, labels_of, tag
from corpusdb.rules.wording.names import Cast

# Words that head a phrase of another kind: "the subject is headed by a verb".
_HEADS = ("VERB", "AUX", "ADP", "SCONJ")


def having(cast: Cast, governor: str, tests: Sequence[Test], facts: list[Fact]) -> Fact:
    """A dependent that is brought in is never one of the scope's own."""
    noun, labels = dependent(tests), labels_of(tests)
    below = [edge for edge in cast.edges if edge.governor == governor]
    named = [fact.text for fact in facts if fact.slot in (Slot.NOUN, Slot.WORD)]
    if labels in (["conj"], ["conj:coord"]):
        later = noun_phrase("", facts)
        return Fact(f"is coordinated with {later}" if facts else "heads a coordination")
    if labels == ["punct"] and named:
        noun = ""
    if tests:
        # Only where one of the scope's would be called the same.
        firsts = (label for edge in below for label in labels_of(edge.tests)[:1])
        other = any(f"{x}:".startswith(f"{y}:") for x in firsts for y in labels)
    elif named:
        other = any([*map(tag, cast.values(e.dependent))] == named for e in below)
    else:
        other = bool(below) and not facts
    verb = "governs" if named and not tests else "has"
    return Fact(f"{verb} {noun_phrase(noun, facts, 'word' if named else 'dependent', other)}")


def folded(cast: Cast, node: str, facts: list[Fact]) -> list[Fact]:
    """What a node of the scope is, as one noun phrase."""
    name, parts = cast.names.get(node, ""), [f for f in facts if f.slot and not f.subject]
    nouns = [fact.text for fact in parts if fact.slot is Slot.NOUN]
    if not nouns:
        return facts
    is_named = name.endswith(nouns[0]) or [*map(tag, cast.values(node))] == nouns[:1]
    is_marker = name.rpartition(" ")[2] in glosses().markers
    if (is_named or is_marker) and any(fact.slot is Slot.WORD for fact in parts):
        return [fact for fact in facts if fact.slot is not Slot.NOUN]
    narrow = {tag(upos): gloss for upos, gloss in glosses().narrow_tags.items()}
    if is_named and nouns[0] in narrow:
        parts = [replace(f, text=narrow.get(f.text, f.text)) for f in parts]
    is_headed = name.endswith("clause") or (
        is_phrase(name) and nouns[0].startswith((*map(tag, _HEADS),))
    )
    said = f"is {'headed by ' * is_headed}{noun_phrase('', parts)}"
    return [Fact(said), *(fact for fact in facts if not fact.slot or fact.subject)]


def on_a_verb(fact: Fact, feature: str, name: str) -> Fact:
    """A verb is not itself feminine. `name` is what the node is called."""
    is_verb = name.rpartition(" ")[2] in ("verb", "auxiliary", "copula")
    if is_verb and feature in glosses().agreement and fact.slot is Slot.ADJECTIVE:
        text = f"{fact.text} agreement"
        return Fact(f"has {text}", slot=Slot.AFTER, text=f"with {text}")
    return fact
