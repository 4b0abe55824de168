-- The gold words of sentences $first to $last that the other annotation lacks or treats otherwise.
-- The tests named after a measure are those of UD's evaluation.
WITH pairs AS MATERIALIZED (
    SELECT unnest(range(gold, gold + n)) AS node, unnest(range(other, other + n)) AS other
    FROM aligned_runs WHERE gold BETWEEN $first_node AND $last_node
), unlike AS MATERIALIZED (
    SELECT
        g.sentence, g.node, g.id, g.form, pair.other IS NULL AS words,
        g.upos AS g_upos, g.xpos AS g_xpos, g.lemma AS g_lemma, g.deprel AS g_deprel,
        o.upos AS o_upos, o.xpos AS o_xpos, o.lemma AS o_lemma, o.deprel AS o_deprel,
        coalesce(g.feats, '') AS g_feats, g.governor AS g_governor,
        coalesce(o.feats, '') AS o_feats, o.governor AS o_governor,
        g.upos IS DISTINCT FROM o.upos AS tags,
        g.xpos IS DISTINCT FROM o.xpos AS xtags,
        g.lemma IS NOT NULL AND g.lemma IS DISTINCT FROM o.lemma AS lemmas,
        g.deprel IS DISTINCT FROM o.deprel AS labels,
        CASE WHEN g.head > 0 THEN NOT coalesce(above.other = o.governor, false)
            ELSE g.head IS DISTINCT FROM o.head
        END AS uas
    FROM nodes AS g
    LEFT JOIN pairs AS pair USING (node)
    LEFT JOIN pairs AS above ON above.node = g.governor
    LEFT JOIN (FROM nodes WHERE node BETWEEN $first_other AND $last_other) AS o
        ON o.node = pair.other
    WHERE g.sentence BETWEEN $first AND $last AND g.id > 0
        AND g.sentence IN (SELECT sentence FROM aligned_sentences WHERE is_gold)
        AND (words OR tags OR xtags OR lemmas OR labels OR uas OR g_feats <> o_feats)
), changed AS MATERIALIZED (
    SELECT DISTINCT g_feats, o_feats FROM unlike WHERE g_feats <> o_feats
), bundles AS MATERIALIZED (
    SELECT
        feats, list_sort(string_split(feats, '|')) AS every,
        list_sort(regexp_extract_all(feats, $universal, 1)) AS universal
    FROM (SELECT g_feats AS feats FROM changed UNION SELECT o_feats FROM changed)
), compared AS (
    SELECT g_feats, o_feats, g.every <> o.every AS features, g.universal <> o.universal AS ufeats
    FROM changed
    JOIN bundles AS g ON g.feats = g_feats JOIN bundles AS o ON o.feats = o_feats
)
SELECT
    unlike.*, coalesce(features, false) AS features, coalesce(ufeats, false) AS ufeats,
    uas OR labels AS full_las,
    uas OR split_part(g_deprel, ':', 1) IS DISTINCT FROM split_part(o_deprel, ':', 1) AS las
FROM unlike LEFT JOIN compared USING (g_feats, o_feats)
