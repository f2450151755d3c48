/* The parts of the match statement that look inside a subject. */
#include "statements/statements.h"
#include "objects/private.h"

PyObject *pl_item_from_end(PyObject *subject, Py_ssize_t distance) {
    Py_ssize_t length = PyObject_Size(subject);
    PyObject *index = length < 0 ? NULL : pl_box_int(length - distance);
    if (index == NULL) return NULL;
    PyObject *item = pl_get_item(subject, index);
    pl_release(index);
    return item;
}

/* Whether the keys are different names, which is so for most patterns and needs no set to tell. */
static int are_distinct_names(PyObject *keys) {
    PyObject **items = &PyTuple_GET_ITEM(keys, 0);
    if (PyTuple_GET_SIZE(keys) > 16) return 0;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(keys); i++) {
        if (!PyUnicode_CheckExact(items[i]) || !PyUnicode_CHECK_INTERNED(items[i])) return 0;
        for (Py_ssize_t j = 0; j < i; j++) {
            if (items[i] == items[j]) return 0;
        }
    }
    return 1;
}

static int note_key(PyObject *seen, PyObject *key) {
    int is_repeated = PySet_Contains(seen, key);
    if (is_repeated > 0) PyErr_Format(PyExc_ValueError, "mapping pattern checks duplicate key (%R)", key);
    return is_repeated != 0 ? -1 : PySet_Add(seen, key);
}

/* Asks through get(), so that a mapping with __missing__ gains nothing. Null with no exception is a missing key. */
static PyObject *value_of_key(PyObject *subject, PyObject *key) {
    if (PyDict_CheckExact(subject)) return Py_XNewRef(PyDict_GetItemWithError(subject, key));
    PyObject *absent = PyObject_CallNoArgs((PyObject *)&PyBaseObject_Type);
    if (absent == NULL) return NULL;
    PyObject *value = PyObject_CallMethodObjArgs(subject, PL_ID(get), key, absent, NULL);
    if (value == absent) Py_CLEAR(value);
    Py_DECREF(absent);
    return value;
}

/* Takes the `found` values, and makes a tuple of them if they are all that was wanted. */
static PyObject *tuple_if_complete(PyObject **values, Py_ssize_t found, Py_ssize_t wanted) {
    if (found == wanted) return pl_build_tuple(values, found);
    while (found > 0) pl_drop(values[--found]);
    return NULL;
}

PyObject *pl_match_keys(PyObject *subject, PyObject *keys) {
    PyObject *seen = NULL;
    if (!are_distinct_names(keys) && (seen = PySet_New(NULL)) == NULL) return NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(keys), found = 0;
    PyObject *values[count + 1];
    for (; found < count; found++) {
        PyObject *key = PyTuple_GET_ITEM(keys, found);
        if ((seen != NULL && note_key(seen, key) < 0) || (values[found] = value_of_key(subject, key)) == NULL) break;
    }
    Py_XDECREF(seen);
    return tuple_if_complete(values, found, count);
}

PyObject *pl_mapping_rest(PyObject *subject, PyObject *keys) {
    PyObject *rest = PyDict_New();
    if (rest != NULL && pl_dict_update(rest, subject) < 0) Py_CLEAR(rest);
    for (Py_ssize_t i = 0; rest != NULL && i < PyTuple_GET_SIZE(keys); i++) {
        if (PyDict_DelItem(rest, PyTuple_GET_ITEM(keys, i)) < 0) Py_CLEAR(rest);
    }
    return rest;
}

/* The names of a class's positional sub-patterns, or None if its one sub-pattern is the subject itself. */
static PyObject *positional_names(PyTypeObject *type, Py_ssize_t given) {
    PyObject *names = pl_get_optional_attr((PyObject *)type, PL_SPECIAL(match_args));
    int found = names != NULL;
    if (!found && PyErr_Occurred()) return NULL;
    if (found == 0) names = type->tp_flags & _Py_TPFLAGS_MATCH_SELF ? Py_NewRef(Py_None) : PyTuple_New(0);
    if (found > 0 && !PyTuple_CheckExact(names)) {
        PyErr_Format(PyExc_TypeError, "%s.__match_args__ must be a tuple (got %s)", type->tp_name, Py_TYPE(names)->tp_name);
        Py_DECREF(names);
        return NULL;
    }
    Py_ssize_t allowed = names == Py_None ? 1 : PyTuple_GET_SIZE(names);
    if (given <= allowed) return names;
    Py_DECREF(names);
    return PyErr_Format(PyExc_TypeError, "%s() accepts %zd positional sub-pattern%s (%zd given)", type->tp_name, allowed,
                        allowed == 1 ? "" : "s", given);
}

/* Checks the name of a sub-pattern against those of the first `count` positional ones. */
static int check_name(PyTypeObject *type, PyObject *name, PyObject *positional, Py_ssize_t count) {
    if (!PyUnicode_CheckExact(name)) {
        PyErr_Format(PyExc_TypeError, "__match_args__ elements must be strings (got %s)", Py_TYPE(name)->tp_name);
        return -1;
    }
    for (Py_ssize_t i = 0; positional != Py_None && i < count; i++) {
        PyObject *other = PyTuple_GET_ITEM(positional, i);
        int are_interned = PyUnicode_CHECK_INTERNED(name) && PyUnicode_CHECK_INTERNED(other);
        if (other == name || (!are_interned && PyUnicode_Compare(other, name) == 0)) {
            PyErr_Format(PyExc_TypeError, "%s() got multiple sub-patterns for attribute %R", type->tp_name, name);
            return -1;
        }
    }
    return 0;
}

static int is_instance(PyObject *subject, PyObject *type) {
    if (PyType_Check(type)) return pl_is_instance(subject, type);
    PyErr_SetString(PyExc_TypeError, PY_MINOR_VERSION >= 15   ? "class pattern must refer to a class"
                                     : PY_MINOR_VERSION >= 12 ? "called match pattern must be a class"
                                                              : "called match pattern must be a type");
    return -1;
}

PyObject *pl_match_class(PyObject *subject, PyObject *type, Py_ssize_t positional, PyObject *keywords) {
    if ((PyObject *)Py_TYPE(subject) != type && is_instance(subject, type) <= 0) return NULL;
    PyObject *names = positional > 0 ? positional_names((PyTypeObject *)type, positional) : Py_NewRef(Py_None);
    if (names == NULL) return NULL;
    Py_ssize_t count = positional + PyTuple_GET_SIZE(keywords), found = 0;
    PyObject *values[count + 1];
    if (positional > 0 && names == Py_None) values[found++] = Py_NewRef(subject);
    for (; found < count; found++) {
        PyObject *name = found < positional ? PyTuple_GET_ITEM(names, found) : PyTuple_GET_ITEM(keywords, found - positional);
        if (check_name((PyTypeObject *)type, name, names, Py_MIN(found, positional)) < 0 ||
            (values[found] = pl_get_optional_attr(subject, name)) == NULL)
            break;
    }
    Py_DECREF(names);
    return tuple_if_complete(values, found, count);
}
