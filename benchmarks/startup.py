"""A small job, as whole processes: `corrsql rules` beside the usual mlxtend script."""

import csv
import io
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import COMPILED, data_folder, print_row

ROUNDS = 7
MIN_SUPPORT = "0.01"

MLXTEND = """
import sys
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules
from mlxtend.preprocessing import TransactionEncoder

sales = pd.read_csv(sys.argv[1])
baskets = sales.groupby("Transaction")["Item"].apply(list).tolist()
encoder = TransactionEncoder()
onehot = pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)
itemsets = apriori(onehot, min_support=float(sys.argv[2]), use_colnames=True)
association_rules(itemsets, metric="confidence", min_threshold=0).to_csv(sys.stdout)
"""
# The same without TransactionEncoder, which imports scikit-learn.
LEAN_MLXTEND = """
import sys
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules

sales = pd.read_csv(sys.argv[1])
onehot = sales.groupby(["Transaction", "Item"]).size().unstack(fill_value=0) > 0
itemsets = apriori(onehot, min_support=float(sys.argv[2]), use_colnames=True)
association_rules(itemsets, metric="confidence", min_threshold=0).to_csv(sys.stdout)
"""


def timed(command: list[str]) -> tuple[float, str]:
    started = time.perf_counter()
    output = subprocess.run(
        command, capture_output=True, text=True, check=True, env=COMPILED
    ).stdout
    return time.perf_counter() - started, output


def fingerprint(rules: str) -> list[tuple[float, float]]:
    rows = csv.DictReader(io.StringIO(rules))
    return sorted((round(float(r["support"]), 9), round(float(r["confidence"]), 9)) for r in rows)


def main() -> None:
    file = str(data_folder() / "baskets" / "bread_basket.csv")
    corrsql = str(Path(sys.executable).with_name("corrsql"))
    options = ["--basket", "Transaction", "--item", "Item", "--min-support", MIN_SUPPORT]
    miners = {
        "corrsql rules": [corrsql, "rules", file, *options],
        "mlxtend, with TransactionEncoder": [sys.executable, "-c", MLXTEND, file, MIN_SUPPORT],
        "mlxtend, with unstack": [sys.executable, "-c", LEAN_MLXTEND, file, MIN_SUPPORT],
    }
    # This first run also fills the caches of files and of compiled code.
    ours, *theirs = (fingerprint(timed(command)[1]) for command in miners.values())
    if any(answer != ours for answer in theirs):
        raise SystemExit("The rules differ.")

    commands = {**miners, "corrsql --help": [corrsql, "--help"]}
    rounds = [[timed(command)[0] for command in commands.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print_row(f"Process ({len(ours)} rules)", "Seconds", "Against corrsql rules", header=True)
    for name, seconds in zip(commands, medians, strict=True):
        print_row(name, f"{seconds:.2f}", f"{seconds / medians[0]:.2f}x")


if __name__ == "__main__":
    main()
