"""Studies: predictors, rule extraction and comparison across corpora."""
