"""Like with_duckdb.py, through the engine that Superset makes of a database's address."""

import json
import sys

from sqlalchemy import create_engine

engine = create_engine(f"duckdb:///{sys.argv[1]}", connect_args={"read_only": True})
with engine.connect() as connection:
    results = [
        [list(row) for row in connection.exec_driver_sql(statement)]
        for statement in json.load(sys.stdin)
    ]
json.dump(results, sys.stdout)
