/* Making and freeing compiled functions, and how they look from Python. */
#include "pleach.h"
#include "runtime_private.h"

#include <structmember.h>

PL_FAST PlPool *pool_for(Py_ssize_t cells) { return cells < PL_POOLED_FUNCTIONS ? &pl_shared->functions[cells] : NULL; }

#if PL_FRAMES_NEED_REAL_FUNCTION
/* What frames show as their function: one that has only the right module, globals and builtins. */
static PyObject *find_stand_in(PlFunction *fn, PlFunction *parent) {
    PyFunctionObject *stand_in = parent != NULL ? (PyFunctionObject *)parent->stand_in : NULL;
    if (stand_in != NULL && stand_in->func_module == fn->module && stand_in->func_builtins == fn->builtins)
        return pl_retained((PyObject *)stand_in);
    stand_in = (PyFunctionObject *)PyFunction_New((PyObject *)fn->own_code->module->codes[0].object, fn->globals);
    if (stand_in != NULL) Py_SETREF(stand_in->func_builtins, Py_NewRef(fn->builtins));
    return (PyObject *)stand_in;
}
#endif

/* Borrowed, or null. */
PL_FAST PyObject *module_name(PyObject *globals) {
    static PlGlobalCache cache;
    PyObject *name = pl_peek_global(globals, globals, PL_ID(__name__), &cache);
    return name != NULL ? name : PyDict_GetItemWithError(globals, PL_ID(__name__));
}

PL_FAST void run_own_code(PlFunction *fn) {
    fn->code = fn->own_code;
    fn->entry = fn->own_code->entry;
    fn->arity = fn->own_code->arity;
}

PlFunction *pl_new_function(PlCode *code, PyObject *globals, PyObject *builtins, PyObject **cells, PlFunction *parent) {
    PlFunction *fn = pl_allocate(pl_function_type, code->free_count, pool_for(code->free_count));
    if (fn == NULL) return NULL;
    fn->vectorcall = pl_shared->vectorcall;
    fn->own_code = code;
    run_own_code(fn);
    fn->globals = pl_retained(globals);
    fn->builtins = pl_retained(builtins);
    fn->code_object = (PyCodeObject *)pl_retained((PyObject *)code->object);
    fn->defaults = fn->kwdefaults = fn->name = fn->qualname = fn->doc = fn->dict = NULL;
    fn->annotations = fn->annotate = fn->type_params = NULL;
    fn->assigned_code = fn->closure_tuple = fn->weak_references = NULL;
    for (int i = 0; i < code->free_count; i++) fn->closure[i] = pl_retained(cells[i]);
    fn->module = Py_XNewRef(module_name(globals));
    int failed = fn->module == NULL && PyErr_Occurred();
#if PL_FRAMES_NEED_REAL_FUNCTION
    fn->stand_in = failed ? NULL : find_stand_in(fn, parent);
    failed = fn->stand_in == NULL;
#endif
    pl_gc_track(fn);
    if (failed) Py_CLEAR(fn);
    return fn;
}

/* A body that runs in a namespace may have rebound __builtins__. The result is borrowed. */
static PyObject *builtins_for_new_function(PlFrame *fr) {
    if (pl_interpreter_code(&fr->base)->co_flags & CO_OPTIMIZED) return pl_frame_builtins(fr);
    PyObject *builtins = PyDict_GetItem(pl_frame_globals(fr), PL_ID(__builtins__));
    if (builtins == NULL) return pl_frame_builtins(fr);
    return PyModule_Check(builtins) ? PyModule_GetDict(builtins) : builtins;
}

PyObject *pl_make_function(PlFrame *fr, PlCode *code, PyObject *defaults, PyObject *kwdefaults, PyObject *annotations,
                           PyObject **cells) {
    PlFunction *fn = NULL;
    if (pl_likely(code->object != NULL) || pl_prepare_code(code) == 0)
        fn = pl_new_function(code, pl_frame_globals(fr), builtins_for_new_function(fr), cells, pl_frame_function(fr));
    if (pl_unlikely(fn == NULL)) {
        pl_xdrop(defaults);
        pl_xdrop(kwdefaults);
        pl_xdrop(annotations);
        return NULL;
    }
    fn->defaults = defaults;
    fn->kwdefaults = kwdefaults;
    *(PY_MINOR_VERSION >= 14 ? &fn->annotate : &fn->annotations) = annotations;
    if (pl_likely(code->flags & CO_OPTIMIZED)) return (PyObject *)fn;

    /* __build_class__ accepts only CPython's own functions. */
    PyObject *class_body = pl_interpreted_twin(fn);
    Py_DECREF(fn);
    return class_body;
}

static PyObject *get_name(PlFunction *fn, void *unused) {
    return Py_NewRef(fn->name != NULL ? fn->name : fn->code_object->co_name);
}

