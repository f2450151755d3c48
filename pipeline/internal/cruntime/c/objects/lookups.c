/* What types say about names: the table behind every attribute cache. */
#include "objects/private.h"

PlLookup pl_lookups[PL_LOOKUPS];

unsigned pl_type_version(PyTypeObject *type) {
    return type->tp_version_tag != 0 ? type->tp_version_tag : pl_assign_version(type, PL_SPECIAL(class));
}

static PlStorage storage_of(PyTypeObject *type) {
    if (pl_type_has_values(type)) return PL_VALUES_OR_DICT;
    if (type->tp_flags & Py_TPFLAGS_MANAGED_DICT) return PL_MANAGED_DICT;
    if (type->tp_dictoffset == 0) return PL_NO_DICT;
    return type->tp_dictoffset > 0 && type->tp_dictoffset <= INT16_MAX ? PL_DICT_AT_OFFSET : PL_COMPUTED_DICT;
}

/* The C function that a type tries before its __getattr__, or null if that is not one. */
static getattrofunc first_getter(PyTypeObject *type, PyObject *name, uint8_t *has_fallback) {
    getattrofunc slot = type->tp_getattro;
    /* See function_311.c for the one name that this type hides. */
    if (type == pl_function_type && !pl_texts_equal(name, PL_SPECIAL(set_name))) return PyObject_GenericGetAttr;
    if (slot == PyObject_GenericGetAttr || slot == PyType_Type.tp_getattro) return slot;
    if (_PyType_Lookup(type, PL_SPECIAL(getattr)) == NULL) return slot;
    PyObject *getter = _PyType_Lookup(type, PL_SPECIAL(getattribute));
    if (getter == NULL || !Py_IS_TYPE(getter, &PyWrapperDescr_Type)) return NULL;
    if (!PyType_IsSubtype(type, PyDescr_TYPE(getter))) return NULL;
    *has_fallback = 1;
    return (getattrofunc)((PyWrapperDescrObject *)getter)->d_wrapped;
}

/* The description of a slot that holds an object, if that is what a descriptor is to this type. */
static PyMemberDef *slot_of(PyTypeObject *type, PyObject *descriptor) {
    if (descriptor == NULL || !Py_IS_TYPE(descriptor, &PyMemberDescr_Type)) return NULL;
    PyMemberDef *member = ((PyMemberDescrObject *)descriptor)->d_member;
    if (member->type != T_OBJECT_EX || (member->flags & ~READONLY) != 0) return NULL;
    return PyType_IsSubtype(type, PyDescr_TYPE(descriptor)) ? member : NULL;
}

static int is_tuple_field(PyTypeObject *type, PyObject *descriptor) {
    if (descriptor == NULL || !PyType_FastSubclass(type, Py_TPFLAGS_TUPLE_SUBCLASS)) return 0;
    const char *name = Py_TYPE(descriptor)->tp_name;
    return Py_TYPE(descriptor)->tp_flags & Py_TPFLAGS_IMMUTABLETYPE && strcmp(name + (name[0] == '_'), "collections._tuplegetter") == 0 &&
           (size_t)((PlTupleFieldLayout *)descriptor)->index <= INT32_MAX;
}

/* Whether an instance's own value wins over this one of its class's, now and whatever is changed later. */
static int always_yields(PyObject *value) {
    if (value == NULL) return 1;
    return Py_TYPE(value)->tp_descr_set == NULL && Py_TYPE(value)->tp_flags & Py_TPFLAGS_IMMUTABLETYPE &&
           !PyModule_Check(value);
}

static PlRoute instance_route(PlLookup *lookup) {
    PyObject *value = lookup->value;
    if (value != NULL && Py_IS_TYPE(value, &PyProperty_Type)) return PL_PROPERTY;
    if (!always_yields(value)) {
        PyTypeObject *kind = Py_TYPE(value);
        int is_fixed = kind->tp_flags & Py_TPFLAGS_IMMUTABLETYPE && kind->tp_descr_get != NULL && kind->tp_descr_set != NULL;
        return is_fixed ? PL_DESCRIPTOR : PL_GENERIC;
    }
    if (lookup->index >= 0) return PL_IN_VALUES;
    if (value == NULL || (lookup->storage != PL_NO_DICT && lookup->storage != PL_VALUES_OR_DICT)) return PL_GENERIC;
    int has_values = lookup->storage == PL_VALUES_OR_DICT;
    if (Py_TYPE(value)->tp_flags & Py_TPFLAGS_METHOD_DESCRIPTOR) return has_values ? PL_METHOD_UNLESS_SET : PL_METHOD;
    if (Py_TYPE(value)->tp_descr_get == NULL) return has_values ? PL_CLASS_DATA_UNLESS_SET : PL_CLASS_DATA;
    return PL_GENERIC;
}

