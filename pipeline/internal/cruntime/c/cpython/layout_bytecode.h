/* The few instructions of CPython's that the runtime recognises in interpreted functions. A version that has others only loses that shortcut. */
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

/* Steps through plain bytecode, for recognising a function by its shape. */
typedef struct {
    const uint8_t *next, *end;
} PlReader;

/* What an instruction does. Its operand is an index of a variable, a constant or a name, or a count of arguments. */
typedef enum { PL_OTHER, PL_READ_LOCAL, PL_READ_FREE, PL_READ_CONSTANT, PL_READ_CALLEE, PL_READ_ATTRIBUTE, PL_READ_METHOD, PL_CALL, PL_DISCARD, PL_RETURN } PlStep;

static inline PlStep pl_step_of(int operation, int *operand) {
    if (pl_locals_loaded_by(operation) == 1) return PL_READ_LOCAL;
    switch (operation) {
    case LOAD_DEREF: return PL_READ_FREE;
    case LOAD_CONST: return PL_READ_CONSTANT;
    case LOAD_GLOBAL: return *operand & 1 ? (*operand >>= 1, PL_READ_CALLEE) : PL_OTHER;
#if PY_MINOR_VERSION == 11
    case LOAD_ATTR: return PL_READ_ATTRIBUTE;
    case LOAD_METHOD: return PL_READ_METHOD;
#else
    case LOAD_ATTR: return *operand & 1 ? (*operand >>= 1, PL_READ_METHOD) : (*operand >>= 1, PL_READ_ATTRIBUTE);
#endif
    case CALL: return PL_CALL;
    case POP_TOP: return PL_DISCARD;
    case RETURN_VALUE: return PL_RETURN;
    }
    return PL_OTHER;
}

/* Moves past the next instruction if it is of some kind. */
static inline int pl_reads(PlReader *reader, PlStep wanted, int *operand) {
    for (; reader->next < reader->end; reader->next += 2) {
        int operation = reader->next[0], found = reader->next[1];
        if (operation == CACHE || operation == RESUME || operation == COPY_FREE_VARS || pl_prepares_call(operation)) continue;
        if (pl_step_of(operation, &found) != wanted) return 0;
        if (operand != NULL) *operand = found;
        reader->next += 2;
        return 1;
    }
    return 0;
}
