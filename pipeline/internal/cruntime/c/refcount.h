/* Reference counts, and the pools that dead objects wait in to be used again.

   A pooled object is an ordinary block of CPython's allocator that keeps its
   type, so either side may free what the other made. Pools have no room in
   debug builds, or under any allocator but the default one. */
#ifndef PLEACH_REFCOUNT_H
#define PLEACH_REFCOUNT_H

#include "layout.h"

#pragma GCC visibility push(hidden)

/* Frees an object whose count has reached zero. */
void pl_dealloc(PyObject *object);
/* Has CPython free it instead, which may run any code. */
void pl_dealloc_foreign(PyObject *object);

#ifdef Py_REF_DEBUG
PL_FAST void pl_retain(PyObject *object) { Py_INCREF(object); }
PL_FAST void pl_release(PyObject *object) { Py_DECREF(object); }
#define pl_release_shared pl_release
#else
/* Py_INCREF writes half of the word that Py_DECREF reads in 3.12 and 3.13, which stalls the processor. */
PL_FAST void pl_retain(PyObject *object) {
    if (!pl_is_immortal(object)) object->ob_refcnt++;
}
PL_FAST void pl_release(PyObject *object) {
    if (!pl_is_immortal(object) && --object->ob_refcnt == 0) pl_dealloc(object);
}
/* Releases a reference that is not the last. */
PL_FAST void pl_release_shared(PyObject *object) {
    if (!pl_is_immortal(object)) object->ob_refcnt--;
}
#endif

PL_FAST void pl_xretain(PyObject *object) {
    if (object != NULL) pl_retain(object);
}

PL_FAST void pl_xrelease(PyObject *object) {
    if (object != NULL) pl_release(object);
}

/* Returns its argument with one more reference. */
PL_FAST PyObject *pl_retained(PyObject *object) {
    pl_retain(object);
    return object;
}

/* The releases, out of line. */
void pl_drop(PyObject *object);
void pl_xdrop(PyObject *object);

/* Stores a reference, which it takes, and then releases the one that was there. */
PL_FAST void pl_overwrite(PyObject **place, PyObject *value) {
    PyObject *old = *place;
    *place = value;
    pl_xrelease(old);
}

/* A stack of dead objects of one type and size, linked through their counts. */
typedef struct {
    PyObject *top;
    Py_ssize_t room;
} PlPool;

/* Tuples and ASCII strs shorter than these are pooled, by length. */
#define PL_POOLED_TUPLES 9
#define PL_POOLED_TEXTS 48
/* So are the items of lists, up to this many. */
#define PL_POOLED_ITEMS 32

extern struct PlPools {
    PlPool functions, ints, long_ints, floats, complexes, lists, methods, native_methods, cells, list_iterators, tuple_iterators, ascii_iterators, dicts;
    PlPool item_arrays[PL_POOLED_ITEMS / 2 + 1]; /* of lists, by pairs of items; they are not objects */
    PlPool keys[2]; /* of the smallest size, by kind; they are not objects */
    PlPool tuples[PL_POOLED_TUPLES], texts[PL_POOLED_TEXTS];
} pl_pools;

/* Takes an object, with one reference, from a pool that is not empty. */
PL_FAST PyObject *pl_pool_take(PlPool *pool) {
    PyObject *object = pool->top;
    pool->top = *(PyObject **)object;
    pool->room++;
    pl_revive(object);
    return object;
}

PL_FAST void pl_pool_put(PlPool *pool, PyObject *object) {
    *(PyObject **)object = pool->top;
    pool->top = object;
    pool->room--;
}

/* pl_box_int and pl_box_float, out of line. */
PyObject *pl_new_int(int64_t value);
PyObject *pl_new_float(double value);

/* CPython drops the leading zeros of a result without shrinking its block, which may be huge. So an int
   is pooled only if the digit after its last is not zero, and ints from the pool have this there. */
#define PL_SPARE_DIGIT 1

PL_FAST PyObject *pl_box_int(int64_t value) {
    uint64_t small = (uint64_t)value + _PY_NSMALLNEGINTS;
    if (small < _PY_NSMALLNEGINTS + _PY_NSMALLPOSINTS) return pl_retained((PyObject *)&_PyLong_SMALL_INTS[small]);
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

/* Binds a function to an object. It borrows both. */
PyObject *pl_new_method(PyObject *function, PyObject *self);

#pragma GCC visibility pop
#endif
