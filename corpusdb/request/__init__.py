"""Grew requests: grammar, syntax tree and compiler to SQL. No database."""
