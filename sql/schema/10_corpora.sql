-- Owned by: corpus_id
CREATE TABLE corpora (
    corpus VARCHAR NOT NULL,
    language VARCHAR,                    -- ISO 639 code, as in UD file names
    scheme VARCHAR NOT NULL,             -- 'ud' or 'sud'
    sentences BIGINT NOT NULL,
    words BIGINT NOT NULL,
    multiword_tokens BIGINT NOT NULL,
    empty_nodes BIGINT NOT NULL,
    source VARCHAR,                      -- the path or address it was loaded from
    checksum VARCHAR NOT NULL,           -- SHA-256 over the unpacked files
    release VARCHAR,
    licence VARCHAR,
    loaded_at TIMESTAMP NOT NULL,
    corpus_id INTEGER NOT NULL,
    expressions BIGINT DEFAULT 0         -- PARSEME's multiword expressions, which are in `spans`
);
COMMENT ON TABLE corpora IS 'One row per corpus.';

-- Owned by: corpus_id
CREATE TABLE sentences (
    corpus VARCHAR NOT NULL,
    sent_id VARCHAR NOT NULL,            -- from the file, else made of its name and a number
    text VARCHAR NOT NULL,               -- from the file, else rebuilt from the tokens
    document VARCHAR,                    -- from the last `# newdoc`
    split VARCHAR,                       -- train, dev or test, from the file name
    file VARCHAR NOT NULL,
    line INTEGER NOT NULL,
    words INTEGER NOT NULL,
    empty_nodes INTEGER NOT NULL,
    metadata MAP(VARCHAR, VARCHAR),      -- the `# key = value` comments, and attached keys
    is_tree BOOLEAN NOT NULL,            -- every word hangs from the anchor
    is_projective BOOLEAN NOT NULL,
    comments VARCHAR,                    -- all comment lines, in order
    verbatim VARCHAR,                    -- the lines as read, if the columns cannot give them back
    header VARCHAR,                      -- its `# global.columns` line, unless it has the usual ten
    anchor BIGINT NOT NULL,              -- its first node; word `id` is node anchor + id
    sentence BIGINT NOT NULL,            -- unique in the database, rising in text order
    corpus_id INTEGER NOT NULL
);
COMMENT ON TABLE sentences IS 'One row per sentence. Join on `sentence`: a sent_id can repeat.';

-- Each sentence is its anchor, its words, then its empty nodes, numbered without gaps, so that
-- an edge or a neighbour is a join on one integer.
-- Owned by: corpus_id
CREATE TABLE nodes (
    corpus_id INTEGER NOT NULL,
    sentence BIGINT NOT NULL,
    node BIGINT NOT NULL,                -- unique in the database
    id INTEGER,                          -- 0 for the anchor, NULL for an empty node
    empty_id VARCHAR,                    -- such as '8.1'
    position INTEGER NOT NULL,           -- rank in the sentence, counting empty nodes
    form VARCHAR NOT NULL,
    lemma VARCHAR,
    upos VARCHAR,
    xpos VARCHAR,
    feats VARCHAR,                       -- as text; read it with feature(feats, 'Number')
    misc VARCHAR,                        -- as text, followed by any CoNLL-U Plus columns
    textform VARCHAR,                    -- Grew's feature, where it is not the form
    head INTEGER,
    governor BIGINT,                     -- the node of the head
    deprel VARCHAR,
    rel VARCHAR,                         -- the label's parts: rel:subrel$subsem@deep/type
    subrel VARCHAR,
    subsem VARCHAR,
    deep VARCHAR,
    type VARCHAR,
    deps VARCHAR,
    preorder BIGINT NOT NULL,            -- the subtree is preorder to preorder + descendants
    descendants INTEGER NOT NULL,
    proj_size INTEGER NOT NULL,          -- this and the next three are Grew's functions
    cont_proj_size INTEGER NOT NULL,
    constituent_size INTEGER NOT NULL,
    height INTEGER NOT NULL
);
COMMENT ON TABLE nodes IS 'The stored graph that requests run on: anchors, words and empty nodes.';

-- Owned by: corpus_id
CREATE TABLE enhanced_edges (
    corpus_id INTEGER NOT NULL,
    sentence BIGINT NOT NULL,
    node BIGINT NOT NULL,                -- the dependent
    governor BIGINT NOT NULL,
    deprel VARCHAR NOT NULL,
    rel VARCHAR,
    subrel VARCHAR,
    subsem VARCHAR,
    deep VARCHAR,
    type VARCHAR
);
COMMENT ON TABLE enhanced_edges IS 'One row per entry of the DEPS column.';

