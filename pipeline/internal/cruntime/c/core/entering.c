/* Calls that cannot simply start natively.

   The bytecode runs instead if a tracer, a profiler or a debugger is on, at the recursion
   limit, where the interpreter then raises its own error, and once the C stack is short.
   The interpreter needs no C stack to call an ordinary function, so the function is made an
   ordinary one until that call ends. Recursion then goes as deep as it does without pleach.

   If only the data stack is short, the call gets another chunk of it. */
#include "core/private.h"

#if PY_MINOR_VERSION >= 12
uint64_t pl_quiet_version;

static int has_any(const uint8_t *tools, size_t count) {
    while (count > 0 && tools[count - 1] == 0) count--;
    return count > 0;
}

int pl_has_monitors(PyThreadState *ts, PyCodeObject *code) {
    if (pl_monitoring_version(ts) != pl_quiet_version) {
        if (has_any(ts->interp->monitors.tools, sizeof ts->interp->monitors.tools)) return 1;
        pl_quiet_version = pl_monitoring_version(ts);
    }
    _PyCoMonitoringData *own = code->_co_monitoring;
    return own != NULL && has_any(own->local_monitors.tools, sizeof own->local_monitors.tools);
}
#endif

int pl_must_interpret(PyThreadState *ts, PyCodeObject *code) {
    return pl_is_observed(ts, code) || (pl_may_be_too_deep(ts) && (PL_DEPTH_LEFT(ts) <= 0 || pl_stack_state() != PL_AMPLE));
}

int pl_can_enter_after_all(PyThreadState *ts, PlFunction *fn, Py_ssize_t size) {
    return !pl_lacks_room(ts, size) && !pl_must_interpret(ts, fn->code_object);
}

void pl_make_ordinary(PlFunction *fn) {
    fn->base.vectorcall = pl_shared->interpreter_entry;
    Py_SET_TYPE(fn, &PyFunction_Type);
}

#if PY_MINOR_VERSION == 11
/* The type alone decides here. So calls from C still come by way of the vectorcall, and have the stack checked. */
static void suspend_native_code(PlFunction *fn) { Py_SET_TYPE(fn, &PyFunction_Type); }

/* Call sites that the interpreter has specialised for the function lose their hold with its version. */
static void restore_native_code(PlFunction *fn) {
    Py_SET_TYPE(fn, pl_function_type);
    fn->base.func_version = 0;
}
#else
#define suspend_native_code pl_make_ordinary

static void restore_native_code(PlFunction *fn) {
    if (fn->base.vectorcall == pl_shared->interpreter_entry) PyFunction_SetVectorcall(&fn->base, pl_function_entry);
}
#endif

PyObject *pl_interpret(PyThreadState *ts, PlFunction *fn, PyObject *const *args, Py_ssize_t positional, PyObject *keywords) {
    PlStackState stack = pl_stack_state();
    if (stack == PL_EXHAUSTED) return pl_raise_recursion_error(ts), NULL;
    int was_native = pl_has_native_code((PyObject *)fn);
    if (was_native) suspend_native_code(fn);
#if PL_COUNTS_C_CALLS
    /* The allowance was meant for a whole stack. */
    const size_t bytes_per_call = 300;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    int fitting = stack == PL_SHORT ? (int)((here - pl_shared->find_stack_limits(here).usable) / bytes_per_call) : INT_MAX;
    int withheld = ts->c_recursion_remaining > fitting ? ts->c_recursion_remaining - fitting : 0;
    ts->c_recursion_remaining -= withheld;
#endif
    PyObject *result = pl_shared->interpreter_entry((PyObject *)fn, args, positional, keywords);
#if PL_COUNTS_C_CALLS
    ts->c_recursion_remaining += withheld;
#endif
    if (was_native) restore_native_code(fn);
    return result;
}

