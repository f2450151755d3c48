/* Names in the namespace of a module. */
#include "statements/statements.h"
#include "core/private.h"

static const char undefined[] = "name '%.200s' is not defined";

int pl_optional_item(PyObject *mapping, PyObject *name, PyObject **value) {
    if (PyDict_CheckExact(mapping)) {
        *value = Py_XNewRef(PyDict_GetItemWithError(mapping, name));
    } else if ((*value = PyObject_GetItem(mapping, name)) == NULL && PyErr_ExceptionMatches(PyExc_KeyError)) {
        PyErr_Clear();
    }
    return *value != NULL ? 1 : PyErr_Occurred() ? -1 : 0;
}

/* Takes a value, and gives it or the module that it stands for. */
static PyObject *resolved(PlFrame *fr, PyObject *name, PyObject *value) {
#if PY_MINOR_VERSION >= 15
    if (value != NULL && pl_is_lazy_import(value)) return pl_resolve_lazy_global(pl_frame_globals(fr), name, value);
#endif
    return value;
}

PyObject *pl_load_name(PlFrame *fr, PyObject *name) {
    PyObject *value;
    int found = pl_optional_item(pl_frame_namespace(fr), name, &value);
    if (found == 0) {
        value = Py_XNewRef(PyDict_GetItemWithError(pl_frame_globals(fr), name));
        found = value != NULL || PyErr_Occurred();
    }
    if (found == 0) found = pl_optional_item(pl_frame_builtins(fr), name, &value);
    return found == 0 ? pl_raise_name_error(undefined, name) : resolved(fr, name, value);
}

static int set_name(PyObject *namespace, PyObject *name, PyObject *value) {
    return PyDict_CheckExact(namespace) ? PyDict_SetItem(namespace, name, value) : PyObject_SetItem(namespace, name, value);
}

static int raise_undefined(PyObject *name) {
    PyErr_Clear();
    pl_raise_name_error(undefined, name);
    return -1;
}

int pl_delete_global(PlFrame *fr, PyObject *name) {
    if (PyDict_DelItem(pl_frame_globals(fr), name) == 0) return 0;
    return PyErr_ExceptionMatches(PyExc_KeyError) ? raise_undefined(name) : -1;
}

int pl_setup_annotations(PlFrame *fr) {
    PyObject *annotations;
    int status = pl_optional_item(pl_frame_namespace(fr), PL_ID(__annotations__), &annotations);
    if (status == 0) {
        annotations = PyDict_New();
        status = annotations == NULL ? -1 : set_name(pl_frame_namespace(fr), PL_ID(__annotations__), annotations);
    }
    Py_XDECREF(annotations);
    return status < 0 ? -1 : 0;
}

PyObject *pl_load_build_class(PlFrame *fr) {
    PyObject *build_class;
    if (pl_optional_item(pl_frame_builtins(fr), PL_ID(__build_class__), &build_class) == 0)
        PyErr_SetString(PyExc_NameError, "__build_class__ not found");
    return build_class;
}
