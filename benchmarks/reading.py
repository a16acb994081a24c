"""Times the reading of large text files, beside DuckDB's own reader told what the file holds."""

import argparse
from pathlib import Path

import duckdb

from benchmarks.harness import CACHE, Clock, print_row, race
from corrsql.engine.opening import open_engine
from corrsql.sources import open_baskets

LONG = """
    SELECT (range // 10)::VARCHAR AS invoice, '{word} ' || hash(range) % 10000 AS product
    FROM range({rows})
"""
LINES = """
    SELECT array_to_string([hash(range, place) % 10000 FOR place IN range(10)], ' ')
    FROM range({rows} // 10)
"""
# For each case: its rows, how they are saved, the word in its items, and what follows them.
CASES = {
    "clean": (LONG, "HEADER", "product", ""),
    "quoted, with accents": (LONG, "HEADER, FORCE_QUOTE *", "crème", ""),
    "one basket a line": (LINES, "HEADER false", "", ""),
    "quoted, with a footer": (LONG, "HEADER, FORCE_QUOTE *", "product", "\n(End of report)\n"),
    "quoted, a late empty row": (LONG, "HEADER, FORCE_QUOTE *", "product", " \n0,tea\n"),
}
FINGERPRINT = "SELECT count(*), sum(hash(item)) FROM {}"


def saved(case: str, rows: int) -> Path:
    path = CACHE / f"reading {case} {rows}.csv"
    if not path.exists():
        select, options, word, footer = CASES[case]
        CACHE.mkdir(exist_ok=True)
        draft = path.with_suffix(".draft")
        select = select.format(rows=rows, word=word)
        connect("1GB").execute(f"COPY ({select}) TO ? (FORMAT csv, {options})", [str(draft)])
        with draft.open("a") as out:
            out.write(footer)
        draft.replace(path)
    return path


def connect(memory_limit: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"memory_limit": memory_limit})
    connection.execute("SET enable_progress_bar = false")
    return connection


def ours(clock: Clock, case: str, path: Path, memory_limit: str) -> object:
    connection = connect(memory_limit)
    columns = {"basket": "invoice", "item": "product"} if CASES[case][0] is LONG else {}
    with open_engine(connection).run() as run:
        with clock:
            baskets = open_baskets(run, path, **columns)
            lines = baskets.lines(run)
        return connection.sql(FINGERPRINT.format(lines.table)).fetchall()


def theirs(clock: Clock, case: str, path: Path, memory_limit: str) -> object:
    connection = connect(memory_limit)
    select = f"""
        SELECT invoice, product AS item
        FROM read_csv(?, all_varchar = true, header = true, ignore_errors = {bool(CASES[case][3])})
    """
    if CASES[case][0] is LINES:
        select = """
            SELECT row_number() OVER (), unnest(string_split(line, ' ')) AS item
            FROM read_csv(?, columns = {line: 'VARCHAR'}, header = false)
        """
    with clock:
        connection.execute(f"CREATE TEMPORARY TABLE lines AS {select}", [str(path)])
    return connection.sql(FINGERPRINT.format("lines")).fetchall()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--memory-limit", default="4GB")
    arguments = parser.parse_args()
    print_row("File", "corrsql, s", "DuckDB, s", "Ratio", "corrsql, MB", "DuckDB, MB", header=True)
    for case in arguments.cases:
        inputs = (case, saved(case, arguments.rows), arguments.memory_limit)
        clocks = race({"ours": ours, "theirs": theirs}, *inputs, rounds=arguments.rounds).values()
        first, second = clocks
        print_row(
            case,
            *(f"{clock.seconds:.2f}" for clock in clocks),
            f"{first.seconds / second.seconds:.2f}",
            *(f"{clock.megabytes:.0f}" for clock in clocks),
        )


if __name__ == "__main__":
    main()
