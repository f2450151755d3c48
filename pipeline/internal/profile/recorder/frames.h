/* The interpreter's frames. The recorder is compiled for the very interpreter that loads it,
   so it may take their layout from that one's internal headers. */
#define Py_BUILD_CORE 1
#if PY_MINOR_VERSION >= 14
#include "internal/pycore_interpframe_structs.h"
#endif
#include "internal/pycore_frame.h"
#undef Py_BUILD_CORE

typedef struct _PyInterpreterFrame Frame;

static Frame *current_frame(void) {
#if PY_MINOR_VERSION >= 13
    return PyThreadState_Get()->current_frame;
#else
    return PyThreadState_Get()->cframe->current_frame;
#endif
}

#if PY_MINOR_VERSION >= 14
/* The low bits of a reference say whether it is counted, or is a small integer and no object. */
static PyObject *object_of(_PyStackRef reference) { return reference.bits & 2 ? NULL : (PyObject *)(reference.bits & ~(uintptr_t)1); }
#else
static PyObject *object_of(PyObject *reference) { return reference; }
#endif

/* The variables come first, and then the stack of operands. It may be NULL. */
static PyObject *slot_of(Frame *frame, int slot) { return object_of(frame->localsplus[slot]); }

static PyCodeObject *code_of(Frame *frame) {
#if PY_MINOR_VERSION >= 13
    return (PyCodeObject *)object_of(frame->f_executable);
#else
    return frame->f_code;
#endif
}

/* NULL once the generator has finished. */
static Frame *frame_of_generator(PyObject *object) {
    PyGenObject *generator = (PyGenObject *)object;
    return generator->gi_frame_state > FRAME_EXECUTING ? NULL : (Frame *)&generator->gi_iframe;
}
