-- Lists the metadata of a corpus. The reader counts the rest of its inventory.
INSERT INTO inventory
SELECT $corpus, 'meta', name, CASE WHEN different <= 100 THEN value END AS listed_value, sum(n)
FROM (
    SELECT name, value, count(*) AS n, count(*) OVER (PARTITION BY name) AS different
    FROM (
        SELECT unnest(map_keys(metadata)) AS name, unnest(map_values(metadata)) AS value
        FROM sentences WHERE corpus_id = $corpus_id
    )
    GROUP BY name, value
)
GROUP BY ALL
ORDER BY ALL;
