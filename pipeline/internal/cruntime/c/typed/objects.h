/* Instances and their classes, as typed versions check and use them. */

/* The guard on the truth of None, or of an instance whose class does not define it. */
PL_FAST int pl_plain_truth(PyObject *object, int *truth) {
    PyHeapTypeObject *type = (PyHeapTypeObject *)Py_TYPE(object);
    *truth = object != Py_None;
    return object == Py_None || pl_likely(type->ht_type.tp_as_number == &type->as_number && type->as_number.nb_bool == NULL &&
                                          type->as_mapping.mp_length == NULL && type->as_sequence.sq_length == NULL);
}

/* pl_plain_equality for the ints and the strs that some enums are. */
int pl_builtin_equality(PyObject *left, PyObject *right, int *equal);

/* The guard on the equality of instances whose classes do not define it. */
PL_FAST int pl_plain_equality(PyObject *left, PyObject *right, int *equal) {
    *equal = left == right;
    richcmpfunc plain = PyBaseObject_Type.tp_richcompare;
    if (pl_likely(Py_TYPE(left)->tp_richcompare == plain && Py_TYPE(right)->tp_richcompare == plain)) return 1;
    int answer = 0, is_known = pl_builtin_equality(left, right, &answer);
    *equal = answer;
    return is_known;
}

/* pl_peek_attr for an owner that is likely to be a class. */
PL_FAST PyObject *pl_peek_class_attr_hot(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    int is_cached = cache->key == pl_route_key(Py_TYPE(owner), PL_IN_CLASS) && ((PyTypeObject *)owner)->tp_version_tag == cache->index;
    return pl_likely(is_cached && Py_TYPE(cache->value)->tp_descr_get == NULL) ? cache->value : pl_peek_attr(owner, name, cache);
}

/* Whether a class's __match_args__ start with the names that a pattern expects. */
PL_FAST int pl_starts_with_names(PyObject *declared, PyObject *names) {
    if (pl_unlikely(!PyTuple_CheckExact(declared) || PL_SIZE(declared) < PL_SIZE(names))) return 0;
    for (Py_ssize_t i = 0; i < PL_SIZE(names); i++) {
        if (pl_unlikely(PL_TUPLE_ITEMS(declared)[i] != PL_TUPLE_ITEMS(names)[i])) return 0;
    }
    return 1;
}

#define pl_matches_self(class_) ((((PyTypeObject *)(class_))->tp_flags & (_Py_TPFLAGS_MATCH_SELF | Py_TPFLAGS_HEAPTYPE)) == _Py_TPFLAGS_MATCH_SELF)

/* A class's hot symbol table: where one version of it keeps each attribute that
   __init__ sets. A version here is one more than the type's, and 0 matches none. */
#define PL_SHAPE_FIELDS 29
#define PL_SHAPES_ALIKE 8
#define PL_SHAPE_DEFAULTS 4
typedef struct {
    uint64_t version;
    uint64_t version_by_storage[2]; /* that again at the index `has_slots`, and 0 at the other */
    uint8_t is_plain;    /* a call of the class only allocates and runs __init__, and freeing runs nothing */
    uint8_t is_storable; /* a store only overwrites */
    uint8_t has_slots;
    uint8_t is_in_order; /* each attribute is the inline value of its own number */
    uint8_t index[PL_SHAPE_FIELDS]; /* among the inline values, or the words of the object */
    uint32_t misses;
    /* Other classes, such as subclasses, for which the last four hold too: twice the version, plus is_plain. */
    uint64_t alike[PL_SHAPES_ALIKE];
    /* A class may have defaults for them that could yet become descriptors, as the member of an enum could.
       Then its version is here instead, and those are looked at each time. */
    uint64_t wary_version;
    PyObject *defaults[PL_SHAPE_DEFAULTS];
} PlShapeCache;

PL_FAST uint64_t pl_shape_key(PyObject *type) { return (uint64_t)((PyTypeObject *)type)->tp_version_tag + 1; }

/* Each new instance leaves its class room for one shared key fewer. An attribute first set after some
   thirty have been made would move every instance that gets it to a dict, so it is given its key now. */
void pl_reserve_attributes(PyObject *class_, PyObject *names);

/* Binds the table to a class. `names` is a tuple of the class's name and then the attributes'. */
int pl_bind_shape(PyObject *type, PyObject *names, PlShapeCache *shape);

