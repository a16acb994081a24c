"""Frequent itemsets on Spark, table to table, beside Spark's own FPGrowth in one SparkSession.

python -m benchmarks.spark [T10.I4.D200K] [T10.I4.D2M] [--rounds N]
"""

import argparse
import os
import statistics
import tempfile
import threading
import time
from collections import Counter

from py4j.protocol import Py4JJavaError
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession, functions

import corrsql
from benchmarks.data import QUEST_20M, parquet
from benchmarks.harness import print_row

SUPPORT = 0.001
CLUSTER_ROWS = 10**10


def session(warehouse):
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "8g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": warehouse,
    }
    return SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()


def shuffled_bytes(spark):
    context = spark.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    return context.statusStore().executorSummary("driver").totalShuffleWrite()


def with_corrsql(spark, support, on_progress=None):
    with corrsql.connect(spark) as db:
        db.engine.on_progress = on_progress
        found = db.baskets("lines", basket="basket", item="item").itemsets(support)
        rows = found.relation.select("itemset", "count")
        rows.write.saveAsTable("found", mode="overwrite")


def with_fp_growth(spark, support):
    items = functions.collect_set("item").alias("items")
    baskets = spark.table("lines").groupBy("basket").agg(items)
    model = FPGrowth(minSupport=support).fit(baskets)
    model.freqItemsets.toDF("itemset", "count").write.saveAsTable("found", mode="overwrite")


def timed(spark, work, timeout):
    """The seconds and a fingerprint of the table written, or None if time ran out."""
    alarm = threading.Timer(timeout, spark.sparkContext.cancelAllJobs)
    started = time.perf_counter()
    alarm.start()
    try:
        work()
    except Py4JJavaError:
        if time.perf_counter() - started < timeout:
            raise
        return None
    finally:
        alarm.cancel()
    seconds = time.perf_counter() - started
    signature = "bit_xor(xxhash64(sort_array(itemset), count))"
    return seconds, tuple(spark.table("found").selectExpr("count(*)", signature).first())


class Phases:
    """The bytes shuffled between one message of progress and the next."""

    def __init__(self, spark):
        self.spark, self.bytes = spark, Counter()
        self.current, self.before = "Starting", shuffled_bytes(spark)

    def __call__(self, message):
        now, name = shuffled_bytes(self.spark), message.partition(":")[0]
        # A level is announced when it ends, and any other phase when it starts.
        ended = name if name.startswith("Level") else self.current
        self.bytes[ended] += now - self.before
        self.current, self.before = name, now


def compare(spark, name, rounds, timeout):
    rows, phases = spark.table("lines").count(), None
    ours, theirs = [], []
    for _ in range(rounds):
        phases = Phases(spark)
        ours.append(timed(spark, lambda each=phases: with_corrsql(spark, SUPPORT, each), timeout))
        phases("Done")
        if not ours[-1]:
            raise SystemExit(f"corrsql took over {timeout:g} s.")
        print(f"corrsql: {ours[-1][0]:.1f} s", flush=True)
        if None not in theirs:
            theirs.append(timed(spark, lambda: with_fp_growth(spark, SUPPORT), timeout))
    if len({run[1] for run in ours + theirs if run}) > 1:
        raise SystemExit(f"The itemsets differ: {ours} and {theirs}.")
    mine = statistics.median(seconds for seconds, _ in ours)
    peer = timeout if None in theirs else statistics.median(seconds for seconds, _ in theirs)
    over = "over " if None in theirs else ""
    print_row("Data", "Rows", "Itemsets", "corrsql, s", "FPGrowth, s", "Ratio", header=True)
    figures = f"{mine:.1f}", f"{over}{peer:.1f}", f"{over}{peer / mine:.2f}x"
    print_row(name, f"{rows:,}", f"{ours[0][1][0]:,}", *figures)
    print_row("Phase", "Shuffled, MB", "Estimate for 10 billion rows, GB", header=True)
    for phase, size in phases.bytes.items():
        print_row(phase, f"{size / 1e6:.1f}", f"{size * CLUSTER_ROWS / rows / 1e9:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["T10.I4.D200K", QUEST_20M])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=600)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as warehouse, session(warehouse) as spark:
        # Untimed, so that neither contender pays for loading Spark's classes.
        spark.read.parquet(str(parquet("T10.I4.D200K"))).createOrReplaceTempView("lines")
        with_fp_growth(spark, 10 * SUPPORT)
        with_corrsql(spark, 10 * SUPPORT)
        for name in arguments.names:
            spark.read.parquet(str(parquet(name))).createOrReplaceTempView("lines")
            compare(spark, name, arguments.rounds, arguments.timeout)


if __name__ == "__main__":
    main()
