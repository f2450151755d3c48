/* What CPython 3.12 changed; layout_311.h says what each function is for. */

#include "internal/pycore_range.h"

#define pl_is_immortal _Py_IsImmortal
#define PL_PREHEADER_FLAGS Py_TPFLAGS_PREHEADER

PL_FAST void pl_revive(PyObject *object) { *(int64_t *)object = 1; }

/* An int's tag holds its count of digits above three bits, of which the lowest two are 1 - sign. */
PL_FAST uintptr_t pl_int_tag(PyObject *number) { return ((PyLongObject *)number)->long_value.lv_tag; }
PL_FAST int64_t pl_int_sign(PyObject *number) { return 1 - (int64_t)(pl_int_tag(number) & 3); }
PL_FAST Py_ssize_t pl_int_size(PyObject *number) { return pl_int_sign(number) * (Py_ssize_t)(pl_int_tag(number) >> 3); }
PL_FAST digit *pl_int_digits(PyObject *number) { return ((PyLongObject *)number)->long_value.ob_digit; }
PL_FAST int pl_int_is_short(PyObject *number) { return pl_int_tag(number) < 2 << 3; }
PL_FAST int64_t pl_short_value(PyObject *number) { return pl_int_sign(number) * pl_int_digits(number)[0]; }
PL_FAST void pl_int_set_size(PyObject *number, int negative, Py_ssize_t digits) {
    ((PyLongObject *)number)->long_value.lv_tag = (uintptr_t)digits << 3 | (negative ? 2 : 0);
}

static inline unsigned pl_assign_version(PyTypeObject *type, PyObject *interned) {
    (void)interned;
    return PyUnstable_Type_AssignVersionTag(type) ? type->tp_version_tag : 0;
}

#if PY_MINOR_VERSION == 12
#include "cpython/layout_values_apart.h"

/* One word holds either a dict, or the address of the values less one. */
PL_FAST PyObject **pl_inline_values(PyObject *object) {
    uintptr_t word = ((uintptr_t *)object)[-3];
    return word & 1 ? (PyObject **)(word + 1) : NULL;
}
#endif

PL_FAST PyObject *pl_managed_dict(PyObject *object) { return ((PyObject **)object)[-3]; }

#if PY_MINOR_VERSION < 14
/* The low bits of the tag name the dict's watchers. */
PL_FAST int pl_dict_begin_store(PyObject *dict) {
    uint64_t *tag = &((PyDictObject *)dict)->ma_version_tag;
    if (*tag & ((1 << DICT_MAX_WATCHERS) - 1)) return 0;
    *tag = pl_interpreter->dict_state.global_version += DICT_VERSION_INCREMENT;
    return 1;
}
#endif

#define pl_count_empty_keys(keys, change) ((void)0)
#define pl_thread_state PyThreadState_Get

static inline PyObject *pl_type_dict(PyTypeObject *type) {
    PyObject *dict = PyType_GetDict(type);
    Py_DECREF(dict);
    return dict;
}

PL_FAST uint64_t pl_builtins_stamp(PyObject *dict) { return ((PyDictObject *)dict)->ma_keys->dk_version; }

static inline uint64_t pl_stamp_keys(PyObject *dict) {
    PyDictKeysObject *keys = ((PyDictObject *)dict)->ma_keys;
    uint32_t *next = &pl_interpreter->dict_state.next_keys_version;
    if (keys->dk_version == 0 && *next != 0) keys->dk_version = (*next)++;
    return keys->dk_version;
}

#define pl_stamp_builtins pl_stamp_keys

PL_FAST void pl_range_iterator_start(PyObject *object, int64_t start, int64_t step, int64_t length) {
    _PyRangeIterObject *iterator = (_PyRangeIterObject *)object;
    iterator->start = start, iterator->step = step, iterator->len = length;
}

PL_FAST int pl_range_iterator_next(PyObject *object, int64_t *number) {
    _PyRangeIterObject *iterator = (_PyRangeIterObject *)object;
    if (iterator->len <= 0) return 0;
    *number = iterator->start;
    iterator->start += iterator->step;
    iterator->len--;
    return 1;
}

PL_FAST int pl_is_loose_ascii(PyObject *object) {
    PyASCIIObject *text = (PyASCIIObject *)object;
    return text->state.compact && text->state.ascii && !text->state.interned;
}
