import json

COUNTS = ["n_s", "n_sq", "n_sp", "n_spq"]


def assert_recounts(db, rules):
    """Every rule, counted again from its stored text, has its stored counts."""
    assert len(rules)
    runs = db.sql("from runs").set_index("run")
    for rule in rules.itertuples():
        run = runs.loc[rule.run]
        counted = db.stats(
            scope=run.scope,
            conclusion=run.conclusion,
            predictor=rule.predictor,
            corpus=list(run.pooled),
            enhanced=json.loads(run.parameters)["enhanced"],
        )
        assert counted[COUNTS].sum().tolist() == [getattr(rule, c) for c in COUNTS], rule.predictor
