import pytest
from samples import conllu, write


def clauses(subject_first, verb_first, label="nsubj", tense="Past"):
    """Two-word sentences in each order."""
    verb, noun = f"v v VERB _ Tense={tense} 0 root", "n n NOUN _ _"
    return conllu(
        *[f"1 {noun} 2 {label}\n2 {verb}"] * subject_first,
        *[f"1 {verb}\n2 {noun} 1 {label}"] * verb_first,
    )


@pytest.fixture
def add(db, tmp_path):
    """Load a corpus from (subject first, verb first) counts in the past, then in the present."""

    def add(name, past, present=(0, 0), language=None, scheme="ud"):
        label = "nsubj" if scheme == "ud" else "subj"
        text = clauses(*past, label) + clauses(*present, label, "Pres")
        db.load(write(tmp_path / f"{name}.conllu", text), language=language, scheme=scheme)

    return add
