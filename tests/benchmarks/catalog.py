"""`extract '*'` beside release 0.1.0, which runs the catalog in a Python loop.

python tests/benchmarks/catalog.py DATA OLD_PYTHON [GLOB]

OLD_PYTHON has corpusdb 0.1.0. GLOB chooses some of the treebanks. Both are whole processes, each on
a database that its own version has loaded.
"""

import os
import sys
import tempfile
from pathlib import Path

from timing import CORPUSDB, process, with_workers

LOOP = """
import sys, corpusdb
with corpusdb.connect(sys.argv[1]) as db:
    for study in db.catalog().study:
        db.extract(study)
"""


def main(data, old_python, glob="*UD_* PARSEME_*"):
    treebanks = sorted({path for each in glob.split() for path in data.glob(f"treebanks/{each}")})
    process(old_python, "-m", "corpusdb", "--db", "old.duckdb", "load", *treebanks)
    process(*CORPUSDB, "--db", "new.duckdb", "load", *treebanks)
    command = [*CORPUSDB, "--db", "new.duckdb"]
    runs = {
        "0.1.0, a Python loop": with_workers(old_python, "-c", LOOP, "old.duckdb"),
        "`extract '*'`": with_workers(*command, "extract", "*"),
        "The same again, all up to date": with_workers(*command, "extract", "*"),
    }
    old, _ = next(iter(runs.values()))
    print(f"{len(treebanks)} treebanks\n\n| | Seconds | Of 0.1.0's | MB |\n|---|--:|--:|--:|")
    for name, (seconds, peak) in runs.items():
        print(f"| {name} | {seconds:.1f} | {seconds / old:.0%} | {peak:.0f} |")


if __name__ == "__main__":
    given = Path(sys.argv[1]).resolve(), os.path.abspath(sys.argv[2]), *sys.argv[3:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(*given)
