-- Stores the multiword expressions of PARSEME's column as spans, in corpora that have none yet.
CREATE TEMPORARY TABLE new_expressions AS
WITH marks AS (
    SELECT
        corpus, sentence, node, form, governor, descendants,
        unnest(string_split(regexp_extract(misc, '(?:^|[|])PARSEME:MWE=([^|]*)', 1), ';')) AS mark
    FROM nodes JOIN corpora USING (corpus_id)
    WHERE expressions = 0 AND misc LIKE '%PARSEME:MWE=%' AND misc NOT LIKE '%PARSEME:MWE=*%'
        AND corpus IN (SELECT corpus FROM inventory WHERE name = 'PARSEME:MWE')
), found AS (
    SELECT
        corpus, sentence, try_cast(split_part(mark, ':', 1) AS INTEGER) AS number,
        list(node ORDER BY node) AS nodes, first(node ORDER BY descendants DESC, node) AS head,
        list(form ORDER BY node) AS forms,
        max(nullif(regexp_extract(mark, ':(.*)', 1), '')) AS label
    FROM marks GROUP BY ALL
)
SELECT
    corpus,
    row_number() OVER (ORDER BY sentence, number) - 1
        + coalesce((SELECT next FROM counters WHERE name = 'span'), 1) AS span,
    'expression' AS kind, document, sentence, sentence AS last_sentence, nodes, head,
    nodes[-1] - nodes[1] >= len(nodes) AS discontinuous,
    array_to_string(list_transform(forms, lambda form, i:
        if(i > 1 AND nodes[i] - nodes[i - 1] > 1, '<*> ', '') || form), ' ') AS text,
    label
FROM found JOIN sentences USING (corpus, sentence) WHERE number IS NOT NULL;

INSERT INTO spans BY NAME FROM new_expressions ORDER BY span;
DELETE FROM counters WHERE name = 'span' AND EXISTS (FROM new_expressions);
INSERT INTO counters SELECT 'span', max(span) + 1 FROM new_expressions HAVING count(*) > 0;
UPDATE corpora SET expressions = n
FROM (SELECT corpus AS name, count(*) AS n FROM new_expressions GROUP BY corpus) WHERE corpus = name;
INSERT INTO inventory
SELECT corpus, 'expression', 'label', label, count(*) FROM new_expressions WHERE label IS NOT NULL GROUP BY ALL
UNION ALL SELECT corpus, 'expression', 'parseme', 'MWE', count(*) FROM new_expressions GROUP BY ALL;
DROP TABLE temp.new_expressions;
