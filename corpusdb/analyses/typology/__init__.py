"""Comparing corpora: measures, recounted rules, distances and tables of languages."""
