-- A row for each thing that differs in a word of `differences`: its layer and the two values.
WITH both_words AS MATERIALIZED (
    SELECT
        d AS differs, d.sentence, d.node, g, o,
        if(g.head = 0, 'ROOT', g_head.upos) AS g_head, if(o.head = 0, 'ROOT', o_head.upos) AS o_head,
        g_head.form AS g_governor, o_head.form AS o_governor
    FROM differences AS d
    JOIN (SELECT node, id, form, lemma, upos, xpos, feats, head, governor, deprel FROM nodes) AS g
        USING (node)
    LEFT JOIN (SELECT node, lemma, upos, xpos, feats, head, governor, deprel FROM nodes) AS o
        ON o.node = d.other
    LEFT JOIN nodes AS g_head ON g_head.node = if(d.uas, g.governor, NULL)
    LEFT JOIN nodes AS o_head ON o_head.node = if(d.uas, o.governor, NULL)
), items AS (
    SELECT *, unnest(list_filter([
        if(differs.words, ['word', g.form, 'cut otherwise'], NULL),
        if(differs.upos, ['upos', g.upos, o.upos], NULL),
        if(differs.xpos, ['xpos', g.xpos, o.xpos], NULL),
        if(differs.lemmas, ['lemma', g.lemma, o.lemma], NULL),
        if(differs.labels, ['deprel', g.deprel, o.deprel], NULL),
        if(differs.uas, [
            'head',
            concat(coalesce(g_head, '_'), ' >', coalesce(g.deprel, '_')),
            concat(coalesce(o_head, '_'), ' >', coalesce(o.deprel, '_'))
        ], NULL)
    ], lambda item: item IS NOT NULL AND (item[1] = 'word') = differs.words)) AS item
    FROM both_words
    UNION ALL
    SELECT * EXCLUDE (name, g_feats, o_feats), ['feats', name || '=' || g_feats[name], name || '=' || o_feats[name]]
    FROM (
        SELECT *, bundle_map(g.feats) AS g_feats, bundle_map(o.feats) AS o_feats,
            unnest(list_distinct(regexp_extract_all(concat_ws('|', g.feats, o.feats), '([^|=]+)=', 1))) AS name
        FROM both_words WHERE differs.features AND NOT differs.words
    )
    WHERE g_feats[name] IS DISTINCT FROM o_feats[name]
)
SELECT
    sentence, node, differs, g.id, g.form, item[1] AS layer,
    coalesce(item[2], '_') AS gold, coalesce(item[3], '_') AS other,
    if(g.head = 0, 'ROOT', g_governor) AS gold_governor,
    if(o.head = 0, 'ROOT', o_governor) AS other_governor
FROM items