static PyObject *get_qualname(PlFunction *fn, void *unused) {
    return Py_NewRef(fn->qualname != NULL ? fn->qualname : fn->code_object->co_qualname);
}

static PyObject *shown_code(PlFunction *fn) {
    return fn->assigned_code != NULL ? fn->assigned_code : (PyObject *)fn->code_object;
}

static PyObject *get_closure(PlFunction *fn, void *unused) {
    if (Py_SIZE(fn) == 0) Py_RETURN_NONE;
    if (fn->closure_tuple == NULL) {
        PyObject *cells = PyTuple_New(Py_SIZE(fn));
        if (cells == NULL) return NULL;
        for (Py_ssize_t i = 0; i < Py_SIZE(fn); i++) PyTuple_SET_ITEM(cells, i, Py_NewRef(fn->closure[i]));
        Py_XSETREF(fn->closure_tuple, cells);
    }
    return Py_NewRef(fn->closure_tuple);
}

PyObject *pl_interpreted_twin(PlFunction *fn) {
    PyFunctionObject *twin = (PyFunctionObject *)PyFunction_New(shown_code(fn), fn->globals);
    if (twin == NULL) return NULL;
    Py_SETREF(twin->func_builtins, Py_NewRef(fn->builtins));
    Py_SETREF(twin->func_name, get_name(fn, NULL));
    Py_SETREF(twin->func_qualname, get_qualname(fn, NULL));
    twin->func_defaults = Py_XNewRef(fn->defaults);
    twin->func_kwdefaults = Py_XNewRef(fn->kwdefaults);
    if (Py_SIZE(fn) > 0 && (twin->func_closure = get_closure(fn, NULL)) == NULL) Py_CLEAR(twin);
    return (PyObject *)twin;
}

/* The fields that may be null, which lie together. */
PL_FAST PyObject **first_optional(PlFunction *fn) { return &fn->defaults; }
#define OPTIONAL_FIELDS ((offsetof(PlFunction, weak_references) - offsetof(PlFunction, defaults)) / sizeof(PyObject *))

static int traverse(PlFunction *fn, visitproc visit, void *arg) {
    Py_VISIT(fn->globals);
    Py_VISIT(fn->builtins);
    Py_VISIT(fn->code_object);
#if PL_FRAMES_NEED_REAL_FUNCTION
    Py_VISIT(fn->stand_in);
#endif
    for (size_t i = 0; i < OPTIONAL_FIELDS; i++) Py_VISIT(first_optional(fn)[i]);
    for (Py_ssize_t i = 0; i < Py_SIZE(fn); i++) Py_VISIT(fn->closure[i]);
    return 0;
}

/* What frames borrow stays. Dicts and cells break their own cycles. */
static int clear(PlFunction *fn) {
    run_own_code(fn);
#pragma GCC unroll 16
    for (size_t i = 0; i < OPTIONAL_FIELDS; i++) {
        if (first_optional(fn)[i] != NULL) pl_overwrite(&first_optional(fn)[i], NULL);
    }
    return 0;
}

static void destroy(PlFunction *fn) {
    if (fn->weak_references != NULL) PyObject_ClearWeakRefs((PyObject *)fn);
    clear(fn);
    for (Py_ssize_t i = Py_SIZE(fn); i-- > 0;) pl_release(fn->closure[i]);
    pl_release(fn->globals);
    pl_release(fn->builtins);
    pl_release((PyObject *)fn->code_object);
#if PL_FRAMES_NEED_REAL_FUNCTION
    pl_xrelease(fn->stand_in);
#endif
    pl_free(fn, pool_for(Py_SIZE(fn)));
}

static void dealloc(PlFunction *fn) {
    pl_gc_untrack(fn);
    PL_DESTROY(fn, dealloc, destroy);
}

static int refuse_value(const char *attribute, const char *wanted) {
    PyErr_Format(PyExc_TypeError, "%s must be set to a %s", attribute, wanted);
    return -1;
}

static int set_name(PlFunction *fn, PyObject *value, void *unused) {
    if (value == NULL || !PyUnicode_Check(value)) return refuse_value("__name__", "string object");
    Py_XSETREF(fn->name, Py_NewRef(value));
    return 0;
}

static int set_qualname(PlFunction *fn, PyObject *value, void *unused) {
    if (value == NULL || !PyUnicode_Check(value)) return refuse_value("__qualname__", "string object");
    Py_XSETREF(fn->qualname, Py_NewRef(value));
    return 0;
}

static PyObject *get_doc(PlFunction *fn, void *unused) {
    return Py_NewRef(fn->doc != NULL ? fn->doc : pl_described(fn->own_code, PL_DOC));
}

