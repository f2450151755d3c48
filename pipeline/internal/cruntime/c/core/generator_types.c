/* How generators, coroutines and asynchronous generators look from Python. */
#include "core/private.h"

static PyObject *get_name(PlGenerator *gen, void *unused) {
    return Py_NewRef(gen->name != NULL ? gen->name : gen->code->object->co_name);
}

static PyObject *get_qualname(PlGenerator *gen, void *unused) { return Py_NewRef(pl_generator_qualname(gen)); }

static int set_text(PyObject **field, PyObject *value, const char *attribute) {
    if (value == NULL || !PyUnicode_Check(value)) {
        PyErr_Format(PyExc_TypeError, "%s must be set to a string object", attribute);
        return -1;
    }
    Py_XSETREF(*field, Py_NewRef(value));
    return 0;
}

static int set_name(PlGenerator *gen, PyObject *value, void *unused) { return set_text(&gen->name, value, "__name__"); }

static int set_qualname(PlGenerator *gen, PyObject *value, void *unused) {
    return set_text(&gen->qualname, value, "__qualname__");
}

static PyObject *get_code(PlGenerator *gen, void *unused) { return Py_NewRef(gen->code->object); }
static PyObject *get_running(PlGenerator *gen, void *unused) { return PyBool_FromLong(gen->state == PL_RUNNING); }
static PyObject *get_running_async(PlGenerator *gen, void *unused) { return PyBool_FromLong(gen->running_async); }
static PyObject *get_suspended(PlGenerator *gen, void *unused) { return PyBool_FromLong(gen->state <= PL_DELEGATING); }

static PyObject *get_delegate(PlGenerator *gen, void *unused) {
    return Py_NewRef(gen->state == PL_DELEGATING ? gen->delegate : Py_None);
}

static PyObject *get_origin(PlGenerator *gen, void *unused) {
    return Py_NewRef(gen->origin_or_finalizer != NULL ? gen->origin_or_finalizer : Py_None);
}

#if PY_MINOR_VERSION >= 15
static PyObject *get_state(PlGenerator *gen, void *prefix) {
    static const char *const names[] = {
        [PL_SUSPENDED] = "SUSPENDED", [PL_DELEGATING] = "SUSPENDED", [PL_CREATED] = "CREATED",
        [PL_RUNNING] = "RUNNING",     [PL_DONE] = "CLOSED",
    };
    return PyUnicode_FromFormat("%s_%s", (const char *)prefix, names[gen->state]);
}
#define STATE_PROPERTY(name, prefix) {name, (getter)get_state, NULL, NULL, prefix},
#else
#define STATE_PROPERTY(name, prefix)
#endif

/* CPython makes a frame object only for the current frame, so this one is that
   for a moment. No finaliser may see it there. */
static PyObject *get_frame(PlGenerator *gen, void *unused) {
    if (gen->state == PL_DONE) Py_RETURN_NONE;
    PyThreadState *ts = PyThreadState_Get();
    _PyInterpreterFrame *current = PL_CURRENT_FRAME(ts);
    int was_collecting = PyGC_Disable();
    if (gen->state < PL_CREATED && gen->code->publish != NULL) gen->code->publish(&gen->frame);
    PL_CURRENT_FRAME(ts) = &gen->frame.base;
    PyFrameObject *frame = PyEval_GetFrame();
    PL_CURRENT_FRAME(ts) = current;
    if (was_collecting) PyGC_Enable();
    return frame != NULL ? Py_NewRef(frame) : PyErr_NoMemory();
}

static PyObject *repr(PlGenerator *gen) {
    return PyUnicode_FromFormat("<%s object %S at %p>", Py_TYPE(gen)->tp_name, pl_generator_qualname(gen), gen);
}

#define COMMON_PROPERTIES(prefix, shown_type)                     \
    {"__class__", pl_get_constant, NULL, NULL, &shown_type},      \
    {"__name__", (getter)get_name, (setter)set_name},             \
    {"__qualname__", (getter)get_qualname, (setter)set_qualname}, \
    {prefix "_code", (getter)get_code},                           \
    {prefix "_frame", (getter)get_frame}

#define COMMON_SLOTS                                                                         \
    .tp_basicsize = sizeof(PlGenerator), .tp_itemsize = sizeof(PlWord),                      \
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION, \
    .tp_dealloc = pl_generator_dealloc, .tp_finalize = pl_generator_finalize,                \
    .tp_traverse = pl_generator_traverse, .tp_repr = (reprfunc)repr,                         \
    .tp_weaklistoffset = offsetof(PlGenerator, weak_references)

#define RESUMING_METHODS                                            \
    {"send", pl_generator_send_method, METH_O},                     \
    {"throw", PL_METHOD(pl_generator_throw_method), METH_FASTCALL}, \
    {"close", pl_generator_close_method, METH_NOARGS}

/* The iterator that the interpreter drives when it awaits a compiled coroutine. */
typedef struct {
    PyObject_HEAD
    PyObject *coroutine;
} Wrapper;

static PyObject *wrap(PyObject *coroutine, PyObject *unused) {
    Wrapper *wrapper = PyObject_GC_New(Wrapper, &pl_own_coroutine_wrapper_type);
    if (wrapper == NULL) return NULL;
    wrapper->coroutine = Py_NewRef(coroutine);
    pl_gc_track(wrapper);
    return (PyObject *)wrapper;
}

static void wrapper_dealloc(Wrapper *wrapper) {
    pl_gc_untrack(wrapper);
    Py_DECREF(wrapper->coroutine);
    PyObject_GC_Del(wrapper);
}

