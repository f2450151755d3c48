/* What CPython 3.13 changed: inline values are part of the instance, and are
   followed by their order of assignment. An instance's dict, once made, shares
   them for as long as they are marked valid, and must then hear of each store. */

#include "cpython/layout_312.h"

#include "internal/pycore_call.h"
#include "internal/pycore_unicodeobject.h"

#define PL_VALUES_APART 0

PL_FAST int pl_type_has_values(PyTypeObject *type) { return (type->tp_flags & Py_TPFLAGS_INLINE_VALUES) != 0; }

PL_FAST PyDictValues *pl_values_block(PyObject *object) {
    Py_ssize_t offset = PY_MINOR_VERSION == 13 ? (Py_ssize_t)sizeof(PyObject) : Py_TYPE(object)->tp_basicsize;
    return (PyDictValues *)((char *)object + offset);
}

PL_FAST PyDictValues *pl_block_of_values(PyObject **values) {
    return (PyDictValues *)((char *)values - offsetof(PyDictValues, values));
}

PL_FAST PyObject **pl_readable_values(PyObject *object) {
    PyDictValues *block = pl_values_block(object);
    return block->valid ? (PyObject **)((char *)block + offsetof(PyDictValues, values)) : NULL;
}

PL_FAST PyObject **pl_inline_values(PyObject *object) {
    return pl_managed_dict(object) == NULL ? pl_readable_values(object) : NULL;
}

PL_FAST void pl_note_first_store(PyObject **values, Py_ssize_t index) {
    PyDictValues *block = pl_block_of_values(values);
    size_t count = block->size;
    block->size = (uint8_t)(count + 1);
    ((uint8_t *)(values + block->capacity))[count] = (uint8_t)index;
}

PL_FAST void pl_note_no_values(PyObject **values) { pl_block_of_values(values)->size = 0; }

PL_FAST void pl_free_values(PyObject **values) { (void)values; }
