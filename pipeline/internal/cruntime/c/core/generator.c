/* Making, resuming, closing and freeing generators of all three kinds. */
#include "core/private.h"

PL_FAST PlPool *pool_for(Py_ssize_t words) {
    return words < PL_POOLED_GENERATORS ? &pl_shared->generators[words] : NULL;
}

static int is_async_generator(PlGenerator *gen) { return Py_TYPE(gen) == pl_shared->async_generator_type; }

static const char *kind_of(PlGenerator *gen) {
    return is_async_generator(gen) ? "async generator" : Py_TYPE(gen)->tp_name;
}

/* The callers of a new coroutine, for sys.set_coroutine_origin_tracking_depth. */
PL_RARE static PyObject *find_origin(int depth) {
    PyObject *origin = PyList_New(0);
    PyFrameObject *frame = (PyFrameObject *)Py_XNewRef(PyEval_GetFrame());
    while (origin != NULL && frame != NULL && depth-- > 0) {
        PyCodeObject *code = pl_interpreter_code(frame->f_frame);
        PyObject *entry = Py_BuildValue("OiO", code->co_filename, PyFrame_GetLineNumber(frame), code->co_name);
        if (entry == NULL || PyList_Append(origin, entry) < 0) Py_CLEAR(origin);
        Py_XDECREF(entry);
        Py_SETREF(frame, PyFrame_GetBack(frame));
    }
    Py_XDECREF(frame);
    if (origin != NULL) Py_SETREF(origin, PyList_AsTuple(origin));
    return origin;
}

PyObject *pl_make_generator(PyThreadState *ts, PlFunction *fn, PyObject **args) {
    PlCode *code = fn->code;
    if ((pl_may_be_too_deep(ts) || pl_may_be_observed(ts, fn->code_object)) && pl_must_interpret(ts, fn->code_object))
        return pl_enter_otherwise(ts, fn, args);
    PyTypeObject *type = code->flags & CO_GENERATOR   ? pl_generator_type
                         : code->flags & CO_COROUTINE ? pl_shared->coroutine_type
                                                      : pl_shared->async_generator_type;
    Py_ssize_t words = code->slot_count + code->word_count;
    PlGenerator *gen = pl_allocate(type, words, pool_for(words));
    if (pl_unlikely(gen == NULL)) {
        for (int i = 0; i < code->param_count; i++) pl_xdrop(args[i]);
        return NULL;
    }
    gen->state = PL_CREATED;
    gen->hooked = gen->closed = gen->running_async = 0;
    gen->body = code->body;
    gen->delegate = gen->origin_or_finalizer = gen->weak_references = NULL;
    gen->handled = (_PyErr_StackItem){NULL, NULL};
    gen->function = (PlFunction *)pl_retained((PyObject *)fn);
    pl_xretain(gen->closure = fn->base.func_closure);
    gen->code = code;
    gen->name = fn->base.func_name == code->object->co_name ? NULL : Py_NewRef(fn->base.func_name);
    gen->qualname = fn->base.func_qualname == code->object->co_qualname ? NULL : Py_NewRef(fn->base.func_qualname);
    pl_frame_fill(&gen->frame, fn, code, args);
    gen->frame.base.previous = NULL;
    pl_gc_track(gen);
    if ((code->flags & CO_COROUTINE) && pl_unlikely(ts->coroutine_origin_tracking_depth > 0)) {
        gen->origin_or_finalizer = find_origin(ts->coroutine_origin_tracking_depth);
        if (gen->origin_or_finalizer == NULL) Py_CLEAR(gen);
    }
    return (PyObject *)gen;
}

/* Ends a generator that is not linked. */
static void release_frame(PlGenerator *gen) {
    PlFunction *fn = gen->function;
    gen->state = PL_DONE;
    gen->function = NULL;
    pl_overwrite(&gen->delegate, NULL);
    pl_overwrite(&gen->handled.exc_value, NULL);
    pl_frame_release(&gen->frame, gen->code);
    pl_overwrite(&gen->closure, NULL);
    pl_release((PyObject *)fn);
}

