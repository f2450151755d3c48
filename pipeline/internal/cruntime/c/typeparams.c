/* Type parameters and aliases, from 3.12, and annotations that are evaluated late, from 3.14. */
#include "pleach.h"
#include "runtime_private.h"

#if PY_MINOR_VERSION >= 13
static PyObject *unary(int intrinsic, PyObject *value) {
    return _PyIntrinsics_UnaryFunctions[intrinsic].func(PyThreadState_Get(), value);
}

static PyObject *binary(int intrinsic, PyObject *first, PyObject *second) {
    return _PyIntrinsics_BinaryFunctions[intrinsic].func(PyThreadState_Get(), first, second);
}

PyObject *pl_make_type_var(PyObject *name, PyObject *thunk, int gives_constraints) {
    if (thunk == NULL) return unary(INTRINSIC_TYPEVAR, name);
    return binary(gives_constraints ? INTRINSIC_TYPEVAR_WITH_CONSTRAINTS : INTRINSIC_TYPEVAR_WITH_BOUND, name, thunk);
}

PyObject *pl_make_param_spec(PyObject *name) { return unary(INTRINSIC_PARAMSPEC, name); }
PyObject *pl_make_type_var_tuple(PyObject *name) { return unary(INTRINSIC_TYPEVARTUPLE, name); }
PyObject *pl_generic_base(PyObject *parameters) { return unary(INTRINSIC_SUBSCRIPT_GENERIC, parameters); }

int pl_set_type_default(PyObject *parameter, PyObject *thunk) {
    PyObject *same = binary(INTRINSIC_SET_TYPEPARAM_DEFAULT, parameter, thunk);
    Py_XDECREF(same);
    return same != NULL ? 0 : -1;
}

static PyObject *make_alias(PyObject *name, PyObject *parameters, PyObject *thunk) {
    PyObject *args = PyTuple_Pack(3, name, parameters, thunk);
    PyObject *alias = args == NULL ? NULL : unary(INTRINSIC_TYPEALIAS, args);
    Py_XDECREF(args);
    return alias;
}

#elif PY_MINOR_VERSION == 12
/* 3.12 exports no constructors, so these fill in blank objects of its types. */
static PyObject *from_module(const char *module, const char *name) { return _PyImport_GetModuleAttrString(module, name); }

static void *new_blank(const char *type_name) {
    PyTypeObject *type = (PyTypeObject *)from_module("_typing", type_name);
    if (type == NULL) return NULL;
    PyObject *object = PyType_GenericAlloc(type, 0);
    Py_DECREF(type);
    return object;
}

PyObject *pl_make_type_var(PyObject *name, PyObject *thunk, int gives_constraints) {
    PlTypeVarLayout *variable = new_blank("TypeVar");
    if (variable == NULL) return NULL;
    variable->name = Py_NewRef(name);
    *(gives_constraints ? &variable->evaluate_constraints : &variable->evaluate_bound) = Py_XNewRef(thunk);
    variable->infer_variance = 1;
    return (PyObject *)variable;
}

PyObject *pl_make_param_spec(PyObject *name) {
    PlParamSpecLayout *spec = new_blank("ParamSpec");
    if (spec == NULL) return NULL;
    spec->name = Py_NewRef(name);
    spec->infer_variance = 1;
    return (PyObject *)spec;
}

PyObject *pl_make_type_var_tuple(PyObject *name) {
    PlTypeVarTupleLayout *variables = new_blank("TypeVarTuple");
    if (variables != NULL) variables->name = Py_NewRef(name);
    return (PyObject *)variables;
}

/* In Generic[...], a TypeVarTuple stands unpacked. */
PyObject *pl_generic_base(PyObject *parameters) {
    PyObject *unpacked = PyList_New(0);
    for (Py_ssize_t i = 0; unpacked != NULL && i < PyTuple_GET_SIZE(parameters); i++) {
        PyObject *parameter = PyTuple_GET_ITEM(parameters, i);
        int is_variadic = Py_TYPE(parameter)->tp_iter != NULL;
        if ((is_variadic ? pl_list_extend_star(unpacked, parameter) : PyList_Append(unpacked, parameter)) < 0)
            Py_CLEAR(unpacked);
    }
    PyObject *alias_type = unpacked == NULL ? NULL : from_module("typing", "_GenericAlias"), *base = NULL;
    if (alias_type != NULL)
        base = PyObject_CallFunction(alias_type, "NN", from_module("_typing", "Generic"), PyList_AsTuple(unpacked));
    Py_XDECREF(alias_type);
    Py_XDECREF(unpacked);
    return base;
}

static PyObject *make_alias(PyObject *name, PyObject *parameters, PyObject *thunk) {
    PlTypeAliasLayout *alias = new_blank("TypeAliasType");
    if (alias == NULL) return NULL;
    alias->name = Py_NewRef(name);
    alias->type_params = parameters == Py_None ? NULL : Py_NewRef(parameters);
    alias->compute_value = Py_NewRef(thunk);
    return (PyObject *)alias;
}
#endif

#if PY_MINOR_VERSION >= 12
/* An alias asks its thunk for its module, which must be CPython's own kind of function. */
PyObject *pl_make_type_alias(PyObject *name, PyObject *parameters, PyObject *thunk) {
    PyObject *twin = pl_interpreted_twin((PlFunction *)thunk);
    PyObject *alias = twin == NULL ? NULL : make_alias(name, parameters, twin);
    Py_XDECREF(twin);
    return alias;
}

int pl_set_type_params(PyObject *function, PyObject *parameters) {
    Py_XSETREF(((PlFunction *)function)->type_params, Py_NewRef(parameters));
    return 0;
}
#endif

#if PY_MINOR_VERSION >= 14
int pl_check_annotate_format(PyObject *format) {
    PyObject *last_supported = PyLong_FromLong(2); /* Format.VALUE_WITH_FAKE_GLOBALS */
    int is_unsupported = PyObject_RichCompareBool(format, last_supported, Py_GT);
    Py_DECREF(last_supported);
    if (is_unsupported > 0) PyErr_SetNone(PyExc_NotImplementedError);
    return is_unsupported != 0 ? -1 : 0;
}
#endif
