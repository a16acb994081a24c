"""A source that was edited in place does not pass for the one that was mined.

Each edit leaves the number of baskets, the items and the counts of the other rules as they were.
"""

import csv
import subprocess
import sys

import duckdb
import pytest

import corrsql

LONG = {"basket": "invoice", "item": "product"}
# Tea goes with jam. Salt and soap never meet.
SALES = """
CREATE TABLE sales AS
SELECT range AS invoice, 'N' AS store, unnest(
    [['tea', 'jam'], ['salt'], ['soap'], ['rice'], ['rice']][range % 5 + 1]
) AS product
FROM range(2000)
"""
EDITS = {
    "added": "INSERT INTO sales SELECT invoice, store, 'soap' FROM sales WHERE product = 'salt'",
    # Even each item's count stays.
    "moved": "UPDATE sales SET invoice = invoice - 1 WHERE product = 'soap'",
}
# So that no basket goes when its lines are moved.
KEEP_EMPTY = "INSERT INTO sales SELECT range, 'N', NULL FROM range(2000)"


def listed(changes):
    def items(side):
        return [side] if isinstance(side, str) else side

    rows = changes.df().itertuples()
    return {(row.change, frozenset(items(row.lhs) + items(row.rhs))) for row in rows}


def of(change):
    return {(change, frozenset({"salt", "soap"}))}


@pytest.fixture
def sales(db, connection):
    connection.execute(f"{SALES}; {KEEP_EMPTY}")
    return db.baskets("sales", **LONG)


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(
    ("verb", "options"), [("rules", {}), ("rules", {"by": "store"}), ("pairs", {})]
)
def test_a_rule_that_the_edit_made_is_new(connection, sales, edit, verb, options):
    old = getattr(sales, verb)(min_count=20, **options)
    old.save("earlier")
    connection.execute(EDITS[edit])
    new = getattr(sales, verb)(min_count=20, **options)
    assert listed(new.changes(old)) == listed(new.changes("earlier")) == of("new")
    assert listed(old.changes(new)) == of("gone")


def test_the_same_of_an_old_run_that_found_nothing(db, connection):
    connection.execute(f"{SALES}; DELETE FROM sales WHERE product = 'jam'")
    baskets = db.baskets("sales", **LONG)
    old = baskets.rules(min_count=20)
    connection.execute(EDITS["added"])
    assert listed(baskets.rules(min_count=20).changes(old)) == of("new")


@pytest.mark.parametrize("name", ["sales.csv", "sales.parquet"])
def test_a_file_that_was_written_anew(db, connection, sales, tmp_path, name):
    file = tmp_path / name
    connection.execute(f"COPY sales TO '{file}'")
    db.baskets(file, **LONG).rules().save("earlier")
    connection.execute(f"{EDITS['added']}; COPY sales TO '{file}'")
    assert listed(db.baskets(file, **LONG).rules().changes("earlier")) == of("new")


def test_the_same_rows_in_another_order_are_still_counted_again(db, connection, sales):
    sales.rules(lhs="tea", nonredundant=True).save("earlier")
    connection.execute(f"""
        CREATE OR REPLACE TABLE sales AS FROM sales ORDER BY hash(invoice, product);
        CREATE TABLE later AS FROM sales;
        {EDITS["added"].replace("INTO sales", "INTO later")}
    """)
    # Only a count in the old source can judge a rule that such a search passed over.
    assert listed(db.baskets("later", **LONG).rules().changes("earlier")) == of("new")


def test_fill_does_not_take_the_commonest_items_from_an_edited_source(connection, sales):
    rules = sales.rules()
    connection.execute("INSERT INTO sales SELECT range, 'N', 'soap' FROM range(2000)")
    edited = rules.recommend([["salt"]], fill=True).df()
    connection.execute("DROP TABLE sales")
    gone = rules.recommend([["salt"]], fill=True).df()
    assert list(edited["item"]) == list(gone["item"])


def test_the_command(tmp_path):
    file = tmp_path / "shop.duckdb"
    with duckdb.connect(file) as connection, corrsql.connect(connection) as db:
        for name, statement in (("earlier", SALES), ("later", EDITS["added"])):
            connection.execute(statement)
            db.baskets("sales", **LONG).rules().save(name)
    command = [sys.executable, "-m", "corrsql", "changes", "later", "earlier", "--db", file, "-q"]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert [row["change"] for row in csv.DictReader(lines)] == ["new", "new"]
