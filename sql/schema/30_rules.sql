-- Owned by: run
CREATE TABLE runs (
    study VARCHAR NOT NULL,
    corpus VARCHAR NOT NULL,             -- pooled corpora are joined by +; see run_corpora
    value VARCHAR,                       -- the one set against the rest, if Q has several
    scheme VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,              -- S, as it ran on this corpus
    conclusion VARCHAR NOT NULL,         -- Q, as it ran on this corpus
    n_s BIGINT NOT NULL,
    n_sq BIGINT NOT NULL,
    chance DOUBLE,                       -- for agreement, the share of Q expected by chance
    n_attributes INTEGER NOT NULL,
    n_candidates BIGINT NOT NULL,        -- patterns searched
    held_out VARCHAR,
    held_out_n_s BIGINT,
    held_out_n_sq BIGINT,
    title VARCHAR,
    description VARCHAR,
    definition VARCHAR NOT NULL,         -- the study, as JSON
    parameters VARCHAR NOT NULL,         -- the options of `extract`, as JSON
    versions VARCHAR NOT NULL,           -- of corpusdb and its libraries, as JSON
    corpora VARCHAR[] NOT NULL,          -- every corpus read, held-out ones included
    pooled VARCHAR[] NOT NULL,           -- those learned from
    checksum VARCHAR NOT NULL,           -- of the corpus; pooled ones are joined by +
    nodes VARCHAR[] NOT NULL,            -- the names of the scope's nodes
    features_sql VARCHAR,                -- what the study's feature view runs for this run
    created_at TIMESTAMP NOT NULL,
    run INTEGER NOT NULL,
    explained DOUBLE,                    -- share of the deviance, on sentences not used to choose the outline
    unit VARCHAR,                        -- what counts as independent, such as documents; NULL if every occurrence does
    units_s BIGINT,                      -- the units where the scope occurs
    design_effect DOUBLE                 -- occurrences per independent case, for the interval of Q's share
);
COMMENT ON TABLE runs IS 'One row per extraction: the latest of each study on each corpus.';

CREATE VIEW run_corpora AS
SELECT
    study AS study, pool AS pool, value AS value, member AS corpus,
    CASE WHEN list_contains(pooled, member) THEN 'learned' ELSE 'held out' END AS role, run AS run
FROM (SELECT study, corpus AS pool, value, pooled, unnest(corpora) AS member, run FROM runs);
COMMENT ON VIEW run_corpora IS 'One row per run and corpus read: join `corpora` on `corpus`, and `rules` on `run`. `pool` is `runs.corpus`.';

CREATE VIEW studies AS
SELECT study, corpus, value, title, description, scope, conclusion, definition FROM runs;
COMMENT ON VIEW studies IS 'One row per question asked of a corpus.';

-- Owned by: run
CREATE TABLE rules (
    study VARCHAR NOT NULL,
    corpus VARCHAR NOT NULL,
    value VARCHAR,
    rank INTEGER NOT NULL,               -- from 1: the outline as it is shown, then by entry on the path
    pattern VARCHAR NOT NULL,            -- P, to read
    predictor VARCHAR NOT NULL,          -- P, as Grew clauses
    direction VARCHAR NOT NULL,          -- 'Q' or 'not Q'
    penalty DOUBLE,                      -- λ at entry
    coefficient DOUBLE,                  -- at entry
    n_s BIGINT NOT NULL,
    n_sq BIGINT NOT NULL,
    n_sp BIGINT NOT NULL,
    n_spq BIGINT NOT NULL,
    precision DOUBLE,                    -- shares run from 0 to 1
    coverage DOUBLE,
    precision_low DOUBLE,                -- 95% interval, which allows for the units
    precision_high DOUBLE,
    g_statistic DOUBLE,
    p_value DOUBLE,
    log10_p DOUBLE,
    p_adjusted DOUBLE,                   -- for all the candidates searched
    significant BOOLEAN,
    phi DOUBLE,
    odds_ratio DOUBLE,
    chance DOUBLE,                       -- for agreement, the share of Q expected under P by chance
    stability DOUBLE,                    -- share of resamples that find the rule
    held_out_n_sp BIGINT,
    held_out_n_spq BIGINT,
    held_out_precision DOUBLE,
    held_out_coverage DOUBLE,
    in_outline BOOLEAN NOT NULL,
    parent_rank INTEGER,                 -- the rule it stands under in the outline
    parent_relation VARCHAR,
    synonyms VARCHAR[] NOT NULL,         -- other patterns with the same occurrences
    grex_pattern VARCHAR NOT NULL,       -- P, as Grex would name it
    run INTEGER NOT NULL,
    units_sp BIGINT,                     -- the units where P occurs
    units_hits BIGINT,                   -- those where it goes the rule's way at least once
    held_out_base DOUBLE,                -- the share of the rule's side in the whole held-out scope
    held_out_p_value DOUBLE,
    held_out_verdict VARCHAR,            -- confirmed, reversed, refuted, unclear, no variation, too rare or too few units
    statement VARCHAR                    -- the rule as a sentence; NULL if learned in format 1
);
COMMENT ON TABLE rules IS 'One row per rule: within S, P brings Q, or not Q.';

