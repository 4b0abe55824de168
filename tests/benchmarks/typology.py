"""Time `compare` beside one count, and a grammar sketch beside `--solver skglm`.

    python tests/benchmarks/typology.py DATA [--no-skglm]

DATA is the folder that the tests read through CORPUSDB_TEST_DATA.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import corpusdb
from corpusdb.rules.catalog import catalog_study

STUDIES = ["subject-order", "adjective-order", "adposition-order", "number-agreement"]
FRENCH = "SUD_French-GSD"


def timed(function, repeats=1):
    """The least wall time, and the least CPU time with that of any child process."""
    times = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time() + sum(os.times()[2:4])
        function()
        used = time.process_time() + sum(os.times()[2:4]) - cpu
        times.append((time.perf_counter() - wall, used))
    return [min(column) for column in zip(*times, strict=True)]


def program(db, *arguments):
    line = [sys.executable, "-m", "corpusdb", "--db", db, *arguments]
    return lambda: subprocess.run(list(map(str, line)), check=True, capture_output=True)


def show(title, ours, theirs=None):
    line = f"{title:<48}{ours[0]:7.3f} s wall {ours[1]:7.3f} s CPU"
    if theirs:
        line += f"   against {theirs[0]:.3f} and {theirs[1]:.3f}: "
        line += f"{ours[0] / theirs[0]:.2f}× wall, {ours[1] / theirs[1]:.2f}× CPU"
    print(line, flush=True)


def main(options, scratch):
    warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
    folders = sorted(path for path in (options.data / "treebanks").iterdir() if path.is_dir())
    many, one = (corpusdb.connect(scratch / f"{name}.duckdb") for name in ("many", "one"))
    many.load(folders)
    one.load(folders, name="all", scheme="ud")

    print(f"One measure over {len(folders)} corpora, against one count over their words as one")
    for name in STUDIES:
        scope, q = catalog_study(name).on("ud")
        compare = program(many.store.path, "compare", name)
        count = program(one.store.path, "count", scope, "--by", f"{{ {q} }}")
        show(f"{name}, command", timed(compare, 5), timed(count, 5))
        show(
            f"{name}, Python",
            timed(lambda name=name: many.compare(name), 10),
            timed(lambda scope=scope, q=q: one.count(scope, by=f"{{ {q} }}"), 10),
        )
        for db in (many, one):
            db.close()
    show("the whole catalog", timed(program(many.store.path, "compare")))

    fresh = shutil.copy(many.store.path, scratch / "fresh.duckdb")
    rules = many.extract("subject-inversion", corpus=FRENCH)
    recount = program(many.store.path, "compare", "subject-inversion", "--rules")
    show(f"{len(rules)} rules recounted", timed(recount, 3))

    print(f"\nA sketch of {FRENCH} with no stored run, against skglm on subject inversion")
    page = scratch / "sketch.html"
    sketch = program(fresh, "report", "--corpus", FRENCH, "--output", page)
    extract = ["extract", "subject-inversion", "--corpus", FRENCH, "--solver", "skglm"]
    skglm = None if options.no_skglm else timed(program(many.store.path, *extract))
    show("sketch", timed(sketch), skglm)
    show(f"again, from stored runs ({page.stat().st_size / 1e6:.1f} MB)", timed(sketch))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-skglm", action="store_true", help="leave out the slow baseline")
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
