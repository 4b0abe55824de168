-- A row for each thing that differs in a word of `chosen`, which has rows of `differences`.
-- `gold` and `other` name the kind of confusion, and `was` and `is_now` what this word has.
WITH aligned AS NOT MATERIALIZED (
    FROM chosen WHERE NOT words
), bundles AS (
    SELECT DISTINCT g_feats, o_feats FROM aligned WHERE features
), changes AS (
    SELECT
        g_feats, o_feats,
        max(item) FILTER (is_gold) AS gold, max(item) FILTER (NOT is_gold) AS other
    FROM (
        SELECT *, true AS is_gold, unnest(string_split(g_feats, '|')) AS item FROM bundles
        UNION ALL
        SELECT *, false, unnest(string_split(o_feats, '|')) FROM bundles
    )
    WHERE item <> ''
    GROUP BY g_feats, o_feats, split_part(item, '=', 1)
    HAVING gold IS DISTINCT FROM other
), items(sentence, node, id, form, layer, gold, other, was, is_now) AS (
    SELECT sentence, node, id, form, 'word', form, 'cut otherwise', NULL, NULL
    FROM chosen WHERE words
    UNION ALL
    SELECT sentence, node, id, form, 'upos', g_upos, o_upos, NULL, NULL FROM aligned WHERE tags
    UNION ALL
    SELECT sentence, node, id, form, 'xpos', g_xpos, o_xpos, NULL, NULL FROM aligned WHERE xtags
    UNION ALL
    SELECT sentence, node, id, form, 'lemma', g_lemma, o_lemma, NULL, NULL FROM aligned WHERE lemmas
    UNION ALL
    SELECT sentence, node, id, form, 'deprel', g_deprel, o_deprel, NULL, NULL
    FROM aligned WHERE labels
    UNION ALL
    SELECT sentence, node, id, form, 'feats', gold, other, NULL, NULL
    FROM aligned JOIN changes USING (g_feats, o_feats)
    UNION ALL
    SELECT
        d.sentence, d.node, d.id, d.form, 'head',
        concat(if(g.id = 0, 'ROOT', coalesce(g.upos, '_')), ' >', coalesce(g_deprel, '_')),
        concat(if(o.id = 0, 'ROOT', coalesce(o.upos, '_')), ' >', coalesce(o_deprel, '_')),
        if(g.id = 0, 'ROOT', coalesce(g.form, '_')), if(o.id = 0, 'ROOT', coalesce(o.form, '_'))
    FROM (FROM aligned WHERE uas) AS d
    LEFT JOIN nodes AS g ON g.node = g_governor
    LEFT JOIN nodes AS o ON o.node = o_governor
)
SELECT * REPLACE (
    coalesce(gold, '_') AS gold, coalesce(other, '_') AS other,
    coalesce(was, gold, '_') AS was, coalesce(is_now, other, '_') AS is_now
)
FROM items
