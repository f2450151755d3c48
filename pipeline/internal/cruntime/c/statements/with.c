/* The calls that `with` and `async with` make. */
#include "statements/statements.h"
#include "core/private.h"

/* Finds a method of the manager's type. It gives 1 and sets the callee and its
   self, which may be null, or gives 0 if there is none, or -1. */
static int find_special(PyObject *manager, PyObject *name, PyObject **method, PyObject **self) {
    PyObject *found = Py_XNewRef(_PyType_Lookup(Py_TYPE(manager), name));
    if (found == NULL) return 0;
    *self = NULL;
    descrgetfunc get = Py_TYPE(found)->tp_descr_get;
    if (Py_TYPE(found)->tp_flags & Py_TPFLAGS_METHOD_DESCRIPTOR) {
        *self = Py_NewRef(manager);
    } else if (get != NULL) {
        Py_SETREF(found, get(found, manager, (PyObject *)Py_TYPE(manager)));
    }
    *method = found;
    return found != NULL ? 1 : -1;
}

static PyObject *enter_name(int is_async) { return is_async ? PL_ID(__aenter__) : PL_ID(__enter__); }
static PyObject *exit_name(int is_async) { return is_async ? PL_ID(__aexit__) : PL_ID(__exit__); }

static int has_method(PyObject *manager, PyObject *name) {
    PyObject *found = _PyType_Lookup(Py_TYPE(manager), name);
    return found != NULL && Py_TYPE(found)->tp_descr_get != NULL;
}

PL_RARE static void refuse_manager(PyObject *manager, int is_async, PyObject *missing) {
    const char *kind = is_async ? "asynchronous " : "", *hint = "";
    if (PY_MINOR_VERSION < 14 && missing == enter_name(is_async)) {
        PyErr_Format(PyExc_TypeError, "'%.200s' object does not support the %scontext manager protocol",
                     Py_TYPE(manager)->tp_name, kind);
        return;
    }
    if (PY_MINOR_VERSION >= 14 && has_method(manager, enter_name(!is_async)) && has_method(manager, exit_name(!is_async))) {
        hint = is_async ? " but it supports the context manager protocol. Did you mean to use 'with'?"
                        : " but it supports the asynchronous context manager protocol. Did you mean to use 'async with'?";
    }
#if PY_MINOR_VERSION >= 14
    PyErr_Format(PyExc_TypeError, "'%T' object does not support the %scontext manager protocol (missed %U method)%s",
                 manager, kind, missing, hint);
#else
    PyErr_Format(PyExc_TypeError, "'%.200s' object does not support the %scontext manager protocol (missed %U method)%s",
                 Py_TYPE(manager)->tp_name, kind, missing, hint);
#endif
}

/* Sets the callee and its self, or fails. */
static int require_special(PyObject *manager, int is_async, PyObject *name, PyObject **pair) {
    int status = find_special(manager, name, &pair[0], &pair[1]);
    if (status == 0) refuse_manager(manager, is_async, name);
    return status > 0 ? 0 : -1;
}

int pl_enter_with(PyThreadState *ts, PyObject *manager, int is_async, PyObject **out) {
    PyObject *enter[2] = {NULL, NULL}, *exit[2] = {NULL, NULL}, *result = NULL;
    int exit_comes_first = PY_MINOR_VERSION >= 14;
    if ((!exit_comes_first || require_special(manager, is_async, exit_name(is_async), exit) == 0) &&
        require_special(manager, is_async, enter_name(is_async), enter) == 0 &&
        (exit_comes_first || require_special(manager, is_async, exit_name(is_async), exit) == 0)) {
        PyObject *args[2] = {NULL, enter[1]};
        enter[1] = NULL;
        result = pl_call_method(ts, enter[0], NULL, args + 1, 1);
    }
    pl_xrelease(enter[0]);
    pl_xrelease(enter[1]);
    if (result == NULL) {
        pl_xdrop(exit[0]);
        pl_xdrop(exit[1]);
        return -1;
    }
    out[0] = exit[0];
    out[1] = exit[1];
    out[2] = result;
    return 0;
}

PyObject *pl_exit_with(PyThreadState *ts, PyObject *method, PyObject *self, PyObject *exception) {
    PyObject *args[5] = {NULL, self, Py_None, Py_None, Py_None};
    if (exception != NULL) {
        PyObject *traceback = ((PyBaseExceptionObject *)exception)->traceback;
        args[2] = (PyObject *)Py_TYPE(exception);
        args[3] = exception;
        if (traceback != NULL) args[4] = traceback;
    }
    for (int i = 1; i < 5; i++) pl_xretain(args[i]);
    return pl_call_method(ts, method, NULL, args + 1, 4);
}
