/* NumPy's scalars, each held as a word or a double and a tag, which is the number of its type.

   A tag is a literal wherever the compiler knows it, and then these functions come to an
   instruction or two. A double holds a float32 exactly, and an int if it is below 2**53.
   Whatever NumPy would warn of fails a guard, so that NumPy itself does the operation. */

#include <float.h>

/* The tags beyond NumPy's own; package dtype has the same. */
enum { PL_NO_TYPE = PL_NP_LONGLONG, PL_PY_INT = PL_NP_TYPES, PL_PY_FLOAT, PL_PY_BOOL };

#define PL_NP_INTS(X)                                                                                     \
    X(PL_NP_INT8, int8_t) X(PL_NP_UINT8, uint8_t) X(PL_NP_INT16, int16_t) X(PL_NP_UINT16, uint16_t) \
    X(PL_NP_INT32, int32_t) X(PL_NP_UINT32, uint32_t)

#define pl_np_is_among(tag, set) ((int)((uint64_t)(set) >> (tag) & 1))
#define pl_np_is_float(tag) pl_np_is_among(tag, 1 << PL_NP_FLOAT32 | 1 << PL_NP_FLOAT64 | 1 << PL_PY_FLOAT)
#define pl_np_is_double(tag) ((tag) == PL_NP_FLOAT64 || (tag) == PL_PY_FLOAT)
#define pl_np_type_of_mixed(whole) ((whole) ? PL_PY_INT : PL_PY_FLOAT)
/* Reads a table of sixteen tags, four bits each. */
#define pl_np_look_up(table, tag) ((int64_t)((uint64_t)(table) >> 4 * (tag) & 15))
#define pl_np_is_version_1() ((int64_t)(pl_numpy.major == 1))
/* Gives its first operand, which is likely to equal the second. A kernel has a copy for when it does. */
#define pl_expected(value, likely) (value)

/* The low bits of an int, as a type keeps them. */
PL_FAST int64_t pl_np_wrap(int64_t n, int64_t tag) {
    switch (tag) {
#define PL_WRAP(name, type) case name: return (type)n;
        PL_NP_INTS(PL_WRAP)
#undef PL_WRAP
    default: return n;
    }
}

PL_FAST int pl_np_fits(int64_t n, int64_t tag) { return tag == PL_NP_UINT64 ? n >= 0 : pl_np_wrap(n, tag) == n; }

/* A number in memory. A uint64 that outgrows a word comes out negative. */
PL_FAST int64_t pl_np_load_int(const void *data, int64_t offset, int64_t tag) {
    if (tag == PL_NP_INT64 || tag == PL_NP_UINT64) return ((const int64_t *)data)[offset];
    switch (tag) {
#define PL_LOAD(name, type) case name: return ((const type *)data)[offset];
        PL_NP_INTS(PL_LOAD)
#undef PL_LOAD
    default: return ((const uint8_t *)data)[offset] != 0;
    }
}

PL_FAST double pl_np_load_float(const void *data, int64_t offset, int64_t tag) {
    if (tag == PL_NP_FLOAT64) return ((const double *)data)[offset];
    if (tag == PL_NP_FLOAT32) return ((const float *)data)[offset];
    int64_t n = pl_np_load_int(data, offset, tag);
    return tag == PL_NP_UINT64 ? (double)(uint64_t)n : (double)n;
}

PL_FAST int pl_np_is_exact(double x, int64_t tag) {
    return tag == PL_NP_FLOAT64 || (tag == PL_NP_FLOAT32 ? !isnan(x) : fabs(x) < PL_EXACT_LIMIT);
}

/* Whether a load lost nothing. Widening a float32 makes a signalling NaN quiet. */
PL_FAST int pl_np_check_load(double x, int64_t tag, const void *data, int64_t offset) {
    return pl_likely(pl_np_is_exact(x, tag)) || (tag == PL_NP_FLOAT32 && ((const uint32_t *)data)[offset] & 1 << 22);
}

