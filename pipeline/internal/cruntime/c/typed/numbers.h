/* Arithmetic on unboxed ints and floats, with Python's results.

   A mixed number is a double and a flag, `whole`, which says that it stands for
   an int. Such an int is small enough for the double to be exact. */

/* A macro, so that comparing a variable with itself draws no warning. */
#define PL_COMPARE(a, operator, b) ((a) operator(b))

PL_FAST int pl_is_present(const void *pointer) { return pointer != NULL; }
PL_FAST int pl_is_whole(PyObject *box) { return box != NULL && PyLong_CheckExact(box); }

PL_FAST int pl_unbox_bool(PyObject *object, int *value) {
    *value = object == Py_True;
    return PyBool_Check(object);
}

PL_FAST PyObject *pl_box_mixed(double value, int whole) {
    return whole ? pl_new_int((int64_t)value) : pl_box_float(value);
}

/* Checks the double that an operation on mixed numbers gave. An int has no negative zero. */
PL_FAST int pl_settle_mixed(double value, int whole, double *result) {
    *result = whole ? value + 0.0 : value;
    return !whole || fabs(value) < PL_EXACT_LIMIT;
}

/* Most processors divide 32 bits much faster than 64. */
PL_FAST int pl_is_short_division(int64_t a, int64_t b) {
    return !__builtin_constant_p(b) && (uint64_t)(a | b) >> 32 == 0;
}

/* These two take a dividend that is not negative and a positive divisor. */
PL_FAST int64_t pl_quotient(int64_t a, int64_t b) {
    return pl_is_short_division(a, b) ? (uint32_t)a / (uint32_t)b : (int64_t)((uint64_t)a / (uint64_t)b);
}

PL_FAST int64_t pl_remainder(int64_t a, int64_t b) {
    return pl_is_short_division(a, b) ? (uint32_t)a % (uint32_t)b : (int64_t)((uint64_t)a % (uint64_t)b);
}

PL_FAST int pl_int_floordiv(int64_t a, int64_t b, int64_t *result) {
    if (pl_likely(a >= 0 && b > 0)) {
        *result = pl_quotient(a, b);
        return 1;
    }
    if (b == 0 || a == INT64_MIN) return 0;
    *result = a / b - (a % b != 0 && (a ^ b) < 0);
    return 1;
}

PL_FAST int pl_int_mod(int64_t a, int64_t b, int64_t *result) {
    if (pl_likely(a >= 0 && b > 0)) {
        *result = pl_remainder(a, b);
        return 1;
    }
    if (b == 0 || a == INT64_MIN) return 0;
    int64_t rest = a % b;
    *result = rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
    return 1;
}

PL_FAST int pl_int_lshift(int64_t a, int64_t count, int64_t *result) {
    if ((uint64_t)count > 62) return 0;
    *result = (int64_t)((uint64_t)a << count);
    return *result >> count == a;
}

PL_FAST int pl_int_rshift(int64_t a, int64_t count, int64_t *result) {
    *result = a >> ((uint64_t)count > 63 ? 63 : count);
    return count >= 0;
}

PL_FAST int pl_int_pow(int64_t base, int64_t exponent, int64_t *result) {
    if (exponent < 0) return 0;
    int64_t power = exponent & 1 ? base : 1;
    while ((exponent >>= 1) != 0) {
        if (__builtin_mul_overflow(base, base, &base)) return 0;
        if (exponent & 1 && __builtin_mul_overflow(power, base, &power)) return 0;
    }
    *result = power;
    return 1;
}

/* Takes a double that is a whole number, or one to be cut towards zero. */
PL_FAST int pl_float_to_int(double value, int64_t *result) {
    if (!(fabs(value) < 0x1p63)) return 0;
    *result = (int64_t)value;
    return 1;
}

PL_FAST int pl_float_floor(double value, int64_t *result) {
    if (!pl_float_to_int(value, result)) return 0;
    *result -= (double)*result > value;
    return 1;
}

