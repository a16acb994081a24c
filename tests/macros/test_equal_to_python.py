"""The table macros give the rows of the Python verbs, whose own tests hold them to oracles."""

import inspect
import re

import duckdb
import pytest

import corrsql
from corrsql.engine import literal
from corrsql.macros.definitions import all_macros
from corrsql.measures import MEASURES
from tests.macros.calls import READING, assert_same, assert_same_rows, call

SHOP = {"basket": "invoice", "item": "product"}
TWO_COLUMNS = {"item": ["product", "SEASON", "store"]}

CASES = {
    "itemsets": [
        {"min_count": 1, "weight": "times"},
        {"min_support": 0.07, "by": ["store", "season"], "top": 9},
        {"min_count": 2, "kind": "closed", "by": "store"},
        {"kind": "closed", "max_len": 2, "contains": "p1"},
        {"kind": "maximal", "min_support": 0.05, "weight": "times"},
        {"kind": "maximal", "max_len": 4, "contains": ["p0", "p2"], "min_count": 30},
        {"max_len": 1},
        {"measures": "all", "sort": "bond", "max_len": 3, "weight": "times", "by": "season"},
        {"measures": ["phi", "bcpnn"], "cc": 0.01, "max_len": 2, "sort": "fisher_p"},
        {"min_support": 0.1, **TWO_COLUMNS},
    ],
    "rules": [
        {"min_support": 0.05, "min_confidence": 0.75, "measures": "all", "weight": "times"},
        {"min_support": 0.1, "max_rhs": 1, "max_len": 3, "by": "store", "top": 7, "sort": "lift"},
        {"rhs": "p3", "nonredundant": True, "sort": "count"},
        {"lhs": ["p0", "p1", "p5"], "weight": "times", "sort": "chi_square"},
        {"lhs": ["p0", "p1"], "rhs": ["p1", "p2", "p3"], "by": "season"},
        {"alpha": 0.05, "max_len": 3, "sort": "fisher_p"},
        {"correction": "bh", "max_rhs": 1, "lhs": ["p0", "p1", "p2"]},
        {"min_support": 0.1, "stratify": "store", "weight": "times"},
        {"min_support": 0.1, "stratify": ["store", "basket_size"], "by": "season", "top": 20},
        {"min_support": 0.1, "lhs": "product", "rhs": ["season", "store=n"], **TWO_COLUMNS},
    ],
    "pairs": [
        {"top": 5, "by": "store", "weight": "times"},
        {"measure": "confidence", "threshold": 0.6, "min_count": 3},
        {"measure": "bcpnn", "per_item": 2, "cc": 0.001, "lhs": ["p0", "p4"]},
        {"measure": "odds_ratio_low", "top": None, "min_count": 2, "stratify": "season"},
        {"direction": "negative", "top": 12, "measures": "all"},
        {"direction": "negative", "measure": "phi", "threshold": -0.05, "by": "season"},
        {"direction": "negative", "measure": "fisher_p", "min_count": 1, "stratify": "basket_size"},
        {"direction": "negative", "measure": "g_test", "top": 30, **TWO_COLUMNS},
        {"alpha": 0.2, "correction": "bonferroni", "rhs": "store", **TWO_COLUMNS},
    ],
    "correlated": [
        {"top": 4, "measure": "leverage", "by": "store", "weight": "times"},
        {"measure": "bond", "threshold": 0.2, "max_len": None, "measures": "all"},
        {"measure": "phi", "max_len": 2, "min_count": 1, "top": 15},
    ],
    "fully_correlated": [
        {"threshold": 0.5, "maximal": False, "by": "season", "measures": "all"},
        {"measure": "bond", "threshold": 0.15, "weight": "times", "max_len": 3},
        {"measure": "leverage", "threshold": -0.01, "min_count": 1, "top": 10},
    ],
}


@pytest.mark.parametrize("verb", CASES)
def test_smoke_with_the_defaults(compare, verb):
    assert compare(verb, "shop", **SHOP)


@pytest.mark.parametrize(
    ("verb", "arguments"), [(verb, case) for verb in CASES for case in CASES[verb]], ids=str
)
def test_with_arguments(compare, verb, arguments):
    assert compare(verb, "shop", **SHOP | arguments)


