"""Time mining and the nine systems beside udapi, and print docs/discourse-scores.md.

    python tests/benchmarks/discourse.py DATA [--scores] [--encoder] [--keep FILE]

DATA is the folder that the tests read through CORPUSDB_TEST_DATA.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# As in udapi's own command, the garbage collector is off.
UDAPI = "import gc, sys, udapi; gc.disable(); [udapi.Document(file) for file in sys.argv[1:]]"
MINE = """
import sys, corpusdb
from corpusdb.discourse.classify.features import read_features
with corpusdb.connect(sys.argv[1]) as db:
    db.discourse.mine()
    mined = db.store.arrays("SELECT relation FROM relations WHERE source = 'mined' ORDER BY 1")
    features = read_features(db.store, mined["relation"], "paper", {}, "")
    print("{} examples, {} features".format(*features.design.sparse.shape))
"""


def timed(title, *arguments):
    """Run a whole process, start-up included, and give its wall time."""
    print(f"\n## {title}", flush=True)
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    assert status == 0, title
    cpu, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"{wall:.1f} s wall, {cpu:.1f} s CPU, {memory:.0f} MB", flush=True)
    return wall


def main(options, scratch):
    data, db = options.data / "discourse", options.keep or scratch / "discourse.duckdb"

    def run(*arguments):
        return timed(" ".join(map(str, arguments)), "-m", "corpusdb", "--db", db, *arguments)

    files = []
    for packed in sorted((data / "french_autoparsed").glob("*.gz")):
        files.append(scratch / packed.stem)
        files[-1].write_bytes(gzip.decompress(packed.read_bytes()))
    run("load", data / "disrpt2025/fra.sdrt.annodis", data / "french_autoparsed")
    run("discourse", "lexicon", data / "lexicons/Lexconn.xml.gz")
    theirs = timed("udapi reads the parsed French text", "-c", UDAPI, *files)
    ours = timed("mining and features", "-c", MINE, db)
    print(f"udapi takes {theirs / ours:.1f} times as long")

    evaluate, annodis = ["discourse", "evaluate"], ["--corpus", "fra.sdrt.annodis"]
    run(*evaluate)
    if options.scores:
        some = [*evaluate, "--system", "AutoOnly", "--system", "Union", "--system", "AddPred"]
        run("discourse", "diagnose")
        run(*some)
        run(*some, "--mined-sample", "matched")
        run(*some, "--mined-sample", "matched", "--select-by", "confidence")
        run(*evaluate, "--features", "rich")
    if options.encoder:
        sample = ["--mined-cap", 500, "--c", 0.1, "--no-selection"]
        run(
            *evaluate,
            "--features",
            "encoder",
            "--system",
            "AutoOnly",
            "--system",
            "LinInt",
            *sample,
        )
    if not (options.scores or options.encoder):
        return
    # The other corpora are read with no lexicon, and ANNODIS with the bundled one at first.
    db = scratch / "disrpt.duckdb"
    corpora = [*(data / "disrpt2025").glob("*.*"), *(data / "irregular").iterdir()]
    texts = ["wikipedia_piaf", "wikinews"]
    run("load", *sorted(corpora), *(data / f"french_autoparsed/{x}.conllu.gz" for x in texts))
    if options.scores:
        for task in ("segmentation", "attachment", "connectives"):
            run(*evaluate, "--task", task)
        gentle = ["--corpus", "eng.pdtb.gentle", "--train-on", "eng.pdtb.*"]
        run(*evaluate, *gentle, "--task", "connectives")
        run(*evaluate, *gentle, "--features", "rich", "--c", 0.3)
        run(*evaluate, *annodis, "--features", "rich", "--protocol", "splits")
        run("discourse", "train", "parser", "--task", "segmentation", *annodis)
        for text in texts:
            run("discourse", "predict", "parser", "--corpus", text, "-o", scratch / f"{text}.tsv")
    if options.encoder:
        two, encoder = [*annodis, "--corpus", "nld.rst.nldt"], ["--features", "encoder"]
        run(*evaluate, "--task", "segmentation", *encoder, *two, "--corpus", "spa.rst.rststb")
        run("discourse", "lexicon", data / "lexicons/Lexconn.xml.gz")
        four = [*two, "--corpus", "*.sctb"]
        run("discourse", "train", "pooled", *encoder, *four, "--c", 0.06)
        run("discourse", "predict", "pooled", *four, "--split", "test", "-o", scratch / "pool.tsv")
        large = [*encoder, "--encoder", "FacebookAI/xlm-roberta-large", *annodis]
        run("discourse", "train", "large", *large, "--labels", "label", "--c", 0.06)
        run("discourse", "predict", "large", *annodis, "--split", "test", "-o", scratch / "l.tsv")
        run(*evaluate, "--task", "segmentation", *large)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scores", action="store_true", help="also the other evaluations")
    parser.add_argument("--encoder", action="store_true", help="also those with the encoder")
    parser.add_argument("--keep", type=Path, help="a new database to keep the results in")
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
