/* Sequences, strings, tables and iterators whose types have been checked. */

#define PL_SIZE(object) ((int64_t)((PyVarObject *)(object))->ob_size)
#define PL_BYTES(object) ((uint8_t *)((PyBytesObject *)(object))->ob_sval)
#define PL_BYTEARRAY(object) ((uint8_t *)((PyByteArrayObject *)(object))->ob_start)

PL_FAST int64_t pl_code_point(PyObject *text, int64_t index) {
    if (pl_likely(((PyASCIIObject *)text)->state.ascii)) return pl_ascii(text)[index];
    return PyUnicode_READ_CHAR(text, index);
}

/* Whether an object is an exact str that pl_code_point can read. */
PL_FAST int pl_is_compact_text(PyObject *object) { return pl_likely(PyUnicode_CheckExact(object) && PyUnicode_IS_COMPACT(object)); }

PL_FAST int pl_unbox_char(PyObject *object, int64_t *code) {
    if (pl_unlikely(!pl_is_compact_text(object) || PL_TEXT_SIZE(object) != 1)) return 0;
    *code = pl_code_point(object, 0);
    return 1;
}

PL_FAST int pl_text_is_char(PyObject *text, int64_t code) {
    return PL_TEXT_SIZE(text) == 1 && pl_code_point(text, 0) == code;
}

PL_FAST int pl_text_has_char(PyObject *text, int64_t code) {
    if (!((PyASCIIObject *)text)->state.ascii) return pl_text_has_wide_char(text, (Py_UCS4)code);
    return code < 128 && memchr(pl_ascii(text), (int)code, (size_t)PL_TEXT_SIZE(text)) != NULL;
}

PL_FAST int pl_is_between(int64_t code, int first, int last) { return (uint64_t)(code - first) <= (uint64_t)(last - first); }

PL_FAST int pl_char_islower(int64_t c) { return c < 128 ? pl_is_between(c, 'a', 'z') : Py_UNICODE_ISLOWER((Py_UCS4)c); }
PL_FAST int pl_char_isupper(int64_t c) { return c < 128 ? pl_is_between(c, 'A', 'Z') : Py_UNICODE_ISUPPER((Py_UCS4)c); }
PL_FAST int pl_char_isdigit(int64_t c) { return c < 128 ? pl_is_between(c, '0', '9') : Py_UNICODE_ISDIGIT((Py_UCS4)c); }
PL_FAST int pl_char_isalpha(int64_t c) { return c < 128 ? pl_char_islower(c | 32) : Py_UNICODE_ISALPHA((Py_UCS4)c); }
PL_FAST int pl_char_isspace(int64_t c) { return Py_UNICODE_ISSPACE((Py_UCS4)c); }
PL_FAST int pl_char_isalnum(int64_t c) {
    return c < 128 ? pl_char_isalpha(c) || pl_char_isdigit(c) : Py_UNICODE_ISALNUM((Py_UCS4)c);
}

/* The guard on the truth of what is likely to be a str. A guess from a method's name is as often bytes or None. */
PL_FAST int pl_text_truth(PyObject *object, int *truth) {
    *truth = pl_is_compact_text(object) ? PL_TEXT_SIZE(object) != 0 : PyBytes_CheckExact(object) && PL_SIZE(object) != 0;
    return pl_is_compact_text(object) || PyBytes_CheckExact(object) || object == Py_None;
}

/* Whether indexing and unpacking an object are a tuple's, as they are for a named tuple. */
PL_FAST int pl_reads_as_tuple(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    return pl_likely(type == &PyTuple_Type) || (PyTuple_Check(object) && type->tp_iter == PyTuple_Type.tp_iter &&
                                                type->tp_as_mapping->mp_subscript == PyTuple_Type.tp_as_mapping->mp_subscript);
}

/* Whether the place that a lookup gave may be overwritten with a value. */
PL_FAST int pl_may_replace(PyObject *dict, void *place, PyObject *value) {
    return place != NULL && pl_likely(pl_dict_may_overwrite(dict, value));
}

/* Takes the value, and gives the reference that was in its place, or null. */
PL_FAST PyObject *pl_exchange(PyObject **place, PyObject *value) {
    PyObject *old = *place;
    *place = value;
    return old;
}

/* Stores a new box, or fails if that is null. `old` gets what was there, if releasing that may run code. */
PL_FAST int pl_put_box(PyObject **place, PyObject *box, PyObject **old) {
    if (pl_unlikely(box == NULL)) return -1;
    PyObject *was = pl_exchange(place, box);
    if (pl_likely(was != NULL && Py_TYPE(was) == Py_TYPE(box))) {
        pl_release(was);
    } else {
        *old = was;
    }
    return 0;
}

