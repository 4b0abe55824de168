"""Each study against the ways in which treebanks annotate the same thing."""

import warnings

import pytest
from samples import conllu, write

import corpusdb

FINITE = "Number=Sing|Person=3|VerbForm=Fin"
# By study: a name, the scheme, its n_s and n_sq as a linguist counts them, and the sentences.
CASES = {
    "subject-omission": [
        ("tense only", "ud", 2, 1,
         "1 Bha bi VERB _ Tense=Past 0 root\n2 Màiri Màiri PROPN _ _ 1 nsubj",
         "1 Bhithinn bi VERB _ Mood=Cnd|Person=1 0 root"),
        ("subject relative with a mark", "ud", 1, 0,
         f"1 casa casa NOUN _ _ 4 nsubj\n2 que que SCONJ _ _ 3 mark\n"
         f"3 arde arder VERB _ {FINITE} 1 acl:relcl\n4 cae caer VERB _ {FINITE} 0 root"),
        ("layered person, and an auxiliary with no mood", "ud", 2, 1,
         "1 mdis di VERB _ Number[subj]=Sing|Person[subj]=1 0 root",
         "1 ni ni PRON _ _ 2 nsubj\n2 etorri etorri VERB _ VerbForm=Part 0 root\n"
         "3 naiz izan AUX _ Person[abs]=1 2 aux"),
        ("Slavic past, with and without an auxiliary", "ud", 2, 2,
         "1 šel jít VERB _ Gender=Masc|Polarity=Pos|Tense=Past|VerbForm=Part 0 root",
         "1 šel jít VERB _ Gender=Masc|Polarity=Pos|Tense=Past|VerbForm=Part 0 root\n"
         f"2 jsem být AUX _ {FINITE} 1 aux"),
        ("a subject labelled as a nominative object", "ud", 1, 1,
         "1 kamī kamī NOUN _ Case=Nom|Gender=Fem 2 obj\n"
         "2 thī thā VERB _ Gender=Fem|Tense=Past 0 root",
         "1 kod kod NOUN _ Case=Nom|Gender=Masc 2 obj\n2 ubāū ubāū ADJ _ _ 0 root\n"
         "3 thā thā AUX _ Gender=Masc|Tense=Past 2 cop",
         "1 čitala čitat VERB _ Gender=Fem|Tense=Past 0 root\n"
         "2 knigu kniga NOUN _ Case=Acc|Gender=Fem 1 obj"),
        ("a person clitic, and a particle with no features", "ud", 2, 1,
         "1 szli iść VERB _ Number=Plur|Tense=Past|VerbForm=Fin 0 root\n"
         "2 śmy być AUX _ Number=Plur|Person=1 1 aux:clitic",
         f"1 n n NOUN _ _ 3 nsubj:pass\n2 tha tha AUX _ _ 3 aux\n3 v v VERB _ {FINITE} 0 root"),
        ("an affix is no subject", "sud", 1, 1,
         "1 a- _ PRON _ _ 2 subj/m\n2 dif _ VERB _ Tense=Past 0 root"),
    ],
    "subject-verb-agreement": [
        ("layers", "ud", 3, 2,
         "1 n n NOUN _ Number=Plur 2 nsubj\n"
         "2 v v VERB _ Number[obj]=Sing|Number[subj]=Plur 0 root",
         "1 n n NOUN _ Number=Sing 2 nsubj\n"
         "2 v v VERB _ Number[obj]=Sing|Number[subj]=Plur 0 root",
         "1 n n NOUN _ Number=Plur 2 nsubj\n2 v v VERB _ VerbForm=Part 0 root\n"
         "3 dute edun AUX _ Number[abs]=Sing|Number[erg]=Plur|VerbForm=Fin 2 aux"),
        ("the auxiliary, and no other clause's verb", "ud", 2, 2,
         f"1 n n NOUN _ Number=Sing 5 nsubj\n2 they they PRON _ Number=Plur 3 nsubj\n"
         f"3 like like VERB _ Number=Plur|VerbForm=Fin 1 acl:relcl\n"
         f"4 has have AUX _ {FINITE} 5 aux\n5 left leave VERB _ VerbForm=Part 0 root"),
        ("a plurale tantum", "ud", 1, 1,
         "1 drzwi drzwi NOUN _ Number=Ptan 2 nsubj\n2 v v VERB _ Number=Plur|VerbForm=Fin 0 root"),
        ("a form with several values", "ud", 1, 1,
         "1 žena žena NOUN _ Gender=Fem|Number=Sing 2 nsubj\n2 šla jít VERB _ "
         "Gender=Fem,Neut|Number=Plur,Sing|Polarity=Pos|Tense=Past|VerbForm=Part 0 root"),
    ],
    "noun-adjective-agreement": [
        ("pluralia tantum and count forms", "ud", 3, 2,
         *(f"1 a a ADJ _ Number=Plur 2 amod\n2 n n NOUN _ Number={number} 0 root"
           for number in ("Ptan", "Count", "Sing"))),
    ],
    "genitive-order": [
        ("a syncretic case", "ud", 1, 0,
         "1 casa casă NOUN _ _ 0 root\n2 fetei fată NOUN _ Case=Dat,Gen 1 nmod",
         "1 casa casă NOUN _ _ 0 root\n2 n n NOUN _ Case=Acc,Nom 1 nmod"),
    ],
    "negation-order": [
        ("adverbs with no Polarity", "ud", 2, 2,
         "1 non non ADV _ PronType=Neg 2 advmod\n2 v v VERB _ _ 0 root\n"
         "3 mai mai ADV _ PronType=Neg 2 advmod",
         "1 nem nem ADV _ PronType=Neg 2 advmod:mode\n2 v v VERB _ _ 0 root"),
        ("particles under other relations", "ud", 4, 3,
         "1 ez ez PART _ Polarity=Neg 2 aux:neg\n2 v v VERB _ _ 0 root",
         "1 ná ná PART _ PartType=Vb|Polarity=Neg 2 mark:prt\n2 v v VERB _ _ 0 root",
         "1 v v VERB _ _ 0 root\n2 ba ba PART _ _ 1 advmod:neg",
         "1 n't not PART _ _ 2 advmod\n2 v v VERB _ _ 0 root",
         "1 to to PART _ _ 2 mark\n2 v v VERB _ _ 0 root"),
        ("an auxiliary, but no negated adverb", "ud", 1, 1,
         "1 ei ei AUX _ Polarity=Neg 2 aux\n2 v v VERB _ _ 0 root",
         "1 nedávno dávno ADV _ Degree=Pos|Polarity=Neg 2 advmod\n2 v v VERB _ _ 0 root"),
        ("an auxiliary that governs, and a particle", "sud", 2, 1,
         "1 no no AUX _ Polarity=Neg 0 root\n2 v v VERB _ _ 1 comp:aux\n3 w w VERB _ _ 2 comp:obj",
         "1 v v VERB _ _ 0 root\n2 pas pas ADV _ Polarity=Neg 1 mod\n3 w w VERB _ _ 1 comp:obj",
         "1 ka- _ PART _ Polarity=Neg 2 mod/m\n2 v v VERB _ _ 0 root"),
    ],
    "determiner-omission": [
        ("an affixed article, and a determiner tagged PRON", "ud", 3, 1,
         "1 huset hus NOUN _ Definite=Def 0 root",
         "1 hus hus NOUN _ Definite=Ind 0 root",
         "1 tämä tämä PRON _ _ 2 det\n2 talo talo NOUN _ _ 0 root"),
    ],
    "subject-inversion": [
        ("affixes", scheme, 1, 0,
         f"1 tak _ NOUN _ _ 2 {label}\n2 v _ VERB _ _ 0 root\n3 -ja _ PRON _ _ 2 {label}/m")
        for scheme, label in (("ud", "nsubj"), ("sud", "subj"))
    ],
    "auxiliary-order": [
        ("a verbal noun", "ud", 1, 1, "1 yn yn AUX _ _ 2 aux\n2 n n NOUN _ VerbForm=Vnoun 0 root"),
    ],
    "demonstrative-order": [
        ("an adjective, and several types", "ud", 2, 1,
         "1 n n NOUN _ _ 0 root\n2 d d ADJ _ PronType=Dem 1 amod",
         "1 d d DET _ PronType=Art,Dem 2 det:dem\n2 n n NOUN _ _ 0 root"),
    ],
    "numeral-order": [
        ("other digits", "ud", 1, 1,
         "1 dos dos NUM _ _ 2 nummod:gov\n2 n n NOUN _ _ 0 root",
         "1 n n NOUN _ _ 0 root\n2 XIX _ NUM _ _ 1 nummod\n3 १२ _ NUM _ _ 1 nummod"),
    ],
}  # fmt: skip


