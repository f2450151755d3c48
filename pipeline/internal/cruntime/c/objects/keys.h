/* Hashing and comparing the keys of dicts and sets, where that runs no Python code. */
#include "objects/private.h"

/* An object, or else what typed code has not made: an int, or a tuple of `count` of them. */
typedef struct {
    int count;
    PyObject *object;
    int64_t numbers[3];
} PlKey;

PL_FAST PlKey pl_object_key(PyObject *object) { return (PlKey){0, object, {0}}; }

PL_FAST Py_hash_t pl_int_hash(int64_t value) {
    const int64_t modulus = (INT64_C(1) << 61) - 1;
    if (pl_unlikely(value >= modulus || value <= -modulus)) value %= modulus;
    return value == -1 ? -2 : value;
}

PL_FAST Py_hash_t pl_numbers_hash(PlKey key) {
    if (key.count == 1) return pl_int_hash(key.numbers[0]);
    uint64_t state = PL_TUPLE_HASH_START;
#pragma GCC unroll 3
    for (int i = 0; i < key.count; i++) state = pl_tuple_hash_step(state, pl_int_hash(key.numbers[i]));
    return pl_tuple_hash_end(state, key.count);
}

/* pl_plain_hash, inline for the commonest keys. */
PL_FAST Py_hash_t pl_quick_hash(PyObject *key) {
    if (PyUnicode_CheckExact(key) && pl_likely(pl_known_hash(key) != -1)) return pl_known_hash(key);
    return pl_is_short(key) ? pl_int_hash(pl_short_value(key)) : pl_plain_hash(key);
}

PL_FAST int pl_matches_number(PyObject *stored, int64_t number) {
    int64_t value;
    return pl_likely(pl_unbox_int(stored, &value)) ? value == number : PyLong_CheckExact(stored) ? 0 : -1;
}

/* Compares two keys that have the same hash, as pl_plain_equal does. */
PL_FAST int pl_matches_key(PyObject *stored, PlKey key) {
    if (key.count == 0) {
        if (stored == key.object) return 1;
        if (pl_is_short(stored) && pl_is_short(key.object)) return pl_short_value(stored) == pl_short_value(key.object);
        return pl_plain_equal(stored, key.object);
    }
    if (key.count == 1) return pl_matches_number(stored, key.numbers[0]);
    if (pl_unlikely(!PyTuple_CheckExact(stored) || Py_SIZE(stored) != key.count)) return -1;
#pragma GCC unroll 3
    for (int i = 0; i < key.count; i++) {
        int equal = pl_matches_number(PL_TUPLE_ITEMS(stored)[i], key.numbers[i]);
        if (pl_unlikely(equal != 1)) return equal;
    }
    return 1;
}