PL_FAST int pl_put_float(PyObject **place, double value, PyObject **old) {
    *old = NULL;
    return pl_refill_float(*place, value) ? 0 : pl_put_box(place, pl_box_float(value), old);
}

PL_FAST int pl_put_int(PyObject **place, int64_t value, PyObject **old) {
    *old = NULL;
    return pl_refill_int(*place, value) ? 0 : pl_put_box(place, pl_box_int(value), old);
}

/* The guards that store a number over a leaf, or in an empty place. */
int pl_overwrite_leaf_with_float(PyObject **place, double value);
int pl_overwrite_leaf_with_int(PyObject **place, int64_t value);

PL_FAST int pl_overwrite_float(PyObject **place, double value) {
    return pl_refill_float(*place, value) || pl_overwrite_leaf_with_float(place, value);
}

PL_FAST int pl_overwrite_int(PyObject **place, int64_t value) {
    return pl_refill_int(*place, value) || pl_overwrite_leaf_with_int(place, value);
}

/* The same for a leaf that has a box, which is borrowed. */
PL_FAST int pl_overwrite_leaf(PyObject **place, PyObject *leaf) {
    PyObject *old = *place;
    if (old == leaf) return 1;
    if (pl_unlikely(old != NULL && Py_TYPE(old) != Py_TYPE(leaf) && !pl_is_leaf(old))) return 0;
    pl_overwrite(place, pl_retained(leaf));
    return 1;
}

/* list.pop(), of a list that is not empty. A short one keeps its room. */
PyObject *pl_list_pop_shrinking(PyObject *list);
PL_FAST PyObject *pl_list_pop_last(PyObject *object) {
    PyListObject *list = (PyListObject *)object;
    int shrinks = list->ob_base.ob_size <= list->allocated >> 1 && list->allocated > 8;
    if (pl_unlikely(shrinks)) return pl_list_pop_shrinking(object);
    return list->ob_item[--list->ob_base.ob_size];
}

/* dict.get() of an exact dict, and its attempt. */
PyObject *pl_dict_get(PyObject *dict, PyObject *key, PyObject *otherwise);

PL_FAST int pl_dict_get_try(PyObject *dict, PyObject *key, PyObject *otherwise, PyObject **value) {
    PyObject **place = pl_dict_find(dict, key);
    return place != PL_UNSURE && (*value = pl_retained(place != NULL ? *place : otherwise), 1);
}

/* Whether a dict has its own table, and the size that it had when an iteration began. */
PL_FAST int pl_dict_is_steady(PyObject *dict, int64_t size) {
    return pl_likely(((PyDictObject *)dict)->ma_used == size && ((PyDictObject *)dict)->ma_values == NULL);
}

/* The key and the value at a position of such a dict. In both kinds of entry they come last. */
PL_FAST PyObject **pl_entry_at(PyObject *dict, int64_t position) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    int is_general = keys->dk_kind == DICT_KEYS_GENERAL;
    return (PyObject **)pl_keys_entries(keys) + position * (2 + is_general) + is_general;
}

/* The first position from one on that is in use, or -1. */
PL_FAST int64_t pl_next_entry(PyObject *dict, int64_t position) {
    for (; position < pl_dict_keys(dict)->dk_nentries; position++) {
        if (pl_likely(pl_entry_at(dict, position)[1] != NULL)) return position;
    }
    return -1;
}

typedef enum { PL_OF_KEYS, PL_OF_VALUES, PL_OF_ITEMS, PL_OF_RANGE, PL_OF_SEQUENCE, PL_REVERSED, PL_ENUMERATE, PL_ZIP } PlIteratorKind;

/* These make the objects that typed code has done without. */
PyObject *pl_new_sequence_iterator(PyObject *sequence, int64_t index);
PyObject *pl_new_reversed_iterator(PyObject *sequence, int64_t index);
PyObject *pl_new_dict_iterator(PyObject *dict, PlIteratorKind kind, int64_t position, int64_t left, int64_t size);
PyObject *pl_new_enumerate(PyObject *iterator, int64_t count);
PyObject *pl_new_zip(PyObject **iterators, Py_ssize_t count);

/* The way back: a borrowed part of an iterator that nothing else refers to, or
   null. The parts are in the order of the arguments above. */
int pl_is_own_iterator(PyObject *iterator, PlIteratorKind kind, Py_ssize_t parts);
PyObject *pl_iterator_object(PyObject *iterator, PlIteratorKind kind, Py_ssize_t part);
int pl_iterator_number(PyObject *iterator, PlIteratorKind kind, Py_ssize_t part, int64_t *number);

