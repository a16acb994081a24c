"""A different secret in each column, argument and expression, and none in what is handed on.

Every secret starts with `zq_`, and everything that must be handed on with `ok_`.
"""

import re
import sys

import duckdb
import pandas
import pytest

import corrsql

pytestmark = pytest.mark.filterwarnings("ignore::corrsql.DataWarning")
COLUMNS = {"basket": "invoice", "item": "product"}
TABLES = ["balance", "covariate_balance", "averages", "effects", "responsibility", "explanations"]
PERSONAL = {"card", "email", "voucher", "remark"}
# Tea and jam meet only because both sell when `keen`. Rye really brings ham.
LINES = """
    SELECT * FROM visits, unnest(['ok_tea', 'ok_jam', 'ok_rye', 'ok_ham', 'fig', 'oat', 'nut',
        'egg', 'yam']) AS t(product)
    WHERE CASE
        WHEN product IN ('ok_tea', 'ok_jam') THEN draw(n, product) < if(keen, 0.75, 0.08)
        WHEN product = 'ok_ham' AND draw(n, 'ok_rye') < 0.3 THEN draw(n, product) < 0.9
        ELSE draw(n, product) < 0.3 END
"""


def fill(connection, columns, keen):
    """`sales`: baskets `n` of 120 customers `who`, with these further columns."""
    connection.execute(f"""
        CREATE MACRO draw(n, salt) AS md5_number_lower(n || salt) % 1000 / 1000;
        CREATE TEMP VIEW visits AS
        SELECT range AS n, n % 120 AS who, {keen} AS keen FROM range(2400);
        CREATE TABLE sales AS
        SELECT 'ok_invoice' || n AS invoice, product, 'zq_card' || who AS card, {columns}
        FROM ({LINES});
    """)


def marked(text, mark="zq_"):
    return set(re.findall(f"{mark}([a-z]+)", text.lower()))


def contents(connection):
    """Each table's column names, comments and rows."""
    found = {}
    for name, comment in connection.sql(
        "SELECT table_name, comment FROM duckdb_tables() WHERE NOT temporary"
    ).fetchall():
        about = "SELECT column_name, comment FROM duckdb_columns() WHERE table_name = ?"
        columns = connection.execute(about, [name]).fetchall()
        rows = connection.sql(f'SELECT COLUMNS(*)::VARCHAR FROM "{name}"').fetchall()
        found[name] = str([name, comment, columns, rows])
    return found


def handed_on(db, results, folder, **asked):
    """Saves the results, and gives all the text in each page, published table and file."""
    (folder := folder / f"handed on {len(asked)}").mkdir()
    for name, result in results.items():
        result.save(name, replace=True)
        result.export(folder / f"{name}.html", **asked)
        db.result(name).export(folder / f"{name}.saved.html", **asked)
    db.publish(folder / "copy.duckdb", **asked)
    db.publish(folder / "copy", **asked)
    files = [file for file in folder.rglob("*") if file.is_file()]
    found = {file.name: file.read_bytes().decode(errors="replace") for file in files}
    with duckdb.connect(folder / "copy.duckdb", read_only=True) as copy:
        found |= contents(copy)
        for file in folder.glob("copy/*.parquet"):
            rows = copy.read_parquet(str(file))
            found[file.name] += str([rows.columns, rows.select("COLUMNS(*)::VARCHAR").fetchall()])
        with corrsql.connect(copy) as published:
            for name, result in results.items():
                is_cut = "values_withheld" in [
                    n.kind for n in published.result(name).output.record.notes
                ]
                assert len(published.result(name)) == len(result) or is_cut
    return found


def leaks(texts):
    """Each secret, with the places that hold it."""
    found = {}
    for place, text in texts.items():
        for secret in marked(text):
            found.setdefault(secret, []).append(place)
    return found


def forms(name):
    """The places that hold a result's own rows."""
    return [f"{name}.html", f"{name}.saved.html", name, f"{name}.parquet"]


