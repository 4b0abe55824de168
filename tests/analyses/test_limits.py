import pytest
from samples import conllu, write

from corpusdb import RequestError

WORDS = 300


@pytest.fixture
def flat(db, tmp_path):
    """Sentences whose words all hang from the first. One word in a hundred is a verb."""
    tags = ["NOUN" if i % 100 else "VERB" for i in range(WORDS)]
    lines = [f"{i} w w {tag} _ _ {min(i - 1, 1)} dep" for i, tag in enumerate(tags, 1)]
    db.load(write(tmp_path / "en_flat.conllu", conllu(*["\n".join(lines)] * 4)))
    return db


def nodes(clause, count):
    return "; ".join(clause.replace("N", f"N{i}", 1) for i in range(count))


@pytest.mark.parametrize(
    "request_text",
    [
        f"pattern {{ {nodes('N []', 6)} }}",
        f"pattern {{ {nodes('H -[dep]-> N', 6)} }}",
        f"pattern {{ {nodes('N []', 6)}; H []; {nodes('H ->> N', 6)} }}",
        f"pattern {{ X [] }} without {{ {nodes('N [upos]', 6)} }}",
    ],
)
def test_endless_work_is_refused_by_every_command(flat, request_text):
    asked = {"scope": request_text, "conclusion": "meta.split = dev"}
    for command in (
        lambda: flat.count(request_text),
        lambda: flat.find(request_text, limit=1),
        lambda: flat.find(request_text, conllu=True),
        lambda: flat.save("endless", request_text),
        lambda: flat.stats(**asked),
        lambda: flat.compare(**asked),
        lambda: flat.extract(**asked),
    ):
        with pytest.raises(RequestError, match="combinations of words, past the limit of 1e10"):
            command()


def test_a_key_or_a_predictor_counts_as_work(flat):
    endless = nodes("N [upos]", 6)
    with pytest.raises(RequestError, match="past the limit"):
        flat.count("pattern { X [] }", by=endless)
    with pytest.raises(RequestError, match="past the limit"):
        flat.stats(scope="pattern { X [] }", conclusion="X [upos=NOUN]", predictor=endless)


def test_many_nodes_run_if_they_are_rare_or_tied(flat):
    assert flat.count("pattern { X [upos]; Y [upos] }")["count"][0] == 4 * WORDS * (WORDS - 1)
    verbs = "; ".join(f"V{i}$ [upos=VERB]" for i in range(7))
    assert flat.count(f"pattern {{ {verbs} }}")["count"][0] == 4 * 3**7
    row = "; ".join(f"N{i} < N{i + 1}" for i in range(7))
    assert flat.count(f"pattern {{ {nodes('N [upos]', 8)}; {row} }}")["count"][0] == 4 * (WORDS - 7)


def test_work_that_holds_every_match_has_a_lower_limit(flat):
    triples = f"pattern {{ {nodes('N []', 3)} }}"
    with pytest.raises(RequestError, match="more than 50,000,000 matches"):
        flat.find(triples)
    with pytest.raises(RequestError, match=r"more than [\d,]+ matches"):
        flat.extract(scope=triples, conclusion="N0 << N1")
