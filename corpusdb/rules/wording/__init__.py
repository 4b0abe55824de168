"""Rules as English sentences, made from the syntax trees of their clauses. No database."""
