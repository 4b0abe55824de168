"""Save a small database in the first format, for the test that later versions can open it.

Run it with the Python of an installation of corpusdb 0.1.0, from outside this checkout.
"""

import gzip
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import corpusdb
from corpusdb.corpus.gather import gather
from corpusdb.corpus.load import load_files

SAVED = Path(__file__).with_name("version_1.duckdb.gz")
FRENCH = "SUD_French-Demo"


def load(db, folder, name=None):
    """Loaded so, the corpus records no path of this machine."""
    with gather(Path(str(files("corpusdb.catalog"))) / "demo" / folder, name) as found:
        found[0].origin = folder
        load_files(db.store, found, language="fr")


def fill(db):
    for folder in (FRENCH, "discourse/demo_discourse", "discourse/demo_text"):
        load(db, folder)
    load(db, FRENCH, "twin")
    db.extract("subject-inversion", corpus=FRENCH, held_out="test")
    db.compare("subject-inversion", rules=True, corpus=[FRENCH, "twin"])
    db.extract("subject-inversion", corpus=FRENCH, name="tree", learner="tree")
    db.extract("adjective-order", corpus=[FRENCH, "twin"], pool=True, name="pool")
    db.discourse.project()
    db.discourse.mine()
    db.discourse.train("four-way")
    db.discourse.predict("four-way", corpus="demo_text")
    db.extract(
        scope="relation { R [] }",
        conclusion="R [implicit=yes]",
        corpus="demo_discourse",
        name="implicit",
    )
    db.save("subjects", "pattern { V -[1=subj]-> S }")
    db.sql("CREATE TABLE my_notes AS SELECT 'kept' AS note")
    db.sql("CREATE VIEW my_verbs AS FROM tokens WHERE upos = 'VERB'")


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "version_1.duckdb")
        with corpusdb.connect(path) as db:
            fill(db)
            if db.store.value("SELECT version FROM corpusdb_format") != 1:
                sys.exit(f"This corpusdb writes a later format; {SAVED.name} must stay as it is.")
        SAVED.write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    print(f"{SAVED}: {SAVED.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
