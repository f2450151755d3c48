"""Runs a compiled program as Python would run its source.

Usage: launcher MANIFEST (-- SCRIPT | -m MODULE | -c CODE) [ARG...]

The manifest has the interpreter's extension suffix, then the name, source and extension
module of each compiled module, all separated by NUL. The form with -c is how the workers
of multiprocessing start: see adapt_multiprocessing.

This is on the path of every "pleach run", so it imports only what is loaded already.
"""

import _imp
import builtins
import posix
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import ExtensionFileLoader, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import CodeType, ModuleType
    from typing import Any

SUFFIX = _imp.extension_suffixes()[0]
OWN_ARGUMENTS = sys.argv[:2]


def read_manifest(path: str) -> dict[str, tuple[str, str]]:
    """Map each module's name to its source and its extension module."""
    with open(path, encoding=sys.getfilesystemencoding(), errors="surrogateescape", newline="") as file:
        suffix, *words = file.read().split("\0")
    # multiprocessing.set_executable may name another version of Python.
    return {words[i]: (words[i + 1], words[i + 2]) for i in range(0, len(words), 3)} if suffix == SUFFIX else {}


MODULES = read_manifest(sys.argv[1])


def is_same_file(first: str, second: str) -> bool:
    try:
        return posix.stat(first)[1:3] == posix.stat(second)[1:3]
    except OSError:
        return False


class CacheLoader(ExtensionFileLoader):
    """Loads from the cache a module that seems to lie beside its source, where its data files are."""

    def __init__(self, name: str, source: str, extension: str) -> None:
        super().__init__(name, source.removesuffix(".py") + SUFFIX)
        self.source, self.extension = SourceFileLoader(name, source), extension

    def create_module(self, spec: ModuleSpec) -> "ModuleType":
        module = super().create_module(ModuleSpec(spec.name, self, origin=self.extension))
        module.__file__ = self.source.path
        return module

    def get_code(self, fullname: str) -> "CodeType | None":  # type: ignore[override]
        return self.source.get_code(self.name)

    def get_source(self, fullname: str) -> str | None:  # type: ignore[override]
        return self.source.get_source(self.name)


class AdaptingLoader(SourceFileLoader):
    """Loads a module of multiprocessing, and then adapts it."""

    def exec_module(self, module: "ModuleType") -> None:
        super().exec_module(module)
        adapt_multiprocessing(module)


class CacheFinder:
    """Steps in only where Python's own search ends at a file that was compiled."""

    @staticmethod
    def find_spec(name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None) -> "ModuleSpec | None":
        if name not in MODULES and name not in ADAPTED:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin is None:
            return None
        if name in ADAPTED:
            if type(spec.loader) is SourceFileLoader:
                spec.loader = AdaptingLoader(name, spec.origin)
            return spec
        source, extension = MODULES[name]
        found = spec.origin.removesuffix(SUFFIX) + ".py" if spec.origin.endswith(SUFFIX) else spec.origin
        if not is_same_file(found, source):
            return None
        spec.loader = loader = CacheLoader(name, found, extension)
        spec.origin = loader.path
        return spec


ADAPTED = ("multiprocessing.util", "multiprocessing.spawn")


def adapt_multiprocessing(module: "Any") -> None:
    """Give the compiled modules to workers that start as fresh interpreters, under spawn and forkserver.

    Such a worker's command is "python FLAGS -c CODE". Ending the flags with this launcher makes
    it run the code. The worker then loads the program's main module again, through runpy.
    """
    if module.__name__ == "multiprocessing.util":
        flags: Callable[[], list[str]] = module._args_from_interpreter_flags
        module._args_from_interpreter_flags = lambda: [*flags(), *OWN_ARGUMENTS]
    else:
        module.runpy = CompiledRunpy(module.runpy)


