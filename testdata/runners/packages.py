#!/usr/bin/env python3
"""Run the tests that installed packages ship, interpreted, compiled, and compiled with a wrong profile, and compare the outcomes.

The interpreter that runs this is the target, and needs pytest. The tests themselves stay source,
since pytest collects and rewrites only that.
"""

from __future__ import annotations

import argparse
import importlib.util
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

Outcomes = dict[str, tuple[str, str]]  # each test's outcome and message


def outcomes(package: str, folder: Path, suffix: str, python: list[str]) -> Outcomes:
    """Run the tests with the package imported from a folder. python is the command that takes "-m pytest"."""
    check = f"import {package}; origin = {package}.__spec__.origin; assert origin.startswith({str(folder)!r}) and origin.endswith({suffix!r})"
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONHASHSEED": "0", "PLEACH_STRICT": "1"}
    with tempfile.TemporaryDirectory() as work:
        subprocess.run([sys.executable, "-c", check], cwd=work, env=environment, check=True)
        pytest = [*python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--continue-on-collection-errors", "--junitxml=report.xml"]
        done = subprocess.run([*pytest, f"--rootdir={folder}", str(folder / package)], cwd=work, env=environment, capture_output=True, errors="replace")
        report = Path(work, "report.xml")
        if not report.exists():
            sys.exit(f"{package}: pytest ended with status {done.returncode}\n{done.stdout[-500:]}\n{done.stderr[:2000]}")
        found = {}
        for case in ElementTree.parse(report).iter("testcase"):
            verdict = next((child for child in case if child.tag in ("failure", "error", "skipped")), ElementTree.Element("passed"))
            found[f"{case.get('classname')}::{case.get('name')}"] = verdict.tag, verdict.get("message", "")
        return found


def falsify(profile: str) -> str:
    """Give half of the entries the type of some other entry, and say of some lines that they never ran."""
    entry = re.compile(r"^( *(?:arguments|result|(?:attribute|site|variable) \S+) \d+ )(.*)$", re.MULTILINE)
    types = [name for _, names in entry.findall(profile) for name in names.split("; ")]
    chance = random.Random(0)

    def replace(found: re.Match[str]) -> str:
        return found[1] + "; ".join(chance.choice([name, chance.choice(types)]) for name in found[2].split("; "))

    return re.sub(r"(?m)^  runs .*\n", lambda found: "" if chance.random() < 0.1 else found[0], entry.sub(replace, profile))


def count_differences(interpreted: Outcomes, compiled: Outcomes, how: str) -> int:
    differing = 0
    for name in sorted(interpreted.keys() | compiled.keys()):
        (want, _), (got, message) = (results.get(name, ("absent", "")) for results in (interpreted, compiled))
        if got != want:
            differing += 1
            print(f"DIFFERS {name}: {want} interpreted, {got} {how}: {message[:300]}")
    return differing


def compare(package: str, args: argparse.Namespace) -> bool:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        sys.exit(f"{package} is not installed")
    source = Path(spec.origin).parent
    flags = ["--python", sys.executable, "--exclude=*.test", "--exclude=*.tests", "--exclude=*.conftest"]
    interpreted = outcomes(package, source.parent, ".py", [sys.executable])
    differing = {}
    with tempfile.TemporaryDirectory() as work:
        profile, output = Path(work, "profile"), Path(work, "out")
        outcomes(package, source.parent, ".py", [args.pleach, "profile", *flags, f"--source={source}", f"--output={profile}"])
        profile.write_text(falsify(profile.read_text(encoding="utf-8")), encoding="utf-8")
        for how, guide in ("compiled", ""), ("with a wrong profile", profile):
            subprocess.run([args.pleach, "build", *flags, f"--cflags={args.cflags}", f"--profile={guide}", "-o", output, source], check=True)
            differing[how] = count_differences(interpreted, outcomes(package, output, ".so", [sys.executable]), how)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(outcome for outcome, _ in interpreted.values()).most_common())
    print(f"{package}: {counts} interpreted;", ", ".join(f"{count} differ {how}" for how, count in differing.items()), flush=True)
    return bool(interpreted) and not any(differing.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", metavar="PACKAGE")
    parser.add_argument("--pleach", required=True, type=os.path.abspath, metavar="BIN")
    parser.add_argument("--cflags", default="", help="for the C compiler; -O0 builds fastest")
    args = parser.parse_args()
    return int(not all([compare(package, args) for package in args.packages]))


if __name__ == "__main__":
    sys.exit(main())
