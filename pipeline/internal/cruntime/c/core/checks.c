/* The slow halves of the checks on calls and loops: depth, C stack, signals and threads. */
#include "core/private.h"

#include "internal/pycore_ceval.h"

uintptr_t pl_stack_window;

PlStackState pl_stack_state(void) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    PlStackLimits limits = pl_shared->find_stack_limits(here);
    pl_stack_window = Py_MAX(here - PL_STACK_WINDOW / 2, limits.ample);
    return here >= limits.ample ? PL_AMPLE : here >= limits.usable ? PL_SHORT : PL_EXHAUSTED;
}

int pl_raise_recursion_error(PyThreadState *ts) {
    ts->recursion_headroom++;
    PyErr_SetString(PyExc_RecursionError, "maximum recursion depth exceeded");
    ts->recursion_headroom--;
    return -1;
}

int pl_check_depth(PyThreadState *ts) {
    if (pl_stack_state() == PL_EXHAUSTED) return pl_raise_recursion_error(ts);
    if (PL_DEPTH_LEFT(ts) > 0) return 0;
#if PY_MINOR_VERSION == 11
    /* This also notices a limit that another thread has raised. */
    if (Py_EnterRecursiveCall("") != 0) return -1;
    Py_LeaveRecursiveCall();
    return 0;
#else
    return ts->recursion_headroom > 0 ? 0 : pl_raise_recursion_error(ts);
#endif
}

#if PY_MINOR_VERSION >= 13
int pl_serve_requests(PyThreadState *ts) { return _Py_HandlePending(ts); }
#else
int pl_serve_requests(PyThreadState *ts) {
    /* From 3.12 the second call also runs a collection that is due. */
    if (Py_MakePendingCalls() < 0 || PyErr_CheckSignals() < 0) return -1;
    PyObject *exception = ts->async_exc;
    if (exception == NULL && pl_must_poll(ts)) {
        /* Taking the lock again also works out whether any request is left. */
        PyEval_RestoreThread(PyEval_SaveThread());
        exception = ts->async_exc;
    }
    if (exception == NULL) return 0;
    ts->async_exc = NULL;
    pl_acknowledge_async_exception(ts);
    PyErr_SetNone(exception);
    Py_DECREF(exception);
    return -1;
}
#endif
