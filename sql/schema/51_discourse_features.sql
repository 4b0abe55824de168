-- Features of discourse relations, in long form: relation, feature, value.
--
-- Each macro takes the name of a table with the columns of `relations`. None reads a label.
-- arg1 is the governing span and arg2 the dependent one, whatever their order in the text.
-- DuckDB 1.4.1 cannot read a WITH in a stored macro, so such a body is stored as text.

CREATE MACRO relation_arguments(pairs) AS TABLE
SELECT r.relation, r.source, r.masked,
       CASE WHEN (side = 1) = (r.direction IS DISTINCT FROM 'backward') THEN 'arg1' ELSE 'arg2' END
           AS argument,
       CASE side WHEN 1 THEN r.span1 ELSE r.span2 END AS span
FROM query_table(pairs) r, (VALUES (1), (2)) sides(side);

-- Masked words keep their tags and lose their spelling.
CREATE MACRO argument_words(pairs) AS TABLE
SELECT w.span, w.head AS span_head, n.node, n.sentence, n.governor, n.upos, n.xpos, n.feats,
       n.deprel, n.rel,
       CASE WHEN NOT w.masked THEN lower(n.form) END AS form,
       CASE WHEN NOT w.masked THEN lower(coalesce(nullif(n.lemma, '_'), n.form)) END AS lemma
FROM (
    SELECT s.span, s.head, a.masked, unnest(s.nodes) AS node
    FROM (SELECT DISTINCT span, masked FROM relation_arguments(pairs)) a JOIN spans s USING (span)
) w JOIN nodes n USING (node);

-- How a row of argument_words negates its unit, if it does: 'head' for a negative head, or the
-- lemma of a negative dependent. Parsers often leave the commonest negations without a feature.
CREATE MACRO negation(node, governor, span_head, feats, lemma) AS CASE
    WHEN node = span_head AND regexp_matches(feats, '(Polarity|PronType)=Neg') THEN 'head'
    WHEN governor = span_head AND (regexp_matches(feats, '(Polarity|PronType)=Neg')
        OR lemma IN ('ne', 'pas', 'jamais', 'rien', 'guère', 'nullement', 'not', 'never'))
    THEN coalesce(lemma, 'masked')
END;

-- Section 4 of Braud and Denis (2013), on UD trees. Only dependents inside an argument count, so
-- a removed connective and the clause that it introduced leave no mark on the other's head.
CREATE MACRO paper_features(pairs) AS TABLE FROM query(format($$
WITH arguments AS MATERIALIZED (FROM relation_arguments('{0}')),
words AS MATERIALIZED (FROM argument_words('{0}')),
heads AS MATERIALIZED (
    SELECT span, node, sentence, upos, upos IN ('VERB', 'AUX') AS verbal,
           CASE WHEN xpos NOT IN ('_', upos) THEN xpos
                ELSE concat_ws('-', upos, feature(feats, 'VerbForm'), feature(feats, 'Mood'))
           END AS tag,
           feature(feats, 'Tense') AS tense, feature(feats, 'Person') AS person,
           feature(feats, 'Number') AS number, feature(feats, 'Gender') AS gender
    FROM words WHERE node = span_head
),
children AS MATERIALIZED (FROM words WHERE governor = span_head),
prepositions AS MATERIALIZED (
    SELECT span, governor AS node, bool_or(lemma IN ('par', 'by')) AS agentive
    FROM words WHERE upos = 'ADP' AND rel IN ('case', 'mark') GROUP BY ALL
),
dependents AS MATERIALIZED (
    SELECT w.span, g.role, w.upos, w.deprel, p.agentive,
           CASE WHEN p.node IS NULL THEN 'modifier' ELSE 'prepositional' END AS kind
    FROM (
        SELECT span, node, 'head' AS role FROM heads
        UNION ALL
        SELECT span, node, CASE rel WHEN 'obj' THEN 'object' ELSE 'subject' END
        FROM children WHERE rel IN ('nsubj', 'csubj', 'obj')
    ) g
    JOIN words w ON w.span = g.span AND w.governor = g.node
    LEFT JOIN prepositions p ON p.span = w.span AND p.node = w.node
    WHERE w.rel IN ('advmod', 'amod', 'nmod', 'obl', 'acl', 'advcl', 'appos', 'nummod')
       OR p.node IS NOT NULL
),
flags AS (
    SELECT span, unnest([
        'head.upos=' || upos, 'head.tag=' || tag, 'head.number=' || number,
        CASE WHEN verbal THEN 'head.tense=' || tense END,
        CASE WHEN verbal THEN 'head.person=' || person END,
        CASE WHEN NOT verbal THEN 'head.gender=' || gender END
    ]) AS feature FROM heads
    UNION ALL
    SELECT span, unnest([
        'aux.tense=' || feature(feats, 'Tense'), 'aux.person=' || feature(feats, 'Person'),
        'aux.number=' || feature(feats, 'Number')
    ]) FROM children WHERE rel IN ('aux', 'cop')
    UNION ALL
    SELECT span, 'negation=' || negation(node, governor, span_head, feats, lemma) FROM words
    WHERE lemma IS NOT NULL
    UNION ALL
    SELECT span, 'object' FROM children WHERE rel = 'obj'
    UNION ALL
    SELECT span, unnest([
        role || '.' || kind, role || '.' || kind || '=' || upos,
        CASE WHEN role = 'head' AND (agentive OR deprel = 'obl:agent') THEN 'agent' END
    ]) FROM dependents
),
counts AS (
    SELECT span, CASE
        WHEN rel IN ('fixed', 'flat', 'compound') THEN NULL
        WHEN upos IN ('NOUN', 'PROPN', 'PRON') THEN 'phrases.nominal'
        WHEN upos = 'VERB' OR rel = 'cop' THEN 'phrases.verbal'
        WHEN upos = 'ADP' THEN 'phrases.prepositional'
        WHEN upos = 'ADJ' THEN 'phrases.adjectival'
        WHEN upos = 'ADV' THEN 'phrases.adverbial'
    END AS feature FROM words
    UNION ALL
    SELECT span, 'aux.lemma=' || lemma FROM children WHERE rel IN ('aux', 'cop')
),
of_spans AS (
    SELECT DISTINCT span, feature, 1.0::DOUBLE AS value FROM flags WHERE feature IS NOT NULL
    UNION ALL
    SELECT span, feature, ln(1 + count(*)) FROM counts WHERE feature IS NOT NULL GROUP BY ALL
),
lemmas AS (
    SELECT relation, count(DISTINCT argument) = 2 AS shared,
           bool_or(upos IN ('NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV')) AS open
    FROM arguments JOIN words USING (span)
    WHERE upos IS DISTINCT FROM 'PUNCT' AND lemma IS NOT NULL GROUP BY relation, lemma
),
of_pairs AS (
    SELECT relation, unnest(['overlap.lemmas', 'overlap.open_class']) AS feature,
           unnest([avg(shared::INT), avg(shared::INT) FILTER (open)]) AS value
    FROM lemmas GROUP BY relation
    UNION ALL
    SELECT x.relation, unnest([
        CASE WHEN a.sentence = b.sentence THEN 'intra_sentential' ELSE 'inter_sentential' END,
        CASE WHEN a.verbal AND b.verbal THEN 'tenses=' || a.tense || '+' || b.tense END,
        'numbers=' || a.number || '+' || b.number
    ]), 1
    FROM arguments x JOIN arguments y ON y.relation = x.relation AND y.argument = 'arg2'
    JOIN heads a ON a.span = x.span JOIN heads b ON b.span = y.span
    WHERE x.argument = 'arg1'
)
SELECT relation, argument || '.' || feature AS feature, value
FROM arguments JOIN of_spans USING (span)
UNION ALL
SELECT relation, feature, value FROM of_pairs WHERE feature IS NOT NULL AND value > 0
$$, pairs));

