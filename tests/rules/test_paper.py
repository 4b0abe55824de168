"""The paper's results, on the data that it used."""

import csv
import re

import numpy as np
import pytest
from scipy.special import expit

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

FRENCH = "SUD_French-GSD"
# The paper's names for positions and relations, as ours.
RENAMED = {
    "grandparent.position=before_gov": "X.parent.position=before",
    "grandparent": "X.parent",
    "grandchildren": "Y.child",
    "siblings": "X.child",
    r"\bgov": "X",
    r"\bdep\b": "Y",
    "rels?_synt": "rel",
    "rel_deep": "label",
}


@pytest.fixture(scope="module")
def inversion(treebanks):
    return treebanks.extract("subject-inversion", corpus=FRENCH, space="paper", name="table-1")


def test_the_search_space_gives_the_counts_of_table_1(treebanks, shared, inversion):
    x, y, columns = treebanks.matrix("table-1", corpus=FRENCH)
    with (shared / "reference" / "table1_counts.tsv").open() as file:
        scope, *rows = csv.DictReader(file, delimiter="\t")
    assert (len(y), y.sum()) == (int(scope["devtest_p"]), int(scope["devtest_p_and_q"]))
    assert len(rows) == 10
    for row in rows:
        pattern = row["pattern"]
        for theirs, ours in RENAMED.items():
            pattern = re.sub(theirs, ours, pattern)
        holds = x[:, [columns.index(name) for name in pattern.split(",")]].toarray().all(axis=1)
        expected = [int(row[f"devtest_{count}_true_position"]) for count in ("p", "p_and_q")]
        assert [holds.sum(), y[holds].sum()] == expected, pattern


@pytest.mark.parametrize(
    "wanted", ["parataxis:insert", r"mod@relcl.*Y\.child\.(upos=DET|rel=det)", "subj@expl"]
)
def test_the_papers_rules_are_among_the_first_15(inversion, wanted):
    first = inversion.head(15).query("direction == 'Q'")
    assert any(re.search(wanted, pattern) for pattern in first.pattern)


def test_the_stored_path_is_optimal_on_the_explicit_matrix(treebanks, inversion):
    x, y, columns = treebanks.matrix("table-1", corpus=FRENCH, degree=2)
    run, column_of = inversion.run[0], [columns.index(pattern) for pattern in inversion.pattern]
    weights = treebanks.sql(f"from path_coefficients where run = {run}")
    steps = treebanks.sql(f"from path_steps where run = {run}")
    assert len(steps) == 100
    for step in steps.itertuples():
        w = np.zeros(x.shape[1])
        for weight in weights[weights.step == step.step].itertuples():
            w[column_of[weight.rank - 1]] = weight.coefficient
        residuals = y - expit(x @ w + step.intercept)
        gradient = x.T @ residuals / len(y) / step.penalty
        assert abs(residuals.mean()) < 1e-7
        assert np.abs(gradient).max() < 1 + 1e-4
        assert gradient[w != 0] == pytest.approx(np.sign(w[w != 0]), abs=1e-4)


@pytest.mark.parametrize(
    ("study", "corpus"),
    [
        ("subject-inversion", "UD_French-GSD"),
        ("subject-inversion", FRENCH),
        ("object-order", "UD_Spanish-GSD"),
        ("object-order", "UD_Wolof-WTB"),
        ("number-agreement", "UD_Spanish-GSD"),
        ("number-agreement", FRENCH),
    ],
)
def test_the_papers_studies_give_rules_that_recount(treebanks, study, corpus):
    name = f"paper-{study}"
    rules = treebanks.extract(study, corpus=corpus, space="paper", name=name)
    asked = treebanks.sql(f"from studies where study = '{name}' and corpus = '{corpus}'").iloc[0]
    assert len(rules)
    for rule in rules.iloc[:: max(1, len(rules) // 12)].itertuples():
        counted = treebanks.stats(
            scope=asked.scope, conclusion=asked.conclusion, predictor=rule.predictor, corpus=corpus
        ).iloc[0]
        assert counted[["n_s", "n_sq", "n_sp", "n_spq"]].tolist() == [
            rule.n_s, rule.n_sq, rule.n_sp, rule.n_spq
        ], rule.predictor  # fmt: skip


def test_gender_agreement_leaves_gender_out_and_says_so(treebanks):
    rules = treebanks.extract(
        "gender-agreement", corpus="UD_Spanish-GSD", space="paper", left_out=True, name="gender"
    )
    assert len(rules) > 10
    assert not rules.pattern.str.contains("Gender").any()
    assert any(
        "gives the outcome away" in note and "X.Gender" in note for note in rules.attrs["notes"]
    )
