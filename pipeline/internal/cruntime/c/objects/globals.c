/* Globals, builtins and cells, and the tables that objects.h declares. */
#include "objects/private.h"

struct PlBuiltins pl_builtins;
PyObject *pl_special_names[PL_SPECIAL_COUNT];
PyObject *pl_latin1[256];
PyObject *pl_empty_tuple, *pl_empty_text, *pl_object_new, *pl_tuple_new, *pl_dict_getitem, *pl_dict_setitem;

#if PY_MINOR_VERSION == 11
/* The interpreter numbers keys upwards, and does not export its counter. Ours
   goes down from the top, and every compiled module must share it. */
static uint32_t *next_keys_version;
#define LOWEST_KEYS_VERSION 0x80000000u

PL_RARE static int share_keys_version(PyInterpreterState *interpreter) {
    static uint32_t counter = UINT32_MAX;
    static const char name[] = "pleach.keys_version";
    PyObject *shared = PyInterpreterState_GetDict(interpreter);
    if (shared == NULL) return PyErr_NoMemory(), -1;
    PyObject *capsule = Py_XNewRef(PyDict_GetItemString(shared, name));
    if (capsule == NULL) {
        capsule = PyCapsule_New(&counter, name, NULL);
        if (capsule != NULL && PyDict_SetItemString(shared, name, capsule) < 0) Py_CLEAR(capsule);
        if (capsule == NULL) return -1;
    }
    next_keys_version = PyCapsule_GetPointer(capsule, name);
    Py_DECREF(capsule);
    return next_keys_version == NULL ? -1 : 0;
}

uint64_t pl_stamp_keys(PyObject *dict) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    if (keys->dk_version == 0 && *next_keys_version > LOWEST_KEYS_VERSION) keys->dk_version = (*next_keys_version)--;
    return keys->dk_version;
}

/* A dict that is only there to be given tags. It always has its one key, so a store cannot fail. */
static PyObject *tag_source;

uint64_t pl_fresh_dict_tag(void) {
    static int turn;
    PyDict_SetItem(tag_source, Py_None, pl_bool(turn ^= 1));
    return pl_dict_tag(tag_source);
}

PL_RARE static int start_versions(PyInterpreterState *interpreter) {
    return (tag_source = Py_BuildValue("{OO}", Py_None, Py_None)) == NULL ? -1 : share_keys_version(interpreter);
}
#else
#define start_versions(interpreter) 0
#endif

/* The interpreter copies its builtins before any Python code runs. A name that
   is missing gets an object that nothing else can refer to. */
PL_RARE static int find_builtins(PyInterpreterState *interpreter) {
#define BUILTIN_NAME(name) #name "\0"
    PyObject **original = (PyObject **)&pl_builtins;
    for (const char *name = PL_BUILTIN_NAMES(BUILTIN_NAME); *name; name += strlen(name) + 1, original++) {
        PyObject *copy = interpreter->builtins_copy;
        *original = copy == NULL ? NULL : Py_XNewRef(PyDict_GetItemString(copy, name));
        if (*original == NULL) *original = PyObject_CallNoArgs((PyObject *)&PyBaseObject_Type);
        if (*original == NULL) return -1;
    }
    return 0;
}

PL_RARE static int make_texts(void) {
#define SPECIAL_NAME(name) "__" #name "__\0"
    PyObject **interned = pl_special_names;
    for (const char *name = PL_SPECIAL_NAMES(SPECIAL_NAME); *name; name += strlen(name) + 1) {
        if ((*interned++ = PyUnicode_InternFromString(name)) == NULL) return -1;
    }
    for (int code = 0; code < 256; code++) {
        if ((pl_latin1[code] = PyUnicode_FromOrdinal(code)) == NULL) return -1;
    }
    return (pl_empty_text = PyUnicode_New(0, 0)) == NULL ? -1 : 0;
}

