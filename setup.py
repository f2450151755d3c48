"""Builds the Go program into the wheel as its one script, so that starting it costs no interpreter."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Command, Distribution, setup

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # before setuptools 70.1
    from wheel.bdist_wheel import bdist_wheel  # type: ignore[no-redef,import-not-found,import-untyped,unused-ignore]

ROOT = Path(__file__).parent
(VERSION,) = re.findall(r'^const release = "(.+)"$', (ROOT / "cmd/pleach/version.go").read_text(encoding="utf-8"), re.M)


class BuildGo(Command):
    description = "build the pleach program"
    build_dir: str | None

    def initialize_options(self) -> None:
        self.build_dir = None

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_scripts", "build_dir"))

    def get_source_files(self) -> list[str]:
        return []  # MANIFEST.in has them

    def run(self) -> None:
        if shutil.which("go") is None:
            raise SystemExit("error: building pleach from source needs Go: install it, or install a wheel of pleach")
        program = Path(self.build_dir or "", "pleach").resolve()
        command = ["go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", str(program), "./cmd/pleach"]
        subprocess.run(command, cwd=ROOT, env=os.environ | {"CGO_ENABLED": "0"}, check=True)


class PlatformWheel(bdist_wheel):
    """The program needs a platform, but no particular Python."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(version=VERSION, scripts=["pleach"], distclass=BinaryDistribution, cmdclass={"build_scripts": BuildGo, "bdist_wheel": PlatformWheel})
