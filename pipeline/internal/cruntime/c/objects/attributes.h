/* Attributes and methods.

   There are two levels of cache, both valid for one version of one type. Each
   site remembers the type that it saw last. Behind them, one table holds what is
   known of each pair of type and name, so a site that sees many types stays fast. */

/* How an attribute is reached. None is 0, so that a zeroed cache matches nothing. */
typedef enum {
    PL_IN_VALUES = 1,    /* `index` is into the inline values, and `value` is any default that the class has */
    PL_IN_SLOT,          /* `index` is an offset into the object */
    PL_METHOD,           /* `value` is a method, and instances have no attributes of their own */
    PL_METHOD_UNLESS_SET, /* the same, while the shared keys number `index` and the values are inline */
    PL_PROPERTY,         /* `value` is a property */
    PL_DESCRIPTOR,       /* `value` is another data descriptor, of a type that cannot change */
    PL_IN_DICT,          /* `index` is the likely entry of the instance's dict, which `dict` describes */
    PL_METHOD_UNLESS_IN_DICT, /* `index` is a version of keys that lack the name, or 0 */
    PL_GETTER_OF_VALUE,  /* `value` is a property, and `getter_code` only reads the inline value at `index` */
    PL_GETTER_OF_SLOT,   /* the same for a slot */
    PL_IN_MODULE,        /* `index` is the likely entry of the module's dict */
    PL_IN_CLASS,         /* the owner is a class, `index` is its version, and `value` is what it has */
    PL_CLASS_DATA,       /* like PL_METHOD, for a `value` that is no descriptor so far */
    PL_CLASS_DATA_UNLESS_SET,
    PL_CLASS_DATA_UNLESS_IN_DICT,
    PL_IN_VALUES_FOR_NOW, /* PL_IN_VALUES, until the class of the default in `value` makes that a descriptor */
    PL_IN_TUPLE,         /* `index` is that of an item of a named tuple */
    PL_GENERIC,          /* by the rules of `object` */
    PL_CUSTOM,           /* by the type's own rules */
} PlRoute;

_Static_assert(PL_CUSTOM < 32, "a route takes five bits of a key");

typedef struct {
    uint64_t key;
    PyObject *value; /* borrowed from the class */
    size_t index;
    union {
        struct {
            int16_t offset;        /* of the dict in the instance */
            uint16_t table;        /* the pl_table_layout of dicts whose entry is at `entry_offset` in their keys */
            uint32_t entry_offset;
        } dict;
        PyCodeObject *getter_code; /* that of a compiled function, which is never freed */
    };
} PlAttrCache;
typedef PlAttrCache PlStoreCache, PlMethodCache;

PL_FAST uint64_t pl_route_key(PyTypeObject *type, PlRoute route) { return (uint64_t)type->tp_version_tag * 32 + route; }

/* Where instances keep attributes of their own. */
typedef enum { PL_NO_DICT, PL_VALUES_OR_DICT, PL_MANAGED_DICT, PL_DICT_AT_OFFSET, PL_COMPUTED_DICT } PlStorage;

/* What a type says about a name. */
typedef struct {
    PyObject *name;  /* owned */
    PyObject *value; /* what the class has, borrowed, or null */
    uint32_t version;
    int32_t index; /* of the name among the shared keys or -1, or the offset of its slot */
    uint8_t load, store; /* PlRoute */
    uint8_t storage;     /* PlStorage */
    uint8_t key_count;   /* of the shared keys when `index` was found */
    uint8_t has_fallback; /* the class has __getattr__ */
} PlLookup;

#define PL_LOOKUPS 2048
extern PlLookup pl_lookups[PL_LOOKUPS];

PL_FAST PlLookup *pl_lookup_home(unsigned version, PyObject *name) {
    return &pl_lookups[(((uintptr_t)name >> 4) + version * 2) % PL_LOOKUPS];
}

PlLookup *pl_lookup_miss(PyTypeObject *type, PyObject *name);

/* The name is an exact str, best an interned one. The result is valid until the next lookup. */
PL_FAST PlLookup *pl_lookup(PyTypeObject *type, PyObject *name) {
    PlLookup *lookup = pl_lookup_home(type->tp_version_tag, name);
    if (pl_likely(lookup->name == name && lookup->version == type->tp_version_tag)) return lookup;
    return pl_lookup_miss(type, name);
}

/* The type's version, or 0 if it can have none. */
unsigned pl_type_version(PyTypeObject *type);
/* The index among the inline values at which a name is both loaded and stored, or -1. */
Py_ssize_t pl_shared_key_index(PyTypeObject *type, PyObject *name);