static void describe(PlLookup *lookup, PyTypeObject *type) {
    lookup->storage = storage_of(type);
    if (lookup->storage == PL_VALUES_OR_DICT) {
        lookup->key_count = (uint8_t)pl_shared_keys(type)->dk_nentries;
        lookup->index = (int32_t)Py_MAX(pl_keys_find(pl_shared_keys(type), lookup->name), -1);
    }
    PyMemberDef *slot = slot_of(type, lookup->value);
    PlRoute route = slot != NULL ? PL_IN_SLOT : instance_route(lookup);
    if (slot != NULL) lookup->index = (int32_t)slot->offset;
    if (is_tuple_field(type, lookup->value)) {
        route = PL_IN_TUPLE;
        lookup->index = (int32_t)((PlTupleFieldLayout *)lookup->value)->index;
    }

    getattrofunc getter = first_getter(type, lookup->name, &lookup->has_fallback);
    if (getter == PyObject_GenericGetAttr) {
        lookup->load = route;
    } else if (getter == PyType_Type.tp_getattro && PyType_FastSubclass(type, Py_TPFLAGS_TYPE_SUBCLASS)) {
        if (always_yields(lookup->value)) lookup->load = PL_IN_CLASS;
    } else if (getter == PyModule_Type.tp_getattro && PyType_IsSubtype(type, &PyModule_Type)) {
        if (lookup->value == NULL) lookup->load = PL_IN_MODULE;
    }

    if (type->tp_setattro != PyObject_GenericSetAttr || (slot != NULL && slot->flags != 0)) return;
    if (route == PL_IN_SLOT || route == PL_IN_VALUES || route == PL_PROPERTY) {
        lookup->store = route;
    } else if (always_yields(lookup->value)) {
        lookup->store = PL_GENERIC;
    }
}

PL_APART PlLookup *pl_lookup_miss(PyTypeObject *type, PyObject *name) {
    static PlLookup unversioned;
    unsigned version = pl_type_version(type);
    PlLookup *home = pl_lookup_home(version, name), *neighbour = &pl_lookups[(home - pl_lookups) ^ 1];
    if (home->name == name && home->version == version) return home;
    if (neighbour->name == name && neighbour->version == version) return neighbour;

    PlLookup fresh = {.name = name, .value = _PyType_Lookup(type, name), .index = -1, .load = PL_CUSTOM, .store = PL_CUSTOM};
    if (version == 0 || type->tp_version_tag != version) {
        unversioned = fresh;
        return &unversioned;
    }
    fresh.version = version;
    pl_notice_type(type);
    describe(&fresh, type);
    pl_retain(name);
    if (home->name != NULL) {
        pl_xrelease(neighbour->name);
        *neighbour = *home;
    }
    *home = fresh;
    return home;
}

PlLookup *pl_lookup_anew(PyTypeObject *type, PlLookup *lookup) {
    describe(lookup, type);
    return lookup;
}

Py_ssize_t pl_shared_key_index(PyTypeObject *type, PyObject *name) {
    PlLookup *lookup = pl_current_lookup(type, name);
    return lookup->load == PL_IN_VALUES && lookup->store == PL_IN_VALUES ? lookup->index : -1;
}

PyObject **pl_own_place(PyObject *owner, PlLookup *lookup) {
    PyObject *dict = NULL;
    switch (lookup->storage) {
    case PL_NO_DICT:
        return NULL;
    case PL_VALUES_OR_DICT: {
        PyObject **values = pl_readable_values(owner);
        if (values != NULL) return lookup->index >= 0 && values[lookup->index] != NULL ? &values[lookup->index] : NULL;
        dict = pl_managed_dict(owner);
        break;
    }
    case PL_MANAGED_DICT:
        dict = pl_managed_dict(owner);
        break;
    case PL_DICT_AT_OFFSET:
        dict = *(PyObject **)((char *)owner + Py_TYPE(owner)->tp_dictoffset);
        break;
    default:
        return PL_UNSURE;
    }
    return dict == NULL ? NULL : pl_dict_find(dict, lookup->name);
}
