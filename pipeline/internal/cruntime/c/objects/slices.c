/* Reading and assigning slices, without slice objects. */
#include "objects/private.h"

PyObject *pl_copy_to_list(PyObject *sequence, Py_ssize_t start, Py_ssize_t count) {
    if (count == 0) return pl_build_list(NULL, 0);
    /* Before 3.12, making a list may start a collection, and so change the original. */
    if (pl_pools.lists.top == NULL && PyList_CheckExact(sequence)) return PyList_GetSlice(sequence, start, start + count);
    PyObject *copy = pl_blank_list(count);
    if (copy != NULL) pl_copy_retained(((PyListObject *)copy)->ob_item, pl_sequence_items(sequence) + start, count);
    return copy;
}

PyObject *pl_text_slice(PyObject *text, int64_t lower, int64_t upper) {
    Py_ssize_t start = pl_clip(lower, PL_TEXT_SIZE(text));
    return pl_substring(text, start, Py_MAX(start, pl_clip(upper, PL_TEXT_SIZE(text))));
}

PyObject *pl_list_slice(PyObject *list, int64_t lower, int64_t upper) {
    Py_ssize_t start = pl_clip(lower, Py_SIZE(list));
    return pl_copy_to_list(list, start, Py_MAX(pl_clip(upper, Py_SIZE(list)) - start, 0));
}

PL_APART static PyObject *get_slice_object(PyObject *container, PyObject *lower, PyObject *upper, PyObject *step) {
    PyObject *slice = PySlice_New(lower, upper, step);
    if (slice == NULL) return NULL;
    PyObject *result = pl_get_item(container, slice);
    Py_DECREF(slice);
    return result;
}

PL_APART static PyObject *box_and_slice(PyObject *sequence, int64_t lower, int64_t upper, int64_t step) {
    PyObject *parts[] = {pl_new_int(lower), pl_new_int(upper), pl_new_int(step)};
    PyObject *result = parts[0] && parts[1] && parts[2] ? get_slice_object(sequence, parts[0], parts[1], parts[2]) : NULL;
    for (int i = 0; i < 3; i++) pl_xdrop(parts[i]);
    return result;
}

PyObject *pl_stepped_slice(PyObject *sequence, int64_t lower, int64_t upper, int64_t step) {
    int is_text = PyUnicode_CheckExact(sequence), is_list = PyList_CheckExact(sequence);
    Py_ssize_t size = is_text ? PL_TEXT_SIZE(sequence) : Py_SIZE(sequence);
    Py_ssize_t start, count = pl_measure(size, lower, upper, step, &start);
    if (!is_list && step == 1 && count == size) return pl_retained(sequence);
    if (step == 1 && PyBytes_CheckExact(sequence)) return PyBytes_FromStringAndSize(PyBytes_AS_STRING(sequence) + start, count);
    if (count == 0 && !is_text && !PyBytes_CheckExact(sequence)) return is_list ? pl_build_list(NULL, 0) : pl_retained(pl_empty_tuple);
    if (is_text ? count < 2 || !pl_is_ascii(sequence) : is_list ? pl_pools.lists.top == NULL : !PyTuple_CheckExact(sequence)) {
        return box_and_slice(sequence, lower, upper, step);
    }
    PyObject *result = is_text ? pl_blank_ascii(count) : is_list ? pl_blank_list(count) : pl_blank_tuple(count);
    if (result == NULL) return NULL;
    if (is_text) {
        for (Py_ssize_t i = 0; i < count; i++) pl_ascii(result)[i] = pl_ascii(sequence)[start + i * step];
    } else {
        PyObject **to = pl_sequence_items(result), **from = pl_sequence_items(sequence) + start;
        for (Py_ssize_t i = 0; i < count; i++) to[i] = pl_retained(from[i * step]);
    }
    return result;
}

/* Reads None or a short int. */
PL_FAST int read_bound(PyObject *bound, int64_t missing, int64_t *value) {
    if (bound != Py_None && !pl_is_short(bound)) return 0;
    *value = bound == Py_None ? missing : pl_short_value(bound);
    return 1;
}