PL_RARE int pl_objects_init(void) {
    if (pl_collector != NULL) return 0;
    PyInterpreterState *interpreter = pl_interpreter = PyInterpreterState_Get();
    pl_small_ints = (PyLongObject *)PyLong_FromLong(-_PY_NSMALLNEGINTS);
    if (start_versions(interpreter) < 0 || find_builtins(interpreter) < 0 || make_texts() < 0) return -1;
    if ((pl_empty_tuple = PyTuple_New(0)) == NULL) return -1;
    pl_object_new = Py_XNewRef(_PyType_Lookup(&PyBaseObject_Type, PL_SPECIAL(new)));
    pl_tuple_new = Py_XNewRef(_PyType_Lookup(&PyTuple_Type, PL_SPECIAL(new)));
    pl_dict_getitem = Py_XNewRef(_PyType_Lookup(&PyDict_Type, PL_SPECIAL(getitem)));
    pl_dict_setitem = Py_XNewRef(_PyType_Lookup(&PyDict_Type, PL_SPECIAL(setitem)));
    if (pl_pools_init(interpreter) < 0 || pl_shortcuts_init() < 0 || pl_type_tests_init() < 0) return -1;
#ifdef Py_REF_DEBUG
    /* A table that starts full does not look like a leak while it fills. */
    for (int i = 0; i < PL_LOOKUPS; i++) pl_lookups[i].name = Py_NewRef(Py_None);
#endif
    pl_collector = &interpreter->gc;
    return 0;
}

static int holds_only_names(PyObject *dict) {
    return PyDict_CheckExact(dict) && pl_dict_keys(dict)->dk_kind == DICT_KEYS_UNICODE;
}

/* Points the cache at a place, unless the globals can have no version. */
static void remember(PlGlobalCache *cache, PyObject *globals, int where, PyObject *dict, PyObject **place) {
    PyDictKeysObject *keys = pl_dict_keys(globals);
    size_t offset = (char *)place - (char *)pl_dict_keys(dict);
    /* Empty dicts share their keys, which must stay without a version. */
    if (!holds_only_names(globals) || !holds_only_names(dict) || keys->dk_nentries == 0) return;
    uint64_t stamp = where == PL_IN_BUILTINS ? pl_stamp_builtins(dict) : 1;
    if (pl_stamp_keys(globals) == 0 || stamp == 0) return;
    *cache = (PlGlobalCache){.key = pl_global_key(globals, where), .builtins_stamp = stamp, .offset = offset};
}

PL_APART static PyObject *search_globals(PyObject *globals, PyObject *builtins, PyObject *name, PlGlobalCache *cache) {
    if (!PyDict_CheckExact(globals)) return NULL;
    PyObject **place = pl_dict_find(globals, name);
    if (pl_was_found(place)) {
        remember(cache, globals, PL_IN_GLOBALS, globals, place);
        pl_notice_value(*place);
        return *place;
    }
    if (place == PL_UNSURE || !PyDict_CheckExact(builtins)) return NULL;
    place = pl_dict_find(builtins, name);
    if (!pl_was_found(place)) return NULL;
    remember(cache, globals, PL_IN_BUILTINS, builtins, place);
    return *place;
}

PL_FAST PyObject *cached_global(PyObject *globals, PyObject *builtins, PlGlobalCache *cache) {
    if (cache->key == pl_global_key(globals, PL_IN_GLOBALS)) return *pl_cached_place(globals, cache);
    return pl_is_cached_builtin(globals, builtins, cache) ? *pl_cached_place(builtins, cache) : NULL;
}

PyObject *pl_find_global(PyObject *globals, PyObject *builtins, PyObject *name, PlGlobalCache *cache) {
    PyObject *value = cached_global(globals, builtins, cache);
    if (value == NULL) value = search_globals(globals, builtins, name, cache);
    return value == NULL || pl_is_lazy_import(value) ? NULL : value;
}

PL_APART static int find_original(PyObject *globals, PyObject *builtins, PyObject *name, PyObject *original, PlOriginalCache *cache) {
    PlGlobalCache found = {0};
    if (search_globals(globals, builtins, name, &found) != original) return 0;
    if (found.key != pl_global_key(globals, PL_IN_BUILTINS) || builtins != pl_interpreter->builtins) return 1;
    *cache = (PlOriginalCache){pl_dict_keys(globals)->dk_version, builtins, found.builtins_stamp, found.offset};
#if PL_DICTS_HAVE_TAGS
    cache->stamp = pl_dict_tag(builtins);
#endif
    return 1;
}