def private(result):
    return f"{result.summary}{result.sql}{result.df().to_csv()}"


@pytest.fixture
def no_charts(monkeypatch):
    """They are slow, and draw only what the rows hold."""
    monkeypatch.setitem(sys.modules, "vl_convert", None)


@pytest.fixture
def shop(connection, tmp_path, no_charts):
    columns = """
        'ok_store' || n // 1200 AS store, 'ok_shift' || n % 2 AS shift,
        DATE '2024-01-01' + (n // 20)::INT AS day, 'zq_email' || who || '@example.org' AS email,
        'zq_voucher' || n AS voucher, 'zq_remark' || n || product AS remark,
        1 + n % 3 AS price, 1 + (n % 7 = 0)::INT AS times
    """
    fill(connection, columns, keen="n % 2 = 0")
    (folder := tmp_path / "zq_folder").mkdir()
    connection.execute(f"""
        UPDATE sales SET product = 'zq_excluded' WHERE product = 'yam';
        CREATE TABLE aisles AS SELECT DISTINCT product, 'ok_aisle ' || right(product, 1) AS aisle,
            'zq_buyer' || product AS buyer FROM sales;
        COPY sales TO '{folder}/ok_till.parquet';
        COPY (SELECT product, aisle FROM aisles) TO '{folder}/aisles.csv';
    """)
    return folder


def query(secret, table="sales"):
    return f"SELECT * FROM {table} WHERE product <> 'zq_{secret}'"


def searches(db, folder):
    baskets = db.baskets(
        folder / "ok_till.parquet",
        **COLUMNS,
        where="email <> 'zq_where@example.org'",
        item_where="remark <> 'zq_itemwhere'",
        exclude="zq_excluded",
        weight="times",
        customer="card",
    )
    mine = {"mine": "count + 0 * length('zq_measure')"}
    pairs = baskets.pairs(lhs="ok_rye", measures=mine, value="price", by="store")
    truth = "SELECT ['ok_rye', 'ok_ham'] AS items WHERE 'zq_truth' <> ''"
    return {
        "findings": baskets.findings(max_len=2, stratify="shift", measures=mine),
        "itemsets": baskets.itemsets(0.1, contains="ok_rye", measures=mine, sort="mine"),
        "rules": baskets.rules(0.1, rhs="ok_ham", measures=mine, by="store"),
        "pairs": pairs,
        "correlated": baskets.correlated(mine, top=5, max_len=2),
        "fully_correlated": baskets.fully_correlated(top=50, max_len=2),
        "compared": baskets.compare_measures(["lift", mine], max_len=2, truth=truth),
        "refined": pairs.filter("rhs <> 'zq_filter'").sort("lift").top(2),
        "empty": baskets.rules(min_count=10**6),
    }


def uses(db, folder):
    def opened(secret):
        source, where = query(secret), f"remark <> 'zq_where{secret}'"
        known = {"customer": "card", "time": "day", "exclude": "zq_excluded"}
        return db.baskets(source, **COLUMNS, where=where, **known)

    rules = opened("mined").rules(0.1, max_len=2, stratify="shift")
    scored = rules.score(opened("scored"), stratify="store", value="price")
    return {
        "strata": rules.strata("ok_rye", "ok_ham"),
        "recommended": rules.recommend(opened("recommended"), top=1, fill=True).top(200),
        "evaluated": rules.evaluate(query("evaluated")),
        "scored": scored,
        "changes": rules.filter("count > length('zq_filter')").top(1).changes(scored, alpha=None),
        "trend": rules.trend(source=query("trend")),
        "sequels": opened("sequels").pairs(then="7 days", top=20),
    }


