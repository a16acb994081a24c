"""Times the page of 250,000 checked rules in Chromium: until the list shows, and the charts."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import corrsql
from benchmarks.data import in_memory
from corrsql.report.explorer import MOST_ROWS
from tests.report.browser import started

REPEATS = 3
# Each is a change of the URL, as a reader's choice is.
VIEWS = {
    "sort by a number": "sort=lift",
    "sort by items": "sort=lhs",
    "filter by an item": "item=39",
    "filter by a number": "min.lift=2",
    "filter by verdict": "is.verdict=holds",
    "next page": "page=2",
    "choose a rule": "rule=200000",
}
TIMED = """(async () => {{
    const start = performance.now();
    history.pushState(null, "", "#{view}");
    dispatchEvent(new PopStateEvent("popstate"));
    await new Promise(requestAnimationFrame);
    const listed = performance.now();
    while (linked.ariaBusy === "true") await new Promise((done) => setTimeout(done, 5));
    return [listed - start, performance.now() - start];
}})()"""
LOADED = "[performance.getEntriesByType('navigation')[0].loadEventEnd, performance.now()]"


def export(page: Path) -> None:
    with corrsql.connect(in_memory("retail")) as db:
        baskets = db.baskets("lines", basket="basket", item="item")
        rules = baskets.rules(min_count=12, max_len=3, top=MOST_ROWS, stratify="basket % 3")
        start = time.perf_counter()
        rules.export(page)
        seconds = time.perf_counter() - start
        print(
            f"{len(rules):,} rules, {page.stat().st_size / 1e6:.0f} MB, written in {seconds:.1f} s"
        )


def main() -> None:
    with TemporaryDirectory() as scratch:
        page = Path(scratch) / "page.html"
        export(page)
        times: dict[str, list[list[float]]] = {name: [] for name in ("load", *VIEWS)}
        with started("chromium", Path(scratch) / "profile") as browser:
            for _ in range(REPEATS):
                browser.open(page)
                times["load"].append(browser.evaluate(LOADED))
                for name, view in VIEWS.items():
                    times[name].append(browser.evaluate(TIMED.format(view=view)))
                    browser.back()
        print("| Step | List, ms | Charts, ms |\n|---|---|---|")
        for name, runs in times.items():
            listed, charted = map(median, zip(*runs, strict=True))
            print(f"| {name} | {listed:.0f} | {charted:.0f} |")


if __name__ == "__main__":
    main()
