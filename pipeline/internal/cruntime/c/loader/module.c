/* Importing a compiled module.

   It runs natively unless its source has changed, in which case the source runs, or the runtime
   cannot work in this interpreter, in which case its bytecode runs. Until that is settled, only
   what every release of one version of CPython has in common may be used. */
#include "loader/loader.h"

#include <fcntl.h>
#include <marshal.h>
#include <unistd.h>

PyObject *pl_find_source_path(PlModule *module, PyObject *globals) {
    PyObject *file = PyDict_GetItemString(globals, "__file__");
    if (file == NULL || !PyUnicode_Check(file)) return PyUnicode_DecodeFSDefault(module->file_name);
    PyObject *encoded = PyUnicode_EncodeFSDefault(file);
    if (encoded == NULL) return NULL;
    const char *path = PyBytes_AS_STRING(encoded), *suffix = strrchr(path, '.'), *slash = strrchr(path, '/');
    if (suffix != NULL && strcmp(suffix, ".so") == 0) {
        Py_SETREF(encoded, PyBytes_FromStringAndSize(path, slash != NULL ? slash + 1 - path : 0));
        PyBytes_ConcatAndDel(&encoded, PyBytes_FromString(module->file_name));
        if (encoded == NULL) return NULL;
    }
    Py_SETREF(encoded, PyUnicode_DecodeFSDefault(PyBytes_AS_STRING(encoded)));
    return encoded;
}

typedef enum { FAILED = -1, ABSENT, SAME, CHANGED } Source;

static Source compare_source(PlModule *module, PyObject *path) {
    PyObject *encoded = PyUnicode_EncodeFSDefault(path);
    if (encoded == NULL) return FAILED;
    int file = open(PyBytes_AS_STRING(encoded), O_RDONLY | O_CLOEXEC), why = errno;
    Py_DECREF(encoded);
    /* A source that is there but cannot be read is left to the loader of sources, which says so. */
    if (file < 0) return why == ENOENT || why == ENOTDIR ? ABSENT : CHANGED;
    unsigned char buffer[4096];
    uint64_t hash = 0xcbf29ce484222325u;
    for (ssize_t count; (count = read(file, buffer, sizeof buffer)) > 0 || (count < 0 && errno == EINTR);) {
        for (ssize_t i = 0; i < count; i++) hash = (hash ^ buffer[i]) * 0x100000001b3u;
    }
    close(file);
    return hash == module->source_hash ? SAME : CHANGED;
}

/* Takes the code, which is null after a failure. */
static int interpret(PyObject *code, PyObject *globals) {
    PyObject *result = code == NULL ? NULL : PyEval_EvalCode(code, globals, globals);
    Py_XDECREF(code);
    Py_XDECREF(result);
    return result == NULL ? -1 : 0;
}

static int refuse_if_strict(PlModule *module, const char *reason) {
    const char *strict = getenv("PLEACH_STRICT");
    if (strict == NULL || *strict == 0 || strcmp(strict, "0") == 0) return 0;
    PyErr_Format(PyExc_ImportError, "compiled module %s cannot run natively, and PLEACH_STRICT is set: %s", module->name, reason);
    return -1;
}

static PyObject *source_loader(PlModule *module, PyObject *path) {
    PyObject *machinery = PyImport_ImportModule("_frozen_importlib_external");
    PyObject *loader = machinery == NULL ? NULL : PyObject_CallMethod(machinery, "SourceFileLoader", "sO", module->name, path);
    Py_XDECREF(machinery);
    return loader;
}

/* Has the module's __file__ and its loader lead to the source, as tools expect of Python code. */
static int point_at_source(PlModule *module, PyObject *globals, PyObject *path) {
    if (PyDict_SetItemString(globals, "__file__", path) < 0) return -1;
    PyObject *own = PyDict_GetItemString(globals, "__loader__");
    if (own == NULL || strcmp(Py_TYPE(own)->tp_name, "ExtensionFileLoader") != 0) return 0;
    PyObject *loader = source_loader(module, path), *method = loader == NULL ? NULL : PyObject_GetAttrString(loader, "get_source");
    int status = method == NULL ? -1 : PyObject_SetAttrString(own, "get_source", method);
    Py_XDECREF(loader);
    Py_XDECREF(method);
    return status;
}

static int run_source(PlModule *module, PyObject *globals, PyObject *path) {
    if (refuse_if_strict(module, "its source has changed since it was built") < 0) return -1;
    PyObject *spec = PyDict_GetItemString(globals, "__spec__");
    if (spec != NULL && spec != Py_None && PyObject_SetAttrString(spec, "origin", path) < 0) return -1;
    PyObject *loader = source_loader(module, path);
    PyObject *code = loader == NULL ? NULL : PyObject_CallMethod(loader, "get_code", "s", module->name);
    Py_XDECREF(loader);
    return interpret(code, globals);
}

static int run_bytecode(PlModule *module, PyObject *globals, PyObject *path, const char *reason) {
    PyObject *pair = refuse_if_strict(module, reason) < 0 ? NULL : pl_read_bytecode(module, path);
    if (pair != NULL) Py_SETREF(pair, Py_NewRef(PyTuple_GET_ITEM(PyTuple_GET_ITEM(pair, 0), 0)));
    return interpret(pair, globals);
}

