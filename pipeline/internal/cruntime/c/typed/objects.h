/* Sequences, iterators and instances whose types have been checked. */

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
    if (!((PyASCIIObject *)text)->state.ascii) return PyUnicode_FindChar(text, (Py_UCS4)code, 0, PL_TEXT_SIZE(text), 1) >= 0;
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

/* The guard on the truth of None, or of an instance whose class does not define it. */
PL_FAST int pl_plain_truth(PyObject *object, int *truth) {
    PyHeapTypeObject *type = (PyHeapTypeObject *)Py_TYPE(object);
    *truth = object != Py_None;
    return object == Py_None || pl_likely(type->ht_type.tp_as_number == &type->as_number && type->as_number.nb_bool == NULL &&
                                          type->as_mapping.mp_length == NULL && type->as_sequence.sq_length == NULL);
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

/* Each of these gives a box another number, if nothing else refers to it. The box may be null. */
PL_FAST int pl_refill_float(PyObject *box, double value) {
    if (pl_unlikely(box == NULL || !PyFloat_CheckExact(box) || Py_REFCNT(box) != 1)) return 0;
    ((PyFloatObject *)box)->ob_fval = value;
    return 1;
}

PL_FAST int pl_refill_int(PyObject *box, int64_t value) {
    if (!pl_is_between(value, _PY_NSMALLPOSINTS, PyLong_MASK)) return 0;
    if (pl_unlikely(box == NULL || Py_REFCNT(box) != 1 || !PyLong_CheckExact(box) || pl_int_size(box) != 1)) return 0;
    pl_int_digits(box)[0] = (digit)value;
    return 1;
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

/* list.pop(), of a list that is not empty. A short one keeps its room. */
PyObject *pl_list_pop_shrinking(PyObject *list);
PL_FAST PyObject *pl_list_pop_last(PyObject *object) {
    PyListObject *list = (PyListObject *)object;
    int shrinks = list->ob_base.ob_size <= list->allocated >> 1 && list->allocated > 8;
    if (pl_unlikely(shrinks)) return pl_list_pop_shrinking(object);
    return list->ob_item[--list->ob_base.ob_size];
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

/* These make the objects that typed code has done without. A range's numbers are within PL_RANGE_LIMIT. */
#define PL_RANGE_LIMIT (INT64_C(1) << 62)
PyObject *pl_new_range(int64_t start, int64_t stop, int64_t step);
PyObject *pl_new_range_iterator(int64_t start, int64_t stop, int64_t step);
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

/* A class's hot symbol table: where one version of it keeps each attribute that
   __init__ sets. A version here is one more than the type's, and 0 matches none. */
#define PL_SHAPE_FIELDS 28
#define PL_SHAPES_ALIKE 8
typedef struct {
    uint64_t version;
    uint8_t is_plain;    /* a call of the class only allocates and runs __init__, and freeing runs nothing */
    uint8_t is_storable; /* a store only overwrites */
    uint8_t has_slots;
    uint8_t index[PL_SHAPE_FIELDS]; /* among the inline values, or the words of the object */
    uint32_t misses;
    /* Other classes, such as subclasses, for which the last three hold too: twice the version, plus is_plain. */
    uint64_t alike[PL_SHAPES_ALIKE];
} PlShapeCache;

PL_FAST uint64_t pl_shape_key(PyObject *type) { return (uint64_t)((PyTypeObject *)type)->tp_version_tag + 1; }

/* Each new instance leaves its class room for one shared key fewer. An attribute first set after some
   thirty have been made would move every instance that gets it to a dict, so it is given its key now. */
void pl_reserve_attributes(PyObject *class_, PyObject *names);

/* Binds the table to a class. `names` is a tuple of the class's name and then the attributes'. */
int pl_bind_shape(PyObject *type, PyObject *names, PlShapeCache *shape);

/* `names` is null where other instances are in use by the same table, whose indices must then stay as they are. */
PL_FAST int pl_has_shape(PyObject *type, PyObject *names, PlShapeCache *shape) {
    return pl_likely(pl_shape_key(type) == shape->version) || pl_bind_shape(type, names, shape);
}

/* The guard on an instance. It gives what the table's indices count from. */
PL_FAST int pl_fields(PyObject *object, PyObject *names, PlShapeCache *shape, void **fields) {
    if (pl_unlikely(!pl_has_shape((PyObject *)Py_TYPE(object), names, shape))) return 0;
    *fields = __builtin_expect(shape->has_slots, 0) ? (PyObject **)object : pl_inline_values(object);
    return *fields != NULL;
}

PL_FAST int pl_is_plain_class(PyObject *type, PyObject *names, PlShapeCache *shape) {
    return pl_likely(Py_IS_TYPE(type, &PyType_Type) && pl_has_shape(type, names, shape) && shape->is_plain);
}

/* The place of an attribute that is about to be set. */
PL_FAST PyObject **pl_field_to_set(PyObject **fields, int field, PlShapeCache *shape) {
    size_t index = shape->index[field];
    if (fields[index] == NULL && !shape->has_slots) pl_note_first_store(fields, (Py_ssize_t)index);
    return &fields[index];
}

/* Makes an instance with attributes, and takes their values. `order` has the
   number in the table of each. The class may have changed since it was checked. */
PyObject *pl_new_shaped(PyObject *type, PyObject *names, PyObject *order, PyObject **values, PlShapeCache *shape);
/* Sets an attribute of a new instance without running anything, and takes the value. */
int pl_init_attribute(PyObject *object, PyObject *name, PyObject *value);

/* The code of an interpreted __init__ that has been found to be plain. */
typedef struct {
    PyObject *code;
} PlInitCache;

int pl_recognise_init(PyObject *code, PyObject *names, PlInitCache *cache);

/* Whether an __init__ only stores each argument under the name in a shape, as a dataclass's may. */
PL_FAST int pl_is_plain_init(PyThreadState *ts, PyObject *function, PyObject *names, PlInitCache *cache) {
    if (pl_unlikely(!PyFunction_Check(function))) return 0;
    PyObject *code = PyFunction_GET_CODE(function);
    if (pl_is_observed(ts, (PyCodeObject *)code)) return 0;
    return pl_likely(code == cache->code) || pl_recognise_init(code, names, cache);
}

/* For a site that sees several classes: one of the usual caches for each. */
typedef struct {
    PlAttrCache ways[16];
} PlAttrsCache, PlMethodsCache, PlStoresCache;

PL_FAST PlAttrCache *pl_way(PyObject *owner, PlAttrsCache *cache) {
    return &cache->ways[Py_TYPE(owner)->tp_version_tag % 16];
}

/* What a class has under a name, borrowed, or null. */
typedef struct {
    uint64_t version;
    PyObject *value;
} PlMemberCache;

PyObject *pl_find_member(PyObject *type, PyObject *name, PlMemberCache *cache);

PL_FAST PyObject *pl_class_member(PyObject *type, PyObject *name, PlMemberCache *cache) {
    return pl_likely(pl_shape_key(type) == cache->version) ? cache->value : pl_find_member(type, name, cache);
}

/* Whether a binary operator tries the left operand's method first. */
PL_FAST int pl_left_goes_first(PyObject *left_type, PyObject *right_type) {
    return pl_likely(left_type == right_type) || !PyType_IsSubtype((PyTypeObject *)right_type, (PyTypeObject *)left_type);
}

/* The getter of a plain property, or null. */
PL_FAST PyObject *pl_getter(PyObject *member) {
    return pl_likely(Py_IS_TYPE(member, &PyProperty_Type)) ? ((PlPropertyLayout *)member)->getter : NULL;
}

/* The function inside a staticmethod or a classmethod, or null. */
PL_FAST PyObject *pl_unwrapped(PyObject *member, PyTypeObject *wrapper) {
    return pl_likely(Py_IS_TYPE(member, wrapper)) ? ((PlWrapperLayout *)member)->callable : NULL;
}
