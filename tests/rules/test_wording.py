"""Rules read as sentences, whatever their clauses."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.catalog import catalog_names, catalog_study
from corpusdb.rules.study import Study
from corpusdb.rules.wording.conditions import worded
from corpusdb.rules.wording.names import Cast
from corpusdb.rules.wording.statements import Phrasing, Yardstick

SUBJECT = "pattern { V -[nsubj]-> S; V [upos=VERB|AUX] }"
ADJECTIVE = "pattern { N -[amod]-> A; N [upos=NOUN]; A [upos=ADJ] }"
PAIR = "pattern { V -[obj]-> O; V -[obl]-> P; V [upos=VERB] }"
RELATION = "relation { R [label] }"
LEMMAS = "|".join(f'"{letter}"' for letter in "abcdefghijkl")
WORDED = {
    SUBJECT: {
        "V -> D; D [PronType=Int]": "the verb has an interrogative dependent",
        "with { S [upos=PRON] } with { S [Number=Plur] }": "the subject is a plural pronoun",
        "S [upos=PRON, PronType=Rel]": "the subject is a relative pronoun",
        "V [upos=VERB]": "the verb is a lexical verb",
        "S [upos=VERB|SCONJ]": "the subject is headed by a verb or subordinating conjunction",
        "S [Person=1|2]": "the subject is in the first or second person",
        "S [Number__psor=Plur]": "the subject is marked for a plural possessor",
        "S [NounClass=Wol3]": "the subject has NounClass=Wol3",
        "S [!Case]": "the subject is not marked for case",
        "without { V -[1=obj]-> D }": "the verb has no object",
        "without { V -[1=nsubj]-> D }": "the verb has no other subject",
        "V -[1=obj]-> D; D [upos=PRON]": "the verb has an object that is a pronoun",
        'V -[1=mark]-> D; D [lemma="if"|"when", upos=SCONJ]':
            "the verb has the subordinator “if” or “when”",
        'V -[1=punct]-> D; D [form="?"|"？"]': "the verb has a question mark",
        "without { V -> D; D [upos=ADV] }": "the verb governs no adverb",
        "G -> V; G [upos=AUX]": "the verb depends on an auxiliary",
        "* -[1=acl|advcl]-> V": "the verb heads an adnominal clause or an adverbial clause",
        "without { * -[root]-> V }": "the verb does not head the sentence",
        'G$ -> V; G$ [form<>"__0__"]; G$ << V': "the verb follows its governor",
        "proj_size(S) >= 4": "the subject has four words or more",
        "without { proj_size(S) >= 4 }": "the subject has three words or fewer",
        "proj_size(S) >= 2; proj_size(S) <= 3": "the subject has two or three words",
        "length(V,S) = 1": "the subject is next to the verb",
        "without { S [upos=PRON]; V [Mood=Ind] }":
            "either the subject is not a pronoun or the verb is not indicative",
        'Q [form="?"]': "the sentence has a question mark",
        "P < V; P [upos=ADV]": "the verb comes right after an adverb",
        "V -[obl]-> O; O -[case]-> C; O << V":
            "the verb has an oblique that precedes the verb and has a case marker",
        'meta.corpus = "UD_Welsh-CCG"': "the example comes from UD_Welsh-CCG",
        'meta.speaker = "A"': "the speaker is “A”",
        "S.Number <> V.Number": "the subject differs from the verb in number",
        "S.Number = V.Number; S.Person = V.Person":
            "the subject agrees with the verb in number and person",
        "V [Animacy=Inan]": "the verb has inanimate agreement",
        "* -[subj@expl]-> S": "the subject is expletive",
        "height(S) > 2": "the height of the subject’s subtree is more than 2",
    },
    ADJECTIVE: {
        'A [lemma="petit"|"grand", upos=ADJ]': "the adjective is “petit” or “grand”",
        f"A [lemma={LEMMAS}]":
            "the adjective is “a”, “b”, “c”, “d”, “e”, “f”, “g”, “h” or one of 4 others",
        "N [Gender=Fem, Number=Plur]": "the noun is feminine and plural",
        "A -[1=conj]-> B": "the adjective heads a coordination",
    },
    PAIR: {
        "proj_size(O) > proj_size(P)": "the object is longer than the oblique",
        "V << O; O << P": "the order is verb–object–oblique",
    },
    RELATION: {
        "R [unit2_tense=Past]": "the second unit has a verb in the past tense",
        "without { R [unit1_subject=PRON] }": "the first unit has no subject that is a pronoun",
        'R [same_sentence="no"]': "the relation spans several sentences",
    },
}  # fmt: skip


@pytest.mark.parametrize(
    ("scope", "clauses"), [(scope, clauses) for scope in WORDED for clauses in WORDED[scope]]
)
def test_a_condition_reads_aloud(scope, clauses):
    said = worded(parse_condition(clauses), Cast(parse_request(scope), {}))
    assert said == WORDED[scope][clauses]


@pytest.mark.parametrize(
    ("conclusion", "holds", "fails"),
    [
        ("V << S", "the subject follows the verb", "the subject precedes the verb"),
        ('S.Case = "Erg"', "the subject is ergative", "the subject is not ergative"),
        (
            "without { S -[det]-> D }",
            "the subject has no determiner",
            "the subject has a determiner",
        ),
    ],
)
def test_a_study_typed_on_the_spot_names_both_outcomes(conclusion, holds, fails):
    assert Phrasing(Study("", {}, {}), SUBJECT, conclusion).outcomes == {True: holds, False: fails}


def test_a_minority_is_said_as_a_ratio():
    say = Phrasing(Study("", {}, {}), SUBJECT, "V << S").statement
    start, usual = (
        "When the subject is plural, the subject follows the verb",
        Yardstick(0.04, "overall"),
    )
    assert say("S [Number=Plur]", True, 12, 14, usual) == (
        f"{start} in 12 of 14 cases (86%, against 4% overall)."
    )
    assert say("S [Number=Plur]", True, 12, 100, usual) == (
        f"{start} three times as often as overall: in 12 of 100 cases (12%, against 4%)."
    )


@pytest.mark.parametrize("name", catalog_names())
def test_the_catalog_names_every_node_and_needs_no_letters(name):
    study = catalog_study(name)
    assert not re.search(r"\bQ\b", study.description)
    for scope in study.scope.values():
        assert set(parse_request(scope).nodes) <= set(study.nodes)


NODES = st.sampled_from(["V", "S", "D", "G$"])
CLAUSES = st.builds(
    str.format,
    st.sampled_from(
        """{0} -> {1}|{0} -[1=obj]-> {1}|e: {0} -[^det]-> {1}|* -[re"c.*"]-> {0}|{0} -[det]-> *
        |{0} << {1}|{0} < {1}|{0} ->> {1}|{0} [upos=NOUN, !Case]|{0} [ExtPos=ADV/upos=ADV]
        |{0} [lemma<>"a", PronType=Prs]|{0} [form=/x+/]|{0}.Case = {1}.Case|{0}.lemma <> {1}.form
        |length({0},{1}) > 2|delta({0},{1}) = -1|proj_size({0}) <= proj_size({1})|{0}.__id__ = 1
        |key({0} <-> {1}) = det|key(with {{ {0} [Case] }}) = No|global.is_projective|meta.speaker
        """.split("|")  # noqa: SIM905
    ),
    NODES,
    NODES,
)
BLOCKS = st.builds(
    "{} {{ {} }}".format,
    st.sampled_from(["with", "without"]),
    st.lists(CLAUSES, min_size=1, max_size=4).map("; ".join),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(BLOCKS, min_size=1, max_size=2).map(" ".join))
def test_any_condition_and_its_negation_are_worded_apart(text):
    condition, cast = parse_condition(text), Cast(parse_request(SUBJECT), {})
    said, denied = (worded(condition, cast, holds) for holds in (True, False))
    assert said and said != denied
    assert not re.search(r"\b(it|[VSDG])\b|  |->|<<", f"{said} {denied}")
