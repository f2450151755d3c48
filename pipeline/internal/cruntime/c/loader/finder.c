/* `python -m package.module`, which asks the module's loader for a code object.

   The loader of extension modules has none to give. So a compiled package has the finder of its
   own folder use a subclass of that loader, whose code object runs the module in the caller's globals:

       LOAD_CONST runner; UNARY_NEGATIVE; RESUME; RETURN_VALUE

   Negating a constant is the one way to call into C that is spelt alike in every version, and
   until its RESUME a frame is hidden from tracebacks and from sys._getframe. */
#include "loader/loader.h"

#include <opcode.h>

#include "internal/pycore_code.h"

#if PY_MINOR_VERSION == 11
#define PyUnstable_Code_New PyCode_New
#endif

typedef struct {
    PyObject_HEAD
    PlModule *module;
} Runner;

static PyObject *run(PyObject *runner) {
    PlModule *module = ((Runner *)runner)->module;
    /* The frame of the code above, which PyEval_GetGlobals would pass over. */
    PyObject *globals = PL_CURRENT_FRAME(PyThreadState_Get())->f_globals;
    /* runpy has named the library as the program. */
    PyObject *library = PyDict_GetItemString(globals, "__file__"), *argv = PySys_GetObject("argv");
    if (library != NULL && argv != NULL && PyList_Check(argv) && Py_SIZE(argv) > 0 && PyList_GET_ITEM(argv, 0) == library) {
        PyObject *source = pl_find_source_path(module, globals);
        if (source == NULL || PyList_SetItem(argv, 0, source) < 0) return NULL;
    }
    return module->execute(module, globals) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *code_that_runs(PlModule *module) {
    static PyType_Slot slots[] = {{Py_nb_negative, run}, {0, NULL}};
    static PyType_Spec spec = {"pleach.runner", sizeof(Runner), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    static const unsigned char instructions[] = {
        LOAD_CONST, 0, UNARY_NEGATIVE, 0, RESUME, 0,
#if PL_RESUME_CACHES
        CACHE, 0,
#endif
        RETURN_VALUE, 0,
    };
    static const unsigned char no_lines[] = {0x80 | PY_CODE_LOCATION_INFO_NONE << 3 | (sizeof instructions / 2 - 1)};
    PyObject *type = PyType_FromSpec(&spec);
    Runner *runner = type == NULL ? NULL : (Runner *)PyType_GenericAlloc((PyTypeObject *)type, 0);
    Py_XDECREF(type);
    if (runner == NULL) return NULL;
    runner->module = module;
    PyObject *parts = Py_BuildValue("y#(N)()sy#y", instructions, (Py_ssize_t)sizeof instructions, runner, "<module>", no_lines, (Py_ssize_t)1, "");
    if (parts == NULL) return NULL;
    PyObject **part = PL_TUPLE_ITEMS(parts), *none = part[2], *name = part[3];
    Py_SETREF(parts, (PyObject *)PyUnstable_Code_New(0, 0, 0, 1, 0, part[0], part[1], none, none, none, none, name, name, name, 1, part[4], part[5]));
    return parts;
}

static PyObject *get_code(PyObject *machinery, PyObject *args) {
    PyObject *loader, *name;
    if (!PyArg_ParseTuple(args, "OO", &loader, &name)) return NULL;
    PyObject *spec = PyObject_CallMethod(machinery, "spec_from_file_location", "ON", name, PyObject_GetAttrString(loader, "path"));
    PyObject *object = spec == NULL ? NULL : PyObject_CallMethod(loader, "create_module", "O", spec);
    Py_XDECREF(spec);
    if (object == NULL) return NULL;
    PlModule *module = pl_module_behind(object);
    Py_DECREF(object);
    return module == NULL ? Py_NewRef(Py_None) : code_that_runs(module);
}

static PyObject *new_loader_class(PyObject *machinery, PyObject *base) {
    static PyMethodDef definition = {"get_code", get_code, METH_VARARGS};
    PyObject *function = PyCFunction_New(&definition, machinery);
    if (function == NULL) return NULL;
    Py_SETREF(function, PyInstanceMethod_New(function));
    return PyObject_CallFunction((PyObject *)&PyType_Type, "s(O){sNsN}", "ExtensionFileLoader", base, "get_code", function,
                                 "__module__", PyObject_GetAttrString(base, "__module__"));
}

/* `loaders` is a finder's list of pairs, each a suffix and a class. */
static int replace_loader(PyObject *machinery, PyObject *loaders) {
    PyObject *base = PyObject_GetAttrString(machinery, "ExtensionFileLoader"), *own = NULL;
    int status = base == NULL ? -1 : 0;
    for (Py_ssize_t i = 0; status == 0 && i < PyList_GET_SIZE(loaders); i++) {
        PyObject *pair = PyList_GET_ITEM(loaders, i);
        if (!PyTuple_Check(pair) || PyTuple_GET_SIZE(pair) != 2 || PyTuple_GET_ITEM(pair, 1) != base) continue;
        if (own == NULL) own = new_loader_class(machinery, base);
        pair = own == NULL ? NULL : PyTuple_Pack(2, PyTuple_GET_ITEM(pair, 0), own);
        status = pair == NULL ? -1 : PyList_SetItem(loaders, i, pair);
    }
    Py_XDECREF(base);
    Py_XDECREF(own);
    return status;
}

int pl_adapt_finder(PyObject *globals) {
    PyObject *folders = PyDict_GetItemString(globals, "__path__");
    if (folders == NULL || !PyList_Check(folders) || PyList_GET_SIZE(folders) != 1) return 0;
    PyObject *finder = PyImport_GetImporter(PyList_GET_ITEM(folders, 0)), *loaders = NULL;
    PyObject *machinery = finder == NULL ? NULL : PyImport_ImportModule("_frozen_importlib_external");
    /* A finder of some other kind is left as it is. */
    int status = machinery == NULL ? -1 : PyObject_HasAttrString(finder, "_loaders");
    if (status > 0) {
        loaders = PyObject_GetAttrString(finder, "_loaders");
        status = loaders == NULL ? -1 : PyList_Check(loaders) ? replace_loader(machinery, loaders) : 0;
    }
    Py_XDECREF(finder);
    Py_XDECREF(machinery);
    Py_XDECREF(loaders);
    return status;
}
