/* Items, membership and length. */
#include "objects/private.h"

/* The index that a short int stands for in a sequence. It is not below `size` if it is out of range. */
PL_FAST size_t index_within(PyObject *key, Py_ssize_t size) {
    int64_t index = pl_short_value(key);
    return (size_t)(index < 0 ? index + size : index);
}

PL_FAST PyObject *tuple_item(PyObject *tuple, PyObject *key) {
    size_t index = index_within(key, Py_SIZE(tuple));
    return index < (size_t)Py_SIZE(tuple) ? pl_retained(PL_TUPLE_ITEMS(tuple)[index]) : NULL;
}

/* Only a character that CPython keeps one of, so that it cannot fail. */
PL_FAST PyObject *text_item(PyObject *text, PyObject *key) {
    size_t index = index_within(key, PL_TEXT_SIZE(text));
    if (index >= (size_t)PL_TEXT_SIZE(text)) return NULL;
    Py_UCS4 code = PyUnicode_IS_COMPACT_ASCII(text) ? pl_ascii(text)[index] : PyUnicode_KIND(text) != 0 ? PyUnicode_READ_CHAR(text, index) : 256;
    return code < 256 ? pl_retained(pl_latin1[code]) : NULL;
}

/* The item of a builtin sequence, or of a subclass that leaves its subscripts alone, or null. */
PL_FAST PyObject *sequence_item(PyObject *container, PyObject *key) {
    PyTypeObject *type = Py_TYPE(container);
    if (type == &PyList_Type) {
        size_t index = index_within(key, Py_SIZE(container));
        return index < (size_t)Py_SIZE(container) ? pl_retained(PL_LIST_ITEMS(container)[index]) : NULL;
    }
    if (type == &PyUnicode_Type || pl_is_indexed_as_str(type)) return text_item(container, key);
    if (type == &PyTuple_Type || pl_is_indexed_as_tuple(type)) return tuple_item(container, key);
    if (type != &PyBytes_Type && type != &PyByteArray_Type) return NULL;
    size_t index = index_within(key, Py_SIZE(container));
    char *bytes = type == &PyBytes_Type ? PyBytes_AS_STRING(container) : ((PyByteArrayObject *)container)->ob_start;
    return index < (size_t)Py_SIZE(container) ? pl_retained((PyObject *)&pl_small_ints[_PY_NSMALLNEGINTS + (uint8_t)bytes[index]]) : NULL;
}

PL_APART static PyObject *try_dict_item(PyObject *dict, PyObject *key) {
    PyObject **place = pl_dict_find(dict, key);
    return pl_was_found(place) ? pl_retained(*place) : NULL;
}

PyObject *pl_try_item(PyObject *container, PyObject *key) {
    if (pl_is_indexed_as_dict(Py_TYPE(container))) return try_dict_item(container, key);
    return pl_is_short(key) ? sequence_item(container, key) : NULL;
}

PL_APART static PyObject *get_other_item(PyObject *container, PyObject *key) {
    PyTypeObject *type = Py_TYPE(container);
    if (type->tp_as_mapping == NULL || type->tp_as_mapping->mp_subscript == NULL) return PyObject_GetItem(container, key);
    int is_dict = pl_is_indexed_as_dict(type);
    PyObject *method = !is_dict && type->tp_flags & Py_TPFLAGS_HEAPTYPE ? pl_lookup(type, PL_SPECIAL(getitem))->value : NULL;
    if (method != NULL && pl_is_function(method)) return pl_call_compiled2(method, container, key);
    PyObject *item = is_dict || (method == pl_dict_getitem && PyDict_Check(container)) ? try_dict_item(container, key) : NULL;
    return item != NULL ? item : type->tp_as_mapping->mp_subscript(container, key);
}

PL_APART static PyObject *get_dict_item(PyObject *dict, PyObject *key) {
    PyObject **place = pl_dict_find(dict, key);
    return pl_likely(pl_was_found(place)) ? pl_retained(*place) : place == NULL ? pl_raise_key_error(key) : PyObject_GetItem(dict, key);
}

