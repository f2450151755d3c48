/* Frames and thread state in CPython 3.12; see version_311.h. */
#include "cpython/version_plain_slots.h"

#define PL_CURRENT_FRAME(ts) ((ts)->cframe->current_frame)
#define PL_DEPTH_LEFT(ts) ((ts)->py_recursion_remaining)
#define PL_INSTRUCTION(frame) ((frame)->prev_instr)
#define PL_RESUME_CACHES 0
#define PL_NEW_GENERATOR_INSTRUCTION 0

PL_FAST int pl_must_poll(PyThreadState *ts) { return _Py_atomic_load_relaxed(&ts->interp->ceval.eval_breaker); }
PL_FAST void pl_acknowledge_async_exception(PyThreadState *ts) { ts->interp->ceval.pending.async_exc = 0; }

/* A number that changes whenever the events that are monitored everywhere do. */
PL_FAST uint64_t pl_monitoring_version(PyThreadState *ts) { return ts->interp->monitoring_version; }

PL_FAST PyCodeObject *pl_interpreter_code(_PyInterpreterFrame *frame) { return frame->f_code; }
PL_FAST PyObject *pl_interpreter_function(_PyInterpreterFrame *frame) { return frame->f_funcobj; }

PL_FAST void pl_interpreter_frame_init(_PyInterpreterFrame *frame, PyObject *function, PyCodeObject *code, int slots) {
    frame->f_funcobj = function;
    frame->f_code = code;
    pl_set_top_and_owner(frame, slots);
}

/* From the _typing module, which has no header. */
typedef struct {
    PyObject_HEAD
    PyObject *name, *type_params, *compute_value, *value, *module;
} PlTypeAliasLayout;
