"""`extract` beside the paper's procedure, `--solver skglm`, on the same grid of λ.

python tests/benchmarks/extract.py DATA
"""

import sys
import tempfile
from pathlib import Path

from timing import CORPUSDB, process

CORPUS = "SUD_French-GSD"


def main(data, folder):
    cases = {
        "`subject-inversion`": ["subject-inversion"],
        "`subject-inversion --space paper`": ["subject-inversion", "--space", "paper"],
        "`number-agreement`": ["number-agreement"],
    }
    program = [*CORPUSDB, "--db", folder / "french.duckdb"]
    process(*program, "load", data / "treebanks" / CORPUS)
    print("| Study | Seconds | MB | With skglm | `--degree 3` | `--stability 50` |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, words in cases.items():
        command = [*program, "extract", *words, "--fresh"]
        ours, peak = process(*command, repeats=3)
        theirs, third, resampled = (
            process(*command, *more.split())[0]
            for more in ("--solver skglm", "--degree 3", "--stability 50")
        )
        print(
            f"| {name} | {ours:.2f} | {peak:.0f} | {theirs:.1f}, {theirs / ours:.0f} times "
            f"| {third:.1f} | {resampled:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]), Path(name))
