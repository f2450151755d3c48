"""Teaches setuptools to hand pleachify's extensions to pleach, and others to the C compiler as ever."""

from __future__ import annotations

import glob
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setuptools import Distribution, Extension

from ._binary import find_binary

if TYPE_CHECKING:
    from setuptools.command.build_ext import build_ext as Mixin
else:
    Mixin = object

# One of these is in every library that pleach has made, as pipeline/internal/project/marks.go says.
MARKS = (b"pleach_generated_library", b"pleach.runtime.%s")
# The library that the modules of a package share.
RUNTIME = "libpleach.*.so"


class PleachExtension(Extension):
    def __init__(self, name: str, source: str, arguments: tuple[str, ...]) -> None:
        super().__init__(name, [source])
        self.arguments = arguments  # of the one build that makes it and its fellows


def run_build(*arguments: str) -> str:
    # What goes into a wheel is for setuptools to say, not for git.
    command = [find_binary(), "build", f"--python={sys.executable}", "--no-ignore", *arguments]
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


class BuildWithPleach(Mixin):
    """Goes in front of whichever build_ext the project uses."""

    _pleach_has_built = False
    _pleach_runtimes: tuple[str, ...] = ()  # paths from the folder that is imported from

    def run(self) -> None:
        super().run()
        if self.inplace:
            # As for an editable install. This removes what was made for modules that are gone or excluded.
            for arguments in self._pleach_builds():
                run_build(f"--require-sources={getattr(self, 'editable_mode', False)}", *arguments)

    def build_extensions(self) -> None:
        self._pleach_build()
        super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        if isinstance(extension, PleachExtension):
            self._pleach_build()  # for a command whose run does not call build_extensions
        else:
            super().build_extension(extension)

    def get_outputs(self) -> list[str]:
        return sorted({*super().get_outputs(), *(os.path.join(self.build_lib, runtime) for runtime in self._pleach_runtimes)})

    def get_output_mapping(self) -> dict[str, str]:
        """Say where each output lies among the sources, for an editable install that is a tree of links."""
        build_py: Any = self.get_finalized_command("build_py")
        mapping = super().get_output_mapping()
        for runtime in map(Path, self._pleach_runtimes if self.inplace else ()):
            mapping[os.path.join(self.build_lib, runtime)] = os.path.join(build_py.get_package_dir(".".join(runtime.parent.parts)), runtime.name)
        return mapping

    def _pleach_builds(self) -> dict[tuple[str, ...], list[PleachExtension]]:
        builds: dict[tuple[str, ...], list[PleachExtension]] = {}
        for extension in self.extensions:
            if isinstance(extension, PleachExtension):
                builds.setdefault(extension.arguments, []).append(extension)
        return builds

    def _pleach_build(self) -> None:
        if self._pleach_has_built:
            return
        self._pleach_has_built = True
        self._pleach_remove_earlier()
        for arguments, members in self._pleach_builds().items():
            with tempfile.TemporaryDirectory() as output:
                run_build(f"--output={output}", "--no-sources", *arguments)
                for extension in members:
                    built = os.path.join(output, *extension.name.split(".")) + sysconfig.get_config_var("EXT_SUFFIX")
                    wanted = self.get_ext_fullpath(extension.name)
                    os.makedirs(os.path.dirname(wanted), exist_ok=True)
                    self.copy_file(built, wanted)
                for runtime in Path(output).rglob(RUNTIME):
                    self._pleach_runtimes += (str(runtime.relative_to(output)),)
                    place = Path(self.get_ext_fullpath(".".join([*runtime.relative_to(output).parent.parts, "__init__"]))).with_name(runtime.name)
                    place.parent.mkdir(parents=True, exist_ok=True)
                    self.copy_file(str(runtime), str(place))

    def _pleach_remove_earlier(self) -> None:
        """Setuptools never empties its build folder, and a wheel gets all that is in it."""
        build_py: Any = self.get_finalized_command("build_py")
        if Path.cwd().is_relative_to(Path(self.build_lib).resolve()):
            return  # "build_ext -b ." builds among the project's own files
        copied = {Path(name).resolve() for name in build_py.get_outputs(include_bytecode=False)}
        for library in [*Path(self.build_lib).rglob("*" + sysconfig.get_config_var("EXT_SUFFIX")), *Path(self.build_lib).rglob(RUNTIME)]:
            if library.resolve() not in copied and any(mark in library.read_bytes() for mark in MARKS):
                library.unlink()


def with_pleach(command: type) -> type:
    return command if issubclass(command, BuildWithPleach) else type("build_ext", (BuildWithPleach, command), {})


def leave_fallbacks(distribution: Distribution) -> None:
    """Do not compile a module that is only the fallback for one of the project's own extensions."""
    modules = distribution.ext_modules or []
    theirs = {getattr(extension, "name", None) for extension in modules if not isinstance(extension, PleachExtension)}
    modules[:] = [extension for extension in modules if not (isinstance(extension, PleachExtension) and extension.name in theirs)]


def install_command(distribution: Distribution) -> None:
    """Setuptools calls this for every project, through an entry point.

    It has not read pyproject.toml or setup.cfg yet, either of which may name the project's own
    commands. So build_ext is extended only when it is looked up.
    """
    if not any(isinstance(extension, PleachExtension) for extension in distribution.ext_modules or []):
        return
    look_up = distribution.get_command_class

    def get_command_class(command: str) -> type:
        if command != "build_ext":
            return look_up(command)
        leave_fallbacks(distribution)
        return with_pleach(look_up(command))

    setattr(distribution, "get_command_class", get_command_class)
