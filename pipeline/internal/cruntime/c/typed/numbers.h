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

PL_FAST int pl_checked_floordiv(int64_t a, int64_t b, int64_t *result) {
    if (pl_likely(a >= 0 && b > 0)) {
        *result = pl_quotient(a, b);
        return 1;
    }
    if (b == 0 || a == INT64_MIN) return 0;
    *result = a / b - (a % b != 0 && (a ^ b) < 0);
    return 1;
}

PL_FAST int pl_checked_mod(int64_t a, int64_t b, int64_t *result) {
    if (pl_likely(a >= 0 && b > 0)) {
        *result = pl_remainder(a, b);
        return 1;
    }
    if (b == 0 || a == INT64_MIN) return 0;
    int64_t rest = a % b;
    *result = rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
    return 1;
}

PL_FAST int pl_checked_lshift(int64_t a, int64_t count, int64_t *result) {
    if ((uint64_t)count > 62) return 0;
    *result = (int64_t)((uint64_t)a << count);
    return *result >> count == a;
}

PL_FAST int pl_checked_rshift(int64_t a, int64_t count, int64_t *result) {
    *result = a >> ((uint64_t)count > 63 ? 63 : count);
    return count >= 0;
}

PL_FAST int pl_checked_pow(int64_t base, int64_t exponent, int64_t *result) {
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

/* The primitives that are one expression. They are macros, which cost the C compiler less than inline functions. */
#define pl_require_within(n, low, high) ((n) >= (low) && (n) <= (high))
#define pl_require_not_nan(x) (!isnan(x))
#define pl_bool_to_int(truth) (truth)
#define pl_to_float(n) ((double)(n))
#define pl_is_non_zero(number) PL_COMPARE(number, !=, 0)
#define pl_choose_int(test, yes, no) ((test) ? (yes) : (no))
#define pl_choose_float pl_choose_int
#define pl_choose_bool pl_choose_int

#define pl_is_lt(a, b) PL_COMPARE(a, <, b)
#define pl_is_le(a, b) PL_COMPARE(a, <=, b)
#define pl_is_eq(a, b) PL_COMPARE(a, ==, b)
#define pl_is_ne(a, b) PL_COMPARE(a, !=, b)
#define pl_is_gt(a, b) PL_COMPARE(a, >, b)
#define pl_is_ge(a, b) PL_COMPARE(a, >=, b)

/* These settle a number that is `raw` unless it has a box, which may then be anything. */
#define pl_confirm_int(box, raw, result) (pl_is_present(box) ? pl_unbox_int(box, result) : (*(result) = (raw), 1))
#define pl_confirm_float(box, raw, result) (pl_is_present(box) ? pl_unbox_float(box, result) : (*(result) = (raw), 1))
#define pl_confirm_mixed(box, raw, result) (pl_is_present(box) ? pl_unbox_mixed(box, result) : (*(result) = (raw), 1))

#define pl_new_int_hot pl_box_int
#define pl_new_float_hot pl_box_float
#define pl_box_char(code) pl_char((Py_UCS4)(code))
#define pl_ensure_int(raw, box) (pl_is_present(box) ? pl_retained(box) : pl_box_int(raw))
#define pl_ensure_float(raw, box) (pl_is_present(box) ? pl_retained(box) : pl_box_float(raw))
#define pl_ensure_mixed(raw, whole, box) (pl_is_present(box) ? pl_retained(box) : pl_box_mixed(raw, whole))
#define pl_ensure_char(code, box) (pl_is_present(box) ? pl_retained(box) : pl_box_char(code))

/* For ints whose bounds leave nothing to check. */
#define pl_safe_add(a, b) ((a) + (b))
#define pl_safe_sub(a, b) ((a) - (b))
#define pl_safe_mul(a, b) ((a) * (b))
#define pl_safe_floordiv pl_quotient
#define pl_safe_mod pl_remainder
#define pl_safe_lshift(a, b) ((int64_t)((uint64_t)(a) << (b)))
#define pl_safe_rshift(a, b) ((a) >> (b))
#define pl_safe_and(a, b) ((a) & (b))
#define pl_safe_or(a, b) ((a) | (b))
#define pl_safe_xor(a, b) ((a) ^ (b))
#define pl_bool_and pl_safe_and
#define pl_bool_or pl_safe_or
#define pl_bool_xor pl_safe_xor

#define pl_checked_add(a, b, result) (!__builtin_add_overflow(a, b, result))
#define pl_checked_sub(a, b, result) (!__builtin_sub_overflow(a, b, result))
#define pl_checked_mul(a, b, result) (!__builtin_mul_overflow(a, b, result))
/* Dividing by the constant that `b` is likely to be spares the processor a division. */
#define pl_likely_floordiv(a, b, constant, result) \
    (pl_likely((b) == (constant)) ? pl_checked_floordiv(a, constant, result) : pl_checked_floordiv(a, b, result))
#define pl_likely_mod(a, b, constant, result) (pl_likely((b) == (constant)) ? pl_checked_mod(a, constant, result) : pl_checked_mod(a, b, result))

#define pl_float_add pl_safe_add
#define pl_float_sub pl_safe_sub
#define pl_float_mul pl_safe_mul
#define pl_checked_float_truediv(a, b, result) ((b) != 0 && (*(result) = (a) / (b), 1))
#define pl_checked_float_floordiv(a, b, result) pl_finite(pl_float_floordiv(a, b), result)
#define pl_checked_float_mod(a, b, result) pl_finite(pl_float_mod(a, b), result)
#define pl_checked_float_pow(a, b, result) pl_finite(pl_float_pow(a, b), result)
#define pl_checked_float_square(x, result) pl_finite(pl_float_square(x), result)

PL_FAST int pl_mixed_floordiv(double a, double b, int whole, double *result) {
    int64_t quotient;
    if (!whole) return pl_checked_float_floordiv(a, b, result);
    return pl_checked_floordiv((int64_t)a, (int64_t)b, &quotient) && (*result = (double)quotient, 1);
}

PL_FAST int pl_mixed_mod(double a, double b, int whole, double *result) {
    int64_t rest;
    if (!whole) return pl_checked_float_mod(a, b, result);
    return pl_checked_mod((int64_t)a, (int64_t)b, &rest) && (*result = (double)rest, 1);
}

/* sum() corrects nothing at its first float. */
#define pl_add_rounding_error(correction, total, item, sum, was_int) \
    ((was_int) ? (correction) : (correction) + pl_rounding_error(total, item, sum))

/* An operator on wide ints gives its low word, its high word and its guard. The C compiler computes it once. */
#define PL_WIDE_OPERATOR(name, result, is_valid)                                                                      \
    PL_FAST PlUnsigned pl_whole_##name(PlUnsigned a, PlUnsigned b) { return result; }                                 \
    PL_FAST int pl_is_valid_##name(PlUnsigned a, PlUnsigned b) { return is_valid; }                                   \
    PL_FAST int64_t pl_low_##name(int64_t a, int64_t a_high, int64_t b, int64_t b_high) {                             \
        return (int64_t)pl_whole_##name(PL_WIDE(a, a_high), PL_WIDE(b, b_high));                                      \
    }                                                                                                                 \
    PL_FAST int64_t pl_high_##name(int64_t a, int64_t a_high, int64_t b, int64_t b_high) {                            \
        return (int64_t)(pl_whole_##name(PL_WIDE(a, a_high), PL_WIDE(b, b_high)) >> 64);                              \
    }                                                                                                                 \
    PL_FAST int pl_check_wide_##name(int64_t a, int64_t a_high, int64_t b, int64_t b_high) {                          \
        return pl_is_valid_##name(PL_WIDE(a, a_high), PL_WIDE(b, b_high));                                            \
    }
