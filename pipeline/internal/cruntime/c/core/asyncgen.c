/* The awaitables that an asynchronous generator's methods give. */
#include "core/private.h"

typedef enum { SEND, THROW, CLOSE } Action;
typedef enum { FRESH, STARTED, SPENT } Progress;

/* One step of a generator, from one yield to the next. It lasts through any awaits between them. */
typedef struct {
    PyObject_HEAD
    PlGenerator *gen;
    Action action;
    Progress progress;
    Py_ssize_t count;
    PyObject *args[3]; /* what is to be sent or thrown */
} Step;

static const char *const method_names[] = {[SEND] = "asend", [THROW] = "athrow", [CLOSE] = "aclose"};

/* Shows the generator to the hooks of sys.set_asyncgen_hooks, the first time that it is used. */
static int call_hooks(PlGenerator *gen) {
    if (gen->hooked) return 0;
    gen->hooked = 1;
    PyThreadState *ts = PyThreadState_Get();
    gen->origin_or_finalizer = Py_XNewRef(ts->async_gen_finalizer);
    PyObject *hook = Py_XNewRef(ts->async_gen_firstiter);
    if (hook == NULL) return 0;
    PyObject *result = PyObject_CallOneArg(hook, (PyObject *)gen);
    Py_DECREF(hook);
    if (result == NULL) return -1;
    Py_DECREF(result);
    return 0;
}

static PyObject *new_step(PyObject *gen, Action action, PyObject *const *args, Py_ssize_t count) {
    if (call_hooks((PlGenerator *)gen) < 0) return NULL;
    Step *step = PyObject_GC_New(Step, action == SEND ? &pl_own_asend_type : &pl_own_athrow_type);
    if (step == NULL) return NULL;
    step->gen = (PlGenerator *)Py_NewRef(gen);
    step->action = action;
    step->progress = FRESH;
    step->count = count;
    for (Py_ssize_t i = 0; i < count; i++) step->args[i] = Py_NewRef(args[i]);
    pl_gc_track(step);
    return (PyObject *)step;
}

PyObject *pl_async_generator_asend(PyObject *self, PyObject *value) { return new_step(self, SEND, &value, 1); }
PyObject *pl_async_generator_anext(PyObject *self) { return pl_async_generator_asend(self, Py_None); }

PyObject *pl_async_generator_athrow(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    return pl_check_throw_arguments("athrow", count) < 0 ? NULL : new_step(self, THROW, args, count);
}

PyObject *pl_async_generator_aclose(PyObject *self, PyObject *unused) {
    return new_step(self, CLOSE, &PyExc_GeneratorExit, 1);
}

static PySendResult fail(PyObject *type, const char *message) {
    PyErr_SetString(type, message);
    return PYGEN_ERROR;
}

static PySendResult give_none(PyObject **result) {
    *result = Py_NewRef(Py_None);
    return PYGEN_RETURN;
}

/* Turns what the generator did into what the step does: the generator's yield is the step's return. */
static PySendResult settle(Step *step, PySendResult status, PyObject **result) {
    PlGenerator *gen = step->gen;
    if (status == PYGEN_NEXT && gen->state == PL_DELEGATING) return PYGEN_NEXT;
    gen->running_async = 0;
    step->progress = SPENT;
    if (status == PYGEN_NEXT && step->action != CLOSE) return PYGEN_RETURN;
    Py_CLEAR(*result);
    if (status == PYGEN_NEXT) return fail(PyExc_RuntimeError, "async generator ignored GeneratorExit");
    if (status == PYGEN_RETURN) PyErr_SetNone(PyExc_StopAsyncIteration);
    if (!PyErr_ExceptionMatches(PyExc_StopAsyncIteration) && !PyErr_ExceptionMatches(PyExc_GeneratorExit))
        return PYGEN_ERROR;
    gen->closed = 1;
    if (step->action != CLOSE) return PYGEN_ERROR;
    PyErr_Clear();
    return give_none(result);
}

static PySendResult refuse_spent(Step *step) {
    return fail(PyExc_RuntimeError, step->action == SEND ? "cannot reuse already awaited __anext__()/asend()"
                                                         : "cannot reuse already awaited aclose()/athrow()");
}

/* A step that was only thrown into has claimed its generator since 3.12.4. */
#define THROWING_STARTS_A_STEP (Py_Version >= 0x030c0400)

static PySendResult refuse_running(Step *step) {
    if (step->action != SEND || THROWING_STARTS_A_STEP) step->progress = SPENT;
    if (step->action == SEND) return fail(PyExc_RuntimeError, "anext(): asynchronous generator is already running");
    PyErr_Format(PyExc_RuntimeError, "%s(): asynchronous generator is already running", method_names[step->action]);
    return PYGEN_ERROR;
}

