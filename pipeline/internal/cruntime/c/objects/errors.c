/* The errors that programs provoke on purpose, made without CPython's general ways of formatting and calling. */
#include "objects/private.h"

/* The type's constructor only stores its arguments. This takes the argument, which is null after a failure. */
static PyObject *new_error(PyObject *type, PyObject *argument) {
    PyObject *args = argument == NULL ? NULL : pl_build_tuple(&argument, 1);
    PyObject *exception = args == NULL ? NULL : ((PyTypeObject *)type)->tp_new((PyTypeObject *)type, args, NULL);
    pl_xrelease(args);
    return exception;
}

static PyObject *raise_with(PyObject *type, PyObject *argument) {
    PyObject *exception = new_error(type, argument);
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

/* Versions differ on where they cut a longer name. */
#define LONGEST_TYPE_NAME 50

PyObject *pl_raise_attribute_error(PyObject *owner, PyObject *name) {
    static const char middle[] = "' object has no attribute '";
    const char *type_name = Py_TYPE(owner)->tp_name;
    size_t length = 0;
    while (type_name[length] != 0 && (unsigned char)type_name[length] < 128) length++;
    if (type_name[length] != 0 || length > LONGEST_TYPE_NAME || !pl_is_ascii(name) || PY_MINOR_VERSION >= 15) return PyObject_GetAttr(owner, name);
    PyObject *message = pl_blank_ascii(length + PL_TEXT_SIZE(name) + sizeof middle + 1);
    if (message == NULL) return NULL;
    Py_UCS1 *next = pl_ascii(message);
    *next++ = '\'';
    next = (Py_UCS1 *)memcpy(next, type_name, length) + length;
    next = (Py_UCS1 *)memcpy(next, middle, sizeof middle - 1) + sizeof middle - 1;
    ((Py_UCS1 *)memcpy(next, pl_ascii(name), PL_TEXT_SIZE(name)))[PL_TEXT_SIZE(name)] = '\'';
    PyAttributeErrorObject *error = (PyAttributeErrorObject *)new_error(PyExc_AttributeError, message);
    if (error == NULL) return NULL;
    error->name = pl_retained(name);
    error->obj = pl_retained(owner);
    pl_raise(pl_thread_state(), (PyObject *)error, NULL);
    return NULL;
}
