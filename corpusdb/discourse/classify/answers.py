"""The predictions behind a score, or behind a cell of a confusion matrix."""

from collections.abc import Mapping
from dataclasses import dataclass

from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.result import Kind, Result

_COLUMNS = ["corpus", "document", "text1", "text2", "gold", "predicted", "probability", "seed"]


@dataclass(frozen=True)
class Answers:
    """Those of a row, which may also give `predicted`. Its exceptions are the wrong answers."""

    store: Store
    experiment: str
    row: Mapping[str, object]
    exceptions: bool

    def page(
        self, limit: int | None = None, offset: int = 0, *, context: int = 0, tree: bool = False
    ) -> Result:
        """The most confident first."""
        keys = ["strategy", "tested_on", "gold", "predicted"]
        # Mined examples are of another corpus than the one evaluated.
        keys += ["corpus"] * (self.row.get("tested_on") != "mined")
        own = f"experiment = {literal(self.experiment)}"
        if self.store.value(f"SELECT min(protocol) FROM experiments WHERE {own}") == "paper":
            keys.append("setting")
        tests = [f"{k} = {literal(self.row[k])}" for k in keys if self.row.get(k) is not None]
        tests += [own] + ["gold <> predicted"] * self.exceptions
        rows = self.store.rows(
            f"""SELECT {", ".join(_COLUMNS)}
                FROM predictions JOIN relation_texts USING (corpus, relation)
                WHERE {" AND ".join(tests)} ORDER BY probability DESC, relation, seed, strategy
                LIMIT {literal(limit)} OFFSET {offset}"""
        )
        return Result(_COLUMNS, rows, kinds={"probability": Kind.SHARE})
