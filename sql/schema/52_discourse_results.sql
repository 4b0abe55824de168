-- Owned by: experiment, corpus
CREATE TABLE experiments (
    corpus VARCHAR NOT NULL,
    experiment VARCHAR NOT NULL,
    protocol VARCHAR NOT NULL,  -- nested, paper or splits for `evaluate`; predict for `predict`
    parameters JSON NOT NULL,
    checksum VARCHAR NOT NULL,  -- of the corpus
    created_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE experiments IS 'One row per evaluation or prediction, and corpus.';

-- Owned by: experiment, corpus
CREATE TABLE predictions (
    corpus VARCHAR NOT NULL,
    experiment VARCHAR NOT NULL,
    strategy VARCHAR NOT NULL,  -- the system; +selec marks selection of mined examples
    setting VARCHAR,            -- the parameters used in this fold
    tested_on VARCHAR NOT NULL, -- folds, dev, test, mined (held out), or new for `predict`
    seed INTEGER,
    fold INTEGER,
    relation BIGINT NOT NULL,
    gold VARCHAR,
    predicted VARCHAR NOT NULL,
    probability FLOAT NOT NULL,
    probabilities MAP(VARCHAR, FLOAT) NOT NULL
);
COMMENT ON TABLE predictions IS 'One row per relation, system and seed. Join on `relation`.';

-- Owned by: experiment, corpus
CREATE TABLE scores (
    corpus VARCHAR NOT NULL,
    experiment VARCHAR NOT NULL,
    line INTEGER NOT NULL,      -- of the printed table
    strategy VARCHAR NOT NULL,
    setting VARCHAR,            -- the one chosen most often
    tested_on VARCHAR NOT NULL,
    seed INTEGER NOT NULL,
    n INTEGER NOT NULL,
    accuracy DOUBLE NOT NULL,
    macro_f1 DOUBLE NOT NULL,
    f1 MAP(VARCHAR, DOUBLE) NOT NULL,
    p DOUBLE,                   -- Wilcoxon's test against ManOnly
    confusion VARCHAR,          -- the commonest error
    compared INTEGER,           -- the folds or documents that the test compares
    majority DOUBLE             -- the share of the commonest label among those tested
);
COMMENT ON TABLE scores IS 'One row per system and seed.';

-- Owned by: experiment, corpus
CREATE TABLE detection_scores (
    corpus VARCHAR NOT NULL,
    experiment VARCHAR NOT NULL,
    line INTEGER NOT NULL,      -- of the printed table
    strategy VARCHAR NOT NULL,  -- Model, or a baseline
    tested_on VARCHAR NOT NULL, -- dev, test or folds
    units VARCHAR,              -- that links were sought between: gold or predicted
    gold INTEGER NOT NULL,
    predicted INTEGER NOT NULL,
    correct INTEGER NOT NULL
);
COMMENT ON TABLE detection_scores IS 'Segments, links or connectives found: one row per system and split.';

-- Owned by: model
CREATE TABLE models (
    model VARCHAR NOT NULL,
    corpus VARCHAR,             -- that it learned from; a model outlives it
    language VARCHAR,
    strategy VARCHAR NOT NULL,
    threshold DOUBLE,
    parameter DOUBLE,
    c DOUBLE NOT NULL,
    features VARCHAR NOT NULL,
    labels VARCHAR[] NOT NULL,
    examples INTEGER NOT NULL,
    parameters JSON NOT NULL,
    created_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE models IS 'One row per trained discourse classifier.';

-- A label's score is the sum of weight * relation_features.value, plus its '(intercept)'.
-- Owned by: model
CREATE TABLE model_weights (
    model VARCHAR NOT NULL,
    -- main; mined for the second model of AddPred, AddProb and LinInt; or the step that it
    -- serves: segmentation, joining, attachment or connectives
    part VARCHAR NOT NULL,
    feature VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    weight FLOAT NOT NULL
);
COMMENT ON TABLE model_weights IS 'One row per model, feature and label.';

CREATE VIEW folds AS
SELECT DISTINCT
    corpus AS corpus, experiment AS experiment, seed AS seed, relation AS relation, fold AS fold
FROM predictions WHERE tested_on = 'folds';
COMMENT ON VIEW folds IS 'The relations drawn with each seed, and the fold that tested each.';

CREATE VIEW confusions AS
SELECT
    corpus AS corpus, experiment AS experiment, strategy AS strategy,
    CASE WHEN protocol = 'paper' THEN setting END AS setting, tested_on AS tested_on,
    gold AS gold, predicted AS predicted, count(*) AS count
FROM predictions
JOIN (SELECT experiment, min(protocol) AS protocol FROM experiments GROUP BY 1) USING (experiment)
WHERE gold IS NOT NULL
GROUP BY ALL;
COMMENT ON VIEW confusions IS 'Gold against predicted labels, summed over seeds.';
