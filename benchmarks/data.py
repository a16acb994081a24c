"""The benchmarks' inputs, each as a DuckDB file with one table `lines` (basket, item as text)."""

from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks.harness import CACHE, data_folder

FIMI = ("retail", "T10I4D100K", "BMS-WebView-1", "mushroom", "chess", "connect")
PARQUET = {
    "online_retail": ("online_retail", "InvoiceNo", "StockCode", "true"),
    "groceries": ("groceries", "#1", "#2", "true"),
    "movielens": ("movielens_small", "userId", "title", "rating >= 4"),
    "movielens_watched": ("movielens_small", "userId", "title", "true"),
}
# 20M rows, 10,000 items of skewed popularity.
QUEST_20M = "T10.I4.D2M"
QUEST_ITEMS, QUEST_SKEW = 10_000, 0.5
# The same lines, with a customer, a store and a day.
CHAIN = "chain"
# Such chains of 50,000 baskets and of 20M lines, with a name and a price on each line.
PRICED = {"priced_50K": "T10.I4.D50K", "priced_20M": QUEST_20M}
# It also has a household, a day, and five columns that could confound.
GROCER = "grocer"
# The same lines, with each product as one of 300 categories of skewed popularity.
GROCER_CATEGORIES = "grocer_categories"

# Shops of 2M and 20M lines, with 20,000 items of skewed popularity and 8,000 planted patterns.
SHOPS = {"shop_2M": "T10.I4.D200K", "shop_20M": "T10.I4.D2M"}
# Tables whose rows are baskets of `column=value`: the file, its columns, and how many of its rows.
RECORDS = {
    "adult": ("adult", "* EXCLUDE (fnlwgt, split)", 10**6),
    "alarm": ("alarm_2m", "*", 300_000),
    "flights": ("flights", "month, day, carrier, origin, dest, hour, minute, distance", 10**6),
}
# Adult, resampled to a million rows, with 15% of the cells taken from other rows.
MILLION_RECORDS = "records"


class Shape(NamedTuple):
    support: float
    # A change to the generated `lines`.
    select: str = "FROM lines"
    baskets: str = "T10.I4.D100K"
    items: int = 2000
    skew: float = 0.4


SHAPES = {
    "as generated": Shape(0.002),
    "a steep catalogue": Shape(0.002, items=20_000, skew=1.0),
    "baskets of 40 items": Shape(0.01, baskets="T40.I10.D25K"),
    "UUIDs as text for ids": Shape(0.002, "SELECT md5(basket::TEXT)::UUID::TEXT, item FROM lines"),
    "rows in random order": Shape(0.002, "FROM lines ORDER BY hash(basket, item)"),
    "every line twice": Shape(0.002, "FROM lines UNION ALL FROM lines"),
    "a million more items": Shape(
        0.002,
        "FROM lines UNION ALL SELECT range % 100000, 'rare ' || range FROM range(1000000)",
    ),
    "five baskets of 2,000 items": Shape(
        0.002,
        "FROM lines UNION ALL SELECT -1 - range // 2000, (range % 2000)::TEXT FROM range(10000)",
    ),
    "100 categories": Shape(0.01, "SELECT basket, (hash(item) % 100)::TEXT FROM lines"),
    "a survey of 25 questions": Shape(
        0.1,
        """SELECT person, question || '=' || CASE
               WHEN hash(person, question) % 2 = 0 THEN (hash(person) % 4 + question) % 3
               ELSE hash(question, person, 1) % 10 // 7
           END
           FROM range(40000) AS a (person), range(25) AS b (question)""",
    ),
}


def database(name: str) -> Path:
    """The cached file for a public data set, or for a synthetic one such as T10.I4.D2M."""
    path = CACHE / f"{name}.duckdb"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        with duckdb.connect(partial) as connection:
            _fill(connection, name)
        partial.rename(path)
    return path


def in_memory(name: str) -> duckdb.DuckDBPyConnection:
    """A new in-memory database that holds `lines`, so that no contender pays for the disk."""
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    connection.execute(f"ATTACH '{database(name)}' AS stored (READ_ONLY)")
    connection.execute("CREATE TABLE lines AS FROM stored.lines; DETACH stored")
    return connection


