-- The complete subtrees of $smallest to $largest words among `words`, whose `governor` is NULL
-- where the edge is ignored. Equal subtrees get the same `shape`, a hash built from the leaves up.
-- What is summed is hashed twice, since a hash of several values ends in a mere XOR.
WITH RECURSIVE
placed AS MATERIALIZED (
    SELECT
        node, sentence, governor, word, is_head, (count(*) OVER family)::INTEGER AS siblings,
        if($keeps_order, hash(label, node < governor, row_number() OVER family), hash(label)) AS edge
    FROM words
    WINDOW family AS (
        PARTITION BY coalesce(governor, -node) ORDER BY node
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    )
),
-- A row is a finished subtree, or, with no `node`, some dependents that wait for their siblings.
grown(height, node, sentence, is_head, shape, size, governor, siblings, arrived, branches) AS (
    SELECT 1, node, sentence, is_head, word, 1, governor, siblings, 1, hash(hash(edge, word))
    FROM placed ANTI JOIN (SELECT governor AS node FROM placed) USING (node)
    WHERE $smallest = 1 OR (siblings < $largest AND governor IS NOT NULL)
    UNION ALL
    SELECT
        f.height + 1, p.node, p.sentence, p.is_head, hash(p.word, f.branches),
        if(p.node IS NULL, f.size, f.size + 1),
        if(p.node IS NULL, f.governor, p.governor),
        if(p.node IS NULL, f.siblings, p.siblings),
        if(p.node IS NULL, f.arrived, 1),
        if(p.node IS NULL, f.branches, hash(hash(p.edge, hash(p.word, f.branches))))
    FROM (
        SELECT
            governor, min(height) AS height, min(siblings) AS siblings,
            sum(arrived)::INTEGER AS arrived, sum(size)::INTEGER AS size,
            (sum(branches) & 18446744073709551615)::UBIGINT AS branches
        FROM grown
        WHERE governor IS NOT NULL AND siblings < $largest AND height < $largest
        GROUP BY governor
    ) AS f
    LEFT JOIN placed AS p ON p.node = if(f.arrived = f.siblings, f.governor, NULL)
    -- A sibling that is still to come is taller than any that has arrived.
    WHERE f.size + (f.siblings - f.arrived) * (f.height + 1) < $largest
        AND (p.node IS NOT NULL OR f.arrived < f.siblings)
)
SELECT sentence, node, shape FROM grown WHERE is_head AND size >= $smallest
