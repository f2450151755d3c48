/* Frames, and the checks that are made on entering one.

   A frame borrows its function and the cells of its free variables. It owns
   what is in its other slots. */

typedef union {
    int64_t i;
    double f;
    PyObject *o;
    void *p;
} PlWord;

struct PlFrame {
    int point; /* where the body goes on */
#if PL_FRAMES_NEED_REAL_FUNCTION
    PlFunction *function;
#endif
    _PyInterpreterFrame base; /* the slots run on from its end, and then the words */
};

/* The point of a generator that has returned or failed. */
#define PL_FINISHED (-1)

#define PL_FRAME_WORDS(slots, words) (sizeof(PlFrame) / sizeof(PlWord) + (slots) + (words))

/* Declares `PlFrame *name`, with its storage on the C stack. */
#define PL_FRAME(name, slots, words)                    \
    PlWord name##_storage[PL_FRAME_WORDS(slots, words)]; \
    PlFrame *const name = (PlFrame *)name##_storage

/* Macros, as inlining a function at each use of a local would take a fifth of the compiler's time. */
#define pl_slots(fr) ((PlSlot *)((char *)(fr) + offsetof(PlFrame, base.localsplus)))

#define PL_SLOT(fr, i) pl_from_slot(pl_slots(fr)[i])
#define PL_SET_SLOT(fr, i, value) (pl_slots(fr)[i] = pl_to_slot(value))
#define PL_WORDS(fr, slot_count) ((PlWord *)(pl_slots(fr) + (slot_count)))

/* Takes the value, which may be null, and then releases what the slot held. */
void pl_store(PlFrame *fr, Py_ssize_t slot, PyObject *value);

PL_FAST PyObject *pl_frame_globals(PlFrame *fr) { return fr->base.f_globals; }
PL_FAST PyObject *pl_frame_builtins(PlFrame *fr) { return fr->base.f_builtins; }
PL_FAST PyObject *pl_frame_namespace(PlFrame *fr) { return fr->base.f_locals; }

PL_FAST PlFunction *pl_frame_function(PlFrame *fr) {
#if PL_FRAMES_NEED_REAL_FUNCTION
    return fr->function;
#else
    return (PlFunction *)pl_interpreter_function(&fr->base);
#endif
}

/* A position is an instruction of the code object, whose line table has its span of source. */
typedef _Py_CODEUNIT *PlPosition;

/* The positions come after a RESUME and one more instruction; see code.c. */
PL_FAST PlPosition pl_code_positions(PyCodeObject *code) {
    return (PlPosition)code->co_code_adaptive + code->_co_firsttraceable + PL_RESUME_CACHES + 2;
}

PL_FAST PlPosition pl_positions(PlFrame *fr) { return pl_code_positions(pl_interpreter_code(&fr->base)); }

#define PL_AT(fr, positions, k) (PL_INSTRUCTION(&(fr)->base) = (positions) + (k))

/* The C stack is known to be safe for PL_STACK_WINDOW bytes from this address
   up. Leaving the window, as a switch of threads does too, moves it. */
extern uintptr_t pl_stack_window;
#define PL_STACK_WINDOW 32768

/* Whether pl_check_depth must be asked before one more frame is linked. */
PL_FAST int pl_may_be_too_deep(PyThreadState *ts) {
    return pl_unlikely(PL_DEPTH_LEFT(ts) <= 0) ||
           pl_unlikely((uintptr_t)__builtin_dwarf_cfa() - pl_stack_window >= PL_STACK_WINDOW);
}

/* Raises RecursionError at the recursion limit, or near the end of the C stack. */
int pl_check_depth(PyThreadState *ts);

/* Serves signals, waiting threads and the collector. */
int pl_serve_requests(PyThreadState *ts);

PL_FAST int pl_poll(PyThreadState *ts) { return pl_unlikely(pl_must_poll(ts)) ? pl_serve_requests(ts) : 0; }

