/* What the files behind objects.h share, and compiled modules do not need. */
#ifndef PLEACH_OBJECTS_PRIVATE_H
#define PLEACH_OBJECTS_PRIVATE_H

#include "core/private.h"
#include "objects/objects.h"

PL_BEGIN_RUNTIME

extern PyObject *pl_empty_tuple, *pl_empty_text;

/* object.__new__, tuple.__new__, dict.__getitem__ and dict.__setitem__ */
extern PyObject *pl_object_new, *pl_tuple_new, *pl_dict_getitem, *pl_dict_setitem;
/* object.__class__ */
extern PyObject *pl_class_getter;

/* The type of the iterators over ASCII strs, and the keys of every dict that has never had an item. */
extern PyTypeObject *pl_ascii_iterator_type;
extern PyDictKeysObject *pl_empty_keys;
/* re.Match, once the layer stdlib has met it and said so. */
extern PyTypeObject *pl_match_type;
void pl_pool_matches(PyTypeObject *type);

/* The pool for an array of at most PL_POOLED_ITEMS items. The default allocator rounds their number up to an even one. */
PL_FAST PlPool *pl_item_pool(Py_ssize_t count) { return &pl_pools.item_arrays[(count + 1) / 2]; }

/* Allocate and free the items of a list. The count is not 0, and failure sets no exception. */
PL_FAST PyObject **pl_allocate_items(Py_ssize_t count) {
    if (count > PL_POOLED_ITEMS || pl_item_pool(count)->top == NULL) return PyMem_Malloc(count * sizeof(PyObject *));
    return (PyObject **)pl_pool_take(pl_item_pool(count));
}

PL_FAST void pl_free_items(PyObject **items, Py_ssize_t count) {
    if (count > PL_POOLED_ITEMS || pl_item_pool(count)->room <= 0) return PyMem_Free(items);
    pl_pool_put(pl_item_pool(count), (PyObject *)items);
}

/* Makes a function with no defaults or annotations. It takes the closure, which may be null, and borrows the rest. */
PlFunction *pl_new_function(PlCode *code, PyObject *globals, PyObject *builtins, PyObject *closure);

PyObject *pl_function_vectorcall(PyObject *callable, PyObject *const *args, size_t flagged_count, PyObject *keywords);

/* Binds a method descriptor to an instance of its type. */
PyObject *pl_new_native_method(PyObject *descriptor, PyObject *self);

int pl_pools_init(PyInterpreterState *interpreter);
int pl_shortcuts_init(void);
int pl_type_tests_init(void);

typedef struct {
    const char *name;
    PlShortcut call;
} PlNamedShortcut;

/* Each ends with a null name. */
extern const PlNamedShortcut pl_builtin_shortcuts[], pl_list_shortcuts[], pl_dict_shortcuts[], pl_set_shortcuts[],
    pl_str_shortcuts[], pl_bytes_shortcuts[], pl_heapq_shortcuts[], pl_bisect_shortcuts[], pl_struct_shortcuts[], pl_group_shortcuts[], pl_frame_shortcuts[];

void pl_add_shortcuts(PyMethodDef *definitions, const PlNamedShortcut *named);

/* The definition of a module in C, if it has a name, or else null. The module may be null. */
PyModuleDef *pl_definition_named(PyObject *module, const char *name);

/* Add the shortcuts for a type or a function of the standard library, when a cache first meets it.
   The layer stdlib defines them. */
void pl_notice_type(PyTypeObject *type);
void pl_notice_value(PyObject *value);

/* Borrows the item. The index is within the list, or at its end. */
int pl_list_insert(PyObject *list, Py_ssize_t index, PyObject *item);
PyObject *pl_list_pop(PyObject *self, PyObject **args, Py_ssize_t count);
PyObject *pl_str_startswith(PyObject *self, PyObject **args, Py_ssize_t count);

/* The same for calling a type that is not on the heap. */
PyObject *pl_call_builtin_type(PyTypeObject *type, PyObject **args, Py_ssize_t count);

/* Ints of up to four digits are worked on in 128 bits. */
typedef __int128 PlHuge;

/* Reads an int, or returns 0 if it has more digits. */
PL_FAST int pl_unbox_huge(PyObject *number, PlHuge *value) {
    Py_ssize_t size = pl_int_size(number), count = Py_ABS(size);
    if (count > 4) return 0;
    PlHuge magnitude = 0;
    while (--count >= 0) magnitude = magnitude << PyLong_SHIFT | pl_int_digits(number)[count];
    *value = size < 0 ? -magnitude : magnitude;
    return 1;
}

PyObject *pl_box_huge(PlHuge value);
/* The magnitude is at least 2**63. */
PyObject *pl_box_magnitude(PlUnsigned magnitude, int negative);
/* Makes an int of three to six digits, whose sign, size and digits the caller sets. */
PyObject *pl_blank_long_int(Py_ssize_t digits);

/* divmod() of exact ints and int() of an exact str, which may decline, and str() of an exact int. */
PyObject *pl_divmod_ints(PyObject *a, PyObject *b);
PyObject *pl_text_to_int(PyObject *text);
PyObject *pl_str_of_int(PyObject *number);

