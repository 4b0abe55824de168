"""Whole corpora: loading, fetching, exporting and dropping them."""
