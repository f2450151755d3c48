/* How CPython lays out the objects that fast paths look inside. This file has
   what every supported version shares. Each layout_3XX.h has what changed in
   that version, and includes the one before if it builds on it. */
#ifndef PLEACH_LAYOUT_H
#define PLEACH_LAYOUT_H

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wsign-compare"
#include "internal/pycore_dict.h"
#include "internal/pycore_gc.h"
#include "internal/pycore_interp.h"
#include "internal/pycore_long.h"
#include "internal/pycore_moduleobject.h"
#include "internal/pycore_pystate.h"
#include "structmember.h"
#pragma GCC diagnostic pop

PL_BEGIN_RUNTIME

#ifndef pl_likely
/* With the usual odds of nine to one, what follows a few dozen checks would count as cold.
   Odds given for a function's result do not reach the tests inside it, so each needs its own. */
#define pl_likely(x) __builtin_expect_with_probability(!!(x), 1, 0.998)
#define pl_unlikely(x) __builtin_expect_with_probability(!!(x), 0, 0.998)
#endif
/* A pointer that is likely not to be null, or else another. A function would have the constants that only
   the second needs loaded before the first is tried. */
#define PL_OR_ELSE(first, second) ({ __auto_type found_ = (first); pl_likely(found_ != NULL) ? found_ : (second); })
#define PL_FAST static inline __attribute__((always_inline))
#define PL_APART __attribute__((noinline))
/* Not for what generated code calls: once a long function has a path that is certainly
   cold, GCC's jump threading can spread that to its loops, which it then compiles for size. */
#define PL_RARE __attribute__((cold, noinline))

_Static_assert(PyLong_SHIFT == 30 && SIZEOF_VOID_P == 8, "pleach needs a 64-bit CPython with 30-bit digits");

/* An iterator over a list, a tuple or a str. `sequence` may be null at the end. */
typedef struct {
    PyObject_HEAD
    Py_ssize_t index;
    PyObject *sequence;
} PlSequenceIterator;

/* An iterator over a dict's keys, values or items. `dict` is null at the end. */
typedef struct {
    PyObject_HEAD
    PyObject *dict;
    Py_ssize_t size, position;
    PyObject *pair;
    Py_ssize_t left;
} PlDictIterator;

typedef struct {
    PyObject_HEAD
    PyObject *start, *stop, *step, *length;
} PlRangeLayout;

/* The start of an array.array. */
typedef struct {
    PyObject_VAR_HEAD
    void *items;
    Py_ssize_t allocated;
    const void *description; /* one for each type code */
} PlArrayLayout;

/* The leading fields of a property. */
typedef struct {
    PyObject_HEAD
    PyObject *getter, *setter;
} PlPropertyLayout;

/* The start of the descriptor of a named tuple's field. */
typedef struct {
    PyObject_HEAD
    Py_ssize_t index;
} PlTupleFieldLayout;

/* The leading field of a staticmethod or a classmethod. */
typedef struct {
    PyObject_HEAD
    PyObject *callable;
} PlWrapperLayout;

/* A compiled regular expression. */
typedef struct {
    PyObject_VAR_HEAD
    Py_ssize_t groups;
    PyObject *numbers_by_name, *names_by_number, *source;
    int flags;
    PyObject *weak_references;
    int is_bytes;
    Py_ssize_t length;
    uint32_t code[];
} PlPatternLayout;

/* A match of a regular expression. Each group has two marks, which are negative if it took no part. */
typedef struct {
    PyObject_VAR_HEAD
    PyObject *string, *spans, *pattern;
    Py_ssize_t start, stop, last_group, groups;
    Py_ssize_t marks[];
} PlMatchLayout;

/* The start of the state of the module _sre. */
typedef struct {
    PyTypeObject *pattern_type, *match_type;
} PlRegexModuleLayout;

/* What the _abc module keeps for an abstract class: sets of weak references to classes. The
   refusals hold while their version equals the module's count of registrations. */
typedef struct {
    PyObject_HEAD
    PyObject *registry, *accepted, *refused;
    uint64_t refused_version;
} PlAbcLayout;

