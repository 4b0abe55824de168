"""A stand-in for all of UD: 200 corpora of 150,000 words, beside a tenth of it.

python tests/benchmarks/scale.py DATA FOLDER [tenth]

FOLDER gets about 6 GB, and keeps the stand-in and its database for sweep.py. The whole takes
about half an hour; with `tenth` it is left out.
"""

import gzip
import re
import shutil
import sys
from itertools import count, cycle, islice
from pathlib import Path

from timing import CORPUSDB, process, with_workers

import corpusdb

WORDS = 150_000
# A million occurrences in the whole stand-in.
SCOPE = "pattern { X -[1=nsubj]-> Y; X [upos=VERB] }"


def build(data, folder):
    """Each corpus goes round the sentences of a shared treebank, from a start of its own."""
    sources = sorted(data.glob("treebanks/*UD_*")) + [data / "discourse" / "french_autoparsed"] * 5
    for index, source in enumerate(sources):
        text = b"".join(gzip.decompress(path.read_bytes()) for path in sorted(source.iterdir()))
        sentences = re.sub(rb"(?m)^# (sent_id|global\.columns).*\n", b"", text).split(b"\n\n")[:-1]
        sizes = [len(re.findall(rb"(?m)^\d+\t", sentence)) for sentence in sentences]
        prefix = source.name if "UD_" in source.name else "UD_French-Parsed"
        for number in range(index, 200, len(sources)):
            path = folder / f"{prefix}{number}" / "text.conllu"
            path.parent.mkdir(parents=True)
            around = islice(cycle(zip(sentences, sizes, strict=True)), 523 * number, None)
            with path.open("wb") as file:
                words, ids = 0, count()
                while words < WORDS:
                    sentence, size = next(around)
                    file.write(b"# sent_id = %d-%d\n%s\n\n" % (number, next(ids), sentence))
                    words += size


def measure(corpora, database):
    database.unlink(missing_ok=True)
    command = [*CORPUSDB, "--db", database, "--memory-limit", "4GB"]
    pooled = ["--scope", SCOPE, "--conclusion", "X << Y", "--pool", "--corpus", "UD_*"]
    results = {
        "load": process(*command, "load", *corpora),
        "compare '*-order'": process(*command, "compare", "*-order"),
        "extract --pool": process(*command, "extract", *pooled),
        "extract '*'": with_workers(*command, "extract", "*"),
    }
    with corpusdb.connect(database) as db:
        words, scope = db.corpora().words.sum(), db.sql("select max(n_s) from runs").iloc[0, 0]
    print(f"{len(corpora)} corpora, {words:,} words, a pooled scope of {scope:,} occurrences.")
    return results


def main(data, folder, only_a_tenth):
    release = folder / "release"
    if not release.exists():
        build(data, release)
    corpora = sorted(release.iterdir())
    small = measure(corpora[::10], folder / "tenth.duckdb")
    for name, (seconds, peak) in small.items():
        print(f"{name}: {seconds:.1f} s, {peak:.0f} MB", flush=True)
    if only_a_tenth:
        return
    large = measure(corpora, folder / "whole.duckdb")
    print("\n| command | a tenth | the whole | growth | peak MB |\n|---|--:|--:|--:|--:|")
    for name, (seconds, peak) in large.items():
        before = small[name][0]
        print(
            f"| `{name}` | {before:.1f} s | {seconds:.1f} s "
            f"| {seconds / before:.1f}× | {peak:.0f} |"
        )

    single, database = folder / "single.conllu", folder / "single.duckdb"
    with single.open("wb") as file:
        for corpus in corpora:
            with (corpus / "text.conllu").open("rb") as part:
                shutil.copyfileobj(part, file)
    seconds, peak = process(*CORPUSDB, "--db", database, "--memory-limit", "4GB", "load", single)
    print(f"\nOne file of {single.stat().st_size / 1e9:.1f} GB: {seconds:.0f} s, {peak:.0f} MB.")
    single.unlink()
    database.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] == ["tenth"])
