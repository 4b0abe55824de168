"""Stored runs: their records, and writing and removing them."""
