/* Generators, coroutines and asynchronous generators, which share one layout. */

typedef enum {
    PL_SUSPENDED,  /* at a yield of its own */
    PL_DELEGATING, /* at a `yield from` or an `await` */
    PL_CREATED,
    PL_RUNNING,
    PL_DONE, /* its frame has been released */
} PlGeneratorState;

typedef struct {
    PyObject_VAR_HEAD
    uint8_t state;
    uint8_t hooked, closed, running_async; /* of an asynchronous generator */
    PlBody body;
    PyObject *delegate;
    _PyErr_StackItem handled;
    PlFunction *function; /* null once it is done */
    PyObject *closure;    /* keeps the cells of the frame when the collector clears the function */
    PlCode *code;
    PyObject *name, *qualname; /* null for those of the code */
    PyObject *origin_or_finalizer;
    PyObject *weak_references;
    PlFrame frame;
} PlGenerator;

extern PyTypeObject *pl_generator_type;

/* Coroutines and asynchronous generators have other types. */
PL_FAST int pl_is_generator(PyObject *object) { return Py_TYPE(object) == pl_generator_type; }

/* The entry of a function that suspends. */
PyObject *pl_make_generator(PyThreadState *ts, PlFunction *fn, PyObject **args);

PL_FAST void pl_generator_link(PyThreadState *ts, PlGenerator *gen) {
    gen->state = PL_RUNNING;
    gen->handled.previous_item = ts->exc_info;
    ts->exc_info = &gen->handled;
    pl_frame_push(ts, &gen->frame);
}

PL_FAST void pl_generator_unlink(PyThreadState *ts, PlGenerator *gen, PlGeneratorState state) {
    pl_frame_pop(ts, &gen->frame);
    gen->frame.base.previous = NULL;
    ts->exc_info = gen->handled.previous_item;
    gen->state = state;
}

/* The slow halves of pl_generator_step: all of it, and what follows the body. */
PyObject *pl_generator_step_slowly(PyThreadState *ts, PlGenerator *gen, int raises_result);
PyObject *pl_generator_end_step(PyThreadState *ts, PlGenerator *gen, PyObject *value, int raises_result);

/* Gives the next item, or null at the end. A result other than None is raised
   as StopIteration if `raises_result` is set, and is otherwise dropped. */
PL_FAST PyObject *pl_generator_step(PyThreadState *ts, PlGenerator *gen, int raises_result) {
    if (pl_unlikely(gen->state != PL_SUSPENDED) || pl_may_be_too_deep(ts))
        return pl_generator_step_slowly(ts, gen, raises_result);
    pl_generator_link(ts, gen);
    PyObject *value = gen->body(ts, &gen->frame, pl_retained(Py_None));
    if (pl_unlikely(gen->frame.point == PL_FINISHED || gen->delegate != NULL))
        return pl_generator_end_step(ts, gen, value, raises_result);
    pl_generator_unlink(ts, gen, PL_SUSPENDED);
    return value;
}

/* The step of a `for` loop: at the end it gives null with no exception set. */
PL_FAST PyObject *pl_generator_next(PyThreadState *ts, void *gen) { return pl_generator_step(ts, gen, 0); }

/* Each of these sets the delegate of the frame's generator, and gives a value
   for the body to yield at once. The first two take their argument. */
PyObject *pl_yield_from(PlFrame *fr, PyObject *iterable);
PyObject *pl_await(PlFrame *fr, PyObject *awaitable, int where);
PyObject *pl_await_next(PlFrame *fr, PyObject *iterator);

PyObject *pl_get_async_iter(PyObject *iterable);
int pl_ends_async_for(void);
void pl_replace_stop(PyThreadState *ts);
