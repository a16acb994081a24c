"""What names and money add to the time of `findings`, through Python and the command."""

import subprocess
import sys
from functools import partial

import corrsql
from benchmarks.data import PRICED, database
from benchmarks.features import flags
from benchmarks.harness import COMPILED, Clock, print_row, race

READING = {"basket": "basket", "item": "item", "customer": "customer", "time": "day"}
# The further arguments of `baskets`, and those of `findings`.
CALLS = {
    "plain": ({}, {}),
    "`label`, `value`": ({"label": "name"}, {"value": "price"}),
    'and `sort="excess_value"`': ({"label": "name"}, {"value": "price", "sort": "excess_value"}),
}


def by_python(reading: dict, asked: dict, clock: Clock, data: str) -> int:
    with corrsql.connect(database(data), read_only=True) as db, clock:
        return len(db.baskets("lines", **READING, **reading).findings(**asked))


def by_command(reading: dict, asked: dict, clock: Clock, data: str) -> None:
    command = [sys.executable, "-m", "corrsql", "findings", "lines", f"--db={database(data)}"]
    with clock:
        command += flags(READING | reading | asked)
        subprocess.run(command, env=COMPILED, capture_output=True, check=True)


if __name__ == "__main__":
    print_row("Data", "Through", *CALLS, header=True)
    for name in sys.argv[1:] or PRICED:
        database(name)
        for through, ask in {"Python": by_python, "the command": by_command}.items():
            plain, *others = race(
                {k: partial(ask, *call) for k, call in CALLS.items()}, name
            ).values()
            added = (f"{each.seconds / plain.seconds - 1:+.0%}" for each in others)
            print_row(name, through, f"{plain.seconds:.2f} s", *added)