CREATE MACRO size_class(n) AS
    CASE WHEN n < 3 THEN n::VARCHAR WHEN n < 5 THEN '3-4' WHEN n < 9 THEN '5-8'
         WHEN n < 17 THEN '9-16' WHEN n < 33 THEN '17-32' ELSE '33+' END;

-- What the rich set adds. A mined example gets nothing that depends on where its connective stood
-- or on how the parser attached the clause to it.
CREATE MACRO rich_features(pairs) AS TABLE FROM query(format($$
WITH arguments AS MATERIALIZED (FROM relation_arguments('{0}')),
words AS MATERIALIZED (FROM argument_words('{0}')),
outlines AS MATERIALIZED (
    SELECT span, count(*) AS size, min(node) AS first, max(node) AS last,
           list(form ORDER BY node) AS forms, list(upos ORDER BY node) AS tags,
           any_value(lemma) FILTER (node = span_head) AS lemma,
           any_value(upos) FILTER (node = span_head) AS upos,
           any_value(rel) FILTER (node = span_head) AS rel,
           any_value(governor) FILTER (node = span_head) AS governor,
           any_value(sentence) FILTER (node = span_head) AS sentence,
           list(node) AS nodes,
           coalesce(arg_min(feature(feats, 'Tense') || '-' || feature(feats, 'Mood'), node),
                    arg_min(feature(feats, 'VerbForm'), node), 'none') AS verb,
           arg_min(CASE WHEN upos = 'PRON' THEN lemma ELSE upos END, node)
               FILTER (rel IN ('nsubj', 'expl')) AS subject,
           arg_min(lemma, node) FILTER (rel IN ('nsubj', 'expl')) AS subject_lemma
    FROM words GROUP BY span
),
units AS MATERIALIZED (
    SELECT span, discontinuous, rank() OVER document AS place,
           sentence IS DISTINCT FROM lag(sentence) OVER document AS opens,
           last_sentence IS DISTINCT FROM lead(sentence) OVER document AS closes
    FROM spans
    WHERE kind IN ('unit', 'sentence', 'predicted')
      AND corpus IN (SELECT corpus FROM query_table('{0}'))
    WINDOW document AS (PARTITION BY corpus, document, kind, predicted_by ORDER BY nodes)
),
of_arguments AS (
    SELECT relation, argument, unnest([
        'first=' || forms[1], 'first_two=' || forms[1] || ' ' || forms[2], 'last=' || forms[-1],
        'first.upos=' || tags[1], 'first_two.upos=' || tags[1] || ' ' || tags[2],
        'last.upos=' || tags[-1], 'head.lemma=' || lemma, 'size=' || size_class(size),
        'verb=' || verb, 'subject=' || coalesce(subject, 'none'),
        CASE WHEN source <> 'mined' THEN 'head.rel=' || rel END,
        CASE WHEN discontinuous THEN 'discontinuous' END,
        CASE WHEN place = 1 THEN 'opens_document' END,
        'in_sentence=' || opens || '+' || closes
    ]) AS feature, 1.0::DOUBLE AS value
    FROM arguments JOIN outlines USING (span) LEFT JOIN units USING (span)
    UNION ALL
    SELECT DISTINCT relation, argument, 'lemma=' || lemma, 0.5
    FROM arguments JOIN words USING (span)
),
of_pairs AS (
    SELECT r.relation, unnest([
        CASE WHEN r.source <> 'mined' THEN 'direction=' || r.direction END,
        'genre=' || nullif(regexp_extract(r.document, '^(?:GUM_)?\pL+'), ''),
        'sentences_apart=' || size_class(abs(a.sentence - b.sentence)),
        'units_apart=' || size_class(abs(u.place - v.place)),
        'verbs=' || a.verb || '+' || b.verb, 'heads=' || a.upos || '+' || b.upos,
        'firsts=' || a.tags[1] || '+' || b.tags[1],
        CASE WHEN a.forms[1] = b.forms[1] THEN 'same_first_word' END,
        CASE WHEN a.lemma = b.lemma THEN 'same_head' END,
        CASE WHEN a.subject_lemma = b.subject_lemma THEN 'same_subject' END,
        CASE WHEN r.source = 'mined' THEN NULL
             WHEN list_contains(a.nodes, b.governor) THEN 'arg2_attached=' || b.rel
             WHEN list_contains(b.nodes, a.governor) THEN 'arg1_attached=' || a.rel
             WHEN a.governor = b.governor AND a.rel <> 'root' THEN 'sisters' END,
        CASE WHEN a.first < b.first AND b.last < a.last THEN 'arg2_inside' END,
        'in_sentence=' || concat_ws('+', u.opens, u.closes, v.opens, v.closes) || '+'
            || (a.sentence = b.sentence AND u.place > 0)
    ]) AS feature
    FROM query_table('{0}') r
    JOIN outlines a ON a.span = CASE r.direction WHEN 'backward' THEN r.span2 ELSE r.span1 END
    JOIN outlines b ON b.span = CASE r.direction WHEN 'backward' THEN r.span1 ELSE r.span2 END
    LEFT JOIN units u ON u.span = a.span LEFT JOIN units v ON v.span = b.span
)
SELECT relation, argument || '.' || feature AS feature, value
FROM of_arguments WHERE feature IS NOT NULL
UNION ALL
SELECT relation, feature, 1 FROM of_pairs WHERE feature IS NOT NULL
$$, pairs));