static int set_doc(PlFunction *fn, PyObject *value, void *unused) {
    Py_XSETREF(fn->doc, Py_NewRef(value != NULL ? value : Py_None));
    return 0;
}

static PyObject *get_audited(PlFunction *fn, const char *attribute, PyObject *value) {
    if (PySys_Audit("object.__getattr__", "Os", fn, attribute) < 0) return NULL;
    return Py_NewRef(value != NULL ? value : Py_None);
}

/* Sets a field that holds null for None. */
static int set_audited(PlFunction *fn, const char *attribute, PyObject **field, PyObject *value) {
    if (value == Py_None) value = NULL;
    int status = value != NULL ? PySys_Audit("object.__setattr__", "OsO", fn, attribute, value)
                               : PySys_Audit("object.__delattr__", "Os", fn, attribute);
    if (status == 0) Py_XSETREF(*field, Py_XNewRef(value));
    return status;
}

static int is_absent(PyObject *value) { return value == NULL || value == Py_None; }

static PyObject *get_defaults(PlFunction *fn, void *unused) { return get_audited(fn, "__defaults__", fn->defaults); }

static int set_defaults(PlFunction *fn, PyObject *value, void *unused) {
    if (!is_absent(value) && !PyTuple_Check(value)) return refuse_value("__defaults__", "tuple object");
    return set_audited(fn, "__defaults__", &fn->defaults, value);
}

static PyObject *get_kwdefaults(PlFunction *fn, void *unused) {
    return get_audited(fn, "__kwdefaults__", fn->kwdefaults);
}

static int set_kwdefaults(PlFunction *fn, PyObject *value, void *unused) {
    if (!is_absent(value) && !PyDict_Check(value)) return refuse_value("__kwdefaults__", "dict object");
    return set_audited(fn, "__kwdefaults__", &fn->kwdefaults, value);
}

static PyObject *get_code(PlFunction *fn, void *unused) { return get_audited(fn, "__code__", shown_code(fn)); }

/* With another code, every call goes to the function's twin; see binding.c. */
static int set_code(PlFunction *fn, PyObject *value, void *unused) {
    static PlCode assigned = {.arity = -1, .flags = CO_VARARGS | CO_VARKEYWORDS};
    PyObject *twin = pl_interpreted_twin(fn);
    if (twin == NULL) return -1;
    int status = PyObject_SetAttrString(twin, "__code__", value);
    Py_DECREF(twin);
    if (status < 0) return -1;
    if (value == (PyObject *)fn->code_object) {
        run_own_code(fn);
        Py_CLEAR(fn->assigned_code);
    } else {
        fn->code = &assigned;
        fn->entry = NULL;
        fn->arity = -1;
        Py_XSETREF(fn->assigned_code, Py_NewRef(value));
    }
    return 0;
}

static PyObject *dict_of_pairs(PyObject *flat) {
    PyObject *dict = PyDict_New();
    for (Py_ssize_t i = 0; dict != NULL && i < PyTuple_GET_SIZE(flat); i += 2) {
        if (PyDict_SetItem(dict, PyTuple_GET_ITEM(flat, i), PyTuple_GET_ITEM(flat, i + 1)) < 0) Py_CLEAR(dict);
    }
    return dict;
}

static PyObject *evaluate_annotations(PyObject *annotate) {
    Py_INCREF(annotate);
    PyObject *annotations = PyObject_CallFunction(annotate, "i", 1);
    Py_DECREF(annotate);
    if (annotations != NULL && !PyDict_Check(annotations)) {
        PyErr_Format(PyExc_TypeError,
                     PY_MINOR_VERSION >= 15 ? "__annotate__() must return a dict, not %.100s"
                                            : "__annotate__ returned non-dict of type '%.100s'",
                     Py_TYPE(annotations)->tp_name);
        Py_CLEAR(annotations);
    }
    return annotations;
}

static PyObject *get_annotations(PlFunction *fn, void *unused) {
    if (fn->annotations == NULL || PyTuple_CheckExact(fn->annotations)) {
        PyObject *dict = fn->annotations != NULL    ? dict_of_pairs(fn->annotations)
                         : !is_absent(fn->annotate) ? evaluate_annotations(fn->annotate)
                                                    : PyDict_New();
        if (dict == NULL) return NULL;
        Py_XSETREF(fn->annotations, dict);
    }
    return Py_NewRef(fn->annotations);
}

static int set_annotations(PlFunction *fn, PyObject *value, void *unused) {
    if (!is_absent(value) && !PyDict_Check(value)) return refuse_value("__annotations__", "dict object");
    Py_XSETREF(fn->annotations, is_absent(value) ? NULL : Py_NewRef(value));
    Py_CLEAR(fn->annotate);
    return 0;
}