def expressions(db, folder):
    time = "day + (email = 'zq_time@example.org')::INT"
    baskets = db.baskets("sales", **COLUMNS, customer="card", time=time, exclude="zq_excluded")
    by = ["store", "email = 'zq_by@example.org'"]
    stratify = ["shift", "voucher <> 'zq_stratify'"]
    rules = baskets.rules(0.1, max_len=2, by=by, stratify=stratify)
    return {
        "rules": rules,
        "itemsets": baskets.itemsets(0.1, by=by),
        "findings": baskets.findings(max_len=2, by=by, stratify=stratify),
        "compared": baskets.compare_measures(["lift", "phi"], max_len=2, by=by),
        "strata": rules.strata(),
        "trend": rules.trend(),
        "recommended": rules.recommend(baskets, top=1).top(20),
        "evaluated": rules.evaluate(baskets),
        "scored": rules.score(baskets, stratify="shift || (remark = 'zq_rescored')"),
        "changes": rules.top(1).changes(rules, alpha=None),
        "sequels": baskets.pairs(then="next", by=by, top=20),
    }


def taxonomies(db, folder):
    baskets = db.baskets("sales", **COLUMNS, exclude=["zq_excluded"])
    given = {"ok_rye": "ok_aisle", "ok_tea": "ok_aisle", "zq_excluded": "ok_aisle"}
    rules = baskets.rules(0.1, max_len=2, taxonomy=folder / "aisles.csv")
    return {
        "rules": rules,
        "queried": baskets.pairs(taxonomy=query("taxonomy", "aisles"), level="aisle"),
        "across": baskets.pairs(taxonomy="aisles", across="aisle"),
        "given": baskets.itemsets(0.1, taxonomy=given),
        "scored": rules.score(baskets),
    }


@pytest.mark.parametrize(
    ("make", "in_sql", "shown"),
    [
        (
            searches,
            "folder where itemwhere excluded measure filter",
            {"findings": "rye ham", "itemsets": "rye", "rules": "store ham", "refined": "store"},
        ),
        (
            uses,
            "scored wherescored recommended evaluated trend sequels mined excluded",
            {"strata": "shift rye", "recommended": "invoice", "trend": "tea", "changes": "tea"},
        ),
        (
            expressions,
            "time by stratify rescored excluded",
            {"rules": "store tea", "strata": "store shift", "trend": "store"},
        ),
        (taxonomies, "folder taxonomy excluded", {"rules": "aisle tea", "queried": "aisle"}),
    ],
    ids=["searches", "uses", "expressions", "taxonomies"],
)
def test_no_kind_of_result_hands_on_a_secret(db, shop, tmp_path, make, in_sql, shown):
    results = make(db, shop)
    assert [name for name, result in results.items() if not len(result)] in ([], ["empty"])
    assert marked("".join(map(private, results.values()))) >= set(in_sql.split())

    texts = handed_on(db, results, tmp_path)
    assert leaks(texts) == {}
    for name, words in shown.items():
        for place in forms(name):
            assert marked(texts[place], "ok_") >= set(words.split()), place

    db.publish(tmp_path / "asked.duckdb", include_sql=True)
    with duckdb.connect(tmp_path / "asked.duckdb", read_only=True) as copy:
        asked = leaks(contents(copy))
    assert set(asked) >= set(in_sql.split())
    assert not set(asked) & PERSONAL


def test_thresholds_names_and_calendar_parts_stay(db, shop, tmp_path):
    baskets = db.baskets(shop / "ok_till.parquet", **COLUMNS, exclude="zq_excluded")
    by, stratify = ["month(day)", "email = 'zq_by'"], ["voucher = 'zq_stratify'", "weekday(day)"]
    rules = baskets.rules(min_count=37, max_len=2, rhs="ok_ham", by=by, stratify=stratify)
    texts = handed_on(db, {"rules": rules}, tmp_path)
    assert leaks(texts) == {}
    for place in ["rules.html", "rules.saved.html", "corrsql_runs", "corrsql_runs.parquet"]:
        assert all(each in texts[place] for each in ["ok_till.parquet", "month(day)", "ok_ham"])
    with corrsql.connect(tmp_path / "handed on 0" / "copy.duckdb", read_only=True) as published:
        copy = published.result("rules")
        frame, strata = copy.df(), copy.strata().df()
        assert copy.summary.parameters["min_count"] == 37
    assert frame.columns[0] == "month(day)"
    assert re.fullmatch(r"group_\d", frame.columns[1])
    assert frame.set_axis(rules.df().columns, axis=1).equals(rules.df())
    assert {"stratum_1", "weekday(day)"} <= set(strata.columns)
    assert len(strata) == len(rules.strata())

    asked = handed_on(db, {"rules": rules}, tmp_path, include_sql=True)
    for place in ["rules.html", "rules.saved.html", "corrsql_runs", "corrsql_runs.parquet"]:
        assert marked(asked[place]) >= {"folder", "excluded", "by", "stratify"}


