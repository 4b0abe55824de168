-- From format 1 to format 2. Tables only: views and macros are made afresh from sql/schema/.

-- Under any other name, what a file holds is the user's.
-- Had: corpusdb_format counters saved_views feature full_match bundle_map corpora sentences nodes
-- Had: enhanced_edges multiword_tokens rejected_sentences inventory tokens empty_nodes graph_edges
-- Had: edges runs studies rules rule_links attributes path_steps path_coefficients scope_matches
-- Had: rule_matches occurrences rule_occurrences rule_counts spans relations lexicons connectives
-- Had: projections span_vectors span_words relation_texts relation_arguments argument_words
-- Had: paper_features size_class rich_features argument_connectives connective_features
-- Had: relation_features experiments predictions scores models model_weights folds confusions
-- Had: relation_attributes relation_occurrences

ALTER TABLE runs ADD COLUMN explained DOUBLE;
ALTER TABLE spans ADD COLUMN predicted_by VARCHAR;
ALTER TABLE relations ADD COLUMN predicted_by VARCHAR;
ALTER TABLE relations ALTER COLUMN direction DROP NOT NULL;
ALTER TABLE scores ADD COLUMN compared INTEGER;
ALTER TABLE scores ADD COLUMN majority DOUBLE;
CREATE TABLE attached_metadata (
    corpus VARCHAR NOT NULL, name VARCHAR NOT NULL, basis VARCHAR NOT NULL, source VARCHAR,
    lookup MAP(VARCHAR, VARCHAR), regex VARCHAR, per_document BOOLEAN NOT NULL,
    stated BIGINT[] NOT NULL, position INTEGER NOT NULL
);
CREATE TABLE rels_lines (
    corpus VARCHAR NOT NULL, file VARCHAR NOT NULL, line INTEGER NOT NULL, text VARCHAR NOT NULL,
    split VARCHAR, relation BIGINT
);
CREATE TABLE detection_scores (
    corpus VARCHAR NOT NULL, experiment VARCHAR NOT NULL, line INTEGER NOT NULL,
    strategy VARCHAR NOT NULL, tested_on VARCHAR NOT NULL, units VARCHAR, gold INTEGER NOT NULL,
    predicted INTEGER NOT NULL, correct INTEGER NOT NULL
);
ALTER TABLE corpora ADD COLUMN expressions BIGINT DEFAULT 0;
ALTER TABLE runs ADD COLUMN unit VARCHAR;
ALTER TABLE runs ADD COLUMN units_s BIGINT;
ALTER TABLE runs ADD COLUMN design_effect DOUBLE;
ALTER TABLE rules ADD COLUMN units_sp BIGINT;
ALTER TABLE rules ADD COLUMN units_hits BIGINT;
ALTER TABLE rules ADD COLUMN held_out_base DOUBLE;
ALTER TABLE rules ADD COLUMN held_out_p_value DOUBLE;
ALTER TABLE rules ADD COLUMN held_out_verdict VARCHAR;
ALTER TABLE rule_counts ADD COLUMN unit VARCHAR;
ALTER TABLE rule_counts ADD COLUMN units_s BIGINT;
ALTER TABLE rule_counts ADD COLUMN units_sp BIGINT;
ALTER TABLE rules ADD COLUMN statement VARCHAR;
