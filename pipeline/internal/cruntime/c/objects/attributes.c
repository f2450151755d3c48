/* Loading and storing attributes, and loading methods; see attributes.h. */
#include "objects/private.h"

PyObject *pl_bind_descriptor(PyObject *descriptor, PyObject *instance, PyTypeObject *type) {
    descrgetfunc get = Py_TYPE(descriptor)->tp_descr_get;
    if (get == NULL) return pl_retained(descriptor);
    if (pl_is_any_function(descriptor)) {
        if (instance != NULL && instance != Py_None) return pl_new_method(descriptor, instance);
    }
    if (Py_IS_TYPE(descriptor, &PyMethodDescr_Type) && instance != NULL && PyObject_TypeCheck(instance, PyDescr_TYPE(descriptor))) {
        return pl_new_native_method(descriptor, instance);
    }
    if (Py_TYPE(descriptor)->tp_flags & Py_TPFLAGS_HEAPTYPE && instance != NULL && instance != Py_None) {
        PyObject *bound = pl_bind_own_descriptor(descriptor, instance, type);
        if (bound != PL_DECLINED) return bound;
    }
    pl_retain(descriptor);
    PyObject *bound = get(descriptor, instance, (PyObject *)type);
    pl_release(descriptor);
    return bound;
}

PL_FAST void remember(PlAttrCache *cache, PyTypeObject *type, PlRoute route, PyObject *value, size_t index) {
    cache->key = pl_route_key(type, route);
    cache->value = value;
    cache->index = index;
}

static void remember_entry(PlAttrCache *cache, PyTypeObject *type, PlRoute route, PyObject *dict, PyObject *name) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    Py_ssize_t index = keys->dk_kind == DICT_KEYS_GENERAL ? -1 : pl_keys_find(keys, name);
    if (index < 0) return;
    remember(cache, type, route, NULL, index);
    size_t offset = (char *)((PyDictUnicodeEntry *)pl_keys_entries(keys) + index) - (char *)keys;
    cache->dict.table = offset <= UINT32_MAX ? pl_table_layout(keys) : 0;
    cache->dict.entry_offset = (uint32_t)offset;
}

/* Points the cache at the instance's dict and gives that, unless it has none or its inline values serve as well. */
static PyObject *locate_dict(PyObject *owner, PlLookup *lookup, PlAttrCache *cache) {
    if (lookup->storage == PL_NO_DICT || lookup->storage == PL_COMPUTED_DICT) return NULL;
    if (lookup->storage == PL_VALUES_OR_DICT && pl_inline_values(owner) != NULL) return NULL;
    cache->key = 0;
    cache->dict.offset = (int16_t)(lookup->storage == PL_DICT_AT_OFFSET ? Py_TYPE(owner)->tp_dictoffset : PL_MANAGED_DICT_OFFSET);
    return pl_cached_dict(owner, cache);
}

PL_FAST int is_method(PyObject *value) { return (Py_TYPE(value)->tp_flags & Py_TPFLAGS_METHOD_DESCRIPTOR) != 0; }

/* Keys lose their version when they gain a name. A small dict with keys of its own is as quickly searched, and may be short-lived. */
#define LEAST_STAMPED_ENTRIES 16

PL_APART static PyObject *unless_found(PyObject *dict, PyObject *name, PlAttrCache *cache) {
    if (pl_dict_find(dict, name) != NULL) return NULL;
    if (pl_dict_keys(dict)->dk_kind == DICT_KEYS_UNICODE) cache->index = pl_stamp_keys(dict);
    return cache->value;
}

/* What the class has, or null if the instance's dict may have the name too. */
PL_FAST PyObject *unless_in_dict(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyObject *dict = pl_cached_dict(owner, cache);
    if (dict == NULL) return pl_type_has_values(Py_TYPE(owner)) ? NULL : cache->value;
    PyDictKeysObject *keys = pl_dict_keys(dict);
    int wants_stamp = keys->dk_kind == DICT_KEYS_UNICODE && keys->dk_version == 0 && keys->dk_nentries >= LEAST_STAMPED_ENTRIES;
    if (keys->dk_log2_size >= 8 || keys->dk_kind == DICT_KEYS_GENERAL || wants_stamp) return unless_found(dict, name, cache);
    size_t vacancy;
    if (pl_find_name_in_small(keys, name, &vacancy) != NULL) return NULL;
    cache->index = keys->dk_kind == DICT_KEYS_SPLIT ? pl_stamp_keys(dict) : keys->dk_version;
    return cache->value;
}

