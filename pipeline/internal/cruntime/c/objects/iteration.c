/* Iterating and unpacking. */
#include "objects/private.h"

static int64_t range_length(int64_t start, int64_t stop, int64_t step) {
    uint64_t span = step > 0 ? (uint64_t)stop - start : (uint64_t)start - stop, stride = Py_ABS(step);
    return (step > 0 ? start >= stop : start <= stop) ? 0 : stride == 1 ? span : (span - 1) / stride + 1;
}

PyObject *pl_new_range(int64_t start, int64_t stop, int64_t step) {
    int64_t numbers[] = {start, stop, step, range_length(start, stop, step)};
    if (numbers[3] < 0) return PyObject_CallFunction((PyObject *)&PyRange_Type, "LLL", (long long)start, (long long)stop, (long long)step);
    PlRangeLayout *range = PyObject_New(PlRangeLayout, &PyRange_Type);
    int failed = range == NULL;
    for (int i = 0; range != NULL && i < 4; i++) {
        PyObject *number = pl_box_int(numbers[i]);
        failed |= number == NULL;
        (&range->start)[i] = number != NULL ? number : pl_retained(Py_None);
    }
    return failed ? (pl_xdrop((PyObject *)range), NULL) : (PyObject *)range;
}

PyObject *pl_new_range_iterator(int64_t start, int64_t stop, int64_t step) {
    if (Py_MAX(Py_MAX(Py_ABS(start), Py_ABS(stop)), Py_ABS(step)) >= PL_RANGE_LIMIT / 4) {
        PyObject *range = pl_new_range(start, stop, step);
        if (range != NULL) Py_SETREF(range, PyObject_GetIter(range));
        return range;
    }
    PyObject *iterator = PyObject_New(PyObject, &PyRangeIter_Type);
    if (iterator != NULL) pl_range_iterator_start(iterator, start, step, range_length(start, stop, step));
    return iterator;
}

PL_APART static PyObject *other_iterator(PyObject *iterable) {
    PlRangeLayout *range = (PlRangeLayout *)iterable;
    if (PyRange_Check(iterable) && pl_is_short(range->start) && pl_is_short(range->stop) && pl_is_short(range->step)) {
        return pl_new_range_iterator(pl_short_value(range->start), pl_short_value(range->stop), pl_short_value(range->step));
    }
    PyObject *method = pl_compiled_special(Py_TYPE(iterable), PL_SPECIAL(iter));
    /* Only a generator's result is certain to be an iterator. */
    int is_direct = method != NULL && ((PlFunction *)method)->code->flags & CO_GENERATOR;
    return is_direct ? pl_call_compiled1(method, iterable) : PyObject_GetIter(iterable);
}

PyObject *pl_get_iter(PyObject *iterable) {
    PyTypeObject *type = Py_TYPE(iterable);
    PlPool *pool = type == &PyList_Type     ? &pl_pools.list_iterators
                   : type == &PyTuple_Type || (PyTuple_Check(iterable) && type->tp_iter == PyTuple_Type.tp_iter) ? &pl_pools.tuple_iterators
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

/* The next item of a builtin sequence, or null at its end and for any other iterator. */
PL_FAST PyObject *next_in_sequence(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PlSequenceIterator *iterator = (PlSequenceIterator *)object;
    PyObject *item = NULL;
    if (type == &PyListIter_Type) {
        item = pl_list_iterator_next(object);
    } else if (type == &PyTupleIter_Type) {
        if (iterator->sequence != NULL && iterator->index < Py_SIZE(iterator->sequence)) item = PL_TUPLE_ITEMS(iterator->sequence)[iterator->index++];
    } else if (type == pl_ascii_iterator_type) {
        if (iterator->sequence != NULL && iterator->index < PL_TEXT_SIZE(iterator->sequence)) item = pl_latin1[pl_ascii(iterator->sequence)[iterator->index++]];
    }
    return item != NULL ? pl_retained(item) : NULL;
}

PyObject *pl_try_next(PyObject *iterator) { return next_in_sequence(iterator); }

PL_APART static PyObject *next_of_generator(PyThreadState *ts, PyObject *generator) { return pl_generator_next(ts, generator); }

PyObject *pl_next(PyThreadState *ts, PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PyObject *item = next_in_sequence(object);
    if (item != NULL) return item;
    if (type == &PyListIter_Type || type == &PyTupleIter_Type || type == pl_ascii_iterator_type) return exhaust((PlSequenceIterator *)object);
    if (type == &PyRangeIter_Type) {
        int64_t number;
        return pl_range_iterator_next(object, &number) ? pl_box_int(number) : NULL;
    }
    return pl_is_generator(object) ? next_of_generator(ts, object) : other_next(object);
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
