-- Discourse units and relations, over the same words as the treebank tables.

-- Owned by: corpus, lexicon, predicted_by
CREATE TABLE spans (
    corpus VARCHAR NOT NULL,
    span BIGINT NOT NULL,
    -- unit, connective, argument (of a mined example), sentence (paired for a prediction), and
    -- from RST files segment, group and signal. A model finds predicted (a unit), predicted
    -- segment (a unit, or one part of it) and predicted connective.
    kind VARCHAR NOT NULL,
    document VARCHAR,
    sentence BIGINT,            -- of its first word
    last_sentence BIGINT,
    nodes BIGINT[] NOT NULL,    -- its words, as tokens.node, in order; gaps are allowed
    head BIGINT,                -- the word that governs most of it
    discontinuous BOOLEAN NOT NULL,
    text VARCHAR,               -- <*> stands for a gap
    label VARCHAR,              -- a connective's form, a signal's type, an RST node's id
    lexicon VARCHAR,            -- that found a connective; NULL if the corpus marks it
    relation BIGINT,            -- that a signal signals
    predicted_by VARCHAR        -- the experiment that found it
);

-- Owned by: corpus, predicted_by
CREATE TABLE relations (
    corpus VARCHAR NOT NULL,
    relation BIGINT NOT NULL,
    -- annotated, mined, predicted (between predicted units), or adjacent (two sentences paired
    -- for a prediction, with no label)
    source VARCHAR NOT NULL,
    document VARCHAR,
    split VARCHAR,              -- NULL for a mined example that balancing left out
    span1 BIGINT NOT NULL,
    span2 BIGINT NOT NULL,
    -- forward: span2 depends on span1, as an RST satellite or later nucleus, a PDTB Arg2, an SDRT
    -- second argument or the host of a mined connective. backward: span1 depends on span2.
    -- NULL where the corpus gives none; the features then read it as forward.
    direction VARCHAR,
    orig_direction VARCHAR,     -- the arrow in a .rels file, whose meaning varies
    label VARCHAR,
    orig_label VARCHAR,
    core_label VARCHAR,         -- contrast, result, continuation, explanation or NULL
    kind VARCHAR,               -- from RST files: satellite, multinuclear or secondary
    rel_type VARCHAR,           -- the corpus's own marking: explicit, implicit, altlex...
    implicit BOOLEAN,           -- from rel_type, or else from the last lexicon projected
    connective VARCHAR,         -- the form removed from a mined example
    lexicon VARCHAR,            -- that a mined example came from
    masked BOOLEAN NOT NULL,    -- the document's text is hidden by underscores
    file VARCHAR,
    line INTEGER,
    predicted_by VARCHAR        -- the experiment that found it
);

-- Owned by: corpus
CREATE TABLE rels_lines (
    corpus VARCHAR NOT NULL,
    file VARCHAR NOT NULL,
    line INTEGER NOT NULL,      -- line 1 is the header
    text VARCHAR NOT NULL,
    split VARCHAR,
    relation BIGINT             -- NULL for the header, and for a rejected row
);

-- Owned by: lexicon
CREATE TABLE lexicons (
    lexicon VARCHAR NOT NULL,
    language VARCHAR,
    source VARCHAR NOT NULL,
    checksum VARCHAR NOT NULL,
    model_labelled BOOLEAN NOT NULL
);

-- One row per form and sense. The parts of a two-part form are joined by ' ... '.
-- Owned by: lexicon
CREATE TABLE connectives (
    lexicon VARCHAR NOT NULL,
    entry VARCHAR NOT NULL,
    form VARCHAR NOT NULL,
    sense VARCHAR,
    core_label VARCHAR,
    category VARCHAR,           -- adverb, coordinator, subordinator or preposition
    position VARCHAR            -- initial, medial, preposed or postposed
);

-- Owned by: corpus, lexicon
CREATE TABLE projections (
    corpus VARCHAR NOT NULL,
    lexicon VARCHAR NOT NULL,
    rule VARCHAR NOT NULL
);

-- A cache of encoder output: the vectors of the mean, the first word and the head, end to end.
-- A second row, whose `encoder` ends in "(word before)", has the vector of the word before the span.
-- Owned by: corpus
CREATE TABLE span_vectors (
    corpus VARCHAR NOT NULL,
    span BIGINT NOT NULL,
    encoder VARCHAR NOT NULL,
    vector FLOAT[] NOT NULL
);

CREATE VIEW span_words AS
SELECT corpus AS corpus, span AS span, kind AS kind, unnest(nodes) AS node FROM spans;

CREATE VIEW relation_texts AS
SELECT r.*, a.text AS text1, b.text AS text2, a.head AS head1, b.head AS head2
FROM relations r JOIN spans a ON a.span = r.span1 JOIN spans b ON b.span = r.span2;

COMMENT ON TABLE spans IS 'One row per discourse unit or connective. `nodes` lists its words.';
COMMENT ON TABLE relations IS 'One row per discourse relation between two spans.';
COMMENT ON TABLE rels_lines IS 'The lines of .rels files as they were read, for `export`.';
COMMENT ON TABLE lexicons IS 'One row per connective lexicon.';
COMMENT ON TABLE connectives IS 'One row per form and sense in a lexicon.';
COMMENT ON TABLE projections IS 'The lexicon and rule behind `relations.implicit`.';
COMMENT ON TABLE span_vectors IS 'Cached encoder output.';
COMMENT ON VIEW span_words IS 'One row per word of a span. Join `tokens` on `node`.';
COMMENT ON VIEW relation_texts IS 'Relations with the text and head word of both spans.';
