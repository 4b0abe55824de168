CREATE VIEW span_attributes AS
SELECT
    s.corpus AS corpus, s.span AS span, s.kind AS kind, s.label AS label, s.text AS text,
    s.lexicon AS lexicon, len(s.nodes) AS size,
    CASE WHEN s.discontinuous THEN 'yes' ELSE 'no' END AS discontinuous,
    s.nodes AS nodes, s.head AS node, s.sentence AS sentence, c.corpus_id AS corpus_id
FROM spans AS s JOIN corpora AS c ON c.corpus = s.corpus;
COMMENT ON VIEW span_attributes IS 'One row per span: what a request can test of a unit, a connective or an expression.';

CREATE VIEW relation_predictions AS
SELECT
    p.relation AS relation, p.experiment AS experiment, p.strategy AS strategy,
    p.predicted AS predicted,
    CASE p.predicted = p.gold WHEN true THEN 'yes' WHEN false THEN 'no' END AS correct,
    row_number() OVER (
        PARTITION BY p.relation ORDER BY s.accuracy DESC, p.strategy, p.seed, p.setting
    ) AS preference
FROM predictions AS p
LEFT JOIN (
    SELECT corpus, experiment, strategy, avg(accuracy) AS accuracy
    FROM scores WHERE tested_on <> 'mined' GROUP BY corpus, experiment, strategy
) AS s ON s.corpus = p.corpus AND s.experiment = p.experiment AND s.strategy = p.strategy
WHERE p.tested_on <> 'mined';
COMMENT ON VIEW relation_predictions IS 'Predictions as a request reads them: the most accurate system and the first seed come first.';
