/* Items, membership and length. */
#include "objects/private.h"

/* The index that a short int stands for in a sequence. It is not below `size` if it is out of range. */
PL_FAST size_t index_within(PyObject *key, Py_ssize_t size) {
    int64_t index = pl_short_value(key);
    return (size_t)(index < 0 ? index + size : index);
}

PL_APART static PyObject *get_other_item(PyObject *container, PyObject *key) {
    PyTypeObject *type = Py_TYPE(container);
    if (type->tp_as_mapping == NULL || type->tp_as_mapping->mp_subscript == NULL) return PyObject_GetItem(container, key);
    if (type->tp_as_mapping->mp_subscript == PyDict_Type.tp_as_mapping->mp_subscript) {
        PyObject **place = pl_dict_find(container, key);
        if (pl_was_found(place)) return pl_retained(*place);
    } else if (pl_is_short(key) && pl_is_indexed_as(type, &PyTuple_Type)) {
        size_t index = index_within(key, Py_SIZE(container));
        if (index < (size_t)Py_SIZE(container)) return pl_retained(PL_TUPLE_ITEMS(container)[index]);
    } else if (pl_is_short(key) && pl_is_indexed_as(type, &PyUnicode_Type) && PyUnicode_KIND(container) != 0) {
        size_t index = index_within(key, PyUnicode_GET_LENGTH(container));
        if (index < (size_t)PyUnicode_GET_LENGTH(container)) return pl_char(PyUnicode_READ_CHAR(container, index));
    } else if (type->tp_flags & Py_TPFLAGS_HEAPTYPE) {
        PyObject *method = pl_lookup(type, PL_SPECIAL(getitem))->value;
        if (method != NULL && pl_is_function(method)) return pl_call_compiled2(method, container, key);
        if (method == pl_dict_getitem && PyDict_Check(container)) {
            PyObject **place = pl_dict_find(container, key);
            if (pl_was_found(place)) return pl_retained(*place);
        }
    }
    return type->tp_as_mapping->mp_subscript(container, key);
}

PL_APART static PyObject *get_dict_item(PyObject *dict, PyObject *key) {
    PyObject **place = pl_dict_find(dict, key);
    return pl_likely(pl_was_found(place)) ? pl_retained(*place) : place == NULL ? pl_raise_key_error(key) : PyObject_GetItem(dict, key);
}

PyObject *pl_get_item(PyObject *container, PyObject *key) {
    PyTypeObject *type = Py_TYPE(container);
    if (type == &PyDict_Type) return get_dict_item(container, key);
    if (!pl_is_short(key)) return get_other_item(container, key);
    if (type == &PyList_Type || type == &PyTuple_Type) {
        size_t index = index_within(key, Py_SIZE(container));
        if (index < (size_t)Py_SIZE(container)) return pl_retained(pl_sequence_items(container)[index]);
    } else if (pl_is_text(container)) {
        size_t index = index_within(key, PyUnicode_GET_LENGTH(container));
        if (index < (size_t)PyUnicode_GET_LENGTH(container)) return pl_char(PyUnicode_READ_CHAR(container, index));
    } else if (type == &PyBytes_Type || type == &PyByteArray_Type) {
        size_t index = index_within(key, Py_SIZE(container));
        char *bytes = type == &PyBytes_Type ? PyBytes_AS_STRING(container) : ((PyByteArrayObject *)container)->ob_start;
        if (index < (size_t)Py_SIZE(container)) return pl_box_int((uint8_t)bytes[index]);
    }
    return get_other_item(container, key);
}

PL_APART static int set_other_item(PyObject *container, PyObject *key, PyObject *value) {
    PyMappingMethods *mapping = Py_TYPE(container)->tp_as_mapping;
    if (mapping != NULL && mapping->mp_ass_subscript == PyDict_Type.tp_as_mapping->mp_ass_subscript) {
        return pl_dict_store(container, key, value);
    }
    int status;
    PyObject *method = Py_TYPE(container)->tp_flags & Py_TPFLAGS_HEAPTYPE ? pl_lookup(Py_TYPE(container), PL_SPECIAL(setitem))->value : NULL;
    /* A subclass that overrides only __delitem__, as Counter does, has another slot for the same method. */
    if (method == pl_dict_setitem && PyDict_Check(container)) return pl_dict_store(container, key, value);
    if (method != NULL && pl_is_function(method)) {
        PyObject *args[] = {NULL, pl_retained(container), pl_retained(key), pl_retained(value)};
        PyObject *result = pl_call(pl_thread_state(), pl_retained(method), NULL, args + 1, 3);
        pl_release(method);
        status = result == NULL ? -1 : 0;
        pl_xrelease(result);
    } else {
        status = PyObject_SetItem(container, key, value);
    }
    pl_release(value);
    return status;
}

int pl_set_item(PyObject *container, PyObject *key, PyObject *value) {
    if (PyDict_CheckExact(container)) return pl_dict_store(container, key, value);
    if (PyList_CheckExact(container) && pl_is_short(key)) {
        size_t index = index_within(key, Py_SIZE(container));
        if (index < (size_t)Py_SIZE(container)) {
            pl_overwrite(&((PyListObject *)container)->ob_item[index], value);
            return 0;
        }
    }
    return set_other_item(container, key, value);
}

