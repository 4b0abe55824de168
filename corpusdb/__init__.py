"""Treebanks, discourse corpora and the rules learned from them, in one DuckDB file."""
