"""Discovery beside bnlearn-port, the doubly robust estimate beside its peers, and whole reports.

python -m benchmarks.bias speed|accuracy|reports|estimate|scale
"""

import csv
import importlib
import sys
import tempfile
from itertools import combinations

import duckdb
import numpy as np

import corrsql
from benchmarks.bias_designs import alike, total
from benchmarks.harness import Clock, data_folder, geometric_mean, print_row, race

ALPHA = 0.01
# Their true boundaries have 2, 4 and 8 members. ALARM's have from 1 to 8, and 3.5 on average.
TARGETS = ("BP", "CO", "HR")
LATE = "SELECT carrier, avg(arr_delay > 15) FROM t {} GROUP BY carrier"
COVARIATES = [f"x{number}" for number in range(20)]
PART = 500_000
REPORTS = {
    "Adult": ("adult", "SELECT sex, avg(income = '>50K') FROM t GROUP BY sex"),
    "Flights, two carriers": ("flights", LATE.format("WHERE carrier IN ('9E', 'UA')")),
    "Flights, 16 carriers": ("flights", LATE.format("")),
}


def loaded(name: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    connection.read_parquet(str(data_folder() / "confounding" / f"{name}.parquet")).create("t")
    return connection


def categorical(connection: duckdb.DuckDBPyConnection):
    """The quickest way found from a table of text to the factors that bnlearn-port takes."""
    return connection.table("t").to_arrow_table().to_pandas(strings_to_categorical=True)


def ours(clock: Clock, target: str) -> set[str]:
    importlib.import_module("corrsql.bias.discovery.structure")
    db = corrsql.connect(loaded("alarm_2m"))
    with clock:
        return set(db.markov_boundary("t", target, alpha=ALPHA))


def bnlearn(clock: Clock, target: str) -> set[str]:
    importlib.import_module("pyarrow.pandas_compat")
    import pybnlearn

    connection = loaded("alarm_2m")
    with clock:
        frame = categorical(connection)
        with clock.part("search"):
            return set(pybnlearn.learn_mb(frame, target, method="iamb", alpha=ALPHA))


def whole_analysis(clock: Clock, name: str, query: str) -> None:
    importlib.import_module("corrsql.report.bias.account")
    db = corrsql.connect(loaded(name))
    with clock:
        db.bias(query)


class Alarm:
    def __init__(self) -> None:
        with (data_folder() / "confounding/alarm_dag.csv").open() as file:
            self.edges = {(row["cause"], row["effect"]) for row in csv.DictReader(file)}
        self.nodes = sorted({node for edge in self.edges for node in edge})

    def parents(self, node: str) -> set[str]:
        return {cause for cause, effect in self.edges if effect == node}

    def boundary(self, node: str) -> set[str]:
        children = {effect for cause, effect in self.edges if cause == node}
        return self.parents(node).union(children, *map(self.parents, children)) - {node}

    def is_identifiable(self, node: str) -> bool:
        """The method's assumption: each parent has a fellow parent that is not adjacent to it."""
        pairs = combinations(self.parents(node), 2)
        apart = [pair for pair in pairs if not {pair, pair[::-1]} & self.edges]
        return bool(apart) and set().union(*apart) == self.parents(node)


def speed() -> None:
    alarm, ratios = Alarm(), []
    print_row(
        "Column",
        "corrsql",
        "bnlearn-port",
        "its search alone",
        "Ratio",
        "Peak MB",
        "F1",
        header=True,
    )
    for target in TARGETS:
        # Both answers are estimates, so they are scored against the true graph, not each other.
        answers: list[tuple[set[str], set[str]]] = []
        contenders = {"corrsql": ours, "bnlearn": bnlearn}
        clocks = race(contenders, target, agree=lambda *pair, seen=answers: not seen.append(pair))
        mine, theirs = clocks.values()
        ratios.append(theirs.seconds / mine.seconds)
        scores = (_scores([(found, alarm.boundary(target))])[-1] for found in answers[-1])
        print_row(
            target,
            *(f"{each:.2f} s" for each in (mine.seconds, theirs.seconds, theirs.parts["search"])),
            f"{ratios[-1]:.1f}x",
            f"{mine.megabytes:,.0f} against {theirs.megabytes:,.0f}",
            " against ".join(scores),
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}x")


def accuracy() -> None:
    import pybnlearn

    alarm, connection = Alarm(), loaded("alarm_50k")
    db, frame = corrsql.connect(connection), categorical(connection)
    identifiable = list(filter(alarm.is_identifiable, alarm.nodes))
    searches = {
        "corrsql": lambda node: db.markov_boundary("t", node, alpha=ALPHA),
        "bnlearn-port": lambda node: pybnlearn.learn_mb(frame, node, method="iamb", alpha=ALPHA),
    }
    print_row("Task", "Nodes", "Precision", "Recall", "F1", header=True)
    for name, search in searches.items():
        answers = [(set(search(node)), alarm.boundary(node)) for node in alarm.nodes]
        print_row(f"Markov boundaries, {name}", len(answers), *_scores(answers))
    answers = [(set(db.parents("t", node)), alarm.parents(node)) for node in identifiable]
    print_row("Parents, corrsql", len(answers), *_scores(answers))


def _scores(answers: list[tuple[set[str], set[str]]]) -> list[str]:
    """Precision, recall and F1, pooled over pairs of what was found and what is true."""
    right = sum(len(found & true) for found, true in answers)
    found, true = (sum(map(len, side)) for side in zip(*answers, strict=True))
    return [f"{each:.3f}" for each in (right / found, right / true, 2 * right / (found + true))]


def reports() -> None:
    print_row("Query", "Whole analysis", "Peak MB", header=True)
    for title, case in REPORTS.items():
        (clock,) = race({"corrsql": whole_analysis}, *case).values()
        print_row(title, f"{clock.seconds:.1f} s", f"{clock.megabytes:,.0f}")


def observed(folder: str, rows: int) -> str:
    """Parquet files with 20 normal confounders, and an effect of 1."""
    make = alike(len(COVARIATES), total, 0.15)
    for part in range(rows // PART):
        make(np.random.default_rng(part), PART).to_parquet(f"{folder}/{part}.parquet")
    return f"{folder}/*.parquet"


def doubly_robust(clock: Clock, files: str) -> tuple[float, float]:
    """The whole report, from the files. Each contender gives the effect and its standard error."""
    for module in ("report.bias.account", "bias.estimation.weighting"):
        importlib.import_module(f"corrsql.{module}")
    db = corrsql.connect()
    with clock:
        query = f"SELECT t, avg(y) FROM '{files}' GROUP BY t"
        found = db.bias(query, covariates=COVARIATES, population="all").effects.df().iloc[1]
    return found.difference, (found.high - found.low) / 3.92


def by_doubleml(clock: Clock, files: str) -> tuple[float, float]:
    """With linear learners and the fewest folds that it allows."""
    import doubleml
    from sklearn.linear_model import LinearRegression, LogisticRegression

    with clock:
        data = doubleml.DoubleMLData(duckdb.read_parquet(files).df(), "y", "t", COVARIATES)
        learners = LinearRegression(), LogisticRegression()
        fitted = doubleml.DoubleMLIRM(data, *learners, n_folds=2).fit()
    return fitted.coef[0], fitted.se[0]


def by_statsmodels(clock: Clock, files: str) -> tuple[float, float]:
    """Its two models, and the formula by hand: the least work that gives the estimate."""
    import statsmodels.api as sm

    with clock:
        frame = duckdb.read_parquet(files).df()
        x, t, y = (
            sm.add_constant(frame[COVARIATES].to_numpy()),
            frame.t.to_numpy(),
            frame.y.to_numpy(),
        )
        e = sm.Logit(t, x).fit(disp=0).predict()
        m0, m1 = (sm.OLS(y[t == arm], x[t == arm]).fit().predict(x) for arm in (0, 1))
        terms = m1 - m0 + t * (y - m1) / e - (1 - t) * (y - m0) / (1 - e)
    return terms.mean(), terms.std() / len(terms) ** 0.5


def estimate() -> None:
    def agree(ours: tuple[float, float], theirs: tuple[float, float]) -> bool:
        return abs(ours[0] - theirs[0]) < theirs[1] / 2 and abs(ours[1] / theirs[1] - 1) < 0.05

    contenders = {"corrsql": doubly_robust, "DoubleML": by_doubleml, "statsmodels": by_statsmodels}
    with tempfile.TemporaryDirectory() as folder:
        clocks = race(contenders, observed(folder, 1_000_000), agree=agree)
    print_row("Tool", "Time", "Peak MB", "Ratio", header=True)
    for name, clock in clocks.items():
        ratio = clock.seconds / clocks["corrsql"].seconds
        print_row(name, f"{clock.seconds:.2f} s", f"{clock.megabytes:,.0f}", f"{ratio:.1f}x")


def scale() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (clock,) = race({"corrsql": doubly_robust}, observed(folder, 10_000_000), rounds=1).values()
    print(f"10M rows: {clock.seconds:.1f} s and {clock.megabytes:,.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, accuracy, reports, estimate, scale)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