-- The connectives that lie wholly inside an argument, for each lexicon projected.
CREATE MACRO argument_connectives(pairs) AS TABLE
SELECT a.relation, a.span, a.argument, c.lexicon, c.label AS form, c.nodes[1] = w.first AS opens
FROM relation_arguments(pairs) a
JOIN (SELECT span, nodes, nodes[1] AS first, unnest(nodes) AS node FROM spans
      WHERE span IN (SELECT span FROM relation_arguments(pairs))) w USING (span)
JOIN spans c ON c.kind = 'connective' AND c.lexicon IS NOT NULL AND c.nodes[1] = w.node
WHERE list_contains(w.nodes, c.nodes[-1]) AND a.source <> 'mined' AND NOT a.masked;

CREATE MACRO connective_features(pairs) AS TABLE
SELECT DISTINCT relation, lexicon, feature, 1.0::DOUBLE AS value
FROM (
    SELECT a.relation, a.lexicon, unnest([
        argument || '.connective=' || a.form,
        CASE WHEN opens THEN argument || '.opening_sense=' || coalesce(c.core_label, c.sense) END,
        argument || '.sense=' || coalesce(c.core_label, c.sense)
    ]) AS feature
    FROM argument_connectives(pairs) a JOIN connectives c USING (lexicon, form)
) WHERE feature IS NOT NULL;

-- The rich set is every row; the paper's is those with feature_set = 'paper'.
CREATE VIEW relation_features AS
SELECT r.corpus AS corpus, f.relation AS relation, f.feature_set AS feature_set,
       f.lexicon AS lexicon, f.feature AS feature, f.value AS value
FROM (
    SELECT *, 'paper' AS feature_set FROM paper_features('relations')
    UNION ALL BY NAME
    SELECT *, 'rich' AS feature_set FROM rich_features('relations')
    UNION ALL BY NAME
    SELECT *, 'rich' AS feature_set FROM connective_features('relations')
) f JOIN relations r USING (relation);
COMMENT ON VIEW relation_features IS 'One row per relation and feature that its classifiers read.';
