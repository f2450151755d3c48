/* Strs, lists, tuples, dicts and sets. */

#define PL_TEXT_SIZE(object) ((int64_t)((PyASCIIObject *)(object))->length)
#define PL_LIST_ITEMS(object) (((PyListObject *)(object))->ob_item)
#define PL_TUPLE_ITEMS(object) (((PyTupleObject *)(object))->ob_item)

/* The guard on an index, which may count from the end. */
PL_FAST int pl_index(int64_t index, int64_t size, int64_t *result) {
    *result = index;
    if (pl_likely((uint64_t)index < (uint64_t)size)) return 1;
    *result += size;
    return index < 0 && *result >= 0;
}

/* The strs of one character that CPython keeps one of. */
extern PyObject *pl_latin1[256];

PL_FAST PyObject *pl_char(Py_UCS4 code) {
    return pl_likely(code < 256) ? pl_retained(pl_latin1[code]) : PyUnicode_FromOrdinal((int)code);
}

/* Whether an object is an exact str whose characters follow its header. */
PL_FAST int pl_is_text(PyObject *object) {
    return PyUnicode_CheckExact(object) && (PY_MINOR_VERSION > 11 || PyUnicode_IS_COMPACT(object));
}

PL_FAST int pl_is_ascii(PyObject *object) { return PyUnicode_CheckExact(object) && PyUnicode_IS_COMPACT_ASCII(object); }

/* Whether a type is str, tuple or dict, or a subclass that leaves its subscripts alone. */
PL_FAST int pl_has_subscripts_of(PyTypeObject *type, PyTypeObject *builtin, unsigned long family) {
    return type->tp_flags & family && type->tp_as_mapping->mp_subscript == builtin->tp_as_mapping->mp_subscript;
}

#define pl_is_indexed_as_str(type) pl_has_subscripts_of(type, &PyUnicode_Type, Py_TPFLAGS_UNICODE_SUBCLASS)
#define pl_is_indexed_as_tuple(type) pl_has_subscripts_of(type, &PyTuple_Type, Py_TPFLAGS_TUPLE_SUBCLASS)
#define pl_is_indexed_as_dict(type) pl_has_subscripts_of(type, &PyDict_Type, Py_TPFLAGS_DICT_SUBCLASS)

/* Make an ASCII str of at least two characters, which the caller fills in. */
PyObject *pl_allocate_ascii(Py_ssize_t length);

PL_FAST PyObject *pl_blank_ascii(Py_ssize_t length) {
    if (length >= PL_POOLED_TEXTS || pl_pools.texts[length].top == NULL) return pl_allocate_ascii(length);
    PyObject *text = pl_pool_take(&pl_pools.texts[length]);
    ((PyASCIIObject *)text)->hash = -1;
    return text;
}

PyObject *pl_new_ascii(const Py_UCS1 *characters, Py_ssize_t length);
/* The arguments of these satisfy pl_is_text, and the bounds are within the str. */
PyObject *pl_substring(PyObject *text, Py_ssize_t start, Py_ssize_t stop);
PyObject *pl_add_texts(PyObject *a, PyObject *b);
__attribute__((pure)) int pl_texts_equal(PyObject *a, PyObject *b);
int pl_text_contains(PyObject *text, PyObject *part);
/* For a str that is not all ASCII. */
int pl_text_has_wide_char(PyObject *text, Py_UCS4 code);

PyObject *pl_int_to_text(int64_t value);
/* The conversion is 0, 's', 'r' or 'a', and the spec may be null. */
PyObject *pl_format(PyObject *value, int conversion, PyObject *spec);
PyObject *pl_concat(PyObject **pieces, Py_ssize_t count);

/* Compares strs, ints and tuples of them: 1 if equal, 0 if not, and -1 for other objects. */
__attribute__((pure)) int pl_plain_equal(PyObject *a, PyObject *b);

/* The same for any objects whose == runs no code, such as None and most instances. */
int pl_peek_equal(PyObject *a, PyObject *b);
/* Orders numbers, strs and tuples of them: -1, 0 or 1, and PL_UNORDERED for NaN and other objects. */
#define PL_UNORDERED 2
int pl_plain_order(PyObject *a, PyObject *b);

/* The hash of a key if computing it runs no Python code, or else -1. */
Py_hash_t pl_plain_hash(PyObject *key);

/* Where a dict keeps the value of a key, null if it has none, or PL_UNSURE if telling would run code. */
#define PL_UNSURE ((PyObject **)1)
PyObject **pl_dict_find(PyObject *dict, PyObject *key);
/* The index of the entry for an interned str in a table of strs, or a negative number. */
Py_ssize_t pl_keys_find(PyDictKeysObject *keys, PyObject *name);
/* Returns 1 if a set has a key, 0 if not, and -1 if telling would run code. */
int pl_set_peek(PyObject *set, PyObject *key);
int pl_set_add(PyObject *set, PyObject *key);

