"""Say which of some qualified names this Python lacks, and list its builtins."""

import builtins
import json
import keyword
import pkgutil
import sys


def exists(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


missing = [name for name in json.load(sys.stdin) if not exists(name)]
names = [name for name in dir(builtins) if not name.startswith("__") and not keyword.iskeyword(name)]
json.dump({"Missing": missing, "Builtins": names}, sys.stdout)