PL_FAST int pl_float_ceil(double value, int64_t *result) {
    if (!pl_float_to_int(value, result)) return 0;
    *result += (double)*result < value;
    return 1;
}

/* Hides a value from the C compiler, whose own arithmetic may round otherwise than the library's. */
PL_FAST double pl_opaque(double value) {
    if (!__builtin_constant_p(value)) return value;
    volatile double hidden = value;
    return hidden;
}

/* Hides any value from the C compiler, which takes no care of the sign of a NaN when it moves a negation. */
PL_FAST double pl_hidden(double value) {
#if defined(__x86_64__)
    __asm__("" : "+x"(value));
#elif defined(__aarch64__)
    __asm__("" : "+w"(value));
#else
    __asm__("" : "+m"(value));
#endif
    return value;
}

PL_FAST double pl_float_neg(double value) { return pl_hidden(-pl_hidden(value)); }

/* The guard on what a function of the C library gave: CPython checks any other result for errors. */
PL_FAST int pl_finite(double value, double *result) {
    *result = value;
    return isfinite(value);
}

/* These give NaN for what they leave to CPython. */
__attribute__((const)) double pl_float_mod(double a, double b);
__attribute__((const)) double pl_float_floordiv(double a, double b);
__attribute__((const)) double pl_float_pow(double base, double exponent);

/* x ** 2. That is pow(), which may differ from x * x when the exact square is
   near the middle between two doubles. glibc's is within 0.55 of a step. */
PL_FAST double pl_float_square(double x) {
#ifdef __GLIBC__
    double square = x * x, scaled = x * 0x1.0000002p27, high = scaled - (scaled - x), low = x - high;
    double error = ((high * high - square) + 2 * high * low) + low * low;
    if (pl_likely(square > 0x1p-900 && square + error * 1.125 == square)) return square;
#endif
    return pl_float_pow(x, 2);
}

__attribute__((const)) int64_t pl_int_gcd(int64_t a, int64_t b);
__attribute__((const)) int64_t pl_int_isqrt(int64_t value);

/* A function of the math module, once it has been recognised. */
typedef struct {
    PyObject *function;
} PlMathCache;

int pl_recognise_math(PyObject *object, PyObject *name, PlMathCache *cache);

PL_FAST int pl_is_math(PyObject *object, PyObject *name, PlMathCache *cache) {
    return pl_likely(object == cache->function) || pl_recognise_math(object, name, cache);
}

#define PL_WIDE(low, high) ((PlUnsigned)(uint64_t)(high) << 64 | (uint64_t)(low))

PyObject *pl_new_wide(int64_t low, int64_t high);
/* An exact int modulo 2**64. `fits` says that it lost nothing. */
__attribute__((pure)) PlWideInt pl_low_word(PyObject *number);

/* Reads an exact int from 0 up to 2**64, or with `wraps` the low bits of any. */
PL_FAST int pl_unbox_word(PyObject *object, int wraps, int64_t *word) {
    if (pl_unlikely(!PyLong_CheckExact(object))) return 0;
    PlWideInt low = pl_low_word(object);
    *word = low.value;
    return wraps || low.fits;
}

PL_FAST PlUnsigned pl_wide_quotient(PlUnsigned a, PlUnsigned b) { return (a | b) >> 64 == 0 ? (uint64_t)a / (uint64_t)b : a / b; }

/* Gives NaN for a division by zero. */
__attribute__((const)) Py_complex pl_complex_quotient(Py_complex a, Py_complex b);

/* Where a processor can fuse a product with a sum, only CPython's own code rounds as it does. */
PL_FAST Py_complex pl_complex_product(Py_complex a, Py_complex b) {
#ifdef __x86_64__
    return PL_COMPLEX(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real);
#else
    return _Py_c_prod(a, b);
#endif
}