@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("rules", {"min_support": 0.001, "min_confidence": 0.8}),
        ("itemsets", {"min_support": 0.001, "kind": "maximal"}),
        ("pairs", {}),
        ("pairs", {"direction": "negative"}),
        ("correlated", {}),
        ("fully_correlated", {"threshold": 20, "min_count": 1}),
    ],
    ids=str,
)
def test_on_groceries(compare, data, verb, arguments):
    source = str(data / "baskets" / "groceries.parquet")
    assert compare(verb, source, basket="basket_id", item="item", **arguments)


def test_a_trial_and_its_floor_lose_no_pair(sql, compare):
    sql.execute(
        """CREATE TEMP TABLE wide AS
           SELECT i // 6 AS basket, CAST(pow(hash(i) % 1000 / 1000, 2) * 400 AS INTEGER) AS item
           FROM range(9000) AS lines (i)"""
    )
    for direction in ("positive", "negative"):
        assert compare("pairs", "wide", basket="basket", item="item", direction=direction) == 100


@pytest.mark.parametrize("measure", ["bcpnn", "scws", "is_measure", "any_confidence", "ic025"])
def test_the_bounds_lose_no_itemset(sql, compare, measure):
    """Some items are mentioned far more often than they are held, which upsets their order."""
    sql.execute(
        """CREATE TEMP TABLE t AS
           SELECT invoice, product FROM shop, range(4) AS again (i) WHERE i = 0 OR product < 'p3'"""
    )
    assert compare("correlated", "t", **SHOP, measure=measure, top=8) == 8


@pytest.mark.parametrize(
    ("rows", "reading"),
    [
        ("(1, ['a', 'a', 'b']), (2, ['a', NULL]), (3, []), (4, NULL)", {"item": "b"}),
        ("(1, ['a', 'b']), (1, ['c']), (2, []), (NULL, ['a'])", {"basket": "a", "item": "b"}),
        ("('Y', 'N'), ('N', 'Y'), ('Y', 'N'), (NULL, NULL)", {"item": ["a", "b"]}),
        ("(1e0, 10e0), (1, 9), (2, 'NaN'), ('NaN', 9)", {"basket": "a", "item": "b"}),
        ("(1, DATE '2024-01-02'), (1, DATE '2023-05-06')", {"basket": "a", "item": "b"}),
    ],
)
def test_layouts_and_missing_values(sql, compare, rows, reading):
    sql.execute(f"CREATE TEMP TABLE t AS FROM (VALUES {rows}) AS t (a, b)")
    assert compare("itemsets", "t", min_count=1, **reading)


def test_enum_items_sort_as_text(sql):
    text = "SELECT invoice, product FROM shop WHERE product IN ('p0', 'p1', 'p2')"
    enum = f"SELECT invoice, CAST(product AS ENUM('p2', 'p0', 'p1')) AS product FROM ({text})"
    found, expected = (
        sql.sql(call("rules", one, **SHOP, lhs=["p2", "p0"])) for one in (enum, text)
    )
    assert assert_same_rows(found.fetchall(), expected.fetchall())


def test_a_basket_needs_all_of_its_id(compare):
    source = "SELECT *, invoice // 2 AS till FROM shop"
    assert compare("itemsets", source, basket=["till", "store"], item="product", max_len=2)


def test_the_thresholds_include_equality(sql, compare):
    sql.execute(
        """CREATE TEMP TABLE t AS
           FROM (VALUES (['a', 'b'], 7), (['c'], 92), (['a'], 1)) AS t (items, times)"""
    )
    arguments = {"min_support": 0.07, "min_confidence": 0.875}
    assert compare("rules", "t", item="items", weight="times", **arguments) == 2


def test_very_heavy_baskets(sql, compare):
    heavy = "SELECT *, times * 9999999999 AS heavy FROM shop"
    assert compare("itemsets", heavy, **SHOP, weight="heavy")


def test_one_wide_basket(sql, compare):
    sql.execute("CREATE TEMP TABLE t AS SELECT range(40) AS items")
    assert compare("itemsets", "t", item="items", min_count=1, kind="closed") == 1
    assert compare("itemsets", "t", item="items", min_count=1, max_len=3) == 10_700