/* The number of bits by which an offset is shifted to be in bytes. */
PL_FAST int pl_np_scale(int64_t tag) { return tag == PL_NP_BOOL ? 0 : tag >= PL_NP_FLOAT32 ? (int)(tag - PL_NP_FLOAT32 + 2) : (int)(tag - 1) / 2; }

PL_FAST void pl_np_store_int(void *data, int64_t offset, int64_t tag, int64_t n) {
    switch (pl_np_scale(tag)) {
    case 0: ((uint8_t *)data)[offset] = tag == PL_NP_BOOL ? n != 0 : (uint8_t)n; break;
    case 1: ((uint16_t *)data)[offset] = (uint16_t)n; break;
    case 2: ((uint32_t *)data)[offset] = (uint32_t)n; break;
    default: ((int64_t *)data)[offset] = n;
    }
}

PL_FAST void pl_np_store_float(void *data, int64_t offset, int64_t tag, double x) {
    if (tag == PL_NP_FLOAT64) ((double *)data)[offset] = x;
    else if (tag == PL_NP_FLOAT32) ((float *)data)[offset] = (float)x;
    else pl_np_store_int(data, offset, tag, (int64_t)x);
}

/* Boxing and unboxing. */
PyObject *pl_np_box_int(int64_t n, int64_t tag);
PyObject *pl_np_box_float(double x, int64_t tag);
#define pl_np_ensure_int(n, tag, box) (pl_is_present(box) ? pl_retained(box) : pl_np_box_int(n, tag))
#define pl_np_ensure_float(x, tag, box) (pl_is_present(box) ? pl_retained(box) : pl_np_box_float(x, tag))

/* The tag of an object, or PL_NO_TYPE. */
int64_t pl_np_tag_of(PyObject *object);
#define pl_np_is_scalar(object) (pl_np_tag_of(object) != PL_NO_TYPE)
#define pl_np_type_of(object, set, tag) (*(tag) = pl_np_tag_of(object), pl_np_is_among(*(tag), set))

PL_FAST int pl_np_int_in(PyObject *object, int64_t tag, int64_t *n) {
    if (tag == PL_PY_INT) return pl_unbox_int(object, n);
    *n = tag == PL_PY_BOOL ? object == Py_True : pl_np_load_int(object + 1, 0, tag);
    return tag != PL_NP_UINT64 || *n >= 0;
}

PL_FAST int pl_np_float_in(PyObject *object, int64_t tag, double *x) {
    int64_t n;
    if (!pl_np_is_float(tag)) return pl_np_int_in(object, tag, &n) && fabs(*x = (double)n) < PL_EXACT_LIMIT;
    tag = tag == PL_PY_FLOAT ? PL_NP_FLOAT64 : tag;
    return pl_np_check_load(*x = pl_np_load_float(object + 1, 0, tag), tag, object + 1, 0);
}

/* Arithmetic is done on doubles and then rounded to its type. For a float32 that gives just what
   single precision would, since a double has over twice the digits. An int has no negative zero. */
PL_FAST double pl_np_round(double x, int64_t tag) { return tag == PL_NP_FLOAT32 ? (float)x : pl_np_is_float(tag) ? x : x + 0.0; }

/* What a store or a constructor makes of a number. */
PL_FAST double pl_np_convert(double x, int64_t tag) {
    return pl_np_is_float(tag) ? pl_np_round(x, tag) : tag == PL_NP_BOOL ? x != 0 : trunc(x) + 0.0;
}

/* Whether a result is finite, or an int that its type and a double both hold. */
PL_FAST int pl_np_is_in_range(double x, int64_t tag) {
    if (tag == PL_NP_FLOAT32) return fabsf((float)x) <= FLT_MAX;
    return pl_np_is_float(tag) ? fabs(x) <= DBL_MAX : fabs(x) < PL_EXACT_LIMIT && pl_np_fits((int64_t)x, tag);
}

