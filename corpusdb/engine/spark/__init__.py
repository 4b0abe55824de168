"""The compiled queries, run by Spark on corpora exported as Parquet."""
