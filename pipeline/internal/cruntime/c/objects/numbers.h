/* Numbers, truth and the operators. */

PL_FAST int pl_is(PyObject *a, PyObject *b) { return a == b; }

/* The result is borrowed. */
PL_FAST PyObject *pl_bool(int truth) { return truth ? Py_True : Py_False; }

/* Whether an object is an exact int of at most one digit. */
PL_FAST int pl_is_short(PyObject *object) { return PyLong_CheckExact(object) && pl_int_is_short(object); }

/* Whether an object is an exact int, float or str, whose operators run no Python code. */
PL_FAST int pl_is_atom(PyObject *object) { return PyLong_CheckExact(object) || PyFloat_CheckExact(object) || PyUnicode_CheckExact(object); }

PL_FAST int pl_are_atoms(PyObject *a, PyObject *b) { return pl_is_atom(a) && pl_is_atom(b); }

/* The value of an int of several digits. `fits` is 0 if 64 bits cannot hold it. */
typedef struct {
    int64_t value;
    int fits;
} PlWideInt;
__attribute__((pure)) PlWideInt pl_wide_value(PyObject *number);

/* Reads an exact int that fits in 64 bits, or returns 0. */
PL_FAST int pl_unbox_int(PyObject *object, int64_t *value) {
    if (pl_unlikely(!PyLong_CheckExact(object))) return 0;
    if (pl_likely(pl_int_is_short(object))) {
        *value = pl_short_value(object);
        return 1;
    }
    PlWideInt wide = pl_wide_value(object);
    *value = wide.value;
    return wide.fits;
}

int pl_truth(PyObject *object);
/* The same, or -1 if telling would run code. */
int pl_peek_truth(PyObject *object);

#define PL_ARITHMETIC(X)                                                                                   \
    X(add, ADD) X(sub, SUB) X(mul, MUL) X(matmul, MATMUL) X(truediv, TRUEDIV) X(floordiv, FLOORDIV)        \
    X(mod, MOD) X(pow, POW) X(lshift, LSHIFT) X(rshift, RSHIFT) X(and, AND) X(or, OR) X(xor, XOR)

#define PL_COMPARISONS(X) X(lt, LT, <) X(le, LE, <=) X(eq, EQ, ==) X(ne, NE, !=) X(gt, GT, >) X(ge, GE, >=)

#define PL_DECLARE_ARITHMETIC(name, NAME)            \
    PyObject *pl_##name(PyObject *a, PyObject *b); \
    PyObject *pl_inplace_##name(PyObject *a, PyObject *b);
PL_ARITHMETIC(PL_DECLARE_ARITHMETIC)

/* These are told which operands are not used again, and so may be overwritten; see numpy/vectors.h. */
#define PL_BASIC_ARITHMETIC(X) X(add, ADD) X(sub, SUB) X(mul, MUL) X(truediv, TRUEDIV)
#define PL_DECLARE_ON_TEMPORARY(name, NAME) PyObject *pl_##name##_temporary(PyObject *a, PyObject *b, int which);
PL_BASIC_ARITHMETIC(PL_DECLARE_ON_TEMPORARY)

#define PL_DECLARE_COMPARISON(name, NAME, operator) \
    PyObject *pl_##name(PyObject *a, PyObject *b);  \
    int pl_test_##name(PyObject *a, PyObject *b);
PL_COMPARISONS(PL_DECLARE_COMPARISON)

/* pl_test_eq, or -1 if telling would run code. */
int pl_peek_equality(PyObject *a, PyObject *b);

PyObject *pl_neg(PyObject *operand);
PyObject *pl_pos(PyObject *operand);
PyObject *pl_invert(PyObject *operand);

/* What is lost when a + b is rounded to `sum`. */
PL_FAST double pl_rounding_error(double a, double b, double sum) { return fabs(a) >= fabs(b) ? (a - sum) + b : (b - sum) + a; }
PL_FAST double pl_corrected(double sum, double correction) { return correction != 0 && isfinite(correction) ? sum + correction : sum; }

/* The steps of sum() from Python 3.12 on; see sums.c. */
int pl_sum_step(PyObject *total, PyObject *correction, PyObject *item, PyObject **out);
PyObject *pl_sum_end(PyObject *total, PyObject *correction);

/* A wide int is from 0 up to 2**128, and is held as two words. */
typedef unsigned __int128 PlUnsigned;
PL_FAST PlUnsigned pl_wide_remainder(PlUnsigned a, PlUnsigned b) { return (a | b) >> 64 == 0 ? (uint64_t)a % (uint64_t)b : a % b; }

#define PL_COMPLEX(re, im) ((Py_complex){re, im})
PyObject *pl_new_complex(double real, double imag);

PL_FAST int pl_unbox_float(PyObject *object, double *value) {
    if (pl_unlikely(!PyFloat_CheckExact(object))) return 0;
    *value = ((PyFloatObject *)object)->ob_fval;
    return 1;
}

#define PL_EXACT_LIMIT 0x1p53

PL_FAST int pl_unbox_mixed(PyObject *object, double *value) {
    if (PyFloat_CheckExact(object)) return pl_unbox_float(object, value);
    int64_t whole;
    if (!pl_unbox_int(object, &whole)) return 0;
    *value = (double)whole;
    return fabs(*value) < PL_EXACT_LIMIT;
}
