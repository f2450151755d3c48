/* Layouts of CPython 3.11; see layout.h. */

#define pl_is_immortal(object) 0

/* The flags of types whose instances have two words before their collector's header. */
#define PL_PREHEADER_FLAGS Py_TPFLAGS_MANAGED_DICT

/* Gives a pooled object, whose count has been used as a link, one reference. */
PL_FAST void pl_revive(PyObject *object) { object->ob_refcnt = 1; }

/* An int's count of digits, negated if the int is negative. A short int has at most one. */
PL_FAST Py_ssize_t pl_int_size(PyObject *number) { return ((PyVarObject *)number)->ob_size; }
PL_FAST digit *pl_int_digits(PyObject *number) { return ((PyLongObject *)number)->ob_digit; }
PL_FAST int pl_int_is_short(PyObject *number) { return (size_t)(pl_int_size(number) + 1) < 3; }
PL_FAST int64_t pl_short_value(PyObject *number) { return pl_int_size(number) * (int64_t)pl_int_digits(number)[0]; }
PL_FAST void pl_int_set_size(PyObject *number, int negative, Py_ssize_t digits) {
    ((PyVarObject *)number)->ob_size = negative ? -digits : digits;
}

/* The type's version, after trying to give it one. It is 0 if that failed.
   Looking up an interned name is what assigns it. */
static inline unsigned pl_assign_version(PyTypeObject *type, PyObject *interned) {
    _PyType_Lookup(type, interned);
    return type->tp_flags & Py_TPFLAGS_VALID_VERSION_TAG ? type->tp_version_tag : 0;
}

#include "cpython/layout_values_apart.h"

/* The inline values of an instance whose type has them, or null if it has a dict instead. */
PL_FAST PyObject **pl_inline_values(PyObject *object) { return ((PyObject ***)object)[-4]; }

/* The dict of an instance that has no inline values, or null. */
PL_FAST PyObject *pl_managed_dict(PyObject *object) { return ((PyObject **)object)[-3]; }

/* A version tag that no dict has had. */
uint64_t pl_fresh_dict_tag(void);

/* Prepares to overwrite a value of a dict in place, or returns 0 if only CPython may. The counter
   of versions is private, so this counts in the bits that it will never reach, until they run out. */
PL_FAST int pl_dict_begin_store(PyObject *dict) {
    uint64_t *tag = &((PyDictObject *)dict)->ma_version_tag;
    if (pl_unlikely(__builtin_add_overflow(*tag, (uint64_t)1 << 52, tag))) *tag = pl_fresh_dict_tag();
    return 1;
}

/* A number that changes when the builtins gain or lose a key. pl_stamp_builtins tries to make it other than 0. */
PL_FAST uint64_t pl_builtins_stamp(PyObject *dict) { return ((PyDictObject *)dict)->ma_version_tag; }
#define pl_stamp_builtins pl_builtins_stamp

/* Tries to give the keys of a dict a version, if they have none, and returns what they have. */
uint64_t pl_stamp_keys(PyObject *dict);

PL_FAST PyThreadState *pl_thread_state(void) { return _PyThreadState_GET(); }

/* Counts the dicts that use the shared empty keys. */
PL_FAST void pl_count_empty_keys(PyDictKeysObject *keys, int change) { keys->dk_refcnt += change; }

/* The dict of a type, borrowed. */
PL_FAST PyObject *pl_type_dict(PyTypeObject *type) { return type->tp_dict; }

typedef struct {
    PyObject_HEAD
    long index, start, step, length;
} PlRangeIteratorLayout;

/* Fills in a new iterator of a range. */
PL_FAST void pl_range_iterator_start(PyObject *object, int64_t start, int64_t step, int64_t length) {
    PlRangeIteratorLayout *iterator = (PlRangeIteratorLayout *)object;
    iterator->index = 0, iterator->start = start, iterator->step = step, iterator->length = length;
}

/* Takes the next number from one, or returns 0 at its end. */
PL_FAST int pl_range_iterator_next(PyObject *object, int64_t *number) {
    PlRangeIteratorLayout *iterator = (PlRangeIteratorLayout *)object;
    if (iterator->index >= iterator->length) return 0;
    *number = iterator->start + iterator->index++ * iterator->step;
    return 1;
}

/* Whether a str owns nothing but its own block of memory, and is in no table. */
PL_FAST int pl_is_loose_ascii(PyObject *object) {
    PyASCIIObject *text = (PyASCIIObject *)object;
    return text->state.compact && text->state.ascii && !text->state.interned && text->wstr == NULL;
}
