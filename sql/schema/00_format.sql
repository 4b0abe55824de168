-- Marks the file as a corpusdb database. The one row is written with the schema.
-- Owned by: nobody
CREATE TABLE corpusdb_format (version INTEGER NOT NULL);
COMMENT ON TABLE corpusdb_format IS 'The version of this schema.';

-- Owned by: nobody
CREATE TABLE counters (name VARCHAR NOT NULL, next BIGINT NOT NULL);
COMMENT ON TABLE counters IS 'The next free number of each kind. Numbers are never reused, so a stale one finds nothing.';

-- Owned by: nobody
CREATE TABLE saved_views (name VARCHAR NOT NULL, owner VARCHAR NOT NULL, definition VARCHAR, corpora VARCHAR[]);
COMMENT ON TABLE saved_views IS 'The views made for saved requests and for studies.';
