"""The jobs that people wait for, beside every miner of pyfim's and rusket's that can do them."""

import argparse
from functools import partial
from typing import Any, NamedTuple

from benchmarks import itemsets, macros, peers, rules
from benchmarks.data import MILLION_RECORDS, database
from benchmarks.harness import Clock, Contender, geometric_mean, print_row, race


class Job(NamedTuple):
    data: str
    support: float
    # all, closed or maximal itemsets; or rules of this confidence.
    kind: str | float = "all"

    def __str__(self) -> str:
        kind = f"rules at {self.kind:.0%}" if isinstance(self.kind, float) else self.kind
        return f"{self.data}, {self.support * 100:g}%" + f", {kind}" * (kind != "all")


TUNED = [
    Job(MILLION_RECORDS, 0.05),
    Job(MILLION_RECORDS, 0.01),
    Job("adult", 0.005),
    Job("shop_2M", 0.00005),
    Job("shop_20M", 0.001),
    Job("shop_20M", 0.0001),
    Job("retail", 0.00005),
    Job("movielens_watched", 0.08),
    Job("BMS-WebView-1", 0.0006),
    Job("chess", 0.5, "closed"),
    Job("mushroom", 0.01, "closed"),
    Job("connect", 0.4, "maximal"),
    Job("alarm", 0.55, "maximal"),
    Job(MILLION_RECORDS, 0.03, 0.8),
    Job("shop_2M", 0.0004, 0.5),
    Job("movielens_watched", 0.1, 0.9),
    Job("flights", 0.0001),
    Job("online_retail", 0.005),
    Job("T40.I10.D100K", 0.002),
    Job("T10I4D100K", 0.00005),
    Job("retail", 0.00005, "closed"),
    Job("connect", 0.5, "closed"),
    Job("chess", 0.35, "maximal"),
    Job("T10I4D100K", 0.00005, "maximal"),
    Job("adult", 0.03, 0.9),
]
# Nothing was tuned on these, so they show what other data can expect.
KEPT_ASIDE = [
    Job("connect", 0.8),
    Job("movielens", 0.04),
    Job("T40.I10.D100K", 0.005),
    Job("flights", 0.0002, "closed"),
    Job(MILLION_RECORDS, 0.02, "closed"),
    Job("online_retail", 0.004, "maximal"),
    Job("retail", 0.0001, 0.5),
]
JOBS = TUNED + KEPT_ASIDE
WAYS = {
    "FP-growth": {"miner": "fp_growth"},
    "Eclat": {"miner": "eclat"},
    "Packed at once": {"miner": "eclat", "tree": "pack"},
    "Only projected": {"miner": "eclat", "tree": "project"},
}


def corrsql(job: Job) -> Contender:
    if isinstance(job.kind, float):
        return partial(rules.corrsql, confidence=job.kind, to_frame=False)
    return partial(itemsets.corrsql, kind=job.kind)


def rivals(job: Job) -> dict[str, Contender]:
    # pyfim's rules have one item on the right. rusket has no maximal sets, its LCM gives some that
    # are not closed, and its Eclat is never the quicker.
    if isinstance(job.kind, float):
        return {"rusket": partial(rules.rusket, confidence=job.kind, to_frame=False)}
    found: dict[str, Contender] = {
        f"pyfim {method}": partial(peers.pyfim, method=method, kind=job.kind)
        for method in ("fpgrowth", "eclat")
    }
    if job.kind == "all":
        found["rusket"] = partial(peers.rusket, method="fpgrowth")
    return found


def forced(clock: Clock, *arguments: Any, contender: Contender, ways: dict[str, str]) -> Any:
    from corrsql.engine.strategies import forcing

    with forcing(**ways):
        return contender(clock, *arguments)


def beside_peers(jobs: list[Job], rounds: int) -> None:
    print("Seconds from table to table, and peak memory.\n")
    print_row("Job", "corrsql", "Fastest peer", "Speed", "Macro, over Python", header=True)
    ratios = []
    for job in jobs:
        database(job.data)
        contenders = {"corrsql": corrsql(job), **rivals(job)}
        if isinstance(job.kind, str):
            contenders["macro"] = partial(macros.macro, kind=job.kind)
        clocks = race(contenders, *job[:2], rounds=rounds, timeout=25, once_if_slower_than=2)
        ours, macro = clocks.pop("corrsql"), clocks.pop("macro", None)
        peer = min(clocks, key=lambda name: clocks[name].seconds)
        ratios.append(clocks[peer].seconds / ours.seconds)
        print_row(
            job,
            itemsets.cell(ours),
            f"{itemsets.cell(clocks[peer])}: {peer}",
            f"{ratios[-1]:.2f}x",
            f"{macro.seconds / ours.seconds:.1f}" if macro else "",
        )
    print(f"\nGeometric mean {geometric_mean(ratios):.2f}x, least {min(ratios):.2f}x.")


def every_way(jobs: list[Job], rounds: int) -> None:
    print("Seconds. A way that is not open to a job falls back on the chosen one.\n")
    print_row("Job", "Chosen", *WAYS, "Chosen, over the best", header=True)
    for job in jobs:
        database(job.data)
        chosen = corrsql(job)
        limit = 3 * race({"chosen": chosen}, *job[:2], rounds=1)["chosen"].seconds + 4
        others = {name: partial(forced, contender=chosen, ways=ways) for name, ways in WAYS.items()}
        clocks = race({"chosen": chosen, **others}, *job[:2], rounds=rounds, timeout=limit)
        cells = (f"{clocks[name].seconds:.2f}" if name in clocks else "slow" for name in WAYS)
        best, ours = min(clock.seconds for clock in clocks.values()), clocks["chosen"].seconds
        print_row(job, f"{ours:.2f}", *cells, f"{ours / best:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, nargs="*", default=range(len(JOBS)))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ways", action="store_true", help="time corrsql's own strategies")
    options = parser.parse_args()
    run = every_way if options.ways else beside_peers
    run([JOBS[number] for number in options.jobs], options.rounds)