#if PY_MINOR_VERSION >= 14
static PyObject *get_annotate(PlFunction *fn, void *unused) {
    return Py_NewRef(fn->annotate != NULL ? fn->annotate : Py_None);
}

static int set_annotate(PlFunction *fn, PyObject *value, void *unused) {
    if (value == NULL || (value != Py_None && !PyCallable_Check(value))) {
        PyErr_SetString(PyExc_TypeError,
                        value == NULL ? "__annotate__ cannot be deleted" : "__annotate__ must be callable or None");
        return -1;
    }
    Py_XSETREF(fn->annotate, Py_NewRef(value));
    if (value != Py_None) Py_CLEAR(fn->annotations);
    return 0;
}
#endif

#if PY_MINOR_VERSION >= 12
static PyObject *get_type_params(PlFunction *fn, void *unused) {
    return fn->type_params != NULL ? Py_NewRef(fn->type_params) : PyTuple_New(0);
}

static int set_type_params(PlFunction *fn, PyObject *value, void *unused) {
    if (value == NULL || !PyTuple_Check(value)) return refuse_value("__type_params__", "tuple");
    Py_XSETREF(fn->type_params, Py_NewRef(value));
    return 0;
}
#endif

PyObject *pl_get_constant(PyObject *self, void *constant) { return Py_NewRef((PyObject *)constant); }

static PyObject *repr(PlFunction *fn) {
    PyObject *qualname = fn->qualname != NULL ? fn->qualname : fn->code_object->co_qualname;
    return PyUnicode_FromFormat("<function %U at %p>", qualname, fn);
}

static PyObject *bind_to_instance(PyObject *self, PyObject *instance, PyObject *type) {
    return is_absent(instance) ? Py_NewRef(self) : pl_new_method(self, instance);
}

/* A name makes pickle save a reference, and copy return the function itself. */
static PyObject *reduce(PlFunction *fn, PyObject *unused) { return get_qualname(fn, NULL); }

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

static PyMethodDef methods[] = {
    {"__reduce__", PL_METHOD(reduce), METH_NOARGS, NULL},
    {"__set_name__", PL_METHOD(wrap_special_method), METH_FASTCALL, NULL},
    {NULL},
};

static PyMemberDef members[] = {
    {"__globals__", T_OBJECT, offsetof(PlFunction, globals), READONLY},
    {"__builtins__", T_OBJECT, offsetof(PlFunction, builtins), READONLY},
    {"__module__", T_OBJECT, offsetof(PlFunction, module), 0},
    {NULL},
};

static int refuse_assignment(PyObject *self, PyObject *value, void *unused) {
    PyErr_SetString(PyExc_AttributeError, "readonly attribute");
    return -1;
}

static int refuse_class(PyObject *self, PyObject *value, void *unused) {
    PyErr_SetString(PyExc_TypeError, "__class__ assignment only supported for mutable types or ModuleType subclasses");
    return -1;
}

static PyGetSetDef properties[] = {
    {"__class__", pl_get_constant, refuse_class, NULL, &PyFunction_Type},
    {"__name__", (getter)get_name, (setter)set_name},
    {"__qualname__", (getter)get_qualname, (setter)set_qualname},
    {"__doc__", (getter)get_doc, (setter)set_doc},
    {"__code__", (getter)get_code, (setter)set_code},
    {"__defaults__", (getter)get_defaults, (setter)set_defaults},
    {"__kwdefaults__", (getter)get_kwdefaults, (setter)set_kwdefaults},
    {"__annotations__", (getter)get_annotations, (setter)set_annotations},
    {"__closure__", (getter)get_closure, refuse_assignment},
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict},
#if PY_MINOR_VERSION >= 12
    {"__type_params__", (getter)get_type_params, (setter)set_type_params},
#endif
#if PY_MINOR_VERSION >= 14
    {"__annotate__", (getter)get_annotate, (setter)set_annotate},
#endif
    {NULL},
};

PyTypeObject pl_own_function_type = {
    PyVarObject_HEAD_INIT(&pl_own_metatype, 0)
    .tp_name = "function",
    .tp_basicsize = sizeof(PlFunction),
    .tp_itemsize = sizeof(PyObject *),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR |
                Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = (destructor)dealloc,
    .tp_traverse = (traverseproc)traverse,
    .tp_clear = (inquiry)clear,
    .tp_repr = (reprfunc)repr,
    .tp_call = PyVectorcall_Call,
    .tp_getattro = get_attribute,
    .tp_descr_get = bind_to_instance,
    .tp_vectorcall_offset = offsetof(PlFunction, vectorcall),
    .tp_dictoffset = offsetof(PlFunction, dict),
    .tp_weaklistoffset = offsetof(PlFunction, weak_references),
    .tp_methods = methods,
    .tp_members = members,
    .tp_getset = properties,
};
