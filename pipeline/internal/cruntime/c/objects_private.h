/* What the files behind objects.h share, and compiled modules do not need. */
#pragma GCC visibility push(hidden)

extern PyObject *pl_empty_tuple, *pl_empty_text;

/* object.__new__ */
extern PyObject *pl_object_new;

void pl_pools_init(PyInterpreterState *interpreter);

/* Copies a few references. The barrier keeps the loop from becoming a call to
   memcpy, or wide loads that would wait for the stores just before. */
PL_FAST void pl_copy_references(PyObject **to, PyObject *const *from, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = from[i];
        __asm__("" : "+r"(item));
        to[i] = item;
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

/* Whether pl_dict_find gave the place of a value. */
PL_FAST int pl_was_found(PyObject **place) { return (uintptr_t)place > (uintptr_t)PL_UNSURE; }

/* The truth of a result, which it takes, and which is null after a failure. */
PL_FAST int pl_truth_of_result(PyObject *result) {
    if (result == NULL) return -1;
    int truth = pl_truth_hot(result);
    pl_release(result);
    return truth;
}

/* What a descriptor's __get__ gives, or the object itself if it has none. The instance may be null. */
PyObject *pl_bind_descriptor(PyObject *descriptor, PyObject *instance, PyTypeObject *type);

#pragma GCC visibility pop