/* The same, and not so small that it may have underflowed. */
PL_FAST int pl_np_is_normal(double x, int64_t tag) {
    return pl_np_is_in_range(x, tag) && (!pl_np_is_float(tag) || fabs(x) > (tag == PL_NP_FLOAT32 ? FLT_MIN : DBL_MIN));
}

/* Whether NumPy's error state, as it is by default, says nothing of an underflow. */
int pl_np_ignores_underflow(PyThreadState *ts);
/* For a result that is not normal: whether NumPy gives just that, in silence. */
int pl_np_is_quiet(double result, int64_t tag, double a, double b);

/* The guards on a result, which take the operands that it came from. A sum is exact if it is tiny. */
PL_FAST int pl_np_check_sum(double result, int64_t tag, double a, double b) {
    return pl_likely(pl_np_is_in_range(result, tag)) || pl_np_is_quiet(result, tag, a, b);
}

PL_FAST int pl_np_check_product(double result, int64_t tag, double a, double b) {
    return pl_likely(pl_np_is_normal(result, tag)) || (result == 0 && (a == 0 || b == 0)) || pl_np_is_quiet(result, tag, a, b);
}

PL_FAST int pl_np_check_quotient(double result, int64_t tag, double a, double b) {
    return pl_likely(pl_np_is_normal(result, tag)) || (b != 0 && pl_np_is_quiet(result, tag, a, b));
}

/* A conversion to a double changes nothing. */
PL_FAST int pl_np_check_conversion(double result, int64_t tag, double x) {
    return pl_np_is_double(tag) || (tag == PL_NP_BOOL ? !isnan(x) : pl_np_check_product(result, tag, x, x));
}

#define pl_np_divide(a, b) ((a) / (b))
#define pl_np_to_int(x) (fabs(x) < 0x1p63 ? (int64_t)(x) : 0)
#define pl_np_are_ordered(a, b) ((a) < (b) || (a) > (b) || ((a) == (b) && !signbit(a) == !signbit(b)))

/* These give NaN for what they leave to NumPy. */
PL_FAST double pl_np_power(double base, double exponent, int64_t tag) {
    if (tag == PL_NP_FLOAT32) return powf((float)pl_opaque(base), (float)pl_opaque(exponent));
    return exponent == 2 ? pl_float_square(base) : pl_np_is_float(tag) ? pl_float_pow(base, exponent) : NAN;
}

PL_FAST double pl_np_floor_divide(double a, double b, int64_t tag) {
    return tag == PL_NP_FLOAT32 || (a != 0 && !(fabs(a / b) > DBL_MIN)) ? NAN : pl_float_floordiv(a, b);
}

#define pl_np_remainder(a, b, tag) pl_float_mod(a, b)

/* One of NumPy's functions or scalar types, once it has been recognised, and a ufunc's loops for a float32 and a float64. */
typedef struct {
    PyObject *function;
    void (*loops[2])(char **, const Py_ssize_t *, const Py_ssize_t *, void *);
    void *loop_data[2];
} PlUfuncCache;

int pl_np_recognise(PyObject *object, PyObject *name, PlUfuncCache *cache);
#define pl_np_is_function(object, name, cache) (pl_likely((object) == (cache)->function) || pl_np_recognise(object, name, cache))

int pl_np_recognise_type(PyObject *object, int64_t tag);
#define pl_np_is_type(object, tag) \
    (pl_likely(pl_numpy.array_type != NULL) ? (PyObject *)pl_numpy.dtypes[tag]->scalar_type == (object) : pl_np_recognise_type(object, tag))

/* Has a ufunc's own loop work on one number, since it may round otherwise than the C library. */
int pl_np_apply(PyObject *name, double x, int64_t tag, PlUfuncCache *cache, double *result);

#define pl_np_sqrt sqrt
#define pl_np_floor floor
#define pl_np_ceil ceil
#define pl_np_trunc trunc
#define pl_np_rint nearbyint
