#!/usr/bin/env python3
"""Run the tests that installed packages ship, interpreted and compiled, and compare the outcomes.

The interpreter that runs this is the target, and needs pytest. The tests themselves stay source,
since pytest collects and rewrites only that.
"""

from __future__ import annotations

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcomes(package: str, folder: Path, suffix: str) -> dict[str, tuple[str, str]]:
    """Return each test's outcome and message, with the package imported from a folder."""
    check = f"import {package}; assert {package}.__file__.startswith({str(folder)!r}) and {package}.__file__.endswith({suffix!r})"
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONHASHSEED": "0"}
    with tempfile.TemporaryDirectory() as work:
        subprocess.run([sys.executable, "-c", check], cwd=work, env=environment, check=True)
        pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--continue-on-collection-errors", "--junitxml=report.xml"]
        done = subprocess.run([*pytest, f"--rootdir={folder}", str(folder / package)], cwd=work, env=environment, capture_output=True, errors="replace")
        report = Path(work, "report.xml")
        if not report.exists():
            sys.exit(f"{package}: pytest ended with status {done.returncode}\n{done.stdout[-500:]}\n{done.stderr[:2000]}")
        found = {}
        for case in ElementTree.parse(report).iter("testcase"):
            verdict = next((child for child in case if child.tag in ("failure", "error", "skipped")), ElementTree.Element("passed"))
            found[f"{case.get('classname')}::{case.get('name')}"] = verdict.tag, verdict.get("message", "")
        return found


def compare(package: str, args: argparse.Namespace) -> bool:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        sys.exit(f"{package} is not installed")
    source = Path(spec.origin).parent
    with tempfile.TemporaryDirectory() as output:
        build = [args.pleach, "build", "--python", sys.executable, f"--cflags={args.cflags}", "--exclude=*.tests", "--exclude=*.conftest"]
        subprocess.run([*build, "-o", output, source], check=True)
        compiled = outcomes(package, Path(output), ".so")
    interpreted = outcomes(package, source.parent, ".py")
    differing = 0
    for name in sorted(interpreted.keys() | compiled.keys()):
        (want, _), (got, message) = (results.get(name, ("absent", "")) for results in (interpreted, compiled))
        if got != want:
            differing += 1
            print(f"DIFFERS {name}: {want} interpreted, {got} compiled: {message[:300]}")
    counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(outcome for outcome, _ in interpreted.values()).most_common())
    print(f"{package}: {counts} interpreted; {differing} differ compiled", flush=True)
    return bool(interpreted) and differing == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", metavar="PACKAGE")
    parser.add_argument("--pleach", required=True, type=os.path.abspath, metavar="BIN")
    parser.add_argument("--cflags", default="", help="for the C compiler; -O0 builds fastest")
    args = parser.parse_args()
    return int(not all([compare(package, args) for package in args.packages]))


if __name__ == "__main__":
    sys.exit(main())
