/* Raising and handling exceptions; ir/prims_runtime.go describes each. */

void pl_traceback(PyThreadState *ts);
void pl_raise(PyThreadState *ts, PyObject *exception, PyObject *cause);
void pl_raise_assertion(PyThreadState *ts, PyObject *message);
void pl_reraise(PyThreadState *ts, PyObject *exception);
PyObject *pl_handled(PyThreadState *ts);
PyObject *pl_catch(PyThreadState *ts);
int pl_exception_matches(PyObject *exception, PyObject *classes);

PL_FAST PyObject *pl_push_handled(PyThreadState *ts, PyObject *exception) {
    PyObject *previous = ts->exc_info->exc_value;
    ts->exc_info->exc_value = pl_retained(exception);
    return previous;
}

void pl_pop_handled(PyThreadState *ts, PyObject *previous);
