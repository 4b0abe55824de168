"""CoNLL-U and CoNLL-U Plus, read a column at a time."""
