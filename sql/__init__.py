"""The schema, as commented SQL files."""
