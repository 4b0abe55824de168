-- Some sentences as they were read, each with its closing blank line.
-- A sentence whose columns differ from those of the one before it gets a header.
WITH chosen AS (
    SELECT
        sentence, comments, verbatim, header,
        header IS DISTINCT FROM lag(header) OVER (ORDER BY sentence)
            AND NOT regexp_matches(coalesce(comments, ''), '(?m)^#[\t\pZ]*global[.]columns')
            AS needs_header
    FROM sentences
    WHERE sentence BETWEEN $first AND $last AND sentence IN (SELECT unnest($sentences))
), lines AS (
    SELECT
        sentence,
        2 * position AS place,
        concat_ws(
            chr(9), coalesce(id::VARCHAR, empty_id), form, coalesce(lemma, '_'),
            coalesce(upos, '_'), coalesce(xpos, '_'), coalesce(feats, '_'),
            coalesce(head::VARCHAR, '_'), coalesce(deprel, '_'), coalesce(deps, '_'),
            coalesce(misc, '_')
        ) AS line
    FROM nodes
    WHERE sentence BETWEEN $first AND $last AND position > 0
    UNION ALL
    SELECT sentence, 2 * position - 1, line FROM multiword_tokens
    WHERE sentence BETWEEN $first AND $last
), bodies AS (
    SELECT sentence, string_agg(line, chr(10) ORDER BY place) AS body
    FROM lines SEMI JOIN chosen USING (sentence)
    GROUP BY sentence
)
SELECT
    concat_ws(
        chr(10),
        CASE WHEN needs_header THEN coalesce(
            header, '# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC'
        ) END,
        coalesce(verbatim, concat_ws(chr(10), comments, body)),
        chr(10)
    )
FROM chosen JOIN bodies USING (sentence)
ORDER BY sentence;
