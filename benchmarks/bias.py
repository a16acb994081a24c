"""Discovery beside bnlearn-port's IAMB, and the time of a whole analysis.

python -m benchmarks.bias speed|accuracy|reports
"""

import csv
import importlib
import sys
from itertools import combinations

import duckdb

import corrsql
from benchmarks.harness import Clock, data_folder, geometric_mean, print_row, race

ALPHA = 0.01
# Their true boundaries have 2, 4 and 8 members. ALARM's have from 1 to 8, and 3.5 on average.
TARGETS = ("BP", "CO", "HR")
LATE = "SELECT carrier, avg(arr_delay > 15) FROM t {} GROUP BY carrier"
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
    importlib.import_module("corrsql.bias.structure")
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
    importlib.import_module("corrsql.bias.account")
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
        (clock,) = race({"corrsql": whole_analysis}, *case, rounds=1).values()
        print_row(title, f"{clock.seconds:.1f} s", f"{clock.megabytes:,.0f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, accuracy, reports)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
