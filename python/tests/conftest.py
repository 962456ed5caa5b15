import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

HOME = Path(__file__).resolve().parents[2]

# Every process that a test starts inherits these. Short runs gain nothing from Java's second
# compiler, which would take a core.
os.environ.update(
    SPARK_LOCAL_IP="127.0.0.1",
    PYSPARK_PYTHON=sys.executable,
    PYTHONPATH=str(HOME / "python/src"),
    JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseParallelGC",
)

# PySpark before 4.2 does not run on Java 25, which building Weir needs.
BUILD_JAVA_HOME = os.environ.get("JAVA_HOME", "")
if "JAVA17_HOME" in os.environ:
    os.environ["JAVA_HOME"] = os.environ["JAVA17_HOME"]


@pytest.fixture
def home():
    return HOME


@pytest.fixture
def run(tmp_path):
    """Run a command in a scratch folder, and return what it printed."""

    def run(*command, **environment):
        done = subprocess.run(
            [str(word) for word in command],
            cwd=tmp_path,
            env=os.environ | {name: str(value) for name, value in environment.items()},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr[-5000:]
        return done.stdout

    return run


@pytest.fixture
def build(run):
    """Run a command that builds Weir."""
    return partial(run, JAVA_HOME=BUILD_JAVA_HOME)
