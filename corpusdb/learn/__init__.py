"""Matrices in, numbers out. No SQL."""