class CompiledRunpy:
    """The two functions of runpy with which a worker loads the main module."""

    def __init__(self, runpy: "ModuleType") -> None:
        self.runpy = runpy

    def run_path(self, path: str, run_name: str) -> "Any":
        if "__main__" not in MODULES or not is_same_file(path, MODULES["__main__"][0]):
            return self.runpy.run_path(path, run_name=run_name)
        module = script_module(path)
        vars(module).update(__loader__=None, __package__="")
        return self.run(module, run_name)

    def run_module(self, name: str, run_name: str, alter_sys: bool) -> "Any":
        module = module_to_run(name)
        return self.runpy.run_module(name, run_name=run_name, alter_sys=alter_sys) if module is None else self.run(module, run_name)

    @staticmethod
    def run(module: "ModuleType", name: str) -> "dict[str, Any]":
        module.__name__, sys.modules[name] = name, module
        program, sys.argv[0] = sys.argv[0], str(module.__file__)
        try:
            _imp.exec_dynamic(module)
        finally:
            sys.argv[0] = program
        return vars(module).copy()


def as_main(module: "ModuleType", **attributes: object) -> "ModuleType":
    """Give a module the names that __main__ starts with. Which they are, and their order, depend on the version."""
    vars(module).pop("__file__", None)
    vars(module).update((name, None) for name in globals() if name.startswith("__"))
    vars(module).update(__name__="__main__", __builtins__=builtins, **attributes)
    if sys.version_info < (3, 14):
        module.__annotations__ = {}
    return module


def script_module(script: str) -> "ModuleType":
    module = _imp.create_dynamic(ModuleSpec("__main__", None, origin=MODULES["__main__"][1]))
    return as_main(module, __loader__=SourceFileLoader("__main__", script), __file__=script)


def blank_module() -> "ModuleType":
    module = as_main(type(sys)("__main__"), __loader__=sys.__loader__)
    for name in "__file__", "__cached__":
        vars(module).pop(name, None)
    return module


def module_to_run(name: str) -> "ModuleType | None":
    """Import the packages above what "python -m NAME" runs, and make that module. None means that it is not compiled."""
    if name + ".__main__" in MODULES:
        name += ".__main__"
    package = name.rpartition(".")[0]
    if name not in MODULES or MODULES[name][0].endswith("/__init__.py"):
        return None
    if package:
        __import__(package)
    spec = CacheFinder.find_spec(name, getattr(sys.modules[package], "__path__", []) if package else None)
    if spec is None or not isinstance(spec.loader, CacheLoader):
        return None
    return as_main(spec.loader.create_module(spec), __loader__=spec.loader, __spec__=spec, __package__=package, __file__=spec.loader.source.path)


def prepare() -> "tuple[Any, ...]":
    """Set the interpreter up as its own command line would. Return a function that runs the program, and its arguments."""
    flags = sys.orig_argv[: -len(sys.argv)]
    if sys.argv[2] not in ("--", "-m", "-c"):  # Some library has made another command from the flags that adapt_multiprocessing ends.
        posix.execv(sys.executable, [*flags, *sys.argv[2:]])
    mode, target, *arguments = sys.argv[2:]
    sys.orig_argv[:] = [*flags, *([] if mode == "--" and not target.startswith("-") else [mode]), target, *arguments]
    sys.argv[:] = [target if mode == "--" else mode, *arguments]
    if not sys.flags.safe_path:
        sys.path[0] = "" if mode == "-c" else posix.getcwd() if mode == "-m" else MODULES["__main__"][0].rpartition("/")[0] or "/"
    sys.meta_path.insert(sys.meta_path.index(PathFinder), CacheFinder())
    for name in ADAPTED:
        if name in sys.modules:
            adapt_multiprocessing(sys.modules[name])

    if mode == "--":
        main = sys.modules["__main__"] = script_module(target if target.startswith("/") else posix.getcwd() + "/" + target)
        return _imp.exec_dynamic, main
    main = sys.modules["__main__"] = blank_module()
    if mode == "-c":
        return exec, target, vars(main)
    compiled = module_to_run(target)
    if compiled is None:
        return __import__("runpy")._run_module_as_main, target
    sys.modules["__main__"], sys.argv[0] = compiled, str(compiled.__file__)
    return _imp.exec_dynamic, compiled


launcher = sys.modules["__main__"]  # stays alive while the program takes its place
try:
    run, *arguments = prepare()
    run(*arguments)
except BaseException as error:
    # A bare raise adds no entry for this frame, so the traceback starts in the program.
    while error.__traceback__ and error.__traceback__.tb_frame.f_globals is globals():
        error.__traceback__ = error.__traceback__.tb_next
    raise