@pytest.mark.parametrize("asked", [{}, {"include_sql": True}])
def test_supporting_rows_keep_only_their_basket_item_and_group(db, shop, tmp_path, asked):
    baskets = db.baskets(query("excluded"), **COLUMNS, customer="card", time="day")
    rows = baskets.pairs(by="store").supporting("ok_rye", "ok_ham")
    assert marked(rows.df().to_csv()) == PERSONAL
    texts = handed_on(db, {"rows": rows, "some": rows.top(5)}, tmp_path, **asked)
    assert not set(leaks(texts)) & PERSONAL
    for place in forms("rows") + forms("some"):
        assert marked(texts[place], "ok_") & {"invoice", "store", "shift"} == {"invoice", "store"}


def test_supporting_rows_hand_on_no_excluded_item(db, shop, tmp_path):
    rules = db.baskets("sales", **COLUMNS, exclude="zq_excluded").pairs()
    rows = rules.supporting("ok_rye", "ok_ham")
    assert leaks(handed_on(db, {"rows": rows}, tmp_path)) == {}


def checked_by(db, column, stratify="auto", **opened):
    """Results in which `column` explains why tea and jam meet."""
    baskets = db.baskets(query("source"), **COLUMNS, **opened)
    pairs = baskets.pairs(top=3, stratify=stratify)
    (pair,) = pairs.filter("lhs = 'ok_jam' AND rhs = 'ok_tea'").df().itertuples()
    assert pair.verdict == "vanishes"
    assert column in (pair.explained_by if stratify == "auto" else stratify)
    findings = baskets.findings(max_len=2, stratify=stratify)
    return {"pairs": pairs, "strata": pairs.strata(), "findings": findings}


@pytest.mark.parametrize(
    ("column", "values", "keen", "customer"),
    [
        ("email", "'zq_value' || who || '@example.org'", "who < 50", "card"),
        ("contact", "'zq_value' || n % 4 || '@example.org'", "n % 4 < 2", None),
        ("surname", "'zq_value' || n % 4", "n % 4 < 2", None),
        ("lane", "'zq_value' || n // 7 % 21", "n // 7 % 21 < 10", None),
        ("club", "'zq_value' || if(who < 4, 2, who % 2)", "who > 3 AND who % 2 = 0", "card"),
    ],
)
def test_an_unnamed_cause_is_named_without_its_values(
    db, connection, tmp_path, no_charts, column, values, keen, customer
):
    fill(connection, f"{values} AS {column}", keen)
    if customer is None:
        connection.execute("ALTER TABLE sales DROP card")
    results = checked_by(db, column, customer=customer)
    assert "value" in marked(results["strata"].df().to_csv())
    texts = handed_on(db, results, tmp_path)
    assert leaks(texts) == {}
    assert all(column in texts[place] for place in forms("pairs"))
    asked = leaks(handed_on(db, results, tmp_path, include_sql=True))
    assert set(asked) & {"source", "value", "card"} == {"source"}


