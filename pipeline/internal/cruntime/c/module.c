/* Loading a compiled module. */
#include "pleach.h"
#include "runtime_private.h"

#include <marshal.h>

PlShared *pl_shared;
PyTypeObject *pl_function_type, *pl_generator_type;

/* Constants and caches are static, so they belong to the interpreter that came first. */
static PyInterpreterState *owner;

/* A slot is all that CPython needs. Without its method, the abstract base
   classes see the type as they see CPython's own. */
static int hide_method(PyTypeObject *type, const char *name) {
    int status = PyDict_DelItemString(type->tp_dict, name);
    PyType_Modified(type);
    return status;
}

static int ready_types(void) {
    PyTypeObject *types[] = {
        &pl_own_metatype,       &pl_own_function_type,          &pl_own_handle_type,          &pl_own_generator_type,
        &pl_own_coroutine_type, &pl_own_coroutine_wrapper_type, &pl_own_async_generator_type, &pl_own_asend_type,
        &pl_own_athrow_type,
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        pl_borrow_docstrings(types[i]);
        if (PyType_Ready(types[i]) < 0) return -1;
    }
    /* Its own docstring would hide the descriptor that finds those of its instances. */
    if (hide_method(&pl_own_metatype, "__doc__") < 0) return -1;
    if (hide_method(&pl_own_generator_type, "__await__") < 0) return -1;
    return hide_method(&pl_own_coroutine_type, "__iter__");
}

static PlShared *make_shared(void) {
    static PlShared shared = {
        .function_type = &pl_own_function_type,
        .handle_type = &pl_own_handle_type,
        .generator_type = &pl_own_generator_type,
        .coroutine_type = &pl_own_coroutine_type,
        .async_generator_type = &pl_own_async_generator_type,
        .vectorcall = pl_function_vectorcall,
        .find_stack_limit = pl_find_stack_limit,
    };
#define IDENTIFIER_TEXT(name) #name "\0"
    PyObject **interned = (PyObject **)&shared.identifiers;
    for (const char *name = PL_IDENTIFIERS(IDENTIFIER_TEXT); *name; name += strlen(name) + 1) {
        if ((*interned++ = PyUnicode_InternFromString(name)) == NULL) return NULL;
    }
    /* Where the other pools are switched off, so are these. */
    Py_ssize_t room = pl_pools.cells.room > 0 ? 32 : 0;
    for (int i = 0; i < PL_POOLED_FUNCTIONS; i++) shared.functions[i].room = room;
    for (int i = 0; i < PL_POOLED_GENERATORS; i++) shared.generators[i].room = room;
    if (ready_types() < 0) return NULL;
    pl_adapt_group_methods();
    pl_adapt_frame_type();
    return &shared;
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

static int start_runtime(PlModule *module) {
    PyInterpreterState *interpreter = PyInterpreterState_Get();
    if (owner == interpreter) return 0;
    if (owner != NULL) {
        PyErr_Format(PyExc_ImportError, "compiled module %s is already loaded in another interpreter", module->name);
        return -1;
    }
    if (pl_objects_init() < 0 || (pl_shared = find_shared(interpreter, module->runtime_version)) == NULL) return -1;
    pl_function_type = pl_shared->function_type;
    pl_generator_type = pl_shared->generator_type;
    owner = interpreter;
    return 0;
}

/* The source is beside the library. A script that is run has its own path as __file__. */
static PyObject *find_source_path(PlModule *module, PyObject *globals) {
    PyObject *file = PyDict_GetItem(globals, PL_ID(__file__));
    if (file == NULL || !PyUnicode_Check(file) || module->file_name[0] == '/')
        return PyUnicode_DecodeFSDefault(module->file_name);
    PyObject *encoded = PyUnicode_EncodeFSDefault(file);
    if (encoded == NULL) return NULL;
    const char *path = PyBytes_AS_STRING(encoded), *suffix = strrchr(path, '.'), *slash = strrchr(path, '/');
    if (suffix != NULL && strcmp(suffix, ".so") == 0) {
        const char *folder_end = strrchr(module->file_name, '/');
        Py_SETREF(encoded, PyBytes_FromStringAndSize(path, slash != NULL ? slash + 1 - path : 0));
        PyBytes_ConcatAndDel(&encoded, PyBytes_FromString(folder_end != NULL ? folder_end + 1 : module->file_name));
        if (encoded == NULL) return NULL;
    }
    PyObject *source_path = PyUnicode_DecodeFSDefault(PyBytes_AS_STRING(encoded));
    Py_DECREF(encoded);
    return source_path;
}

static int load_constants(PlModule *module) {
    PyObject *constants = PyMarshal_ReadObjectFromString(module->data, module->data_size);
    if (constants == NULL) return -1;
    for (Py_ssize_t i = 0; i < module->constant_count; i++) {
        PyObject *constant = module->constants[i] = Py_NewRef(PyTuple_GET_ITEM(constants, i));
        if (PyUnicode_CheckExact(constant) && pl_known_hash(constant) == -1) PyObject_Hash(constant);
    }
    Py_DECREF(constants);
    return 0;
}

/* Does what is needed only once, however often the module is imported. */
static int load(PlModule *module, PyObject *globals) {
    if (module->codes[0].object != NULL) return 0;
    Py_XSETREF(module->source_path, find_source_path(module, globals));
    if (module->source_path == NULL || load_constants(module) < 0) return -1;
    for (Py_ssize_t i = 0; i < module->code_count; i++) {
        PlCode *code = &module->codes[i];
        code->module = module;
        /* Entering an inline scope cannot fail, so its code object must be there. */
        if (code->body == NULL && pl_prepare_code(code) < 0) return -1;
    }
    return pl_prepare_code(&module->codes[0]);
}

/* Borrowed. Like exec(), it adds __builtins__ to globals that have none. */
static PyObject *builtins_of(PyObject *globals) {
    PyObject *builtins = PyDict_SetDefault(globals, PL_ID(__builtins__), PyEval_GetBuiltins());
    return builtins != NULL && PyModule_Check(builtins) ? PyModule_GetDict(builtins) : builtins;
}

static int execute(PyObject *object) {
    PlModule *module = (PlModule *)((char *)PyModule_GetDef(object) - offsetof(PlModule, definition));
    PyObject *globals = PyModule_GetDict(object);

    /* importlib.reload runs a module again only if it has no state. */
    PyMem_Free(((PyModuleObject *)object)->md_state);
    ((PyModuleObject *)object)->md_state = NULL;

    if (start_runtime(module) < 0 || load(module, globals) < 0) return -1;
    PyObject *builtins = builtins_of(globals);
    PlFunction *fn = builtins == NULL ? NULL : pl_new_function(&module->codes[0], globals, builtins, NULL, NULL);
    if (fn == NULL) return -1;
    PyObject *result = pl_run_in(PyThreadState_Get(), fn, globals);
    Py_DECREF(fn);
    if (result == NULL) return -1;
    Py_DECREF(result);
    return 0;
}

PyObject *pl_module_init(PlModule *module) {
    static PyModuleDef_Slot slots[] = {
        {Py_mod_exec, execute},
#if PY_MINOR_VERSION >= 12
        {Py_mod_multiple_interpreters, Py_MOD_MULTIPLE_INTERPRETERS_NOT_SUPPORTED},
#endif
        {0, NULL},
    };
    if (module->definition.m_slots == NULL)
        module->definition = (PyModuleDef){PyModuleDef_HEAD_INIT, .m_name = module->name, .m_slots = slots};
    return PyModuleDef_Init(&module->definition);
}