/* `names` is null where other instances are in use by the same table, whose indices must then stay as they are. */
#define pl_has_shape(type, names, shape) (pl_likely(pl_shape_key(type) == (shape)->version) || pl_bind_shape(type, names, shape))

/* The guard on an instance. It gives what the table's indices count from, or null. */
PyObject **pl_fields(PyObject *object, PyObject *names, PlShapeCache *shape);

/* The same for one that is expected to have slots, or expected not to. */
#define pl_expected_fields(object, names, shape, has_slots)                                       \
    (pl_likely(pl_shape_key((PyObject *)Py_TYPE(object)) == (shape)->version_by_storage[has_slots]) \
         ? (has_slots) ? (PyObject **)(object) : pl_inline_values(object)                         \
         : pl_fields(object, names, shape))

/* The place of an attribute that is about to be set. */
PL_FAST PyObject **pl_field_to_set(PyObject **fields, int field, PlShapeCache *shape) {
    size_t index = shape->index[field];
    if (fields[index] == NULL && !shape->has_slots) pl_note_first_store(fields, (Py_ssize_t)index);
    return &fields[index];
}

/* Makes an instance with attributes, and takes their values. `order` has the
   number in the table of each. The class may have changed since it was checked. */
PyObject *pl_new_shaped(PyObject *type, PyObject *names, PyObject *order, PyObject **values, PlShapeCache *shape);
/* The same for the first `count` attributes of the table, in their order. */
#define pl_new_in_order pl_new_instance_with
PL_FAST PyObject *pl_new_in_order_hot(PyObject *type, PyObject *names, PyObject *order, PyObject **values, Py_ssize_t count, PlShapeCache *shape) {
    PlClass *known = pl_class_home((PyTypeObject *)type);
    if (pl_unlikely(pl_shape_key(type) != shape->version || !shape->is_in_order || known->key != pl_route_key((PyTypeObject *)type, 1) || known->pool.top == NULL)) {
        return pl_new_shaped(type, names, order, values, shape);
    }
    PyObject *object = pl_pooled_instance((PyTypeObject *)type, known), **fields = pl_inline_values(object);
    if (fields == NULL) __builtin_unreachable();
    pl_note_no_values(fields);
#pragma GCC unroll 8
    for (Py_ssize_t i = 0; i < count; i++) pl_note_first_store(fields, i);
#pragma GCC unroll 8
    for (Py_ssize_t i = 0; i < count; i++) fields[i] = values[i];
    return object;
}

/* Sets an attribute of a new instance without running anything, and takes the value. */
int pl_init_attribute(PyObject *object, PyObject *name, PyObject *value);

/* An instance with more attributes than that has a dict of its own. Instances of one class
   fill theirs in one order, so each attribute is likely to be at a known entry. */
#define PL_WIDE_FIELDS 250
typedef struct {
    uint64_t version;
    uint8_t is_storable;
    uint8_t entry[PL_WIDE_FIELDS]; /* each is less than the count of the attributes */
} PlWideCache;

int pl_bind_wide(PyTypeObject *type, PyObject *names, PlWideCache *shape);
PyObject **pl_search_wide(PyObject *owner, PyObject *name, uint8_t *entry, Py_ssize_t count);

/* The guard on such an instance, which has `count` attributes. It gives the entries of its dict. */
PL_FAST int pl_find_entries(PyObject *object, PyObject *names, Py_ssize_t count, PlWideCache *shape, void **entries) {
    if (pl_unlikely(pl_shape_key((PyObject *)Py_TYPE(object)) != shape->version) && !pl_bind_wide(Py_TYPE(object), names, shape)) return 0;
    PyObject *dict = pl_inline_values(object) == NULL ? pl_managed_dict(object) : NULL;
    if (pl_unlikely(dict == NULL)) return 0;
    PyDictKeysObject *keys = pl_dict_keys(dict);
    *entries = pl_keys_entries(keys);
    return keys->dk_kind == DICT_KEYS_UNICODE && keys->dk_nentries >= count;
}

/* The guard on one attribute, which gives the place of its value. */
#define pl_entry_place(entries, names, number, name, owner, shape, place)                                                   \
    (pl_likely(((PyDictUnicodeEntry *)(entries))[(shape)->entry[number]].me_key == (name))                                  \
         ? (*(place) = &((PyDictUnicodeEntry *)(entries))[(shape)->entry[number]].me_value, 1)                              \
         : (*(place) = pl_search_wide(owner, name, &(shape)->entry[number], PL_SIZE(names) - 1)) != NULL)

