/* The parts of a formula that have no array, which are worked out as they are read. The result
   is one of NumPy's scalars if an operand is. What would warn or raise sets a flag, or declines. */
#include "formulas/private.h"

static int on_ints(char step, int64_t x, int64_t y, int64_t *result) {
    switch (step) {
    case '+': return !__builtin_add_overflow(x, y, result);
    case '-': return !__builtin_sub_overflow(x, y, result);
    case '*': return !__builtin_mul_overflow(x, y, result);
    case 'p': return y == 2 && !__builtin_mul_overflow(x, x, result);
    case 'm': return !__builtin_sub_overflow(0, x, result);
    case 'f': return x >= 0 && y > 0 && (*result = x / y, 1);
    case '%': return x >= 0 && y > 0 && (*result = x % y, 1);
    default: return 0;
    }
}

static int on_floats(char step, double x, double y, double *result) {
    switch (step) {
    case '+': *result = x + y; break;
    case '-': *result = x - y; break;
    case '*': *result = x * y; break;
    case '/': *result = x / y; break;
    case 'p': *result = pow(x, y); break;
    case 'm': *result = -x; break;
    case 'a': *result = fabs(x); break;
    default: return 0;
    }
    return isfinite(*result) && isfinite(x) && isfinite(y);
}

static int read_float(PlTerm *term, double *value) {
    *value = term->type == PL_NP_INT64 ? (double)term->value.whole : term->value.real;
    return term->type == PL_NP_FLOAT64 || (term->type == PL_NP_INT64 && fabs(*value) < PL_EXACT_LIMIT);
}

PlTerm *pl_fold_operator(PlPlan *plan, char step, PlTerm *a, PlTerm *b) {
    if (b == NULL) b = a;
    int is_whole = a->type == PL_NP_INT64 && b->type == PL_NP_INT64 && step != '/';
    PlTerm *result = pl_new_term(plan, Py_MAX(a->kind, b->kind), is_whole ? PL_NP_INT64 : PL_NP_FLOAT64);
    if (result == NULL || !pl_is_number_term(a) || !pl_is_number_term(b)) return NULL;
    if (is_whole) return on_ints(step, a->value.whole, b->value.whole, &result->value.whole) ? result : NULL;
    /* NumPy gives a power of mixed types to the ufunc, which need not agree with pow. */
    if (step == 'p' && result->kind == PL_TERM_SCALAR && (a->kind != PL_TERM_SCALAR || a->type != PL_NP_FLOAT64 || b->kind != PL_TERM_NUMBER)) return NULL;
    double x, y;
    return read_float(a, &x) && read_float(b, &y) && on_floats(step, x, y, &result->value.real) ? result : NULL;
}

/* A loop may choose its method by the steps, which for a scalar differ among releases. So each is tried. */
PlTerm *pl_fold_function(PlPlan *plan, PyObject *ufunc, PlTerm *a) {
    static const Py_ssize_t one = 1, steps[][2] = {{0, 0}, {0, 8}, {8, 8}};
    struct {
        double argument, gap[8];
        PlItem results[3];
    } places;
    PlLoop loop;
    if (!pl_is_number_term(a) || !read_float(a, &places.argument) || (a->type != PL_NP_FLOAT64 && pl_has_integer_loop(ufunc))) return NULL;
    if (!pl_find_loop(ufunc, PL_NP_FLOAT64, &loop) || loop.result != PL_NP_FLOAT64) return NULL;
    for (int i = 0; i < 3; i++) {
        if (fetestexcept(PL_FLOAT_FLAGS)) return NULL;
        loop.run((char *[]){(char *)&places.argument, places.results[i].bytes}, &one, steps[i], loop.data);
        if (places.results[i].whole != places.results[0].whole) return NULL;
    }
    PlTerm *result = pl_new_term(plan, PL_TERM_SCALAR, PL_NP_FLOAT64);
    if (result != NULL) result->value = places.results[0];
    return result;
}
