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
    int point; /* where the body goes on; an inline scope keeps its count of slots here */
    _PyInterpreterFrame base; /* the slots run on from its end, and then the words */
};

/* The point of a generator that has returned or failed. */
#define PL_FINISHED (-1)

/* The room for a frame without slots, as cgen counts it. */
#define PL_FRAME_HEADER 12
_Static_assert(offsetof(PlFrame, base.localsplus) <= PL_FRAME_HEADER * sizeof(PlWord), "cgen leaves too little room for a frame");

typedef struct {
    PyThreadState *ts;
    PyObject **top;
} PlStackMark;

PL_FAST void pl_give_back_stack(PlStackMark *mark) { mark->ts->datastack_top = mark->top; }

/* Declares `PlFrame *name`, with so many slots and words, until the end of the C block. It lies
   on the thread's data stack, which unlike the C stack stays in place while a greenlet is suspended. */
#define PL_FRAME(name, ts, size)                                                                    \
    __attribute__((cleanup(pl_give_back_stack))) PlStackMark name##_mark = {ts, (ts)->datastack_top}; \
    PlFrame *const name = (PlFrame *)name##_mark.top;                                               \
    (ts)->datastack_top = name##_mark.top + PL_FRAME_HEADER + (size)

/* Macros, as inlining a function at each use of a local would take a fifth of the compiler's time. */
#define pl_slots(fr) ((PlSlot *)((char *)(fr) + offsetof(PlFrame, base.localsplus)))

#define PL_SLOT(fr, i) pl_from_slot(pl_slots(fr)[i])
#define PL_SET_SLOT(fr, i, value) (pl_slots(fr)[i] = pl_to_slot(value))
#define PL_WORDS(fr, slot_count) ((PlWord *)(pl_slots(fr) + (slot_count)))

/* Two words that one instruction moves. */
typedef uintptr_t PlWordPair __attribute__((vector_size(2 * sizeof(uintptr_t)), aligned(sizeof(uintptr_t))));

/* Empties a run of new slots, whose bounds are constants. */
PL_FAST void pl_clear_slots(PlFrame *fr, int first, int end) {
    union {
        PlSlot slot;
        uintptr_t bits;
    } empty = {pl_to_slot(NULL)};
#pragma GCC unroll 16
    for (int i = first; i + 1 < end; i += 2) *(PlWordPair *)(pl_slots(fr) + i) = (PlWordPair){empty.bits, empty.bits};
    if ((end - first) % 2 != 0) PL_SET_SLOT(fr, end - 1, NULL);
}

/* Takes the value, which may be null, and then releases what the slot held. */
void pl_store(PlFrame *fr, Py_ssize_t slot, PyObject *value);

PL_FAST PyObject *pl_frame_globals(PlFrame *fr) { return fr->base.f_globals; }
PL_FAST PyObject *pl_frame_builtins(PlFrame *fr) { return fr->base.f_builtins; }
PL_FAST PyObject *pl_frame_namespace(PlFrame *fr) { return fr->base.f_locals; }

PL_FAST PlFunction *pl_frame_function(PlFrame *fr) { return (PlFunction *)pl_interpreter_function(&fr->base); }

/* A position is an instruction of the code object, whose line table has its span of source. */
typedef _Py_CODEUNIT *PlPosition;

PL_FAST PlPosition pl_code_positions(PyCodeObject *code) { return (PlPosition)code->co_code_adaptive; }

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

/* Raises RecursionError at the recursion limit, or at the end of the C stack. It is for
   generators, which cannot turn to their bytecode once they have been made. */
int pl_check_depth(PyThreadState *ts);

/* Whether a tracer, a profiler or a debugger would miss a call if it ran natively. */
#if PY_MINOR_VERSION == 11
PL_FAST int pl_may_be_observed(PyThreadState *ts, PyCodeObject *code) { return pl_unlikely(ts->cframe->use_tracing); }
#define pl_is_observed pl_may_be_observed
#else
/* The version of the interpreter's monitoring at which it was last found to be off. */
extern uint64_t pl_quiet_version;

PL_FAST int pl_may_be_observed(PyThreadState *ts, PyCodeObject *code) {
    return pl_unlikely((pl_monitoring_version(ts) ^ pl_quiet_version) | (uintptr_t)code->_co_monitoring);
}

int pl_has_monitors(PyThreadState *ts, PyCodeObject *code);

PL_FAST int pl_is_observed(PyThreadState *ts, PyCodeObject *code) { return pl_may_be_observed(ts, code) && pl_has_monitors(ts, code); }
#endif

