/* The import statement. */
#include "statements/statements.h"
#include "objects/private.h"

#if PY_MINOR_VERSION >= 15
PyObject *pl_import_name(PlFrame *fr, PyObject *name, PyObject *names, PyObject *level) {
    return _PyEval_ImportName(PyThreadState_Get(), pl_frame_builtins(fr), pl_frame_globals(fr), pl_frame_namespace(fr),
                              name, names, level);
}

PyObject *pl_import_lazily(PlFrame *fr, PyObject *name, PyObject *names, PyObject *level, int is_marked) {
    return _PyEval_LazyImportName(PyThreadState_Get(), pl_frame_builtins(fr), pl_frame_globals(fr),
                                  pl_frame_namespace(fr), name, names, level, is_marked);
}
#else
static PyObject *entry_of(PyObject *dict, PyObject *name) {
    PyObject **place = pl_dict_find(dict, name);
    return pl_was_found(place) ? *place : NULL;
}

/* What the builtin __import__ would give for an absolute name without loading anything, borrowed, or null. */
static PyObject *finished_module(PyObject *name, PyObject *names) {
    static PlAttrCache flag_cache;
    PyObject *modules = PyImport_GetModuleDict(), *module = PyDict_CheckExact(modules) ? entry_of(modules, name) : NULL;
    if (module == NULL || !PyModule_CheckExact(module)) return NULL;
    PyObject *dict = PyModule_GetDict(module), *spec = entry_of(dict, PL_ID(__spec__));
    if (spec == NULL || pl_peek_attr(spec, PL_ID(_initializing), &flag_cache) != Py_False) return NULL;
    if (names == Py_None) return PyUnicode_FindChar(name, '.', 0, PL_TEXT_SIZE(name), 1) < 0 ? module : NULL;
    /* The names are looked for as modules in a package, and a module's __getattr__ is asked whether it is one. */
    if (pl_dict_find(dict, PL_ID(__path__)) == NULL) return pl_dict_find(dict, PL_SPECIAL(getattr)) == NULL ? module : NULL;
    for (Py_ssize_t i = 0; i < Py_SIZE(names); i++) {
        if (entry_of(dict, PL_TUPLE_ITEMS(names)[i]) == NULL) return NULL;
    }
    return module;
}

static int is_builtin_import(PyObject *import) {
    return PyCFunction_CheckExact(import) && pl_definition_named(PyCFunction_GET_SELF(import), "builtins") != NULL &&
           strcmp(((PyCFunctionObject *)import)->m_ml->ml_name, "__import__") == 0;
}

PyObject *pl_import_name(PlFrame *fr, PyObject *name, PyObject *names, PyObject *level) {
    PyObject *import, *namespace = pl_frame_namespace(fr);
    if (pl_optional_item(pl_frame_builtins(fr), PL_ID(__import__), &import) == 0)
        PyErr_SetString(PyExc_ImportError, "__import__ not found");
    if (import == NULL) return NULL;
    PyObject *args[] = {name, pl_frame_globals(fr), namespace != NULL ? namespace : Py_None, names, level};
    /* An import in a function is done at every call. */
    PyObject *module = namespace == NULL && pl_is_short(level) && pl_short_value(level) == 0 && is_builtin_import(import) ? finished_module(name, names) : NULL;
    module = module != NULL ? Py_NewRef(module) : PyObject_Vectorcall(import, args, 5, NULL);
    Py_DECREF(import);
    return module;
}
#endif

#if PY_MINOR_VERSION >= 14
PyObject *pl_import_from(PyObject *module, PyObject *name) {
    PyThreadState *ts = PyThreadState_Get();
#if PY_MINOR_VERSION >= 15
    if (pl_is_lazy_import(module)) return _PyEval_LazyImportFrom(ts, PL_CURRENT_FRAME(ts), module, name);
#endif
    return _PyEval_ImportFrom(ts, module, name);
}
#else
/* An attribute, or null with no exception set. */
static PyObject *attribute_if_any(PyObject *owner, PyObject *name) {
    PyObject *value = owner != NULL ? PyObject_GetAttr(owner, name) : NULL;
    if (value == NULL) PyErr_Clear();
    return value;
}

static int is_being_imported(PyObject *module) {
    PyObject *spec = attribute_if_any(module, PL_ID(__spec__));
    PyObject *flag = attribute_if_any(spec, PL_ID(_initializing));
    int is_set = flag == Py_True;
    Py_XDECREF(spec);
    Py_XDECREF(flag);
    return is_set;
}

