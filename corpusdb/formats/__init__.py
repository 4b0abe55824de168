"""File formats, in and out. No database."""