int pl_is_original(PyObject *globals, PyObject *builtins, PyObject *name, PyObject *original, PlOriginalCache *cache) {
    return pl_was_original(globals, builtins, original, cache) || find_original(globals, builtins, name, original, cache);
}

PL_RARE static PyObject *load_global_slowly(PyObject *globals, PyObject *builtins, PyObject *name) {
    PyObject *value = PyObject_GetItem(globals, name);
    if (value == NULL && PyErr_ExceptionMatches(PyExc_KeyError)) {
        PyErr_Clear();
        value = PyObject_GetItem(builtins, name);
        if (value == NULL && PyErr_ExceptionMatches(PyExc_KeyError)) {
            PyErr_Clear();
            return pl_raise_name_error("name '%.200s' is not defined", name);
        }
    }
#if PY_MINOR_VERSION >= 15
    if (value != NULL && pl_is_lazy_import(value)) return pl_resolve_lazy_global(globals, name, value);
#endif
    return value;
}

PL_APART PyObject *pl_load_global_from(PyObject *globals, PyObject *builtins, PyObject *name, PlGlobalCache *cache) {
    PyObject *value = pl_find_global(globals, builtins, name, cache);
    return value != NULL ? pl_retained(value) : load_global_slowly(globals, builtins, name);
}

PyObject *pl_load_global(PlFrame *fr, PyObject *name, PlGlobalCache *cache) {
    PyObject *globals = pl_frame_globals(fr), *builtins = pl_frame_builtins(fr);
    PyObject *value = cached_global(globals, builtins, cache);
    if (pl_unlikely(value == NULL || pl_is_lazy_import(value))) return pl_load_global_from(globals, builtins, name, cache);
#if PL_DICTS_HAVE_TAGS
    if (cache->key & PL_IN_GLOBALS) {
        cache->tag_if_global = pl_dict_tag(globals);
    } else {
        cache->tag_if_builtin = pl_dict_tag(globals);
        cache->builtins_tag = pl_dict_tag(builtins);
    }
    cache->value = value;
#endif
    return pl_retained(value);
}

int pl_store_global(PlFrame *fr, PyObject *name, PyObject *value, PlGlobalCache *cache) {
    PyObject *globals = pl_frame_globals(fr);
    if (cache->key != pl_global_key(globals, PL_IN_GLOBALS)) {
        PyObject **place = pl_dict_find(globals, name);
        if (pl_was_found(place)) remember(cache, globals, PL_IN_GLOBALS, globals, place);
    }
    if (cache->key == pl_global_key(globals, PL_IN_GLOBALS) && pl_dict_may_overwrite(globals, value)) {
        pl_overwrite(pl_cached_place(globals, cache), value);
        return 0;
    }
    int status = PyDict_SetItem(globals, name, value);
    pl_release(value);
    return status;
}

PyObject *pl_raise_name_error(const char *format, PyObject *name) {
    const char *text = PyUnicode_AsUTF8(name);
    PyObject *message = text == NULL ? NULL : PyUnicode_FromFormat(format, text);
    PyObject *error = message == NULL ? NULL : PyObject_CallOneArg(PyExc_NameError, message);
    if (error != NULL) {
        Py_XSETREF(((PyNameErrorObject *)error)->name, Py_NewRef(name));
        PyErr_SetObject(PyExc_NameError, error);
    }
    Py_XDECREF(message);
    Py_XDECREF(error);
    return NULL;
}

void pl_raise_empty_cell(PyObject *name, int is_free) {
    if (is_free) {
        pl_raise_name_error("cannot access free variable '%s' where it is not associated with a value in enclosing scope", name);
    } else {
        PyErr_Format(PyExc_UnboundLocalError, "cannot access local variable '%U' where it is not associated with a value", name);
    }
}