PL_FAST int pl_lacks_room(PyThreadState *ts, Py_ssize_t size) {
    return pl_unlikely((char *)ts->datastack_limit - (char *)ts->datastack_top <= (PL_FRAME_HEADER + size) * (Py_ssize_t)sizeof(PlWord));
}

int pl_can_enter_after_all(PyThreadState *ts, PlFunction *fn, Py_ssize_t size);

/* Whether a call can start natively, with a frame of so many slots and words. */
PL_FAST int pl_can_enter(PyThreadState *ts, PlFunction *fn, Py_ssize_t size) {
    if (pl_may_be_too_deep(ts) || pl_lacks_room(ts, size) || pl_may_be_observed(ts, fn->code_object)) return pl_can_enter_after_all(ts, fn, size);
    return 1;
}

/* Makes such a call if it cannot. It takes the bound arguments, of which one may be null after a failure. */
PyObject *pl_enter_otherwise(PyThreadState *ts, PlFunction *fn, PyObject **args);

/* Releases them instead, and gives null. */
PyObject *pl_discard_arguments(PlFunction *fn, PyObject **args);

/* Serves signals, waiting threads and the collector. */
int pl_serve_requests(PyThreadState *ts);

PL_FAST int pl_poll(PyThreadState *ts) { return pl_unlikely(pl_must_poll(ts)) ? pl_serve_requests(ts) : 0; }

PL_FAST void pl_frame_push(PyThreadState *ts, PlFrame *fr) {
    _PyInterpreterFrame **current = &PL_CURRENT_FRAME(ts);
    fr->base.previous = *current;
    *current = &fr->base;
    PL_DEPTH_LEFT(ts)--;
}

PL_FAST void pl_frame_pop(PyThreadState *ts, PlFrame *fr) {
    PL_CURRENT_FRAME(ts) = fr->base.previous;
    PL_DEPTH_LEFT(ts)++;
}

/* Fills in all of a frame but its point, its slots and its link. */
PL_FAST void pl_frame_describe(PlFrame *fr, PlFunction *fn, PyCodeObject *code, int named_count) {
    _Static_assert(offsetof(PyFunctionObject, func_builtins) - offsetof(PyFunctionObject, func_globals) == sizeof(PyObject *), "they are read as a pair");
    _Static_assert(offsetof(_PyInterpreterFrame, f_builtins) - offsetof(_PyInterpreterFrame, f_globals) == sizeof(PyObject *), "they are written as a pair");
    PlWordPair namespaces = *(PlWordPair *)&fn->base.func_globals;
    PL_AT(fr, pl_code_positions(code), code->_co_firsttraceable);
    pl_interpreter_frame_init(&fr->base, (PyObject *)fn, code, named_count);
    *(PlWordPair *)&fr->base.f_globals = namespaces;
    fr->base.f_locals = NULL;
    fr->base.frame_obj = NULL;
}

/* Fills in and links a frame whose counts are constants, leaving its point to
   the caller. It takes the arguments. */
PL_FAST void pl_frame_enter(PyThreadState *ts, PlFrame *fr, PlFunction *fn, PyObject **args, int param_count,
                            int named_count, int free_count, int slot_count) {
    int first_free = named_count - free_count;
#pragma GCC unroll 16
    for (int i = 0; i < param_count; i++) PL_SET_SLOT(fr, i, args[i]);
    pl_clear_slots(fr, param_count, first_free);
#pragma GCC unroll 16
    for (int i = 0; i < free_count; i++) PL_SET_SLOT(fr, first_free + i, pl_closure(fn)[i]);
    pl_clear_slots(fr, named_count, slot_count);
    pl_frame_describe(fr, fn, fn->frame_code, named_count);
    pl_frame_push(ts, fr);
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

/* An inline scope has a frame for tracebacks and callees to see, which owns a copy of each of its variables. */
PL_FAST void pl_scope_enter(PyThreadState *ts, PlFrame *outer, PlFrame *inner, PlCode *code, int count) {
    inner->point = count;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) PL_SET_SLOT(inner, i, NULL);
    pl_frame_describe(inner, pl_frame_function(outer), code->frame_code, count);
    pl_frame_push(ts, inner);
}

/* Borrows the value, which may be null. */
PL_FAST void pl_scope_show(PlFrame *inner, int slot, PyObject *value) {
    PyObject *old = PL_SLOT(inner, slot);
    pl_xretain(value);
    PL_SET_SLOT(inner, slot, value);
    pl_xrelease(old);
}

void pl_scope_leave(PyThreadState *ts, PlFrame *inner);
