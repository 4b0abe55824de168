-- What a `relation { R [...] }` scope can test. unit1 and unit2 are span1 and span2. Tense, mood,
-- person and number are those of the head's finite auxiliary or copula, or else of the head.
CREATE VIEW relation_attributes AS
WITH annotated AS (FROM relations WHERE source = 'annotated'),
words AS (FROM argument_words('annotated') WHERE span_head IN (node, governor)),
units AS (
    SELECT
        span,
        any_value(sentence) FILTER (node = span_head) AS sentence,
        any_value(upos) FILTER (node = span_head) AS upos,
        any_value(lemma) FILTER (node = span_head) AS lemma,
        any_value(rel) FILTER (node = span_head) AS rel,
        first(feats ORDER BY contains(feats, 'VerbForm=Fin') DESC, node = span_head DESC, node)
            FILTER (upos IN ('VERB', 'AUX') AND (node = span_head OR rel IN ('aux', 'cop'))) AS verb,
        coalesce(arg_min(upos, node) FILTER (
            governor = span_head AND rel IN ('nsubj', 'csubj', 'expl')), 'none') AS subject,
        CASE WHEN count(negation(node, governor, span_head, feats, lemma)) > 0 THEN 'yes' ELSE 'no'
            END AS negated,
        CASE WHEN bool_or(governor = span_head AND rel = 'obj') THEN 'yes' ELSE 'no' END AS object,
        CASE WHEN bool_or(governor = span_head AND rel = 'aux') THEN 'yes' ELSE 'no' END AS auxiliary
    FROM words GROUP BY span
)
SELECT
    r.corpus AS corpus, r.relation AS relation, r.label AS label, r.orig_label AS orig_label,
    r.core_label AS core_label, r.rel_type AS rel_type,
    CASE r.implicit WHEN true THEN 'yes' WHEN false THEN 'no' END AS implicit,
    r.direction AS direction, r.kind AS kind,
    CASE WHEN a.sentence = b.sentence THEN 'yes' ELSE 'no' END AS same_sentence,
    size_class(abs(a.sentence - b.sentence)) AS sentences_apart,
    a.upos AS unit1_upos, a.lemma AS unit1_lemma, a.rel AS unit1_rel,
    coalesce(feature(a.verb, 'VerbForm'), 'none') AS unit1_verbform,
    feature(a.verb, 'Tense') AS unit1_tense, feature(a.verb, 'Mood') AS unit1_mood,
    feature(a.verb, 'Person') AS unit1_person, feature(a.verb, 'Number') AS unit1_number,
    a.subject AS unit1_subject, a.object AS unit1_object, a.auxiliary AS unit1_auxiliary,
    a.negated AS unit1_negated, size_class(len(x.nodes)) AS unit1_size,
    b.upos AS unit2_upos, b.lemma AS unit2_lemma, b.rel AS unit2_rel,
    coalesce(feature(b.verb, 'VerbForm'), 'none') AS unit2_verbform,
    feature(b.verb, 'Tense') AS unit2_tense, feature(b.verb, 'Mood') AS unit2_mood,
    feature(b.verb, 'Person') AS unit2_person, feature(b.verb, 'Number') AS unit2_number,
    b.subject AS unit2_subject, b.object AS unit2_object, b.auxiliary AS unit2_auxiliary,
    b.negated AS unit2_negated, size_class(len(y.nodes)) AS unit2_size,
    y.head AS node, b.sentence AS sentence, c.corpus_id AS corpus_id
FROM annotated r
JOIN units a ON a.span = r.span1 JOIN spans x ON x.span = r.span1
JOIN units b ON b.span = r.span2 JOIN spans y ON y.span = r.span2
JOIN corpora c ON c.corpus = r.corpus;
COMMENT ON VIEW relation_attributes IS 'One row per annotated relation: what a `relation` scope can test.';

-- In a study of relations, an occurrence's node is the head of the second unit.
ALTER TABLE scope_matches ADD COLUMN relation BIGINT;

CREATE VIEW relation_occurrences AS
SELECT
    r.study AS study, r.corpus AS corpus, r.value AS value, m.occurrence AS occurrence, m.q AS q,
    m.relation AS relation, m.run AS run
FROM scope_matches AS m JOIN runs AS r USING (run) WHERE m.relation IS NOT NULL;
COMMENT ON VIEW relation_occurrences IS 'The relation behind each occurrence of a `relation` scope.';
