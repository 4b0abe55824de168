"""Published treebanks, and small files that other readers are known to get wrong."""

import csv
import gzip
import re
import warnings

import pytest

from corpusdb import FormatError


def test_counts_are_those_that_awk_gives(treebanks, shared):
    table = (shared / "treebanks" / "SOURCES.md").read_text(encoding="utf-8")
    found = re.findall(r"^\| (\S+_\S+) \| \d+ \| (\d+) \| (\d+) \| (\d+) \| (\d+) \|$", table, re.M)
    expected = {name: tuple(map(int, counts)) for name, *counts in found}
    assert len(expected) == 26
    declared = "SELECT corpus, sentences, words, multiword_tokens, empty_nodes FROM corpora"
    assert {name: tuple(n) for name, *n in treebanks.store.rows(declared)} == expected
    for index, view in enumerate(["sentences", "tokens", "multiword_tokens", "empty_nodes"]):
        stored = dict(treebanks.store.rows(f"SELECT corpus, count(*) FROM {view} GROUP BY 1"))
        assert stored == {name: n[index] for name, n in expected.items() if n[index]}


def test_language_and_scheme_are_detected(treebanks, shared):
    unprefixed = {"SUD_Naija-NSC": "pcm", "mSUD_Beja-Autogramm": "bej"}
    for row in treebanks.corpora().itertuples():
        file = min((shared / "treebanks" / row.corpus).iterdir()).name
        assert row.language == unprefixed.get(row.corpus, file.partition("_")[0])
        assert row.scheme == ("sud" if "SUD" in row.corpus else "ud")


def test_every_treebank_comes_back_byte_for_byte(treebanks, shared, tmp_path):
    treebanks.export(output=tmp_path / "out")
    originals = sorted((shared / "treebanks").glob("*/*.gz"))
    assert len(originals) == len(list(tmp_path.glob("out/*/*"))) == 142
    for path in originals:
        exported = (tmp_path / "out" / path.parent.name / path.stem).read_bytes()
        assert exported == gzip.decompress(path.read_bytes()), path


def word(column, id):
    return f"SELECT {column} FROM tokens WHERE id = {id} ORDER BY node LIMIT 1"


def edges(label):
    return f"pattern {{ X -[{label}]-> Y }}"


def words(test):
    return f"pattern {{ X [{test}] }}"


