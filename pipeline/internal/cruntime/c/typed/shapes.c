/* Hot symbol tables, and instances that typed code makes. */
#include "typed/typed.h"

#include "cpython/layout_bytecode.h"
#include "objects/private.h"

static int is_plain(PyTypeObject *type) {
    PlClass *known = pl_class(type);
    return known->plain && type->tp_new == PyBaseObject_Type.tp_new && !(type->tp_flags & Py_TPFLAGS_IS_ABSTRACT);
}

static int is_data_descriptor(PyObject *member) { return member != NULL && Py_TYPE(member)->tp_descr_set != NULL; }

/* A class that keeps changing, or a site that sees many, is bound ever more rarely. */
static int may_bind(PlShapeCache *shape) {
    uint32_t misses = ++shape->misses;
    return misses < 32 || (misses & (misses - 1)) == 0 || misses % 4096 == 0;
}

/* Gives names their places among a class's shared keys, as the first instance to set them
   would. It makes only one, because every new instance takes away room for a key. */
static void add_shared_keys(PyTypeObject *type, PyObject *names) {
    int collecting = PyGC_Disable();
    PyObject *instance = NULL;
    for (Py_ssize_t i = 1; i < PyTuple_GET_SIZE(names) && !PyErr_Occurred(); i++) {
        PlLookup *lookup = pl_current_lookup(type, PyTuple_GET_ITEM(names, i));
        if (lookup->index >= 0 || is_data_descriptor(lookup->value)) continue;
        if (instance == NULL) instance = pl_new_instance(type);
        if (instance != NULL) PyObject_GenericSetAttr(instance, PyTuple_GET_ITEM(names, i), Py_None);
    }
    PyErr_Clear();
    Py_XDECREF(instance);
    if (collecting) PyGC_Enable();
}

