/* Exception groups and `except*`. */
#include "statements/statements.h"
#include "core/private.h"

static int is_group(PyObject *object) { return PyObject_TypeCheck(object, (PyTypeObject *)PyExc_BaseExceptionGroup); }

/* Takes the sequence, which is null after a failure. */
static PyObject *new_group(PyObject *exceptions) {
    return exceptions == NULL ? NULL : PyObject_CallFunction(PyExc_BaseExceptionGroup, "sN", "", exceptions);
}

static int refuse_group_classes(PyObject *classes) {
    int is_tuple = PyTuple_Check(classes);
    for (Py_ssize_t i = 0; i < (is_tuple ? PyTuple_GET_SIZE(classes) : 1); i++) {
        int names_group = PyObject_IsSubclass(is_tuple ? PyTuple_GET_ITEM(classes, i) : classes, PyExc_BaseExceptionGroup);
        if (names_group > 0)
            PyErr_SetString(PyExc_TypeError, "catching ExceptionGroup with except* is not allowed. Use except instead.");
        if (names_group != 0) return -1;
    }
    return 0;
}

/* The group that a lone exception is caught in. Later releases give it a traceback. */
static PyObject *wrap_in_group(PyThreadState *ts, PyObject *exception) {
    PyObject *group = new_group(PyTuple_Pack(1, exception));
    if (group == NULL || Py_Version < 0x030c0900 || (PY_MINOR_VERSION == 13 && Py_Version < 0x030d0200)) return group;
    pl_restore_error(group);
    pl_traceback(ts);
    return pl_take_error();
}

static int call_split(PyObject *group, PyObject *classes, PyObject **out) {
    PyObject *pair = PyObject_CallMethod(group, "split", "(O)", classes);
    if (pair == NULL) return -1;
    int status = -1;
    if (!PyTuple_CheckExact(pair)) {
        PyErr_Format(PyExc_TypeError, "%.200s.split must return a tuple, not %.200s", Py_TYPE(group)->tp_name,
                     Py_TYPE(pair)->tp_name);
    } else if (PyTuple_GET_SIZE(pair) < 2) {
        PyErr_Format(PyExc_TypeError, "%.200s.split must return a 2-tuple, got tuple of size %zd",
                     Py_TYPE(group)->tp_name, PyTuple_GET_SIZE(pair));
    } else {
        out[0] = Py_NewRef(PyTuple_GET_ITEM(pair, 0));
        out[1] = Py_NewRef(PY_MINOR_VERSION == 11 && out[0] == Py_None ? group : PyTuple_GET_ITEM(pair, 1));
        status = 0;
    }
    Py_DECREF(pair);
    return status;
}

int pl_split_group(PyThreadState *ts, PyObject *exception, PyObject *classes, PyObject **out) {
    int matches = pl_exception_matches(exception, classes);
    if (matches < 0 || refuse_group_classes(classes) < 0) return -1;
    if (matches) {
        out[0] = is_group(exception) ? Py_NewRef(exception) : wrap_in_group(ts, exception);
        if (out[0] == NULL) return -1;
        out[1] = Py_NewRef(Py_None);
    } else if (is_group(exception)) {
        if (call_split(exception, classes, out) < 0) return -1;
    } else {
        out[0] = Py_NewRef(Py_None);
        out[1] = Py_NewRef(exception);
    }
    if (out[0] != Py_None) PyErr_SetHandledException(out[0]);
    return 0;
}

#if PY_MINOR_VERSION >= 13
PyObject *pl_merge_groups(PyObject *caught, PyObject *raised) {
    return _PyIntrinsics_BinaryFunctions[INTRINSIC_PREP_RERAISE_STAR].func(PyThreadState_Get(), caught, raised);
}
#elif PY_MINOR_VERSION == 12
PyObject *pl_merge_groups(PyObject *caught, PyObject *raised) { return PyUnstable_Exc_PrepReraiseStar(caught, raised); }
#else
static PyObject *members_of(PyObject *group) { return ((PyBaseExceptionGroupObject *)group)->excs; }

