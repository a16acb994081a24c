"""Usage: with_duckdb.py FILE. Runs the JSON list of statements on standard input, read-only."""

import json
import sys

import duckdb

with duckdb.connect(sys.argv[1], read_only=True) as connection:
    results = [connection.execute(statement).fetchall() for statement in json.load(sys.stdin)]
json.dump(results, sys.stdout)