/* `format % values` for an ASCII format, and the shortcut for str.format. Both may decline. */
PyObject *pl_percent(PyObject *format, PyObject *values);
PyObject *pl_str_format(PyObject *self, PyObject **args, Py_ssize_t count);
/* format(value, spec) */
PyObject *pl_format_with(PyObject *value, PyObject *spec);

/* Does to a new, empty instance what an interpreted __init__ would, and gives 1 or -1, or 0 if that has to run. It borrows everything. */
int pl_fill_record(PyThreadState *ts, PyObject *object, PyObject *init, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* Does what the interpreted __new__ of a subclass of tuple would, if that only packs its arguments. It borrows everything, and may decline. */
PyObject *pl_new_named_tuple(PyThreadState *ts, PyTypeObject *type, PyObject *new_, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* A list of some items of an exact list or tuple. */
PyObject *pl_copy_to_list(PyObject *sequence, Py_ssize_t start, Py_ssize_t count);

/* Appends to an ASCII str that nothing else refers to, which may move it, or returns 0. */
int pl_extend_ascii(PyObject **text, PyObject *more);

PyObject *pl_join(PyObject *separator, PyObject **pieces, Py_ssize_t count);
/* The first index of a byte between two bounds, or -1. */
Py_ssize_t pl_find_byte(const Py_UCS1 *bytes, Py_UCS1 wanted, Py_ssize_t start, Py_ssize_t stop);

/* Most strs are short, and for those two overlapping moves beat a call to memcpy. */
PL_FAST void pl_copy_bytes(Py_UCS1 *to, const Py_UCS1 *from, size_t count) {
    if (count > 16) {
        memcpy(to, from, count);
    } else if (count >= 8) {
        memcpy(to, from, 8);
        memcpy(to + count - 8, from + count - 8, 8);
    } else if (count >= 4) {
        memcpy(to, from, 4);
        memcpy(to + count - 4, from + count - 4, 4);
    } else if (count > 0) {
        to[0] = from[0];
        to[count / 2] = from[count / 2];
        to[count - 1] = from[count - 1];
    }
}

PL_FAST int pl_same_bytes(const Py_UCS1 *a, const Py_UCS1 *b, size_t count) {
    if (count > 16) return memcmp(a, b, count) == 0;
    if (count >= 8) return memcmp(a, b, 8) == 0 && memcmp(a + count - 8, b + count - 8, 8) == 0;
    if (count >= 4) return memcmp(a, b, 4) == 0 && memcmp(a + count - 4, b + count - 4, 4) == 0;
    return count == 0 || (a[0] == b[0] && a[count / 2] == b[count / 2] && a[count - 1] == b[count - 1]);
}

PL_FAST int pl_same_text(PyObject *a, PyObject *b) {
    return PyUnicode_GET_LENGTH(a) == PyUnicode_GET_LENGTH(b) && pl_texts_equal(a, b);
}

PL_FAST int pl_clip_bound(PyObject *bound, Py_ssize_t missing, Py_ssize_t size, Py_ssize_t *index) {
    if (bound == Py_None) {
        *index = missing;
        return 1;
    }
    if (!pl_is_short(bound)) return 0;
    Py_ssize_t value = pl_short_value(bound);
    *index = value < 0 ? Py_MAX(value + size, 0) : Py_MIN(value, size);
    return 1;
}

/* Brings the bounds of a slice within a sequence and into order, or returns 0 unless each is None or a short int. */
PL_FAST int pl_clip_bounds(PyObject *lower, PyObject *upper, Py_ssize_t size, Py_ssize_t *start, Py_ssize_t *stop) {
    if (!pl_clip_bound(lower, 0, size, start) || !pl_clip_bound(upper, size, size, stop)) return 0;
    *stop = Py_MAX(*start, *stop);
    return 1;
}

/* Whether a set of weak references has one to an object that is hashed by its address. */
int pl_weak_set_has(PyObject *set, PyObject *object);

/* An attribute, or null without an exception if there is none. The name is an exact str. */
PyObject *pl_get_optional_attr(PyObject *owner, PyObject *name);

PlLookup *pl_lookup_anew(PyTypeObject *type, PlLookup *lookup);

/* pl_lookup, with `index` brought up to date: shared keys grow without a change of the type's version. */
PL_FAST PlLookup *pl_current_lookup(PyTypeObject *type, PyObject *name) {
    PlLookup *lookup = pl_lookup(type, name);
    int stale = lookup->storage == PL_VALUES_OR_DICT && lookup->key_count != pl_shared_keys(type)->dk_nentries;
    return pl_unlikely(stale) ? pl_lookup_anew(type, lookup) : lookup;
}

/* Where an instance keeps its own value for a name, null if it has none, or PL_UNSURE. */
PyObject **pl_own_place(PyObject *owner, PlLookup *lookup);

/* Does all that calling an interpreted generator function or coroutine function would. It borrows everything, and may decline. */
PyObject *pl_start_interpreted_generator(PyThreadState *ts, PyFunctionObject *function, PyObject **args, Py_ssize_t count);

/* Calls anything with one argument, which it borrows. */
PyObject *pl_call_with(PyObject *callee, PyObject *argument);

PL_FAST PyObject *pl_new_bool(int truth) { return pl_retained(pl_bool(truth)); }

/* The same for a status that is negative after a failure. */
PL_FAST PyObject *pl_bool_of_status(int status) { return status < 0 ? NULL : pl_new_bool(status); }

/* Makes a tuple of items that it borrows. */
PyObject *pl_copy_to_tuple(PyObject **items, Py_ssize_t count);

/* Copies a few references. The barrier keeps the loop from becoming a call to
   memcpy, or wide loads that would wait for the stores just before. */
PL_FAST void pl_copy_references(PyObject **to, PyObject *const *from, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = from[i];
        __asm__("" : "+r"(item));
        to[i] = item;
    }
}

PL_FAST void pl_swap_references(PyObject **to, PyObject **from, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *old = to[i];
        pl_copy_references(to + i, from + i, 1);
        from[i] = old;
    }
}

