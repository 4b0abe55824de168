"""Loading, counting, searching and exporting corpora."""
