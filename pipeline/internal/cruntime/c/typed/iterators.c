/* Real iterators for those that typed code keeps in C variables, and the way back. */
#include "typed/typed.h"

#include "objects/private.h"

/* The leading fields of an enumerate, which has a count as an object once it outgrows a word. */
typedef struct {
    PyObject_HEAD
    Py_ssize_t count;
    PyObject *iterator;
} EnumerateLayout;

typedef struct {
    PyObject_HEAD
    Py_ssize_t count;
    PyObject *iterators, *result;
    int strict;
} ZipLayout;

PyObject *pl_list_pop_shrinking(PyObject *list) {
    Py_ssize_t size = PyList_GET_SIZE(list);
    PyObject *item = pl_retained(PyList_GET_ITEM(list, size - 1));
    if (PyList_SetSlice(list, size - 1, size, NULL) < 0) Py_CLEAR(item);
    return item;
}

PyObject *pl_dict_get(PyObject *dict, PyObject *key, PyObject *otherwise) {
    PyObject *value;
    if (pl_dict_get_try(dict, key, otherwise, &value)) return value;
    value = PyDict_GetItemWithError(dict, key);
    return value != NULL ? pl_retained(value) : PyErr_Occurred() ? NULL : pl_retained(otherwise);
}

/* The iterators of lists, tuples, strs, bytes and bytearrays, and those that go backwards, all start alike. */
static PyObject *at_index(PyObject *iterator, int64_t index) {
    if (iterator != NULL) ((PlSequenceIterator *)iterator)->index = index;
    return iterator;
}

PyObject *pl_new_sequence_iterator(PyObject *sequence, int64_t index) {
    return at_index(pl_get_iter(sequence), index);
}

PyObject *pl_new_reversed_iterator(PyObject *sequence, int64_t index) {
    return at_index(PyObject_CallOneArg((PyObject *)&PyReversed_Type, sequence), index);
}

PyObject *pl_new_dict_iterator(PyObject *dict, PlIteratorKind kind, int64_t position, int64_t left, int64_t size) {
    PyObject *view = PyObject_CallMethod(dict, kind == PL_OF_KEYS ? "keys" : kind == PL_OF_VALUES ? "values" : "items", NULL);
    PlDictIterator *iterator = view == NULL ? NULL : (PlDictIterator *)PyObject_GetIter(view);
    pl_xdrop(view);
    if (iterator == NULL) return NULL;
    iterator->position = position;
    iterator->left = left;
    iterator->size = size;
    return (PyObject *)iterator;
}

/* An iterator has been asked for once already, so it is put in place of a stand-in rather than passed. */
PyObject *pl_new_enumerate(PyObject *iterator, int64_t count) {
    PyObject *made = PyObject_CallOneArg((PyObject *)&PyEnum_Type, pl_empty_tuple);
    if (made == NULL) return NULL;
    ((EnumerateLayout *)made)->count = count;
    pl_overwrite(&((EnumerateLayout *)made)->iterator, pl_retained(iterator));
    return made;
}

PyObject *pl_new_zip(PyObject **iterators, Py_ssize_t count) {
    PyObject *empty = PyTuple_New(0), *stand_ins[count];
    for (Py_ssize_t i = 0; i < count; i++) stand_ins[i] = empty;
    PyObject *made = PyObject_Vectorcall((PyObject *)&PyZip_Type, stand_ins, (size_t)count, NULL);
    Py_DECREF(empty);
    for (Py_ssize_t i = 0; made != NULL && i < count; i++) {
        pl_overwrite(&PL_TUPLE_ITEMS(((ZipLayout *)made)->iterators)[i], pl_retained(iterators[i]));
    }
    return made;
}

static int is_sequence_iterator(PyTypeObject *type) {
    return type == &PyListIter_Type || type == &PyTupleIter_Type || type == &PyBytesIter_Type ||
           type == &PyByteArrayIter_Type || type == &PyUnicodeIter_Type ||
           (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) && strcmp(type->tp_name, "str_ascii_iterator") == 0);
}

static int is_array_iterator(PyObject *iterator) {
    PyObject *sequence = Py_TYPE(iterator) == &PySeqIter_Type ? ((PlSequenceIterator *)iterator)->sequence : NULL;
    return sequence != NULL && pl_is_ndarray(sequence);
}

int pl_is_own_iterator(PyObject *iterator, PlIteratorKind kind, Py_ssize_t parts) {
    if (Py_REFCNT(iterator) != 1) return 0;
    PyTypeObject *type = Py_TYPE(iterator);
    switch (kind) {
    case PL_OF_KEYS: return type == &PyDictIterKey_Type;
    case PL_OF_VALUES: return type == &PyDictIterValue_Type;
    case PL_OF_ITEMS: return type == &PyDictIterItem_Type;
    case PL_OF_RANGE: return type == &PyRangeIter_Type;
    case PL_OF_SEQUENCE: return (is_sequence_iterator(type) || is_array_iterator(iterator)) && ((PlSequenceIterator *)iterator)->index >= 0;
    case PL_REVERSED: return type == &PyListRevIter_Type || type == &PyReversed_Type;
    case PL_ENUMERATE: return type == &PyEnum_Type;
    default: return type == &PyZip_Type && ((ZipLayout *)iterator)->count == parts && !((ZipLayout *)iterator)->strict;
    }
}

PyObject *pl_iterator_object(PyObject *iterator, PlIteratorKind kind, Py_ssize_t part) {
    if (kind <= PL_OF_ITEMS) return ((PlDictIterator *)iterator)->dict;
    if (kind == PL_ZIP) return PyTuple_GET_ITEM(((ZipLayout *)iterator)->iterators, part);
    return kind == PL_ENUMERATE ? ((EnumerateLayout *)iterator)->iterator : ((PlSequenceIterator *)iterator)->sequence;
}

int pl_iterator_number(PyObject *iterator, PlIteratorKind kind, Py_ssize_t part, int64_t *number) {
    if (kind <= PL_OF_ITEMS) {
        PlDictIterator *state = (PlDictIterator *)iterator;
        *number = part == 1 ? state->position : part == 2 ? state->left : state->size;
        return 1;
    }
    if (kind != PL_OF_RANGE) {
        *number = kind == PL_ENUMERATE ? ((EnumerateLayout *)iterator)->count : ((PlSequenceIterator *)iterator)->index;
        return *number < PL_RANGE_LIMIT;
    }
    /* Its last four words are an index, on 3.11 alone, then the start, the step and the length. */
    long *words = (long *)((char *)iterator + Py_TYPE(iterator)->tp_basicsize) - 3;
    long taken = PY_MINOR_VERSION == 11 ? words[-1] : 0, step = words[1];
    __int128 next = words[0] + (__int128)taken * step, last = words[0] + (__int128)(words[2] - 1) * step;
    __int128 parts[] = {next, taken < words[2] ? last + (step > 0 ? 1 : -1) : next, step};
    *number = (int64_t)parts[part];
    return parts[part] > -PL_RANGE_LIMIT && parts[part] < PL_RANGE_LIMIT;
}
