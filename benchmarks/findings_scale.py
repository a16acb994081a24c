"""Time, memory and spill of `findings` on large shops, in turns with a plain `rules(0.001)`.

Each run has a process of its own, and reads a database file under a limit on memory. Time is the
median of the rounds; memory and spill are their peaks.
"""

import argparse
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

import corrsql
from benchmarks.data import CHAIN, GROCER, GROCER_CATEGORIES, database
from benchmarks.harness import CACHE, Clock, print_row, run_once

# The data, and its customer's column.
CASES = {
    "20M": (CHAIN, "customer"),
    "products": (GROCER, "household"),
    "categories": (GROCER_CATEGORIES, "household"),
}
SUPPORT = 0.001


class Run(NamedTuple):
    clock: Clock
    rows: int
    spilled_megabytes: float


def _ask(clock: Clock, verb: str, case: str, settings: dict[str, str]) -> int:
    name, customer = CASES[case]
    connection = duckdb.connect(database(name), read_only=True, config=settings)
    connection.execute("SET enable_progress_bar = false")
    with connection, corrsql.connect(connection) as db:
        columns = {"basket": "basket", "item": "item"}
        with clock:
            if verb == "rules":
                found = db.baskets("lines", **columns).rules(SUPPORT)
            else:
                found = db.baskets("lines", **columns, customer=customer, time="day").findings()
        return len(found)


@contextmanager
def watched(folder: Path) -> Iterator[list[int]]:
    """The folder's sizes in bytes, taken twenty times a second."""
    sizes, done = [0], threading.Event()

    def poll() -> None:
        while not done.wait(0.05):
            with suppress(FileNotFoundError):
                sizes.append(sum(file.stat().st_size for file in folder.iterdir()))

    watcher = threading.Thread(target=poll)
    watcher.start()
    try:
        yield sizes
    finally:
        done.set()
        watcher.join()


def measure(verb: str, case: str, options: argparse.Namespace) -> Run | None:
    with TemporaryDirectory(dir=CACHE) as folder, watched(Path(folder)) as sizes:
        settings = {"memory_limit": options.memory_limit, "temp_directory": folder}
        settings["max_temp_directory_size"] = options.max_spill
        outcome = run_once(_ask, (verb, case, settings), options.timeout)
    spilled = max(sizes) / 2**20
    if outcome is None:
        print(f"{verb} on {case} failed or ran out of time, having spilled {spilled:,.0f} MB.")
        return None
    return Run(*outcome, spilled)


def compare(case: str, options: argparse.Namespace) -> None:
    runs: dict[str, list[Run]] = {"rules": [], "findings": []}
    for _ in range(options.rounds):
        for verb in list(runs):
            if run := measure(verb, case, options):
                runs[verb].append(run)
            else:
                del runs[verb]
    seconds = {verb: statistics.median(run.clock.seconds for run in runs[verb]) for verb in runs}
    for verb, taken in runs.items():
        print_row(
            case,
            f"`{verb}`",
            f"{taken[0].rows:,}",
            f"{seconds[verb]:.2f}",
            f"{seconds[verb] / seconds['rules']:.1f}x" if "rules" in runs else "",
            f"{max(run.clock.megabytes for run in taken):,.0f}",
            f"{max(run.spilled_megabytes for run in taken):,.0f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="*", choices=CASES, default=list(CASES))
    parser.add_argument("--rounds", type=int, default=3, help="0 only builds the data")
    parser.add_argument("--memory-limit", default="4GB")
    parser.add_argument("--max-spill", default="20GB", help="a run that needs more fails")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one run")
    options = parser.parse_args()
    for case in options.cases:
        database(CASES[case][0])
    if options.rounds > 0:
        figures = ("Rows", "Seconds", "Time beside `rules`", "Memory, MB", "Spill, MB")
        print_row("Data", "Call", *figures, header=True)
        for case in options.cases:
            compare(case, options)


if __name__ == "__main__":
    main()
