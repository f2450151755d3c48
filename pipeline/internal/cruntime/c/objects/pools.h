/* The pools of the commonest objects, and the functions that make such objects; see core/refcount.h. */

/* Tuples and ASCII strs shorter than these are pooled, by length. */
#define PL_POOLED_TUPLES 9
#define PL_POOLED_TEXTS 48
/* So are the matches of patterns with fewer groups, and the items of lists, up to this many. */
#define PL_POOLED_MATCHES 16
#define PL_POOLED_ITEMS 32

extern struct PlPools {
    PlPool functions, ints, long_ints, floats, complexes, lists, methods, native_methods, class_aware_methods, cells, list_iterators, tuple_iterators, ascii_iterators, dicts;
    PlPool item_arrays[PL_POOLED_ITEMS / 2 + 1]; /* of lists, by pairs of items; they are not objects */
    PlPool keys[2]; /* of the smallest size, by kind; they are not objects */
    PlPool tuples[PL_POOLED_TUPLES], texts[PL_POOLED_TEXTS], matches[PL_POOLED_MATCHES];
} pl_pools;

/* pl_box_int and pl_box_float, out of line. */
PyObject *pl_new_int(int64_t value);
PyObject *pl_new_float(double value);

/* CPython drops the leading zeros of a result without shrinking its block, which may be huge. So an int
   is pooled only if the digit after its last is not zero, and ints from the pool have this there. */
#define PL_SPARE_DIGIT 1

PL_FAST PyObject *pl_box_int(int64_t value) {
    uint64_t small = (uint64_t)value + _PY_NSMALLNEGINTS;
    if (small < _PY_NSMALLNEGINTS + _PY_NSMALLPOSINTS) return pl_retained((PyObject *)&pl_small_ints[small]);
    if (pl_unlikely((uint64_t)value > PyLong_MASK || pl_pools.ints.top == NULL)) return pl_new_int(value);
    PyObject *number = pl_pool_take(&pl_pools.ints);
    pl_int_set_size(number, 0, 1);
    pl_int_digits(number)[0] = (digit)value;
    pl_int_digits(number)[1] = PL_SPARE_DIGIT;
    return number;
}

PL_FAST PyObject *pl_box_float(double value) {
    if (pl_unlikely(pl_pools.floats.top == NULL)) return PyFloat_FromDouble(value);
    PyObject *number = pl_pool_take(&pl_pools.floats);
    ((PyFloatObject *)number)->ob_fval = value;
    return number;
}

/* These take the references to what they are given, also when they fail. A cell's value may be null. */
PyObject *pl_build_tuple(PyObject **items, Py_ssize_t count);
PyObject *pl_build_list(PyObject **items, Py_ssize_t count);
PyObject *pl_new_cell(PyObject *value);
PyObject *pl_new_dict(void);

PL_FAST PyObject *pl_pooled_tuple(Py_ssize_t count) {
    PyObject *tuple = pl_pool_take(&pl_pools.tuples[count]);
    pl_forget_tuple_hash(tuple);
    pl_gc_track(tuple);
    return tuple;
}

PL_FAST PyObject *pl_build_tuple_hot(PyObject **items, Py_ssize_t count) {
    if (count > 4 || pl_unlikely(pl_pools.tuples[count].top == NULL)) return pl_build_tuple(items, count);
    PyObject *tuple = pl_pooled_tuple(count);
#pragma GCC unroll 4
    for (Py_ssize_t i = 0; i < count; i++) ((PyTupleObject *)tuple)->ob_item[i] = items[i];
    return tuple;
}

/* Binds a function to an object. It borrows both. */
PyObject *pl_new_method(PyObject *function, PyObject *self);