PyObject *pl_get_slice(PyObject *container, PyObject *lower, PyObject *upper, PyObject *step) {
    PyTypeObject *type = Py_TYPE(container);
    int64_t start, stop, stride;
    if (read_bound(step, 1, &stride) && stride != 0 && read_bound(lower, stride > 0 ? 0 : INT64_MAX, &start) &&
        read_bound(upper, stride > 0 ? INT64_MAX : INT64_MIN, &stop)) {
        if (stride == 1 && pl_is_text(container)) return pl_text_slice(container, start, stop);
        if (stride == 1 && type == &PyList_Type) return pl_list_slice(container, start, stop);
        if (pl_is_text(container) || type == &PyList_Type || type == &PyTuple_Type || type == &PyBytes_Type) {
            return pl_stepped_slice(container, start, stop, stride);
        }
        if (stride == 1 && pl_is_indexed_as_tuple(type)) {
            Py_ssize_t first = pl_clip(start, Py_SIZE(container)), count = pl_clip(stop, Py_SIZE(container)) - first;
            return count > 0 ? pl_copy_to_tuple(PL_TUPLE_ITEMS(container) + first, count) : pl_retained(pl_empty_tuple);
        }
        if (stride == 1 && pl_is_indexed_as_str(type) && PyUnicode_KIND(container) != 0) {
            Py_ssize_t first = pl_clip(start, PL_TEXT_SIZE(container)), end = Py_MAX(first, pl_clip(stop, PL_TEXT_SIZE(container)));
            return PyUnicode_IS_ASCII(container) ? pl_new_ascii(PyUnicode_1BYTE_DATA(container) + first, end - first) : PyUnicode_Substring(container, first, end);
        }
    }
    return get_slice_object(container, lower, upper, step);
}

PL_APART static int set_slice_object(PyObject *container, PyObject *lower, PyObject *upper, PyObject *step, PyObject *value) {
    PyObject *slice = PySlice_New(lower, upper, step);
    int status = slice == NULL ? -1 : PyObject_SetItem(container, slice, value);
    pl_release(value);
    pl_xrelease(slice);
    return status;
}

PL_APART static int box_and_assign(PyObject *list, int64_t lower, int64_t upper, PyObject *value) {
    PyObject *start = pl_new_int(lower), *stop = pl_new_int(upper);
    int status = start && stop ? set_slice_object(list, start, stop, Py_None, pl_retained(value)) : -1;
    pl_xdrop(start);
    pl_xdrop(stop);
    return status;
}

int pl_swap_list_slice(PyObject *list, int64_t lower, int64_t upper, PyObject *value) {
    Py_ssize_t start = pl_clip(lower, Py_SIZE(list)), count = Py_MAX(pl_clip(upper, Py_SIZE(list)) - start, 0);
    if (!PyList_CheckExact(value) || Py_REFCNT(value) != 1 || Py_SIZE(value) != count || value == list) return 0;
    pl_swap_references(PL_LIST_ITEMS(list) + start, PL_LIST_ITEMS(value), count);
    return 1;
}

int pl_list_set_slice(PyObject *list, int64_t lower, int64_t upper, PyObject *value) {
    if (pl_swap_list_slice(list, lower, upper, value)) return pl_release(value), 0;
    Py_ssize_t start = pl_clip(lower, Py_SIZE(list)), count = Py_MAX(pl_clip(upper, Py_SIZE(list)) - start, 0);
    int status;
    if (PyList_CheckExact(value) || PyTuple_CheckExact(value)) {
        status = PyList_SetSlice(list, start, start + count, value);
    } else {
        status = box_and_assign(list, lower, upper, value);
    }
    pl_release(value);
    return status;
}

int pl_set_slice(PyObject *container, PyObject *lower, PyObject *upper, PyObject *step, PyObject *value) {
    int64_t start, stop;
    if (step == Py_None && PyList_CheckExact(container) && read_bound(lower, 0, &start) && read_bound(upper, INT64_MAX, &stop)) {
        return pl_list_set_slice(container, start, stop, value);
    }
    return set_slice_object(container, lower, upper, step, value);
}