PL_FAST void pl_copy_retained(PyObject **to, PyObject *const *from, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) to[i] = pl_retained(from[i]);
}

/* The items of an exact list or tuple, or null for anything else and for some empty lists. */
PL_FAST PyObject **pl_sequence_items(PyObject *object) {
    if (PyList_CheckExact(object)) return ((PyListObject *)object)->ob_item;
    return PyTuple_CheckExact(object) ? ((PyTupleObject *)object)->ob_item : NULL;
}

/* Stores a reference, which it takes, unless freeing what was there might run code. */
PL_FAST int pl_try_overwrite(PyObject **place, PyObject *value) {
    if (Py_REFCNT(*place) == 1 && !pl_is_atom(*place)) return 0;
    pl_overwrite(place, value);
    return 1;
}

/* pl_dict_store on the same terms. */
int pl_dict_try_store(PyObject *dict, PyObject *key, PyObject *value);

/* Whether pl_dict_find gave the place of a value. */
PL_FAST int pl_was_found(PyObject **place) { return (uintptr_t)place > (uintptr_t)PL_UNSURE; }

/* pl_dict_find in a table of strs with an index of single bytes, which most dicts have. It calls nothing, and so is unsure of a name that is only equal. */
PL_FAST PyObject **pl_find_name_in_small(PyDictKeysObject *keys, PyObject *name, size_t *vacancy) {
    size_t mask = ((size_t)1 << keys->dk_log2_size) - 1, perturb = (size_t)pl_known_hash(name), bucket = perturb & mask;
    PyDictUnicodeEntry *entries = (PyDictUnicodeEntry *)(keys->dk_indices + mask + 1);
    for (Py_ssize_t index; (index = (int8_t)keys->dk_indices[bucket]) != DKIX_EMPTY; bucket = pl_next_bucket(bucket, &perturb, mask)) {
        if (index < 0) continue;
        if (entries[index].me_key == name) return &entries[index].me_value;
        if (pl_known_hash(entries[index].me_key) == pl_known_hash(name)) return PL_UNSURE;
    }
    *vacancy = bucket;
    return NULL;
}

/* The truth of a result, which it takes, and which is null after a failure. */
PL_FAST int pl_truth_of_result(PyObject *result) {
    if (result == NULL) return -1;
    int truth = result == Py_True ? 1 : result == Py_False ? 0 : pl_truth(result);
    pl_release(result);
    return truth;
}

/* For a function of one argument that only reads an attribute of it: the name, and what it would give. Both are peeks. */
PyObject *pl_attribute_given_by(PyObject *function);
PyObject *pl_peek_result(PyObject *function, PyObject *argument);
/* The hash of an instance whose __hash__ only hashes an attribute, or -1 if that has to run. */
Py_hash_t pl_hash_by_accessor(PyObject *key);
/* pl_bind_descriptor for an instance, and a descriptor whose class is written in Python. It may decline. */
PyObject *pl_bind_own_descriptor(PyObject *descriptor, PyObject *instance, PyTypeObject *type);

/* Both give null. The second raises ValueError with the repr of an ASCII str after the complaint, or declines. */
PyObject *pl_raise_key_error(PyObject *key);
PyObject *pl_refuse_text(const char *complaint, PyObject *text);

/* Gives null. It is for an instance that follows the rules of `object`, and lacks the name. */
PyObject *pl_raise_attribute_error(PyObject *owner, PyObject *name);
/* float() of an exact str, which may decline. */
PyObject *pl_text_to_float(PyObject *text);

/* min() or max() of one iterable with a key, for Py_LT or Py_GT. It borrows both, and declines if there is nothing to compare. */
PyObject *pl_extreme_by_key(PyThreadState *ts, PyObject *iterable, PyObject *key, int beats);

/* What a descriptor's __get__ gives, or the object itself if it has none. The instance may be null. */
PyObject *pl_bind_descriptor(PyObject *descriptor, PyObject *instance, PyTypeObject *type);

PL_END_RUNTIME
#endif
