"""Teaches setuptools to hand pleachify's extensions to pleach, and others to the C compiler as ever."""

from __future__ import annotations

import glob
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from typing import cast

from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext

from ._binary import find_binary


class PleachExtension(Extension):
    def __init__(self, name: str, source: str, arguments: tuple[str, ...]) -> None:
        super().__init__(name, [source])
        self.arguments = arguments  # of the one build that makes it and its fellows


def run_build(*arguments: str) -> str:
    command = [find_binary(), "build", f"--python={sys.executable}", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode != 0:
        raise SystemExit("error: pleach build failed")  # it has said why
    return done.stdout


def extensions(patterns: list[str], flags: list[str]) -> list[Extension]:
    # A pattern that matches nothing goes to pleach as it is, to be reported.
    sources = [source for pattern in patterns for source in sorted(glob.glob(pattern, recursive=True)) or [pattern]]
    if not sources:
        return []
    arguments = (*flags, "--", *sources)
    modules = map(json.loads, run_build("--list", *arguments).splitlines())
    return [PleachExtension(module["name"] + (".__init__" if module["package"] else ""), os.path.relpath(module["file"]), arguments) for module in modules]


class BuildWithPleach(build_ext):
    def build_extensions(self) -> None:
        ours = [extension for extension in self.extensions if isinstance(extension, PleachExtension)]
        for arguments in dict.fromkeys(extension.arguments for extension in ours):
            with tempfile.TemporaryDirectory() as output:
                run_build(f"--output={output}", "--no-sources", *arguments)
                for extension in ours:
                    if extension.arguments == arguments:
                        self.collect(extension, output)
        super().build_extensions()

    def collect(self, extension: Extension, output: str) -> None:
        built = os.path.join(output, *extension.name.split(".")) + sysconfig.get_config_var("EXT_SUFFIX")
        wanted = self.get_ext_fullpath(extension.name)
        self.mkpath(os.path.dirname(wanted))
        self.copy_file(built, wanted)

    def build_extension(self, extension: Extension) -> None:
        if not isinstance(extension, PleachExtension):
            super().build_extension(extension)


def install_command(distribution: Distribution) -> None:
    """Setuptools calls this for every project, through an entry point."""
    if any(isinstance(extension, PleachExtension) for extension in distribution.ext_modules or []):
        theirs = distribution.cmdclass.get("build_ext", build_ext)
        if not issubclass(theirs, BuildWithPleach):
            distribution.cmdclass["build_ext"] = cast(type[build_ext], type("build_ext", (BuildWithPleach, theirs), {}))
