/* The typed forms of builtins and library functions, on unboxed numbers. The table of
   builtins names each. One that is guarded gives 0 to have CPython's own function called. */

#define pl_round_to_int(x, result) pl_float_to_int(nearbyint(x), result)

#define pl_int_bit_length(n) ((n) == 0 ? 0 : 64 - __builtin_clzll((n) < 0 ? -(uint64_t)(n) : (uint64_t)(n)))
#define pl_int_bit_count(n) __builtin_popcountll((n) < 0 ? -(uint64_t)(n) : (uint64_t)(n))

#define pl_math_sqrt(x, root) ((x) >= 0 && (*(root) = sqrt(x), 1))
#define pl_math_atan2(y, x, angle) (isfinite((y) + (x)) && pl_finite(atan2(pl_opaque(y), x), angle))
#define pl_math_pow pl_checked_float_pow
#define pl_math_fabs fabs
#define pl_math_copysign copysign
#define pl_math_isnan(x) (isnan(x) != 0)
#define pl_math_isinf(x) (isinf(x) != 0)
#define pl_math_isfinite(x) (isfinite(x) != 0)

#define PL_FROM_LIBM(name) \
    PL_FAST int pl_math_##name(double x, double *result) { return pl_finite(name(pl_opaque(x)), result); }
PL_FROM_LIBM(exp) PL_FROM_LIBM(expm1) PL_FROM_LIBM(log) PL_FROM_LIBM(log2) PL_FROM_LIBM(log10)
PL_FROM_LIBM(sin) PL_FROM_LIBM(cos) PL_FROM_LIBM(tan) PL_FROM_LIBM(asin) PL_FROM_LIBM(acos) PL_FROM_LIBM(atan)
PL_FROM_LIBM(sinh) PL_FROM_LIBM(cosh) PL_FROM_LIBM(tanh)
