/* What CPython 3.11 to 3.13 share: a slot is a pointer, and the top of the stack is a count. */

typedef PyObject *PlSlot;

/* Whether the locals of a call that ends are released from the last to the first. */
#define PL_RELEASES_BACKWARDS 0

#define pl_from_slot(slot) ((PyObject *)(slot))
#define pl_to_slot(value) (value)

/* A slot that the interpreter itself will release. */
PL_FAST PlSlot pl_to_interpreter_slot(PyObject *value) { return value; }

/* These versions count calls, and know nothing of the C stack. */
PL_FAST void pl_lower_stack_limits(PyThreadState *ts, size_t growth) {}

_Static_assert(FRAME_OWNED_BY_THREAD == 0 &&
                   offsetof(_PyInterpreterFrame, localsplus) == offsetof(_PyInterpreterFrame, stacktop) + 8,
               "the small fields of a frame fill one word, which is zero but for the top");

PL_FAST void pl_set_top_and_owner(_PyInterpreterFrame *frame, int slots) {
    uint64_t word = PY_BIG_ENDIAN ? (uint64_t)slots << 32 : (uint64_t)slots;
    __builtin_memcpy((char *)frame + offsetof(_PyInterpreterFrame, stacktop), &word, sizeof word);
}
