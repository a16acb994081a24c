"""What it costs to print, fetch, export, save and publish a large result."""

import statistics
import timeit
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import corrsql
from benchmarks.harness import data_folder, print_row

ROUNDS = 3
RULES = 200_000


def main() -> None:
    warnings.simplefilter("ignore", corrsql.DataWarning)
    file = data_folder() / "baskets" / "online_retail.parquet"
    with TemporaryDirectory() as folder, corrsql.connect(Path(folder, "shop.duckdb")) as db:
        baskets = db.baskets(file, basket="InvoiceNo", item="Description")
        rules = baskets.rules(min_support=0.0033, top=RULES)
        jobs = {
            "print": partial(str, rules),
            "df": rules.df,
            "DuckDB's own df, with arrays for lists": rules.relation.df,
            **{
                f"export .{ending}": partial(rules.export, Path(folder, f"rules.{ending}"))
                for ending in ("parquet", "csv", "json", "html")
            },
            "save": partial(rules.save, "weekly", replace=True),
            "db.result": partial(db.result, "weekly"),
            "publish": partial(db.publish, Path(folder, "copy.duckdb")),
        }
        print_row(f"{len(rules):,} rules", "Seconds", header=True)
        for name, job in jobs.items():
            seconds = timeit.repeat(job, "gc.enable()", number=1, repeat=ROUNDS)
            print_row(name, f"{statistics.median(seconds):.2f}")


if __name__ == "__main__":
    main()
