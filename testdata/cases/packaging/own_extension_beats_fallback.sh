# A project's own extension module is built, and not its fallback in Python. Its build_ext may be declared in setup.cfg.
. "${BASH_SOURCE[0]%/*}/with_pleachify.bash"
echo 'WRITTEN_IN = "Python"' >project/src/shop/speedups.py
cat >project/speedups.c <<'END'
#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "speedups"};
PyMODINIT_FUNC PyInit_speedups(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL) PyModule_AddStringConstant(module, "WRITTEN_IN", LANGUAGE);
    return module;
}
END
cat >project/steps.py <<'END'
from setuptools.command.build_ext import build_ext


class Extensions(build_ext):
    def build_extension(self, extension):
        extension.define_macros.append(("LANGUAGE", '"C"'))
        super().build_extension(extension)
END
printf '[options]\ncmdclass =\n    build_ext = steps.Extensions\n' >project/setup.cfg
cat >project/setup.py <<'END'
from pleach import pleachify
from setuptools import Extension, setup

setup(ext_modules=[Extension("shop.speedups", ["speedups.c"]), *pleachify(["src/shop"])])
END

pip install ./project 2>said.txt || fail "$(<said.txt)"
got=$(python -c 'from shop import cart, speedups; print(speedups.WRITTEN_IN, cart.__spec__.origin[-3:])')
[[ $got == "C .so" ]] || fail "got $got"
