/* What CPython 3.14 and 3.15 share: a slot is a pointer whose low bit says that
   it need not be counted, and the top of the stack is an address. */
#include "internal/pycore_ceval.h"
#include "internal/pycore_interpframe.h"
#include "internal/pycore_stackref.h"

#define PL_CURRENT_FRAME(ts) ((ts)->current_frame)
#define PL_DEPTH_LEFT(ts) ((ts)->py_recursion_remaining)
#define PL_INSTRUCTION(frame) ((frame)->instr_ptr)
#define PL_RELEASES_BACKWARDS 1

typedef uintptr_t PlSlot;

/* Compiled code counts every reference, so it sets the bit only for null. The
   interpreter also sets it when it writes an immortal object through f_locals. */
#define pl_from_slot(slot) ((PyObject *)((slot) & ~(uintptr_t)Py_TAG_REFCNT))
PL_FAST PlSlot pl_to_slot(PyObject *value) { return value == NULL ? PyStackRef_NULL_BITS : (uintptr_t)value; }

PL_FAST PlSlot pl_to_interpreter_slot(PyObject *value) {
    return value == NULL ? PyStackRef_NULL_BITS : PyStackRef_FromPyObjectSteal(value).bits;
}

PL_FAST int pl_must_poll(PyThreadState *ts) {
    return (__atomic_load_n(&ts->eval_breaker, __ATOMIC_RELAXED) & _PY_EVAL_EVENTS_MASK) != 0;
}

PL_FAST uint64_t pl_monitoring_version(PyThreadState *ts) {
    return __atomic_load_n(&ts->eval_breaker, __ATOMIC_RELAXED) >> _PY_EVAL_EVENTS_BITS;
}

PL_FAST PyCodeObject *pl_interpreter_code(_PyInterpreterFrame *frame) {
    return (PyCodeObject *)pl_from_slot(frame->f_executable.bits);
}

PL_FAST PyObject *pl_interpreter_function(_PyInterpreterFrame *frame) { return pl_from_slot(frame->f_funcobj.bits); }

/* Tells the interpreter, which checks the C stack too, that it has grown. */
PL_FAST void pl_lower_stack_limits(PyThreadState *ts, size_t growth) {
    ((_PyThreadStateImpl *)ts)->c_stack_soft_limit -= growth;
    ((_PyThreadStateImpl *)ts)->c_stack_hard_limit -= growth;
}

_Static_assert(FRAME_OWNED_BY_THREAD == 0 &&
                   offsetof(_PyInterpreterFrame, localsplus) == offsetof(_PyInterpreterFrame, return_offset) + 8,
               "the small fields of a frame fill one word, which starts as zero");

PL_FAST void pl_interpreter_frame_init(_PyInterpreterFrame *frame, PyObject *function, PyCodeObject *code, int slots) {
    frame->f_funcobj.bits = (uintptr_t)function;
    frame->f_executable.bits = (uintptr_t)code;
    frame->stackpointer = (_PyStackRef *)((char *)frame + offsetof(_PyInterpreterFrame, localsplus)) + slots;
    __builtin_memset((char *)frame + offsetof(_PyInterpreterFrame, return_offset), 0, 8);
}
