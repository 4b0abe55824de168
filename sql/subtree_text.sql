-- The words of one subtree as the sentence spells them, with "…" where other words intervene.
-- Names start with an underscore, or they might hide a node of the request.
SELECT rtrim(string_agg(_gap || _piece, '' ORDER BY _id))
FROM (
    SELECT
        _word.id AS _id,
        CASE WHEN _word.id > lag(_word.id) OVER (ORDER BY _word.id) + 1 THEN '… ' ELSE '' END
            AS _gap,
        -- A multiword token is written whole if all its words are here.
        count(*) OVER (PARTITION BY _token.first_id) = _token.last_id - _token.first_id + 1
            AS _is_whole,
        CASE
            WHEN _is_whole AND _word.id > _token.first_id THEN ''
            WHEN _is_whole
                THEN _token.form || if(feature(_token.misc, 'SpaceAfter') = 'No', '', ' ')
            ELSE _word.form || if(feature(_word.misc, 'SpaceAfter') = 'No', '', ' ')
        END AS _piece
    FROM nodes AS _word
    LEFT JOIN multiword_tokens AS _token
        ON _token.sentence = _word.sentence AND _word.id BETWEEN _token.first_id AND _token.last_id
    WHERE _word.sentence = $sentence
        AND _word.preorder BETWEEN $preorder AND $preorder + $descendants
        AND _word.id > 0
) AS _words
