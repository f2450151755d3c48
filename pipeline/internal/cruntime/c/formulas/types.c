/* The types of terms. NumPy 1 promotes a scalar by its value, and NumPy 2 by its type, unless it
   is one of Python's. Only the cases are taken in which the answer is plain. */
#include "formulas/private.h"

#define EACH_TYPE(X)                                                                                      \
    X(BOOL, uint8_t) X(INT8, int8_t) X(UINT8, uint8_t) X(INT16, int16_t) X(UINT16, uint16_t) X(INT32, int32_t) \
    X(UINT32, uint32_t) X(INT64, int64_t) X(UINT64, uint64_t) X(FLOAT32, float) X(FLOAT64, double)

/* A bool may be any byte. */
#define CONVERT_ALL(FROM, From, To)                                                   \
    for (Py_ssize_t i = 0; i < count; i++) {                                          \
        From item = ((const From *)source)[i];                                        \
        ((To *)target)[i] = PL_NP_##FROM == PL_NP_BOOL ? (To)(item != 0) : (To)item; \
    }                                                                                 \
    return;

#define CONVERT_FROM(FROM, From)                                     \
    case PL_NP_##FROM:                                               \
        if (to == PL_NP_FLOAT64) { CONVERT_ALL(FROM, From, double) } \
        if (to == PL_NP_FLOAT32) { CONVERT_ALL(FROM, From, float) }  \
        CONVERT_ALL(FROM, From, int64_t)

/* The target is a float, or an int of 64 bits. */
void pl_convert(int from, int to, const char *source, char *target, Py_ssize_t count) {
    switch (from) { EACH_TYPE(CONVERT_FROM) }
}

static int is_signed(int type) { return type % 2 == 1; }

static int promoted(int a, int b) {
    int low = Py_MIN(a, b), high = Py_MAX(a, b);
    if (low == high || low == PL_NP_BOOL) return high;
    if (pl_is_float_type(high)) return high == PL_NP_FLOAT32 && pl_element_size(low) <= 2 ? high : PL_NP_FLOAT64;
    if (is_signed(high) || !is_signed(low)) return high;
    /* A signed and an unsigned int need the next size. NumPy has comparisons of its own for the largest. */
    return high == PL_NP_UINT64 ? -1 : high + 1;
}

static int category(int type) { return (type != PL_NP_BOOL) + pl_is_float_type(type); }

static int fits(int64_t value, int type) {
    if (type == PL_NP_FLOAT32) return value == (int16_t)value;
    if (type == PL_NP_FLOAT64) return value > -(1LL << 53) && value < 1LL << 53;
    int bits = 8 * pl_element_size(type) - is_signed(type);
    return (value >= 0 || is_signed(type)) && (bits >= 63 || (value < 0 ? ~value : value) >> bits == 0);
}

/* The type of a number of Python's with a term that has a type of its own. */
static int with_number(int type, PlTerm *number) {
    if (number->type == PL_NP_FLOAT64) {
        if (type == PL_NP_FLOAT32) return isless(fabs(number->value.real), 3e38) ? type : -1;
        return PL_NP_FLOAT64;
    }
    if (type == PL_NP_BOOL) type = PL_NP_INT64;
    return fits(number->value.whole, type) ? type : -1;
}

int pl_common_type(PlTerm *a, PlTerm *b) {
    if (a->kind < b->kind) return pl_common_type(b, a);
    if (b->kind < PL_TERM_NUMBER) return -1;
    if (!pl_is_array_term(a)) {
        int are_widest = pl_element_size(a->type) == 8 && pl_element_size(b->type) == 8 && a->type != PL_NP_UINT64 && b->type != PL_NP_UINT64;
        return are_widest ? promoted(a->type, b->type) : -1;
    }
    if (b->kind == PL_TERM_NUMBER) return with_number(a->type, b);
    int type = promoted(a->type, b->type);
    int is_by_value = pl_numpy.major == 1 && b->kind == PL_TERM_SCALAR && category(b->type) <= category(a->type);
    return is_by_value && type != a->type ? -1 : type;
}

static void convert_number(PlTerm *term, int type) {
    PlItem wide = {0};
    pl_convert(term->type, pl_is_float_type(type) ? type : PL_NP_INT64, term->value.bytes, wide.bytes, 1);
    int unused = pl_is_float_type(type) || PY_LITTLE_ENDIAN ? 0 : 8 - pl_element_size(type);
    memcpy(term->value.bytes, wide.bytes + unused, pl_element_size(type));
    term->type = type;
}

PlTerm *pl_converted_term(PlPlan *plan, PlTerm *term, int type) {
    if (term->type == type) return term;
    if (pl_is_number_term(term)) return convert_number(term, type), term;
    PlTerm *cast = pl_is_float_type(type) || pl_element_size(type) == 8 ? pl_new_term(plan, PL_TERM_CAST, type) : NULL;
    if (cast == NULL) return NULL;
    cast->count = 1, cast->operands[0] = term, cast->is_delicate = term->is_delicate, cast->dimensions = term->dimensions;
    memcpy(cast->shape, term->shape, sizeof cast->shape);
    return cast;
}
