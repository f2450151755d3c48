"""Starts the recorder in each Python process of a program that is profiled.

"pleach profile" puts this file's folder first in PYTHONPATH, so Python imports it as it starts, in
subprocesses too. It takes the folder out of sys.path again, and hands over to any other sitecustomize.

The file "settings" beside it has the interpreter's version, then for each source to record its real
path and its path from the import root, all separated by NUL.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

FOLDER = os.path.dirname(__file__)
TOOL = 4  # one of the numbers that sys.monitoring leaves free


def record(real_paths: set[str], import_paths: set[str]) -> None:
    recorder: Any = __import__("_pleach_recorder")
    probes: Any = __import__("_pleach_probes")
    monitoring: Any = getattr(sys, "monitoring", None)
    sources: dict[str, str | None] = {}

    def source_of(file: str) -> str | None:
        """The program may import an installed copy of a source, which pleach then compares with it."""
        path = os.path.realpath(file)
        parts = file.split(os.sep)
        is_copy = any(os.sep.join(parts[i:]) in import_paths for i in range(len(parts)))
        return path if path in real_paths or is_copy else None

    def plan(code: "CodeType", names: "dict[str, object]") -> object:
        file = code.co_filename
        if file not in sources:
            sources[file] = source_of(file)
        if sources[file] is None:
            return None
        planned = probes.plan(code, sources[file], names.get("__name__"))
        if monitoring:
            monitoring.set_local_events(TOOL, code, monitoring.events.LINE | monitoring.events.JUMP | monitoring.events.INSTRUCTION)
        return planned

    recorder.start(os.fsencode(os.path.join(FOLDER, "counters")), plan)
    os.register_at_fork(after_in_child=recorder.after_fork)
    if monitoring:
        monitoring.use_tool_id(TOOL, "pleach profile")
        for event in "PY_START", "LINE", "JUMP", "INSTRUCTION":
            monitoring.register_callback(TOOL, getattr(monitoring.events, event), getattr(recorder, event))
        monitoring.set_events(TOOL, monitoring.events.PY_START)
    else:
        recorder.trace()
        __import__("threading").settrace(recorder.trace)


def main() -> None:
    with open(os.path.join(FOLDER, "settings"), "rb") as file:
        version, *paths = os.fsdecode(file.read()).split("\0")
    try:
        if version == sys.version:
            record(set(paths[::2]), set(paths[1::2]))
    except (ImportError, ValueError):
        pass  # A subinterpreter, or a profile taken within a profile: the program runs unrecorded.
    sys.path.remove(FOLDER)

    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


main()