PyObject *pl_get_item(PyObject *container, PyObject *key) {
    if (PyDict_CheckExact(container)) return get_dict_item(container, key);
    PyObject *item = pl_is_short(key) ? sequence_item(container, key) : NULL;
    return item != NULL ? item : get_other_item(container, key);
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

int pl_try_store(PyObject *container, PyObject *key, PyObject *value) {
    if (PyDict_CheckExact(container)) return pl_dict_try_store(container, key, value);
    size_t index = PyList_CheckExact(container) && pl_is_short(key) ? index_within(key, Py_SIZE(container)) : SIZE_MAX;
    return index != SIZE_MAX && index < (size_t)Py_SIZE(container) && pl_try_overwrite(&PL_LIST_ITEMS(container)[index], value);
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

PL_APART static int sequence_contains(PyObject *container, PyObject *item) {
    PyObject **next = pl_sequence_items(container), **end = next + Py_SIZE(container);
    if (pl_is_ascii(item)) {
        for (Py_UCS1 first = pl_ascii(item)[0]; next < end && *next != item && pl_is_ascii(*next) && pl_ascii(*next)[0] != first;) next++;
    } else if (pl_is_short(item)) {
        for (int64_t wanted = pl_short_value(item); next < end && pl_is_short(*next) && pl_short_value(*next) != wanted;) next++;
    }
    for (; next < end; next++) {
        int equal = *next == item ? 1 : pl_peek_equal(*next, item);
        if (equal != 0) return equal;
    }
    return 0;
}

PL_APART static int dict_contains(PyObject *dict, PyObject *key) {
    PyObject **place = pl_dict_find(dict, key);
    return place != PL_UNSURE ? place != NULL : -1;
}

int pl_peek_contains(PyObject *container, PyObject *item) {
    PyTypeObject *type = Py_TYPE(container);
    if (type == &PyDict_Type) return dict_contains(container, item);
    if (type == &PySet_Type || type == &PyFrozenSet_Type) return pl_set_peek(container, item);
    if (type == &PyTuple_Type || type == &PyList_Type) return sequence_contains(container, item);
    return pl_is_text(container) && pl_is_text(item) ? pl_text_contains(container, item) : -1;
}

int pl_contains(PyObject *container, PyObject *item) {
    int found = pl_peek_contains(container, item);
    return pl_likely(found >= 0) ? found : other_contains(container, item);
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

PL_FAST Py_ssize_t builtin_length(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    if (pl_is_text(object)) return PyUnicode_GET_LENGTH(object);
    if (type == &PyList_Type || type == &PyTuple_Type || type == &PyBytes_Type) return Py_SIZE(object);
    lenfunc length = type->tp_as_sequence != NULL && type->tp_as_sequence->sq_length != NULL ? type->tp_as_sequence->sq_length
                     : type->tp_as_mapping != NULL ? type->tp_as_mapping->mp_length : NULL;
    if (PyDict_Check(object)) return length == PyDict_Type.tp_as_mapping->mp_length ? PyDict_GET_SIZE(object) : -1;
    if (PyTuple_Check(object)) return length == PyTuple_Type.tp_as_sequence->sq_length ? Py_SIZE(object) : -1;
    if (PyUnicode_Check(object)) return length == PyUnicode_Type.tp_as_sequence->sq_length && PyUnicode_KIND(object) != 0 ? PL_TEXT_SIZE(object) : -1;
    return type == &PySet_Type || type == &PyFrozenSet_Type ? PySet_GET_SIZE(object) : -1;
}

Py_ssize_t pl_peek_length(PyObject *object) { return builtin_length(object); }

Py_ssize_t pl_length(PyObject *object) {
    Py_ssize_t length = builtin_length(object);
    return length >= 0 ? length : other_length(object);
}

/* A small list grows by CPython's own steps, which sys.getsizeof shows. */
int pl_list_grow(PyObject *object, PyObject *item) {
    PyListObject *list = (PyListObject *)object;
    Py_ssize_t size = Py_SIZE(list), capacity = (size + 1 + (size + 1) / 8 + 6) & ~(Py_ssize_t)3;
    int is_pooled = capacity <= PL_POOLED_ITEMS;
    /* A list that is being sorted has a negative capacity, which CPython has to see change. */
    PyObject **items = size != list->allocated ? NULL : is_pooled ? pl_allocate_items(capacity) : PyMem_Realloc(list->ob_item, capacity * sizeof(PyObject *));
    if (items == NULL) {
        int status = PyList_Append(object, item);
        pl_release(item);
        return status;
    }
    if (is_pooled && list->ob_item != NULL) {
        pl_copy_references(items, list->ob_item, size);
        pl_free_items(list->ob_item, size);
    }
    items[size] = item;
    list->ob_item = items;
    list->allocated = capacity;
    Py_SET_SIZE(list, size + 1);
    return 0;
}
