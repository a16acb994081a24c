"""Spark gives DuckDB's rows, and leaves the session as it was."""

import pandas as pd
import pytest

import corrsql
from tests.engine import cases as oracle_cases
from tests.engine.spark.cases import CASES, assert_conforms

pytestmark = pytest.mark.xdist_group("spark")

# CASES compares the steps of these with DuckDB's, which meet the oracle in the oracle's cases.
COMPARED = [
    oracle_cases.closed_itemsets_with_an_item,
    oracle_cases.weighted_rules_by_group,
    oracle_cases.significant_rules_for_one_item,
    oracle_cases.best_pairs,
    oracle_cases.pairs_within_strata,
    oracle_cases.findings_are_productive_rules,
]

# Each is a place where sqlglot alone would change the meaning.
EXPRESSIONS = [
    "[5, 6, 7][n], [5, 6, 7][-1], [5, 6, 7][n + 9], [5, 6, 7][n + 1:], [5, 6, 7][:-2], [5][n:]",
    "list_filter([5, 6, 7], lambda item, place: place > n), list_position([5], 6)",
    "range(n, n), range(n), range(n, -1, -1), range(1, 6, n), 7 // n, 7 / n, 1 << 10 * n",
    "list(n ORDER BY -n), list(n ORDER BY n) FILTER (n > 1), count(*) FILTER (n > 2)",
    "max(n, 2), min(n, 2), min(n)",
    "unnest([5, 6]), unnest(range(n, n + 2))",
    "count(DISTINCT n % 2) OVER (), sum(n) FILTER (n > 1) OVER ()",
    "round(lgamma(n + 0.5e0), 11), round(lgamma(n * 1000), 8)",
    "get_bit(bitstring_agg(2 * n, 0, 9), 4), get_bit(bitstring_agg(2 * n, 0, 9), 9)",
]


@pytest.mark.parametrize("case", [each for each in oracle_cases.CASES if each not in COMPARED])
def test_the_oracle_cases(case, on_spark):
    case(oracle_cases.through_python(on_spark))


@pytest.mark.parametrize("name", CASES)
def test_same_rows(name, on_duckdb, on_spark):
    assert_conforms(CASES[name], on_duckdb, on_spark)


@pytest.mark.parametrize("expressions", EXPRESSIONS)
def test_expressions_keep_their_meaning(expressions, on_duckdb, on_spark):
    select = f"SELECT {expressions} FROM (VALUES (1), (3), (2)) AS numbers (n)"
    expected, found = (db.engine.fetch(select)[1] for db in (on_duckdb, on_spark))
    assert sorted(found, key=repr) == sorted(expected, key=repr)


@pytest.mark.parametrize(
    ("group", "outcome"),
    [
        ("array(store, season)[1]", "abs(hash(product)) % 7"),
        (
            "date_add(to_date('03/02/2020', 'dd/MM/yyyy'), int(times % 2))",
            "length(regexp_extract(product, '(p)(\\\\d)')) + price / 2",
        ),
    ],
)
def test_a_bias_query_means_what_it_means_to_spark(spark, on_spark, group, outcome):
    query = f"SELECT {group} AS g, avg({outcome}) AS y FROM sales GROUP BY 1 ORDER BY 1"
    report = on_spark.bias(query, covariates=[], mediators=[])
    groups, averages = zip(*spark.sql(query).collect(), strict=True)
    assert report.averages.df().naive.tolist() == pytest.approx(averages)
    on_spark.close()
    assert spark.sql(report.sql).collect() == [
        (name, pytest.approx(average)) for name, average in zip(groups, averages, strict=True)
    ]


@pytest.mark.parametrize(
    ("select", "repeatable"),
    [
        ("SELECT id FROM range(1000000) WHERE id > 5", True),
        ("SELECT id FROM range(1000000) WHERE rand() > 0.5", False),
        ("SELECT DISTINCT id % 7 FROM range(1000000)", False),
        ("SELECT id FROM range(200000)", True),
        ("SELECT id FROM range(10)", False),
    ],
)
def test_only_a_large_plain_scan_is_read_again(on_spark, select, repeatable):
    view = on_spark.engine.own_sql.view(select)
    assert on_spark.engine.own_sql.is_worth_rereading(view) is repeatable


def test_a_frame_of_another_session_is_refused(spark, on_spark):
    with pytest.raises(corrsql.InputError, match="of the SparkSession given"):
        on_spark.baskets(spark.newSession().table("sales"), basket="invoice", item="product")


def test_odd_names_stay_text(on_duckdb, on_spark):
    odd = "it's \\n ${env:HOME} `x`"
    lines = pd.DataFrame({"Count": [1, 1, 2, 2], "a.b `c`": [odd, "é", odd, "é"], "N n": odd})

    def call(db):
        baskets = db.baskets(lines, basket="count", item="a.b `c`")
        return baskets.itemsets(min_count=1, contains=[odd], by="N n")

    assert_conforms(call, on_duckdb, on_spark)


def test_the_session_is_left_as_it_was_found(spark):
    frame = spark.table("sales").cache()
    frame.count()

    def state():
        stored = set(spark.sparkContext._jsc.getPersistentRDDs().keys())
        return spark.conf.getAll, spark.sql("SHOW TABLES").collect(), stored

    before = state()
    with corrsql.connect(spark) as db:
        found = db.baskets(frame, basket="invoice", item="product").itemsets(0.1, max_len=1)
        assert found.relation.count() == len(found) > 0
        assert spark.conf.getAll == before[0]
    assert state() == before
    assert frame.storageLevel.useMemory
    frame.unpersist()
    with pytest.raises(corrsql.InputError, match="closed"):
        found.df()


@pytest.mark.parametrize(
    ("source", "where", "message"),
    [
        ("sale", None, "sales"),
        ("data/sales.csv", None, "spark.read"),
        ("DROP TABLE sales", None, "Cannot read"),
        ("SELECT * FROM sales; DROP TABLE sales", None, "Cannot read"),
        ("sales", "price >", "one SQL condition"),
        ("sales", "TRUE) OR (TRUE", "one SQL condition"),
        ("sales", "cost > 1", "The columns are"),
    ],
)
def test_bad_sources_get_one_clear_error(spark, on_spark, source, where, message):
    with pytest.raises(corrsql.InputError, match=message):
        on_spark.baskets(source, basket="invoice", item="product", where=where)
    assert spark.catalog.tableExists("sales")
