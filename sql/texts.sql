-- Some sentences as the pieces of their text: tabs part the words, and a line end stands for a space.
WITH chosen AS MATERIALIZED (SELECT unnest(string_split($sentences, ' '))::BIGINT AS sentence)
SELECT sentence, corpus, sent_id, anchor, coalesce(pieces, ''), tokens
FROM (FROM sentences WHERE sentence BETWEEN $first AND $last)
SEMI JOIN chosen USING (sentence)
LEFT JOIN (
    SELECT sentence, string_agg(piece, chr(9) ORDER BY id) AS pieces
    FROM (
        SELECT sentence, id, form || if(feature(misc, 'SpaceAfter') = 'No', '', chr(10)) AS piece
        FROM nodes WHERE sentence BETWEEN $first AND $last AND id > 0
    ) SEMI JOIN chosen USING (sentence)
    GROUP BY sentence
) USING (sentence)
LEFT JOIN (
    SELECT sentence, list((
        first_id - 1, last_id, form || if(feature(misc, 'SpaceAfter') = 'No', '', chr(10))
    )) AS tokens
    FROM multiword_tokens SEMI JOIN chosen USING (sentence)
    WHERE sentence BETWEEN $first AND $last
    GROUP BY sentence
) USING (sentence);