PL_WIDE_OPERATOR(add, a + b, !__builtin_add_overflow(a, b, &(PlUnsigned){0}))
PL_WIDE_OPERATOR(mul, a * b, !__builtin_mul_overflow(a, b, &(PlUnsigned){0}))
PL_WIDE_OPERATOR(floordiv, pl_wide_quotient(a, b), b != 0)
PL_WIDE_OPERATOR(mod, pl_wide_remainder(a, b), b != 0)
PL_WIDE_OPERATOR(lshift, a << (int)(b & 127), b < 128 && a << (int)(b & 127) >> (int)(b & 127) == a)
PL_WIDE_OPERATOR(rshift, a >> (int)(b & 127), b < 128)
PL_WIDE_OPERATOR(and, a & b, 1)
PL_WIDE_OPERATOR(or, a | b, 1)
PL_WIDE_OPERATOR(xor, a ^ b, 1)

/* Gives -1, 0 or 1. */
PL_FAST int64_t pl_compare_wides(int64_t a, int64_t a_high, int64_t b, int64_t b_high) {
    return (PL_WIDE(a, a_high) > PL_WIDE(b, b_high)) - (PL_WIDE(a, a_high) < PL_WIDE(b, b_high));
}

#define pl_require_complex PyComplex_CheckExact
#define pl_require_finite(re, im) isfinite((re) + (im))
#define pl_complex_abs(re, im, result) pl_finite(hypot(pl_opaque(re), im), result)
#define pl_real_part(object) (((PyComplexObject *)(object))->cval.real)
#define pl_imaginary_part(object) (((PyComplexObject *)(object))->cval.imag)
#define pl_real_product(a, b, c, d) pl_complex_product(PL_COMPLEX(a, b), PL_COMPLEX(c, d)).real
#define pl_imaginary_product(a, b, c, d) pl_complex_product(PL_COMPLEX(a, b), PL_COMPLEX(c, d)).imag
#define pl_real_quotient(a, b, c, d) pl_complex_quotient(PL_COMPLEX(a, b), PL_COMPLEX(c, d)).real
#define pl_imaginary_quotient(a, b, c, d) pl_complex_quotient(PL_COMPLEX(a, b), PL_COMPLEX(c, d)).imag

/* Compares any object with an int that has no box. The operator is one of Py_LT to Py_GE. */
int pl_test_against_int(PyObject *object, int64_t number, int operator, int is_number_first);

PL_FAST int pl_test_against_int_quick(PyObject *object, int64_t number, int operator, int is_number_first, int *truth) {
    if (pl_unlikely(!pl_is_short(object))) return 0;
    int64_t a = is_number_first ? number : pl_short_value(object), b = is_number_first ? pl_short_value(object) : number;
    *truth = operator == Py_LT ? a < b : operator == Py_LE ? a <= b : operator == Py_EQ ? a == b : operator == Py_NE ? a != b : operator == Py_GT ? a > b : a >= b;
    return 1;
}
