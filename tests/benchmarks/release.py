"""Whole processes beside those of an earlier release, and each study of the catalog as a measure.

    python tests/benchmarks/release.py DATA FOLDER EARLIER [--only NAME...]

EARLIER is that release's `corpusdb` program. FOLDER keeps the databases of both for the next run.
"""

import argparse
from pathlib import Path
from statistics import median

from timing import CORPUSDB, process

from corpusdb.rules.catalog import catalog_names

SUBJECTS = "pattern { X -[1=nsubj]-> Y }"
TREEBANKS = {"EWT": "UD_English-EWT-full", "French-GSD": "SUD_French-GSD", "all": "*_*"}
COMMANDS = [
    ("EWT", ["count", SUBJECTS]),
    ("EWT", ["find", SUBJECTS, "--limit", "20"]),
    ("EWT", ["stats", "--scope", SUBJECTS, "--conclusion", "X << Y"]),
    ("EWT", ["corpora"]),
    ("EWT", ["sql", "select upos, count(*) from tokens group by all"]),
    ("French-GSD", ["extract", "number-agreement"]),
    ("French-GSD", ["extract", "subject-inversion"]),
    ("French-GSD", ["rules", "subject-inversion"]),
    ("French-GSD", ["examples", "subject-inversion", "1"]),
    *(("all", ["compare", f"subject-{name}"]) for name in ("order", "omission", "verb-agreement")),
    ("all", ["compare"]),
]


def programs(given, on):
    for name, program in (("now", CORPUSDB), ("earlier", [given.earlier])):
        path = given.folder / f"{on}-{name}.duckdb"
        if not path.exists():
            process(*program, "--db", path, "load", *given.data.glob(f"treebanks/{TREEBANKS[on]}"))
        yield [*program, "--db", path]


def main(given):
    print("| Command | On | Seconds | Earlier | Ratio |\n|---|---|--:|--:|--:|")
    for on, words in COMMANDS:
        if words[0] in (given.only or words):
            both, repeats = list(programs(given, on)), 1 if words == ["compare"] else 3
            turns = [[process(*each, *words)[0] for each in both] for _ in range(repeats)]
            now, earlier = map(median, zip(*turns, strict=True))
            title = " ".join(words[: 1 + (on != "EWT")])
            print(f"| `{title}` | {on} | {now:.2f} | {earlier:.2f} | {now / earlier:.2f} |")
    if "catalog" in (given.only or ["catalog"]):
        program = next(programs(given, "all"))
        times = {name: process(*program, "compare", name, repeats=3)[0] for name in catalog_names()}
        for name in sorted(times, key=times.get):
            print(f"{times[name]:.2f} {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "folder", "earlier"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="commands, or `catalog`")
    main(parser.parse_args())