PL_FAST uint64_t cached_route(PyObject *owner, PlAttrCache *cache) { return cache->key - pl_route_key(Py_TYPE(owner), 0); }

/* The method that the site's cache leads to with no search, or null. */
PL_FAST PyObject *cached_method(PyObject *owner, PlMethodCache *cache, uint64_t route) {
    if (route == PL_METHOD_UNLESS_SET) return pl_method_unless_set(owner, cache);
    return route == PL_METHOD || (route == PL_METHOD_UNLESS_IN_DICT && pl_is_known_to_lack(owner, cache)) ? cache->value : NULL;
}

PL_FAST PyObject *module_dict(PyObject *module) { return ((PyModuleObject *)module)->md_dict; }

/* Serves a site that sees many types from the shared table, without the cost of a whole search. */
PL_FAST PyObject *own_value_by_table(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyTypeObject *type = Py_TYPE(owner);
    PlLookup *lookup = pl_lookup_home(type->tp_version_tag, name);
    if (lookup->name != name || lookup->version != type->tp_version_tag) return NULL;
    PyObject *value = NULL;
    if (lookup->load == PL_IN_VALUES) {
        PyObject **values = pl_readable_values(owner);
        if (values != NULL) value = values[lookup->index];
    } else if (lookup->load == PL_IN_SLOT) {
        value = *(PyObject **)((char *)owner + lookup->index);
    } else if (lookup->load == PL_IN_TUPLE && lookup->index < Py_SIZE(owner)) {
        value = PL_TUPLE_ITEMS(owner)[lookup->index];
    }
    if (value != NULL) remember(cache, type, lookup->load, lookup->value, lookup->index);
    return value;
}

/* The data that the caches lead to, borrowed, or null. It calls nothing, so those who inline it save no registers. */
PL_FAST PyObject *cached_data(PyObject *owner, PyObject *name, PlAttrCache *cache, uint64_t route) {
    PyObject **place;
    if (route == PL_IN_VALUES) {
        if (pl_unlikely((place = pl_readable_values(owner)) == NULL)) return NULL;
        if (pl_likely(place[cache->index] != NULL)) return place[cache->index];
        return cache->value != NULL && Py_TYPE(cache->value)->tp_descr_get == NULL ? cache->value : NULL;
    }
    if (route == PL_IN_DICT) return pl_attr_in_dict(owner, name, cache);
    if (route == PL_IN_SLOT) return pl_attr_by_route(owner, cache, PL_IN_SLOT);
    if (route > PL_CUSTOM) return own_value_by_table(owner, name, cache);
    if (route == PL_IN_MODULE) {
        place = pl_cached_entry(module_dict(owner), name, cache);
        return place == NULL || *place == NULL || pl_is_lazy_import(*place) ? NULL : *place;
    }
    if (route == PL_IN_CLASS) return ((PyTypeObject *)owner)->tp_version_tag == cache->index && Py_TYPE(cache->value)->tp_descr_get == NULL ? cache->value : NULL;
    if (route == PL_IN_TUPLE) return pl_attr_by_route(owner, cache, PL_IN_TUPLE);
    int is_from_class = route == PL_CLASS_DATA || (route == PL_CLASS_DATA_UNLESS_IN_DICT && pl_is_known_to_lack(owner, cache)) ||
                        (route == PL_CLASS_DATA_UNLESS_SET && pl_readable_values(owner) != NULL && (size_t)pl_shared_keys(Py_TYPE(owner))->dk_nentries == cache->index);
    return is_from_class && Py_TYPE(cache->value)->tp_descr_get == NULL ? cache->value : NULL;
}

/* The same by the routes that are too rare or too long for that. */
PL_FAST PyObject *rarer_data(PyObject *owner, PyObject *name, PlAttrCache *cache, uint64_t route) {
    if (route == PL_CLASS_DATA_UNLESS_IN_DICT) return Py_TYPE(cache->value)->tp_descr_get == NULL ? unless_in_dict(owner, name, cache) : NULL;
    PyObject **values = route == PL_IN_VALUES_FOR_NOW && Py_TYPE(cache->value)->tp_descr_set == NULL ? pl_readable_values(owner) : NULL;
    return values == NULL ? NULL : values[cache->index];
}