def test_no_rows_have_the_usual_columns(compare):
    assert compare("rules", "shop", **SHOP, min_support=0.99, stratify="store") == 0


@pytest.mark.parametrize(
    ("verb", "case"),
    [
        ("rules", 0),
        ("rules", 5),
        ("rules", 8),
        ("pairs", 5),
        ("itemsets", 7),
        ("correlated", 0),
        ("fully_correlated", 0),
    ],
)
def test_no_row_depends_on_the_settings(sql, verb, case):
    query = call(verb, "shop", **SHOP | CASES[verb][case])
    expected = sql.sql(query).fetchall()
    settings = {
        "preserve_insertion_order": False,
        "default_order": "DESC",
        "default_null_order": "NULLS_FIRST",
        "integer_division": True,
    }
    sql.execute("".join(f"SET {name} = {literal(value)};" for name, value in settings.items()))
    try:
        assert assert_same_rows(sql.sql(query).fetchall(), expected)
    finally:
        sql.execute("".join(f"RESET {name};" for name in settings))


def test_a_setting_that_a_macro_cannot_overrule_is_refused(sql):
    sql.execute("SET SESSION default_collation = 'nocase'")
    with pytest.raises(duckdb.Error, match="default_collation"):
        sql.sql(call("rules", "shop", **SHOP))


@pytest.mark.parametrize("verb", CASES)
def test_the_parameters_have_the_names_and_defaults_of_python(verb):
    theirs = inspect.signature(getattr(corrsql.Baskets, verb)).parameters
    (macro,) = [each for each in all_macros() if each.name == f"corrsql_{verb}"]
    ours = dict(re.findall(r'"(\w+)" := ([^,)]+)', macro.signature))
    if ours["top"] == "'auto'":
        ours["top"] = literal(theirs["top"].default)
    only_in_python = {"self", "algorithm", "taxonomy", "level", "then"}
    assert ours == dict.fromkeys((*READING, "time", "label"), "NULL") | {
        name: literal(each.default) for name, each in theirs.items() if name not in only_in_python
    }


def test_each_measure_has_a_scalar_macro(sql):
    with corrsql.connect(sql) as db:
        rules = db.baskets("shop", **SHOP).rules(min_count=3, max_len=2, measures="all").relation
        calls = (f"corrsql_{name}(count, lhs_count, rhs_count, n) AS {name}" for name in MEASURES)
        assert assert_same(rules.select(", ".join(calls)), rules.select(", ".join(MEASURES)))


def test_a_scalar_macro_takes_any_whole_numbers(sql):
    """The columns are called like the parameters, in another order, and their products overflow."""
    lift, fisher = sql.sql(
        """SELECT corrsql_lift(n, count, count, 2 * count), corrsql_fisher_p(5, 5, 5, 10)
           FROM (SELECT CAST(1e9 AS INTEGER) AS count, CAST(6e8 AS INTEGER) AS n)"""
    ).fetchall()[0]
    assert (lift, fisher) == pytest.approx((1.2, 1 / 252))


@pytest.mark.parametrize(
    "arguments",
    [
        {"covariates": ["store"]},
        {"covariates": ["store", "product"], "weight": "times", "min_block": 20},
        {"covariates": []},
        {"covariates": "product", "by": "store"},
    ],
    ids=str,
)
def test_adjusted_averages(sql, arguments):
    sql.execute(
        "CREATE TEMP VIEW sales AS SELECT *, price > 4 AS dear FROM shop WHERE product < 'q'"
    )
    found = sql.sql(call("adjusted", "sales", treatment="season", outcome="dear", **arguments))
    context = [arguments["by"]] if "by" in arguments else []
    grouping = ", ".join(["season", *context])
    with corrsql.connect(sql) as db:
        report = db.bias(
            f"SELECT {grouping}, avg(dear::INTEGER) FROM sales GROUP BY {grouping}",
            mediators=[],
            **{name: one for name, one in arguments.items() if name != "by"},
        )
        columns = ", ".join([*context, "season AS treatment", "naive", "total", "matched_share"])
        assert assert_same(found, report.averages.relation.select(columns).order("ALL"))
