-- The words and empty nodes of some sentences, with what it takes to show them as text.
SELECT
    n.sentence, n.node, n.id, n.form, n.lemma, n.upos, n.feats, n.head, n.deprel,
    feature(n.misc, 'SpaceAfter') IS NOT DISTINCT FROM 'No',
    m.form, m.last_id - m.first_id + 1, feature(m.misc, 'SpaceAfter') = 'No'
FROM nodes AS n
LEFT JOIN multiword_tokens AS m ON m.sentence = n.sentence AND m.first_id = n.id
WHERE n.sentence BETWEEN $first AND $last
    AND n.sentence IN (SELECT unnest($sentences))
    AND n.position > 0
ORDER BY n.sentence, n.position;
