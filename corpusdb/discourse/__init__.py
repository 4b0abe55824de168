"""Connectives, mined examples and relation classifiers."""
