/* Leads from a frame object to its compiled generator.

   CPython would find a generator at a fixed distance from a frame that is marked
   as a generator's, and take it for one of its own. So these frames are not marked,
   and the two members of the frame type that look for a generator are wrapped. */
#include "pleach.h"
#include "runtime_private.h"

static PlGenerator *generator_of(PyObject *object) {
    _PyInterpreterFrame *frame = ((PyFrameObject *)object)->f_frame;
    PlCode *code = frame->owner == FRAME_OWNED_BY_THREAD ? pl_code_behind(pl_interpreter_code(frame)) : NULL;
    if (code == NULL || code->body == NULL || !(code->flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR))) return NULL;
    return (PlGenerator *)((char *)frame - offsetof(PlGenerator, frame.base));
}

static PyCFunction original_clear;

static PyObject *clear(PyObject *frame, PyObject *unused) {
    PlGenerator *gen = generator_of(frame);
    if (gen == NULL || gen->state >= PL_RUNNING) return original_clear(frame, unused);
    if (PY_MINOR_VERSION >= 13 && gen->state != PL_CREATED)
        return PyErr_Format(PyExc_RuntimeError, "cannot clear a suspended frame");
    Py_INCREF(gen);
    pl_generator_finalize((PyObject *)gen);
    Py_DECREF(gen);
    Py_RETURN_NONE;
}

static getter original_get_generator;

static PyObject *get_generator(PyObject *frame, void *closure) {
    PlGenerator *gen = generator_of(frame);
    return gen != NULL && gen->state != PL_DONE ? Py_NewRef(gen) : original_get_generator(frame, closure);
}

void pl_adapt_frame_type(void) {
    for (PyMethodDef *method = PyFrame_Type.tp_methods; method->ml_name != NULL; method++) {
        if (strcmp(method->ml_name, "clear") != 0) continue;
        original_clear = method->ml_meth;
        method->ml_meth = clear;
    }
    for (PyGetSetDef *property = PyFrame_Type.tp_getset; property->name != NULL; property++) {
        if (strcmp(property->name, "f_generator") != 0) continue;
        original_get_generator = property->get;
        property->get = get_generator;
    }
}