PL_FAST void pl_frame_push(PyThreadState *ts, PlFrame *fr) {
    fr->base.previous = PL_CURRENT_FRAME(ts);
    PL_CURRENT_FRAME(ts) = &fr->base;
    PL_DEPTH_LEFT(ts)--;
}

PL_FAST void pl_frame_pop(PyThreadState *ts, PlFrame *fr) {
    PL_CURRENT_FRAME(ts) = fr->base.previous;
    PL_DEPTH_LEFT(ts)++;
}

/* Fills in all of a frame but its point, its slots and its link. */
PL_FAST void pl_frame_describe(PlFrame *fr, PlFunction *fn, PyCodeObject *code, int named_count) {
    PyObject *globals = fn->globals, *builtins = fn->builtins;
    PL_AT(fr, pl_code_positions(code), -1);
#if PL_FRAMES_NEED_REAL_FUNCTION
    fr->function = fn;
    pl_interpreter_frame_init(&fr->base, fn->stand_in, code, named_count);
#else
    pl_interpreter_frame_init(&fr->base, (PyObject *)fn, code, named_count);
#endif
    fr->base.f_globals = globals;
    fr->base.f_builtins = builtins;
    fr->base.f_locals = NULL;
    fr->base.frame_obj = NULL;
}

/* Fills in and links a frame whose counts are constants, leaving its point to
   the caller. It takes the arguments, which may be null, even when it fails. */
PL_FAST int pl_frame_enter(PyThreadState *ts, PlFrame *fr, PlFunction *fn, PyObject **args, int param_count,
                           int named_count, int free_count, int slot_count) {
    if (pl_may_be_too_deep(ts) && pl_check_depth(ts) < 0) {
#pragma GCC unroll 16
        for (int i = 0; i < param_count; i++) pl_xdrop(args[i]);
        return -1;
    }
    int first_free = named_count - free_count;
#pragma GCC unroll 16
    for (int i = 0; i < param_count; i++) PL_SET_SLOT(fr, i, args[i]);
#pragma GCC unroll 32
    for (int i = param_count; i < first_free; i++) PL_SET_SLOT(fr, i, NULL);
#pragma GCC unroll 16
    for (int i = 0; i < free_count; i++) PL_SET_SLOT(fr, first_free + i, fn->closure[i]);
#pragma GCC unroll 32
    for (int i = named_count; i < slot_count; i++) PL_SET_SLOT(fr, i, NULL);
    pl_frame_describe(fr, fn, fn->code_object, named_count);
    pl_frame_push(ts, fr);
    return 0;
}

/* Whether anything has asked for the frame's object or its locals. */
PL_FAST int pl_frame_is_observed(PlFrame *fr) {
    return ((uintptr_t)fr->base.frame_obj | (uintptr_t)fr->base.f_locals) != 0;
}

/* Unlinks a frame and releases its slots, or hands them to a frame object that outlives it. */
void pl_frame_leave(PyThreadState *ts, PlFrame *fr);

/* Unlinks a frame and leaves its slots to the caller, or gives 0 if it needs pl_frame_leave. */
PL_FAST int pl_frame_unlink(PyThreadState *ts, PlFrame *fr) {
    if (pl_unlikely(pl_frame_is_observed(fr))) return 0;
    pl_frame_pop(ts, fr);
    return 1;
}

/* An inline scope has a frame without slots, for tracebacks and callees to see. */
PL_FAST void pl_scope_enter(PyThreadState *ts, PlFrame *outer, PlFrame *inner, PlCode *code) {
    pl_frame_describe(inner, pl_frame_function(outer), code->object, 0);
    pl_frame_push(ts, inner);
}

void pl_scope_leave_observed(PyThreadState *ts, PlFrame *inner);

PL_FAST void pl_scope_leave(PyThreadState *ts, PlFrame *inner) {
    if (!pl_frame_unlink(ts, inner)) pl_scope_leave_observed(ts, inner);
}
