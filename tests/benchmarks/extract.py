"""`extract` beside the paper's procedure, `--solver skglm`, on the same grid of λ.

python tests/benchmarks/extract.py DATA
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import CORPUSDB, call, process

import corpusdb

FRENCH, ENGLISH = "SUD_French-GSD", "UD_English-EWT-full"


def from_python(path, study):
    with corpusdb.connect(path) as db:
        inside, rules = call(db.extract, study, repeats=7)
        resampled, _ = call(db.extract, study, stability=50, repeats=1)
    return int(rules.n_s[0]), inside, resampled


def main(data, folder):
    grex = data / "reference" / "grex"
    cases = [
        ("subject-inversion", FRENCH),
        ("number-agreement", FRENCH),
        ("number-agreement", ENGLISH),
        (grex / "subject_inversion.yaml", FRENCH),
        (grex / "number_agreement.yaml", FRENCH),
    ]
    print(
        "| study | corpus | occurrences | skglm | process | MB | Python "
        "| degree 3 | MB | 50 resamples |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for number, (study, corpus) in enumerate(cases):
        path = folder / f"{number}.duckdb"
        process(*CORPUSDB, "--db", path, "load", data / "treebanks" / corpus)
        command = [*CORPUSDB, "--db", path, "extract", study]
        ours, peak = process(*command, repeats=5)
        theirs, _ = process(*command, "--solver", "skglm")
        third, third_peak = process(*command, "--degree", "3")
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            n_s, inside, resampled = pool.submit(from_python, path, study).result()
        name = f"Grex's {study.name}" if isinstance(study, Path) else study
        print(
            f"| {name} | {corpus} | {n_s:,} | {theirs:.1f} s "
            f"| {ours:.2f} s, {theirs / ours:.0f}× | {peak:.0f} "
            f"| {inside:.2f} s, {theirs / inside:.0f}× "
            f"| {third:.1f} s | {third_peak:.0f} | {resampled / inside - 1:.0f} extractions |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]), Path(name))