void pl_reserve_attributes(PyObject *class_, PyObject *names) {
    PyTypeObject *type = (PyTypeObject *)class_;
    if (!PyType_Check(class_) || !(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || PyTuple_GET_SIZE(names) > PL_SHAPE_FIELDS + 1) return;
    if (pl_type_has_values(type) && pl_type_version(type) != 0 && is_plain(type)) add_shared_keys(type, names);
}

/* Makes a class the table's first, and keeps the one that was among those alike. */
static void put_first(PlShapeCache *shape, uint64_t version, int plain) {
    shape->alike[shape->version % PL_SHAPES_ALIKE] = shape->version * 2 + shape->is_plain;
    shape->version = shape->version_by_storage[shape->has_slots] = version;
    shape->wary_version = 0;
    shape->is_plain = (uint8_t)plain;
}

PL_RARE static int bind_anew(PyTypeObject *type, PyObject *names, PlShapeCache *shape) {
    if (!may_bind(shape) || !(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || pl_type_version(type) == 0) return 0;
    PlShapeCache bound = {.misses = shape->misses, .has_slots = !pl_type_has_values(type)};
    int plain = is_plain(type);
    if (plain && !bound.has_slots) add_shared_keys(type, names);
    bound.is_storable = type->tp_setattro == PyObject_GenericSetAttr;
    bound.is_in_order = !bound.has_slots;
    int defaults = 0;
    for (Py_ssize_t i = 1; i < PyTuple_GET_SIZE(names); i++) {
        PlLookup *lookup = pl_current_lookup(type, PyTuple_GET_ITEM(names, i));
        PlRoute route = bound.has_slots ? PL_IN_SLOT : PL_IN_VALUES;
        size_t index = bound.has_slots ? (size_t)lookup->index / sizeof(PyObject *) : (size_t)lookup->index;
        int has_default = !bound.has_slots && lookup->load == PL_GENERIC && lookup->value != NULL && !is_data_descriptor(lookup->value);
        if (index > UINT8_MAX || (has_default ? defaults == PL_SHAPE_DEFAULTS : lookup->load != route)) return 0;
        if (has_default) bound.defaults[defaults++] = lookup->value;
        bound.is_storable &= has_default || lookup->store == route;
        bound.is_in_order &= index == (size_t)i - 1;
        bound.index[i - 1] = (uint8_t)index;
    }
    if (defaults > 0 || bound.has_slots != shape->has_slots || bound.is_storable != shape->is_storable || memcmp(bound.index, shape->index, sizeof bound.index) != 0 ||
        bound.is_in_order != shape->is_in_order) {
        *shape = bound;
    }
    put_first(shape, pl_shape_key((PyObject *)type), bound.is_storable && plain && type->tp_getattro == PyObject_GenericGetAttr);
    if (defaults > 0) shape->wary_version = shape->version, shape->version = shape->version_by_storage[shape->has_slots] = 0;
    return 1;
}

PL_FAST int rebind(PyObject *type, PyObject *names, PlShapeCache *shape) {
    uint64_t version = pl_shape_key(type), alike = shape->alike[version % PL_SHAPES_ALIKE];
    if (version == shape->wary_version) {
        for (int i = 0; i < PL_SHAPE_DEFAULTS && shape->defaults[i] != NULL; i++) {
            if (is_data_descriptor(shape->defaults[i])) return 0;
        }
        return 1;
    }
    if (alike / 2 != version) return names != NULL && bind_anew((PyTypeObject *)type, names, shape);
    put_first(shape, version, alike % 2);
    return 1;
}

int pl_bind_shape(PyObject *type, PyObject *names, PlShapeCache *shape) { return rebind(type, names, shape); }

PyObject **pl_fields(PyObject *object, PyObject *names, PlShapeCache *shape) {
    PyObject *type = (PyObject *)Py_TYPE(object);
    if (pl_shape_key(type) != shape->version && !rebind(type, names, shape)) return NULL;
    return shape->has_slots ? (PyObject **)object : pl_inline_values(object);
}

PL_RARE int pl_bind_wide(PyTypeObject *type, PyObject *names, PlWideCache *shape) {
    if (!pl_type_has_values(type) || type->tp_getattro != PyObject_GenericGetAttr || pl_type_version(type) == 0) return 0;
    for (Py_ssize_t i = 1; i < PyTuple_GET_SIZE(names); i++) {
        /* A member of a class that can change might become a descriptor. */
        PyObject *member = _PyType_Lookup(type, PyTuple_GET_ITEM(names, i));
        if (member != NULL && (is_data_descriptor(member) || !(Py_TYPE(member)->tp_flags & Py_TPFLAGS_IMMUTABLETYPE))) return 0;
    }
    shape->version = pl_shape_key((PyObject *)type);
    shape->is_storable = type->tp_setattro == PyObject_GenericSetAttr;
    return 1;
}

PyObject **pl_search_wide(PyObject *owner, PyObject *name, uint8_t *entry, Py_ssize_t count) {
    PyObject *dict = pl_managed_dict(owner), **place = pl_dict_find(dict, name);
    if (!pl_was_found(place)) return NULL;
    size_t index = (size_t)((char *)place - (char *)pl_keys_entries(pl_dict_keys(dict))) / sizeof(PyDictUnicodeEntry);
    if (index < (size_t)count) *entry = (uint8_t)index;
    return place;
}

int pl_init_attribute(PyObject *object, PyObject *name, PyObject *value) {
    PyObject *member = _PyType_Lookup(Py_TYPE(object), name);
    int status;
    if (is_data_descriptor(member) && !Py_IS_TYPE(member, &PyMemberDescr_Type)) {
        PyObject *dict = PyObject_GenericGetDict(object, NULL);
        status = dict == NULL ? -1 : PyDict_SetItem(dict, name, value);
        Py_XDECREF(dict);
    } else {
        status = PyObject_GenericSetAttr(object, name, value);
    }
    pl_drop(value);
    return status;
}

PL_RARE static PyObject *fill_by_name(PyObject *object, PyObject *names, PyObject *order, PyObject **values) {
    for (Py_ssize_t i = 0; i < PL_SIZE(order); i++) {
        if (object == NULL) {
            pl_drop(values[i]);
        } else if (pl_init_attribute(object, PyTuple_GET_ITEM(names, PL_BYTES(order)[i] + 1), values[i]) < 0) {
            Py_CLEAR(object);
        }
    }
    return object;
}

PyObject *pl_new_shaped(PyObject *type, PyObject *names, PyObject *order, PyObject **values, PlShapeCache *shape) {
    PyObject *object = pl_new_instance((PyTypeObject *)type);
    PyObject **fields = object == NULL ? NULL : pl_fields(object, NULL, shape);
    if (pl_unlikely(fields == NULL)) return fill_by_name(object, names, order, values);
    for (Py_ssize_t i = 0, count = PL_SIZE(order); i < count; i++) {
        *pl_field_to_set(fields, PL_BYTES(order)[i], shape) = values[i];
    }
    return object;
}

/* Accepts `self.name = name` for each parameter in turn, and then `return None`. */
static int only_stores(PyCodeObject *code, PlReader reader) {
    for (int i = 1; i < code->co_argcount; i++) {
        if (!pl_reads_just(&reader, PL_READ_LOCAL, i) || !pl_reads_just(&reader, PL_READ_LOCAL, 0) || !pl_reads_just(&reader, PL_WRITE_ATTRIBUTE, i - 1)) return 0;
    }
    return pl_returns_none(code, reader);
}

int pl_recognise_init(PyObject *object, PyObject *names, PlInitCache *cache) {
    PyCodeObject *code = (PyCodeObject *)object;
    Py_ssize_t count = PyTuple_GET_SIZE(names);
    if (code->co_argcount != count || code->co_nlocalsplus != count || code->co_posonlyargcount != 0) return 0;
    if (PyTuple_GET_SIZE(code->co_names) != count - 1) return 0;
    for (Py_ssize_t i = 1; i < count; i++) {
        PyObject *name = PyTuple_GET_ITEM(names, i);
        if (PyTuple_GET_ITEM(code->co_names, i - 1) != name || PyTuple_GET_ITEM(code->co_localsplusnames, i) != name) return 0;
    }
    PyObject *bytecode = PyCode_GetCode(code);
    if (bytecode == NULL) PyErr_Clear();
    int is_plain = bytecode != NULL && only_stores(code, pl_reader_of(bytecode));
    Py_XDECREF(bytecode);
    if (is_plain && cache->code == NULL) cache->code = pl_retained(object);
    return is_plain;
}

PyObject *pl_find_member(PyObject *type, PyObject *name, PlMemberCache *cache) {
    PyObject *value = _PyType_Lookup((PyTypeObject *)type, name);
    if (pl_type_version((PyTypeObject *)type) != 0) *cache = (PlMemberCache){pl_shape_key(type), value};
    return value;
}

PyObject *pl_find_receiver(PyObject *method, PyObject *type, PyObject *name, PlReceiverCache *cache) {
    cache->definition = ((PyMethodDescrObject *)_PyType_Lookup((PyTypeObject *)type, name))->d_method;
    return Py_IS_TYPE(method, &PyCFunction_Type) && ((PyCFunctionObject *)method)->m_ml == cache->definition ? ((PyCFunctionObject *)method)->m_self : NULL;
}

/* Whether an object compares as a plain int or str does, or by identity while it is neither. */
static int compares_plainly(PyObject *object) {
    PyTypeObject *base = PyLong_Check(object) ? &PyLong_Type : PyUnicode_Check(object) ? &PyUnicode_Type : &PyBaseObject_Type;
    return object == Py_None || Py_TYPE(object)->tp_richcompare == base->tp_richcompare;
}

int pl_builtin_equality(PyObject *left, PyObject *right, int *equal) {
    if (!compares_plainly(left) || !compares_plainly(right)) return 0;
    PyObject *answer = Py_TYPE(left)->tp_richcompare(left, right, Py_EQ);
    if (answer == NULL) return PyErr_Clear(), 0;
    *equal = answer == Py_True;
    Py_DECREF(answer);
    return 1;
}
