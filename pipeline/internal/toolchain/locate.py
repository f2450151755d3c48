"""Print the folder that a top-level module is imported from, unless it is installed. It imports none of it."""

import importlib.util
import os
import site
import sys
import sysconfig

spec = importlib.util.find_spec(sys.argv[1])
places = [] if spec is None else list(spec.submodule_search_locations or [spec.origin or ""])
installed = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
for place in filter(os.path.exists, places[:1]):
    folder = os.path.dirname(os.path.realpath(place))
    if folder not in map(os.path.realpath, installed):
        sys.stdout.buffer.write(os.fsencode(folder))