/* An exception that means the end of an iteration may not leave a generator. */
PL_APART static void replace_stop(PlGenerator *gen) {
    if (PyErr_ExceptionMatches(PyExc_StopIteration)) {
        _PyErr_FormatFromCause(PyExc_RuntimeError, "%s raised StopIteration", kind_of(gen));
    } else if (is_async_generator(gen) && PyErr_ExceptionMatches(PyExc_StopAsyncIteration)) {
        _PyErr_FormatFromCause(PyExc_RuntimeError, "async generator raised StopAsyncIteration");
    }
}

void pl_replace_stop(PyThreadState *ts) {
    if (PyErr_ExceptionMatches(PyExc_StopIteration))
        _PyErr_FormatFromCause(PyExc_RuntimeError, "generator raised StopIteration");
}

PL_FAST PySendResult finish(PyThreadState *ts, PlGenerator *gen, PyObject *value, PyObject **result) {
    pl_generator_unlink(ts, gen, PL_RUNNING);
    if (value == NULL) replace_stop(gen);
    release_frame(gen);
    *result = value;
    return value != NULL ? PYGEN_RETURN : PYGEN_ERROR;
}

/* Whether an object is a compiled generator or coroutine. */
PL_FAST int is_compiled(PyObject *delegate) { return pl_is_generator(delegate) || pl_is_coroutine(delegate); }

/* A chain of compiled generators, each delegating to the next, is run by one
   loop, without recursion. `root` is the one that was resumed, and `gen` the
   innermost that is linked. Their frames lead from there back to the root. */

PL_FAST PlGenerator *outer_generator(PlGenerator *gen) {
    return (PlGenerator *)((char *)gen->frame.base.previous - offsetof(PlGenerator, frame.base));
}

PL_FAST void suspend_chain(PyThreadState *ts, PlGenerator *root, PlGenerator *gen, PlGeneratorState state) {
    int count = 0;
    for (; gen != root; count++) {
        PlGenerator *outer = outer_generator(gen);
        gen->frame.base.previous = NULL;
        gen->state = state;
        state = PL_DELEGATING;
        gen = outer;
    }
    PL_DEPTH_LEFT(ts) += count;
    pl_generator_unlink(ts, root, state);
}

/* Links the delegates of a linked generator for as far as they can take the value, and gives the last. */
PL_FAST PlGenerator *link_chain(PyThreadState *ts, PlGenerator *gen, PyObject *sent) {
    int depth_left = PL_DEPTH_LEFT(ts), last_willing = sent == Py_None ? PL_CREATED : PL_DELEGATING;
    PyTypeObject *generator_type = pl_generator_type, *coroutine_type = pl_shared->coroutine_type;
    PlGenerator *inner = (PlGenerator *)gen->delegate;
    while (inner != NULL && (Py_TYPE(inner) == generator_type || Py_TYPE(inner) == coroutine_type) &&
           inner->state <= last_willing && depth_left > 0) {
        inner->state = PL_RUNNING;
        inner->frame.base.previous = &gen->frame.base;
        inner->handled.previous_item = &gen->handled;
        depth_left--;
        gen = inner;
        inner = (PlGenerator *)gen->delegate;
    }
    PL_DEPTH_LEFT(ts) = depth_left;
    PL_CURRENT_FRAME(ts) = &gen->frame.base;
    ts->exc_info = &gen->handled;
    return gen;
}

PL_FAST PySendResult send_to(PyObject *delegate, PyObject *sent, PyObject **result) {
    PyAsyncMethods *methods = Py_TYPE(delegate)->tp_as_async;
    return (methods != NULL && methods->am_send != NULL ? methods->am_send : PyIter_Send)(delegate, sent, result);
}

/* Runs a linked generator until it suspends or ends. It starts by passing `sent`
   to the delegate, or, if that is null, from the `value` that the body has given. */
