"""The same calls in a classic session and through a Connect server."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from pathlib import Path
from unittest import mock

import pyspark
import pytest
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import LongType

import weir
from weir import functions as W

SETTINGS = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}


@contextmanager
def connect_server(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = SETTINGS | {
        "spark.plugins": "dev.weir.WeirPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
    }
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [
                Path(pyspark.__file__).parent / "bin/spark-submit",
                *("--master", "local[2]", "--jars", weir.jar_path()),
                *(f"--conf={key}={value}" for key, value in settings.items()),
                *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer"),
                "spark-internal",
            ],
            cwd=folder,
            stdout=output,
            stderr=output,
        )
    try:
        while "Spark Connect server started" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        yield f"sc://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture(scope="module", params=["connect", "classic"])
def spark(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "classic":
        builder = SparkSession.builder.master("local[2]").config(map=SETTINGS)
        builder = builder.config("spark.sql.warehouse.dir", str(folder))
        with weir.configure(builder).getOrCreate() as session:
            yield session
    else:
        # A Connect session marks the environment, which would make every later one remote.
        with mock.patch.dict(os.environ), connect_server(folder) as url:
            session = weir.configure(SparkSession.builder.remote(url)).getOrCreate()
            yield session
            session.stop()


def is_connect(spark):
    return "connect" in type(spark).__module__


@pytest.fixture
def rows(spark):
    return spark.range(1, 101).withColumn("word", F.concat(F.lit("w"), F.least("id", F.lit(3))))


def test_a_rollup_runs_on_weirs_operator(rows, capsys):
    rollup = rows.groupBy("word").agg(W.hll_sketch("id").alias("ids"))
    rollup.explain()
    assert "WeirAggregate" in capsys.readouterr().out
    assert rollup.agg(W.sketch_distinct(W.sketch_merge("ids"))).first()[0] == 100


def test_every_builder_has_the_defaults_of_sql(rows):
    names = [n for n in dir(W) if n.endswith(("_sketch", "_quantiles", "_topk"))]
    names = [n for n in names if not n.startswith(("sketch_", "dgim_"))]
    same = rows.agg(*(getattr(W, n)("id") == F.expr(f"{n}(id)") for n in names)).first()
    assert list(same) == [True] * 13


def test_arguments_are_columns_names_or_constants(rows):
    top = W.space_saving_topk(F.col("id") % 2, weight="id")
    ranks = W.kll_quantiles("id")
    seen = F.timestamp_seconds("id")
    answers = rows.agg(
        W.sketch_frequency(W.cms_sketch("word", seed=7), "w3"),
        W.sketch_topk(top, 1, LongType())[0]["count"],
        W.sketch_quantile(ranks, [0.5, 1]),
        W.sketch_quantile_bounds(ranks, 0.1, confidence=0.99)["lower"],
        F.size(W.sketch_sample(W.reservoir_sample("word", 5, seed=1))),
        W.sketch_distinct(W.sketch_add(W.hll_sketch("word"), "another")),
        W.sketch_distinct(W.sketch_union(*(W.theta_sketch(F.col("id") + n) for n in range(3)))),
        W.sketch_contains(W.bloom_sketch("word"), None),
        W.sketch_window_count(
            W.dgim_sketch(seen, timedelta(minutes=5)), datetime.fromtimestamp(90.5, timezone.utc)
        ),
        W.weir_version(),
    ).first()
    assert list(answers) == [98, 2550, [50, 100], 10, 5, 4, 102, None, 10, "0.1.0"]


def test_max_fpp_allows_lookups_in_an_overfull_filter(rows):
    overfull = W.bloom_sketch("id", expected_items=10)
    with pytest.raises(Exception, match="expected_items => "):
        rows.agg(W.sketch_contains(overfull, 7)).first()
    assert rows.agg(W.sketch_contains(overfull, 7, max_fpp=1)).first()[0]


def test_a_mistake_names_the_range(rows):
    with pytest.raises(AnalysisException, match="precision.*4.*21"):
        rows.agg(W.hll_sketch("id", precision=99)).first()


def test_graphs(spark, tmp_path):
    edges = spark.createDataFrame([(1, 2), (2, 3), (8, 9)], "a BIGINT, b BIGINT")
    if is_connect(spark):
        with pytest.raises(RuntimeError, match="classic"):
            weir.Graph.of(edges, "a", "b")
        return
    graph = weir.Graph.of(edges, "a", "b")
    assert sorted(graph.bfs(1).collect()) == [(1, 0, None, 1), (2, 1, 1, 1), (3, 2, 2, 1)]
    graph.save(tmp_path / "store")
    stored = weir.Graph.open(spark, tmp_path / "store")
    assert stored.bfs([3, 9], direction="in", max_depth=1, algorithm="edge-centric").count() == 4
    assert stored.path(3, 1, direction="both") == [3, 2, 1]
    assert stored.path(3, 1) == []
    assert dict(stored.components().collect()) == {1: 1, 2: 1, 3: 1, 8: 8, 9: 8}
    with pytest.raises(Exception, match="'77' is not a vertex"):
        stored.bfs(77)