/* The same, or what a property would give that only reads an attribute. */
PL_FAST PyObject *cached_result(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    uint64_t route = cached_route(owner, cache);
    if (route - PL_GETTER_OF_VALUE > 1) return cached_data(owner, name, cache, route);
    PyObject *getter = ((PlPropertyLayout *)cache->value)->getter;
    if (getter == NULL || !pl_is_any_function(getter) || ((PyFunctionObject *)getter)->func_code != (PyObject *)cache->getter_code) return NULL;
    if (pl_may_be_observed(pl_thread_state(), cache->getter_code)) return NULL;
    if (route == PL_GETTER_OF_SLOT) return *(PyObject **)((char *)owner + cache->index);
    PyObject **values = pl_readable_values(owner);
    return values != NULL ? values[cache->index] : NULL;
}

/* Points the cache past a property, if its getter is compiled and only reads one of the instance's own values. */
static void remember_getter(PlAttrCache *cache, PyTypeObject *type, PyObject *property) {
    PyObject *getter = ((PlPropertyLayout *)property)->getter;
    PyObject *name = getter != NULL && pl_is_function(getter) ? pl_attribute_given_by(getter) : NULL;
    PlLookup *lookup = name == NULL ? NULL : pl_current_lookup(type, name);
    if (lookup == NULL || (lookup->load != PL_IN_VALUES && lookup->load != PL_IN_SLOT)) return;
    remember(cache, type, lookup->load == PL_IN_SLOT ? PL_GETTER_OF_SLOT : PL_GETTER_OF_VALUE, property, lookup->index);
    cache->getter_code = ((PlFunction *)getter)->code_object;
}

/* Where an attribute was found, which says what remains to be done with it. */
typedef enum { ABSENT, UNKNOWN, AS_IT_IS, IN_TYPE, IN_OWNER_CLASS } Source;

typedef struct {
    PyObject *value; /* borrowed */
    Source source;
} Found;

static Found find_in_instance(PyObject *owner, PlLookup *lookup, PlAttrCache *cache) {
    PyTypeObject *type = Py_TYPE(owner);
    PyObject *value = lookup->value;
    PlRoute route = lookup->load;
    if (route != PL_GENERIC) remember(cache, type, route, value, lookup->index >= 0 ? lookup->index : lookup->key_count);
    if (route == PL_IN_SLOT) {
        value = *(PyObject **)((char *)owner + lookup->index);
        return (Found){value, value != NULL ? AS_IT_IS : UNKNOWN};
    }
    if (route == PL_IN_TUPLE && lookup->index < Py_SIZE(owner)) return (Found){PL_TUPLE_ITEMS(owner)[lookup->index], AS_IT_IS};
    if (route == PL_PROPERTY) remember_getter(cache, type, value);
    if (value != NULL && Py_TYPE(value)->tp_descr_set != NULL && Py_TYPE(value)->tp_descr_get != NULL) {
        return (Found){value, IN_TYPE};
    }
    PyObject **place = pl_own_place(owner, lookup);
    if (place == PL_UNSURE) return (Found){NULL, UNKNOWN};
    int is_settled = value == NULL || (Py_TYPE(value)->tp_flags & Py_TPFLAGS_IMMUTABLETYPE && !PyModule_Check(value));
    int is_data = value != NULL && Py_TYPE(value)->tp_descr_get == NULL;
    PyObject *dict = is_settled || (is_data && place == NULL) ? locate_dict(owner, lookup, cache) : NULL;
    int has_values = lookup->storage == PL_VALUES_OR_DICT && pl_inline_values(owner) != NULL;
    if (place != NULL) {
        if (dict != NULL) remember_entry(cache, type, PL_IN_DICT, dict, lookup->name);
        if (!is_settled && has_values) remember(cache, type, PL_IN_VALUES_FOR_NOW, value, lookup->index);
        return (Found){*place, AS_IT_IS};
    }
    if (value == NULL) return (Found){NULL, ABSENT};
    if (dict != NULL || lookup->storage == PL_MANAGED_DICT || lookup->storage == PL_DICT_AT_OFFSET) {
        if (is_data || (is_settled && is_method(value))) remember(cache, type, is_data ? PL_CLASS_DATA_UNLESS_IN_DICT : PL_METHOD_UNLESS_IN_DICT, value, 0);
    } else if (is_data && !is_settled && (lookup->storage == PL_NO_DICT || (has_values && lookup->index < 0))) {
        remember(cache, type, has_values ? PL_CLASS_DATA_UNLESS_SET : PL_CLASS_DATA, value, lookup->key_count);
    }
    return (Found){value, IN_TYPE};
}