static PySendResult run_chain(PyThreadState *ts, PlGenerator *root, PyObject *sent, PyObject *value, PyObject **result) {
    PlGenerator *gen = root;
    for (;;) {
        if (sent != NULL) {
            gen = link_chain(ts, gen, sent);
            if (gen->delegate == NULL) {
                value = gen->frame.point != 0 ? pl_retained(sent) : NULL;
            } else if (send_to(gen->delegate, sent, result) == PYGEN_NEXT) {
                suspend_chain(ts, root, gen, PL_DELEGATING);
                return PYGEN_NEXT;
            } else {
                pl_overwrite(&gen->delegate, NULL);
                value = *result;
            }
            value = gen->body(ts, &gen->frame, value);
        }
        while (gen->frame.point == PL_FINISHED) {
            if (gen == root) return finish(ts, gen, value, result);
            PlGenerator *outer = outer_generator(gen);
            finish(ts, gen, value, &value);
            gen = outer;
            pl_overwrite(&gen->delegate, NULL);
            value = gen->body(ts, &gen->frame, value);
        }
        if (gen->delegate == NULL) {
            suspend_chain(ts, root, gen, PL_SUSPENDED);
            *result = value;
            return PYGEN_NEXT;
        }
        pl_release(value);
        sent = Py_None;
    }
}

/* Goes on from what the body of a linked generator gave. */
PL_FAST PySendResult carry_on(PyThreadState *ts, PlGenerator *gen, PyObject *value, PyObject **result) {
    if (gen->frame.point == PL_FINISHED) return finish(ts, gen, value, result);
    if (gen->delegate != NULL) return run_chain(ts, gen, NULL, value, result);
    pl_generator_unlink(ts, gen, PL_SUSPENDED);
    *result = value;
    return PYGEN_NEXT;
}

/* An exception thrown in gets the one that the generator is handling as its context. */
static void chain_to_handled(PlGenerator *gen) {
    if (gen->handled.exc_value == NULL || gen->handled.exc_value == Py_None) return;
    PyObject *exception = pl_take_error();
    PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_DECREF(exception);
}

PL_RARE static PySendResult resume_with_error(PyThreadState *ts, PlGenerator *gen, PyObject **result) {
    int has_started = gen->state != PL_CREATED;
    pl_generator_link(ts, gen);
    if (!has_started) {
        pl_traceback(ts);
        return finish(ts, gen, NULL, result);
    }
    Py_CLEAR(gen->delegate);
    chain_to_handled(gen);
    return carry_on(ts, gen, gen->body(ts, &gen->frame, NULL), result);
}

PL_APART static PySendResult refuse_to_resume(PlGenerator *gen, PyObject *sent, PyObject **result) {
    *result = NULL;
    if (gen->state == PL_CREATED) {
        PyErr_Format(PyExc_TypeError, "can't send non-None value to a just-started %s", kind_of(gen));
    } else if (gen->state == PL_RUNNING) {
        PyErr_Format(PyExc_ValueError, "%s already executing", kind_of(gen));
    } else if (pl_is_coroutine((PyObject *)gen)) {
        PyErr_SetString(PyExc_RuntimeError, "cannot reuse already awaited coroutine");
    } else if (sent != NULL) {
        *result = Py_NewRef(Py_None);
        return PYGEN_RETURN;
    }
    return PYGEN_ERROR;
}

/* As in the interpreter, a generator that cannot be entered is over. */
PL_RARE static PySendResult give_up(PlGenerator *gen, PyObject **result) {
    release_frame(gen);
    *result = NULL;
    return PYGEN_ERROR;
}

PySendResult pl_generator_resume(PyThreadState *ts, PlGenerator *gen, PyObject *sent, PyObject **result) {
    PlGeneratorState state = gen->state;
    if (pl_unlikely(state > PL_CREATED || (state == PL_CREATED && sent != Py_None && sent != NULL)))
        return refuse_to_resume(gen, sent, result);
    if (pl_may_be_too_deep(ts) && pl_check_depth(ts) < 0) return give_up(gen, result);
    if (pl_unlikely(sent == NULL)) return resume_with_error(ts, gen, result);

    pl_generator_link(ts, gen);
    if (state == PL_DELEGATING) return run_chain(ts, gen, sent, NULL, result);
    if (state == PL_SUSPENDED) pl_retain(sent);
    return carry_on(ts, gen, gen->body(ts, &gen->frame, sent), result);
}

PyObject *pl_item_or_stop(PySendResult status, PyObject *result) {
    if (status != PYGEN_RETURN) return result;
    if (result == Py_None) {
        PyErr_SetNone(PyExc_StopIteration);
    } else {
        _PyGen_SetStopIterationValue(result);
    }
    Py_DECREF(result);
    return NULL;
}