#define pl_require_wide_storable(owner, names, shape) ((shape)->is_storable && pl_dict_begin_store(pl_managed_dict(owner)))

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

/* What a class has under a name, borrowed, or null. */
typedef struct {
    uint64_t version;
    PyObject *value;
} PlMemberCache;

PyObject *pl_find_member(PyObject *type, PyObject *name, PlMemberCache *cache);

#define pl_class_member(type, name, cache) (pl_likely(pl_shape_key(type) == (cache)->version) ? (cache)->value : pl_find_member(type, name, cache))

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

/* The primitives that are one expression. A shape is known by its `names`; `may_bind` is those again, or null. */
#define pl_find_fields(object, names, may_bind, shape, fields) ((*(fields) = pl_expected_fields(object, may_bind, shape, 0)) != NULL)
#define pl_find_slots(object, names, may_bind, shape, fields) ((*(fields) = pl_expected_fields(object, may_bind, shape, 1)) != NULL)
#define pl_require_plain_class(type, names, may_bind, shape) pl_likely(Py_IS_TYPE(type, &PyType_Type) && pl_has_shape(type, may_bind, shape) && (shape)->is_plain)
#define pl_require_storable(names, shape) ((shape)->is_storable)
#define pl_field(fields, names, number, owner, shape) ((PyObject **)(fields))[(shape)->index[number]]
#define pl_field_place(fields, names, number, shape) pl_field_to_set(fields, number, shape)
#define pl_new_instance_with(type, names, order, values, count, shape) pl_new_shaped(type, names, order, values, shape)

#define pl_attr_place(owner, name, cache, place) ((*(place) = pl_peek_attr_slot(owner, name, cache)) != NULL)
#define pl_peek_attr_hot(owner, name, cache) pl_peek_by_route(owner, name, cache, PL_IN_VALUES)
#define pl_peek_slot pl_peek_attr
#define pl_peek_slot_hot(owner, name, cache) pl_peek_by_route(owner, name, cache, PL_IN_SLOT)
#define pl_peek_named_item pl_peek_attr
#define pl_peek_named_item_hot(owner, name, cache) pl_peek_by_route(owner, name, cache, PL_IN_TUPLE)
#define pl_peek_dict_attr pl_peek_attr
#define pl_peek_dict_attr_hot(owner, name, cache) PL_OR_ELSE(pl_attr_in_dict(owner, name, cache), pl_peek_attr(owner, name, cache))
#define pl_peek_dict_method pl_peek_method
#define pl_peek_dict_method_hot(owner, name, cache) PL_OR_ELSE(pl_method_unless_in_dict(owner, cache), pl_peek_method(owner, name, cache))
#define pl_peek_module_attr pl_peek_attr
#define pl_peek_class_attr pl_peek_attr
#define pl_peek_any_attr_hot(owner, name, caches) pl_peek_attr_hot(owner, name, pl_way(owner, caches))
#define pl_peek_any_slot pl_peek_any_attr
#define pl_peek_any_slot_hot(owner, name, caches) pl_peek_slot_hot(owner, name, pl_way(owner, caches))
#define pl_peek_any_method_hot(owner, name, caches) pl_peek_method_hot(owner, name, pl_way(owner, caches))
#define pl_any_attr_place(owner, name, caches, place) pl_attr_place(owner, name, pl_way(owner, caches), place)

#define pl_type_of(object) ((PyObject *)Py_TYPE(object))
#define pl_require_class PyType_CheckExact
#define pl_require_no_member(type, name, cache) (pl_class_member(type, name, cache) == NULL)
#define pl_require_no_number(object) (!PyLong_Check(object) && !PyFloat_Check(object))
#define pl_require_plain_lookup(type) (((PyTypeObject *)(type))->tp_getattro == PyObject_GenericGetAttr)
#define pl_static_function(member) pl_unwrapped(member, &PyStaticMethod_Type)
#define pl_class_function(member) pl_unwrapped(member, &PyClassMethod_Type)
#define pl_is_instance_of pl_is_instance_try
#define pl_is_instance_of_hot(object, class_, found) ((*(found) = pl_type_of(object) == (class_)) || pl_is_instance_try(object, class_, found))
/* For a class as self, super() follows another order. */
#define pl_peek_inherited(type, after, name, cache) \
    (PyType_FastSubclass((PyTypeObject *)(type), Py_TPFLAGS_TYPE_SUBCLASS) ? NULL : pl_inherited((PyTypeObject *)(type), after, name, cache))
