"""Time `corpusdb load` beside udapi and treesearch reading the same words, as whole processes.

    python tests/benchmarks/load.py [--treesearch-python PATH] [--repeat 3] [--scale]

The treebanks are those under $CORPUSDB_TEST_DATA. `--scale` adds a 2 GB file and 200 corpora.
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
# Freeing its trees at exit takes udapi about as long as reading them, so it is timed both ways.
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


def load(path, folder, *options):
    database = folder / "benchmark.duckdb"
    database.unlink(missing_ok=True)
    return measure([sys.executable, "-m", "corpusdb", "--db", database, *options, "load", path])


def joined(target, files, copies=1):
    """One plain file, with a different sent_id in each copy."""
    with open(target, "wb") as stream:
        for copy in range(copies):
            for file in files:
                text = gzip.decompress(file.read_bytes())
                stream.write(text.replace(b"# sent_id = ", b"# sent_id = %d-" % copy))
    return target


def words_in(path):
    with open(path, "rb") as stream:
        return sum(line.partition(b"\t")[0].isdigit() for line in stream)


def compare(data, folder, repeat, treesearch):
    treebanks = data / "treebanks"
    inputs = {
        "SUD_French-GSD, 22 copies": (treebanks.glob("SUD_French-GSD/*.gz"), 22),
        "25 treebanks in one file": (treebanks.glob("*/*.conllu.gz"), 1),
        "SUD_Naija-NSC": (treebanks.glob("SUD_Naija-NSC/*.gz"), 1),
        "Machine-parsed French": (data.glob("discourse/french_autoparsed/*.gz"), 1),
    }
    print("| Input | Words | Tool | Wall s | CPU s | Peak MB | Wall time ÷ corpusdb's |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for name, (files, copies) in inputs.items():
        path = joined(folder / "input.conllu", sorted(files), copies)
        tools = {
            "corpusdb": None,
            "udapi": [sys.executable, "-c", UDAPI, path],
            "udapi, no cleanup": [sys.executable, "-c", UDAPI + NO_CLEANUP, path],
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


def scale(data, folder):
    def report(name, path):
        wall, cpu, peak = load(path, folder, "--memory-limit", "4GB")
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)

    print("\n| Input, with --memory-limit 4GB | Wall s | CPU s | Peak MB |\n|---|--:|--:|--:|")
    files = sorted(data.glob("treebanks/SUD_French-GSD/*.gz"))
    for copies in (66, 660):
        path = joined(folder / "input.conllu", files, copies)
        report(f"One file of {path.stat().st_size / 1e9:.1f} GB", path)
    path.unlink()
    treebanks = sorted(path for path in (data / "treebanks").iterdir() if path.is_dir())
    for count in (26, 208):
        (release := folder / f"release{count}").mkdir()
        for number in range(count):
            treebank = treebanks[number % len(treebanks)]
            (copy := release / f"{treebank.name}{number}").mkdir()
            for file in treebank.iterdir():
                (copy / file.name).symlink_to(file)
        report(f"A folder of {count} treebanks", release)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treesearch-python", help="A Python that has treesearch-ud.")
    parser.add_argument("--repeat", type=int, default=3, help="The median is shown. 0 skips.")
    parser.add_argument("--scale", action="store_true")
    given = parser.parse_args()
    data = Path(os.environ["CORPUSDB_TEST_DATA"]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        if given.repeat:
            compare(data, Path(folder), given.repeat, given.treesearch_python)
        if given.scale:
            scale(data, Path(folder))


if __name__ == "__main__":
    main()
