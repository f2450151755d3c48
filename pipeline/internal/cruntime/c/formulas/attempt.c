/* Trying a formula: first as one of vectors, and then in general. */
#include "formulas/private.h"

#define LONGEST_PAUSE 10 /* as a power of two */

/* Reads the steps "v[i]" after a matrix whose rows are vectors. */
static PlVectorSource read_row(PlProgram *r, PlNdarray *matrix, PlVector *vector, Py_ssize_t *length) {
    if (matrix->dimensions != 2 || !pl_ends_in_vector(matrix, length) || strncmp(r->step, "v[i]", 4) != 0) return PL_NO_VECTOR;
    PyObject *index = *r->operand++;
    if (index == NULL || !pl_is_short(index) || (size_t)pl_short_value(index) >= (size_t)matrix->shape[0]) return PL_NO_VECTOR;
    r->step += 4;
    *vector = pl_load_vector((double *)(matrix->data + pl_short_value(index) * matrix->strides[0]), *length);
    return PL_FROM_ARRAY;
}

/* The top of the stack stays in registers. Arithmetic on two ints is not that of floats, so it declines. */
PL_FAST PyObject *on_vectors(PlProgram r) {
    PlVector stack[PL_DEEPEST_FORMULA], top = {0};
    PlVectorSource sources[PL_DEEPEST_FORMULA], source = PL_NO_VECTOR;
    Py_ssize_t length = 0, depth = 0;
    for (char step; (step = *r.step) != ' ';) {
        if (step == 'v' || step == 'g') {
            PyObject *object = pl_read_object(&r);
            if (object == NULL) return NULL;
            stack[depth] = top, sources[depth++] = source;
            if (pl_likely((source = pl_read_vector(object, &top, &length)) != PL_NO_VECTOR)) continue;
            if (Py_TYPE(object) != pl_numpy.array_type) return NULL;
            PlProgram rest = r;
            PlVector row;
            Py_ssize_t row_length = length;
            if ((source = read_row(&rest, (PlNdarray *)object, &row, &row_length)) == PL_NO_VECTOR) return NULL;
            r = rest, top = row, length = row_length;
            continue;
        }
        if (step == '*' || step == '+' || step == '-' || step == '/') {
            top = pl_combine_vectors(step, stack[--depth], top);
            source = Py_MAX(source, sources[depth]);
        } else if (step == 'm') {
            top = (PlVector){-top.low, -top.high};
        } else {
            return NULL;
        }
        if (source == PL_FROM_INT) return NULL;
        r.step++;
    }
    PlVector result = top;
    return source == PL_FROM_ARRAY && pl_is_quiet_vector(&result) ? pl_box_vector(top, length) : NULL;
}

/* NumPy is looked for only when one of its arrays is among the operands. */
PL_RARE static int finds_numpy(PlProgram r) {
    while (*r.step != ' ') {
        if (*r.step == 'v' || *r.step == 'g') {
            PyObject *object = pl_read_object(&r);
            if (object == NULL) return 0;
            if (pl_is_ndarray(object)) return 1;
        } else if (*r.step++ == '.') {
            r.operand++, r.lookups++;
        }
    }
    return 0;
}

static PyObject *value_of(PlPlan *plan, PlTerm *term) {
    if (term == NULL || !plan->has_worked || fetestexcept(PL_FLOAT_FLAGS)) return NULL;
    if (term->kind == PL_TERM_SCALAR) return pl_new_numpy_scalar(term->type, &term->value);
    return term->kind > PL_TERM_VIEW ? pl_evaluate_term(plan, term) : NULL;
}

PL_APART static PyObject *on_arrays(PlProgram r) {
    PlPlan plan;
    plan.used = plan.has_worked = 0;
    if (fetestexcept(PL_FLOAT_FLAGS)) feclearexcept(PL_FLOAT_FLAGS);
    PyObject *result = value_of(&plan, pl_read_formula(&plan, &r));
    if (result == NULL) PyErr_Clear();
    for (PlTerm *term = plan.terms; term < plan.terms + plan.used; term++) {
        if (term->is_held) pl_drop(term->owner);
    }
    return result;
}

PyObject *pl_formula(PlFrame *fr, PyObject *program, PyObject **operands, Py_ssize_t count, PlFormulaCache *cache) {
    PlProgram start = {.frame = fr, .step = (const char *)((PyASCIIObject *)program + 1), .operand = operands, .cache = cache};
    PyObject *result = NULL;
    if (pl_likely(pl_numpy.array_type != NULL) || finds_numpy(start)) {
        if (!cache->is_large && (result = on_vectors(start)) != NULL) return cache->misses = 0, result;
        result = on_arrays(start);
    }
    if (result == NULL) {
        cache->pause = (1u << cache->misses) - 1;
        cache->misses = Py_MIN(cache->misses + 1, LONGEST_PAUSE);
        return NULL;
    }
    PlNdarray *array = (PlNdarray *)result;
    Py_ssize_t length = 0;
    cache->is_large = Py_TYPE(result) != pl_numpy.array_type || array->dimensions != 1 || !pl_ends_in_vector(array, &length);
    cache->misses = 0;
    return result;
}
