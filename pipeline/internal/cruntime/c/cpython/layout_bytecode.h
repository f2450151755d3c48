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

/* Whether an instruction only serves those around it. */
static inline int pl_is_filler(int operation) {
#ifdef PRECALL
    if (operation == PRECALL) return 1;
#endif
#ifdef NOT_TAKEN
    if (operation == NOT_TAKEN) return 1;
#endif
    return operation == CACHE || operation == RESUME || operation == COPY_FREE_VARS || operation == PUSH_NULL;
}

/* Steps through plain bytecode, for recognising a function by its shape. */
typedef struct {
    const uint8_t *next, *end;
    int is_halfway; /* through an instruction that pushes two locals */
} PlReader;

static inline PlReader pl_reader_of(PyObject *bytecode) {
    const uint8_t *start = (const uint8_t *)PyBytes_AS_STRING(bytecode);
    return (PlReader){start, start + Py_SIZE(bytecode), 0};
}

/* What an instruction does. Its operand is an index of a variable, a constant or a name, or a count. */
typedef enum {
    PL_OTHER, PL_READ_LOCAL, PL_READ_FREE, PL_READ_CONSTANT, PL_READ_NONE, PL_READ_CALLEE, PL_READ_ATTRIBUTE, PL_READ_METHOD, PL_WRITE_ATTRIBUTE,
    PL_PACK, PL_IS, PL_SKIP, PL_SKIP_IF_FALSE, PL_CALL, PL_DISCARD, PL_RETURN, PL_RETURN_CONSTANT,
} PlStep;

static inline PlStep pl_step_of(int operation, int *operand) {
    if (pl_locals_loaded_by(operation) > 0) return PL_READ_LOCAL;
    switch (operation) {
    case LOAD_DEREF: return PL_READ_FREE;
    case LOAD_CONST: return PL_READ_CONSTANT;
    case LOAD_GLOBAL: return *operand & 1 ? (*operand >>= 1, PL_READ_CALLEE) : PL_OTHER;
#if PY_MINOR_VERSION == 11
    case LOAD_ATTR: return PL_READ_ATTRIBUTE;
    case LOAD_METHOD: return PL_READ_METHOD;
    case POP_JUMP_FORWARD_IF_FALSE: return PL_SKIP_IF_FALSE;
#else
    case LOAD_ATTR: return *operand & 1 ? (*operand >>= 1, PL_READ_METHOD) : (*operand >>= 1, PL_READ_ATTRIBUTE);
    case POP_JUMP_IF_FALSE: return PL_SKIP_IF_FALSE;
#endif
#ifdef RETURN_CONST
    case RETURN_CONST: return PL_RETURN_CONSTANT;
#endif
#ifdef CONSTANT_NONE
    case LOAD_COMMON_CONSTANT: return *operand == CONSTANT_NONE ? PL_READ_NONE : PL_OTHER;
#endif
    case STORE_ATTR: return PL_WRITE_ATTRIBUTE;
    case BUILD_TUPLE: return PL_PACK;
    case IS_OP: return *operand == 0 ? PL_IS : PL_OTHER;
    case JUMP_FORWARD: return PL_SKIP;
    case CALL: return PL_CALL;
    case POP_TOP: return PL_DISCARD;
    case RETURN_VALUE: return PL_RETURN;
    }
    return PL_OTHER;
}

/* Moves past the next step if it is of some kind. */
PL_RARE __attribute__((unused)) static int pl_reads(PlReader *reader, PlStep wanted, int *operand) {
    while (reader->next < reader->end && pl_is_filler(reader->next[0])) reader->next += 2;
    if (reader->next == reader->end) return 0;
    int operation = reader->next[0], found = reader->next[1];
    if (pl_step_of(operation, &found) != wanted) return 0;
    if (pl_locals_loaded_by(operation) == 2) found = (reader->is_halfway = !reader->is_halfway) ? found >> 4 : found & 15;
    if (operand != NULL) *operand = found;
    if (!reader->is_halfway) reader->next += 2;
    return 1;
}

/* The same for a step with a certain operand. */
static inline int pl_reads_just(PlReader *reader, PlStep wanted, int operand) {
    PlReader ahead = *reader;
    int found;
    return pl_reads(&ahead, wanted, &found) && found == operand && (*reader = ahead, 1);
}

/* Whether what comes next is `return None`. */
static inline int pl_returns_none(PyCodeObject *code, PlReader reader) {
    int constant;
    if (pl_reads(&reader, PL_READ_NONE, NULL)) return pl_reads(&reader, PL_RETURN, NULL);
    int returns = pl_reads(&reader, PL_RETURN_CONSTANT, &constant) || (pl_reads(&reader, PL_READ_CONSTANT, &constant) && pl_reads(&reader, PL_RETURN, NULL));
    return returns && PyTuple_GET_ITEM(code->co_consts, constant) == Py_None;
}
