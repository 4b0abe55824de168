"""Time `corpusdb load` beside udapi and treesearch reading the same words, as whole processes.

    python tests/benchmarks/load.py [--treesearch-python PATH] [--repeat 3]

The treebanks are those under $CORPUSDB_TEST_DATA. scale.py loads thirty million words.
"""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

UDAPI = "import os, sys, udapi; trees = udapi.Document(sys.argv[1])"
TREESEARCH = "import os, sys, treesearch; trees = list(treesearch.load(sys.argv[1]).trees())"
# Freeing its trees at exit takes udapi about as long as reading them, so the peers skip that.
NO_CLEANUP = "; os._exit(0)"


def measure(command):
    """Wall seconds, CPU seconds and peak megabytes, or None if a peer cannot read the file."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as said:
        process = subprocess.Popen(list(map(str, command)), stdout=said, stderr=said)
        _, status, used = os.wait4(process.pid, 0)
        if status and "corpusdb" not in command:
            return None
        if status:
            said.seek(0)
            sys.exit(said.read().decode()[-2000:])
    return time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def load(path, folder):
    database = folder / "benchmark.duckdb"
    database.unlink(missing_ok=True)
    return measure([sys.executable, "-m", "corpusdb", "--db", database, "load", path])


def joined(target, files):
    target.write_bytes(b"".join(gzip.decompress(file.read_bytes()) for file in files))
    return target


def words_in(path):
    with open(path, "rb") as stream:
        return sum(line.partition(b"\t")[0].isdigit() for line in stream)


def compare(data, folder, repeat, treesearch):
    treebanks = data / "treebanks"
    inputs = {
        "UD_English-EWT-full": treebanks.glob("UD_English-EWT-full/*.gz"),
        "25 treebanks in one file": treebanks.glob("*/*.conllu.gz"),
        "Machine-parsed French": data.glob("discourse/french_autoparsed/*.gz"),
    }
    print("| Input | Words | Tool | Wall s | CPU s | Peak MB | Wall time ÷ corpusdb's |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for name, files in inputs.items():
        path = joined(folder / "fr_joined-ud-train.conllu", sorted(files))
        tools = {
            "corpusdb": None,
            "udapi": [sys.executable, "-c", UDAPI + NO_CLEANUP, path],
        }
        if treesearch:
            tools["treesearch"] = [treesearch, "-c", TREESEARCH + NO_CLEANUP, path]
        runs = {tool: [] for tool in tools}
        for _ in range(repeat):
            for tool, command in tools.items():
                runs[tool].append(measure(command) if command else load(path, folder))
        ours, words = statistics.median(run[0] for run in runs["corpusdb"]), words_in(path)
        for tool, found in runs.items():
            if None in found:
                print(f"| {name} | {words:,} | {tool} | refuses the file | | | |")
                continue
            wall, cpu, peak = map(statistics.median, zip(*found, strict=True))
            figures = f"{wall:.2f} | {cpu:.2f} | {peak:.0f} | {wall / ours:.1f}"
            print(f"| {name} | {words:,} | {tool} | {figures} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treesearch-python", help="A Python that has treesearch-ud.")
    parser.add_argument("--repeat", type=int, default=3, help="The median is shown.")
    given = parser.parse_args()
    data = Path(os.environ["CORPUSDB_TEST_DATA"]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        compare(data, Path(folder), given.repeat, given.treesearch_python)


if __name__ == "__main__":
    main()
