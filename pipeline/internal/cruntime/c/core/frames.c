/* Running a call in a frame, and what is left of the frame afterwards. */
#include "core/private.h"

void pl_store(PlFrame *fr, Py_ssize_t slot, PyObject *value) {
    PyObject *old = PL_SLOT(fr, slot);
    PL_SET_SLOT(fr, slot, value);
    pl_xrelease(old);
}

PL_FAST void release_slots(PlFrame *fr, int first, int end) {
    if (PL_RELEASES_BACKWARDS) {
        for (int i = end; i-- > first;) pl_xrelease(PL_SLOT(fr, i));
    } else {
        for (int i = first; i < end; i++) pl_xrelease(PL_SLOT(fr, i));
    }
}

PL_FAST void release_named(PlFrame *fr, PlCode *code) { release_slots(fr, 0, code->named_count - code->free_count); }
PL_FAST void release_hidden(PlFrame *fr, PlCode *code) { release_slots(fr, code->named_count, code->slot_count); }

/* Moves the frame into its frame object, which has room for the named slots
   and, unlike the frame, owns all that it refers to. */
static void hand_over(PlFrame *fr, PlCode *code, PyFrameObject *object) {
    if (fr->base.previous != NULL) {
        int is_unwinding = PyErr_Occurred() != NULL;
        object->f_back = PyFrame_GetBack(object);
        if (object->f_back == NULL && !is_unwinding) PyErr_Clear();
    }
    _PyInterpreterFrame *kept = (_PyInterpreterFrame *)object->_f_frame_data;
    memcpy(kept, &fr->base, offsetof(_PyInterpreterFrame, localsplus));
    pl_interpreter_frame_init(kept, Py_NewRef(pl_interpreter_function(&fr->base)),
                              (PyCodeObject *)Py_NewRef(pl_interpreter_code(&fr->base)), code->named_count);
    kept->owner = FRAME_OWNED_BY_FRAME_OBJECT;
    kept->previous = NULL;
    kept->frame_obj = NULL;
    PlSlot *slots = (PlSlot *)((char *)kept + offsetof(_PyInterpreterFrame, localsplus));
    for (int i = 0; i < code->named_count; i++) {
        PyObject *value = PL_SLOT(fr, i);
        if (i >= code->named_count - code->free_count) Py_INCREF(value);
        slots[i] = pl_to_interpreter_slot(value);
    }
    object->f_frame = kept;
    if (!pl_gc_is_tracked(object)) pl_gc_track(object);
}

PL_APART static void release_observed(PlFrame *fr, PlCode *code) {
    PyFrameObject *object = fr->base.frame_obj;
    /* Even an object that is about to die gets the frame, since the trashcan may put its death off. */
    if (object != NULL) {
        if (Py_REFCNT(object) == 1) fr->base.previous = NULL;
        hand_over(fr, code, object);
        release_hidden(fr, code);
        Py_DECREF(object);
    } else {
        release_hidden(fr, code);
        release_named(fr, code);
        Py_DECREF(fr->base.f_locals);
    }
}

PL_FAST void release(PlFrame *fr, PlCode *code) {
    if (pl_unlikely(pl_frame_is_observed(fr))) {
        release_observed(fr, code);
    } else {
        release_hidden(fr, code);
        release_named(fr, code);
    }
}

void pl_frame_release(PlFrame *fr, PlCode *code) { release(fr, code); }

void pl_frame_leave(PyThreadState *ts, PlFrame *fr) {
    pl_frame_pop(ts, fr);
    release(fr, pl_frame_function(fr)->code);
}

void pl_scope_leave(PyThreadState *ts, PlFrame *inner) {
    pl_frame_pop(ts, inner);
    if (pl_unlikely(pl_frame_is_observed(inner))) return release_observed(inner, &(PlCode){.named_count = inner->point});
    release_slots(inner, 0, inner->point);
}

PL_FAST PyObject *run(PyThreadState *ts, PlFunction *fn, PyObject **args, PyObject *namespace) {
    PlCode *code = fn->code;
    PL_FRAME(fr, ts, code->slot_count + code->word_count);
    pl_frame_fill(fr, fn, code, args);
    fr->base.f_locals = Py_XNewRef(namespace);
    pl_frame_push(ts, fr);
    PyObject *result = NULL;
    /* Recursion needs no loop to run for ever. */
    if (pl_likely(pl_poll(ts) == 0)) {
        result = code->body(ts, fr, NULL);
    } else {
        pl_traceback(ts);
    }
    pl_frame_pop(ts, fr);
    release(fr, code);
    return result;
}

PyObject *pl_run(PyThreadState *ts, PlFunction *fn, PyObject **args) {
    if (!pl_can_enter(ts, fn, fn->code->slot_count + fn->code->word_count)) return pl_enter_otherwise(ts, fn, args);
    return run(ts, fn, args, NULL);
}

PyObject *pl_run_module(PyThreadState *ts, PlFunction *fn, PyObject **no_args) { return run(ts, fn, no_args, fn->base.func_globals); }
