/* What the runtime's own files need of this layer, and compiled modules do not. */
#ifndef PLEACH_CORE_PRIVATE_H
#define PLEACH_CORE_PRIVATE_H

#include "core/core.h"

#if PY_MINOR_VERSION >= 13
#include "internal/pycore_genobject.h"
#include "internal/pycore_intrinsics.h"
#include "internal/pycore_modsupport.h"
#include "internal/pycore_object.h"
#include "internal/pycore_pyerrors.h"
#include "internal/pycore_setobject.h"
#endif

PL_BEGIN_RUNTIME

#define PL_IDENTIFIERS(X)                                                                                            \
    X(__aenter__) X(__aexit__) X(__all__) X(__annotations__) X(__build_class__) X(__builtins__) X(__dict__)          \
    X(__enter__) X(__exit__) X(__import__) X(__name__) X(__path__) X(__spec__) X(_initializing)    \
    X(key) X(close) X(cr_await) X(get) X(throw)

/* Generators with fewer slots and words are pooled by that count. */
#define PL_POOLED_GENERATORS 24

/* The lowest addresses of the C stack at which a call may start natively, and at all. */
typedef struct {
    uintptr_t ample, usable;
} PlStackLimits;

/* What the copies of the runtime in one process have in common. */
typedef struct {
    PyTypeObject *function_type, *generator_type, *coroutine_type, *async_generator_type;
    vectorcallfunc function_entry, interpreter_entry;
    PlStackLimits (*find_stack_limits)(uintptr_t here);
    PlPool generators[PL_POOLED_GENERATORS];
#define PL_IDENTIFIER_FIELD(name) PyObject *id_##name;
    struct {
        PL_IDENTIFIERS(PL_IDENTIFIER_FIELD)
    } identifiers;
} PlShared;

extern PlShared *pl_shared;

/* An interned name. */
#define PL_ID(name) (pl_shared->identifiers.id_##name)

/* The types as this copy defines them. Only the first copy's are used. */
extern PyTypeObject pl_own_metatype, pl_own_function_type, pl_own_generator_type,
    pl_own_coroutine_type, pl_own_coroutine_wrapper_type, pl_own_async_generator_type, pl_own_asend_type,
    pl_own_athrow_type;

#define PL_METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* A getter that gives the object in its closure, for __class__. */
PyObject *pl_get_constant(PyObject *self, void *constant);

/* Makes an untracked object of a type with items, reusing a dead one if the pool, which may be null, has any. */
PL_FAST void *pl_allocate(PyTypeObject *type, Py_ssize_t items, PlPool *pool) {
    if (pool == NULL || pool->top == NULL) return _PyObject_GC_NewVar(type, items);
    PyObject *object = pl_pool_take(pool);
    Py_SET_TYPE(object, type);
    pl_gc_head(object)->_gc_prev = 0; /* forgets that it was finalised */
    return object;
}

PL_FAST void pl_free(void *object, PlPool *pool) {
    if (pool != NULL && pool->room > 0) {
        pl_pool_put(pool, object);
    } else {
        PyObject_GC_Del(object);
    }
}

/* Runs `destroy` on an untracked object. CPython's trashcan, which frees a long
   chain without recursion, is slow, so it is used only once a chain is deep. */
#define PL_DESTROY(self, dealloc, destroy)   \
    do {                                     \
        static int nesting;                  \
        if (pl_likely(nesting < 16)) {       \
            nesting++;                       \
            destroy(self);                   \
            nesting--;                       \
        } else {                             \
            Py_TRASHCAN_BEGIN(self, dealloc) \
            destroy(self);                   \
            Py_TRASHCAN_END                  \
        }                                    \
    } while (0)

/* Gives 1 and a new reference, 0 and null if there is no such attribute, or -1. */
PL_FAST int pl_optional_attr(PyObject *owner, PyObject *name, PyObject **value) {
#if PY_MINOR_VERSION >= 13
    return PyObject_GetOptionalAttr(owner, name, value);
#else
    return _PyObject_LookupAttr(owner, name, value);
#endif
}

/* The same for an item of a namespace. */
int pl_optional_item(PyObject *mapping, PyObject *name, PyObject **value);

/* Takes the pending exception, or gives null, and makes one pending again. Both move the reference. */
PyObject *pl_take_error(void);
void pl_restore_error(PyObject *exception);

/* Use the shared copy. */
PlStackLimits pl_find_stack_limits(uintptr_t here);

/* These versions allow only so many nested calls in C, as a guess at what the stack can take. */
#define PL_COUNTS_C_CALLS (PY_MINOR_VERSION == 12 || PY_MINOR_VERSION == 13)

typedef enum { PL_AMPLE, PL_SHORT, PL_EXHAUSTED } PlStackState;

