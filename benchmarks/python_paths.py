"""Times Weir's Python functions beside PySpark's. Takes the folder of the `events` table."""

import math
import sys
import time
from collections.abc import Callable

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import weir
from weir import functions as W

ROUNDS = 3
LEAST_SECONDS = 12
SWITCHES = ("aggregate", "sort", "shuffle")

Query = Callable[[DataFrame], DataFrame]


def weirs(events: DataFrame) -> DataFrame:
    return events.groupBy("day").agg(
        W.sketch_distinct(W.hll_sketch("user_id", precision=12)),
        W.sketch_quantile(W.kll_quantiles("latency"), 0.5),
    )


def sparks(events: DataFrame) -> DataFrame:
    return events.groupBy("day").agg(
        F.hll_sketch_estimate(F.hll_sketch_agg("user_id", 12)),
        F.kll_sketch_get_quantile_double(F.kll_sketch_agg_double("latency"), F.lit(0.5)),
    )


def timed(query: Query, events: DataFrame) -> tuple[float, list[float]]:
    """The seconds from building the query to holding its rows, and the sum of each column."""
    for switch in SWITCHES:
        events.sparkSession.conf.set(f"spark.weir.{switch}.enabled", query is weirs)
    start = time.perf_counter()
    rows = query(events).collect()
    return time.perf_counter() - start, [sum(column) for column in zip(*rows, strict=True)]


def race(name: str, events: DataFrame) -> None:
    own: list[float] = []
    peer: list[float] = []
    while len(own) < ROUNDS or sum(own + peer) < LEAST_SECONDS:
        own_seconds, own_sums = timed(weirs, events)
        peer_seconds, peer_sums = timed(sparks, events)
        pairs = zip(own_sums, peer_sums, strict=True)
        if not all(math.isclose(ours, theirs, rel_tol=0.03) for ours, theirs in pairs):
            sys.exit(f"The answers differ: {own_sums} and {peer_sums}")
        own.append(own_seconds)
        peer.append(peer_seconds)
    print(f"| {name} | {min(own):.2f} | {min(peer):.2f} | {min(peer) / min(own):.2f} |")


def main(folder: str) -> None:
    builder = SparkSession.builder.master("local[2]").config(
        map={
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.memory": "4g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
        }
    )
    spark = weir.configure(builder).getOrCreate()
    events = spark.read.parquet(folder)
    print("\n| Work | Weir, s | Spark, s | Times Spark |\n|---|---|---|---|")
    race(
        "Python, 1,000 rows", spark.createDataFrame(events.limit(1000).collect()).localCheckpoint()
    )
    race("Python, 20M rows", events)
    spark.stop()


if __name__ == "__main__":
    main(sys.argv[1])