/* pl_dict_find and pl_set_peek for an int, or a tuple of two or three, that has not been made. */
PyObject **pl_dict_find_int(PyObject *dict, int64_t a);
PyObject **pl_dict_find_pair(PyObject *dict, int64_t a, int64_t b);
PyObject **pl_dict_find_triple(PyObject *dict, int64_t a, int64_t b, int64_t c);
int pl_set_peek_int(PyObject *set, int64_t a);
int pl_set_peek_pair(PyObject *set, int64_t a, int64_t b);
int pl_set_peek_triple(PyObject *set, int64_t a, int64_t b, int64_t c);

/* Prepares to put a value in the place of another, or returns 0 if only CPython may. */
PL_FAST int pl_dict_may_overwrite(PyObject *dict, PyObject *value) {
    return pl_dict_can_hold(dict, value) && pl_dict_begin_store(dict);
}

/* dict[key] = value for an exact dict. Takes the value. */
int pl_dict_store(PyObject *dict, PyObject *key, PyObject *value);

/* The attempts of the next three, and of pl_next. They run no code, and decline with -1, null and 0. */
int pl_peek_contains(PyObject *container, PyObject *item);
PyObject *pl_try_item(PyObject *container, PyObject *key);
int pl_try_store(PyObject *container, PyObject *key, PyObject *value);
PyObject *pl_try_next(PyObject *iterator);

int pl_contains(PyObject *container, PyObject *item);
PyObject *pl_get_item(PyObject *container, PyObject *key);
/* Takes the value. */
int pl_set_item(PyObject *container, PyObject *key, PyObject *value);
int pl_delete_item(PyObject *container, PyObject *key);
PyObject *pl_get_slice(PyObject *container, PyObject *lower, PyObject *upper, PyObject *step);
/* Takes the value. */
int pl_set_slice(PyObject *container, PyObject *lower, PyObject *upper, PyObject *step, PyObject *value);

/* The same for exact types and bounds that are numbers. A missing bound is the furthest number in its direction. */
PyObject *pl_text_slice(PyObject *text, int64_t lower, int64_t upper);
PyObject *pl_list_slice(PyObject *list, int64_t lower, int64_t upper);
/* Takes a str, bytes, a list or a tuple, and a step that is short and not 0. */
PyObject *pl_stepped_slice(PyObject *sequence, int64_t lower, int64_t upper, int64_t step);
int pl_list_set_slice(PyObject *list, int64_t lower, int64_t upper, PyObject *value);
/* Does that if the value is a list of the slice's length that is about to die, and else gives 0. It borrows
   the value, which gets the old items, to take them with it in the order in which CPython frees them. */
int pl_swap_list_slice(PyObject *list, int64_t lower, int64_t upper, PyObject *value);

/* Keys and values alternate, and `count` counts both. */
PyObject *pl_build_dict(PyObject **items, Py_ssize_t count);
/* Make a list or a tuple of at least one item, which the caller fills in before anything else can run. */
PyObject *pl_blank_list(Py_ssize_t count);
PyObject *pl_blank_tuple(Py_ssize_t count);

/* These take the item. */
int pl_list_grow(PyObject *list, PyObject *item);
PL_FAST int pl_list_append(PyObject *object, PyObject *item) {
    PyListObject *list = (PyListObject *)object;
    Py_ssize_t size = list->ob_base.ob_size;
    if (pl_unlikely(size >= list->allocated)) return pl_list_grow(object, item);
    list->ob_item[size] = item;
    list->ob_base.ob_size = size + 1;
    return 0;
}

int pl_unpack(PyObject *iterable, Py_ssize_t count, PyObject **items);
/* A range's numbers are within PL_RANGE_LIMIT, and its step is not 0. */
#define PL_RANGE_LIMIT (INT64_C(1) << 62)
PyObject *pl_new_range(int64_t start, int64_t stop, int64_t step);
PyObject *pl_new_range_iterator(int64_t start, int64_t stop, int64_t step);

PyObject *pl_get_iter(PyObject *iterable);
/* Gives null without an exception at the end. */
PyObject *pl_next(PyThreadState *ts, PyObject *iterator);

PL_FAST int pl_unpack_hot(PyObject *iterable, Py_ssize_t count, PyObject **items) {
    if (pl_unlikely(!PyTuple_CheckExact(iterable) || Py_SIZE(iterable) != count)) {
        PyObject *spare[count + 1]; /* so that the caller's array can stay in registers */
        if (pl_unpack(iterable, count, spare) < 0) return -1;
        for (Py_ssize_t i = 0; i < count; i++) items[i] = spare[i];
        return 0;
    }
    for (Py_ssize_t i = 0; i < count; i++) items[i] = pl_retained(((PyTupleObject *)iterable)->ob_item[i]);
    return 0;
}

/* The next item of a list's iterator, borrowed, or null if it has no more. */
PL_FAST PyObject *pl_list_iterator_next(PyObject *object) {
    PlSequenceIterator *iterator = (PlSequenceIterator *)object;
    PyListObject *list = (PyListObject *)iterator->sequence;
    if (pl_unlikely(list == NULL || (size_t)iterator->index >= (size_t)list->ob_base.ob_size)) return NULL;
    return list->ob_item[iterator->index++];
}