def _fill(connection: duckdb.DuckDBPyConnection, name: str) -> None:
    if name in FIMI:
        connection.execute(
            """CREATE TABLE lines AS
            SELECT basket, unnest(string_split(trim(line), ' ')) AS item
            FROM (SELECT row_number() OVER () AS basket, line
                  FROM read_csv(?, columns = {line: 'VARCHAR'}, auto_detect = false))
            WHERE trim(line) <> ''""",
            [str(data_folder() / "fimi" / f"{name}.dat")],
        )
    elif name in PARQUET:
        file, basket, item, where = PARQUET[name]
        connection.execute(
            f"""CREATE TABLE lines AS SELECT {basket} AS basket, {item}::VARCHAR AS item
            FROM read_parquet(?) WHERE {where}""",
            [str(data_folder() / "baskets" / f"{file}.parquet")],
        )
    elif name in RECORDS:
        file, columns, most = RECORDS[name]
        connection.execute(
            f"""CREATE TABLE lines AS SELECT basket, name || '=' || value AS item
            FROM (UNPIVOT (SELECT row_number() OVER () AS basket, COLUMNS(*)::VARCHAR
                           FROM (SELECT {columns} FROM read_parquet(?) LIMIT {most}))
                  ON COLUMNS(* EXCLUDE basket))
            ORDER BY basket""",
            [str(data_folder() / "confounding" / f"{file}.parquet")],
        )
    elif name == MILLION_RECORDS:
        _fill(connection, "adult")
        connection.execute(Path(__file__).with_name("records.sql").read_text())
    elif name in SHOPS:
        _generate(connection, SHOPS[name], items=20_000, patterns=8000, skew=0.7)
    elif name == CHAIN or name in PRICED:
        _fill(connection, PRICED.get(name, QUEST_20M))
        connection.execute(Path(__file__).with_name("chain.sql").read_text())
        if name in PRICED:
            connection.execute(
                """CREATE OR REPLACE TABLE lines AS SELECT *, 'Product ' || item AS name,
                    (1 + hash(item) % 2000 / 100) * (1 + hash(basket, item) % 3) AS price
                FROM lines"""
            )
    elif name == GROCER:
        connection.execute(Path(__file__).with_name("grocer.sql").read_text())
    elif name == GROCER_CATEGORIES:
        _fill(connection, GROCER)
        connection.execute(
            """CREATE OR REPLACE TABLE lines AS SELECT * REPLACE (
                'C' || floor(300 * pow(chance(item, 'category'), 2))::INTEGER AS item
            ) FROM lines"""
        )
    elif shape := SHAPES.get(name):
        _generate(connection, shape.baskets, items=shape.items, skew=shape.skew, seed=23)
        connection.execute(f"CREATE OR REPLACE TABLE lines (basket, item) AS {shape.select}")
    else:
        _generate(connection, name, items=QUEST_ITEMS, skew=QUEST_SKEW)


def _generate(connection: duckdb.DuckDBPyConnection, name: str, **settings: float) -> None:
    from corrsql.synthetic.quest import Quest

    connection.execute("CREATE TABLE lines (basket BIGINT, item VARCHAR)")
    for batch in Quest.named(name, **settings).batches():
        connection.append("lines", batch)


def parquet(name: str) -> Path:
    """A folder of Parquet files with a synthetic data set's lines, written a batch at a time."""
    from corrsql.synthetic.quest import Quest

    folder = CACHE / name
    if not folder.exists():
        partial = CACHE / f"{name}.partial"
        partial.mkdir(parents=True, exist_ok=True)
        with duckdb.connect(config={"threads": 1}) as connection:
            batches = Quest.named(name, items=QUEST_ITEMS, skew=QUEST_SKEW).batches()
            for number, batch in enumerate(batches):
                lines = connection.from_df(batch).select("basket, item::VARCHAR AS item")
                lines.write_parquet(str(partial / f"{number:04}.parquet"))
        partial.rename(folder)
    return folder