PyObject *pl_get_attr(PyObject *owner, PyObject *name, PlAttrCache *cache);
/* Takes the value. */
int pl_set_attr(PyObject *owner, PyObject *name, PyObject *value, PlStoreCache *cache);
/* Takes the owner. Gives a callee, and either its first argument or null. */
int pl_load_method(PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **out);

typedef struct {
    uint64_t key;
    PyObject *start, *value;
} PlSuperCache;

PyObject *pl_find_inherited(PyTypeObject *type, PyObject *start, PyObject *name, PlSuperCache *cache);

/* What the classes after `start` in a type's order have under a name, borrowed, or null. */
PL_FAST PyObject *pl_inherited(PyTypeObject *type, PyObject *start, PyObject *name, PlSuperCache *cache) {
    return pl_likely(cache->key == pl_route_key(type, 1) && cache->start == start) ? cache->value : pl_find_inherited(type, start, name, cache);
}

int pl_load_super_method(PyObject *super, PyObject *start, PyObject *self, PyObject *name, PlSuperCache *cache,
                         PyObject **out);

/* For a site that sees several classes: one of the usual caches for each. */
typedef struct {
    PlAttrCache ways[16];
} PlAttrsCache, PlMethodsCache, PlStoresCache;

PL_FAST PlAttrCache *pl_way(PyObject *owner, PlAttrsCache *cache) { return &cache->ways[Py_TYPE(owner)->tp_version_tag % 16]; }

/* Data of an instance, a class or a module that needs no descriptor to run. */
PyObject *pl_peek_attr(PyObject *owner, PyObject *name, PlAttrCache *cache);
PyObject *pl_peek_any_attr(PyObject *owner, PyObject *name, PlAttrsCache *caches);
/* The function or method descriptor of the owner's class, unless the owner shadows it. */
PyObject *pl_peek_method(PyObject *owner, PyObject *name, PlMethodCache *cache);
PyObject *pl_peek_any_method(PyObject *owner, PyObject *name, PlMethodsCache *caches);
PyObject **pl_find_attr_slot(PyObject *owner, PyObject *name, PlStoreCache *cache);
/* These serve what the caches lead to without running code. Otherwise they do nothing, and give null or 0. */
PyObject *pl_try_attr(PyObject *owner, PyObject *name, PlAttrCache *cache);
int pl_try_set_attr(PyObject *owner, PyObject *name, PyObject *value, PlStoreCache *cache);
int pl_try_load_method(PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **out);

/* The instance's own value if the site's cache leads to it by one route, which is a constant, or null. */
PL_FAST PyObject *pl_attr_by_route(PyObject *owner, PlAttrCache *cache, PlRoute route) {
    if (pl_unlikely(cache->key != pl_route_key(Py_TYPE(owner), route))) return NULL;
    if (route == PL_IN_SLOT) return *(PyObject **)((char *)owner + cache->index);
    if (route == PL_IN_TUPLE) return pl_likely(cache->index < (size_t)Py_SIZE(owner)) ? PL_TUPLE_ITEMS(owner)[cache->index] : NULL;
    PyObject **values = pl_readable_values(owner);
    return pl_likely(values != NULL) ? values[cache->index] : NULL;
}

#define pl_peek_by_route(owner, name, cache, route) PL_OR_ELSE(pl_attr_by_route(owner, cache, route), pl_peek_attr(owner, name, cache))

/* The method if the site's cache leads to it past inline values, or null. */
PL_FAST PyObject *pl_method_unless_set(PyObject *owner, PlMethodCache *cache) {
    if (pl_unlikely(cache->key != pl_route_key(Py_TYPE(owner), PL_METHOD_UNLESS_SET) || pl_readable_values(owner) == NULL ||
                    (size_t)pl_shared_keys(Py_TYPE(owner))->dk_nentries != cache->index)) {
        return NULL;
    }
    if (cache->value == NULL) __builtin_unreachable();
    return cache->value;
}

#define pl_peek_method_hot(owner, name, cache) PL_OR_ELSE(pl_method_unless_set(owner, cache), pl_peek_method(owner, name, cache))

/* The place in a dict that the cache leads to, or null. The entries that a table has not used are zeros. */
PL_FAST PyObject **pl_cached_entry(PyObject *dict, PyObject *name, PlAttrCache *cache) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    PyDictUnicodeEntry *entry = (PyDictUnicodeEntry *)((char *)keys + cache->dict.entry_offset);
    if (pl_unlikely(pl_table_layout(keys) != cache->dict.table || entry->me_key != name)) return NULL;
    PyDictValues *split = ((PyDictObject *)dict)->ma_values;
    return split == NULL ? &entry->me_value : split->values + cache->index;
}