/* Finds an attribute without running code, and refills the cache. */
static Found find(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyTypeObject *type = Py_TYPE(owner);
    PlLookup *lookup = pl_current_lookup(type, name);
    if (lookup->load == PL_IN_MODULE) {
        PyObject **place = pl_dict_find(module_dict(owner), name);
        if (!pl_was_found(place) || pl_is_lazy_import(*place)) return (Found){NULL, UNKNOWN};
        remember_entry(cache, type, PL_IN_MODULE, module_dict(owner), name);
        pl_notice_value(*place);
        return (Found){*place, AS_IT_IS};
    }
    if (lookup->load == PL_IN_CLASS) {
        if (!(((PyTypeObject *)owner)->tp_flags & Py_TPFLAGS_READY)) return (Found){NULL, UNKNOWN};
        if (((PyTypeObject *)owner)->tp_version_tag == 0) {
            /* A class that has just changed, as one with a counter keeps doing, is not worth remembering yet. */
            PyObject *value = _PyType_Lookup((PyTypeObject *)owner, name);
            return (Found){value, value != NULL ? IN_OWNER_CLASS : UNKNOWN};
        }
        lookup = pl_lookup((PyTypeObject *)owner, name);
        if (lookup->value == NULL) return (Found){NULL, UNKNOWN};
        if (lookup->version != 0) remember(cache, type, PL_IN_CLASS, lookup->value, lookup->version);
        return (Found){lookup->value, IN_OWNER_CLASS};
    }
    return lookup->load == PL_CUSTOM ? (Found){NULL, UNKNOWN} : find_in_instance(owner, lookup, cache);
}

/* Gives what __getattr__ makes of a name, if the class has one and a descriptor just raised AttributeError. */
PL_RARE static PyObject *fall_back(PyObject *owner, PyObject *name, PyObject *fallback) {
    if (fallback == NULL || !PyErr_ExceptionMatches(PyExc_AttributeError)) return NULL;
    PyErr_Clear();
    PyObject *bound = pl_bind_descriptor(fallback, owner, Py_TYPE(owner));
    PyObject *value = bound == NULL ? NULL : pl_call_with(bound, name);
    pl_xrelease(bound);
    return value;
}

/* Tells a pending AttributeError what was looked up, as PyObject_GetAttr does. Returns null. */
PL_RARE static PyObject *blame(PyObject *owner, PyObject *name) {
    if (!PyErr_ExceptionMatches(PyExc_AttributeError)) return NULL;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    PyAttributeErrorObject *error = (PyAttributeErrorObject *)value;
    if (PyErr_GivenExceptionMatches(value, PyExc_AttributeError) && error->name == NULL && error->obj == NULL) {
        error->name = pl_retained(name);
        error->obj = pl_retained(owner);
    }
    PyErr_Restore(type, value, traceback);
    return NULL;
}

PL_RARE static PyObject *descriptor_failed(PyObject *owner, PyObject *name) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    int has_fallback = pl_lookup(Py_TYPE(owner), name)->has_fallback;
    PyObject *fallback = has_fallback ? _PyType_Lookup(Py_TYPE(owner), PL_SPECIAL(getattr)) : NULL;
    pl_xretain(fallback);
    PyErr_Restore(type, value, traceback);
    value = fall_back(owner, name, fallback);
    pl_xrelease(fallback);
    return value != NULL ? value : blame(owner, name);
}

PL_APART static PyObject *read_property(PyObject *owner, PyObject *name, PyObject *property) {
    PyObject *getter = ((PlPropertyLayout *)property)->getter;
    if (getter == NULL) return PyObject_GetAttr(owner, name);
    PyObject *value = pl_peek_result(getter, owner);
    if (value != NULL) return pl_retained(value);
    value = pl_is_function(getter) ? pl_call_compiled1(getter, owner) : pl_bind_descriptor(property, owner, Py_TYPE(owner));
    return pl_likely(value != NULL) ? value : descriptor_failed(owner, name);
}

static PyObject *finish_load(PyObject *owner, PyObject *name, Found found) {
    PyObject *value;
    switch (found.source) {
    case AS_IT_IS:
        return pl_retained(found.value);
    case IN_TYPE:
        if (Py_IS_TYPE(found.value, &PyProperty_Type)) return read_property(owner, name, found.value);
        value = pl_bind_descriptor(found.value, owner, Py_TYPE(owner));
        break;
    case IN_OWNER_CLASS:
        value = pl_bind_descriptor(found.value, NULL, (PyTypeObject *)owner);
        break;
    case ABSENT:
        if (!pl_lookup(Py_TYPE(owner), name)->has_fallback) return pl_raise_attribute_error(owner, name);
        if ((value = pl_compiled_special(Py_TYPE(owner), PL_SPECIAL(getattr))) == NULL) return PyObject_GetAttr(owner, name);
        value = pl_call_compiled2(value, owner, name);
        return value != NULL ? value : blame(owner, name);
    default:
        return PyObject_GetAttr(owner, name);
    }
    return value != NULL ? value : descriptor_failed(owner, name);
}