/* The primitives that are one expression. */
#define pl_require_str pl_is_compact_text
#define pl_require_bytes PyBytes_CheckExact
#define pl_require_bytearray PyByteArray_CheckExact
#define pl_require_list PyList_CheckExact
#define pl_require_tuple PyTuple_CheckExact
#define pl_require_dict PyDict_CheckExact
#define pl_require_set PySet_CheckExact

#define pl_size PL_SIZE
#define pl_str_size PL_TEXT_SIZE
#define pl_dict_size(dict) (((PyDictObject *)(dict))->ma_used)
#define pl_set_size(set) (((PySetObject *)(set))->used)

/* These take an index that is within the sequence. */
#define pl_bytes_item(bytes, index) PL_BYTES(bytes)[index]
#define pl_bytearray_item(bytes, index) PL_BYTEARRAY(bytes)[index]
#define pl_peek_list_item(list, index) PL_LIST_ITEMS(list)[index]
#define pl_peek_tuple_item(tuple, index) PL_TUPLE_ITEMS(tuple)[index]
#define pl_list_place(list, index) (&PL_LIST_ITEMS(list)[index])
#define pl_set_byte(bytes, index, byte) (PL_BYTEARRAY(bytes)[index] = (uint8_t)(byte))

/* A store names the place's owner only to keep it alive. */
#define pl_store_object(place, value, owner) pl_exchange(place, value)
#define pl_store_int(place, value, owner, old) pl_put_int(place, value, old)
#define pl_store_float(place, value, owner, old) pl_put_float(place, value, old)
#define pl_place_content(place, owner) (*(PyObject **)(place))
#define pl_store_object_over_leaf(place, value, owner) pl_overwrite_leaf(place, value)
#define pl_store_int_over_leaf(place, value, owner) pl_overwrite_int(place, value)
#define pl_store_float_over_leaf(place, value, owner) pl_overwrite_float(place, value)

#define pl_is_same_text(a, b) (pl_is(a, b) || (PL_TEXT_SIZE(a) == PL_TEXT_SIZE(b) && pl_texts_equal(a, b)))
/* Tests a set of ASCII characters, which is held as two words. */
#define pl_has_bit(code, low, high) ((code) < 128 && (PL_WIDE(low, high) >> ((code) & 127) & 1))
#define pl_has_bit_or_char(code, low, high, text) (pl_likely((code) < 128) ? pl_has_bit(code, low, high) : pl_text_has_wide_char(text, (Py_UCS4)(code)))

/* Each of these gives the place of a dict's value, which is null if it has none. */
#define pl_find_entry(dict, key, place) ((*(place) = pl_dict_find(dict, key)) != PL_UNSURE)
#define pl_find_entry_int(dict, a, place) ((*(place) = pl_dict_find_int(dict, a)) != PL_UNSURE)
#define pl_find_entry_pair(dict, a, b, place) ((*(place) = pl_dict_find_pair(dict, a, b)) != PL_UNSURE)
#define pl_find_entry_triple(dict, a, b, c, place) ((*(place) = pl_dict_find_triple(dict, a, b, c)) != PL_UNSURE)
#define pl_set_has(set, key, found) ((*(found) = pl_set_peek(set, key)) >= 0)
#define pl_set_has_int(set, a, found) ((*(found) = pl_set_peek_int(set, a)) >= 0)
#define pl_set_has_pair(set, a, b, found) ((*(found) = pl_set_peek_pair(set, a, b)) >= 0)
#define pl_set_has_triple(set, a, b, c, found) ((*(found) = pl_set_peek_triple(set, a, b, c)) >= 0)
#define pl_entry_value(place, dict) (pl_is_present(place) ? *(PyObject **)(place) : NULL)
#define pl_entry_part(dict, position, part) pl_entry_at(dict, position)[part]
#define pl_present_or(object, otherwise) (pl_is_present(object) ? (object) : (otherwise))

#define pl_range_goes_on(next, stop, step) ((step) > 0 ? PL_COMPARE(next, <, stop) : PL_COMPARE(next, >, stop))
#define pl_is_inside(index, size) PL_COMPARE((uint64_t)(index), <, (uint64_t)(size))
#define pl_new_key_iterator(dict, position, left, size) pl_new_dict_iterator(dict, PL_OF_KEYS, position, left, size)
#define pl_new_value_iterator(dict, position, left, size) pl_new_dict_iterator(dict, PL_OF_VALUES, position, left, size)
#define pl_new_item_iterator(dict, position, left, size) pl_new_dict_iterator(dict, PL_OF_ITEMS, position, left, size)
#define pl_new_view PyObject_CallMethodNoArgs
#define pl_method_of_type(owner, name) _PyType_Lookup(Py_TYPE(owner), name)
