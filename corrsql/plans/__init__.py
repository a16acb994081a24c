"""A plan for each verb: its steps, in order, for DuckDB, Spark and the macros alike."""
