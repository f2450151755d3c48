/* Inline values as 3.11 and 3.12 keep them: in a block of their own, after bytes
   that hold, going backwards, that prefix's size, the count of values that are
   set, and their indices in the order of assignment. */

#define PL_VALUES_APART 1

PL_FAST int pl_type_has_values(PyTypeObject *type) {
    return type->tp_flags & Py_TPFLAGS_MANAGED_DICT && ((PyHeapTypeObject *)type)->ht_cached_keys != NULL;
}

/* The inline values, also where they may be read but not written. */
#define pl_readable_values pl_inline_values

/* Records that a value has been set for the first time. */
PL_FAST void pl_note_first_store(PyObject **values, Py_ssize_t index) {
    uint8_t *count = (uint8_t *)values - 2;
    size_t now = *count + (size_t)1;
    *count = (uint8_t)now;
    *(count - now) = (uint8_t)index;
}

/* Records that every value has been emptied. */
PL_FAST void pl_note_no_values(PyObject **values) { ((uint8_t *)values)[-2] = 0; }

PL_FAST void pl_free_values(PyObject **values) { PyMem_Free((uint8_t *)values - ((uint8_t *)values)[-1]); }
