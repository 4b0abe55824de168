"""Save a small database in the first format, for the test that later versions can open it.

Run it only while the format version is 1:  python tests/engine/make_version_1.py
"""

import gzip
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import corpusdb
from corpusdb.corpus.gather import gather
from corpusdb.corpus.load import load_files
from corpusdb.engine import schema

SAVED = Path(__file__).with_name("version_1.duckdb.gz")


def main():
    if schema.VERSION != 1:
        sys.exit(f"This corpusdb writes format {schema.VERSION}; {SAVED.name} must stay as it is.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "version_1.duckdb")
        with corpusdb.connect(path) as db:
            # Loaded so, the corpus records no path of this machine.
            demo = Path(str(files("corpusdb.catalog"))) / "demo" / "SUD_French-Demo"
            with gather(demo, None) as found:
                found[0].origin = demo.name
                load_files(db.store, found)
            db.extract("subject-inversion")
            db.save("subjects", "pattern { V -[1=subj]-> S }")
            db.sql("CREATE TABLE my_notes AS SELECT 'kept' AS note")
        SAVED.write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    print(f"{SAVED}: {SAVED.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
