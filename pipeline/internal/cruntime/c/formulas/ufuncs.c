/* NumPy's functions, and the inner loops of its ufuncs. */
#include "formulas/private.h"

typedef struct {
    char step;
    const char *name;
    PyObject *object;
} Known;

/* These round each result correctly, so every way of computing one gives the same bits. */
static Known exact[] = {
    {'+', "add"},         {'-', "subtract"},    {'*', "multiply"},   {'/', "divide"},   {'f', "floor_divide"},  {'%', "remainder"},
    {'&', "bitwise_and"}, {'|', "bitwise_or"},  {'^', "bitwise_xor"}, {'<', "less"},    {'l', "less_equal"},    {'=', "equal"},
    {'n', "not_equal"},   {'>', "greater"},     {'h', "greater_equal"}, {'m', "negative"}, {'~', "invert"},     {'a', "absolute"},
    {'s', "square"},      {'r', "sqrt"},        {'Y', "logical_or"}, {'L', "logical_and"},
};
static Known inexact[] = {{'p', "power"}, {'X', "maximum"}, {'N', "minimum"}};
/* These are no ufuncs. All but the first are in the module fromnumeric. */
static Known dispatched[] = {{'w', "where"}, {'S', "sum"}, {'M', "mean"}, {'X', "max"}, {'N', "min"}, {'Y', "any"}, {'L', "all"}};

static PyObject *by_step[128];

static PyObject *find(PyObject *module, const char *name, const char *type) {
    PyObject *object = module != NULL && PyModule_Check(module) ? PyDict_GetItemString(PyModule_GetDict(module), name) : NULL;
    return object != NULL && strcmp(Py_TYPE(object)->tp_name, type) == 0 ? pl_retained(object) : NULL;
}

static PyObject *sibling_module(const char *name) {
    char qualified[64];
    PyOS_snprintf(qualified, sizeof qualified, "numpy.%s.%s", pl_numpy.major == 1 ? "core" : "_core", name);
    return PyDict_GetItemString(PyImport_GetModuleDict(), qualified);
}

static void find_ufuncs(Known *rows, size_t count) {
    for (Known *row = rows; row < rows + count; row++) by_step[(int)row->step] = row->object = find(pl_numpy.module, row->name, "numpy.ufunc");
}

PL_RARE static void find_all(void) {
    find_ufuncs(exact, Py_ARRAY_LENGTH(exact));
    find_ufuncs(inexact, Py_ARRAY_LENGTH(inexact));
    for (size_t i = 0; i < Py_ARRAY_LENGTH(dispatched); i++) {
        dispatched[i].object = find(sibling_module(i == 0 ? "multiarray" : "fromnumeric"), dispatched[i].name, "numpy._ArrayFunctionDispatcher");
    }
}

PyObject *pl_ufunc_of_step(char step) {
    static int is_found;
    if (!is_found) find_all(), is_found = 1;
    return by_step[(int)step];
}

static char step_among(Known *rows, size_t count, PyObject *function) {
    for (Known *row = rows; row < rows + count; row++) {
        if (row->object == function) return row->step;
    }
    return 0;
}

char pl_step_of_function(PyObject *function) {
    if (function == PL_BUILTIN(abs)) return 'a';
    if (function == PL_BUILTIN(len)) return '#';
    return pl_ufunc_of_step('+') == NULL ? 0 : step_among(dispatched, Py_ARRAY_LENGTH(dispatched), function);
}

int pl_is_exact_ufunc(PyObject *ufunc) { return step_among(exact, Py_ARRAY_LENGTH(exact), ufunc) != 0; }

/* Another library's ufunc may have effects, so only NumPy's own will do. */
int pl_is_elementwise(PyObject *function, int count) {
    static PyObject *own[32]; /* those seen lately */
    PlUfunc *ufunc = (PlUfunc *)function;
    PyObject *add = pl_ufunc_of_step('+'), **seen = &own[(uintptr_t)function / sizeof(PlUfunc) % Py_ARRAY_LENGTH(own)];
    if (add == NULL || Py_TYPE(function) != Py_TYPE(add) || ufunc->inputs != count || ufunc->outputs != 1 || ufunc->has_core_dimensions) return 0;
    if (*seen != function) {
        if (ufunc->name == NULL || PyDict_GetItemString(PyModule_GetDict(pl_numpy.module), ufunc->name) != function) return 0;
        *seen = pl_retained(function);
    }
    return 1;
}

int pl_find_loop(PyObject *object, int type, PlLoop *loop) {
    PlUfunc *ufunc = (PlUfunc *)object;
    for (int i = 0; ufunc != NULL && i < ufunc->loop_count; i++) {
        const char *types = ufunc->types + i * ufunc->operands;
        if (types[0] != type || types[ufunc->inputs - 1] != type) continue;
        *loop = (PlLoop){ufunc->loops[i], ufunc->data == NULL ? NULL : ufunc->data[i], types[ufunc->inputs]};
        return loop->run != NULL && pl_is_fused_type(loop->result);
    }
    return 0;
}

int pl_has_integer_loop(PyObject *object) {
    PlUfunc *ufunc = (PlUfunc *)object;
    for (int i = 0; i < ufunc->loop_count * ufunc->operands; i++) {
        if (i % ufunc->operands < ufunc->inputs && ufunc->types[i] < PL_NP_FLOAT32) return 1;
    }
    return 0;
}