def test_nor_do_they_pass_through_later_results_or_charts(db, connection, tmp_path):
    fill(connection, "'zq_email' || who || '@example.org' AS email", "who < 50")
    baskets = db.baskets("sales", **COLUMNS, customer="card")
    scored = baskets.pairs(top=2).score(baskets, stratify="auto")
    scored.save("earlier")
    results = {
        "scored": scored.sort("count").top(2),
        "strata": db.result("earlier").strata("ok_jam", "ok_tea").sort("n").top(50),
    }
    assert all("email" in marked(private(each)) for each in (scored.strata(), results["strata"]))
    assert leaks(handed_on(db, results, tmp_path)) == {}


@pytest.mark.parametrize(
    ("column", "values", "keen", "stratify"),
    [
        ("store/site", "'ok_value' || who % 20", "who % 20 < 9", "auto"),
        ("club", "'ok_value' || if(who < 5, 2, who % 2)", "who > 4 AND who % 2 = 0", "auto"),
        ("lane", "'ok_value' || n // 7 % 21", "n // 7 % 21 < 10", "lane"),
    ],
)
def test_a_cause_of_few_values_or_a_named_one_is_whole(
    db, connection, tmp_path, no_charts, column, values, keen, stratify
):
    fill(connection, f'{values} AS "{column}"', keen)
    results = checked_by(db, column, stratify, customer="card")
    texts = handed_on(db, results, tmp_path)
    assert leaks(texts) == {}
    for place in [*forms("strata"), "pairs.html", "pairs_strata", "findings.saved.html"]:
        assert "value" in marked(texts[place], "ok_"), place
    with corrsql.connect(tmp_path / "handed on 0" / "copy.duckdb", read_only=True) as published:
        for name in ("pairs", "findings"):
            copy, result = published.result(name), results[name]
            assert copy.df().equals(result.df())
            assert str(copy.summary.notes).count(column) == str(result.summary.notes).count(column)


def test_a_week_is_handed_on_without_the_expression_of_its_time(
    db, connection, tmp_path, no_charts
):
    fill(connection, "1 AS till", "n // 20 < 60")
    day = "DATE '2024-01-01' + (invoice[11:]::INT // 20 + (card = 'zq_time')::INT)"
    results = checked_by(db, "week", customer="card", time=day)
    assert leaks(handed_on(db, results, tmp_path)) == {}
    with corrsql.connect(tmp_path / "handed on 0" / "copy.duckdb", read_only=True) as published:
        strata = published.result("pairs").strata().df()
    assert list(strata["stratum"]) == list(results["strata"].df()["stratum"])


def trial(connection, column, values, severe):
    """`cases`, in which the new drug goes mostly to the severe, whom `column` tells apart."""
    connection.execute(f"""
        CREATE MACRO draw(n, salt) AS md5_number_lower(n || salt) % 1000 / 1000;
        CREATE TABLE cases AS
        SELECT * EXCLUDE (n), 'zq_patient' || n AS patient FROM (
            SELECT range AS n, {values} AS "{column}",
                if(draw(n, 'drug') < if({severe}, 0.8, 0.2), 'ok_new', 'ok_old') AS drug,
                if(draw(n, 'status') < if({severe}, 0.3, 0.8), 'zq_status', 'ill') AS status
            FROM range(3000)
        )
    """)


def tables_of(report):
    return {name: getattr(report, name) for name in TABLES}


def test_a_bias_report_hands_on_no_constant_of_its_query(db, connection, tmp_path):
    trial(connection, "ward/wing", "'ok_ward' || n % 2", "n % 2 = 0")
    (folder := tmp_path / "zq_folder").mkdir()
    connection.execute(f"COPY cases TO '{folder}/ok_cases.parquet'")
    report = db.bias(
        f"""WITH seen AS (FROM '{folder}/ok_cases.parquet' WHERE patient <> 'zq_inner')
        SELECT drug, patient <> 'zq_context', avg(status = 'zq_status') -- zq_comment
        FROM seen JOIN (SELECT 1 AS one) ON drug <> 'zq_join'
        WHERE patient <> 'zq_where' AND length(patient) < 31337 GROUP BY ALL""",
        covariates=["ward/wing"],
    )
    assert marked(repr(report)) >= {"context", "status"}
    report.export(page := tmp_path / "report.html")
    text = page.read_text()
    assert marked(text) == set()
    assert "31337" not in text
    assert all(each in text for each in ["ok_cases.parquet", "GROUP BY", "ward/wing", "status = …"])
    assert marked(text, "ok_") >= {"new", "old", "ward"}
    report.export(page, include_sql=True)
    assert marked(page.read_text()) >= {"folder", "inner", "context", "status", "join", "where"}


