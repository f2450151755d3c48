/* The `type` statement, from 3.12. */
#include "statements/statements.h"
#include "core/private.h"

#if PY_MINOR_VERSION >= 13
PyObject *pl_make_type_alias(PyObject *name, PyObject *function) {
    PyObject *args = PyTuple_Pack(3, name, Py_None, function);
    PyObject *alias = args == NULL ? NULL : _PyIntrinsics_UnaryFunctions[INTRINSIC_TYPEALIAS].func(PyThreadState_Get(), args);
    Py_XDECREF(args);
    return alias;
}
#elif PY_MINOR_VERSION == 12
/* 3.12 exports no constructor, so this fills in a blank object. */
PyObject *pl_make_type_alias(PyObject *name, PyObject *function) {
    PyObject *type = _PyImport_GetModuleAttrString("_typing", "TypeAliasType");
    PlTypeAliasLayout *alias = type == NULL ? NULL : (PlTypeAliasLayout *)PyType_GenericAlloc((PyTypeObject *)type, 0);
    Py_XDECREF(type);
    if (alias == NULL) return NULL;
    alias->name = Py_NewRef(name);
    alias->compute_value = Py_NewRef(function);
    return (PyObject *)alias;
}
#endif
