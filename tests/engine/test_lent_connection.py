"""A lent connection's transaction and settings lose no row and change no answer."""

import gc
import random
from collections import Counter

import duckdb
import pytest

import corrsql
from corrsql import InputError
from corrsql.engine.settings import IS_DUCKDB_1

SALES = """CREATE TABLE sales AS
    SELECT range // 5 AS invoice, nullif(range // 5 % 4, 3) AS store, range % 7 AS qty,
        ['tea', 'Tea', 'jam', 'Oats', 'rye', 'Figs', 'salt', 'gin'][
            1 + (hash(range) % 8 * (hash(range // 5) % 8) // 7)::INT] AS product
    FROM range(2000)"""
ORDERING = "default_order = 'desc'; SET default_null_order = 'nulls_first'"
SETTINGS = [
    f"{ORDERING}; SET integer_division = true",
    f"{ORDERING}; SET integer_division = true; SET lock_configuration = true",
    "default_collation = 'nocase'; SET preserve_identifier_case = "
    + ("false" if IS_DUCKDB_1 else "'uppercase'"),
    "ieee_floating_point_ops = false"
    + ("" if IS_DUCKDB_1 else "; SET dialect_compatibility_mode = 'spark'"),
    "preserve_insertion_order = false; SET old_implicit_casting = true",
]
pytestmark = pytest.mark.filterwarnings("ignore::corrsql.DataWarning")


@pytest.fixture(autouse=True)
def _sales(connection):
    connection.execute(f"{SALES}; CREATE TABLE ledger (amount INT)")


def sales(db, source="sales", **options):
    return db.baskets(source, basket="invoice", item="product", **options)


def answers(db):
    rules = sales(db).rules(min_count=5, stratify="store", measures="all")
    sales(db).pairs(by="store").save("saved", replace=True)
    results = [
        rules,
        rules.strata(top=3),
        sales(db).rules(min_count=5, alpha=0.2, correction="holm"),
        db.result("saved"),
        db.bias("SELECT store, avg(qty) FROM sales GROUP BY store", covariates=["product"]).effects,
    ]
    return [result.df().round(8).to_csv() for result in results]


def settings(connection):
    return sorted(connection.sql("SELECT name, value FROM duckdb_settings()").fetchall(), key=str)


@pytest.fixture(scope="module")
def by_default():
    with duckdb.connect() as connection:
        return answers(corrsql.connect(connection.execute(SALES).cursor()))


@pytest.mark.parametrize("setting", SETTINGS)
def test_settings_change_no_answer_and_are_left_alone(db, connection, by_default, setting):
    connection.execute(f"SET {setting}")
    other = connection.cursor()
    before = settings(connection), settings(other)
    assert answers(db) == by_default
    assert (settings(connection), settings(other)) == before


def test_a_paths_other_connections_change_no_answer(tmp_path, by_default):
    with duckdb.connect(tmp_path / "shop.duckdb") as own:
        own.execute(f"{SALES}; SET {ORDERING}")
        with corrsql.connect(tmp_path / "shop.duckdb") as db:
            assert answers(db) == by_default


@pytest.mark.parametrize(
    ("setting", "condition"),
    [
        ("integer_division = true; SET lock_configuration = true", "qty / 2 = 1"),
        ("default_collation = 'nocase'", "product = 'TEA'"),
        ("default_order = 'desc'", "invoice IN (SELECT invoice FROM sales ORDER BY 1 LIMIT 50)"),
    ],
)
def test_the_users_sql_means_what_it_does_to_the_user(db, connection, setting, condition):
    query = f"SELECT * FROM sales WHERE {condition}"
    connection.execute(f"SET {setting}; CREATE VIEW chosen AS {query}")
    held = set(connection.sql(f"SELECT invoice, product FROM ({query})").fetchall())
    expected = Counter(product for _, product in held)
    # Before DuckDB 2, a view does not keep integer_division.
    views = [] if IS_DUCKDB_1 and "division" in setting else ["chosen"]
    sources = [query, *views, connection.sql(query)]
    for baskets in (sales(db, where=condition), *(sales(db, each) for each in sources)):
        found = baskets.itemsets(min_count=1, max_len=1).relation.select("itemset[1], count")
        assert dict(found.fetchall()) == expected
    average = f"SELECT store, avg(qty) FROM sales WHERE store < 2 AND {condition} GROUP BY store"
    report = db.bias(average, covariates=[], mediators=[])
    naive = report.averages.relation.select("store, naive").fetchall()
    assert dict(naive) == pytest.approx(dict(connection.sql(average).fetchall()))


def test_a_setting_that_is_locked_at_a_wrong_value_is_named(db, connection):
    connection.execute("SET ieee_floating_point_ops = false; SET lock_configuration = true")
    with pytest.raises(InputError, match="ieee_floating_point_ops"):
        sales(db).rules()


