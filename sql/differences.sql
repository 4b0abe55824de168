-- The gold words of sentences $first to $last that the other annotation lacks or treats otherwise.
-- The tests named after a measure are those of UD's evaluation.
WITH runs AS MATERIALIZED (
    FROM aligned_runs WHERE gold BETWEEN $first_node AND $last_node
), pairs AS MATERIALIZED (
    SELECT unnest(range(gold, gold + n)) AS node, unnest(range(other, other + n)) AS other FROM runs
), compared AS (
    SELECT
        g.sentence, g.node, pair.other,
        pair.other IS NULL AS words,
        g.upos IS DISTINCT FROM o.upos AS upos,
        g.xpos IS DISTINCT FROM o.xpos AS xpos,
        g.lemma IS NOT NULL AND g.lemma IS DISTINCT FROM o.lemma AS lemmas,
        CASE WHEN g.feats IS NOT DISTINCT FROM o.feats THEN false ELSE
            list_sort(string_split(coalesce(g.feats, ''), '|'))
            <> list_sort(string_split(coalesce(o.feats, ''), '|'))
        END AS features,
        CASE WHEN g.feats IS NOT DISTINCT FROM o.feats THEN false ELSE
            list_sort(regexp_extract_all(coalesce(g.feats, ''), $universal, 1))
            <> list_sort(regexp_extract_all(coalesce(o.feats, ''), $universal, 1))
        END AS ufeats,
        CASE WHEN g.head > 0 THEN NOT coalesce(above.other = o.governor, false)
            ELSE g.head IS DISTINCT FROM o.head
        END AS uas,
        uas OR split_part(g.deprel, ':', 1) IS DISTINCT FROM split_part(o.deprel, ':', 1) AS las,
        g.deprel IS DISTINCT FROM o.deprel AS labels,
        uas OR labels AS full_las
    FROM nodes AS g
    LEFT JOIN pairs AS pair USING (node)
    LEFT JOIN pairs AS above ON above.node = g.governor
    LEFT JOIN (FROM nodes WHERE node BETWEEN $first_other AND $last_other) AS o
        ON o.node = pair.other
    WHERE g.sentence BETWEEN $first AND $last AND g.id > 0
        AND g.sentence IN (SELECT sentence FROM aligned_sentences WHERE is_gold)
)
FROM compared WHERE words OR upos OR xpos OR lemmas OR features OR full_las
