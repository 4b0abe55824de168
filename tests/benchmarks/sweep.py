"""Each command through the command line, the shell and Python.

    python tests/benchmarks/sweep.py TREEBANK-OR-DATABASE... [--corpus GLOB]... [--only NAME...]

A treebank's folder is loaded, and a database, such as that of scale.py, is copied. Commands that
ask a question cover the corpora of --corpus, by default all; those that learn, list or write take
the first. Loading and discourse have scripts of their own.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import CORPUSDB, call, process

import corpusdb

sys.path.insert(0, str(Path(__file__).parents[1]))
from perturbation import perturbed

BARE = "pattern { V -> N; V [upos=VERB, Tense=Past]; N [upos=NOUN] } without { N -[det]-> D }"
STUDY = "adverb-order"


def commands(corpora, folder):
    """By title: the name, the arguments and the options."""
    every, one = {"corpus": corpora}, {"corpus": corpora[0]}
    again = {**one, "replace": True}
    keyness = {"by": "X.lemma", "meta": "half=0", "against": "rest", "limit": 100}
    rule = {"scope": BARE, "conclusion": "N << V", "predictor": "N [Number=Plur]"}
    tags = "select upos, count(*) from tokens where feats['Case'] = 'Nom' group by all"
    return {
        "corpora": ("corpora", [], {}),
        "catalog": ("catalog", [], {}),
        "sql": ("sql", [tags], {}),
        "describe": ("describe", [], every),
        "describe NOUN": ("describe", ["NOUN"], every),
        "count --by": ("count", [BARE], {**every, "by": "V#N"}),
        "count --shares": ("count", [BARE], {**every, "by": "V#N", "shares": True}),
        "count --against": ("count", ["pattern { X [upos] }"], one | keyness),
        "count 'ADJ NOUN'": ("count", ["ADJ NOUN"], every),
        "find --sample": ("find", [BARE], {**every, "sample": 5}),
        "find --concordance": ("find", ["NUM NOUN"], {**one, "concordance": True, "sort": "left"}),
        "stats": ("stats", [], every | rule),
        "collocates": ("collocates", ["pattern { X [upos=NUM] }"], every),
        "subtrees": ("subtrees", [], {**every, "min_count": 20}),
        "diff": ("diff", [corpora[0], "Parsed"], {}),
        "compare": ("compare", [STUDY], every),
        "compare --by e.1": ("compare", [], {**every, "by": "e.1"}),
        "compare --lengths": ("compare", [], {**every, "lengths": True}),
        "occurrences": ("occurrences", ["numeral-order"], one),
        "extract": ("extract", [STUDY], one),
        "rules": ("rules", [STUDY], one),
        "examples": ("examples", [STUDY, 1], {**one, "limit": 5}),
        "save": ("save", ["bare", BARE], again),
        "derive": ("derive", ["added", "sent_id"], {**one, "regex": ".$"}),
        "attach": ("attach", [folder / "files.csv"], one),
        "export": ("export", [corpora[0]], {}),
        "plot": ("plot", ["precision", STUDY], {**again, "output": folder / "plot.svg"}),
        "report": ("report", [STUDY], {**again, "output": folder / "report.html"}),
    }


def prepare(path, globs, folder):
    """Give the first corpus rules, two halves and a second annotation. Gives the corpora."""
    with corpusdb.connect(path) as db:
        corpora = db.corpora(globs).corpus.tolist()
        db.export(corpora[0], output=(copy := folder / "copy.conllu"), replace=True)
        copy.write_text(perturbed(copy.read_text("utf-8")), "utf-8")
        db.load(copy, name="Parsed")
        ids = db.sql(f"SELECT DISTINCT sent_id FROM sentences WHERE corpus = '{corpora[0]}'")
        ids.assign(half=ids.index % 2).to_csv(folder / "halves.csv", index=False)
        db.attach(folder / "halves.csv", corpus=corpora[0])
        files = db.sql("SELECT DISTINCT file, length(file) AS added FROM sentences")
        files.to_csv(folder / "files.csv", index=False)
        db.extract(STUDY, corpus=corpora[0])
    return corpora


def as_words(name, arguments, options):
    words = [name, *map(str, arguments)]
    for key, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            words += [f"--{key.replace('_', '-')}", *[str(each)] * (each is not True)]
    return words


def in_the_shell(shell, words):
    """The shell says how long a statement took, which shows that it has ended."""
    start = time.perf_counter()
    print(f".{shlex.join(words)}", file=shell.stdin, flush=True)
    while not re.search(r"\d\.\d\d s$", line := shell.stderr.readline()):
        assert line and not line.startswith("Error"), line
    return time.perf_counter() - start


def sweep(path, asked, given, launcher):
    program = [*CORPUSDB, "--db", path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    peaks = []

    def alone(*command):
        seconds, megabytes = launcher.submit(process, *program, *as_words(*command)).result()
        peaks.append(megabytes)
        return seconds

    def typed(*command):
        return in_the_shell(shell, as_words(*command))

    def called(name, arguments, options):
        return call(getattr(db, name), *arguments, repeats=1, **options)[0]

    def timed(face, command):
        seconds = face(*command)
        if command[0] in ("attach", "derive"):
            db.detach("added")
        return seconds

    print("| Command | Command line / shell / Python | Peak MB |\n|---|--:|--:|")
    faces = [alone] if given.command_line else [alone, typed, called]
    with subprocess.Popen([*program, "shell"], text=True, **pipes) as shell:
        print(".timer on", file=shell.stdin)
        in_the_shell(shell, ["count", "NOUN", "--corpus", "Parsed"])
        for title, command in asked.items():
            with corpusdb.connect(path) as db:
                times = [min(timed(face, command) for _ in range(given.repeats)) for face in faces]
            cells = " / ".join(f"{1000 * seconds:,.0f}" for seconds in times)
            print(f"| `{title}` | {cells} | {peaks[-1]:,.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--corpus", action="append")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--repeats", type=int, default=2, help="the least time is kept")
    parser.add_argument("--command-line", action="store_true", help="not the shell or Python")
    given = parser.parse_args()
    warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
    # A process inherits the peak memory of the one that starts it, so that one must stay small.
    (launcher := ProcessPoolExecutor(1)).submit(int).result()
    for source in given.inputs:
        with tempfile.TemporaryDirectory() as name:
            folder, path = Path(name), Path(name, "sweep.duckdb")
            if source.is_dir():
                process(*CORPUSDB, "--db", path, "load", source)
            else:
                shutil.copyfile(source, path)
            asked = commands(prepare(path, given.corpus, folder), folder).items()
            print(f"\n{source.name}, in milliseconds\n")
            chosen = {title: each for title, each in asked if each[0] in (given.only or each)}
            sweep(path, chosen, given, launcher)