/* Looks at the C stack, and moves pl_stack_window to the present depth. */
PlStackState pl_stack_state(void);

int pl_raise_recursion_error(PyThreadState *ts);

/* Whether a call that starts now has to run from its bytecode. */
int pl_must_interpret(PyThreadState *ts, PyCodeObject *code);

/* Calls a function's bytecode. It borrows everything. */
PyObject *pl_interpret(PyThreadState *ts, PlFunction *fn, PyObject *const *args, Py_ssize_t positional, PyObject *keywords);

/* Makes CPython take a compiled function for one of its own. */
void pl_make_ordinary(PlFunction *fn);

/* Calls `entry` with a fresh chunk of the data stack, which has room for the function's frame. */
PyObject *pl_enter_on_new_chunk(PyThreadState *ts, PlFunction *fn, PyObject **args, PlEntry entry);

/* Gives one of the compiled types, before it is readied, the docstrings of the type that it stands for. */
void pl_borrow_docstrings(PyTypeObject *type);

/* The entry of a module's body, for which the data stack must have room. */
PyObject *pl_run_module(PyThreadState *ts, PlFunction *fn, PyObject **no_args);

/* Fills in a frame for a call, taking the arguments. It does not link it. */
PL_FAST void pl_frame_fill(PlFrame *fr, PlFunction *fn, PlCode *code, PyObject **args) {
    int first_free = code->named_count - code->free_count, count = code->slot_count, i = 0;
    /* The barriers keep these short loops from becoming calls to memcpy and memset. */
    for (int end = code->param_count; i < end; i++) {
        PL_SET_SLOT(fr, i, args[i]);
        __asm__("" : "+r"(i));
    }
    for (; i < count; i++) {
        PL_SET_SLOT(fr, i, NULL);
        __asm__("" : "+r"(i));
    }
    for (i = code->free_count; i-- > 0;) {
        PL_SET_SLOT(fr, first_free + i, pl_closure(fn)[i]);
        __asm__("" : "+r"(i));
    }
    fr->point = 0;
    pl_frame_describe(fr, fn, fn->frame_code, code->named_count);
}

/* Releases what a frame that is no longer linked holds. */
void pl_frame_release(PlFrame *fr, PlCode *code);

/* Resumes a generator of any kind with a value, or with the pending exception if that is null. */
PySendResult pl_generator_resume(PyThreadState *ts, PlGenerator *gen, PyObject *sent, PyObject **result);

/* Throws what the arguments of a throw method describe. Unless it `closes_delegate`,
   GeneratorExit is thrown into a delegate like any other exception. */
PySendResult pl_generator_throw(PlGenerator *gen, PyObject *const *args, Py_ssize_t count, int closes_delegate,
                                PyObject **result);

/* Checks the count of the arguments of a throw or athrow method. */
int pl_check_throw_arguments(const char *method, Py_ssize_t count);

/* Gives what an iterator's method would: an item, or null with the result raised as StopIteration. */
PyObject *pl_item_or_stop(PySendResult status, PyObject *result);

/* The methods and slots that the kinds of generator have in common. */
PyObject *pl_generator_send_method(PyObject *self, PyObject *value);
PyObject *pl_generator_throw_method(PyObject *self, PyObject *const *args, Py_ssize_t count);
PyObject *pl_generator_close_method(PyObject *self, PyObject *unused);
PySendResult pl_generator_send_slot(PyObject *self, PyObject *value, PyObject **result);
void pl_generator_dealloc(PyObject *self);
/* Frees a plain generator if that can run no code, or gives 0. */
int pl_free_finished_generator(PlGenerator *gen);
void pl_generator_finalize(PyObject *self);
int pl_generator_traverse(PyObject *self, visitproc visit, void *arg);

PyObject *pl_async_generator_anext(PyObject *self);
PyObject *pl_async_generator_asend(PyObject *self, PyObject *value);
PyObject *pl_async_generator_athrow(PyObject *self, PyObject *const *args, Py_ssize_t count);
PyObject *pl_async_generator_aclose(PyObject *self, PyObject *unused);

PL_FAST int pl_is_coroutine(PyObject *object) { return Py_TYPE(object) == pl_shared->coroutine_type; }

/* Borrowed. */
PL_FAST PyObject *pl_generator_qualname(PlGenerator *gen) {
    return gen->qualname != NULL ? gen->qualname : gen->code->object->co_qualname;
}

/* The iterator that `await object` drives. */
PyObject *pl_awaitable_iterator(PyObject *object);

/* Fails if a coroutine, compiled or not, is waiting in an await. */
int pl_check_not_awaited(PyObject *coroutine);

PL_END_RUNTIME
#endif
