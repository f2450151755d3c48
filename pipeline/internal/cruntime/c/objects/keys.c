/* The hash, equality and order of numbers, strs and tuples of them, none of which runs Python code. */
#include "objects/private.h"
#include "objects/keys.h"

PL_APART static int other_scalars_equal(PyObject *a, PyObject *b) {
    if (PyLong_CheckExact(a) && PyLong_CheckExact(b)) {
        Py_ssize_t size = pl_int_size(a);
        return size == pl_int_size(b) && memcmp(pl_int_digits(a), pl_int_digits(b), Py_ABS(size) * sizeof(digit)) == 0;
    }
    if (PyBytes_CheckExact(a) && PyBytes_CheckExact(b)) {
        return Py_SIZE(a) == Py_SIZE(b) && memcmp(PyBytes_AS_STRING(a), PyBytes_AS_STRING(b), Py_SIZE(a)) == 0;
    }
    return pl_is_text(a) && pl_is_text(b) ? pl_texts_equal(a, b) : -1;
}

PL_FAST int scalars_equal(PyObject *a, PyObject *b) {
    if (pl_is_short(a) && pl_is_short(b)) return pl_short_value(a) == pl_short_value(b);
    if (pl_is_ascii(a) && pl_is_ascii(b)) {
        return PL_TEXT_SIZE(a) == PL_TEXT_SIZE(b) && pl_same_bytes(pl_ascii(a), pl_ascii(b), PL_TEXT_SIZE(a));
    }
    return other_scalars_equal(a, b);
}

/* Whether an object is a tuple, or of a subclass that compares as one. */
PL_FAST int compares_as_tuple(PyObject *object) { return PyTuple_Check(object) && Py_TYPE(object)->tp_richcompare == PyTuple_Type.tp_richcompare; }

PL_APART static int tuples_equal(PyObject *a, PyObject *b) {
    for (Py_ssize_t i = 0, count = Py_MIN(Py_SIZE(a), Py_SIZE(b)); i < count; i++) {
        PyObject *left = PL_TUPLE_ITEMS(a)[i], *right = PL_TUPLE_ITEMS(b)[i];
        int equal = left == right ? 1 : scalars_equal(left, right);
        if (equal != 1) return equal;
    }
    return Py_SIZE(a) == Py_SIZE(b);
}

int pl_plain_equal(PyObject *a, PyObject *b) {
    if (!compares_as_tuple(a)) return scalars_equal(a, b);
    return compares_as_tuple(b) ? tuples_equal(a, b) : -1;
}

/* Objects of two different families are never equal, and those of the first only if they are the same. */
typedef enum { UNKNOWN_FAMILY, BY_IDENTITY, TEXTS, INTS, TUPLES } Family;

PL_FAST Family family_of(PyObject *object) {
    if (PyUnicode_CheckExact(object)) return TEXTS;
    if (object == Py_None || Py_TYPE(object)->tp_richcompare == PyBaseObject_Type.tp_richcompare) return BY_IDENTITY;
    return PyLong_CheckExact(object) ? INTS : compares_as_tuple(object) ? TUPLES : UNKNOWN_FAMILY;
}

int pl_peek_equal(PyObject *a, PyObject *b) {
    Family left = family_of(a), right = family_of(b);
    if (left == UNKNOWN_FAMILY || right == UNKNOWN_FAMILY) return PyBytes_CheckExact(a) ? other_scalars_equal(a, b) : -1;
    if (left != right || left == BY_IDENTITY) return a == b;
    return left == TUPLES ? tuples_equal(a, b) : scalars_equal(a, b);
}

PL_APART static Py_hash_t other_scalar_hash(PyObject *key) {
    PyTypeObject *type = Py_TYPE(key);
    int64_t number;
    if (pl_is_text(key)) return type->tp_hash(key);
    if (pl_unbox_int(key, &number)) return pl_int_hash(number);
    if (type->tp_hash == PyBaseObject_Type.tp_hash) return pl_address_hash(key);
    if (type->tp_flags & Py_TPFLAGS_HEAPTYPE && type->tp_hash != PyLong_Type.tp_hash) return pl_hash_by_accessor(key);
    int is_plain = type->tp_hash == PyLong_Type.tp_hash || type == &PyBytes_Type || type == &PyFloat_Type || key == Py_None;
    return is_plain ? type->tp_hash(key) : -1;
}

PL_APART static Py_hash_t tuple_hash(PyObject *key) {
    uint64_t state = PL_TUPLE_HASH_START;
    for (Py_ssize_t i = 0; i < Py_SIZE(key); i++) {
        PyObject *item = PL_TUPLE_ITEMS(key)[i];
        Py_hash_t hash = pl_is_short(item) ? pl_int_hash(pl_short_value(item)) : PyUnicode_CheckExact(item) ? pl_known_hash(item) : -1;
        if (hash == -1 && (hash = other_scalar_hash(item)) == -1) return -1;
        state = pl_tuple_hash_step(state, hash);
    }
    return pl_tuple_hash_end(state, Py_SIZE(key));
}

Py_hash_t pl_plain_hash(PyObject *key) { return PyTuple_Check(key) && Py_TYPE(key)->tp_hash == PyTuple_Type.tp_hash ? tuple_hash(key) : other_scalar_hash(key); }

#define ORDER_OF(x, y) (((x) > (y)) - ((x) < (y)))

PL_APART static int other_scalars_order(PyObject *a, PyObject *b) {
    int64_t m, n;
    double x, y;
    if (pl_unbox_int(a, &m) && pl_unbox_int(b, &n)) return ORDER_OF(m, n);
    if (pl_is_text(a) && pl_is_text(b)) return PyUnicode_Compare(a, b);
    return pl_unbox_mixed(a, &x) && pl_unbox_mixed(b, &y) && !isunordered(x, y) ? ORDER_OF(x, y) : PL_UNORDERED;
}

PL_FAST int scalars_order(PyObject *a, PyObject *b) {
    if (pl_is_short(a) && pl_is_short(b)) return ORDER_OF(pl_short_value(a), pl_short_value(b));
    if (!PyFloat_CheckExact(a) || !PyFloat_CheckExact(b)) return other_scalars_order(a, b);
    double x = PyFloat_AS_DOUBLE(a), y = PyFloat_AS_DOUBLE(b);
    return isunordered(x, y) ? PL_UNORDERED : ORDER_OF(x, y);
}

int pl_plain_order(PyObject *a, PyObject *b) {
    if (!PyTuple_CheckExact(a) || !PyTuple_CheckExact(b)) return scalars_order(a, b);
    for (Py_ssize_t i = 0; i < Py_SIZE(a) && i < Py_SIZE(b); i++) {
        PyObject *left = PL_TUPLE_ITEMS(a)[i], *right = PL_TUPLE_ITEMS(b)[i];
        int order = left == right ? 0 : scalars_order(left, right);
        if (order != 0) return order;
    }
    return ORDER_OF(Py_SIZE(a), Py_SIZE(b));
}
