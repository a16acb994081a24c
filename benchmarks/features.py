"""Every feature, as it is called through each interface, and what it is set beside."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks import baselines
from corrsql.engine import literal

COLUMNS = {"basket": "invoice", "item": "product"}
# On 100 baskets a support alone would make every subset of every basket frequent.
FREQUENT = {"min_support": 0.004, "min_count": 3}
CONFIDENT = FREQUENT | {"min_confidence": 0.8}
SHORT = FREQUENT | {"max_len": 3, "top": 10_000}
QUERY = "SELECT coupon, avg(spend) FROM visits GROUP BY coupon"
COMMONEST = "product 1"
# A table, and how it is read.
SALES = "sales", COLUMNS
KNOWN = "purchases", COLUMNS | {"customer": "household"}
TIMED = "purchases", KNOWN[1] | {"time": "day"}


@dataclass
class Shop:
    """What a feature is run on. `rules` are those saved as `weekly`."""

    db: Any
    folder: Path
    # Where a feature may write.
    scratch: Path
    rules: Any = None

    @property
    def baskets(self) -> Any:
        return self.read(*SALES)

    def read(self, table: str, reading: dict[str, Any]) -> Any:
        warnings.simplefilter("ignore")
        return self.db.baskets(table, **reading)


@dataclass
class Feature:
    name: str
    python: Callable[[Shop], Any]
    # The arguments of the command, which gains --db. {folder} and {scratch} are the shop's.
    command: list[str] | None
    # A baseline, or the name of an earlier feature that does part of the same work.
    beside: baselines.Baseline | str
    macro: str | None = None
    on_spark: bool = True
    needs_rules: bool = False
    imports: list[str] = field(default_factory=list)


def flags(arguments: dict[str, Any]) -> list[str]:
    named = {f"--{name.replace('_', '-')}": value for name, value in arguments.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in named.items()]


def search(
    name: str, verb: str, beside: Any, of: Any = SALES, *, macro: bool = True, **arguments: Any
) -> Feature:
    table, reading = of
    named = ", ".join(f'"{key}" := {literal(one)}' for key, one in (reading | arguments).items())
    return Feature(
        name,
        lambda shop: getattr(shop.read(*of), verb)(**arguments),
        [verb.replace("_", "-"), table, *flags(reading | arguments)],
        beside,
        f"FROM corrsql_{verb}('{table}', {named})" if macro else None,
    )


def of_rules(name: str, python: Any, command: str | None, beside: Any, **more: Any) -> Feature:
    arguments = command.split(",") if command else None
    return Feature(name, python, arguments, beside, needs_rules=True, **more)


def export(ending: str, beside: Any, **more: Any) -> Feature:
    return of_rules(
        f"`export`, {ending}",
        lambda shop: shop.rules.export(shop.scratch / f"rules{ending}"),
        f"report,weekly,--output={{scratch}}/rules{ending}",
        beside,
        **more,
    )


def reading(name: str, file: str, beside: Any, **columns: str) -> Feature:
    return Feature(
        f"Counting the items of {name}",
        lambda shop: shop.db.baskets(shop.folder / file, **columns).itemsets(max_len=1),
        ["itemsets", f"{{folder}}/{file}", "--max-len=1", *flags(columns)],
        beside,
        on_spark=False,
        imports=["cchardet"],
    )


ITEMSETS, RULES, SHORT_RULES, PAIRS = "`itemsets`", "`rules`", "`rules`, top 10,000", "`pairs`"
SEARCHES = [
    search(ITEMSETS, "itemsets", baselines.pyfim("s", FREQUENT), **FREQUENT),
    search("closed", "itemsets", baselines.pyfim("c", FREQUENT), **FREQUENT, kind="closed"),
    search("maximal", "itemsets", baselines.pyfim("m", FREQUENT), **FREQUENT, kind="maximal"),
    search("`contains`", "itemsets", ITEMSETS, **FREQUENT, contains=COMMONEST),
    search("`by`, 20 groups", "itemsets", ITEMSETS, **FREQUENT, by="region", max_len=3),
    search("all measures", "itemsets", ITEMSETS, **FREQUENT, measures="all"),
    search("`value`", "itemsets", ITEMSETS, **FREQUENT, value="price", macro=False),
    search("`taxonomy`", "itemsets", ITEMSETS, min_support=0.03, taxonomy="products", macro=False),
    search(RULES, "rules", baselines.mlxtend(CONFIDENT), **CONFIDENT),
    search("`rhs`", "rules", RULES, **CONFIDENT, rhs=COMMONEST),
    search("`nonredundant`", "rules", RULES, **CONFIDENT, nonredundant=True),
    search("`alpha`", "rules", RULES, **CONFIDENT, alpha=0.05),
    search(SHORT_RULES, "rules", RULES, **SHORT),
    search("20 strata", "rules", SHORT_RULES, **SHORT, stratify="region"),
    search("2,000 strata", "rules", SHORT_RULES, **SHORT, stratify="till"),
    search("by basket size", "rules", SHORT_RULES, **SHORT, stratify="basket_size"),
    search("`auto`", "rules", SHORT_RULES, **SHORT, stratify="auto", macro=False),
    search("`productive`", "rules", SHORT_RULES, **SHORT, productive=True),
    search("`customer`", "rules", SHORT_RULES, KNOWN, **SHORT),
    search("`min_customers`", "rules", SHORT_RULES, KNOWN, **SHORT, min_customers=50),
    search("`across`", "rules", SHORT_RULES, ("purchases", COLUMNS), **SHORT, across="aisle"),
    search("`exclude`", "rules", SHORT_RULES, ("sales", COLUMNS | {"exclude": COMMONEST}), **SHORT),
    search("`then`", "rules", SHORT_RULES, TIMED, **SHORT, then="next", macro=False),
    search(
        "records", "rules", SHORT_RULES, ("visits", {"layout": "records"}), **SHORT, macro=False
    ),
    search("`findings`, named strata", "findings", SHORT_RULES, stratify="region"),
    search("`findings`", "findings", SHORT_RULES, macro=False),
    search(PAIRS, "pairs", baselines.SELF_JOIN),
    search("negative", "pairs", PAIRS, direction="negative"),
    search("`per_item`", "pairs", PAIRS, per_item=5),
    search("`ebgm`", "pairs", PAIRS, measure="ebgm", macro=False),
    search("`ic025`, 20 strata", "pairs", PAIRS, measure="ic025", stratify="region"),
    search("`correlated`", "correlated", PAIRS),
    search("`fully_correlated`", "fully_correlated", PAIRS),
    search("`compare_measures`", "compare_measures", "`correlated`", macro=False),
]
BIAS_IMPORTS = ["corrsql.report.bias.account"]
BIAS = [
    Feature(
        "`bias`, covariates given",
        lambda shop: shop.db.bias(QUERY, covariates=["region", "member"], mediators=[]),
        ["bias", QUERY, "--covariates=region,member", "--mediators="],
        baselines.PANDAS_ADJUSTMENT,
        "FROM corrsql_adjusted('visits', treatment := 'coupon', outcome := 'spend', "
        "covariates := ['region', 'member'])",
        imports=BIAS_IMPORTS,
    ),
    Feature(
        "`bias`, discovered",
        lambda shop: shop.db.bias(QUERY),
        ["bias", QUERY],
        "`bias`, covariates given",
        imports=BIAS_IMPORTS,
    ),
]
USES = [
    of_rules(
        "`recommend`",
        lambda shop: shop.rules.recommend(shop.baskets),
        "recommend,weekly,sales",
        RULES,
    ),
    of_rules(
        "`fill`",
        lambda shop: shop.rules.recommend(shop.baskets, fill=True),
        "recommend,weekly,sales,--fill",
        RULES,
    ),
    of_rules(
        "`evaluate`", lambda shop: shop.rules.evaluate(shop.baskets), "evaluate,weekly,sales", RULES
    ),
    of_rules("`trend`", lambda shop: shop.rules.trend(source=shop.read(*TIMED)), None, RULES),
    of_rules(
        "`filter`",
        lambda shop: shop.rules.filter("lift > 20"),
        "report,weekly,--filter=lift > 20",
        RULES,
    ),
    of_rules("`sort`, `top`", lambda shop: shop.rules.sort("lift").top(100), None, RULES),
    of_rules("`score`", lambda shop: shop.rules.score(shop.baskets), "score,weekly,sales", RULES),
    of_rules(
        "`supporting`",
        lambda shop: shop.rules.supporting(COMMONEST, "product 2"),
        f"supporting,weekly,--lhs={COMMONEST},--rhs=product 2",
        RULES,
    ),
    of_rules(
        "`changes`", lambda shop: shop.rules.changes("weekly"), "changes,weekly,weekly", RULES
    ),
    of_rules("`df`", lambda shop: shop.rules.df(), None, baselines.DUCKDB_DF, imports=["pandas"]),
    of_rules(
        "`save`",
        lambda shop: shop.rules.save("copy", replace=True),
        "report,weekly,--save=copy,--replace,--sql",
        baselines.CREATE_TABLE,
    ),
    of_rules(
        "`publish`",
        lambda shop: shop.db.publish(shop.scratch / "copy.duckdb"),
        None,
        baselines.CREATE_TABLE,
        on_spark=False,
    ),
    export(".csv", baselines.copy_to("csv")),
    export(".parquet", baselines.copy_to("parquet")),
    export(".xlsx", baselines.PANDAS_TO_EXCEL, imports=["xlsxwriter"]),
    export(".html", baselines.PANDAS_TO_HTML, imports=["vl_convert"]),
]
READINGS = [
    reading("a CSV", "sales.csv", baselines.duckdb_counts("sales.csv"), **COLUMNS),
    reading("Parquet", "sales.parquet", baselines.duckdb_counts("sales.parquet"), **COLUMNS),
    reading("JSON Lines", "sales.jsonl", baselines.duckdb_counts("sales.jsonl"), **COLUMNS),
    reading("xlsx", "sales.xlsx", baselines.PANDAS_COUNTS_WORKBOOK, **COLUMNS),
    reading("a one-hot CSV", "onehot.csv", baselines.PANDAS_COUNTS_ONEHOT),
]
FEATURES = [*SEARCHES, *BIAS, *USES, *READINGS]
