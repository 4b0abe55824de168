-- Lists the metadata of a corpus. The reader counts the rest of its inventory.
INSERT INTO inventory
WITH entries AS NOT MATERIALIZED (
    SELECT sentence, unnest(map_keys(metadata)) AS name, unnest(map_values(metadata)) AS value
    FROM sentences WHERE corpus_id = $corpus_id
), unlisted AS (
    -- The first sentences show most keys that have too many values, and spare grouping all texts.
    SELECT name FROM entries
    WHERE sentence < (SELECT min(sentence) + 1000 FROM sentences WHERE corpus_id = $corpus_id)
    GROUP BY name HAVING count(DISTINCT value) > 100
), counted AS (
    SELECT name, CASE WHEN name NOT IN (FROM unlisted) THEN value END AS value, count(*) AS n
    FROM entries GROUP BY ALL
)
SELECT $corpus, 'meta', name, CASE WHEN different <= 100 THEN value END AS listed_value, sum(n)
FROM (SELECT *, count(*) OVER (PARTITION BY name) AS different FROM counted)
GROUP BY ALL
ORDER BY ALL;
