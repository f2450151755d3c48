#!/usr/bin/env python3
"""Check the compiled test programs for leaked references or memory errors.

references  Imports each program again and again under a debug build of CPython. The
            total reference count must move no more than it does interpreted.
sanitizers  Runs each program under AddressSanitizer and UBSan.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TESTDATA = Path(__file__).resolve().parent.parent
SANITIZE = "-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all"

# Prints the change in the total over each of the last rounds. The first ones fill caches.
REPEAT = """
import gc, os, sys
name, totals = sys.argv[1], []
report = os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
for _ in range(7):
    __import__(name)
    for loaded in [key for key in sys.modules if key.partition(".")[0] == name]:
        del sys.modules[loaded]
    for clean in getattr(sys.modules.get("typing"), "_cleanups", []):
        clean()
    sys.stdout.flush()
    sys._clear_type_cache()
    while gc.collect():
        pass
    totals.append(str(sys.gettotalrefcount()))
print(*(int(b) - int(a) for a, b in zip(totals[3:], totals[4:])), file=report, flush=True)
"""


class Failure(Exception):
    pass


def run(command: list[str], **environment: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, errors="replace", timeout=900)
        except subprocess.TimeoutExpired as error:
            raise Failure("timed out") from error
    if done.returncode != 0:
        cause = re.search(r"^.*(ERROR: AddressSanitizer|runtime error:)(.*\n){1,12}", done.stderr, re.M)
        raise Failure(f"exit status {done.returncode}\n{cause[0] if cause else done.stderr[-1000:]}")
    return done.stdout


def check_references(args: argparse.Namespace, source: Path, output: str) -> None:
    def drift(folder: str) -> int:
        changes = run([args.python, "-B", "-c", REPEAT, source.stem], PYTHONPATH=folder, PYTHONHASHSEED="0")
        return min(map(int, changes.split()), key=abs)

    run([args.pleach, "build", "--python", args.python, "--cflags=-O0", "-o", output, str(source)])
    interpreted, compiled = drift(str(source.parent)), drift(output)
    if not 0 <= compiled <= max(interpreted, 0):
        raise Failure(f"each round adds {compiled} references, and {interpreted} interpreted")


def check_sanitizers(args: argparse.Namespace, source: Path, output: str) -> None:
    run([args.pleach, "build", "--python", args.python, f"--cflags={SANITIZE}", "-o", output, str(source)], CC="gcc")
    run(
        [args.python, "-B", "-c", "import sys; __import__(sys.argv[1])", source.stem],
        PYTHONPATH=output,
        PYTHONMALLOC="malloc",
        LD_PRELOAD=run(["gcc", "-print-file-name=libasan.so"]).strip(),
        # CPython frees little at exit, and measures its stack by the addresses of locals.
        ASAN_OPTIONS="detect_leaks=0:detect_stack_use_after_return=0:allocator_may_return_null=1",
        UBSAN_OPTIONS="print_stacktrace=1",
    )


def programs(python: str) -> list[Path]:
    minor = int(run([python, "-c", "import sys; print(sys.version_info[1])"]))
    found = [path for folder in ("cases/compile", "programs") for path in sorted((TESTDATA / folder).iterdir())]
    too_new = tuple(f"_3{later}" for later in range(minor + 1, 20))
    return [path for path in found if (path.suffix == ".py" or (path / "__init__.py").exists()) and not path.stem.endswith(too_new)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["references", "sanitizers"])
    parser.add_argument("sources", nargs="*", type=lambda name: Path(name).resolve(), help="programs (default: those of the Go tests)")
    parser.add_argument("--pleach", required=True, type=os.path.abspath, metavar="BIN")
    parser.add_argument("--python", metavar="EXE", help="default: python3-dbg for references, else this interpreter")
    args = parser.parse_intermixed_args()
    check = check_references if args.check == "references" else check_sanitizers
    args.python = args.python or ("python3-dbg" if args.check == "references" else sys.executable)

    passed = failed = 0
    for source in args.sources or programs(args.python):
        with tempfile.TemporaryDirectory() as output:
            try:
                check(args, source, output)
                passed += 1
            except Failure as failure:
                print(f"FAIL {source.stem}: {failure}", flush=True)
                failed += 1
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