PL_FAST PyObject *item_or_end(PySendResult status, PyObject *result, int raises_result) {
    if (status != PYGEN_RETURN) return result;
    if (raises_result && result != Py_None) return pl_item_or_stop(status, result);
    pl_release(result);
    return NULL;
}

PyObject *pl_generator_step_slowly(PyThreadState *ts, PlGenerator *gen, int raises_result) {
    PyObject *result;
    PySendResult status = pl_generator_resume(ts, gen, Py_None, &result);
    return item_or_end(status, result, raises_result);
}

PyObject *pl_generator_end_step(PyThreadState *ts, PlGenerator *gen, PyObject *value, int raises_result) {
    PyObject *result;
    PySendResult status = carry_on(ts, gen, value, &result);
    return item_or_end(status, result, raises_result);
}

PySendResult pl_generator_send_slot(PyObject *self, PyObject *value, PyObject **result) {
    return pl_generator_resume(_PyThreadState_GET(), (PlGenerator *)self, value != NULL ? value : Py_None, result);
}

PyObject *pl_generator_send_method(PyObject *self, PyObject *value) {
    PyObject *result;
    PySendResult status = pl_generator_resume(_PyThreadState_GET(), (PlGenerator *)self, value, &result);
    return pl_item_or_stop(status, result);
}

static int close_iterator(PyObject *iterator) {
    PyObject *result, *method;
    if (is_compiled(iterator)) {
        result = pl_generator_close_method(iterator, NULL);
    } else {
        if (pl_optional_attr(iterator, PL_ID(close), &method) < 0) PyErr_WriteUnraisable(iterator);
        if (method == NULL) return 0;
        result = PyObject_CallNoArgs(method);
        Py_DECREF(method);
    }
    if (result == NULL) return -1;
    Py_DECREF(result);
    return 0;
}

static int close_delegate(PyThreadState *ts, PlGenerator *gen) {
    if (gen->state != PL_DELEGATING) return 0;
    if (pl_may_be_too_deep(ts) && pl_check_depth(ts) < 0) return -1;
    gen->state = PL_RUNNING;
    int status = close_iterator(gen->delegate);
    gen->state = PL_DELEGATING;
    return status;
}

PyObject *pl_generator_close_method(PyObject *self, PyObject *unused) {
    PlGenerator *gen = (PlGenerator *)self;
    if (gen->state == PL_CREATED || (gen->state == PL_SUSPENDED && gen->code->has_no_handlers)) release_frame(gen);
    if (gen->state == PL_DONE) Py_RETURN_NONE;

    PyThreadState *ts = _PyThreadState_GET();
    if (close_delegate(ts, gen) == 0) PyErr_SetNone(PyExc_GeneratorExit);
    PyObject *result;
    PySendResult status = pl_generator_resume(ts, gen, NULL, &result);
    if (status == PYGEN_ERROR) {
        if (!PyErr_ExceptionMatches(PyExc_GeneratorExit)) return NULL;
        PyErr_Clear();
        Py_RETURN_NONE;
    }
    if (status == PYGEN_RETURN && PY_MINOR_VERSION >= 13) return result;
    Py_DECREF(result);
    if (status == PYGEN_NEXT) return PyErr_Format(PyExc_RuntimeError, "%s ignored GeneratorExit", kind_of(gen));
    Py_RETURN_NONE;
}

