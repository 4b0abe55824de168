-- Owned by: corpus
CREATE TABLE attached_metadata (
    corpus VARCHAR NOT NULL,
    name VARCHAR NOT NULL,               -- its key in sentences.metadata
    basis VARCHAR NOT NULL,              -- the key that it is made from, such as meta.speaker
    source VARCHAR,                      -- the name of the file; NULL if it is derived
    lookup MAP(VARCHAR, VARCHAR),        -- the file's value for each value of the basis
    regex VARCHAR,
    per_document BOOLEAN NOT NULL,
    stated BIGINT[] NOT NULL,            -- the sentences that have a comment of this name
    position INTEGER NOT NULL            -- the order in which they are made
);
COMMENT ON TABLE attached_metadata IS 'One row per key that `attach`, `derive` or a metadata.json added to a corpus.';