-- Owned by: corpus
CREATE TABLE multiword_tokens (
    corpus VARCHAR NOT NULL,
    sentence BIGINT NOT NULL,
    first_id INTEGER NOT NULL,
    last_id INTEGER NOT NULL,
    form VARCHAR NOT NULL,
    misc VARCHAR,
    position INTEGER NOT NULL,           -- that of the node on the next line
    line VARCHAR NOT NULL                -- the whole CoNLL-U line
);
COMMENT ON TABLE multiword_tokens IS 'One row per range line, such as French `du`.';

-- Owned by: corpus
CREATE TABLE rejected_sentences (
    corpus VARCHAR NOT NULL,
    file VARCHAR NOT NULL,
    line INTEGER NOT NULL,
    reason VARCHAR NOT NULL,
    conllu VARCHAR NOT NULL
);
COMMENT ON TABLE rejected_sentences IS 'What `load --skip-bad` left out, and why.';

-- Owned by: corpus
CREATE TABLE inventory (
    corpus VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,               -- tag, feats, misc, edge, enhanced or meta
    name VARCHAR NOT NULL,               -- as a request spells it
    value VARCHAR,                       -- NULL where the values are too many to list
    count BIGINT NOT NULL
);
COMMENT ON TABLE inventory IS 'The tags, features, labels and metadata that each corpus uses.';

CREATE VIEW tokens AS
SELECT
    c.corpus AS corpus, s.sent_id AS sent_id, n.id AS id, n.form AS form, n.lemma AS lemma,
    n.upos AS upos, n.xpos AS xpos, bundle_map(n.feats) AS feats, n.head AS head,
    n.deprel AS deprel, n.deps AS deps, bundle_map(n.misc) AS misc,
    n.feats AS feats_text, n.misc AS misc_text,
    n.sentence AS sentence, n.node AS node, n.governor AS governor
FROM nodes AS n
JOIN corpora AS c ON c.corpus_id = n.corpus_id
LEFT JOIN sentences AS s ON s.sentence = n.sentence
WHERE n.id > 0;
COMMENT ON VIEW tokens IS 'One row per syntactic word. A word joins its head on `governor = node`.';

CREATE VIEW empty_nodes AS
SELECT
    c.corpus AS corpus, s.sent_id AS sent_id, n.empty_id AS id, n.form AS form, n.lemma AS lemma,
    n.upos AS upos, n.xpos AS xpos, bundle_map(n.feats) AS feats, n.deps AS deps,
    bundle_map(n.misc) AS misc, n.sentence AS sentence, n.node AS node
FROM nodes AS n
JOIN corpora AS c ON c.corpus_id = n.corpus_id
JOIN sentences AS s ON s.sentence = n.sentence
WHERE n.id IS NULL;
COMMENT ON VIEW empty_nodes IS 'One row per empty node of the enhanced graph.';

CREATE VIEW graph_edges AS
SELECT
    corpus_id, sentence, node, governor, deprel, rel, subrel, subsem, deep, type,
    CAST(NULL AS VARCHAR) AS enhanced
FROM nodes
WHERE governor IS NOT NULL
UNION ALL
SELECT
    corpus_id, sentence, node, governor, 'E:' || deprel AS deprel, rel, subrel, subsem, deep, type,
    'yes' AS enhanced
FROM enhanced_edges;
COMMENT ON VIEW graph_edges IS 'Basic and enhanced edges as Grew labels them, for `--enhanced`.';

CREATE VIEW edges AS
SELECT
    c.corpus AS corpus, s.sent_id AS sent_id, e.governor AS governor, e.node AS dependent,
    CASE WHEN e.enhanced IS NULL THEN e.deprel ELSE substr(e.deprel, 3) END AS label,
    e.rel AS rel, e.subrel AS subrel, e.subsem AS subsem, e.deep AS deep, e.type AS type,
    e.enhanced IS NOT NULL AS enhanced, e.sentence AS sentence
FROM graph_edges AS e
JOIN corpora AS c ON c.corpus_id = e.corpus_id
LEFT JOIN sentences AS s ON s.sentence = e.sentence;
COMMENT ON VIEW edges IS 'One row per dependency. `governor` and `dependent` are values of `node`.';