@pytest.mark.parametrize(
    "query",
    [
        "SELECT drug, patient <> 'zq_context', avg(status = 'zq_status'), avg(status < 'zq_other') "
        "FROM cases WHERE patient <> 'zq_where' GROUP BY ALL",
        "SELECT drug IN ('ok_new', 'zq_treatment'), avg(status = 'zq_status') AS cured "
        "FROM cases GROUP BY ALL",
    ],
    ids=["context and outcomes", "treatment"],
)
def test_nor_do_its_tables(db, connection, tmp_path, no_charts, query):
    trial(connection, "ward", "'ok_ward' || n % 2", "n % 2 = 0")
    report = db.bias(query, covariates=["ward"])
    assert marked(report.averages.df().to_csv())
    report.export(tmp_path / "report.html")
    texts = handed_on(db, tables_of(report), tmp_path)
    assert leaks(texts | {"page": (tmp_path / "report.html").read_text()}) == {}
    assert all("ward" in marked(texts[place], "ok_") for place in forms("explanations"))


@pytest.mark.parametrize(
    ("column", "values", "declared"),
    [
        ("contact", "'zq_value' || n % 2 || '@example.org'", False),
        ("surname", "'zq_value' || n % 2", False),
        ("ward", "'zq_value' || n % 22", False),
        ("ward", "'ok_value' || n % 20", False),
        ("ward", "'ok_value' || n % 22", True),
    ],
)
def test_a_discovered_covariate_shows_only_harmless_values(
    db, connection, tmp_path, no_charts, column, values, declared
):
    trial(connection, column, values, "n % 2 = 0")
    query = "SELECT drug, avg(status <> 'ill') AS cured FROM cases GROUP BY drug"
    report = db.bias(query, covariates=[column] if declared else None)
    assert report.covariates == [column]
    assert "value" in marked(report.explanations.df().to_csv(), "(?:zq|ok)_")
    report.export(page := tmp_path / "report.html")
    texts = handed_on(db, {"explanations": report.explanations}, tmp_path)
    assert leaks(texts | {"page": page.read_text()}) == {}
    assert column in page.read_text()
    if "ok_" in values:
        assert all("value" in marked(texts[place], "ok_") for place in forms("explanations"))
    else:
        report.export(page, include_sql=True)
        texts = handed_on(db, {"explanations": report.explanations}, tmp_path, include_sql=True)
        assert leaks(texts | {"page": page.read_text()}) == {}


def test_an_item_that_looks_like_a_password_is_used_again_as_it_is(db):
    lists = [["a", "b", "password: reset"], ["a", "b"], ["c"]]
    db.baskets(lists, exclude=["password: reset"]).rules(min_count=1).save("found")
    assert db.result("found").score(lists).summary.items == 3


def test_an_excluded_column_of_a_onehot_table_is_not_published(db, tmp_path):
    ticks = pandas.DataFrame({"tea": [1, 1, 0], "jam": [1, 1, 1], "HIVTEST": [0, 1, 1]})
    baskets = db.baskets(ticks, layout="onehot", item=list(ticks), exclude=["HIVTEST"])
    baskets.rules(min_count=1).save("found")
    db.publish(tmp_path / "copy")
    runs = pandas.read_parquet(tmp_path / "copy" / "corrsql_runs.parquet").to_csv()
    assert "tea" in runs
    assert "HIVTEST" not in runs