EXPORTED = "exported"
# A request with its count, a query with its first column, or a regex for the warnings and notes.
MUST_HOLD = {
    "space_in_form": {
        word("form", 1): ["Hà Nội"],
        word("misc['Gloss']", 1): ["river inside"],
        word("form", 3): ["12 500"],
    },
    "space_as_token": {
        word("[form, lemma, upos]", 2): [[" ", " ", "SPACE"]],
        edges("ROOT"): 1,
    },
    "hash_token": {
        word("form", 1): ["#"],
        word("form", 3): ["#tags"],
        "SELECT text FROM sentences": ["# marks #tags"],
    },
    "underscore_token": {word("form", 2): ["_"], words('form="_"'): 1, word("lemma", 3): [None]},
    "equals_in_values": {
        word("misc['Translit']", 2): ["="],
        word("misc['MGloss']", 3): ["house=1SG"],
        word("misc['Gloss']", 4): ["=POSS.1SG"],
        "SELECT [metadata['source'], text] FROM sentences": [["page?id=4&n=2", "x = house =my"]],
    },
    "misc_irregular": {word("misc['Lang']", 1): ["en"], word("misc['Gloss']", 2): [","]},
    "same_key_feats_and_misc": {
        words("Case=Gen"): 1,
        words("Case=Gen, form=domu"): 1,
        "SELECT misc['Case'] FROM tokens ORDER BY id": ["Gen", "Loc"],
    },
    "feats_placeholder_item": {
        "line 3": True,
        word("feats['Number']", 1): ["Plur"],
        word("misc['Checked']", 2): ["Yes"],
    },
    "multivalued_and_layered": {
        words("Number=Sing"): 0,
        words("Number__psor=Sing"): 1,
        words("PronType=Rel"): 0,
        words('PronType="Int,Rel"'): 1,
        words("PronType~Rel"): 1,
    },
    "no_final_blank_line": {EXPORTED: False},
    "bom_at_start": {"SELECT min(sent_id) FROM sentences": ["a"], EXPORTED: False},
    "bom_inside_token": {r"line [78]: .*U\+FEFF": True, words("lemma=bee"): 1},
    "crlf": {
        "SELECT 1 FROM nodes AS n WHERE contains(to_json(n), '\\r')": [],
        "SELECT 1 FROM sentences AS s WHERE contains(to_json(s), '\\r')": [],
        words("Gloss=act"): 2,
        EXPORTED: False,
    },
    "loose_blank_lines": {"SELECT words FROM sentences": [2, 2, 2], EXPORTED: False},
    "trailing_tab": {"line 3": True, word("misc_text", 1): [None]},
    "empty_lemma_field": {"line 3": True, word("[lemma, upos]", 1): [[None, "NOUN"]]},
    "duplicate_sent_id": {"line 6: .* line 1": True, edges("nsubj"): 2},
    "no_comments": {
        "SELECT sent_id FROM sentences": ["no_comments-1", "no_comments-2"],
        "SELECT text FROM sentences": ["Owls hunt", "Bees hum"],
    },
    "free_comments": {"SELECT metadata['genre'] FROM sentences": ["fable", None]},
    "document_metadata": {"SELECT document FROM sentences": ["night", "night", "pond"]},
    "comment_between_words": {"line 4": True},
    "empty_node_first": {"SELECT id FROM empty_nodes": ["0.1"], words("upos=VERB"): 0},
    "multiword_token": {"SELECT form FROM multiword_tokens": ["al", "dont"]},
    "one_word_range": {"SELECT [first_id, last_id] FROM multiword_tokens": [[2, 2]]},
    "enhanced_edges": {
        edges("nsubj"): 1,
        "SELECT [label, g.id::VARCHAR] FROM edges AS e JOIN tokens AS g ON g.node = e.governor "
        "JOIN tokens AS d ON d.node = dependent WHERE enhanced AND d.id = 4": [["obl:at:loc", "2"]],
    },
    "head_unannotated": {"SELECT 1 FROM edges": [], words("upos=NOUN"): 1, "has no tree": True},
    "head_partly_annotated": {edges("nsubj"): 1, edges("root"): 1, word("governor", 3): [None]},
    "nfd_text": {
        "line [67]: .*NFC": True,
        words('lemma="été"'): 2,
        words('lemma="e\u0301te\u0301"'): 2,
    },
    "conll_x": {
        "CoNLL-X": True,
        "SELECT id FROM tokens WHERE head = 0 ORDER BY id": [2, 3],
        word("feats_text", 1): ["f|pl|nom"],
        "SELECT 1 FROM edges WHERE enhanced": [],
    },
    "plus_extra_column": {
        word("misc['PARSEME:MWE']", 2): ["1:VPC.full"],
        words('PARSEME:MWE="1:VPC.full"'): 1,
    },
    "sud_labels": {
        edges("1=subj"): 2,
        edges("subj"): 1,
        edges("deep=expl"): 1,
        edges("1=comp,2=aux"): 1,
        edges("1=mod,type=m"): 1,
        edges("1=comp,2=obj"): 1,
        edges("subsem=desire"): 1,
        edges("comp:obj"): 0,
    },
    "empty_file": {"holds no sentence": True, EXPORTED: False},
}
REFUSALS = {
    "no_blank_between_sentences": "line [57]: a new sentence starts with no blank line",
    "newline_inside_form": "line 10: 2 columns where 10 are expected",
    "spaces_for_tabs": "line 3: no tab on the line.* turned into spaces",
    "conll_2009": "line 1: 14 columns where 10 are expected.*global.columns",
    "head_cycle": "line [56]: words 3 and 4 govern each other",
    "head_out_of_range": "line 8: head 7 does not exist.*sentence b",
    "conflicting_feature": "line 3: Number is given twice with different values",
    "latin1_bytes": "line 7: the file is not UTF-8",
}


@pytest.fixture(scope="module")
def outcomes(shared):
    with open(shared / "inputs" / "expected.tsv", encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["file"].removesuffix(".conllu"): row for row in rows}


def test_every_awkward_file_is_covered(outcomes):
    expected = dict.fromkeys(MUST_HOLD, "load") | dict.fromkeys(REFUSALS, "reject")
    assert {name: row["outcome"] for name, row in outcomes.items()} == expected


@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
@pytest.mark.parametrize("name", MUST_HOLD)
def test_an_awkward_file_loads(db, shared, outcomes, tmp_path, name):
    path, checks = shared / "inputs" / f"{name}.conllu", dict(MUST_HOLD[name])
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        loaded = db.load(path)
    said = "\n".join([*(str(each.message) for each in warned), *loaded.attrs.get("notes", [])])
    assert bool(warned) == ("warn" in outcomes[name]["must_hold"]), said
    assert loaded.sentences[0] == int(outcomes[name]["sentences"])
    assert loaded.words[0] == int(outcomes[name]["words"])
    if checks.pop(EXPORTED, True):
        db.export(output=tmp_path / "out.conllu")
        assert (tmp_path / "out.conllu").read_bytes() == path.read_bytes()
    for question, answer in checks.items():
        if question.startswith("pattern"):
            assert db.count(question)["count"].sum() == answer, question
        elif question.startswith("SELECT"):
            assert db.store.column(question) == answer, question
        else:
            assert re.search(question, said), said


@pytest.mark.parametrize("name", REFUSALS)
def test_a_broken_file_is_refused_with_its_line(db, shared, name):
    with pytest.raises(FormatError, match=f"{name}.conllu, {REFUSALS[name]}"):
        db.load(shared / "inputs" / f"{name}.conllu")
    assert db.store.rows("SELECT 1 FROM corpora UNION ALL SELECT 1 FROM nodes") == []
