"""How `derive`, `attach`, `export` and `drop` grow with the words.

python tests/benchmarks/metadata.py SMALL.duckdb LARGE.duckdb

scale.py leaves two such databases. Each is copied, and every command covers all its corpora.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from load import measure
from timing import CORPUSDB


def commands(folder):
    table = folder / "digits.csv"
    table.write_text(
        "digit,parity\n" + "".join(f"{n},{('even', 'odd')[n % 2]}\n" for n in range(10))
    )
    return {
        "derive": ["digit", "sent_id", "--regex", "[0-9]$"],
        "attach": [table, "--corpus", "*"],
        "export": ["--output", folder / "exported"],
        "drop": ["*", "--drop-results"],
    }


def sweep(database):
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(database, Path(folder, "copy.duckdb"))
        return {
            name: measure([*CORPUSDB, "--db", copy, "--memory-limit", "4GB", name, *arguments])
            for name, arguments in commands(Path(folder)).items()
        }


if __name__ == "__main__":
    small, large = map(sweep, sys.argv[1:3])
    print("| command | small, CPU s | large, CPU s | growth | large, wall s | peak MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (wall, cpu, peak) in large.items():
        before, rest = small[name][1], f"{wall:.1f} | {peak:.0f}"
        print(f"| `{name}` | {before:.1f} | {cpu:.1f} | {cpu / before:.1f}× | {rest} |")
