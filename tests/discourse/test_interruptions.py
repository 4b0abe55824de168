from contextlib import suppress
from itertools import count

import pytest

from corpusdb.engine.store import Store

TABLES = (
    "spans relations lexicons connectives projections experiments predictions scores models "
    "model_weights"
)
COMMANDS = {
    "lexicon": lambda d, _: d.lexicon("starter-fr", name="other"),
    "project": lambda d, lexicon: d.project(lexicon=lexicon),
    "mine": lambda d, lexicon: d.mine(lexicon=lexicon, replace=True),
    "evaluate": lambda d, lexicon: d.evaluate(
        system="ManOnly", seeds=1, folds=3, lexicon=lexicon, name="e", replace=True
    ),
    "train": lambda d, lexicon: d.train("m", lexicon=lexicon, c=1, replace=True),
    "predict": lambda d, _: d.predict("m", corpus="demo_text", name="e", replace=True),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_interrupted_after_any_insert_changes_nothing(
    sample, tmp_path, monkeypatch, command
):
    def contents():
        return [sample.store.rows(f"FROM {table} ORDER BY ALL") for table in TABLES.split()]

    def interrupting(insert):
        def interrupted(*arguments, **same):
            insert(*arguments, **same)
            if next(inserts) == last:
                raise KeyboardInterrupt

        return interrupted

    lexicon = tmp_path / "few.csv"
    lexicon.write_text("form,relation\nmais,contrast\ndonc,result\n")
    sample.discourse.train("m", c=1)
    sample.discourse.predict("m", corpus="demo_discourse", name="e")
    before = contents()
    for name in ("insert", "insert_records"):
        monkeypatch.setattr(Store, name, interrupting(getattr(Store, name)))
    last = 0
    while True:
        inserts = count()
        with suppress(KeyboardInterrupt):
            COMMANDS[command](sample.discourse, lexicon)
            break
        assert contents() == before
        last += 1
    assert last > 1
    assert contents() != before
