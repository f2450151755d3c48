/* Starting this copy of the runtime, in the first interpreter that asks. */
#include "loader/loader.h"

/* A slot is all that CPython needs. Without its method, the abstract base
   classes see the type as they see CPython's own. */
static int hide_method(PyTypeObject *type, const char *name) {
    int status = PyDict_DelItemString(type->tp_dict, name);
    PyType_Modified(type);
    return status;
}

static int ready_types(void) {
    PyTypeObject *types[] = {
        &pl_own_metatype,
#if PY_MINOR_VERSION == 11
        &pl_own_function_type,
#endif
        &pl_own_generator_type, &pl_own_coroutine_type, &pl_own_coroutine_wrapper_type,
        &pl_own_async_generator_type, &pl_own_asend_type, &pl_own_athrow_type,
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        pl_borrow_docstrings(types[i]);
        if (PyType_Ready(types[i]) < 0) return -1;
    }
    /* The docstring of a subtype would hide the descriptor that finds those of its instances. */
    if (hide_method(&pl_own_metatype, "__doc__") < 0) return -1;
#if PY_MINOR_VERSION == 11
    if (hide_method(&pl_own_function_type, "__doc__") < 0) return -1;
#endif
    return hide_method(&pl_own_coroutine_type, "__iter__");
}

/* Not every version exports the vectorcall of its own functions. */
static vectorcallfunc find_interpreter_entry(void) {
    PyObject *code = (PyObject *)PyCode_NewEmpty("", "", 1);
    PyObject *function = code == NULL ? NULL : PyFunction_New(code, PyEval_GetBuiltins());
    vectorcallfunc entry = function == NULL ? NULL : ((PyFunctionObject *)function)->vectorcall;
    Py_XDECREF(code);
    Py_XDECREF(function);
    return entry;
}

static PlShared *make_shared(void) {
    static PlShared shared = {
#if PY_MINOR_VERSION == 11
        .function_type = &pl_own_function_type,
#else
        .function_type = &PyFunction_Type,
#endif
        .generator_type = &pl_own_generator_type,
        .coroutine_type = &pl_own_coroutine_type,
        .async_generator_type = &pl_own_async_generator_type,
        .function_entry = pl_function_vectorcall,
        .find_stack_limits = pl_find_stack_limits,
    };
#define IDENTIFIER_TEXT(name) #name "\0"
    PyObject **interned = (PyObject **)&shared.identifiers;
    for (const char *name = PL_IDENTIFIERS(IDENTIFIER_TEXT); *name; name += strlen(name) + 1) {
        if ((*interned++ = PyUnicode_InternFromString(name)) == NULL) return NULL;
    }
    /* Where the other pools are switched off, so are these. */
    Py_ssize_t room = pl_pools.cells.room > 0 ? 32 : 0;
    for (int i = 0; i < PL_POOLED_GENERATORS; i++) shared.generators[i].room = room;
    return (shared.interpreter_entry = find_interpreter_entry()) == NULL || ready_types() < 0 ? NULL : &shared;
}

/* Finds what an earlier module of this version of the runtime has left, or leaves it for later ones. */
static PlShared *find_shared(PyInterpreterState *interpreter, const char *version) {
    char key[64];
    PyOS_snprintf(key, sizeof key, "pleach.runtime.%s", version != NULL ? version : "");
    PyObject *registry = PyInterpreterState_GetDict(interpreter);
    if (registry == NULL) return (PlShared *)PyErr_NoMemory();
    PyObject *capsule = PyDict_GetItemString(registry, key);
    if (capsule != NULL) return PyCapsule_GetPointer(capsule, NULL);

    PlShared *shared = make_shared();
    if (shared == NULL || (capsule = PyCapsule_New(shared, NULL, NULL)) == NULL) return NULL;
    int status = PyDict_SetItemString(registry, key, capsule);
    Py_DECREF(capsule);
    return status < 0 ? NULL : shared;
}

int pl_claim_runtime(void) {
    static int is_claimed;
    /* The mark goes with the interpreter's state, so one that is started again at the same address lacks it. */
    PyObject *marks = PyInterpreterState_GetDict(PyInterpreterState_Get());
    PyObject *mark = marks == NULL ? PyErr_NoMemory() : PyUnicode_FromFormat("pleach.copy.%p", &is_claimed);
    int is_owner = mark == NULL ? -1 : PyDict_Contains(marks, mark);
    if (is_owner == 0 && !__atomic_exchange_n(&is_claimed, 1, __ATOMIC_SEQ_CST)) is_owner = PyDict_SetItem(marks, mark, Py_None) < 0 ? -1 : 1;
    Py_XDECREF(mark);
    return is_owner;
}

int pl_start_runtime(const char *version) {
    if (pl_shared != NULL) return 0;
    if (pl_objects_init() < 0 || (pl_shared = find_shared(PyInterpreterState_Get(), version)) == NULL) return -1;
    pl_function_type = pl_shared->function_type;
    pl_function_entry = pl_shared->function_entry;
    pl_generator_type = pl_shared->generator_type;
    return 0;
}