static int load_constants(PlModule *module) {
    PyObject *constants = PyMarshal_ReadObjectFromString(module->data.start, module->data.size);
    if (constants == NULL) return -1;
    for (Py_ssize_t i = 0; i < module->constant_count; i++) {
        PyObject *constant = module->constants[i] = Py_NewRef(PyTuple_GET_ITEM(constants, i));
        if (PyUnicode_CheckExact(constant) && pl_known_hash(constant) == -1) PyObject_Hash(constant);
    }
    for (const PlPart *part = module->parts; part != NULL && part->constants != NULL; part++) {
        for (int i = 0; part->indices[i] >= 0; i++) part->constants[i] = module->constants[part->indices[i]];
    }
    Py_DECREF(constants);
    return 0;
}

static int run_natively(PlModule *module, PyObject *globals, PyObject *path) {
    if (!module->is_loaded) {
        if (pl_start_runtime(module->runtime_version) < 0 || load_constants(module) < 0 || pl_load_codes(module, path) < 0) return -1;
        module->is_loaded = 1;
    }
    PyThreadState *ts = PyThreadState_Get();
    PlCode *body = module->codes[0];
    if (pl_is_observed(ts, body->object)) return interpret(Py_NewRef(body->object), globals);
    if (body->entry == NULL || pl_must_interpret(ts, body->object))
        return interpret(Py_NewRef(body->with_hooks != NULL ? body->with_hooks : body->object), globals);

    PyObject *builtins = PyDict_GetItem(globals, PL_ID(__builtins__)), *no_args[1] = {NULL};
    PlFunction *fn = pl_new_function(body, globals, PyModule_Check(builtins) ? PyModule_GetDict(builtins) : builtins, NULL);
    if (fn == NULL) return -1;
    int is_short = pl_lacks_room(ts, body->slot_count + body->word_count);
    PyObject *result = is_short ? pl_enter_on_new_chunk(ts, fn, no_args, pl_run_module) : pl_run_module(ts, fn, no_args);
    Py_DECREF(fn);
    Py_XDECREF(result);
    return result == NULL ? -1 : 0;
}

static int refuse_as_deleted(PlModule *module, PyObject *path) {
    PyObject *name = PyUnicode_FromString(module->name);
    PyObject *message = name == NULL ? NULL : PyUnicode_FromFormat("No module named %R: %U is gone, and only its compiled form is left", name, path);
    if (message != NULL) PyErr_SetImportErrorSubclass(PyExc_ModuleNotFoundError, message, name, NULL);
    Py_XDECREF(name);
    Py_XDECREF(message);
    return -1;
}

static int choose_and_run(PlModule *module, PyObject *globals, PyObject *path) {
    Source source = compare_source(module, path);
    if (source == FAILED || (source != ABSENT && point_at_source(module, globals, path) < 0)) return -1;
    if (source == ABSENT && module->requires_source) return refuse_as_deleted(module, path);
    /* As exec() does. */
    if (PyDict_GetItemString(globals, "__builtins__") == NULL && PyDict_SetItemString(globals, "__builtins__", PyEval_GetBuiltins()) < 0) return -1;
    if (module->is_package && pl_adapt_finder(globals) < 0) return -1;
    if (source == CHANGED) return run_source(module, globals, path);
    const char *mismatch = pl_find_layout_mismatch();
    if (mismatch != NULL) return run_bytecode(module, globals, path, mismatch);
    int is_owner = pl_claim_runtime();
    if (is_owner == 0) return run_bytecode(module, globals, path, "another interpreter of this process has loaded it");
    return is_owner < 0 ? -1 : run_natively(module, globals, path);
}

static int execute(PlModule *module, PyObject *globals) {
    PyObject *path = pl_find_source_path(module, globals);
    int status = path == NULL ? -1 : choose_and_run(module, globals, path);
    Py_XDECREF(path);
    return status;
}

static int execute_slot(PyObject *object) {
    /* importlib.reload runs a module again only if it has no state. */
    PyMem_Free(((PyModuleObject *)object)->md_state);
    ((PyModuleObject *)object)->md_state = NULL;
    return execute(pl_module_behind(object), PyModule_GetDict(object));
}

PyObject *pl_module_init(PlModule *module) {
    static PyModuleDef_Slot slots[] = {
        {Py_mod_exec, execute_slot},
#if PY_MINOR_VERSION >= 12
        {Py_mod_multiple_interpreters, Py_MOD_PER_INTERPRETER_GIL_SUPPORTED},
#endif
        {0, NULL},
    };
    if (module->execute == NULL) {
        module->definition = (PyModuleDef){PyModuleDef_HEAD_INIT, .m_name = PL_DEFINITION_NAME, .m_slots = slots};
        module->execute = execute;
    }
    return PyModuleDef_Init(&module->definition);
}

PlModule *pl_module_behind(PyObject *object) {
    PyModuleDef *definition = PyModule_Check(object) ? PyModule_GetDef(object) : NULL;
    return definition != NULL && definition->m_name != NULL && strcmp(definition->m_name, PL_DEFINITION_NAME) == 0 ? (PlModule *)definition : NULL;
}