/* Adds the identity of each exception in a tree that is not a group. */
static int collect_leaves(PyObject *exception, PyObject *leaves) {
    int status = 0;
    if (!is_group(exception)) {
        PyObject *identity = PyLong_FromVoidPtr(exception);
        status = identity == NULL ? -1 : PySet_Add(leaves, identity);
        Py_XDECREF(identity);
        return status;
    }
    if (Py_EnterRecursiveCall(" while merging exception groups")) return -1;
    for (Py_ssize_t i = 0; status == 0 && i < PyTuple_GET_SIZE(members_of(exception)); i++)
        status = collect_leaves(PyTuple_GET_ITEM(members_of(exception), i), leaves);
    Py_LeaveRecursiveCall();
    return status;
}

/* A group like another, with its history, but with other members. */
static PyObject *derive(PyObject *group, PyObject *members) {
    PyObject *derived = PyObject_CallMethod(group, "derive", "(O)", members);
    if (derived == NULL) return NULL;
    if (!is_group(derived)) {
        Py_DECREF(derived);
        return PyErr_Format(PyExc_TypeError, "derive must return an instance of BaseExceptionGroup");
    }
    Py_XSETREF(((PyBaseExceptionObject *)derived)->traceback, PyException_GetTraceback(group));
    PyException_SetContext(derived, PyException_GetContext(group));
    PyException_SetCause(derived, PyException_GetCause(group));
    if (!PyObject_HasAttrString(group, "__notes__")) return derived;
    PyObject *notes = PyObject_GetAttrString(group, "__notes__");
    if (notes != NULL && PySequence_Check(notes)) {
        Py_SETREF(notes, PySequence_List(notes));
        if (notes != NULL && PyObject_SetAttrString(derived, "__notes__", notes) < 0) Py_CLEAR(notes);
    }
    if (notes == NULL) Py_CLEAR(derived);
    Py_XDECREF(notes);
    return derived;
}

/* Appends to a list what is left of a tree when only the given leaves are kept, if anything is. */
static int append_pruned(PyObject *list, PyObject *exception, PyObject *leaves) {
    if (!is_group(exception)) {
        PyObject *identity = PyLong_FromVoidPtr(exception);
        int is_kept = identity == NULL ? -1 : PySet_Contains(leaves, identity);
        Py_XDECREF(identity);
        return is_kept > 0 ? PyList_Append(list, exception) : is_kept;
    }
    if (Py_EnterRecursiveCall(" while merging exception groups")) return -1;
    PyObject *kept = PyList_New(0);
    int status = kept == NULL ? -1 : 0;
    for (Py_ssize_t i = 0; status == 0 && i < PyTuple_GET_SIZE(members_of(exception)); i++)
        status = append_pruned(kept, PyTuple_GET_ITEM(members_of(exception), i), leaves);
    Py_LeaveRecursiveCall();
    if (status == 0 && PyList_GET_SIZE(kept) > 0) {
        Py_SETREF(kept, derive(exception, kept));
        status = kept == NULL ? -1 : PyList_Append(list, kept);
    }
    Py_XDECREF(kept);
    return status;
}

/* A part of a group that was passed on, rather than raised anew, still has the group's history. */
static int is_passed_on(PyObject *part, PyObject *caught) {
    PyBaseExceptionObject *a = (PyBaseExceptionObject *)part, *b = (PyBaseExceptionObject *)caught;
    return a->traceback == b->traceback && a->cause == b->cause && a->context == b->context;
}

PyObject *pl_merge_groups(PyObject *caught, PyObject *raised) {
    if (PyList_GET_SIZE(raised) == 0) Py_RETURN_NONE;
    if (!is_group(caught)) return Py_NewRef(PyList_GET_ITEM(raised, 0));
    PyObject *parts = PyList_New(0), *leaves = PySet_New(NULL), *merged = NULL;
    int status = parts == NULL || leaves == NULL ? -1 : 0;
    for (Py_ssize_t i = 0; status == 0 && i < PyList_GET_SIZE(raised); i++) {
        PyObject *exception = PyList_GET_ITEM(raised, i);
        if (exception == Py_None) continue;
        status = is_passed_on(exception, caught) ? collect_leaves(exception, leaves) : PyList_Append(parts, exception);
    }
    if (status == 0 && append_pruned(parts, caught, leaves) == 0) {
        Py_ssize_t count = PyList_GET_SIZE(parts);
        merged = count > 1 ? new_group(Py_NewRef(parts)) : Py_NewRef(count == 1 ? PyList_GET_ITEM(parts, 0) : Py_None);
    }
    Py_XDECREF(parts);
    Py_XDECREF(leaves);
    return merged;
}
#endif
