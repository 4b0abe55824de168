from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusdb.cli.program import cli
from corpusdb.shell import builtins
from corpusdb.shell.completion import complete
from corpusdb.shell.vocabulary import Vocabulary

COMMANDS = cli.commands | {command.name: command for command in builtins.COMMANDS}
VOCABULARY = Vocabulary(
    tables={"tokens": ["form", "upos", "sent_id"], "rules": ["rank", "study"], "my table": ["a"]},
    corpora=["SUD_French-GSD", "UD_Welsh-CCG"],
    studies=["clitics"],
    catalog=["subject-inversion"],
    inventory={
        "node": {
            "upos": Counter(NOUN=9, NUM=2, VERB=5),
            "Number": Counter(Sing=5, Plur=7),
            "PronType": Counter({"Int,Rel": 1}),
        },
        "edge": {"label": Counter({"comp:obj": 4, "subj": 3}), "1": Counter(comp=4, subj=3)},
        "meta": {"speaker": Counter(Awa=2)},
    },
)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (".cou", [".count"]),
        (".count pattern { X } --per", ["--per-thousand"]),
        ("pattern { X } --by X.Nu", ["Number"]),
        ("pattern { X } witho", ["without {"]),
        (".use wel", ["UD_Welsh-CCG"]),
        (".count 'pattern { X }' --corpus S", ["SUD_French-GSD"]),
        (".extract --degree 2 ", ["clitics", "subject-inversion"]),
        (".describe s", ["speaker", "subj"]),
        (".examples ", ["clitics"]),
        (".corpora --format t", ["table", "tsv"]),
        (".discourse mi", ["mine"]),
        (".schema my", ["'my table'"]),
        ("pattern { X [upos=n", ["NOUN", "NUM"]),
        ("pattern { X [upos=NOUN|V", ["VERB"]),
        ('pattern { X [form="]", Number=', ["Plur", "Sing"]),
        ("pattern { X [PronType=I", ['"Int,Rel"']),
        ("pattern { X [upos=NOUN, !Nu", ["Number"]),
        (".find 'pattern { X -[subj|co", ["comp:obj"]),
        ('.find "pattern { X -[1=c', ["comp"]),
        ("pattern { e: X -> Y;\ne.label = s", ["subj"]),
        ("pattern { X []; X.Number = Y.Nu", ["Number"]),
        ("pattern { meta.spe", ["speaker"]),
        ("global { speaker = ", ["Awa"]),
        ("global { is_p", ["is_projective"]),
        ("select 1; select * from ", ["tokens", "rules", '"my table"']),
        ("select r.¦ from tokens t join rules as r", ["rank", "study"]),
        ("select ra¦ from rules", ["rank"]),
        ("select ra¦ from tokens", []),
        ("SEL", ["SELECT"]),
        ("from tokens where upos in ('NOUN', 'V", ["VERB'"]),
        ("from tokens where feats['Nu", ["Number'"]),
        ("from tokens where feats['Number'] = 'P", ["Plur'"]),
        ("from rules where corpus = 'UD", ["UD_Welsh-CCG'"]),
        ("from rules where study = 'clitics'", []),
        ("select 1 -- from tok", []),
    ],
)
def test_suggestions(text, wanted):
    before, _, after = text.partition("¦")
    assert [found.text for found in complete(before, after, VOCABULARY, COMMANDS)] == wanted


def test_paths(tmp_path):
    (tmp_path / "my corpus").mkdir()
    [found] = complete(f".load {tmp_path}/m", "", VOCABULARY, COMMANDS)
    assert (found.text, found.replaces) == ("my\\ corpus/", 1)


@given(
    st.sampled_from(["", ".count ", "pattern {", "select ", ".use ", "corpusdb "]),
    st.lists(st.sampled_from([*"{}[]'\"\\;%=|,. \nX", "-[", "upos", "--by ", "from "])),
)
def test_any_text_is_completed_within_itself(start, pieces):
    text = start + "".join(pieces)
    assert all(found.replaces <= len(text) for found in complete(text, "", VOCABULARY, COMMANDS))