static int wrapper_traverse(Wrapper *wrapper, visitproc visit, void *arg) {
    Py_VISIT(wrapper->coroutine);
    return 0;
}

static PyObject *wrapper_send(Wrapper *wrapper, PyObject *value) {
    return pl_generator_send_method(wrapper->coroutine, value);
}

static PyObject *wrapper_next(Wrapper *wrapper) { return wrapper_send(wrapper, Py_None); }

static PySendResult wrapper_send_slot(PyObject *wrapper, PyObject *value, PyObject **result) {
    return pl_generator_send_slot(((Wrapper *)wrapper)->coroutine, value, result);
}

static PyObject *wrapper_throw(Wrapper *wrapper, PyObject *const *args, Py_ssize_t count) {
    return pl_generator_throw_method(wrapper->coroutine, args, count);
}

static PyObject *wrapper_close(Wrapper *wrapper, PyObject *unused) {
    return pl_generator_close_method(wrapper->coroutine, NULL);
}

/* Tools that follow cr_await from one coroutine to the next find the wrapper there. */
static PyObject *wrapper_forward(Wrapper *wrapper, void *name) {
    return PyObject_GetAttrString(wrapper->coroutine, name);
}

#define FORWARDED(name) {name, (getter)wrapper_forward, NULL, NULL, name}

PyTypeObject pl_own_coroutine_wrapper_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "coroutine_wrapper",
    .tp_basicsize = sizeof(Wrapper),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = (destructor)wrapper_dealloc,
    .tp_traverse = (traverseproc)wrapper_traverse,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = (iternextfunc)wrapper_next,
    .tp_as_async = &(PyAsyncMethods){.am_send = wrapper_send_slot},
    .tp_methods = (PyMethodDef[]){
        {"send", PL_METHOD(wrapper_send), METH_O},
        {"throw", PL_METHOD(wrapper_throw), METH_FASTCALL},
        {"close", PL_METHOD(wrapper_close), METH_NOARGS},
        {NULL},
    },
    .tp_getset = (PyGetSetDef[]){
        FORWARDED("cr_await"), FORWARDED("cr_code"), FORWARDED("cr_frame"), FORWARDED("cr_running"), {NULL},
    },
};

static PyObject *generator_next(PyObject *self) {
    return pl_generator_step(_PyThreadState_GET(), (PlGenerator *)self, 1);
}

PyTypeObject pl_own_generator_type = {
    PyVarObject_HEAD_INIT(&pl_own_metatype, 0)
    .tp_name = "generator",
    COMMON_SLOTS,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = generator_next,
    .tp_as_async = &(PyAsyncMethods){.am_send = pl_generator_send_slot},
    .tp_methods = (PyMethodDef[]){RESUMING_METHODS, {NULL}},
    .tp_getset = (PyGetSetDef[]){
        COMMON_PROPERTIES("gi", PyGen_Type),
        {"gi_running", (getter)get_running},
        {"gi_suspended", (getter)get_suspended},
        {"gi_yieldfrom", (getter)get_delegate},
        STATE_PROPERTY("gi_state", "GEN")
        {NULL},
    },
};

static PyObject *coroutine_await(PyObject *self) { return pl_check_not_awaited(self) < 0 ? NULL : wrap(self, NULL); }

/* A marked generator may `yield from` a coroutine, which the interpreter takes for any other iterable. */
static PyObject *coroutine_iter(PyObject *self) {
    PyFrameObject *caller = PyEval_GetFrame();
    if (caller != NULL && (pl_interpreter_code(caller->f_frame)->co_flags & CO_ITERABLE_COROUTINE))
        return wrap(self, NULL);
    return PyErr_Format(PyExc_TypeError, "'coroutine' object is not iterable");
}

PyTypeObject pl_own_coroutine_type = {
    PyVarObject_HEAD_INIT(&pl_own_metatype, 0)
    .tp_name = "coroutine",
    COMMON_SLOTS,
    .tp_iter = coroutine_iter,
    .tp_as_async = &(PyAsyncMethods){.am_await = coroutine_await, .am_send = pl_generator_send_slot},
    .tp_methods = (PyMethodDef[]){RESUMING_METHODS, {"__await__", wrap, METH_NOARGS | METH_COEXIST}, {NULL}},
    .tp_getset = (PyGetSetDef[]){
        COMMON_PROPERTIES("cr", PyCoro_Type),
        {"cr_running", (getter)get_running},
        {"cr_suspended", (getter)get_suspended},
        {"cr_await", (getter)get_delegate},
        {"cr_origin", (getter)get_origin},
        STATE_PROPERTY("cr_state", "CORO")
        {NULL},
    },
};

PyTypeObject pl_own_async_generator_type = {
    PyVarObject_HEAD_INIT(&pl_own_metatype, 0)
    .tp_name = "async_generator",
    COMMON_SLOTS,
    .tp_as_async = &(PyAsyncMethods){.am_aiter = PyObject_SelfIter, .am_anext = pl_async_generator_anext},
    .tp_methods = (PyMethodDef[]){
        {"asend", pl_async_generator_asend, METH_O},
        {"athrow", PL_METHOD(pl_async_generator_athrow), METH_FASTCALL},
        {"aclose", pl_async_generator_aclose, METH_NOARGS},
        {NULL},
    },
    .tp_getset = (PyGetSetDef[]){
        COMMON_PROPERTIES("ag", PyAsyncGen_Type),
        {"ag_running", (getter)get_running_async},
        {"ag_await", (getter)get_delegate},
#if PY_MINOR_VERSION >= 12
        {"ag_suspended", (getter)get_suspended},
#endif
        STATE_PROPERTY("ag_state", "AGEN")
        {NULL},
    },
};