PL_APART static PyObject *get_attr_uncached(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    uint64_t route = cached_route(owner, cache);
    if (route == PL_PROPERTY) return read_property(owner, name, cache->value);
    if (route == PL_DESCRIPTOR) {
        if (cache->value == pl_class_getter) return pl_retained((PyObject *)Py_TYPE(owner));
        PyObject *descriptor = pl_retained(cache->value);
        PyObject *value = Py_TYPE(descriptor)->tp_descr_get(descriptor, owner, (PyObject *)Py_TYPE(owner));
        pl_release(descriptor);
        return value != NULL ? value : descriptor_failed(owner, name);
    }
    PyObject *method = cached_method(owner, cache, route);
    if (method != NULL) return pl_bind_descriptor(method, owner, Py_TYPE(owner));
    PyObject *value = rarer_data(owner, name, cache, route);
    return value != NULL ? pl_retained(value) : finish_load(owner, name, find(owner, name, cache));
}

PyObject *pl_get_attr(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyObject *value = cached_result(owner, name, cache);
    return pl_likely(value != NULL) ? pl_retained(value) : get_attr_uncached(owner, name, cache);
}

PyObject *pl_try_attr(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyObject *value = cached_result(owner, name, cache);
    return pl_likely(value != NULL) ? pl_retained(value) : NULL;
}

PL_APART static PyObject *peek_uncached(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyObject *value = rarer_data(owner, name, cache, cached_route(owner, cache));
    if (value != NULL) return value;
    Found found = find(owner, name, cache);
    if (found.source == AS_IT_IS || found.value == NULL) return found.value;
    int is_itself = found.source == IN_OWNER_CLASS && (pl_is_any_function(found.value));
    return is_itself || Py_TYPE(found.value)->tp_descr_get == NULL ? found.value : NULL;
}

PyObject *pl_peek_attr(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyObject *value = cached_data(owner, name, cache, cached_route(owner, cache));
    return pl_likely(value != NULL) ? value : peek_uncached(owner, name, cache);
}

PyObject *pl_peek_any_attr(PyObject *owner, PyObject *name, PlAttrsCache *caches) {
    PlAttrCache *cache = pl_way(owner, caches);
    PyObject *value = cached_data(owner, name, cache, cached_route(owner, cache));
    return pl_likely(value != NULL) ? value : peek_uncached(owner, name, cache);
}

PyObject *pl_get_optional_attr(PyObject *owner, PyObject *name) {
    PlLookup *lookup = pl_lookup(Py_TYPE(owner), name);
    if (lookup->value == NULL && lookup->load == PL_GENERIC && !lookup->has_fallback) {
        int has_no_key = lookup->storage == PL_VALUES_OR_DICT && pl_readable_values(owner) != NULL && pl_shared_keys(Py_TYPE(owner))->dk_nentries == lookup->key_count;
        if (has_no_key || lookup->storage == PL_NO_DICT) return NULL;
    }
    /* A bound method passes on what it does not know. */
    if (lookup->value == NULL && PyMethod_Check(owner) && pl_is_any_function(PyMethod_GET_FUNCTION(owner))) owner = PyMethod_GET_FUNCTION(owner);
    PlAttrCache unused;
    PyObject *value = own_value_by_table(owner, name, &unused);
    if (value != NULL) return pl_retained(value);
    Found found = find(owner, name, &unused);
    if (found.source == ABSENT && !pl_lookup(Py_TYPE(owner), name)->has_fallback) return NULL;
    if (found.value == NULL) {
#if PY_MINOR_VERSION >= 13
        PyObject_GetOptionalAttr(owner, name, &value);
#else
        _PyObject_LookupAttr(owner, name, &value);
#endif
        return value;
    }
    value = finish_load(owner, name, found);
    if (value == NULL && PyErr_ExceptionMatches(PyExc_AttributeError)) PyErr_Clear();
    return value;
}

