#!/usr/bin/env python3
"""Compare random loops over NumPy arrays, compiled and interpreted, on random inputs.

Each module is built once, for the interpreter that runs this, which needs no NumPy. It is then
run by every interpreter that --on names: each of the same version, with a NumPy of its own.
"""

from __future__ import annotations

import argparse
import difflib
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from arrays_generate import functions, module

ENVIRONMENT = os.environ | {"PLEACH_STRICT": "1", "OPENBLAS_NUM_THREADS": "1"}


def build(folder: str, options: argparse.Namespace) -> None:
    subprocess.run([options.pleach, "build", "-j1", "--python", sys.executable, f"--cflags={options.cflags}", "sample.py"], cwd=folder, check=True)


def prints_the_same(program: Path, options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as folder:

        def outputs() -> list[str]:
            return [subprocess.check_output([python, "-Bc", "import sample"], cwd=folder, env=ENVIRONMENT, text=True) for python in options.on]

        shutil.copy(program, Path(folder, "sample.py"))
        interpreted = outputs()
        build(folder, options)
        compiled = outputs()
    for want, got in zip(interpreted, compiled, strict=True):
        sys.stdout.writelines(difflib.unified_diff(want.splitlines(True), got.splitlines(True), "interpreted", "compiled"))
    return interpreted == compiled


def passes(seed: int, options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sample.py").write_text(module(functions(seed, options.functions)), encoding="utf-8")
        build(folder, options)
        command = [str(Path(__file__).resolve().with_name("arrays_compare.py")), str(seed), str(options.functions), str(options.calls)]
        statuses = [subprocess.run([python, *command], cwd=folder, env=ENVIRONMENT).returncode for python in options.on]
    if any(statuses):
        print(f"seed {seed} failed, with the statuses {statuses}", flush=True)
    return not any(statuses)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleach", default="pleach")
    parser.add_argument("--on", action="append", required=True, metavar="PYTHON", help="an interpreter with NumPy; may be repeated")
    parser.add_argument("--program", type=Path, action="append", default=[], help="also compare what a written program prints")
    parser.add_argument("--cflags", default="")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=1, help="of modules")
    parser.add_argument("--minutes", type=float, help="go on for so long, in place of a count")
    parser.add_argument("--functions", type=int, default=20, help="in a module")
    parser.add_argument("--calls", type=int, default=60, help="of each function")
    options = parser.parse_args()
    seeds = iter(range(options.seed, options.seed + options.count))
    if options.minutes is not None:
        end = time.monotonic() + 60 * options.minutes
        seeds = itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(options.seed))
    results = [prints_the_same(program, options) for program in options.program] + [passes(seed, options) for seed in seeds]
    print(f"{results.count(False)} of {len(results)} modules differ")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