/* Makes the arguments of a throw method the pending exception. If they are wrong, it gives -1. */
static int set_thrown(PyObject *const *args, Py_ssize_t count) {
    PyObject *type = args[0], *value = count > 1 ? args[1] : NULL;
    PyObject *traceback = count > 2 && args[2] != Py_None ? args[2] : NULL;
    if (traceback != NULL && !PyTraceBack_Check(traceback)) {
        PyErr_SetString(PyExc_TypeError, "throw() third argument must be a traceback object");
        return -1;
    }
    if (PyExceptionInstance_Check(type)) {
        if (value != NULL && value != Py_None) {
            PyErr_SetString(PyExc_TypeError, "instance exception may not have a separate value");
            return -1;
        }
        value = type;
        type = PyExceptionInstance_Class(value);
        traceback = traceback != NULL ? traceback : ((PyBaseExceptionObject *)value)->traceback;
    } else if (!PyExceptionClass_Check(type)) {
        PyErr_Format(PyExc_TypeError, "exceptions must be classes or instances deriving from BaseException, not %s",
                     Py_TYPE(type)->tp_name);
        return -1;
    }
    Py_INCREF(type);
    Py_XINCREF(value);
    Py_XINCREF(traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    PyErr_Restore(type, value, traceback);
    return 0;
}

/* Calls the throw method, which is null for a compiled delegate, with the generator's frame in view. */
static PySendResult throw_to_delegate(PyThreadState *ts, PlGenerator *gen, PyObject *method, PyObject *const *args,
                                      Py_ssize_t count, int closes_delegate, PyObject **result) {
    *result = NULL;
    if (pl_may_be_too_deep(ts) && pl_check_depth(ts) < 0) return PYGEN_ERROR;
    PySendResult status;
    gen->state = PL_RUNNING;
    pl_frame_push(ts, &gen->frame);
    if (method == NULL) {
        status = pl_generator_throw((PlGenerator *)gen->delegate, args, count, closes_delegate, result);
    } else {
        *result = PyObject_Vectorcall(method, args, count, NULL);
        status = *result != NULL ? PYGEN_NEXT : PYGEN_ERROR;
    }
    pl_frame_pop(ts, &gen->frame);
    gen->frame.base.previous = NULL;
    gen->state = PL_DELEGATING;
    return status == PYGEN_ERROR && _PyGen_FetchStopIterationValue(result) == 0 ? PYGEN_RETURN : status;
}

/* Resumes a generator with its delegate's result, which it takes, or with its failure. */
static PySendResult resume_after_delegate(PyThreadState *ts, PlGenerator *gen, PyObject *value, PyObject **result) {
    PyObject *delegate = gen->delegate;
    gen->delegate = NULL;
    gen->state = PL_SUSPENDED;
    Py_DECREF(delegate);
    PySendResult status = pl_generator_resume(ts, gen, value, result);
    Py_XDECREF(value);
    return status;
}

PySendResult pl_generator_throw(PlGenerator *gen, PyObject *const *args, Py_ssize_t count, int closes_delegate,
                                PyObject **result) {
    PyThreadState *ts = _PyThreadState_GET();
    *result = NULL;
    if (gen->state == PL_DELEGATING && closes_delegate && PyErr_GivenExceptionMatches(args[0], PyExc_GeneratorExit)) {
        if (close_delegate(ts, gen) < 0) return pl_generator_resume(ts, gen, NULL, result);
    } else if (gen->state == PL_DELEGATING) {
        PyObject *method = NULL, *delegate = Py_NewRef(gen->delegate);
        int can_throw = is_compiled(delegate) ? 1 : pl_optional_attr(delegate, PL_ID(throw), &method);
        /* Looking the method up may have resumed the generator. */
        if (can_throw > 0 && (gen->state != PL_DELEGATING || gen->delegate != delegate)) can_throw = 0;
        Py_DECREF(delegate);
        PySendResult status = PYGEN_ERROR;
        if (can_throw > 0) status = throw_to_delegate(ts, gen, method, args, count, closes_delegate, result);
        Py_XDECREF(method);
        if (can_throw < 0 || status == PYGEN_NEXT) return status;
        if (can_throw > 0) return resume_after_delegate(ts, gen, *result, result);
    }
    return set_thrown(args, count) < 0 ? PYGEN_ERROR : pl_generator_resume(ts, gen, NULL, result);
}

int pl_check_throw_arguments(const char *method, Py_ssize_t count) {
    if (!_PyArg_CheckPositional(method, count, 1, 3)) return -1;
    if (PY_MINOR_VERSION < 12 || count == 1) return 0;
    return PyErr_WarnFormat(PyExc_DeprecationWarning, 1,
                            "the (type, exc, tb) signature of %s() is deprecated, use the single-arg signature instead.",
                            method);
}

PyObject *pl_generator_throw_method(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    if (pl_check_throw_arguments("throw", count) < 0) return NULL;
    PyObject *result;
    PySendResult status = pl_generator_throw((PlGenerator *)self, args, count, 1, &result);
    return pl_item_or_stop(status, result);
}

static void report_unraisable(const char *doing, PyObject *self) {
#if PY_MINOR_VERSION >= 14
    PyErr_FormatUnraisable("Exception ignored while %s %R", doing, self);
#else
    PyErr_WriteUnraisable(self);
#endif
}

/* The warnings module adds the coroutine's origin. Without that module, the plain warning is given. */
static void warn_never_awaited(PyObject *coroutine) {
    PyObject *warnings = PyImport_ImportModule("warnings");
    PyObject *result = warnings == NULL ? NULL : PyObject_CallMethod(warnings, "_warn_unawaited_coroutine", "O", coroutine);
    int has_warned = result != NULL || PyErr_ExceptionMatches(PyExc_RuntimeWarning);
    if (warnings == NULL || PyErr_ExceptionMatches(PyExc_AttributeError)) PyErr_Clear();
    if (PyErr_Occurred()) report_unraisable("finalizing coroutine", coroutine);
    Py_XDECREF(warnings);
    Py_XDECREF(result);
    if (has_warned) return;
    PyObject *qualname = pl_generator_qualname((PlGenerator *)coroutine);
    if (PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "coroutine '%S' was never awaited", qualname) < 0)
        report_unraisable("finalizing coroutine", coroutine);
}