/* Like own_value_by_table. */
PL_FAST PyObject *method_by_table(PyObject *owner, PyObject *name, PlMethodCache *cache) {
    PyTypeObject *type = Py_TYPE(owner);
    PlLookup *lookup = pl_lookup_home(type->tp_version_tag, name);
    if (lookup->name != name || lookup->version != type->tp_version_tag) return NULL;
    if (lookup->load == PL_METHOD_UNLESS_SET) {
        if (pl_readable_values(owner) == NULL || pl_shared_keys(type)->dk_nentries != lookup->key_count) return NULL;
    } else if (lookup->load != PL_METHOD) {
        return NULL;
    }
    remember(cache, type, lookup->load, lookup->value, lookup->key_count);
    return lookup->value;
}

PL_APART static PyObject *find_method(PyObject *owner, PyObject *name, PlMethodCache *cache) {
    Found found = find(owner, name, cache);
    return found.source == IN_TYPE && is_method(found.value) ? found.value : NULL;
}

PL_APART static PyObject *peek_other_method(PyObject *owner, PyObject *name, PlMethodCache *cache) {
    int has_dict = cache->key == pl_route_key(Py_TYPE(owner), PL_METHOD_UNLESS_IN_DICT);
    PyObject *method = has_dict ? unless_in_dict(owner, name, cache) : method_by_table(owner, name, cache);
    return method != NULL ? method : find_method(owner, name, cache);
}

PyObject *pl_peek_method(PyObject *owner, PyObject *name, PlMethodCache *cache) {
    PyObject *method = cached_method(owner, cache, cached_route(owner, cache));
    return pl_likely(method != NULL) ? method : peek_other_method(owner, name, cache);
}

PyObject *pl_peek_any_method(PyObject *owner, PyObject *name, PlMethodsCache *caches) {
    PlMethodCache *cache = pl_way(owner, caches);
    PyObject *method = cached_method(owner, cache, cached_route(owner, cache));
    return pl_likely(method != NULL) ? method : peek_other_method(owner, name, cache);
}

/* Unwraps what a class has into a callee and its first argument, both borrowed, or returns 0 if it must be bound. */
PL_FAST int unwrap(PyObject *value, PyObject *instance, PyTypeObject *type, PyObject **out) {
    PyTypeObject *kind = Py_TYPE(value);
    out[0] = value;
    out[1] = NULL;
    if (kind->tp_descr_get == NULL) return 1;
    if (is_method(value)) {
        out[1] = instance;
        return 1;
    }
    if (kind != &PyStaticMethod_Type && kind != &PyClassMethod_Type) return 0;
    out[0] = ((PlWrapperLayout *)value)->callable;
    if (out[0] == NULL || kind == &PyStaticMethod_Type) return out[0] != NULL;
    out[1] = (PyObject *)type;
    return pl_is_any_function(out[0]);
}

PL_APART static int load_other_callee(PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **out) {
    if (cache->key == pl_route_key(Py_TYPE(owner), PL_METHOD_UNLESS_IN_DICT) && unless_in_dict(owner, name, cache) != NULL) {
        out[0] = pl_retained(cache->value);
        out[1] = owner;
        return 0;
    }
    int in_class = cache->key == pl_route_key(Py_TYPE(owner), PL_IN_CLASS) && ((PyTypeObject *)owner)->tp_version_tag == cache->index;
    Found found = in_class ? (Found){cache->value, IN_OWNER_CLASS} : find(owner, name, cache);
    if ((found.source == IN_TYPE && unwrap(found.value, owner, Py_TYPE(owner), out)) ||
        (found.source == IN_OWNER_CLASS && unwrap(found.value, NULL, (PyTypeObject *)owner, out))) {
        pl_retain(out[0]);
        pl_xretain(out[1]);
    } else {
        out[0] = found.source == AS_IT_IS ? pl_retained(found.value) : finish_load(owner, name, found);
        out[1] = NULL;
    }
    pl_release(owner);
    return out[0] == NULL ? -1 : 0;
}

PL_FAST int load_cached_callee(PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **out) {
    uint64_t route = cached_route(owner, cache);
    PyObject *method = route > PL_CUSTOM ? method_by_table(owner, name, cache) : cached_method(owner, cache, route);
    if (method != NULL) {
        out[0] = pl_retained(method);
        out[1] = owner;
        return 1;
    }
    PyObject *value = route <= PL_CUSTOM && Py_REFCNT(owner) > 1 ? cached_data(owner, name, cache, route) : NULL;
    if (value == NULL) return 0;
    pl_release_shared(owner);
    int is_bound = PyMethod_Check(value);
    out[0] = pl_retained(is_bound ? PyMethod_GET_FUNCTION(value) : value);
    out[1] = is_bound ? pl_retained(PyMethod_GET_SELF(value)) : NULL;
    return 1;
}

