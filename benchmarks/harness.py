"""Times contenders side by side: each run in a process of its own, in turns, after its imports.

A contender is a module-level function that takes a `Clock` and a case's arguments. It does its
imports and set-up, does the work inside `with clock:`, and returns a small fingerprint of its
answer. Fingerprints must agree before times are compared.
"""

import math
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

CACHE = Path(__file__).parent / ".cache"
# An installed package has its compiled code at hand, so let a checkout keep its own too.
COMPILED = {
    **os.environ,
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": str(CACHE / "compiled"),
}

Contender = Callable[..., Any]


def data_folder() -> Path:
    if not os.environ.get("CORRSQL_DATA"):
        raise SystemExit("Set CORRSQL_DATA to the folder of public data sets.")
    return Path(os.environ["CORRSQL_DATA"])


@dataclass
class Clock:
    seconds: float = 0.0
    megabytes: float = 0.0
    parts: dict[str, float] = field(default_factory=dict)

    def __enter__(self) -> None:
        self._started = time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self._started
        # Unlike getrusage, this peak does not include the parent's from before the exec.
        status = Path("/proc/self/status").read_text()
        self.megabytes = int(status.partition("VmHWM:")[2].split()[0]) / 1024

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """Also time a part of the work, such as a peer's mining without its conversions."""
        started = time.perf_counter()
        yield
        self.parts[name] = time.perf_counter() - started


def _child(pipe: Connection, contender: Contender, arguments: Sequence[Any]) -> None:
    clock = Clock()
    answer = contender(clock, *arguments)
    pipe.send((clock, answer))


def run_once(
    contender: Contender, arguments: Sequence[Any], timeout: float
) -> tuple[Clock, Any] | None:
    """One run's clock and answer, or None if it failed or ran out of time."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_child, args=(sender, contender, arguments))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(timeout) else None
    except EOFError:
        return None
    finally:
        process.kill()
        process.join()


def race(
    contenders: Mapping[str, Contender],
    *arguments: Any,
    rounds: int = 3,
    timeout: float = 600,
    once_if_slower_than: float = 10,
    agree: Callable[[Any, Any], bool] = lambda ours, theirs: ours == theirs,
) -> dict[str, Clock]:
    """Median clocks by name. The first contender's answer is the one the others must match.

    A contender that fails or times out is left out of the result. One that is very slow beside
    the first is run once.
    """
    runs: dict[str, list[Clock]] = {name: [] for name in contenders}
    first, active, expected = next(iter(contenders)), list(contenders), None
    for _ in range(rounds):
        for name in list(active):
            outcome = run_once(contenders[name], arguments, timeout)
            if outcome is None:
                if name == first:
                    raise SystemExit(f"{name} failed or took over {timeout:g} s.")
                print(f"{name} failed or took over {timeout:g} s.")
                active.remove(name)
                continue
            clock, answer = outcome
            expected = answer if name == first else expected
            if not agree(expected, answer):
                raise SystemExit(f"{name} gave {answer}, but {first} gave {expected}.")
            runs[name].append(clock)
            if clock.seconds > max(once_if_slower_than * runs[first][0].seconds, 5):
                active.remove(name)
    return {name: _median(clocks) for name, clocks in runs.items() if clocks}


def _median(clocks: list[Clock]) -> Clock:
    return Clock(
        statistics.median(clock.seconds for clock in clocks),
        statistics.median(clock.megabytes for clock in clocks),
        {part: statistics.median(c.parts[part] for c in clocks) for part in clocks[0].parts},
    )


def geometric_mean(ratios: Iterable[float]) -> float:
    return math.exp(statistics.fmean(map(math.log, ratios)))


def print_row(*cells: object, header: bool = False) -> None:
    """One row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if header:
        print("|---" * len(cells) + "|")
