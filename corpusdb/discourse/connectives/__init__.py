"""Lexicons of connectives, and where their forms stand in a corpus."""
