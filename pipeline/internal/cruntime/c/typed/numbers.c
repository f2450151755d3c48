/* The longer operations on unboxed numbers. */
#include "typed/typed.h"
#include "objects/private.h"

double pl_float_mod(double a, double b) {
    double rest = fmod(a, b);
    if (rest == 0) return copysign(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

double pl_float_floordiv(double a, double b) {
    double rest = fmod(a, b), quotient = (a - rest) / b;
    if (rest != 0 && (rest < 0) != (b < 0)) quotient -= 1;
    if (quotient == 0) return copysign(0, a / b);
    /* The division may have left it a little off a whole number. */
    double below = floor(quotient);
    return quotient - below > 0.5 ? below + 1 : below;
}

double pl_float_pow(double base, double exponent) {
    return isfinite(base) && isfinite(exponent) ? pow(base, exponent) : NAN;
}

int64_t pl_int_gcd(int64_t a, int64_t b) {
    uint64_t x = a < 0 ? -(uint64_t)a : (uint64_t)a, y = b < 0 ? -(uint64_t)b : (uint64_t)b;
    if (x == 0 || y == 0) return (int64_t)(x | y);
    int twos = __builtin_ctzll(x | y);
    for (x >>= __builtin_ctzll(x); y != 0;) {
        y >>= __builtin_ctzll(y);
        uint64_t smaller = Py_MIN(x, y);
        y = Py_MAX(x, y) - smaller;
        x = smaller;
    }
    return (int64_t)(x << twos);
}

int64_t pl_int_isqrt(int64_t value) {
    uint64_t root = (uint64_t)sqrt((double)value);
    while (root * root > (uint64_t)value) root--;
    while ((root + 1) * (root + 1) <= (uint64_t)value) root++;
    return (int64_t)root;
}

int pl_recognise_math(PyObject *object, PyObject *name, PlMathCache *cache) {
    if (cache->function != NULL || !PyCFunction_CheckExact(object)) return 0;
    PyCFunctionObject *function = (PyCFunctionObject *)object;
    if (function->m_self == NULL || !PyModule_CheckExact(function->m_self)) return 0;
    PyModuleDef *home = PyModule_GetDef(function->m_self);
    if (home == NULL || PyUnicode_CompareWithASCIIString(name, function->m_ml->ml_name) != 0) return 0;
    /* From 3.15 the functions of ints come from a module of their own. */
    static const char *const homes[] = {"math", "math.integer", "_math_integer"};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(homes); i++) {
        if (strcmp(home->m_name, homes[i]) == 0) cache->function = pl_retained(object);
    }
    return cache->function != NULL;
}

PL_FAST int overwrite_with(PyObject **place, PyObject *box) {
    /* The general version tries again, and raises if there is still no memory. */
    if (pl_unlikely(box == NULL)) return PyErr_Clear(), 0;
    pl_overwrite(place, box);
    return 1;
}

int pl_overwrite_leaf_with_float(PyObject **place, double value) {
    return (*place == NULL || pl_is_leaf(*place)) && overwrite_with(place, pl_box_float(value));
}

int pl_overwrite_leaf_with_int(PyObject **place, int64_t value) {
    return (*place == NULL || pl_is_leaf(*place)) && overwrite_with(place, pl_box_int(value));
}

PyObject *pl_replace_leaf_global(PyObject *globals, PyObject *name, PyObject *box, PlGlobalCache *cache) {
    if (box == NULL) return PyErr_Clear(), NULL;
    int is_cached = cache->key == pl_global_key(globals, PL_IN_GLOBALS);
    PyObject **place = is_cached ? pl_cached_place(globals, cache) : pl_dict_find(globals, name);
    /* A dict that is watched declines, since its watcher may run anything. */
    if (place == PL_UNSURE || (place != NULL && !pl_is_leaf(*place)) || !pl_globals_begin_number_store(globals)) return pl_drop(box), NULL;
    if (place != NULL) {
        pl_overwrite(place, box);
        if (!is_cached) pl_find_global(globals, globals, name, cache);
        return box;
    }
    int status = PyDict_SetItem(globals, name, box);
    pl_drop(box);
    return status < 0 ? (PyErr_Clear(), NULL) : box;
}

PyObject *pl_new_wide(int64_t low, int64_t high) { return high == 0 && low >= 0 ? pl_new_int(low) : pl_box_magnitude(PL_WIDE(low, high), 0); }

PlWideInt pl_low_word(PyObject *number) {
    Py_ssize_t size = pl_int_size(number), count = Py_ABS(size);
    digit *digits = pl_int_digits(number);
    uint64_t low = count > 0 ? digits[0] : 0;
    if (count > 1) low |= (uint64_t)digits[1] << PyLong_SHIFT;
    if (count > 2) low |= (uint64_t)digits[2] << 2 * PyLong_SHIFT;
    int fits = size >= 0 && (size < 3 || (size == 3 && digits[2] >> (64 - 2 * PyLong_SHIFT) == 0));
    return (PlWideInt){(int64_t)(size < 0 ? -low : low), fits};
}

Py_complex pl_complex_quotient(Py_complex a, Py_complex b) {
    return b.real == 0 && b.imag == 0 ? PL_COMPLEX(NAN, NAN) : _Py_c_quot(a, b);
}

int pl_test_against_int(PyObject *object, int64_t number, int operator, int is_number_first) {
    static int (*const tests[])(PyObject *, PyObject *) = {pl_test_lt, pl_test_le, pl_test_eq, pl_test_ne, pl_test_gt, pl_test_ge};
    PyObject *box = pl_box_int(number);
    int truth = box == NULL ? -1 : is_number_first ? tests[operator](box, object) : tests[operator](object, box);
    pl_xrelease(box);
    return truth;
}