/* The dict that the cache leads to, or null if the instance has none, or inline values in its place. */
PL_FAST PyObject *pl_cached_dict(PyObject *owner, PlAttrCache *cache) {
    PyObject *dict = *(PyObject **)((char *)owner + cache->dict.offset);
    return PY_MINOR_VERSION == 12 && (uintptr_t)dict & 1 ? NULL : dict;
}

/* pl_attr_by_route for PL_IN_DICT. */
PL_FAST PyObject *pl_attr_in_dict(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    PyObject *dict = pl_likely(cache->key == pl_route_key(Py_TYPE(owner), PL_IN_DICT)) ? pl_cached_dict(owner, cache) : NULL;
    PyObject **place = pl_likely(dict != NULL) ? pl_cached_entry(dict, name, cache) : NULL;
    return pl_likely(place != NULL) ? *place : NULL;
}

/* For a route that ends in UNLESS_IN_DICT: whether the instance is certain not to have the name. */
PL_FAST int pl_is_known_to_lack(PyObject *owner, PlAttrCache *cache) {
    PyObject *dict = pl_cached_dict(owner, cache);
    return pl_unlikely(dict == NULL) ? !pl_type_has_values(Py_TYPE(owner)) : pl_likely(pl_dict_keys(dict)->dk_version == cache->index && cache->index != 0);
}

PL_FAST PyObject *pl_method_unless_in_dict(PyObject *owner, PlMethodCache *cache) {
    return pl_likely(cache->key == pl_route_key(Py_TYPE(owner), PL_METHOD_UNLESS_IN_DICT)) && pl_is_known_to_lack(owner, cache) ? cache->value : NULL;
}

/* pl_peek_attr for an owner that is likely to be a module. */
PL_FAST PyObject *pl_peek_module_attr_hot(PyObject *owner, PyObject *name, PlAttrCache *cache) {
    int is_cached = cache->key == pl_route_key(Py_TYPE(owner), PL_IN_MODULE);
    PyObject **place = pl_likely(is_cached) ? pl_cached_entry(((PyModuleObject *)owner)->md_dict, name, cache) : NULL;
    return pl_likely(place != NULL && *place != NULL && !pl_is_lazy_import(*place)) ? *place : pl_peek_attr(owner, name, cache);
}

/* The place of an inline value or a slot that is set, and that a store would simply overwrite. */
PL_FAST PyObject **pl_peek_attr_slot(PyObject *owner, PyObject *name, PlStoreCache *cache) {
    if (pl_likely(cache->key == pl_route_key(Py_TYPE(owner), PL_IN_VALUES))) {
        PyObject **values = pl_inline_values(owner);
        return pl_likely(values != NULL && values[cache->index] != NULL) ? &values[cache->index] : NULL;
    }
    return pl_find_attr_slot(owner, name, cache);
}

/* The quick form of pl_get_attr, for an attribute that is expected by one route. */
PL_FAST int pl_quick_attr(PyObject *owner, PlAttrCache *cache, PlRoute route, PyObject **value) {
    if (pl_unlikely((*value = pl_attr_by_route(owner, cache, route)) == NULL)) return 0;
    pl_retain(*value);
    return 1;
}

/* The names of special methods. Those of operators are in the order of PL_ARITHMETIC and of Py_LT to Py_GE. */
#define PL_SPECIAL_NAMES(X)                                                                                   \
    X(add) X(sub) X(mul) X(matmul) X(truediv) X(floordiv) X(mod) X(pow) X(lshift) X(rshift) X(and) X(or) X(xor) \
    X(lt) X(le) X(eq) X(ne) X(gt) X(ge) X(neg) X(bool) X(len) X(abs) X(contains) X(getitem) X(setitem) X(next)  \
    X(call) X(init) X(new) X(getattr) X(getattribute) X(class) X(hash) X(iter) X(instancecheck) \
    X(setattr) X(set_name) X(delitem) X(get) X(match_args)

#define PL_SPECIAL_INDEX(name) PL_SPECIAL_##name,
enum { PL_SPECIAL_NAMES(PL_SPECIAL_INDEX) PL_SPECIAL_COUNT };
extern PyObject *pl_special_names[PL_SPECIAL_COUNT];
#define PL_SPECIAL(name) (pl_special_names[PL_SPECIAL_##name])
