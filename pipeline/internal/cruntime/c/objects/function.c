/* Making compiled functions. CPython's own code gives their attributes, and frees them. */
#include "objects/private.h"

PL_FAST PlFunction *allocate(void) {
    if (pl_pools.functions.top != NULL) return (PlFunction *)pl_pool_take(&pl_pools.functions);
#if PY_MINOR_VERSION == 11
    return PyObject_GC_New(PlFunction, pl_function_type);
#else
    return (PlFunction *)PyUnstable_Object_GC_NewWithExtraData(&PyFunction_Type, sizeof(PlFunction) - sizeof(PyFunctionObject));
#endif
}

/* Borrowed, or null. */
PL_FAST PyObject *module_name(PyObject *globals) {
    static PlGlobalCache cache;
    PyObject *name = pl_peek_global_hot(globals, globals, PL_ID(__name__), &cache);
    return name != NULL ? name : PyDict_GetItem(globals, PL_ID(__name__));
}

PlFunction *pl_new_function(PlCode *code, PyObject *globals, PyObject *builtins, PyObject *closure) {
    PlFunction *fn = allocate();
    if (fn == NULL) return pl_xdrop(closure), NULL;
    PyFunctionObject *base = &fn->base;
    base->func_globals = pl_retained(globals);
    base->func_builtins = pl_retained(builtins);
    base->func_name = pl_retained(code->object->co_name);
    base->func_qualname = pl_retained(code->object->co_qualname);
    base->func_code = pl_retained((PyObject *)code->object);
    base->func_doc = pl_retained(code->doc);
    base->func_closure = closure;
    base->func_defaults = base->func_kwdefaults = base->func_dict = base->func_weakreflist = base->func_annotations = NULL;
#if PY_MINOR_VERSION >= 12
    base->func_typeparams = NULL;
#endif
#if PY_MINOR_VERSION >= 14
    base->func_annotate = NULL;
#endif
    pl_xretain(base->func_module = module_name(globals));
    base->vectorcall = pl_function_entry;
    /* With no version, the interpreter's call sites do not go past the vectorcall. */
    base->func_version = 0;
    fn->code = code;
    fn->code_object = code->object;
    fn->frame_code = code->frame_code;
    fn->entry = code->entry;
    fn->arity = code->arity;
    pl_gc_track(fn);
    return fn;
}

/* A module's body may have rebound __builtins__. The result is borrowed. */
PL_FAST PyObject *builtins_for_new_function(PlFrame *fr) {
    if (pl_interpreter_code(&fr->base)->co_flags & CO_OPTIMIZED) return pl_frame_builtins(fr);
    PyObject *builtins = PyDict_GetItem(pl_frame_globals(fr), PL_ID(__builtins__));
    if (builtins == NULL) return pl_frame_builtins(fr);
    return PyModule_Check(builtins) ? PyModule_GetDict(builtins) : builtins;
}

PL_APART static void leave_interpreted(PlFunction *fn) {
    pl_make_ordinary(fn);
    PyCodeObject *with_hooks = fn->code->with_hooks;
    if (with_hooks != NULL && !pl_is_observed(pl_thread_state(), fn->code_object)) Py_SETREF(fn->base.func_code, Py_NewRef(with_hooks));
}

static inline int rename_annotate(PyFunctionObject *annotate, PlFunction *owner) {
    PyObject *name = PyUnicode_FromFormat("%U.__annotate__", owner->base.func_qualname);
    if (name != NULL) pl_overwrite(&annotate->func_qualname, name);
    return name == NULL ? -1 : 0;
}

PyObject *pl_make_function(PlFrame *fr, PlCode *code, PyObject *defaults, PyObject *kwdefaults, PyObject *annotations,
                           PyObject **cells, Py_ssize_t cell_count) {
    PlFunction *fn = NULL;
    PyObject *closure = NULL;
    if (pl_unlikely(code->object == NULL)) {
        PyErr_SetString(PyExc_SystemError, "a definition was reached that has no bytecode");
    } else if (code->free_count == 0 || (closure = pl_copy_to_tuple(cells, code->free_count)) != NULL) {
        fn = pl_new_function(code, pl_frame_globals(fr), builtins_for_new_function(fr), closure);
    }
    if (pl_unlikely(fn == NULL)) {
        pl_xdrop(defaults);
        pl_xdrop(kwdefaults);
        pl_xdrop(annotations);
        return NULL;
    }
    fn->base.func_defaults = defaults;
    fn->base.func_kwdefaults = kwdefaults;
#if PY_MINOR_VERSION >= 14
    fn->base.func_annotate = annotations;
    if (PL_RENAMES_ANNOTATE && annotations != NULL && rename_annotate((PyFunctionObject *)annotations, fn) < 0) return pl_drop((PyObject *)fn), NULL;
#else
    fn->base.func_annotations = annotations;
#endif
    if (pl_unlikely(code->entry == NULL)) leave_interpreted(fn);
    return (PyObject *)fn;
}

PyObject *pl_attach(PlCode *code, PyObject *function) {
    if (code->entry == NULL) return pl_retained(function);
    PyFunctionObject *made = (PyFunctionObject *)function;
    PlFunction *fn = pl_new_function(code, made->func_globals, made->func_builtins, Py_XNewRef(made->func_closure));
    if (fn == NULL) return NULL;
    fn->base.func_defaults = Py_XNewRef(made->func_defaults);
    fn->base.func_kwdefaults = Py_XNewRef(made->func_kwdefaults);
    fn->base.func_annotations = Py_XNewRef(made->func_annotations);
#if PY_MINOR_VERSION >= 12
    fn->base.func_typeparams = Py_XNewRef(made->func_typeparams);
#endif
#if PY_MINOR_VERSION >= 14
    fn->base.func_annotate = Py_XNewRef(made->func_annotate);
#endif
    return (PyObject *)fn;
}