int pl_try_load_method(PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **out) { return load_cached_callee(owner, name, cache, out); }

int pl_load_method(PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **out) {
    return pl_likely(load_cached_callee(owner, name, cache, out)) ? 0 : load_other_callee(owner, name, cache, out);
}

/* What the first class after `start` in a type's order has under a name, or null. */
static PyObject *find_after(PyTypeObject *type, PyObject *start, PyObject *name) {
    if (type->tp_mro == NULL || pl_texts_equal(name, PL_SPECIAL(class))) return NULL;
    PyObject **order = ((PyTupleObject *)type->tp_mro)->ob_item, **end = order + Py_SIZE(type->tp_mro);
    while (order < end && *order != start) order++;
    while (++order < end) {
        PyObject **place = pl_dict_find(pl_type_dict((PyTypeObject *)*order), name);
        if (place != NULL) return place == PL_UNSURE ? NULL : *place;
    }
    return NULL;
}

PL_APART static int load_through_super(PyObject *super, PyObject *start, PyObject *self, PyObject *name, PyObject **out) {
    PyObject *proxy = PyObject_CallFunctionObjArgs(super, start, self, NULL);
    out[0] = proxy == NULL ? NULL : PyObject_GetAttr(proxy, name);
    out[1] = NULL;
    pl_xrelease(proxy);
    return out[0] == NULL ? -1 : 0;
}

PyObject *pl_find_inherited(PyTypeObject *type, PyObject *start, PyObject *name, PlSuperCache *cache) {
    PyObject *value = pl_type_version(type) == 0 ? NULL : find_after(type, start, name);
    if (value != NULL) *cache = (PlSuperCache){pl_route_key(type, 1), start, value};
    return value;
}

int pl_load_super_method(PyObject *super, PyObject *start, PyObject *self, PyObject *name, PlSuperCache *cache,
                         PyObject **out) {
    if (super != (PyObject *)&PySuper_Type || !PyType_Check(start)) return load_through_super(super, start, self, name, out);
    int of_class = PyType_Check(self) && (self == start || PyType_IsSubtype((PyTypeObject *)self, (PyTypeObject *)start));
    PyTypeObject *type = of_class ? (PyTypeObject *)self : Py_TYPE(self);
    PyObject *value = pl_inherited(type, start, name, cache);
    if (value == NULL || !unwrap(value, of_class ? NULL : self, type, out)) return load_through_super(super, start, self, name, out);
    pl_retain(out[0]);
    pl_xretain(out[1]);
    return 0;
}

/* The place that a route leads to, or null. A store there must follow. */
PL_FAST PyObject **place_to_store(PyObject *owner, uint64_t route, size_t index) {
    if (route == PL_IN_SLOT) return (PyObject **)((char *)owner + index);
    PyObject **values = pl_likely(route == PL_IN_VALUES) ? pl_inline_values(owner) : NULL;
    if (pl_unlikely(values == NULL)) return NULL;
    if (values[index] == NULL) pl_note_first_store(values, index);
    return &values[index];
}

/* Stores by the routes that need no descriptor, and then has taken the value, or returns 0. */
PL_FAST int store_directly(PyObject *owner, uint64_t route, size_t index, PyObject *value) {
    PyObject **place = place_to_store(owner, route, index);
    if (place != NULL) pl_overwrite(place, value);
    return place != NULL;
}

PL_APART static int set_attr_uncached(PyObject *owner, PyObject *name, PyObject *value, PlStoreCache *cache) {
    PyTypeObject *type = Py_TYPE(owner);
    PlLookup *lookup = pl_current_lookup(type, name);
    PlRoute route = lookup->store;
    if (route == PL_IN_VALUES || route == PL_IN_SLOT) {
        remember(cache, type, route, NULL, lookup->index);
        if (store_directly(owner, route, lookup->index, value)) return 0;
    }
    if (route == PL_IN_VALUES || route == PL_GENERIC) {
        PyObject *dict = locate_dict(owner, lookup, cache);
        /* An exception is short-lived, so it gains more from a dict out of the pool than from shared keys. */
        if (PyExceptionInstance_Check(owner) && ((PyBaseExceptionObject *)owner)->dict == NULL && lookup->storage == PL_DICT_AT_OFFSET && pl_pools.dicts.top != NULL) {
            dict = ((PyBaseExceptionObject *)owner)->dict = pl_new_dict();
        }
        if (dict != NULL && PyDict_CheckExact(dict)) {
            remember_entry(cache, type, PL_IN_DICT, dict, name);
            pl_retain(dict);
            int status = pl_dict_store(dict, name, value);
            pl_release(dict);
            return status;
        }
    }
    int status;
    PyObject *setter = route == PL_PROPERTY ? ((PlPropertyLayout *)lookup->value)->setter : NULL;
    if (setter != NULL && pl_is_function(setter)) {
        PyObject *result = pl_call_compiled2(setter, owner, value);
        status = result == NULL ? -1 : 0;
        pl_xrelease(result);
    } else {
        status = PyObject_SetAttr(owner, name, value);
    }
    pl_release(value);
    return status;
}

