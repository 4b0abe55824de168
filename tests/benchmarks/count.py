"""`count` beside treesearch, on repeated and on unrepeated French.

python tests/benchmarks/count.py DATA --treesearch-python PYTHON3.12
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from statistics import geometric_mean, median

from timing import call, process

import corpusdb

REPEATS = 5
LABELS = {
    "sud": {"SUBJ": "subj", "OBJ": "comp:obj", "AMOD": "mod", "NMOD": "udep", "LAST": "comp:obj", "RELCL": "mod@relcl"},
    "ud": {"SUBJ": "nsubj", "OBJ": "obj", "AMOD": "amod", "NMOD": "nmod", "LAST": "case", "RELCL": "acl:relcl"},
}  # fmt: skip
SAME = "w(m['{0}']).feats.get('{2}', 0) == w(m['{1}']).feats.get('{2}', 1)"
CHAIN = "V -[OBJ]-> N; N -[det]-> D; N -[NMOD]-> P; P -[LAST]-> M"
# name: Grew's clauses and keys, then treesearch's query and what is left to do in Python.
REQUESTS = {
    "lemma": ('X [lemma="maison"]', [], 'X [lemma="maison"];', None),
    "upos": ("X [upos=NOUN]", [], 'X [upos="NOUN"];', None),
    "edge": ("V [upos=VERB]; S [upos=PRON]; V -[SUBJ]-> S", [], 'V [upos="VERB"]; S [upos="PRON"]; V -[SUBJ]-> S;', None),
    "regex": ("X [upos=ADV, form=/.*ment/]", [], 'X [upos="ADV" & form=/.*ment/];', None),
    "order": ("V -[SUBJ]-> S; V -[OBJ]-> O; S << O; O << V", [], "V []; S []; O []; V -[SUBJ]-> S; V -[OBJ]-> O; S << O; O << V;", None),
    "without": ("V [upos=VERB, VerbForm=Fin] } without { V -[SUBJ]-> S", [], 'V [upos="VERB" & feats.VerbForm="Fin"]; } EXCEPT { S []; V -[SUBJ]-> S;', None),
    "trigram": ("D [upos=DET]; A [upos=ADJ]; N [upos=NOUN]; D < A; A < N", [], 'D [upos="DET"]; A [upos="ADJ"]; N [upos="NOUN"]; D < A; A < N;', None),
    "five": (f"V [upos=VERB]; {CHAIN}", [], f'V [upos="VERB"]; N []; D []; P []; M []; {CHAIN};', None),
    "features": ("X [Gender=Fem, Number=Plur]", [], 'X [feats.Gender="Fem" & feats.Number="Plur"];', None),
    "misc": ("X [upos=PROPN, SpaceAfter=No]", [], 'X [upos="PROPN" & misc.SpaceAfter="No"];', None),
    "agreement": ("N -[det]-> D; N.Number = D.Number", [], "N []; D []; N -[det]-> D;", SAME.format("N", "D", "Number")),
    "any agreement": ("X -> Y; X.Gender = Y.Gender", [], "X [feats.Gender=/.+/]; Y [feats.Gender=/.+/]; X -> Y;", SAME.format("X", "Y", "Gender")),
    "dominance": ("V [upos=VERB]; P [PronType=Rel]; V ->> P", [], 'V [upos="VERB"]; P [feats.PronType="Rel"];', "(up := lambda x: x is not None and (x == m['V'] or x != w(x).head and up(w(x).head)))(m['P'])"),
    "lemma regex": ("X [lemma=/(re|dé).*(er|ir)/]", [], "X [lemma=/(re|dé).*(er|ir)/];", None),
    "label regex": ('X -[re"conj.*"]-> Y', [], "X []; Y []; X -/conj.*/-> Y;", None),
    "by lemma": ("V -[OBJ]-> O; V [upos=VERB]", ["V.lemma"], 'V [upos="VERB"]; O []; V -[OBJ]-> O;', "w(m['V']).lemma"),
    "by two keys": ("N -[AMOD]-> A; A [upos=ADJ]", ["A#N", "A.Number"], 'N []; A [upos="ADJ"]; N -[AMOD]-> A;', "(m['A'] < m['N'], w(m['A']).feats.get('Number'))"),
    "two siblings": ("N -[AMOD]-> A; N -[AMOD]-> B; A << B", [], "N []; A []; B []; N -[AMOD]-> A; N -[AMOD]-> B; A << B;", None),
    "far apart": ('A [lemma="ne"]; B [lemma="jamais"]; A << B', [], 'A [lemma="ne"]; B [lemma="jamais"]; A << B;', None),
    "two withouts": ("N [upos=NOUN] } without { N -[det]-> D } without { N -[RELCL]-> V; V -[SUBJ]-> S", [], 'N [upos="NOUN"]; } EXCEPT { D []; N -[det]-> D; } EXCEPT { V []; S []; N -/RELCL/-> V; V -[SUBJ]-> S;', None),
}  # fmt: skip


def labelled(text, scheme):
    for name, label in LABELS[scheme].items():
        text = text.replace(name, label)
    return text


def whole(*command):
    return process(*command, repeats=REPEATS)[0]


def compare(path, scheme, python):
    peer = subprocess.Popen(
        [python, Path(__file__).with_name("treesearch_peer.py"), path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    database, ratios = path.with_suffix(".duckdb"), []
    with corpusdb.connect(database) as db:
        print(f"\n{path.stem}, {db.load(path).words[0]:,} words\n")
        first = f"pattern {{ {REQUESTS['lemma'][0]} }}"
        calls = [1000 * call(db.count, first, repeats=1)[0] for _ in range(3)]
        print(f"Before DuckDB's cache is warm, the lemma request takes {median(calls):.0f} ms.\n")
        print("| request | matches | corpusdb ms | treesearch ms | ratio |\n|---|--:|--:|--:|--:|")
        for name, (clauses, keys, query, rest) in REQUESTS.items():
            runs = []
            for _ in range(3):
                print(
                    json.dumps([labelled(f"MATCH {{ {query} }}", scheme), rest]),
                    file=peer.stdin,
                    flush=True,
                )
                runs.append(json.loads(peer.stdout.readline()))
            # Another comment each time, so that the request is parsed afresh.
            texts = (labelled(f"pattern {{ {clauses} }} % {i}", scheme) for i in range(REPEATS))
            ours, found = call(lambda texts=texts, keys=keys: db.count(next(texts), by=keys))
            theirs, matches = median(run[0] for run in runs), found["count"].sum()
            assert matches == runs[0][1], (name, matches, runs[0][1])
            ratios.append(theirs / ours)
            print(
                f"| {name} | {matches:,} | {1000 * ours:.1f} | {1000 * theirs:.0f} | {ratios[-1]:.1f} |"
            )
    peer.communicate()
    print(f"\nGeometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.1f}.")
    clauses, _, query, _ = REQUESTS["lemma"]
    ours = whole(
        sys.executable, "-m", "corpusdb", "--db", database, "count", f"pattern {{ {clauses} }}"
    )
    script = "import sys, treesearch as t; print(sum(1 for _ in t.load(sys.argv[1]).search(sys.argv[2])))"
    theirs = whole(python, "-c", script, path, f"MATCH {{ {query} }}")
    print(f"Whole process: corpusdb {ours:.2f} s, treesearch from the file {theirs:.2f} s.")


def among_others(data, folder):
    times = []
    small = data / "treebanks" / "UD_French-PUD"
    everything = sorted(path for path in small.parent.iterdir() if path.is_dir())
    for number, paths in enumerate([[small], everything]):
        with corpusdb.connect(folder / f"{number}.duckdb") as db:
            db.load(paths)
            texts = [(labelled(f"pattern {{ {r[0]} }}", "ud"), r[1]) for r in REQUESTS.values()]
            times.append([call(db.count, t, by=k, corpus=small.name)[0] for t, k in texts])
    alone, shared = (1000 * geometric_mean(some) for some in times)
    print(f"\n{small.name}: {alone:.1f} ms alone, {shared:.1f} ms among {len(everything)} corpora.")


def unpacked(paths):
    return b"".join(gzip.decompress(path.read_bytes()) for path in sorted(paths))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--treesearch-python", required=True)
    given = parser.parse_args()
    warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
    with tempfile.TemporaryDirectory() as name:
        repeated, unrepeated = Path(name, "repeated.conllu"), Path(name, "unrepeated.conllu")
        repeated.write_bytes(unpacked(given.data.glob("treebanks/SUD_French-GSD/*.gz")) * 20)
        unrepeated.write_bytes(unpacked(given.data.glob("discourse/french_autoparsed/*.gz")))
        compare(repeated, "sud", given.treesearch_python)
        compare(unrepeated, "ud", given.treesearch_python)
        among_others(given.data, Path(name))
