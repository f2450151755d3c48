/* Finding what a typed version calls or inlines, and the names that it reads. */

/* Whether an object is a function that runs some known code. That of another module may have been built again since. */
PL_FAST int pl_has_code(PyObject *object, PlCode *code) { return pl_likely(pl_is_function(object) && ((PlFunction *)object)->code == code); }

PL_FAST int pl_has_foreign_code(PyObject *object, uint64_t fingerprint) {
    return pl_likely(pl_is_function(object) && ((PlFunction *)object)->code->fingerprint == fingerprint);
}

/* The same for a function that is inlined, which nothing must be there to see run. */
#define pl_runs_code(ts, object, code) (pl_has_code(object, code) && !pl_is_observed(ts, ((PlFunction *)(object))->code_object))
#define pl_runs_foreign_code(ts, object, fingerprint) (pl_has_foreign_code(object, fingerprint) && !pl_is_observed(ts, ((PlFunction *)(object))->code_object))

/* Calls what is likely to be a compiled function, with the arguments of pl_call. */
PL_FAST PyObject *pl_call_function(PyThreadState *ts, PyObject *callee, PyObject **args, Py_ssize_t count) {
    if (pl_likely(pl_takes_exactly(callee, count))) return ((PlFunction *)callee)->entry(ts, (PlFunction *)callee, args);
    return pl_call(ts, callee, NULL, args, count);
}

PL_FAST PyObject *pl_next_of_generator(PyThreadState *ts, PyObject *iterator) {
    return pl_likely(pl_is_generator(iterator)) ? pl_generator_next(ts, iterator) : pl_next(ts, iterator);
}

typedef struct {
    PyMethodDef *definition;
} PlReceiverCache;

/* The guard that an object is a bound method of a builtin type, under a name. It gives the receiver, which may be of a subclass. */
PyObject *pl_find_receiver(PyObject *method, PyObject *type, PyObject *name, PlReceiverCache *cache);

PL_FAST PyObject *pl_receiver(PyObject *method, PyObject *type, PyObject *name, PlReceiverCache *cache) {
    int is_cached = Py_IS_TYPE(method, &PyCFunction_Type) && ((PyCFunctionObject *)method)->m_ml == cache->definition;
    return pl_likely(is_cached) ? ((PyCFunctionObject *)method)->m_self : pl_find_receiver(method, type, name, cache);
}

#define PL_GLOBALS_OF(function) (((PyFunctionObject *)(function))->func_globals)
#define PL_BUILTINS_OF(function) (((PyFunctionObject *)(function))->func_builtins)

/* Whether a function of this module was made by the same run of it as the caller. */
PL_FAST int pl_require_names(PyObject *globals, PyObject *builtins, PyObject *function) {
    return pl_likely(PL_GLOBALS_OF(function) == globals && PL_BUILTINS_OF(function) == builtins);
}

/* A global as a function of another module sees it. `key` only tells the caches of the modules apart. */
#define pl_peek_global_of(function, name, key, cache) pl_peek_global_hot(PL_GLOBALS_OF(function), PL_BUILTINS_OF(function), name, cache)
#define pl_peek_builtin_of(function, name, key, cache) pl_peek_builtin_hot(PL_GLOBALS_OF(function), PL_BUILTINS_OF(function), name, cache)
#define pl_is_original_of(function, name, key, original, cache) pl_is_original_hot(PL_GLOBALS_OF(function), PL_BUILTINS_OF(function), name, original, cache)

/* The guards that give a global a number, in place of a leaf or of nothing. The dict's tag has to
   change only once before other code runs, which `is_first` asks for. Each gives the number's box. */
PyObject *pl_replace_leaf_global(PyObject *globals, PyObject *name, PyObject *box, PlGlobalCache *cache);

PL_FAST PyObject *pl_global_to_refill(PyObject *globals, int is_first, PlGlobalCache *cache) {
    int is_ready = cache->key == pl_global_key(globals, PL_IN_GLOBALS) && (!is_first || pl_globals_begin_number_store(globals));
    return pl_likely(is_ready) ? *pl_cached_place(globals, cache) : NULL;
}

PL_FAST PyObject *pl_store_global_float(PyObject *globals, PyObject *builtins, PyObject *name, double value, int is_first, PlGlobalCache *cache) {
    PyObject *box = pl_global_to_refill(globals, is_first, cache);
    return pl_refill_float(box, value) ? box : pl_replace_leaf_global(globals, name, pl_new_float(value), cache);
}

PL_FAST PyObject *pl_store_global_int(PyObject *globals, PyObject *builtins, PyObject *name, int64_t value, int is_first, PlGlobalCache *cache) {
    PyObject *box = pl_global_to_refill(globals, is_first, cache);
    return pl_refill_int(box, value) ? box : pl_replace_leaf_global(globals, name, pl_new_int(value), cache);
}

#define pl_closure_cell(function, index) (pl_closure((PlFunction *)(function))[index])
#define pl_peek_cell(cell) (((PyCellObject *)(cell))->ob_ref)
#define pl_cell_place(cell) (&pl_peek_cell(cell))

/* A function's default value, counted from the last, or null. */
PL_FAST PyObject *pl_default(PyObject *function, Py_ssize_t from_end) {
    PyTupleObject *defaults = (PyTupleObject *)((PyFunctionObject *)function)->func_defaults;
    if (pl_unlikely(defaults == NULL || defaults->ob_base.ob_size < from_end)) return NULL;
    return defaults->ob_item[defaults->ob_base.ob_size - from_end];
}

PL_FAST PyObject *pl_keyword_default(PyObject *function, PyObject *name) {
    PyObject *dict = ((PyFunctionObject *)function)->func_kwdefaults, **place = dict == NULL ? NULL : pl_dict_find(dict, name);
    return pl_likely(place != NULL && place != PL_UNSURE) ? *place : NULL;
}

/* The guard that calls a method of an exact str on leaves. The general version raises whatever there is to raise. */
PL_FAST PyObject *pl_text_method(PyObject *text, PyObject *name, PyObject **args, Py_ssize_t count, PlNativeCache *cache) {
    PyObject *result = pl_call_native_method(text, name, cache, args, count);
    if (pl_unlikely(result == NULL)) PyErr_Clear();
    return result;
}

#define pl_splitting_method pl_text_method
#define pl_call_native(owner, name, args, count, cache) pl_call_native_method(owner, name, cache, args, count)
