"""The `demo` command."""

from importlib.resources import as_file, files

from corpusdb.corpus.load import load
from corpusdb.engine.store import Store
from corpusdb.result import Result
from corpusdb.rules.extract import extract

TREEBANK = "SUD_French-Demo"
SAMPLES = (TREEBANK, "discourse/demo_discourse", "discourse/demo_text")


def demo(store: Store) -> Result:
    """Load the bundled samples, and give the rules of subject inversion in their treebank."""
    folder = files("corpusdb.catalog") / "demo"
    with store.writing(create=True):
        for sample in SAMPLES:
            with as_file(folder / sample) as path:
                load(store, path, language="fr")
        rows = extract(store, "subject-inversion", corpus=TREEBANK)
    rows.notes += [
        "The samples are small and model-labelled: they are no evidence about French.",
        "Next: corpusdb examples subject-inversion 1",
    ]
    return rows