static PySendResult start_throwing(Step *step, PyObject *value, PyObject **result) {
    PlGenerator *gen = step->gen;
    if (gen->closed) {
        step->progress = SPENT;
        PyErr_SetNone(PyExc_StopAsyncIteration);
        return PYGEN_ERROR;
    }
    if (value != Py_None) return fail(PyExc_RuntimeError, "can't send non-None value to a just-started coroutine");
    step->progress = STARTED;
    gen->running_async = 1;
    gen->closed = step->action == CLOSE;
    return settle(step, pl_generator_throw(gen, step->args, step->count, 0, result), result);
}

static PySendResult send_slot(PyObject *self, PyObject *value, PyObject **result) {
    Step *step = (Step *)self;
    PlGenerator *gen = step->gen;
    *result = NULL;
    if (step->progress == SPENT) return refuse_spent(step);
    if (step->action != SEND && gen->state == PL_DONE) {
        step->progress = SPENT;
        return give_none(result);
    }
    if (step->progress == FRESH) {
        if (gen->running_async) return refuse_running(step);
        if (step->action != SEND) return start_throwing(step, value, result);
        if (value == Py_None) value = step->args[0];
        step->progress = STARTED;
    }
    gen->running_async = 1;
    return settle(step, pl_generator_resume(_PyThreadState_GET(), gen, value, result), result);
}

static PyObject *send_method(PyObject *self, PyObject *value) {
    PyObject *result;
    PySendResult status = send_slot(self, value, &result);
    return pl_item_or_stop(status, result);
}

static PyObject *next(PyObject *self) { return send_method(self, Py_None); }

static PySendResult throw_into(Step *step, PyObject *const *args, Py_ssize_t count, PyObject **result) {
    *result = NULL;
    if (step->progress == SPENT) return refuse_spent(step);
    if (step->progress == FRESH && THROWING_STARTS_A_STEP) {
        if (step->gen->running_async) return refuse_running(step);
        step->progress = STARTED;
        step->gen->running_async = 1;
    }
    if (pl_check_throw_arguments("throw", count) < 0) return settle(step, PYGEN_ERROR, result);
    return settle(step, pl_generator_throw(step->gen, args, count, 1, result), result);
}

static PyObject *throw_method(Step *step, PyObject *const *args, Py_ssize_t count) {
    PyObject *result;
    PySendResult status = throw_into(step, args, count, &result);
    return pl_item_or_stop(status, result);
}

/* From 3.13, closing a step closes its generator. */
static PyObject *close_method(Step *step, PyObject *unused) {
    if (PY_MINOR_VERSION < 13) step->progress = SPENT;
    if (step->progress == SPENT) Py_RETURN_NONE;
    PyObject *result;
    PySendResult status = throw_into(step, &PyExc_GeneratorExit, 1, &result);
    Py_XDECREF(result);
    if (status == PYGEN_NEXT) return PyErr_Format(PyExc_RuntimeError, "coroutine ignored GeneratorExit");
    if (status == PYGEN_ERROR) {
        if (!PyErr_ExceptionMatches(PyExc_StopAsyncIteration) && !PyErr_ExceptionMatches(PyExc_GeneratorExit))
            return NULL;
        PyErr_Clear();
    }
    Py_RETURN_NONE;
}

static void warn_never_awaited(Step *step) {
    PyObject *pending = pl_take_error();
    if (PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "coroutine method '%s' of %R was never awaited",
                         method_names[step->action], pl_generator_qualname(step->gen)) < 0)
        PyErr_WriteUnraisable((PyObject *)step->gen);
    pl_restore_error(pending);
}

static void dealloc(Step *step) {
    pl_gc_untrack(step);
    if (PY_MINOR_VERSION >= 13 && step->progress == FRESH) warn_never_awaited(step);
    Py_DECREF(step->gen);
    for (Py_ssize_t i = 0; i < step->count; i++) Py_DECREF(step->args[i]);
    PyObject_GC_Del(step);
}

static int traverse(Step *step, visitproc visit, void *arg) {
    Py_VISIT(step->gen);
    for (Py_ssize_t i = 0; i < step->count; i++) Py_VISIT(step->args[i]);
    return 0;
}

static PyMethodDef methods[] = {
    {"send", send_method, METH_O},
    {"throw", PL_METHOD(throw_method), METH_FASTCALL},
    {"close", PL_METHOD(close_method), METH_NOARGS},
    {NULL},
};

static PyAsyncMethods as_async = {.am_await = PyObject_SelfIter, .am_send = send_slot};

#define STEP_TYPE(name)                                                                          \
    {                                                                                            \
        PyVarObject_HEAD_INIT(NULL, 0)                                                           \
        .tp_name = name, .tp_basicsize = sizeof(Step),                                           \
        .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION, \
        .tp_dealloc = (destructor)dealloc, .tp_traverse = (traverseproc)traverse,                \
        .tp_iter = PyObject_SelfIter, .tp_iternext = next,                                       \
        .tp_as_async = &as_async, .tp_methods = methods,                                         \
    }

PyTypeObject pl_own_asend_type = STEP_TYPE("async_generator_asend");
PyTypeObject pl_own_athrow_type = STEP_TYPE("async_generator_athrow");
