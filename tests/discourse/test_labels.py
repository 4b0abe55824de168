import pytest

from corpusdb.discourse.labels import core_label, core_senses

NAMES = {
    "contrast": "concession concesión antítesis contraste COMPARISON:Concession:Arg2-as-denier "
    "COMPARISON:Contrast consession-arg1-as-denier contrast_m",
    "result": "resultado volitional-result non-volitional-result CONTINGENCY:Cause:Result "
    "cause-result Résultat result*",
    "continuation": "lista unión conjunción EXPANSION:Conjunction jointmult joint-list",
    "explanation": "cause causa nonvolitional-cause CONTINGENCY:Cause:reason cause_r reason-e",
    None: "explanation-evidence joint-sequence CONTINGENCY:Cause COMPARISON:Similarity evidencia "
    "contingency.cause+belief.reason+belief consequence",
}


@pytest.mark.parametrize("core", NAMES)
def test_each_frameworks_names(core):
    assert [name for name in NAMES[core].split() if core_label(name) != core] == []


def test_an_sdrt_lexicon_keeps_concession_apart():
    assert core_senses(["concession", "violation"]) == {"concession": None, "violation": "contrast"}
    assert core_senses(["concession", "cause-reason"])["concession"] == "contrast"
