"""Each everyday command through the command line, the shell and Python, at three sizes.

python tests/benchmarks/sweep.py DATA FOLDER

FOLDER is the one that scale.py filled. In the stand-in, commands that ask a question cover all
200 corpora; those that learn or list take one.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from timing import CORPUSDB, call, process

import corpusdb

OBLIQUES = "pattern { V -> N; V [upos=VERB, Tense=Past]; N [upos=NOUN] } without { N -[det]-> D }"
STUDY = "adverb-order"


def commands(corpus):
    one = {"corpus": corpus}
    return [
        ("corpora", [], {}),
        ("count", [OBLIQUES], {"by": "V#N"}),
        ("find", [OBLIQUES], {"sample": 5}),
        ("stats", [], {"scope": OBLIQUES, "conclusion": "N << V", "predictor": "N [Number=Plur]"}),
        ("sql", ["select upos, count(*) from tokens where feats['Case'] = 'Nom' group by all"], {}),
        ("compare", [STUDY], {}),
        ("extract", [STUDY], one),
        ("rules", [STUDY], one),
        ("examples", [STUDY, 1], {**one, "limit": 5}),
        ("export", [corpus], {}),
    ]


def in_the_shell(path, words):
    """What one more of the command adds to a script."""
    line, times = "." + shlex.join(words) + "\n", []
    for repeats in (1, 4):
        start = time.perf_counter()
        shell = [*CORPUSDB, "--db", path, "shell"]
        subprocess.run(shell, input=line * repeats, text=True, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return max(times[1] - times[0], 0) / 3


def sweep(path, corpus):
    cells = {}
    for name, arguments, options in commands(corpus):
        words = [name, *map(str, arguments)]
        words += [part for key, value in options.items() for part in (f"--{key}", str(value))]
        alone, _ = process(*CORPUSDB, "--db", path, *words, repeats=3)
        shell = in_the_shell(path, words)
        with corpusdb.connect(path) as db:
            python, _ = call(getattr(db, name), *arguments, **options)
        cells[name] = " / ".join(f"{1000 * seconds:,.0f}" for seconds in (alone, shell, python))
    return cells


def main(data, standin, folder):
    columns = []
    for treebank in ("UD_Finnish-PUD", "UD_English-EWT-full"):
        path = folder / f"{treebank}.duckdb"
        process(*CORPUSDB, "--db", path, "load", data / "treebanks" / treebank)
        columns.append(sweep(path, treebank))
    whole = shutil.copy(standin / "whole.duckdb", folder)
    columns.append(sweep(whole, next(standin.glob("release/UD_English-EWT-full*")).name))
    print("Milliseconds: command line / shell / Python.\n")
    print("| command | 16,000 words | 255,000 words | 30M words |\n|---|--:|--:|--:|")
    for name in columns[0]:
        print(f"| `{name}` | {' | '.join(column[name] for column in columns)} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(name))