@pytest.fixture(scope="module")
def constructed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("constructed")
    with corpusdb.connect(":memory:") as db, warnings.catch_warnings(action="ignore"):
        for scheme in ("ud", "sud"):
            sentences = [
                f"# case = {study} {name}\n{sentence}"
                for study, cases in CASES.items()
                for name, its_scheme, _, _, *some in cases
                for sentence in some
                if its_scheme == scheme
            ]
            db.load(write(folder / f"{scheme}.conllu", conllu(*sentences)), scheme=scheme)
        yield db


@pytest.mark.parametrize("study", CASES)
def test_other_annotations_of_the_same_thing_are_counted(constructed, study):
    table = constructed.compare(study, by="meta.case", unit="none")
    found = {(row["meta.case"], row.scheme): (row.n_s, row.n_sq) for _, row in table.iterrows()}
    for name, scheme, n_s, n_sq, *_ in CASES[study]:
        assert found[f"{study} {name}", scheme] == (n_s, n_sq), name


@pytest.mark.parametrize(
    ("corpus", "study", "status", "low", "high"),
    [
        ("UD_Turkish-PUD", "noun-adjective-agreement", "no agreement", 0.70, 0.72),
        ("UD_Turkish-PUD", "subject-verb-agreement", "measured", 0.8, 0.9),
        ("UD_Hindi-PUD", "subject-omission", "measured", 0.05, 0.17),
        ("UD_Wolof-WTB", "negation-order", "not measurable here", 0, 1),
        ("UD_Welsh-CCG", "auxiliary-order", "measured", 0.99, 1),
        ("UD_Korean-PUD", "numeral-order", "not measurable here", 0, 1),
    ],
)
def test_findings_fit_what_is_known_of_the_language(treebanks, corpus, study, status, low, high):
    [row] = treebanks.compare(study, corpus=corpus, unit="none").itertuples()
    assert row.status == status and low <= row.n_sq / row.n_s <= high
