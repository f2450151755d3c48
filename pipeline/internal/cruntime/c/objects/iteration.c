/* Iterating and unpacking. */
#include "objects/private.h"

PL_APART static PyObject *other_iterator(PyObject *iterable) {
    PyObject *method = pl_compiled_special(Py_TYPE(iterable), PL_SPECIAL(iter));
    /* Only a generator's result is certain to be an iterator. */
    int is_direct = method != NULL && ((PlFunction *)method)->code->flags & CO_GENERATOR;
    return is_direct ? pl_call_compiled1(method, iterable) : PyObject_GetIter(iterable);
}

PyObject *pl_get_iter(PyObject *iterable) {
    PyTypeObject *type = Py_TYPE(iterable);
    PlPool *pool = type == &PyList_Type     ? &pl_pools.list_iterators
                   : type == &PyTuple_Type ? &pl_pools.tuple_iterators
                   : pl_is_ascii(iterable) ? &pl_pools.ascii_iterators
                                           : NULL;
    if (pool == NULL || pool->top == NULL) return other_iterator(iterable);
    PlSequenceIterator *iterator = (PlSequenceIterator *)pl_pool_take(pool);
    iterator->index = 0;
    iterator->sequence = pl_retained(iterable);
    pl_gc_track(iterator);
    return (PyObject *)iterator;
}

PL_APART static PyObject *exhaust(PlSequenceIterator *iterator) {
    if (PY_MINOR_VERSION >= 13 && Py_IS_TYPE(iterator, &PyListIter_Type)) iterator->index = -1;
    pl_overwrite(&iterator->sequence, NULL);
    return NULL;
}

PL_APART static PyObject *other_next(PyObject *iterator) {
    PyObject *method = pl_compiled_special(Py_TYPE(iterator), PL_SPECIAL(next));
    PyObject *item = method != NULL ? pl_call_compiled1(method, iterator) : Py_TYPE(iterator)->tp_iternext(iterator);
    if (item == NULL && PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_StopIteration)) PyErr_Clear();
    return item;
}

PyObject *pl_next(PyThreadState *ts, PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PlSequenceIterator *iterator = (PlSequenceIterator *)object;
    if (type == &PyListIter_Type) {
        PyObject *item = pl_list_iterator_next(object);
        return pl_likely(item != NULL) ? pl_retained(item) : exhaust(iterator);
    }
    if (type == &PyRangeIter_Type) {
        int64_t number;
        return pl_range_iterator_next(object, &number) ? pl_box_int(number) : NULL;
    }
    if (type == &PyTupleIter_Type) {
        PyObject *tuple = iterator->sequence;
        if (tuple == NULL || iterator->index >= Py_SIZE(tuple)) return exhaust(iterator);
        return pl_retained(PyTuple_GET_ITEM(tuple, iterator->index++));
    }
    if (type == pl_ascii_iterator_type) {
        PyObject *text = iterator->sequence;
        if (text == NULL || iterator->index >= PyUnicode_GET_LENGTH(text)) return exhaust(iterator);
        return pl_retained(pl_latin1[pl_ascii(text)[iterator->index++]]);
    }
    return pl_is_generator(object) ? pl_generator_next(ts, object) : other_next(object);
}

PL_RARE static void raise_too_many(PyObject *iterable, Py_ssize_t count) {
    int is_sized = PyList_CheckExact(iterable) || PyTuple_CheckExact(iterable) || PyDict_CheckExact(iterable);
    if (PY_MINOR_VERSION >= 14 && is_sized && pl_length(iterable) > count) {
        PyErr_Format(PyExc_ValueError, "too many values to unpack (expected %zd, got %zd)", count, pl_length(iterable));
    } else {
        PyErr_Format(PyExc_ValueError, "too many values to unpack (expected %zd)", count);
    }
}

PL_APART static int unpack_by_iterating(PyObject *iterable, Py_ssize_t count, PyObject **items) {
    PyThreadState *ts = pl_thread_state();
    PyObject *iterator = PyObject_GetIter(iterable);
    if (iterator == NULL) {
        if (PyErr_ExceptionMatches(PyExc_TypeError) && Py_TYPE(iterable)->tp_iter == NULL && !PySequence_Check(iterable)) {
            PyErr_Format(PyExc_TypeError, "cannot unpack non-iterable %.200s object", Py_TYPE(iterable)->tp_name);
        }
        return -1;
    }
    Py_ssize_t got = 0;
    while (got < count && (items[got] = pl_next(ts, iterator)) != NULL) got++;
    if (got == count) {
        PyObject *extra = pl_next(ts, iterator);
        if (extra != NULL) {
            pl_release(extra);
            raise_too_many(iterable, count);
        }
    } else if (!PyErr_Occurred()) {
        PyErr_Format(PyExc_ValueError, "not enough values to unpack (expected %zd, got %zd)", count, got);
    }
    int failed = PyErr_Occurred() != NULL;
    while (failed && got > 0) pl_release(items[--got]);
    pl_release(iterator);
    return failed ? -1 : 0;
}

int pl_unpack(PyObject *iterable, Py_ssize_t count, PyObject **items) {
    /* A named tuple inherits its way of iterating. */
    int is_tuple = Py_TYPE(iterable)->tp_iter == PyTuple_Type.tp_iter;
    if (!(is_tuple || PyList_CheckExact(iterable)) || Py_SIZE(iterable) != count) return unpack_by_iterating(iterable, count, items);
    pl_copy_retained(items, is_tuple ? ((PyTupleObject *)iterable)->ob_item : ((PyListObject *)iterable)->ob_item, count);
    return 0;
}
