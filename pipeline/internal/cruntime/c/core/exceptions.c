/* Raising, catching and tracebacks. */
#include "core/private.h"

#if PY_MINOR_VERSION >= 12
PyObject *pl_take_error(void) { return PyErr_GetRaisedException(); }
void pl_restore_error(PyObject *exception) { PyErr_SetRaisedException(exception); }
#else
PyObject *pl_take_error(void) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    if (type == NULL) return NULL;
    if (exception == NULL || (PyObject *)Py_TYPE(exception) != type) PyErr_NormalizeException(&type, &exception, &traceback);
    Py_XSETREF(((PyBaseExceptionObject *)exception)->traceback, traceback);
    Py_DECREF(type);
    return exception;
}

void pl_restore_error(PyObject *exception) {
    if (exception != NULL) PyErr_Restore(Py_NewRef(Py_TYPE(exception)), exception, PyException_GetTraceback(exception));
}
#endif

void pl_traceback(PyThreadState *ts) {
    if (pl_unlikely(!PyErr_Occurred())) PyErr_SetString(PyExc_SystemError, "error return without exception set");
    PyFrameObject *frame = PyEval_GetFrame();
    if (frame != NULL) {
        PyTraceBack_Here(frame);
    } else {
        PyErr_NoMemory();
    }
}

PyObject *pl_catch(PyThreadState *ts) { return pl_take_error(); }

void pl_reraise(PyThreadState *ts, PyObject *exception) { pl_restore_error(exception); }

void pl_pop_handled(PyThreadState *ts, PyObject *previous) { pl_overwrite(&ts->exc_info->exc_value, previous); }

PyObject *pl_handled(PyThreadState *ts) {
    PyObject *exception = PyErr_GetHandledException();
    if (exception == NULL) PyErr_SetString(PyExc_RuntimeError, "No active exception to reraise");
    return exception;
}

static PyObject *instantiate(PyObject *type) {
    PyObject *exception = PyObject_CallNoArgs(type);
    if (exception != NULL && !PyExceptionInstance_Check(exception)) {
        PyErr_Format(PyExc_TypeError, "calling %R should have returned an instance of BaseException, not %R", type,
                     Py_TYPE(exception));
        Py_CLEAR(exception);
    }
    return exception;
}

static int set_cause(PyObject *exception, PyObject *cause) {
    if (PyExceptionClass_Check(cause)) {
        cause = PY_MINOR_VERSION >= 13 ? instantiate(cause) : PyObject_CallNoArgs(cause);
        if (cause == NULL) return -1;
    } else if (PyExceptionInstance_Check(cause)) {
        Py_INCREF(cause);
    } else if (cause == Py_None) {
        cause = NULL;
    } else {
        PyErr_SetString(PyExc_TypeError, "exception causes must derive from BaseException");
        return -1;
    }
    PyException_SetCause(exception, cause);
    return 0;
}

void pl_raise(PyThreadState *ts, PyObject *exception, PyObject *cause) {
    if (PyExceptionClass_Check(exception)) {
        Py_SETREF(exception, instantiate(exception));
    } else if (!PyExceptionInstance_Check(exception)) {
        PyErr_SetString(PyExc_TypeError, "exceptions must derive from BaseException");
        Py_CLEAR(exception);
    }
    if (exception != NULL && (cause == NULL || set_cause(exception, cause) == 0))
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    Py_XDECREF(cause);
}

void pl_raise_assertion(PyThreadState *ts, PyObject *message) {
    PyObject *exception = PyObject_Vectorcall(PyExc_AssertionError, &message, message != NULL, NULL);
    if (exception != NULL) pl_raise(ts, exception, NULL);
}

void pl_raise_unbound(PyObject *name) {
    PyErr_Format(PyExc_UnboundLocalError, "cannot access local variable '%U' where it is not associated with a value",
                 name);
}

static int can_be_caught(PyObject *classes) {
    if (!PyTuple_Check(classes)) return PyExceptionClass_Check(classes);
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(classes); i++) {
        if (!PyExceptionClass_Check(PyTuple_GET_ITEM(classes, i))) return 0;
    }
    return 1;
}

int pl_exception_matches(PyObject *exception, PyObject *classes) {
    if ((PyObject *)Py_TYPE(exception) == classes && exception != Py_None) return 1;
    if (can_be_caught(classes)) return PyErr_GivenExceptionMatches(exception, classes);
    PyErr_SetString(PyExc_TypeError, "catching classes that do not inherit from BaseException is not allowed");
    return -1;
}
