"""`count` beside treesearch, in a loop and as a lone call.

    python tests/benchmarks/count.py DATA --treesearch-python PYTHON3.12 [--sets tuned french english]

The compiler was tuned on tuned_requests.txt. The published requests are all those of
grew_counts.jsonl that treesearch can express and counts alike. Do not tune on them.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
import warnings
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import geometric_mean, median
from unittest.mock import patch

from as_treesearch import Inexpressible, translated
from timing import CORPUSDB, call, process

import corpusdb
from corpusdb.engine import sharing

HERE = Path(__file__).parent
AS_UD = {"1=comp": "obj", "comp:obj": "obj", "subj": "nsubj", "mod@relcl": "acl:relcl"}
AS_UD |= {"[mod]": "[amod]", "udep": "nmod"}


def tuned(scheme):
    text = (HERE / "tuned_requests.txt").read_text()
    for sud, ud in AS_UD.items() if scheme == "ud" else ():
        text = text.replace(sud, ud)
    return text.splitlines()


def published(data, corpus):
    records = map(json.loads, (data / "reference" / "grew_counts.jsonl").read_text().splitlines())
    return list(dict.fromkeys(r["request"] for r in records if r["corpus"] == corpus))


@contextmanager
def treesearch(python, path):
    """Yield a function that gives the seconds and the count, with the trees in memory."""
    command = [python, HERE / "treesearch_peer.py", path]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def ask(query):
            print(json.dumps(query), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        yield ask


def milliseconds(db, request, repeats):
    # Another comment each time, so that the request is parsed afresh.
    texts = (f"{request}\n% {repeats} {number}" for number in range(repeats))
    return 1000 * call(lambda: db.count(next(texts)), repeats=repeats)[0]


def compare(title, path, requests, python):
    queries, rows = {}, []
    for request in requests:
        with suppress(Inexpressible, corpusdb.RequestError):
            queries[request] = translated(request)
    with corpusdb.connect(path.with_suffix(".duckdb")) as db, treesearch(python, path) as ask:
        print(f"\n{title}, {db.load(path).words[0]:,} words")
        print("  matches treesearch    loop    lone")
        for request, query in queries.items():
            runs = [ask(query) for _ in range(3)]
            try:
                counts = [db.count(request)["count"][0] for _ in range(sharing.LOOP_READS + 1)]
            except corpusdb.RequestError:
                continue
            if counts[0] != runs[0][1]:
                print(f"Left out: {counts[0]} and {runs[0][1]} for {' '.join(request.split())}")
                continue
            theirs, loop = 1000 * median(run[0] for run in runs), milliseconds(db, request, 5)
            # Each call opens the file, with nothing cached, and closes it.
            with patch.object(sharing, "LOOP_READS", float("inf")):
                db.store.rest()
                lone = milliseconds(db, request, 3)
            rows.append((theirs / loop, theirs / lone))
            said = " ".join(request.split())[:110]
            print(f"{counts[0]:9,} {theirs:10.1f} {loop:7.1f} {lone:7.1f}  {said}")
    for name, ratios in zip(("In a loop", "Lone"), zip(*rows, strict=True), strict=True):
        print(
            f"{name}: {geometric_mean(ratios):.1f} times as fast (geometric mean), from "
            f"{min(ratios):.1f} to {max(ratios):.1f}; faster on "
            f"{sum(ratio > 1 for ratio in ratios)} of {len(ratios)}."
        )


def whole_processes(path, python):
    request = tuned("sud")[0]
    ours = process(*CORPUSDB, "--db", path.with_suffix(".duckdb"), "count", request, repeats=5)
    script = (
        "import sys, treesearch as t; print(len(list(t.load(sys.argv[1]).search(sys.argv[2]))))"
    )
    theirs = process(python, "-c", script, path, translated(request), repeats=5)
    print(f"Whole process: corpusdb {ours[0]:.2f} s, treesearch from the file {theirs[0]:.2f} s.")


def main(data, treesearch_python, sets, folder):
    def text(source, copies):
        path = Path(folder, f"{Path(source).name}-{copies}.conllu")
        parts = sorted((data / source).glob("*.gz"))
        lines = b"".join(gzip.decompress(part.read_bytes()) for part in parts)
        # treesearch refuses empty nodes and enhanced dependencies.
        lines = re.sub(rb"(?m)^\d+\.\d+\t.*\n", b"", lines)
        path.write_bytes(re.sub(rb"(?m)^(\d+(?:\t[^\t]*){7}\t)[^\t]*", rb"\1_", lines) * copies)
        return path

    french, english = text("treebanks/SUD_French-GSD", 20), "treebanks/UD_English-EWT-full"
    if "tuned" in sets:
        compare("Tuned, 20 copies of French-GSD", french, tuned("sud"), treesearch_python)
        unrepeated = text("discourse/french_autoparsed", 1)
        compare("Tuned, unrepeated French", unrepeated, tuned("ud"), treesearch_python)
        whole_processes(french, treesearch_python)
    if "french" in sets:
        requests = published(data, "SUD_French-GSD")
        compare("Published, 20 copies of French-GSD", french, requests, treesearch_python)
    for copies in (4, 1) if "english" in sets else ():
        requests, path = published(data, "UD_English-EWT"), text(english, copies)
        compare(f"Published, EWT × {copies}", path, requests, treesearch_python)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--treesearch-python", required=True)
    parser.add_argument("--sets", nargs="+", default=["tuned", "french", "english"])
    warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        main(**vars(parser.parse_args()), folder=scratch)