typedef struct {
    PyTypeObject *data_type;
    uint64_t registrations;
} PlAbcModuleLayout;

/* The interpreter that this copy of the runtime serves, and its collector. */
extern PyInterpreterState *pl_interpreter;
extern struct _gc_runtime_state *pl_collector;
/* The shared ints, from the lowest. Their place in the runtime's state moves between patch releases. */
extern PyLongObject *pl_small_ints;

#if PY_MINOR_VERSION == 11
#include "cpython/layout_311.h"
#elif PY_MINOR_VERSION == 12
#include "cpython/layout_312.h"
#else
#include "cpython/layout_313.h"
#endif

#if PY_MINOR_VERSION >= 14
#include "cpython/layout_314.h"
#else
#define PL_DICTS_START_TRACKED 0
#define PL_DICTS_HAVE_TAGS 1
#define pl_dict_tag(dict) (((PyDictObject *)(dict))->ma_version_tag)
#define pl_count_tracked(change) ((void)0)
#define pl_forget_tuple_hash(tuple) ((void)0)
#define pl_dict_can_hold(dict, value) (!PyType_IS_GC(Py_TYPE(value)) || pl_gc_is_tracked(dict))
#endif

#if PY_MINOR_VERSION >= 15
#include "cpython/layout_315.h"
#else
#define pl_globals_begin_number_store pl_dict_begin_store
#define pl_is_lazy_import(value) 0
#endif

/* The first releases of 3.14 collect by increments, and mark each link with the space that its object is in. */
#if PY_MINOR_VERSION == 14 && PY_MICRO_VERSION < 5
#define PL_YOUNGEST young
#define PL_SPACE_MASK ((uintptr_t)1)
#define PL_UNVISITED_SPACE ((uintptr_t)pl_collector->visited_space ^ 1)
#else
#define PL_YOUNGEST generations[0]
#define PL_SPACE_MASK ((uintptr_t)0)
#define PL_UNVISITED_SPACE 0
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
PL_FAST PyObject *pl_allocate_int(Py_ssize_t digits) { return (PyObject *)_PyLong_New(digits); }
#pragma GCC diagnostic pop

PL_FAST PyGC_Head *pl_gc_head(void *object) { return (PyGC_Head *)object - 1; }

PL_FAST int pl_gc_is_tracked(void *object) { return pl_gc_head(object)->_gc_next != 0; }

/* Puts an untracked object at the end of the youngest generation. */
PL_FAST void pl_gc_track(void *object) {
    PyGC_Head *node = pl_gc_head(object), *young = &pl_collector->PL_YOUNGEST.head;
    PyGC_Head *last = (PyGC_Head *)young->_gc_prev;
    node->_gc_prev = (node->_gc_prev & ~_PyGC_PREV_MASK) | (uintptr_t)last;
    node->_gc_next = (uintptr_t)young | PL_UNVISITED_SPACE;
    last->_gc_next = (last->_gc_next & PL_SPACE_MASK) | (uintptr_t)node;
    young->_gc_prev = (uintptr_t)node;
    pl_count_tracked(1);
}

/* Does nothing to an object that is not tracked. */
PL_FAST void pl_gc_untrack(void *object) {
    PyGC_Head *node = pl_gc_head(object), *after = (PyGC_Head *)(node->_gc_next & ~PL_SPACE_MASK);
    if (after == NULL) return;
    uintptr_t before = node->_gc_prev & _PyGC_PREV_MASK;
    ((PyGC_Head *)before)->_gc_next = (((PyGC_Head *)before)->_gc_next & PL_SPACE_MASK) | (uintptr_t)after;
    after->_gc_prev = (after->_gc_prev & ~_PyGC_PREV_MASK) | before;
    node->_gc_next = 0;
    node->_gc_prev &= _PyGC_PREV_MASK_FINALIZED;
    pl_count_tracked(-1);
}

PL_FAST PyDictKeysObject *pl_dict_keys(PyObject *dict) { return ((PyDictObject *)dict)->ma_keys; }

/* The keys that the instances of a class with inline values share. They are only ever added to. */
PL_FAST PyDictKeysObject *pl_shared_keys(PyTypeObject *type) { return ((PyHeapTypeObject *)type)->ht_cached_keys; }

