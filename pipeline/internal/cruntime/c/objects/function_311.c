/* The type of compiled functions on 3.11, whose interpreter runs the bytecode of anything that has
   exactly its own function type. This subtype adds only what that exact type gets for free. */
#include "objects/private.h"

#if PY_MINOR_VERSION == 11
/* A name makes pickle save a reference, and copy return the function itself. */
static PyObject *reduce(PyFunctionObject *function, PyObject *unused) { return Py_NewRef(function->func_qualname); }

/* type() turns three special methods into static or class methods, but only if
   they are CPython's own functions. It calls this hook just afterwards. */
static PyObject *wrap_special_method(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    if (count != 2 || !PyType_Check(args[0]) || !PyUnicode_CheckExact(args[1])) Py_RETURN_NONE;
    PyTypeObject *type = (PyTypeObject *)args[0];
    PyObject *name = args[1];
    int is_static = PyUnicode_CompareWithASCIIString(name, "__new__") == 0;
    if (!is_static && PyUnicode_CompareWithASCIIString(name, "__init_subclass__") != 0 &&
        PyUnicode_CompareWithASCIIString(name, "__class_getitem__") != 0)
        Py_RETURN_NONE;
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || PyDict_GetItem(type->tp_dict, name) != self) Py_RETURN_NONE;
    PyObject *wrapped = is_static ? PyStaticMethod_New(self) : PyClassMethod_New(self);
    if (wrapped == NULL) return NULL;
    PyType_Modified(type);
    int status = PyDict_SetItem(type->tp_dict, name, wrapped);
    Py_DECREF(wrapped);
    return status < 0 ? NULL : Py_NewRef(Py_None);
}

/* Hides the hook, which type() finds without coming here. */
static PyObject *get_attribute(PyObject *self, PyObject *name) {
    PyObject *value = PyObject_GenericGetAttr(self, name);
    if (value == NULL || !PyCFunction_CheckExact(value) ||
        PyCFunction_GET_FUNCTION(value) != PL_METHOD(wrap_special_method))
        return value;
    Py_DECREF(value);
    return PyErr_Format(PyExc_AttributeError, "'function' object has no attribute '%U'", name);
}

static int refuse_class(PyObject *self, PyObject *value, void *unused) {
    PyErr_SetString(PyExc_TypeError, "__class__ assignment only supported for mutable types or ModuleType subclasses");
    return -1;
}

PyTypeObject pl_own_function_type = {
    PyVarObject_HEAD_INIT(&pl_own_metatype, 0)
    .tp_name = "function",
    .tp_base = &PyFunction_Type,
    .tp_basicsize = sizeof(PlFunction),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_getattro = get_attribute,
    .tp_methods = (PyMethodDef[]){
        {"__reduce__", PL_METHOD(reduce), METH_NOARGS},
        {"__set_name__", PL_METHOD(wrap_special_method), METH_FASTCALL},
        {NULL},
    },
    .tp_getset = (PyGetSetDef[]){{"__class__", pl_get_constant, refuse_class, NULL, &PyFunction_Type}, {NULL}},
};

/* The methods of exception groups take no predicate but one of exactly CPython's type. */
static PyObject *call_with_predicate(const char *method, PyObject *group, PyObject **args, Py_ssize_t count) {
    if (count != 1 || !pl_has_native_code(args[0])) return PL_DECLINED;
    PlFunction *fn = (PlFunction *)args[0];
    PlFunction *twin = pl_new_function(fn->code, fn->base.func_globals, fn->base.func_builtins, Py_XNewRef(fn->base.func_closure));
    if (twin == NULL) return NULL;
    pl_make_ordinary(twin);
    Py_SETREF(twin->base.func_code, Py_NewRef(fn->base.func_code));
    twin->base.func_defaults = Py_XNewRef(fn->base.func_defaults);
    twin->base.func_kwdefaults = Py_XNewRef(fn->base.func_kwdefaults);
    return PyObject_CallMethod(PyExc_BaseExceptionGroup, method, "ON", group, twin);
}

static PyObject *split(PyObject *group, PyObject **args, Py_ssize_t count) { return call_with_predicate("split", group, args, count); }
static PyObject *subgroup(PyObject *group, PyObject **args, Py_ssize_t count) { return call_with_predicate("subgroup", group, args, count); }

const PlNamedShortcut pl_group_shortcuts[] = {{"split", split}, {"subgroup", subgroup}, {NULL, NULL}};
#else
const PlNamedShortcut pl_group_shortcuts[] = {{NULL, NULL}};
#endif
