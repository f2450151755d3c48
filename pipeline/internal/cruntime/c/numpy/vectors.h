/* Vectors: arrays of two to four doubles in one dimension, such as points and velocities.

   NumPy takes some hundred nanoseconds to choose a loop and make a result, and a few to add
   three numbers. So arithmetic on vectors is done here, and dead ones wait in pools. */
#ifndef PLEACH_VECTORS_H
#define PLEACH_VECTORS_H

#include <fenv.h>

#include "numpy/numpy.h"

PL_BEGIN_RUNTIME

#define PL_LONGEST_VECTOR 4

typedef double PlPair __attribute__((vector_size(16)));
/* A lane past the length repeats an earlier one, so it raises no flag of its own. A number fills all four. */
typedef struct {
    PlPair low, high;
} PlVector;

/* By length. */
extern PlPool pl_vector_pools[PL_LONGEST_VECTOR + 1];

/* NumPy turns these flags of the processor into warnings or exceptions, as errstate says. */
#define PL_FLOAT_FLAGS (FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID)

PL_FAST int pl_has_float_flags(void) {
#ifdef __SSE2_MATH__
    return (__builtin_ia32_stmxcsr() & PL_FLOAT_FLAGS) != 0;
#else
    return fetestexcept(PL_FLOAT_FLAGS) != 0;
#endif
}

/* Reads `length` doubles that lie side by side. */
PL_FAST PlVector pl_load_vector(const double *items, Py_ssize_t length) {
    return (PlVector){{items[0], items[1]}, {items[length > 2 ? 2 : 0], items[length - 1]}};
}

PL_FAST void pl_store_vector(double *items, Py_ssize_t length, PlVector vector) {
    items[length - 1] = vector.high[1];
    items[length > 2 ? 2 : 0] = vector.high[0];
    memcpy(items, &vector.low, sizeof vector.low);
}

/* Whether an array holds doubles, and its last axis is a vector's. Its length must be *length, which is set if it is 0. */
PL_FAST int pl_ends_in_vector(PlNdarray *array, Py_ssize_t *length) {
    int last = array->dimensions - 1;
    if (array->dtype != pl_numpy.dtypes[PL_NP_FLOAT64] || !(array->flags & PL_NP_ALIGNED) || array->strides[last] != sizeof(double)) return 0;
    if (*length == 0 && array->shape[last] >= 2 && array->shape[last] <= PL_LONGEST_VECTOR) *length = array->shape[last];
    return *length != 0 && array->shape[last] == *length;
}

typedef enum { PL_NO_VECTOR, PL_FROM_INT, PL_FROM_FLOAT, PL_FROM_ARRAY } PlVectorSource;

/* Reads a vector, or a number that goes with one. */
PL_FAST PlVectorSource pl_read_vector(PyObject *object, PlVector *vector, Py_ssize_t *length) {
    PyTypeObject *type = Py_TYPE(object);
    if (type == pl_numpy.array_type) {
        PlNdarray *array = (PlNdarray *)object;
        if (array->dimensions != 1 || !pl_ends_in_vector(array, length)) return PL_NO_VECTOR;
        *vector = pl_load_vector((double *)array->data, *length);
        return PL_FROM_ARRAY;
    }
    int is_int = type == &PyLong_Type && pl_int_is_short(object);
    if (!is_int && type != &PyFloat_Type && type != pl_numpy.dtypes[PL_NP_FLOAT64]->scalar_type) return PL_NO_VECTOR;
    double number = is_int ? (double)pl_short_value(object) : ((PyFloatObject *)object)->ob_fval;
    *vector = (PlVector){{number, number}, {number, number}};
    return is_int ? PL_FROM_INT : PL_FROM_FLOAT;
}

/* The operator is one of + - * and /. */
PL_FAST PlVector pl_combine_vectors(char operator, PlVector a, PlVector b) {
    switch (operator) {
    case '+': return (PlVector){a.low + b.low, a.high + b.high};
    case '-': return (PlVector){a.low - b.low, a.high - b.high};
    case '*': return (PlVector){a.low * b.low, a.high * b.high};
    default: return (PlVector){a.low / b.low, a.high / b.high};
    }
}

/* Whether NumPy would have given this result, and said nothing. The sign of a NaN depends on
   the order of the operands. A flag may be left from earlier work, so it is cleared for next time. */
PL_FAST int pl_is_quiet_vector(PlVector *vector) {
    __asm__ volatile("" : : "m"(*vector)); /* the arithmetic must come before the flags are read */
    if (pl_unlikely(pl_has_float_flags())) return feclearexcept(PL_FLOAT_FLAGS), 0;
    return !isunordered(vector->low[0], vector->low[1]) && !isunordered(vector->high[0], vector->high[1]);
}

/* Gives null, with no exception, for want of memory. */
PL_FAST PyObject *pl_box_vector(PlVector vector, Py_ssize_t length) {
    PlPool *pool = &pl_vector_pools[length];
    PyObject *array = pl_likely(pool->top != NULL) ? pl_pool_take(pool) : pl_new_ndarray(PL_NP_FLOAT64, 1, &length);
    if (array == NULL) return PyErr_Clear(), NULL;
    pl_store_vector((double *)((PlNdarray *)array)->data, length, vector);
    return array;
}

/* Keeps a dead array to be used again, or gives false. */
int pl_keep_dead_array(PyObject *array);
/* pl_new_ndarray, or else such an array that was kept. */
PyObject *pl_array_for_result(PlNumpyType type, int dimensions, const Py_ssize_t *shape);

/* Which operand of an operator may be overwritten with its result. */
enum { PL_IN_PLACE = 1, PL_LEFT_IS_TEMPORARY = 2, PL_RIGHT_IS_TEMPORARY = 4 };

/* Applies one of + - * and / where an operand is an ndarray, or gives PL_DECLINED. */
PyObject *pl_array_operator(char operator, int how, PyObject *a, PyObject *b);

PL_END_RUNTIME
#endif
