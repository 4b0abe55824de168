"""The `demo` command."""

from importlib.resources import as_file, files

from corpusdb.commands import Spark, Where, command
from corpusdb.corpus.load import load
from corpusdb.engine.store import Store
from corpusdb.result import Result
from corpusdb.rules.extract import extract
from corpusdb.rules.settings import Options

TREEBANK = "SUD_French-Demo"
SAMPLES = (TREEBANK, "discourse/demo_discourse", "discourse/demo_text")


@command(writes=True)
def demo(
    store: Store,
) -> Result:
    """Load a small model-labelled French sample and learn when its subjects are inverted.

    Examples:
      corpusdb demo
    """
    folder = files("corpusdb.catalog") / "demo"
    with store.writing(create=True):
        for sample in SAMPLES:
            with as_file(folder / sample) as path:
                load(store, path, language="fr")
        rows = extract(
            store, "subject-inversion", where=Where(TREEBANK), options=Options(), spark=Spark()
        )
    rows.notes += [
        "The samples are small and model-labelled: they are no evidence about French.",
        "Next: corpusdb examples subject-inversion 1",
    ]
    return rows
