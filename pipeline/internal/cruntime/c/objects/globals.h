/* Globals, builtins and cells. */

#define PL_BUILTIN_NAMES(X)                                                                                          \
    X(abs) X(all) X(any) X(bin) X(bool) X(bytearray) X(bytes) X(callable) X(chr) X(complex) X(dict) X(divmod)        \
    X(enumerate) X(filter) X(float) X(format) X(frozenset) X(getattr) X(hasattr) X(hash) X(hex) X(id) X(int)         \
    X(isinstance) X(issubclass) X(iter) X(len) X(list) X(map) X(max) X(min) X(next) X(object) X(ord) X(pow) X(print) \
    X(range) X(repr) X(reversed) X(round) X(set) X(setattr) X(slice) X(sorted) X(str) X(sum) X(super) X(tuple)       \
    X(type) X(zip) X(NotImplemented)

#define PL_BUILTIN_FIELD(name) PyObject *name##_;
extern struct PlBuiltins {
    PL_BUILTIN_NAMES(PL_BUILTIN_FIELD)
} pl_builtins;

/* The builtin that the interpreter started with, whatever has been patched since. */
#define PL_BUILTIN(name) (pl_builtins.name##_)

/* Where a name's value is, as an offset into the keys of the globals or the builtins.
   Keys lose their version when one is added or removed, but not when a value changes. */
typedef struct {
    uint64_t key;
    uint64_t builtins_stamp;
    size_t offset;
#if PL_DICTS_HAVE_TAGS
    /* The value, for as long as the globals have one of these tags, which any change replaces. */
    uint64_t tag_if_global, tag_if_builtin, builtins_tag;
    PyObject *value;
#endif
} PlGlobalCache;

enum { PL_IN_GLOBALS = 1, PL_IN_BUILTINS };

/* The key is never 0, so that a zeroed cache matches nothing. */
PL_FAST uint64_t pl_global_key(PyObject *globals, int where) {
    return (uint64_t)pl_dict_keys(globals)->dk_version * 4 + where;
}

PL_FAST PyObject **pl_cached_place(PyObject *dict, PlGlobalCache *cache) {
    return (PyObject **)((char *)pl_dict_keys(dict) + cache->offset);
}

PL_FAST int pl_is_cached_builtin(PyObject *globals, PyObject *builtins, PlGlobalCache *cache) {
    return pl_likely(cache->key == pl_global_key(globals, PL_IN_BUILTINS) && PyDict_CheckExact(builtins) &&
                     pl_builtins_stamp(builtins) == cache->builtins_stamp);
}

PyObject *pl_find_global(PyObject *globals, PyObject *builtins, PyObject *name, PlGlobalCache *cache);
PyObject *pl_load_global_from(PyObject *globals, PyObject *builtins, PyObject *name, PlGlobalCache *cache);
PyObject *pl_load_global(PlFrame *fr, PyObject *name, PlGlobalCache *cache);
/* Takes the value. */
int pl_store_global(PlFrame *fr, PyObject *name, PyObject *value, PlGlobalCache *cache);

#define pl_peek_global pl_find_global

PL_FAST PyObject *pl_cached_value(PyObject *dict, PlGlobalCache *cache) {
    PyObject *value = *pl_cached_place(dict, cache);
    if (value == NULL) __builtin_unreachable();
    return pl_is_lazy_import(value) ? NULL : value;
}

#define pl_peek_global_hot(globals, builtins, name, cache) \
    (pl_likely((cache)->key == pl_global_key(globals, PL_IN_GLOBALS)) ? pl_cached_value(globals, cache) : pl_find_global(globals, builtins, name, cache))

/* The same for a name that is expected to be a builtin. */
#define pl_peek_builtin pl_find_global
#define pl_peek_builtin_hot(globals, builtins, name, cache) \
    (pl_is_cached_builtin(globals, builtins, cache) ? pl_cached_value(builtins, cache) : pl_find_global(globals, builtins, name, cache))

/* When a name was last found to mean the original builtin. */
typedef struct {
    uint64_t key;
    PyObject *builtins; /* the interpreter's own, which outlive all that is run with them */
    uint64_t stamp;
    size_t offset;
} PlOriginalCache;

int pl_is_original(PyObject *globals, PyObject *builtins, PyObject *name, PyObject *original, PlOriginalCache *cache);

PL_FAST int pl_was_original(PyObject *globals, PyObject *builtins, PyObject *original, PlOriginalCache *cache) {
    if (pl_unlikely(builtins != cache->builtins) || pl_unlikely(pl_dict_keys(globals)->dk_version != cache->key)) return 0;
#if PL_DICTS_HAVE_TAGS
    return pl_likely(pl_dict_tag(builtins) == cache->stamp);
#else
    return pl_likely(pl_builtins_stamp(builtins) == cache->stamp && *(PyObject **)((char *)pl_dict_keys(builtins) + cache->offset) == original);
#endif
}

#define pl_is_original_hot(globals, builtins, name, original, cache) \
    (pl_was_original(globals, builtins, original, cache) || pl_is_original(globals, builtins, name, original, cache))

/* The quick forms of pl_load_global, for a name that is expected in the globals and in the builtins. */
#if PL_DICTS_HAVE_TAGS
PL_FAST int pl_quick_global(PlFrame *fr, PlGlobalCache *cache, PyObject **value) {
    if (pl_unlikely(pl_dict_tag(pl_frame_globals(fr)) != cache->tag_if_global)) return 0;
    *value = pl_retained(cache->value);
    return 1;
}

PL_FAST int pl_quick_builtin(PlFrame *fr, PlGlobalCache *cache, PyObject **value) {
    if (pl_unlikely(pl_dict_tag(pl_frame_globals(fr)) != cache->tag_if_builtin)) return 0;
    if (pl_unlikely(pl_dict_tag(pl_frame_builtins(fr)) != cache->builtins_tag)) return 0;
    *value = pl_retained(cache->value);
    return 1;
}
#else
PL_FAST int pl_quick_global(PlFrame *fr, PlGlobalCache *cache, PyObject **value) {
    PyObject *globals = pl_frame_globals(fr);
    if (pl_unlikely(cache->key != pl_global_key(globals, PL_IN_GLOBALS))) return 0;
    if (pl_is_lazy_import(*pl_cached_place(globals, cache))) return 0;
    *value = pl_retained(*pl_cached_place(globals, cache));
    return 1;
}

#define pl_quick_builtin(fr, cache, value) 0
#endif

/* Takes the pending exception for a clause that would do nothing with it, or leaves it and gives null; see lower/swallow.go. */
PyObject *pl_swallow(PyThreadState *ts, PlFrame *fr, PyObject *names, PyObject *replaced);

/* Raises NameError. The format has one %s, for the name. Returns null. */
PyObject *pl_raise_name_error(const char *format, PyObject *name);
void pl_raise_empty_cell(PyObject *name, int is_free);

/* The result is borrowed. */
PL_FAST PyObject *pl_load_cell(PyObject *cell, PyObject *name, int is_free) {
    PyObject *value = ((PyCellObject *)cell)->ob_ref;
    if (pl_unlikely(value == NULL)) pl_raise_empty_cell(name, is_free);
    return value;
}

/* Takes the value, which may be null. */
PL_FAST void pl_store_cell(PyObject *cell, PyObject *value) { pl_overwrite(&((PyCellObject *)cell)->ob_ref, value); }
