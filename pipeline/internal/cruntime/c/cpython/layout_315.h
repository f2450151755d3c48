/* What CPython 3.15 changed: a module's dict may hold an import that has yet to happen. */

#include "internal/pycore_import.h"
#include "internal/pycore_lazyimportobject.h"

#define pl_is_lazy_import PyLazyImport_CheckExact

/* Every module's dict has a watcher for that, which does nothing unless such an import is stored. */
PL_FAST int pl_globals_begin_number_store(PyObject *globals) {
    return (((PyDictObject *)globals)->_ma_watcher_tag & DICT_WATCHER_MASK & ~(1 << MODULE_WATCHER_ID)) == 0;
}

/* Carries out the import that a global stands for, and rebinds the global. Takes `lazy`. */
static inline PyObject *pl_resolve_lazy_global(PyObject *globals, PyObject *name, PyObject *lazy) {
    PyObject *value = _PyImport_LoadLazyImportTstate(PyThreadState_Get(), lazy);
    Py_DECREF(lazy);
    if (value != NULL && PyDict_SetItem(globals, name, value) < 0) Py_CLEAR(value);
    return value;
}