-- Owned by: run
CREATE TABLE rule_links (
    study VARCHAR NOT NULL,
    corpus VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    relation VARCHAR NOT NULL,           -- refines, exception or near-duplicate
    other_rank INTEGER NOT NULL,
    shared BIGINT NOT NULL,              -- occurrences under both
    containment DOUBLE NOT NULL,         -- as a share of those of `rank`
    jaccard DOUBLE NOT NULL,             -- as a share of those of either
    run INTEGER NOT NULL
);
COMMENT ON TABLE rule_links IS 'The hierarchy of rules, from their occurrences.';

-- Owned by: run
CREATE TABLE attributes (
    study VARCHAR NOT NULL,
    corpus VARCHAR NOT NULL,
    attribute VARCHAR NOT NULL,
    left_out VARCHAR,                    -- why it was not searched; NULL if it was
    keys VARCHAR[] NOT NULL,             -- the rows of runs.features_sql that make it
    run INTEGER NOT NULL
);
COMMENT ON TABLE attributes IS 'The attributes that a run searched, and those it left out.';

-- Owned by: run
CREATE TABLE path_steps (
    study VARCHAR NOT NULL,
    corpus VARCHAR NOT NULL,
    step INTEGER NOT NULL,
    penalty DOUBLE NOT NULL,
    intercept DOUBLE NOT NULL,
    n_rules INTEGER NOT NULL,            -- with a coefficient other than 0
    log_loss DOUBLE NOT NULL,
    held_out_log_loss DOUBLE,
    run INTEGER NOT NULL
);
COMMENT ON TABLE path_steps IS 'One row per model along the regularisation path.';

-- Owned by: run
CREATE TABLE path_coefficients (
    step INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    coefficient DOUBLE NOT NULL,
    run INTEGER NOT NULL
);
COMMENT ON TABLE path_coefficients IS 'The coefficients other than 0 at each step.';

-- Owned by: run
CREATE TABLE scope_matches (
    occurrence INTEGER NOT NULL,         -- from 0 in each run, in text order
    sentence BIGINT NOT NULL,
    nodes BIGINT[] NOT NULL,             -- in the order of runs.nodes
    q BOOLEAN NOT NULL,
    holds INTEGER[] NOT NULL,            -- which of the predictors written as clauses hold
    run INTEGER NOT NULL
);
COMMENT ON TABLE scope_matches IS 'The stored form of `occurrences`.';

-- Owned by: run
CREATE TABLE rule_matches (rank INTEGER NOT NULL, occurrence INTEGER NOT NULL, run INTEGER NOT NULL);
COMMENT ON TABLE rule_matches IS 'The stored form of `rule_occurrences`.';

CREATE VIEW occurrences AS
SELECT
    r.study AS study, r.corpus AS corpus, r.value AS value, m.occurrence AS occurrence,
    s.sent_id AS sent_id, m.q AS q,
    map(r.nodes, list_transform(m.nodes, lambda node: node - s.anchor)) AS words,
    map(r.nodes, m.nodes) AS nodes, m.sentence AS sentence, m.run AS run
FROM scope_matches AS m
JOIN runs AS r ON r.run = m.run
JOIN sentences AS s ON s.sentence = m.sentence;
COMMENT ON VIEW occurrences IS 'One row per match of a scope. By node name, `words` gives ids and `nodes` gives nodes.';

CREATE VIEW rule_occurrences AS
SELECT
    o.study AS study, o.corpus AS corpus, o.value AS value, m.rank AS rank,
    o.occurrence AS occurrence, o.sent_id AS sent_id, o.q AS q,
    o.q <> (r.direction = 'Q') AS is_exception,
    o.words AS words, o.nodes AS nodes, o.sentence AS sentence, o.run AS run
FROM rule_matches AS m
JOIN rules AS r ON r.run = m.run AND r.rank = m.rank
JOIN occurrences AS o ON o.run = m.run AND o.occurrence = m.occurrence;
COMMENT ON VIEW rule_occurrences IS 'One row per rule and occurrence where its P holds.';

-- Owned by: run, corpus
CREATE TABLE rule_counts (
    study VARCHAR NOT NULL,
    source_corpus VARCHAR NOT NULL,      -- where the rule was learned
    value VARCHAR,
    rank INTEGER NOT NULL,
    corpus VARCHAR NOT NULL,             -- where it was recounted
    same_scheme BOOLEAN NOT NULL,        -- whether the two are both UD or both SUD
    n_s BIGINT,                          -- NULL if the study is not defined for this scheme
    n_sq BIGINT,
    n_sp BIGINT,                         -- NULL if the rule names labels of the other scheme
    n_spq BIGINT,
    precision DOUBLE,                    -- this and the next two are in the direction of the rule
    coverage DOUBLE,
    phi DOUBLE,
    p_value DOUBLE,
    verdict VARCHAR NOT NULL,            -- shared, reversed, own, unclear, no variation, too rare, too few units, other scheme or no data
    run INTEGER NOT NULL,
    unit VARCHAR,                        -- as in runs and rules
    units_s BIGINT,
    units_sp BIGINT
);
COMMENT ON TABLE rule_counts IS 'Rules recounted on other corpora by `compare`.';
