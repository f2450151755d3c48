/* Frames and thread state in CPython 3.11. Each version_3XX.h gives the same names. */
#include "cpython/version_plain_slots.h"

#define PL_CURRENT_FRAME(ts) ((ts)->cframe->current_frame)
#define PL_DEPTH_LEFT(ts) ((ts)->recursion_remaining)
#define PL_INSTRUCTION(frame) ((frame)->prev_instr)

/* The count of cache entries that follow a RESUME instruction. */
#define PL_RESUME_CACHES 0

/* Where the frame of a generator that has not started points. A version may leave it undefined. */
#define PL_NEW_GENERATOR_INSTRUCTION 0

PL_FAST int pl_must_poll(PyThreadState *ts) { return _Py_atomic_load_relaxed(&ts->interp->ceval.eval_breaker); }

/* Withdraws the request that PyThreadState_SetAsyncExc made. */
PL_FAST void pl_acknowledge_async_exception(PyThreadState *ts) { ts->interp->ceval.pending.async_exc = 0; }

PL_FAST PyCodeObject *pl_interpreter_code(_PyInterpreterFrame *frame) { return frame->f_code; }
PL_FAST PyObject *pl_interpreter_function(_PyInterpreterFrame *frame) { return (PyObject *)frame->f_func; }

/* Sets the fields that differ between versions. It takes no references. */
PL_FAST void pl_interpreter_frame_init(_PyInterpreterFrame *frame, PyObject *function, PyCodeObject *code, int slots) {
    frame->f_func = (PyFunctionObject *)function;
    frame->f_code = code;
    pl_set_top_and_owner(frame, slots);
}
