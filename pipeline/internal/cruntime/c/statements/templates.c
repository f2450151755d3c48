/* Template strings, from 3.14. */
#include "statements/statements.h"
#include "core/private.h"

#if PY_MINOR_VERSION >= 14
#include "internal/pycore_interpolation.h"
#include "internal/pycore_template.h"

PyObject *pl_make_interpolation(PyObject *value, PyObject *text, int conversion, PyObject *spec) {
    int code = conversion == 's' ? FVC_STR : conversion == 'r' ? FVC_REPR : conversion == 'a' ? FVC_ASCII : FVC_NONE;
    return _PyInterpolation_Build(value, text, code, spec != NULL ? spec : Py_GetConstantBorrowed(Py_CONSTANT_EMPTY_STR));
}

PyObject *pl_make_template(PyObject *texts, PyObject *interpolations) { return _PyTemplate_Build(texts, interpolations); }
#endif