/* Undoes the binding of the arguments. It takes them, and lets go of a *args or **kwargs before the call. */
static PyObject *interpret_bound(PyThreadState *ts, PlFunction *fn, PyObject **bound) {
    PlCode *code = fn->code;
    int named = code->argcount + code->kwonly_count;
    PyObject *rest = code->flags & CO_VARARGS ? bound[named] : NULL;
    PyObject *extra = code->flags & CO_VARKEYWORDS ? bound[code->param_count - 1] : NULL;
    PyObject *values = PyList_New(0), *names = PyList_New(0), *name, *value, *result = NULL;
    int failed = values == NULL || names == NULL;
    for (int i = 0; !failed && i < code->argcount; i++) failed = PyList_Append(values, bound[i]);
    for (Py_ssize_t i = 0; !failed && rest != NULL && i < Py_SIZE(rest); i++) failed = PyList_Append(values, PyTuple_GET_ITEM(rest, i));
    for (int i = code->argcount; !failed && i < named; i++) {
        failed = PyList_Append(values, bound[i]) || PyList_Append(names, PyTuple_GET_ITEM(code->varnames, i));
    }
    for (Py_ssize_t at = 0; !failed && extra != NULL && PyDict_Next(extra, &at, &name, &value);) {
        failed = PyList_Append(values, value) || PyList_Append(names, name);
    }
    for (int i = 0; i < code->param_count; i++) pl_drop(bound[i]);
    PyObject *keywords = failed ? NULL : PyList_AsTuple(names);
    if (keywords != NULL) {
        result = pl_interpret(ts, fn, ((PyListObject *)values)->ob_item, Py_SIZE(values) - Py_SIZE(keywords), Py_SIZE(keywords) ? keywords : NULL);
    }
    Py_XDECREF(keywords);
    Py_XDECREF(names);
    Py_XDECREF(values);
    return result;
}

PyObject *pl_discard_arguments(PlFunction *fn, PyObject **args) {
    for (int i = 0; i < fn->code->param_count; i++) pl_xdrop(args[i]);
    return NULL;
}

/* A chunk is kept for the next call, or a loop at the end of a chunk would map and unmap memory at each turn. */
static _PyStackChunk *spare_chunk;

#define LEAST_CHUNK ((size_t)16 << 10)
#define LARGEST_CHUNK ((size_t)1 << 20)

/* The interpreter frees the chunks of a thread or a greenlet that ends, so they come from its allocator. */
static _PyStackChunk *take_chunk(PyObjectArenaAllocator *arenas, size_t size) {
    _PyStackChunk *chunk = spare_chunk;
    if (chunk != NULL && chunk->size >= size) return spare_chunk = NULL, chunk;
    if ((chunk = arenas->alloc(arenas->ctx, size)) != NULL) chunk->size = size;
    return chunk;
}

static void give_back_chunk(PyObjectArenaAllocator *arenas, _PyStackChunk *chunk) {
    if (spare_chunk != NULL) arenas->free(arenas->ctx, spare_chunk, spare_chunk->size);
    spare_chunk = chunk;
}

PyObject *pl_enter_on_new_chunk(PyThreadState *ts, PlFunction *fn, PyObject **args, PlEntry entry) {
    _PyStackChunk *outer = ts->datastack_chunk;
    PyObject **top = ts->datastack_top, **limit = ts->datastack_limit;
    size_t needed = (size_t)(fn->code->slot_count + fn->code->word_count) * sizeof(PlWord) + LEAST_CHUNK / 2;
    size_t size = outer == NULL ? LEAST_CHUNK : Py_MIN(outer->size * 2, LARGEST_CHUNK);
    while (size < needed) size *= 2;
    PyObjectArenaAllocator arenas;
    PyObject_GetArenaAllocator(&arenas);
    _PyStackChunk *chunk = take_chunk(&arenas, size);
    if (chunk == NULL) return PyErr_NoMemory(), pl_discard_arguments(fn, args);

    if (outer != NULL) outer->top = top - outer->data;
    chunk->previous = outer;
    chunk->top = 0;
    ts->datastack_chunk = chunk;
    /* The interpreter would free a chunk on leaving a frame at its very start. */
    ts->datastack_top = chunk->data + 1;
    ts->datastack_limit = (PyObject **)((char *)chunk + chunk->size);
    PyObject *result = entry(ts, fn, args);
    ts->datastack_chunk = outer;
    ts->datastack_top = top;
    ts->datastack_limit = limit;
    give_back_chunk(&arenas, chunk);
    return result;
}

PyObject *pl_enter_otherwise(PyThreadState *ts, PlFunction *fn, PyObject **args) {
    for (int i = 0; i < fn->code->param_count; i++) {
        if (args[i] == NULL) return pl_discard_arguments(fn, args);
    }
    int is_short = pl_lacks_room(ts, fn->code->slot_count + fn->code->word_count);
    return is_short && !pl_must_interpret(ts, fn->code_object) ? pl_enter_on_new_chunk(ts, fn, args, fn->entry) : interpret_bound(ts, fn, args);
}
