/* Frames and thread state in CPython 3.13; see version_311.h. */
#include "internal/pycore_ceval.h"
#include "cpython/version_plain_slots.h"

#define PL_CURRENT_FRAME(ts) ((ts)->current_frame)
#define PL_DEPTH_LEFT(ts) ((ts)->py_recursion_remaining)
#define PL_INSTRUCTION(frame) ((frame)->instr_ptr)
#define PL_RESUME_CACHES 0
#define PL_NEW_GENERATOR_INSTRUCTION 1

PL_FAST int pl_must_poll(PyThreadState *ts) {
    return (__atomic_load_n(&ts->eval_breaker, __ATOMIC_RELAXED) & _PY_EVAL_EVENTS_MASK) != 0;
}

PL_FAST uint64_t pl_monitoring_version(PyThreadState *ts) {
    return __atomic_load_n(&ts->eval_breaker, __ATOMIC_RELAXED) >> _PY_EVAL_EVENTS_BITS;
}

PL_FAST PyCodeObject *pl_interpreter_code(_PyInterpreterFrame *frame) { return (PyCodeObject *)frame->f_executable; }
PL_FAST PyObject *pl_interpreter_function(_PyInterpreterFrame *frame) { return frame->f_funcobj; }

PL_FAST void pl_interpreter_frame_init(_PyInterpreterFrame *frame, PyObject *function, PyCodeObject *code, int slots) {
    frame->f_funcobj = function;
    frame->f_executable = (PyObject *)code;
    pl_set_top_and_owner(frame, slots);
}
