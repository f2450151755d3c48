/* Leads from a frame object to its compiled generator.

   CPython would find a generator at a fixed distance from a frame that is marked as a
   generator's, and take it for one of its own. So these frames are not marked, and to
   CPython they seem to be running. Compiled callers of frame.clear() know better. */
#include "objects/private.h"

static PlGenerator *generator_of(PyObject *object) {
    _PyInterpreterFrame *frame = ((PyFrameObject *)object)->f_frame;
    PlFunction *fn = (PlFunction *)pl_interpreter_function(frame);
    if (frame->owner != FRAME_OWNED_BY_THREAD || fn == NULL || !pl_has_native_code((PyObject *)fn)) return NULL;
    if (fn->frame_code != pl_interpreter_code(frame) || !(fn->code->flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR))) return NULL;
    return (PlGenerator *)((char *)frame - offsetof(PlGenerator, frame.base));
}

static PyObject *clear(PyObject *frame, PyObject **args, Py_ssize_t count) {
    PlGenerator *gen = count == 0 ? generator_of(frame) : NULL;
    if (gen == NULL || gen->state >= PL_RUNNING) return PL_DECLINED;
    if (PY_MINOR_VERSION >= 13 && gen->state != PL_CREATED)
        return PyErr_Format(PyExc_RuntimeError, "cannot clear a suspended frame");
    Py_INCREF(gen);
    pl_generator_finalize((PyObject *)gen);
    Py_DECREF(gen);
    Py_RETURN_NONE;
}

const PlNamedShortcut pl_frame_shortcuts[] = {{"clear", clear}, {NULL, NULL}};
