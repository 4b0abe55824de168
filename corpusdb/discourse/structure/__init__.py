"""Finding the units of a text, the links between them, and its connectives in use."""
