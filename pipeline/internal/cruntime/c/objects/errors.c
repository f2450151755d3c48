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

/* A global or a builtin, borrowed, or null if finding it would take more. */
static PyObject *peek_name(PlFrame *fr, PyObject *name) {
    if (!PyDict_CheckExact(pl_frame_globals(fr)) || !PyDict_CheckExact(pl_frame_builtins(fr))) return NULL;
    PyObject **place = pl_dict_find(pl_frame_globals(fr), name);
    if (place == NULL) place = pl_dict_find(pl_frame_builtins(fr), name);
    return pl_was_found(place) ? *place : NULL;
}

/* Whether each name is of a class of exceptions, and one of them covers a type. */
static int is_named(PlFrame *fr, PyObject *names, PyTypeObject *type) {
    int is_covered = 0;
    for (Py_ssize_t i = 0; i < Py_SIZE(names); i++) {
        PyObject *class_ = peek_name(fr, PL_TUPLE_ITEMS(names)[i]);
        if (class_ == NULL || !PyExceptionClass_Check(class_)) return 0;
        is_covered = is_covered || (PyObject *)type == class_ || PyType_IsSubtype(type, (PyTypeObject *)class_);
    }
    return is_covered;
}

PyObject *pl_swallow(PyThreadState *ts, PlFrame *fr, PyObject *names, PyObject *replaced) {
    if (replaced != NULL && replaced != Py_None && !PyBool_Check(replaced) && !pl_is_atom(replaced)) return NULL;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    /* On 3.11 the value may still be just the arguments. */
    int is_unseen = traceback == NULL && type != NULL && !(((PyTypeObject *)type)->tp_flags & Py_TPFLAGS_HEAPTYPE) &&
                    (value == NULL || !PyExceptionInstance_Check(value) || (Py_REFCNT(value) == 1 && (PyObject *)Py_TYPE(value) == type));
    if (!is_unseen || !is_named(fr, names, (PyTypeObject *)type)) return PyErr_Restore(type, value, traceback), NULL;
    if (value == NULL) return type;
    return pl_release_shared(type), value;
}
