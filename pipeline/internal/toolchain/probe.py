"""Describe this interpreter as NUL-separated NAME=VALUE records.

It must also run on interpreters that pleach refuses, so that it can say why.
"""

import sys

sys.path = [entry for entry in sys.path if entry]  # the current folder may shadow a module

import os
import sysconfig

implementation = getattr(sys, "implementation", None)
records = [
    "",
    "implementation=" + (implementation.name if implementation else "cpython"),
    "major=" + str(sys.version_info[0]),
    "minor=" + str(sys.version_info[1]),
    "version=" + sys.version,
    "executable=" + sys.executable,
    "include=" + sysconfig.get_path("include"),
    "include=" + sysconfig.get_path("platinclude"),
    "suffix=" + str(sysconfig.get_config_var("EXT_SUFFIX")),
    "free-threaded=" + str(bool(sysconfig.get_config_var("Py_GIL_DISABLED"))),
    "debug=" + str(hasattr(sys, "gettotalrefcount")),
]
records += ["environ=" + name + "=" + value for name, value in os.environ.items()]
report = "\0".join(records) + "\0"
if sys.version_info[0] < 3:  # noqa: UP036
    sys.stdout.write(report)
else:
    sys.stdout.buffer.write(os.fsencode(report))