void pl_generator_finalize(PyObject *self) {
    PlGenerator *gen = (PlGenerator *)self;
    if (gen->state == PL_DONE) return;
    PyObject *pending = pl_take_error();
    if (pl_is_coroutine(self) && gen->state == PL_CREATED) {
        warn_never_awaited(self);
    } else {
        int has_hook = is_async_generator(gen) && gen->origin_or_finalizer != NULL && !gen->closed;
        PyObject *result =
            has_hook ? PyObject_CallOneArg(gen->origin_or_finalizer, self) : pl_generator_close_method(self, NULL);
        if (result == NULL) report_unraisable(has_hook ? "finalizing generator" : "closing generator", self);
        Py_XDECREF(result);
    }
    pl_restore_error(pending);
}

int pl_generator_traverse(PyObject *self, visitproc visit, void *arg) {
    PlGenerator *gen = (PlGenerator *)self;
    Py_VISIT(gen->name);
    Py_VISIT(gen->qualname);
    Py_VISIT(gen->origin_or_finalizer);
    /* A running frame is in use, so all that it holds is alive anyway. */
    if (gen->state >= PL_RUNNING) return 0;
    Py_VISIT(gen->function);
    Py_VISIT(gen->closure);
    Py_VISIT(gen->delegate);
    Py_VISIT(gen->handled.exc_value);
    Py_VISIT(gen->frame.base.frame_obj);
    Py_VISIT(gen->frame.base.f_locals);
    PlCode *code = gen->code;
    for (int i = 0; i < code->named_count - code->free_count; i++) Py_VISIT(PL_SLOT(&gen->frame, i));
    for (int i = code->named_count; i < code->slot_count; i++) Py_VISIT(PL_SLOT(&gen->frame, i));
    return 0;
}

static void destroy(PyObject *self) {
    PlGenerator *gen = (PlGenerator *)self;
    if (gen->weak_references != NULL) PyObject_ClearWeakRefs(self);
    if (gen->state != PL_DONE) {
        int ends_unseen = pl_is_generator(self) &&
                          (gen->state == PL_CREATED || (gen->state == PL_SUSPENDED && gen->code->has_no_handlers));
        if (!ends_unseen) {
            pl_gc_track(self);
            if (PyObject_CallFinalizerFromDealloc(self) < 0) return; /* it has been revived */
            pl_gc_untrack(self);
            if (gen->weak_references != NULL) PyObject_ClearWeakRefs(self);
        }
        if (gen->state != PL_DONE) release_frame(gen);
    }
    pl_xrelease(gen->name);
    pl_xrelease(gen->qualname);
    pl_xrelease(gen->origin_or_finalizer);
    pl_free(gen, pool_for(Py_SIZE(gen)));
}

int pl_free_finished_generator(PlGenerator *gen) {
    if (gen->state != PL_DONE || gen->weak_references != NULL || gen->name != NULL || gen->qualname != NULL) return 0;
    pl_gc_untrack(gen);
    pl_free(gen, pool_for(Py_SIZE(gen)));
    return 1;
}

void pl_generator_dealloc(PyObject *self) {
    pl_gc_untrack(self);
    PL_DESTROY(self, pl_generator_dealloc, destroy);
}