@pytest.mark.parametrize("seed", range(5))
def test_a_spelled_out_sort_is_the_default_sort(connection, seed):
    from corrsql.engine.settings import explicit

    pick = random.Random(seed)
    keys = ["store", "qty / 2", "-qty", '"product"', "coalesce(store, 1)", "[qty, store]", "rows"]
    endings = ["", " DESC", " asc", " NULLS FIRST", " DESC NULLS LAST", " -- a, b) / 'c\n"]

    def order():
        return ", ".join(key + pick.choice(endings) for key in pick.sample(keys, 3)) + ", invoice"

    select = f"""SELECT 'ORDER BY a / b', list_sort([qty, store]), list_sort([store, 1], 'DESC'),
            list_reverse_sort([store, qty]), qty // 2, invoice,
            sum(qty) OVER (ORDER BY {order()}, qty ROWS 2 PRECEDING)
        FROM (SELECT *, qty % 2 AS rows FROM sales) ORDER BY {order()}, qty, 7 LIMIT 300"""
    expected = connection.sql(select).fetchall()
    connection.execute(f"SET {SETTINGS[0]}")
    assert connection.sql(select).fetchall() != expected
    assert connection.sql(explicit(select)).fetchall() == expected


@pytest.fixture
def begun(connection):
    """Opens a transaction with a row in it. Gives a function that commits and counts the rows."""
    connection.execute("BEGIN; INSERT INTO ledger VALUES (1)")
    return lambda: connection.commit().sql("SELECT count(*) FROM ledger").fetchall()[0][0]


def test_valid_calls_leave_a_transaction_sound(db, connection, tmp_path, begun):
    connection.execute("SET lock_configuration = true")
    answers(db)
    sales(db).correlated(top=3).export(tmp_path / "best.csv")
    db.publish(tmp_path / "folder")
    assert begun() == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda db, folder: db.publish(folder / "copy.duckdb"),
        lambda db, folder: sales(db, where="nothing > 1").rules(),
        lambda db, folder: sales(db, "FROM nowhere").rules(),
        lambda db, folder: sales(db).rules(measures={"mine": "count + 'a' || nothing"}),
        lambda db, folder: db.bias("SELECT store, avg(nothing) FROM sales GROUP BY store"),
        lambda db, folder: sales(db).rules(min_count=1, max_itemsets=5),
        lambda db, folder: sales(db).rules().save("ledger"),
    ],
)
def test_a_refused_call_leaves_a_transaction_sound(db, tmp_path, begun, call):
    sales(db).rules().save("weekly")
    with pytest.raises(corrsql.Error) as raised:
        call(db, tmp_path)
    assert "lost" not in str(raised.value)
    assert begun() == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda db: sales(db, where="product::INT > 1").rules(),
        lambda db: sales(db).rules(value="product"),
        lambda db: sales(db).rules(measures={"mine": "('a' || count)::INT"}),
        lambda db: db.bias("SELECT store, avg(product::INT) FROM sales GROUP BY store"),
    ],
)
def test_changes_are_kept_or_said_to_be_lost(db, connection, begun, call):
    connection.execute("SET ieee_floating_point_ops = false")
    before = settings(connection)
    with pytest.raises(InputError) as raised:
        call(db)
    assert begun() == (0 if "changes are lost" in str(raised.value) else 1)
    assert settings(connection) == before


def test_a_transaction_that_was_aborted_earlier_is_named(db, connection, begun):
    with pytest.raises(duckdb.Error):
        connection.execute("SELECT 'a'::INT")
    with pytest.raises(InputError, match="rollback"):
        sales(db).rules()


def test_a_result_of_a_transaction_that_was_rolled_back_says_so(db, connection, tmp_path, begun):
    rules = sales(db).rules()
    connection.rollback()
    for use in (rules.df, lambda: rules.relation, lambda: rules.export(tmp_path / "a.csv")):
        with pytest.raises(InputError, match="rolled back"):
            use()
    assert "rolled back" in repr(rules)


def working_tables(connection):
    return connection.sql("SELECT count(*) FROM duckdb_tables() WHERE temporary").fetchall()[0][0]


def test_a_table_goes_with_its_last_relation_or_view(db, connection):
    baskets = sales(db)
    size = len(baskets.itemsets(max_len=1))
    derived = baskets.itemsets(max_len=1).relation.filter("count > 0")
    baskets.itemsets(max_len=1).relation.create_view("kept")
    for _ in range(10):
        baskets.itemsets(max_len=1).relation.fetchall()
    gc.collect()
    baskets.itemsets(max_len=1)
    assert working_tables(connection) == 3 or IS_DUCKDB_1
    assert len(derived.fetchall()) == len(connection.sql("FROM kept").fetchall()) == size
    db.close()
    assert working_tables(connection) == 0


def test_a_job_that_cannot_spill_gets_a_plain_error(db, connection, tmp_path):
    connection.execute(f"SET temp_directory = '{tmp_path}/spill'; SET memory_limit = '40MB'")
    (tmp_path / "spill").touch()  # No folder can be made there, as in one that is read-only.
    many = "SELECT range // 3 AS invoice, hash(range) AS product FROM range(6000000)"
    with pytest.raises(corrsql.LimitError, match="temporary directory"):
        sales(db, many).itemsets()
