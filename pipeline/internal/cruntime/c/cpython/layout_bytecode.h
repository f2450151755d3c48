/* The few instructions of CPython's that records.c recognises. A version that has others only loses that shortcut. */
#include <opcode.h>
#if PY_MINOR_VERSION >= 15
#include "internal/pycore_opcode_utils.h"
#endif

/* How many locals an instruction pushes. Two share its argument, in four bits each. */
static inline int pl_locals_loaded_by(int operation) {
#if PY_MINOR_VERSION >= 14
    if (operation == LOAD_FAST_BORROW) return 1;
    if (operation == LOAD_FAST_BORROW_LOAD_FAST_BORROW) return 2;
#endif
#if PY_MINOR_VERSION >= 13
    if (operation == LOAD_FAST_LOAD_FAST) return 2;
#endif
    return operation == LOAD_FAST;
}

/* Whether the rest of some code is `return None`. */
static inline int pl_returns_none(PyCodeObject *code, const uint8_t *next, const uint8_t *end) {
#ifdef RETURN_CONST
    if (next[0] == RETURN_CONST) return PyTuple_GET_ITEM(code->co_consts, next[1]) == Py_None;
#endif
    if (end - next < 4 || next[2] != RETURN_VALUE) return 0;
#ifdef CONSTANT_NONE
    if (next[0] == LOAD_COMMON_CONSTANT) return next[1] == CONSTANT_NONE;
#endif
    return next[0] == LOAD_CONST && PyTuple_GET_ITEM(code->co_consts, next[1]) == Py_None;
}

static inline int pl_prepares_call(int operation) {
#ifdef PRECALL
    return operation == PRECALL;
#else
    return 0;
#endif
}
