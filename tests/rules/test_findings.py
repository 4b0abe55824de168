"""What grammars say, found without options, and how much the default outlines explain."""

import runpy

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

ENGLISH = "UD_English-EWT-full"
PARTICLES = {
    "scope": "pattern { X -[compound:prt]-> P; X -[obj]-> Y; X << Y }",
    "conclusion": "Y << P",
}
DATIVES = {
    "scope": "pattern { V -[obj]-> T; V -[iobj|obl]-> R; V << T; V << R; "
    "V [lemma=give|send|offer|show|tell|bring|sell|pay|lend|teach|write] } "
    "without { V -[obl]-> R; R -[case]-> C; C [lemma<>to] }",
    "conclusion": "R << T",
}
INVERSION, ADJECTIVES = {"study": "subject-inversion"}, {"study": "adjective-order"}
PRONOUN = r"(upos=PRON|PronType=.*Prs)"


@pytest.mark.parametrize(
    ("corpus", "study", "findings"),
    [
        ("SUD_French-GSD", ADJECTIVES, [r"^Y\.lemma=(?=.*grand)(?=.*petit)(?=.*\bbon\b)"]),
        ("UD_Spanish-GSD", ADJECTIVES, [r"^Y\.lemma=(?=.*gran)(?=.*nuevo)(?=.*buen)"]),
        ("UD_Welsh-CCG", ADJECTIVES, [r"^Y\.lemma=(?=.*pob)(?=.*prif)(?=.*hen)"]),
        ("SUD_French-GSD", INVERSION, ["parataxis:insert", r"form=\?", "mod@relcl"]),
        (ENGLISH, INVERSION, ["child.*expl", r"X\.lemma=.*\bsay\b"]),
        (ENGLISH, PARTICLES, [rf"Y\.{PRONOUN}", r"Y\.weight"]),
        (ENGLISH, DATIVES, [rf"\.{PRONOUN}", r"\.weight"]),
        ("UD_German-PUD", {"study": "nominal-object-order"}, [r"child\.rel=mark|X\.rel=root"]),
        ("UD_German-PUD", INVERSION, [r"X\.child\.before=.*obl"]),
        ("UD_French-GSD", {"study": "determiner-omission"}, ["nummod", r"case\.lemma=en\|sans"]),
    ],
)
def test_known_findings_are_in_the_outline(treebanks, corpus, study, findings):
    rules = treebanks.extract(**study, corpus=corpus, name="findings", replace=True)
    patterns = rules[rules.in_outline].pattern
    assert all(patterns.str.count(finding).any() for finding in findings), patterns.tolist()
    assert not patterns.str.contains(r"iobj|R\.child.*case|rel=punct").any()


def test_english_determiners_and_subjects_agree(treebanks):
    rules = treebanks.extract("number-agreement", corpus=ENGLISH, name="agreeing")
    first = rules[rules.in_outline & rules.parent_rank.isna()].pattern[:3]
    assert {"Y.rel=nsubj", "Y.rel=det"} <= {pattern.split(",")[0] for pattern in first}


def test_a_scope_that_agrees_throughout_is_not_divided(treebanks):
    scope = "pattern { P -[nsubj]-> S; P -[cop]-> C; S [Person]; C [Person] }"
    asked = {"scope": scope, "conclusion": "S.Person = C.Person"}
    rules = treebanks.extract(**asked, corpus=ENGLISH, name="copulas")
    assert set(rules[rules.in_outline].direction) == {"not Q"}
    assert rules[rules.in_outline].pattern.str.contains("C.Tense=Past").any(), rules.pattern[:5]


def test_a_label_that_restates_the_order_is_left_out(treebanks):
    rules = treebanks.extract("genitive-order", corpus=ENGLISH, name="genitives")
    assert rules.in_outline.any()
    assert not rules.pattern.str.contains(r"Y\.label=nmod:poss|Y\.child\.case").any()


def test_spoken_french_is_not_said_to_lack_a_passive(treebanks):
    corpora = ["SUD_French-GSD", "SUD_French-Rhapsodie"]
    scope = "pattern { X [upos=VERB] }"
    rules = treebanks.extract(scope=scope, contrast="corpus", corpus=corpora, name="speech")
    assert rules.in_outline.any()
    assert not rules.pattern.str.contains("Voice|comp.Reflex").any()


def test_outlines_explain_nearly_as_much_as_a_black_box(shared):
    score_panel = runpy.run_path(shared / "yardstick" / "score.py")["score_panel"]
    share, mean, most = score_panel(shared / "yardstick" / "panel.jsonl", [shared / "treebanks"])
    assert share >= 0.93
    assert mean <= 7 and most <= 12
