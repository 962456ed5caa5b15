"""Puts a freshly built weir.jar into the package."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class JarHook(BuildHookInterface):  # type: ignore[type-arg]
    """Runs Maven in a checkout. A source distribution already holds the jar."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(self.root)
        if (package / "PKG-INFO").exists():
            return
        maven = shutil.which("mvn")
        if maven is None:
            raise RuntimeError("Building Weir needs JDK 25 and Maven 3.10.")
        options = ["--batch-mode", "--quiet", "-Dquick", "-Dmaven.test.skip"]
        subprocess.run(
            [maven, *options, "-pl", "spark-jobs", "-am", "package"], cwd=package.parent, check=True
        )
        shutil.copy(package.parent / "spark-jobs/target/weir.jar", package / "src/weir")
