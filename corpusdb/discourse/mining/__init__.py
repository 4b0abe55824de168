"""Examples of implicit relations, made by removing unambiguous connectives."""