PL_APART static int succeed_after_release(PyObject *object) {
    pl_release(object);
    return 0;
}

PL_FAST int finish_store(PyObject **place, PyObject *value) {
    PyObject *old = *place;
    *place = value;
    if (old == NULL || Py_REFCNT(old) == 1) return old == NULL ? 0 : succeed_after_release(old);
    pl_release_shared(old);
    return 0;
}

PL_APART static int set_attr_elsewhere(PyObject *owner, PyObject *name, PyObject *value, PlStoreCache *cache) {
    if (cache->key == pl_route_key(Py_TYPE(owner), PL_IN_DICT)) {
        PyObject *dict = pl_cached_dict(owner, cache);
        PyObject **place = dict == NULL ? NULL : pl_cached_entry(dict, name, cache);
        if (place != NULL && *place != NULL && pl_dict_may_overwrite(dict, value)) return finish_store(place, value);
    }
    return set_attr_uncached(owner, name, value, cache);
}

int pl_set_attr(PyObject *owner, PyObject *name, PyObject *value, PlStoreCache *cache) {
    PyObject **place = place_to_store(owner, cached_route(owner, cache), cache->index);
    return pl_likely(place != NULL) ? finish_store(place, value) : set_attr_elsewhere(owner, name, value, cache);
}

int pl_try_set_attr(PyObject *owner, PyObject *name, PyObject *value, PlStoreCache *cache) {
    uint64_t route = cached_route(owner, cache);
    PyObject **place = place_to_store(owner, route, cache->index);
    if (place != NULL && *place == NULL) return *place = value, 1;
    if (route == PL_IN_DICT) {
        PyObject *dict = pl_cached_dict(owner, cache);
        place = dict == NULL ? NULL : pl_cached_entry(dict, name, cache);
        if (place == NULL || *place == NULL || !pl_dict_may_overwrite(dict, value)) return 0;
    }
    return place != NULL && pl_try_overwrite(place, value);
}

PL_FAST PyObject **cached_slot(PyObject *owner, PyObject *name, PlStoreCache *cache) {
    uint64_t route = cached_route(owner, cache);
    PyObject **place = NULL;
    if (route == PL_IN_SLOT) {
        place = (PyObject **)((char *)owner + cache->index);
    } else if (route == PL_IN_VALUES && pl_inline_values(owner) != NULL) {
        place = pl_inline_values(owner) + cache->index;
    } else if (route == PL_IN_DICT) {
        /* Whatever is stored, the collector must already know of the dict. */
        PyObject *dict = pl_cached_dict(owner, cache);
        if (dict != NULL && pl_gc_is_tracked(dict) && (place = pl_cached_entry(dict, name, cache)) != NULL && !pl_dict_begin_store(dict)) return NULL;
    }
    return place != NULL && *place != NULL ? place : NULL;
}

PL_APART static PyObject **find_slot_uncached(PyObject *owner, PyObject *name, PlStoreCache *cache) {
    PlLookup *lookup = pl_current_lookup(Py_TYPE(owner), name);
    if (lookup->store == PL_IN_VALUES || lookup->store == PL_IN_SLOT) remember(cache, Py_TYPE(owner), lookup->store, NULL, lookup->index);
    PyObject *dict = lookup->store == PL_IN_VALUES || lookup->store == PL_GENERIC ? locate_dict(owner, lookup, cache) : NULL;
    if (dict != NULL && PyDict_CheckExact(dict) && !PyModule_Check(owner)) {
        if (!pl_gc_is_tracked(dict)) pl_gc_track(dict);
        remember_entry(cache, Py_TYPE(owner), PL_IN_DICT, dict, name);
    }
    return cached_slot(owner, name, cache);
}

PyObject **pl_find_attr_slot(PyObject *owner, PyObject *name, PlStoreCache *cache) {
    PyObject **place = cached_slot(owner, name, cache);
    return pl_likely(place != NULL) ? place : find_slot_uncached(owner, name, cache);
}