/* Where an instance keeps a managed dict. In 3.12 an odd word there leads to inline values instead. */
#define PL_MANAGED_DICT_OFFSET (-3 * (Py_ssize_t)sizeof(PyObject *))

/* A dict's first table. */
#define PL_SMALL_KEYS_LOG2 3
#define PL_SMALL_KEYS_USABLE 5

/* The entries of a table, which are PyDictKeyEntry or PyDictUnicodeEntry as its kind says. */
PL_FAST void *pl_keys_entries(PyDictKeysObject *keys) {
    return keys->dk_indices + ((size_t)1 << keys->dk_log2_index_bytes);
}

/* A number that is never 0, and is the same for two tables only if they have as many entries, of one kind and at one offset. */
PL_FAST uint16_t pl_table_layout(PyDictKeysObject *keys) {
    _Static_assert(offsetof(PyDictKeysObject, dk_kind) == offsetof(PyDictKeysObject, dk_log2_index_bytes) + 1, "the two bytes are read as one");
    uint16_t layout;
    __builtin_memcpy(&layout, &keys->dk_log2_index_bytes, sizeof layout);
    return layout;
}

/* What a table's bucket holds: the index of an entry, DKIX_EMPTY or DKIX_DUMMY. */
PL_FAST Py_ssize_t pl_keys_bucket(PyDictKeysObject *keys, size_t bucket) {
    if (keys->dk_log2_size < 8) return ((int8_t *)keys->dk_indices)[bucket];
    if (keys->dk_log2_size < 16) return ((int16_t *)keys->dk_indices)[bucket];
    if (keys->dk_log2_size < 32) return ((int32_t *)keys->dk_indices)[bucket];
    return ((int64_t *)keys->dk_indices)[bucket];
}

PL_FAST void pl_keys_set_bucket(PyDictKeysObject *keys, size_t bucket, Py_ssize_t index) {
    if (keys->dk_log2_size < 8) {
        ((int8_t *)keys->dk_indices)[bucket] = (int8_t)index;
    } else if (keys->dk_log2_size < 16) {
        ((int16_t *)keys->dk_indices)[bucket] = (int16_t)index;
    } else if (keys->dk_log2_size < 32) {
        ((int32_t *)keys->dk_indices)[bucket] = (int32_t)index;
    } else {
        ((int64_t *)keys->dk_indices)[bucket] = index;
    }
}

/* The hash of an object that is compared by identity. */
PL_FAST Py_hash_t pl_address_hash(void *object) { return (Py_hash_t)((size_t)object >> 4 | (size_t)object << 60); }

/* The hash of a tuple is this fold over the hashes of its items. */
#define PL_TUPLE_HASH_START 2870177450012600261ULL

PL_FAST uint64_t pl_tuple_hash_step(uint64_t state, Py_hash_t item) {
    state += (uint64_t)item * 14029467366897019727ULL;
    return (state << 31 | state >> 33) * 11400714785074694791ULL;
}

PL_FAST Py_hash_t pl_tuple_hash_end(uint64_t state, Py_ssize_t size) {
    state += (uint64_t)size ^ PL_TUPLE_HASH_START ^ 3527539;
    return state == (uint64_t)-1 ? 1546275796 : (Py_hash_t)state;
}

/* Steps to the next place that a dict or a set tries for a hash. */
PL_FAST size_t pl_next_bucket(size_t bucket, size_t *perturb, size_t mask) {
    *perturb >>= 5;
    return (bucket * 5 + *perturb + 1) & mask;
}

/* How many neighbours of a bucket a set tries before it steps. */
#define PL_SET_NEIGHBOURS 9

/* The hash of a str, or -1 if it has not been computed. */
PL_FAST Py_hash_t pl_known_hash(PyObject *text) { return ((PyASCIIObject *)text)->hash; }

/* The characters of a compact ASCII str. */
PL_FAST Py_UCS1 *pl_ascii(PyObject *text) { return (Py_UCS1 *)((PyASCIIObject *)text + 1); }

PL_END_RUNTIME
#endif
