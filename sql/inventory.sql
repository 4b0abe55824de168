-- Lists what a newly loaded corpus uses, for warnings and completion.
INSERT INTO inventory
WITH bundles AS (
    SELECT 'feats' AS kind, feats AS bundle, count(*) AS n
    FROM nodes WHERE corpus_id = $corpus_id GROUP BY ALL
    UNION ALL
    SELECT 'misc', misc, count(*) FROM nodes WHERE corpus_id = $corpus_id GROUP BY ALL
), items AS (
    SELECT kind, unnest(string_split(bundle, '|')) AS item, n FROM bundles
), labels AS (
    SELECT
        CASE WHEN enhanced IS NULL THEN 'edge' ELSE 'enhanced' END AS kind,
        deprel AS label, rel AS "1", subrel AS "2", subsem, deep, type, enhanced, count(*) AS n
    FROM graph_edges WHERE corpus_id = $corpus_id GROUP BY ALL
), tags AS (
    SELECT upos, xpos, count(*) AS n FROM nodes WHERE corpus_id = $corpus_id GROUP BY ALL
), used AS (
    SELECT
        kind,
        replace(replace(split_part(item, '=', 1), '[', '__'), ']', '') AS name,
        substr(item, strpos(item, '=') + 1) AS value,
        n
    FROM items WHERE item LIKE '_%=_%'
    UNION ALL
    SELECT kind, name, value, n
    FROM labels UNPIVOT (value FOR name IN (label, "1", "2", subsem, deep, type, enhanced))
    UNION ALL
    SELECT 'tag', name, value, n FROM tags UNPIVOT (value FOR name IN (upos, xpos))
), counted AS (
    SELECT kind, name, value, sum(n) AS n FROM used GROUP BY ALL
), sizes AS (
    SELECT kind, name, kind <> 'misc' OR count(*) <= 100 AS listed
    FROM counted GROUP BY kind, name
)
SELECT $corpus, kind, name, CASE WHEN listed THEN value END AS listed_value, sum(n)
FROM counted JOIN sizes USING (kind, name)
GROUP BY ALL
ORDER BY ALL;
