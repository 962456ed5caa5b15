"""Every way to install Weir, on the Spark that PySpark brings, from outside the checkout."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyspark
import pytest

import weir

pytestmark = pytest.mark.distribution

SPARK_HOME = Path(pyspark.__file__).parent
SUBMIT = SPARK_HOME / "bin/spark-submit"
PLUGIN = "--conf=spark.plugins=dev.weir.WeirPlugin"
SMALL = ["--conf=spark.ui.enabled=false", "--conf=spark.sql.shuffle.partitions=2"]
FIRST_SKETCH = """
import weir
from pyspark.sql import SparkSession
from weir import functions as W

spark = weir.configure(SparkSession.builder).getOrCreate()
print(spark.range(50).agg(W.sketch_distinct(W.hll_sketch("id"))).first()[0], weir.jar_path())
"""


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARK_HOME", str(SPARK_HOME))
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.13")
    for name, rows in {"a": "1,2\n2,3\n", "b": "2,4\n7,8\n", "c": "2,5\n"}.items():
        (tmp_path / f"{name}.csv").write_text("x,url\n" + rows)
    (tmp_path / "first.py").write_text(FIRST_SKETCH)


def test_every_job_on_separate_executors(run, tmp_path):
    def job(line):
        cluster = "--master=local-cluster[2,1,1024]"
        return run(SUBMIT, cluster, *SMALL, weir.jar_path(), *line.split()).splitlines()

    job("rollup a.csv --by x --distinct url --batch a -o daily")
    job("rollup b.csv --by x --distinct url --batch b -o daily")
    job("compact daily -o compacted")
    assert "2,2,2,2,2" in job("query compacted --by x --format csv")
    assert job("check a.csv --top url --format csv")[1].startswith("url_top,space_saving_topk")
    job("sort b.csv a.csv --by url -o sorted")
    job("graph a.csv b.csv --header -o store")
    job("bfs store --source 1 -o depths")
    job("components store -o labels")
    (tmp_path / "totals.sql").write_text(
        "SELECT (SELECT count(*) FROM parquet.sorted), (SELECT sum(depth) FROM parquet.depths),"
        " (SELECT sum(component) FROM parquet.labels)".replace("sorted", f"`{tmp_path}/sorted`")
        .replace("depths", f"`{tmp_path}/depths`")
        .replace("labels", f"`{tmp_path}/labels`")
    )
    assert job("sql -f totals.sql --format csv")[1] == "4,5,18"


def test_spark_sql_with_jars(run):
    query = "SELECT sketch_distinct(hll_sketch(id)) FROM range(50)"
    shell = SPARK_HOME / "bin/spark-sql"
    assert "50" in run(shell, "--jars", weir.jar_path(), PLUGIN, *SMALL, "-e", query).split()


def test_configure_under_spark_submit(run):
    assert "50" in run(SUBMIT, "--master=local-cluster[2,1,1024]", *SMALL, "first.py").split()


def test_packages_from_a_maven_repository(run, build, home, tmp_path):
    run("git", "clone", home, "clone")
    build(
        *("mvn", "-f", "clone", "--batch-mode", "--quiet", "-Dquick", "-Dmaven.test.skip"),
        *("-pl", "spark-jobs", "-am", "-Dmaven.install.skip", "deploy"),
        f"-DaltDeploymentRepository=local::{(tmp_path / 'repository').as_uri()}",
    )
    (tmp_path / "app.py").write_text(
        "from pyspark.sql import SparkSession\n"
        "print(SparkSession.builder.getOrCreate().sql('SELECT weir_version()').first()[0])"
    )
    printed = run(
        *(SUBMIT, "--packages=dev.weir:weir:0.1.0", PLUGIN, *SMALL),
        f"--repositories={(tmp_path / 'repository').as_uri()}",
        f"--conf=spark.jars.ivy={tmp_path / 'ivy'}",
        "app.py",
    )
    assert "0.1.0" in printed.split()
    assert [jar.name for jar in (tmp_path / "ivy/jars").iterdir()] == ["dev.weir_weir-0.1.0.jar"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_package_in_a_new_environment(run, build, home, tmp_path, monkeypatch, source):
    monkeypatch.delenv("PYTHONPATH")
    run(sys.executable, "-m", "venv", "--system-site-packages", "env")
    python = tmp_path / "env/bin/python"
    offline = ["--no-index", "--no-build-isolation"]
    wanted = f"git+{home.as_uri()}#subdirectory=python"
    if source == "wheel":
        build(sys.executable, "-m", "pip", "wheel", *offline, home / "python")
        (wanted,) = tmp_path.glob("weir-*.whl")
    build(python, "-m", "pip", "install", *offline, wanted)
    count, jar = run(python, "first.py").split()
    assert count == "50"
    assert Path(jar).is_relative_to(tmp_path / "env")


class Jobs:
    """Rollup jobs as processes of their own, which may overlap or be killed."""

    def __init__(self, folder, *options):
        self.folder = folder
        self.command = [SUBMIT, "--master=local[1]", *SMALL, *options, weir.jar_path()]

    def start(self, line):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*self.command, *line.split()], cwd=self.folder, **pipes)

    def run(self, line, fails=False):
        process = self.start(line)
        printed = "".join(process.communicate())
        assert (process.returncode != 0) == fails, printed[-3000:]
        return printed

    def load(self, table, name, options="", fails=False):
        line = f"rollup {name}.csv --by x --distinct url -o {table} {options or f'--batch {name}'}"
        return self.run(line, fails)

    def totals(self, table):
        return self.run(f"query {table} --format csv").splitlines()[1]


def test_loads_that_overlap_or_are_killed(tmp_path):
    jobs = Jobs(tmp_path)
    with ThreadPoolExecutor() as pool:
        said = list(pool.map(lambda name: jobs.load("daily", name), "aab"))
    assert sum("Added batch" in words for words in said) == 2

    killed = jobs.start("rollup c.csv --by x --distinct url -o daily --batch c")
    while killed.poll() is None and not any(n[0] == "." for n in os.listdir(tmp_path / "daily")):
        time.sleep(0.01)
    killed.kill()
    killed.communicate()
    assert jobs.totals("daily") in ("4,4,4,4", "5,5,5,5")
    jobs.load("daily", "c")
    assert jobs.totals("daily") == "5,5,5,5"


def test_an_iceberg_table(run, tmp_path):
    runtime = "org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0"
    run("mvn", "--quiet", "dependency:copy", f"-Dartifact={runtime}", "-DoutputDirectory=.")
    jobs = Jobs(
        tmp_path,
        f"--jars={next(tmp_path.glob('iceberg-*.jar'))}",
        "--conf=spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
        "--conf=spark.sql.catalog.lake.type=hadoop",
        f"--conf=spark.sql.catalog.lake.warehouse={tmp_path / 'lake'}",
    )
    table = "lake.web.daily"
    jobs.load(table, "a")
    with ThreadPoolExecutor() as pool:
        said = list(pool.map(lambda name: jobs.load(table, name, "--batch b"), "cc"))
    assert sum("Added batch" in words for words in said) == 1
    jobs.load(table, "b", "--batch b --overwrite")
    assert "4 rows into 3 groups" in jobs.run(f"compact {table}")
    assert "Nothing changed" in jobs.load(table, "b")
    assert "compacted" in jobs.load(table, "c", "--batch b --overwrite", fails=True)
    assert "as batch a:" in jobs.load(table, "a", "--batch a-retry", fails=True)
    jobs.load(table, "c")
    jobs.run(f"compact {table} -o lake.web.copy")
    assert "Nothing changed" in jobs.load("lake.web.copy", "a")
    assert jobs.totals("lake.web.copy") == "5,5,5,5"
