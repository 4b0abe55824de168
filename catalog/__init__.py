"""Ready-made studies, a starter lexicon and the demo corpus."""
