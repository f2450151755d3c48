"""Runs a compiled script as Python would run its source.

Usage: launcher (NAME SOURCE EXTENSION)... -- SCRIPT [ARG...], with __main__ first.
It is on the path of every "pleach run", so it imports only what is loaded already.
"""

import _imp
import builtins
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import ExtensionFileLoader, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

SUFFIX = _imp.extension_suffixes()[0]


class CacheLoader(ExtensionFileLoader):
    """Loads from the cache a module that seems to lie beside its source, where its data files are."""

    def __init__(self, name: str, path: str, extension: str) -> None:
        super().__init__(name, path)
        self.extension = extension

    def create_module(self, spec: ModuleSpec) -> "ModuleType":
        return super().create_module(ModuleSpec(spec.name, self, origin=self.extension))


class CacheFinder:
    """Steps in only where Python's own search ends at a file that was compiled."""

    def __init__(self, modules: dict[str, tuple[str, str]]) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None) -> "ModuleSpec | None":
        if name not in self.modules:
            return None
        source, extension = self.modules[name]
        beside = source.removesuffix(".py") + SUFFIX
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin not in (source, beside):
            return None
        spec.origin, spec.loader = beside, CacheLoader(name, beside, extension)
        return spec


def prepare() -> "ModuleType":
    end = sys.argv.index("--")
    modules = {sys.argv[i]: (sys.argv[i + 1], sys.argv[i + 2]) for i in range(1, end, 3)}
    source, extension = modules.pop("__main__")
    del sys.argv[: end + 1]
    sys.orig_argv[1:] = sys.argv
    if not sys.flags.safe_path:
        sys.path[0] = source.rpartition("/")[0] or "/"
    if modules:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), CacheFinder(modules))

    script = sys.argv[0]
    if not script.startswith("/"):
        import posix

        script = posix.getcwd() + "/" + script
    main: ModuleType = _imp.create_dynamic(ModuleSpec("__main__", None, origin=extension))
    # Which names a script starts with, and their order, depend on the version.
    vars(main).update((name, None) for name in globals() if name.startswith("__"))
    vars(main).update(__name__="__main__", __loader__=SourceFileLoader("__main__", script), __builtins__=builtins, __file__=script)
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    sys.modules["__main__"] = main
    return main


launcher = sys.modules["__main__"]  # stays alive while the script takes its place
try:
    _imp.exec_dynamic(prepare())
except BaseException as error:
    # A bare raise adds no entry for this frame, so the traceback starts in the script.
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    raise
