"""Questions of one table: what `cache` saves, and what `customer` costs.

Each figure is a median of calls taken in turns, in one process.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import corrsql
from benchmarks.data import GROCER, QUEST_20M, in_memory
from benchmarks.harness import print_row

COLUMNS = {"basket": "basket", "item": "item"}
FIRST = {"min_support": 0.001, "min_confidence": 0.5}
FURTHER = {
    "`itemsets`, the same support": ("itemsets", {"min_support": 0.001}),
    "`rules`, twice the support": ("rules", {"min_support": 0.002, "min_confidence": 0.8}),
}


def in_turns(rounds: int, *calls: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    times: list[list[float]] = [[] for _ in calls]
    answers = []
    for _ in range(rounds):
        answers = []
        for call, seconds in zip(calls, times, strict=True):
            started = time.perf_counter()
            answers.append(call())
            seconds.append(time.perf_counter() - started)
    return list(map(statistics.median, times)), answers


def further_questions(name: str, rounds: int) -> None:
    db = corrsql.connect(in_memory(name))
    fresh, cached = db.baskets("lines", **COLUMNS), db.baskets("lines", **COLUMNS).cache()
    cached.rules(**FIRST)
    for label, (verb, asked) in FURTHER.items():
        calls = (lambda b=b, v=verb, a=asked: getattr(b, v)(**a) for b in (fresh, cached))
        (slow, quick), (one, other) = in_turns(rounds, *calls)
        if not one.df().equals(other.df()):
            raise SystemExit(f"The cache changed the answer to {label}.")
        print_row(name, label, f"{slow:.2f}", f"{quick:.3f}", f"{slow / quick:.1f}x")


def the_grocer(rounds: int) -> None:
    db = corrsql.connect(in_memory(GROCER))
    plain = db.baskets("lines", **COLUMNS)
    known = db.baskets("lines", **COLUMNS, customer="household")
    for verb, asked in ("rules", {"min_support": 0.0005}), ("pairs", {}):
        calls = (lambda b=b, v=verb, a=asked: getattr(b, v)(**a) for b in (plain, known))
        (without, given), _ = in_turns(rounds, *calls)
        print(f"{verb}: {without:.2f} s, and {given:.2f} s with customer ({given / without:.2f}x).")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--data", nargs="*", default=["retail", "T10I4D100K", QUEST_20M])
    options = parser.parse_args()
    print_row("Data", "After `rules` at 0.1%", "Afresh, s", "Cached, s", "Speed", header=True)
    for data in options.data:
        further_questions(data, options.rounds)
    the_grocer(options.rounds)
