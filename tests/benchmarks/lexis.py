"""`subtrees`, `collocates`, keyness and `diff` as whole processes, and how they grow.

python tests/benchmarks/lexis.py DATA [--copies 1 12 118]

118 copies of UD_English-EWT-full are 30M words. `diff` needs two more corpora of that size.
"""

import argparse
import gzip
import sys
import tempfile
from pathlib import Path

from timing import CORPUSDB, process

sys.path.insert(0, str(Path(__file__).parents[1]))
from perturbation import perturbed

GOLD = ["--corpus", "Gold"]
KEY = [*GOLD, "--split", "test", "--against", "rest"]
COMMANDS = {
    "subtrees": ["subtrees", *GOLD, "--size", "2-4", "--min-count", "20"],
    "subtrees of lemmas, 2-10": ["subtrees", *GOLD, "--size", "2-10", "--nodes", "lemma", "--limit", "100"],
    "key subtrees": ["subtrees", *KEY, "--limit", "100"],
    "key lemmas": ["count", "pattern { X [upos] }", "--by", "X.lemma", *KEY, "--limit", "100"],
    "word sketch": ["collocates", "give/VERB", *GOLD],
    "collostructions": ["collocates", "pattern { V [upos=VERB]; V -[iobj]-> I }", "--slot", "V", *GOLD],
    "valency frames": ["count", "pattern { V [upos=VERB] }", "--by", "frame(V)", *GOLD],
    "diff": ["diff", "Gold", "Parsed"],
    "diff, cut otherwise": ["diff", "Gold", "Recut"],
    "confusions": ["diff", "Gold", "Parsed", "--confusions"],
}  # fmt: skip


def measure(texts, copies, folder):
    program = [*CORPUSDB, "--db", folder / "lexis.duckdb"]
    for name, rewrite in {
        "Gold": str,
        "Parsed": perturbed,
        "Recut": lambda text: perturbed(text, recut=0.15),
    }.items():
        for file, text in texts.items():
            (folder / file).write_text(rewrite(text) * copies, encoding="utf-8")
        process(*program, "load", *(folder / file for file in texts), "--name", name)
    print(f"\nCopies: {copies}\n\n| command | s | MB |\n|---|--:|--:|")
    for name, arguments in COMMANDS.items():
        seconds, megabytes = process(*program, *arguments, repeats=5 if copies == 1 else 1)
        print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[1])
    given = parser.parse_args()
    paths = sorted(given.data.glob("treebanks/UD_English-EWT-full/*.gz"))
    texts = {path.stem: gzip.decompress(path.read_bytes()).decode() for path in paths}
    for copies in given.copies:
        with tempfile.TemporaryDirectory() as name:
            measure(texts, copies, Path(name))