/* The module's name may be null. */
static void raise_missing_name(PyObject *module, PyObject *module_name, PyObject *name) {
    PyObject *path = PyModule_Check(module) ? PyModule_GetFilenameObject(module) : NULL;
    if (path == NULL) PyErr_Clear();
    const char *format = path == NULL ? "cannot import name %R from %R (unknown location)"
                         : is_being_imported(module)
                             ? "cannot import name %R from partially initialized module %R (most likely due to a "
                               "circular import) (%S)"
                             : "cannot import name %R from %R (%S)";
    PyObject *shown = module_name != NULL ? Py_NewRef(module_name) : PyUnicode_FromString("<unknown module name>");
    PyObject *message = shown == NULL ? NULL : PyUnicode_FromFormat(format, name, shown, path);
    if (message != NULL) PyErr_SetImportError(message, module_name, path);
#if PY_MINOR_VERSION >= 12
    if (PyErr_ExceptionMatches(PyExc_ImportError)) {
        PyObject *exception = pl_take_error();
        Py_XSETREF(((PyImportErrorObject *)exception)->name_from, Py_NewRef(name));
        pl_restore_error(exception);
    }
#endif
    Py_XDECREF(message);
    Py_XDECREF(shown);
    Py_XDECREF(path);
}

PyObject *pl_import_from(PyObject *module, PyObject *name) {
    PyObject *value;
    if (pl_optional_attr(module, name, &value) != 0) return value;
    /* In a circular import, a submodule may be loaded but not yet be an attribute of its package. */
    PyObject *module_name = attribute_if_any(module, PL_ID(__name__));
    if (module_name != NULL && !PyUnicode_Check(module_name)) Py_CLEAR(module_name);
    if (module_name != NULL) {
        PyObject *full_name = PyUnicode_FromFormat("%U.%U", module_name, name);
        if (full_name != NULL) value = PyImport_GetModule(full_name);
        Py_XDECREF(full_name);
    }
    if (value == NULL && !PyErr_Occurred()) raise_missing_name(module, module_name, name);
    Py_XDECREF(module_name);
    return value;
}
#endif

#if PY_MINOR_VERSION >= 13
int pl_import_star(PlFrame *fr, PyObject *module) {
    PyObject *none = _PyIntrinsics_UnaryFunctions[INTRINSIC_IMPORT_STAR].func(PyThreadState_Get(), module);
    Py_XDECREF(none);
    return none != NULL ? 0 : -1;
}
#else
static int refuse_exported_name(PyObject *module, PyObject *name, int is_listed) {
    PyObject *module_name = PyObject_GetAttr(module, PL_ID(__name__));
    if (module_name == NULL) return -1;
    if (PyUnicode_Check(module_name)) {
        PyErr_Format(PyExc_TypeError, "%s in %U.%s must be str, not %.100s", is_listed ? "Item" : "Key", module_name,
                     is_listed ? "__all__" : "__dict__", Py_TYPE(name)->tp_name);
    } else {
        PyErr_Format(PyExc_TypeError, "module __name__ must be a string, not %.100s", Py_TYPE(module_name)->tp_name);
    }
    Py_DECREF(module_name);
    return -1;
}

static int import_one(PlFrame *fr, PyObject *module, PyObject *name, int is_listed) {
    if (!PyUnicode_Check(name)) return refuse_exported_name(module, name, is_listed);
    if (!is_listed && PyUnicode_GetLength(name) > 0 && PyUnicode_ReadChar(name, 0) == '_') return 0;
    PyObject *value = PyObject_GetAttr(module, name);
    int status = value == NULL ? -1 : PyObject_SetItem(pl_frame_namespace(fr), name, value);
    Py_XDECREF(value);
    return status;
}

int pl_import_star(PlFrame *fr, PyObject *module) {
    PyObject *names;
    int is_listed = pl_optional_attr(module, PL_ID(__all__), &names);
    if (is_listed == 0) {
        if (pl_optional_attr(module, PL_ID(__dict__), &names) == 0)
            PyErr_SetString(PyExc_ImportError, "from-import-* object has no __dict__ and no __all__");
        if (names != NULL) Py_SETREF(names, PyMapping_Keys(names));
    }
    if (names == NULL) return -1;
    int status = 0;
    PyObject *name;
    for (Py_ssize_t i = 0; status == 0 && (name = PySequence_GetItem(names, i)) != NULL; i++) {
        status = import_one(fr, module, name, is_listed);
        Py_DECREF(name);
    }
    if (status == 0 && PyErr_ExceptionMatches(PyExc_IndexError)) PyErr_Clear();
    Py_DECREF(names);
    return PyErr_Occurred() ? -1 : 0;
}
#endif
