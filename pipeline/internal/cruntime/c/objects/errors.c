/* The errors that programs provoke on purpose, made without CPython's general ways of formatting and calling. */
#include "objects/private.h"

/* The type's constructor only stores its arguments. This takes the argument, which is null after a failure. */
static PyObject *raise_with(PyObject *type, PyObject *argument) {
    PyObject *args = argument == NULL ? NULL : pl_build_tuple(&argument, 1);
    PyObject *exception = args == NULL ? NULL : ((PyTypeObject *)type)->tp_new((PyTypeObject *)type, args, NULL);
    pl_xrelease(args);
    if (exception != NULL) pl_raise(pl_thread_state(), exception, NULL);
    return NULL;
}

PyObject *pl_raise_key_error(PyObject *key) { return raise_with(PyExc_KeyError, pl_retained(key)); }

#define LONGEST_QUOTED 64

PyObject *pl_refuse_text(const char *complaint, PyObject *text) {
    size_t start = strlen(complaint), length = PL_TEXT_SIZE(text);
    if (length > LONGEST_QUOTED) return PL_DECLINED;
    for (size_t i = 0; i < length; i++) {
        Py_UCS1 c = pl_ascii(text)[i];
        if (c < ' ' || c > '~' || c == '\'' || c == '\\') return PL_DECLINED;
    }
    PyObject *message = pl_blank_ascii(start + length + 2);
    if (message == NULL) return NULL;
    Py_UCS1 *quoted = (Py_UCS1 *)memcpy(pl_ascii(message), complaint, start) + start;
    memcpy(quoted + 1, pl_ascii(text), length);
    quoted[0] = quoted[length + 1] = '\'';
    return raise_with(PyExc_ValueError, message);
}