int pl_delete_item(PyObject *container, PyObject *key) {
    if (PyList_CheckExact(container) && pl_is_short(key)) {
        PyObject *item = pl_list_pop(container, &key, 1);
        if (item != PL_DECLINED) return pl_release(item), 0;
    }
    PyObject *method = pl_compiled_special(Py_TYPE(container), PL_SPECIAL(delitem));
    if (method == NULL) return PyObject_DelItem(container, key);
    PyObject *result = pl_call_compiled2(method, container, key);
    pl_xrelease(result);
    return result == NULL ? -1 : 0;
}

PL_APART static int other_contains(PyObject *container, PyObject *item) {
    PyObject *method = pl_compiled_special(Py_TYPE(container), PL_SPECIAL(contains));
    if (method != NULL) return pl_truth_of_result(pl_call_compiled2(method, container, item));
    return PySequence_Contains(container, item);
}

/* Strs and ints are equal to nothing of the other kind, nor to what is compared by identity. */
PL_FAST int is_simple(PyObject *object) { return pl_is_text(object) || PyLong_CheckExact(object) || Py_TYPE(object)->tp_richcompare == PyBaseObject_Type.tp_richcompare || object == Py_None; }

PL_APART static int sequence_contains(PyObject *container, PyObject *item) {
    PyObject **items = pl_sequence_items(container);
    int simple = is_simple(item);
    Py_ssize_t i = 0;
    if (pl_is_short(item)) {
        for (int64_t wanted = pl_short_value(item); i < Py_SIZE(container) && pl_is_short(items[i]); i++) {
            if (pl_short_value(items[i]) == wanted) return 1;
        }
    }
    for (; i < Py_SIZE(container); i++) {
        PyObject *other = items[i];
        if (other == item) return 1;
        if (!simple || !is_simple(other)) return PySequence_Contains(container, item);
        if (Py_TYPE(other) != Py_TYPE(item) || !pl_is_atom(item)) continue;
        if (PyUnicode_CheckExact(item) ? pl_same_text(other, item) : pl_plain_equal(other, item)) return 1;
    }
    return 0;
}

PL_APART static int dict_contains(PyObject *dict, PyObject *key) {
    PyObject **place = pl_dict_find(dict, key);
    return place != PL_UNSURE ? place != NULL : PyDict_Contains(dict, key);
}

PL_APART static int set_contains(PyObject *set, PyObject *key) {
    int found = pl_set_peek(set, key);
    return found >= 0 ? found : PySequence_Contains(set, key);
}

int pl_contains(PyObject *container, PyObject *item) {
    PyTypeObject *type = Py_TYPE(container);
    if (type == &PyDict_Type) return dict_contains(container, item);
    if (type == &PySet_Type || type == &PyFrozenSet_Type) return set_contains(container, item);
    if (type == &PyTuple_Type || type == &PyList_Type) return sequence_contains(container, item);
    if (pl_is_text(container) && pl_is_text(item)) return pl_text_contains(container, item);
    return other_contains(container, item);
}

/* What len() makes of the result of __len__, which it takes. */
PL_RARE static Py_ssize_t check_length(PyObject *result) {
    if (result == NULL) return -1;
    PyObject *index = PyNumber_Index(result);
    pl_release(result);
    if (index == NULL) return -1;
    Py_ssize_t length = -1;
    if (pl_int_size(index) < 0) {
        PyErr_SetString(PyExc_ValueError, "__len__() should return >= 0");
    } else {
        length = PyNumber_AsSsize_t(index, PyExc_OverflowError);
    }
    pl_release(index);
    return length;
}

PL_APART static Py_ssize_t other_length(PyObject *object) {
    PyObject *method = pl_compiled_special(Py_TYPE(object), PL_SPECIAL(len));
    if (method == NULL) return PyObject_Size(object);
    PyObject *result = pl_call_compiled1(method, object);
    if (result == NULL || !pl_is_short(result) || pl_short_value(result) < 0) return check_length(result);
    Py_ssize_t length = pl_short_value(result);
    pl_release(result);
    return length;
}

Py_ssize_t pl_length(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    if (pl_is_text(object)) return PyUnicode_GET_LENGTH(object);
    if (type == &PyList_Type || type == &PyTuple_Type || type == &PyBytes_Type) return Py_SIZE(object);
    return type == &PyDict_Type ? PyDict_GET_SIZE(object) : other_length(object);
}

/* A small list grows by CPython's own steps, which sys.getsizeof shows. */
int pl_list_grow(PyObject *object, PyObject *item) {
    PyListObject *list = (PyListObject *)object;
    Py_ssize_t size = Py_SIZE(list), capacity = (size + 1 + (size + 1) / 8 + 6) & ~(Py_ssize_t)3;
    PyObject **items = size == list->allocated && capacity <= PL_POOLED_ITEMS ? pl_allocate_items(capacity) : NULL;
    if (items == NULL) {
        int status = PyList_Append(object, item);
        pl_release(item);
        return status;
    }
    pl_copy_references(items, list->ob_item, size);
    if (list->ob_item != NULL) pl_free_items(list->ob_item, size);
    items[size] = item;
    list->ob_item = items;
    list->allocated = capacity;
    Py_SET_SIZE(list, size + 1);
    return 0;
}
