/* Binding the arguments of a call to a compiled function's parameters.

   Only calls that succeed in the plain way are bound here. Any other goes to the
   bytecode, so the error is CPython's own. */
#include "objects/private.h"

typedef enum { FAILED = -1, BOUND, UNUSUAL } Binding;

/* The parameter that a keyword names, or -1. */
static int find_parameter(PlCode *code, PyObject *keyword) {
    PyObject **names = &PyTuple_GET_ITEM(code->varnames, 0);
    int end = code->argcount + code->kwonly_count;
    for (int i = code->posonly_count; i < end; i++) {
        if (names[i] == keyword) return i;
    }
    if (PyUnicode_CHECK_INTERNED(keyword)) return -1;
    for (int i = code->posonly_count; i < end; i++) {
        if (PyUnicode_Compare(names[i], keyword) == 0) return i;
    }
    return -1;
}

static Binding bind_keywords(PlCode *code, PyObject *keywords, PyObject *const *values, PyObject **bound) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(keywords); i++) {
        PyObject *keyword = PyTuple_GET_ITEM(keywords, i);
        if (!PyUnicode_CheckExact(keyword)) return UNUSUAL;
        int parameter = find_parameter(code, keyword);
        if (parameter >= 0) {
            if (bound[parameter] != NULL) return UNUSUAL;
            bound[parameter] = pl_retained(values[i]);
        } else if (code->flags & CO_VARKEYWORDS) {
            if (pl_dict_store(bound[code->param_count - 1], keyword, pl_retained(values[i])) < 0) return FAILED;
        } else {
            return UNUSUAL;
        }
    }
    return BOUND;
}

static Binding bind_defaults(PlFunction *fn, PlCode *code, Py_ssize_t given, PyObject **bound) {
    Py_ssize_t required = code->argcount - (fn->base.func_defaults != NULL ? PyTuple_GET_SIZE(fn->base.func_defaults) : 0);
    for (Py_ssize_t i = given; i < code->argcount; i++) {
        if (bound[i] != NULL) continue;
        if (i < required) return UNUSUAL;
        bound[i] = pl_retained(PyTuple_GET_ITEM(fn->base.func_defaults, i - required));
    }
    for (int i = code->argcount; i < code->argcount + code->kwonly_count; i++) {
        if (bound[i] != NULL) continue;
        if (fn->base.func_kwdefaults == NULL) return UNUSUAL;
        PyObject *value = PyDict_GetItemWithError(fn->base.func_kwdefaults, PyTuple_GET_ITEM(code->varnames, i));
        if (value == NULL) return PyErr_Occurred() ? FAILED : UNUSUAL;
        bound[i] = pl_retained(value);
    }
    return BOUND;
}

static PyObject *pack(PyObject *const *items, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) pl_retain(items[i]);
    return pl_build_tuple((PyObject **)items, count);
}

/* Leaves new references or nulls in all of `bound`, whatever the outcome. */
PL_FAST Binding bind_all(PlFunction *fn, PlCode *code, PyObject *const *args, Py_ssize_t positional, PyObject *keywords,
                         PyObject **bound) {
    Py_ssize_t given = Py_MIN(positional, code->argcount);
    for (Py_ssize_t i = 0; i < code->param_count; i++) bound[i] = i < given ? pl_retained(args[i]) : NULL;
    if (code->flags & CO_VARARGS) {
        PyObject *rest = pack(args + given, positional - given);
        if ((bound[code->argcount + code->kwonly_count] = rest) == NULL) return FAILED;
    } else if (positional > given) {
        return UNUSUAL;
    }
    if ((code->flags & CO_VARKEYWORDS) && (bound[code->param_count - 1] = pl_new_dict()) == NULL) return FAILED;
    if (keywords != NULL) {
        Binding outcome = bind_keywords(code, keywords, args + positional, bound);
        if (outcome != BOUND) return outcome;
    }
    return bind_defaults(fn, code, given, bound);
}

/* The first `taken` of the arguments are released, before the function runs if it can be bound. */
PL_APART static PyObject *bind_and_call(PyThreadState *ts, PlFunction *fn, PyObject *const *args, Py_ssize_t positional,
                                        PyObject *keywords, Py_ssize_t taken) {
    PlCode *code = fn->code;
    PyObject *bound[code->param_count + 1], *result = NULL;
    Binding outcome = bind_all(fn, code, args, positional, keywords, bound);
    if (pl_unlikely(outcome != BOUND)) {
        for (int i = 0; i < code->param_count; i++) pl_xdrop(bound[i]);
        if (outcome == UNUSUAL) result = pl_interpret(ts, fn, args, positional, keywords);
    }
    for (Py_ssize_t i = 0; i < taken; i++) pl_release(args[i]);
    return outcome == BOUND ? code->entry(ts, fn, bound) : result;
}

PyObject *pl_function_call(PyThreadState *ts, PlFunction *fn, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    if (keywords == NULL && count == fn->arity) return fn->entry(ts, fn, args);
    return bind_and_call(ts, fn, args, keywords == NULL ? count : count - PyTuple_GET_SIZE(keywords), keywords, count);
}

#if PL_COUNTS_C_CALLS
/* Each turn of a recursion between compiled and interpreted code counts as a nested call in C, where
   without pleach it would not. So the allowance is raised for as long as the stack is really ample. */
#define LOW_ALLOWANCE 250

PL_RARE static PyObject *call_on_low_allowance(PyThreadState *ts, PyObject *callable, PyObject *const *args, Py_ssize_t count, PyObject *keywords) {
    if (pl_stack_state() != PL_AMPLE) return pl_interpret(ts, (PlFunction *)callable, args, count, keywords);
    ts->c_recursion_remaining += 2 * LOW_ALLOWANCE;
    PyObject *result = bind_and_call(ts, (PlFunction *)callable, args, count, keywords, 0);
    ts->c_recursion_remaining -= 2 * LOW_ALLOWANCE;
    return result;
}
#endif

PyObject *pl_function_vectorcall(PyObject *callable, PyObject *const *args, size_t flagged_count, PyObject *keywords) {
    PyThreadState *ts = _PyThreadState_GET();
    PlFunction *fn = (PlFunction *)callable;
    Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    PyObject *owned[8], *result;
    /* Unlike compiled code, a caller in C may hold only a borrowed reference. */
    pl_retain(callable);
    if (pl_unlikely(!pl_is_function(callable))) {
        result = pl_interpret(ts, fn, args, count, keywords);
#if PL_COUNTS_C_CALLS
    } else if (pl_unlikely(ts->c_recursion_remaining < LOW_ALLOWANCE)) {
        result = call_on_low_allowance(ts, callable, args, count, keywords);
#endif
    } else if (pl_likely(keywords == NULL && count == fn->arity && count <= 8)) {
#pragma GCC unroll 8
        for (Py_ssize_t i = 0; i < count; i++) owned[i] = pl_retained(args[i]);
        result = fn->entry(ts, fn, owned);
    } else if (keywords == NULL && count <= 8) {
        for (Py_ssize_t i = 0; i < count; i++) owned[i] = pl_retained(args[i]);
        result = pl_call(ts, callable, NULL, owned, count);
    } else {
        result = bind_and_call(ts, fn, args, count, keywords, 0);
    }
    pl_release(callable);
    return result;
}
