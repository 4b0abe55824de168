"""How sections make up a grammar: its chapters, and the summary that it opens with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpusdb.render.run_sections import Section
from corpusdb.result import percentage
from corpusdb.rules.findings import NO_AGREEMENT
from corpusdb.rules.study import Study
from corpusdb.rules.wording.english import capitalised, series

CHAPTERS = {"order": "Word order", "agreement": "Agreement", "case": "Case", "omission": "Omission"}
# As a reference grammar goes: the clause, the noun phrase, then clauses within clauses.
_SEQUENCE = """
    subject-order subject-inversion nominal-object-order pronoun-object-order object-order
    oblique-order adverb-order negation-order auxiliary-order copula-order
    adposition-order demonstrative-order numeral-order adjective-order genitive-order
    relative-clause-order subordinator-order adverbial-clause-order
    subject-verb-agreement noun-adjective-agreement person-agreement number-agreement
    gender-agreement case-agreement subject-case object-case subject-omission
""".split()  # noqa: SIM905
# What typologists call it when the first word precedes the second, and when it follows.
ORDERS = {
    ("subject", "verb"): ("SV", "VS"),
    ("object", "verb"): ("OV", "VO"),
    ("adposition", "noun"): ("prepositions", "postpositions"),
    ("adjective", "noun"): ("AdjN", "NAdj"),
    ("genitive", "noun"): ("GenN", "NGen"),
    ("relative clause", "noun"): ("RelN", "NRel"),
}
_BASIC = {"SV VO": "SVO", "SV OV": "verb-final", "VS VO": "verb-initial", "VS OV": "OVS"}

Prose = Sequence[tuple[str, Section | None]]
"""Stretches of text, each with the section that it leads to."""


class Order(NamedTuple):
    """The commoner order of two words."""

    word: str
    verb: str
    head: str
    section: Section

    @classmethod
    def of(cls, section: Section) -> "Order | None":
        said = re.fullmatch("the (.+) (precede|follow)s the (.+)", section.outcome)
        is_plain = section.run.value is None and section.chance is None
        return cls(said[1], said[2], said[3], section) if said and is_plain else None

    @property
    def label(self) -> str:
        return ORDERS[self.word, self.head][self.verb == "follow"]


@dataclass(frozen=True)
class Chapter:
    title: str
    sections: Sequence[Section]

    @property
    def measured(self) -> list[Section]:
        return [section for section in self.sections if not section.status]

    @property
    def summary(self) -> Prose:
        heads: dict[str, list[Order]] = {}
        features: dict[str, list[Section]] = {}
        others: list[Prose] = []
        for section in _distinct(self.sections):
            if order := Order.of(section):
                heads.setdefault(order.head, []).append(order)
            elif said := re.fullmatch(r"(.+ agrees?) in \w+", section.outcome):
                features.setdefault(said[1], []).append(section)
            else:
                figure = f" ({_figure(section)})"
                figure = figure if section.prevails else f" in {_figure(section, ' of cases')}"
                others.append([(section.outcome, section), (figure, None)])
        sentences = [*(_around(*each) for each in heads.items()), *others]
        for start, some in features.items():
            named = [_cited(s.outcome.rpartition(" ")[2], s, _figure(s)) for s in some]
            subject = start.replace("the linked words", "a word and its governor")
            sentences.append([(f"{subject} in ", None), *_listed(named)])
        if absent := [[(s.heading.lower(), s)] for s in self.sections if s.status == NO_AGREEMENT]:
            sentences.append([("there is no sign of ", None), *_listed(absent, "or")])
        return [
            piece
            for (first, section), *rest in sentences
            for piece in [(capitalised(first), section), *rest, (". ", None)]
        ]


def in_grammar_order(study: Study) -> tuple[int, int]:
    return (*CHAPTERS, study.topic).index(study.topic), (*_SEQUENCE, study.name).index(study.name)


def chapters_of(sections: Sequence[Section]) -> list[Chapter]:
    """By topic, and by corpus if there are several."""
    several = len({section.run.corpus for section in sections}) > 1
    grouped: dict[str, list[Section]] = {}
    for section in sections:
        topic = section.run.definition.topic or "studies"
        title = CHAPTERS.get(topic, capitalised(topic)) + f" in {section.run.corpus}" * several
        grouped.setdefault(title, []).append(section)
    return [Chapter(*chapter) for chapter in grouped.items()]


def profile(sections: Sequence[Section]) -> dict[tuple[str, str], Order]:
    """By word and head, the orders that were measured in the sections of one corpus."""
    return {(o.word, o.head): o for s in _distinct(sections) if (o := Order.of(s))}


def typological_type(sections: Sequence[Section]) -> str:
    """As in "the basic order is SVO, with prepositions". Empty if the verb's are not known."""
    subject, object, adposition, *_ = map(profile(sections).get, ORDERS)
    if not (subject and object):
        return ""
    fixed = [order.label for order in (subject, object) if order.section.prevails]
    free = [f"the {order.word}" for order in (subject, object) if not order.section.prevails]
    if free:
        said = f"{series(free, 'and')} can stand on either side of the verb"
        said = f"the usual order is {fixed[0]} but {said}" if fixed else said
    else:
        said = f"the basic order is {_BASIC[' '.join(fixed)]}"
    if adposition:
        is_mixed = not adposition.section.prevails
        kinds = "both prepositions and postpositions" if is_mixed else adposition.label
        said += f"; it has {kinds}" if free else f", with {kinds}"
    return f"In this treebank {said}."


def _distinct(sections: Sequence[Section]) -> list[Section]:
    """Of the measured sections that ask the same of the same words, the first."""
    first: dict[object, Section] = {}
    for section in sections:
        if not section.status:
            outcomes = frozenset(section.run.phrasing.outcomes.values())
            first.setdefault((outcomes, section.run.value), section)
    return list(first.values())


def _around(head: str, orders: Sequence[Order]) -> Prose:
    """What precedes one word, what follows it, and what does either."""

    def clauses() -> Iterator[Prose]:
        named = f"the {head}"
        for verb in ("precede", "follow", None):
            some = [o for o in orders if (o.verb if o.section.prevails else None) == verb]
            if not some:
                continue
            words = []
            for word, side, _, section in some:
                where = "" if verb else " before" if side == "precede" else " after"
                words.append(_cited(word, section, _figure(section, where)))
            does = f"{verb or 'stand'}{'s' * (len(some) == 1)}{' on either side of' * (not verb)}"
            yield [("the ", None), *_listed(words), (f" {does} {named}", None)]
            named = "it"

    return [piece for clause in clauses() for piece in [("; ", None), *clause]][1:]


def _figure(section: Section, of: str = "") -> str:
    chance = section.chance
    against = "" if chance is None else f", against {percentage(chance, 0)} by chance"
    return f"{percentage(section.leading, 0)}{of}{against}"


def _cited(words: str, section: Section, figure: str) -> Prose:
    return [(words, section), (f" ({figure})", None)]


def _listed(items: Sequence[Prose], last: str = "and") -> Prose:
    signs = ["", *[", "] * (len(items) - 2), f" {last} "]
    return [
        piece for sign, item in zip(signs, items, strict=False) for piece in [(sign, None), *item]
    ]
