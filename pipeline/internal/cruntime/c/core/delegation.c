/* What `yield from`, `await` and `async for` delegate to. */
#include "core/private.h"

/* The values of `where`, as in ir/prims_runtime.go. */
enum { AWAIT_EXPRESSION, AWAIT_ENTER, AWAIT_EXIT };

static PlGenerator *generator_of(PlFrame *fr) { return (PlGenerator *)((char *)fr - offsetof(PlGenerator, frame)); }

/* Takes the iterator, which is null after a failure. */
static PyObject *delegate_to(PlFrame *fr, PyObject *iterator) {
    if (iterator == NULL) return NULL;
    generator_of(fr)->delegate = iterator;
    return pl_retained(Py_None);
}

static int is_any_coroutine(PyObject *object) { return pl_is_coroutine(object) || PyCoro_CheckExact(object); }

/* Whether an object is a generator of a function that types.coroutine has marked, which is never compiled. */
static int is_marked_generator(PyObject *object) {
    if (!PyGen_CheckExact(object)) return 0;
#if PY_MINOR_VERSION >= 12
    PyCodeObject *code = PyGen_GetCode((PyGenObject *)object);
#else
    PyCodeObject *code = (PyCodeObject *)Py_NewRef(((PyGenObject *)object)->gi_code);
#endif
    int is_marked = (code->co_flags & CO_ITERABLE_COROUTINE) != 0;
    Py_DECREF(code);
    return is_marked;
}

PyObject *pl_yield_from(PlFrame *fr, PyObject *iterable) {
    if (pl_is_generator(iterable)) return delegate_to(fr, iterable);
    PyObject *iterator = NULL;
    if (!is_any_coroutine(iterable)) {
        iterator = PyObject_GetIter(iterable);
    } else if (generator_of(fr)->code->flags & CO_COROUTINE) {
        iterator = Py_NewRef(iterable);
    } else {
        PyErr_SetString(PyExc_TypeError, "cannot 'yield from' a coroutine object in a non-coroutine generator");
    }
    Py_DECREF(iterable);
    return delegate_to(fr, iterator);
}

static unaryfunc await_slot(PyObject *object) {
    PyAsyncMethods *methods = Py_TYPE(object)->tp_as_async;
    return methods == NULL ? NULL : methods->am_await;
}

static PyObject *refuse_await_result(PyObject *object, PyObject *result) {
    int is_coroutine = is_any_coroutine(result) || is_marked_generator(result);
#if PY_MINOR_VERSION >= 15
    if (is_coroutine) {
        PyErr_Format(PyExc_TypeError, "%T.__await__() must return an iterator, not coroutine", object);
    } else {
        PyErr_Format(PyExc_TypeError, "%T.__await__() must return an iterator, not %T", object, result);
    }
#else
    if (is_coroutine) {
        PyErr_SetString(PyExc_TypeError, "__await__() returned a coroutine");
    } else {
        PyErr_Format(PyExc_TypeError, "__await__() returned non-iterator of type '%.100s'", Py_TYPE(result)->tp_name);
    }
#endif
    Py_DECREF(result);
    return NULL;
}

PyObject *pl_awaitable_iterator(PyObject *object) {
    if (is_any_coroutine(object) || is_marked_generator(object)) return Py_NewRef(object);
    unaryfunc await = await_slot(object);
    if (await == NULL) {
        return PyErr_Format(PyExc_TypeError,
                            PY_MINOR_VERSION >= 14 ? "'%.100s' object can't be awaited"
                                                   : "object %.100s can't be used in 'await' expression",
                            Py_TYPE(object)->tp_name);
    }
    PyObject *iterator = await(object);
    if (iterator == NULL || (PyIter_Check(iterator) && !is_marked_generator(iterator))) return iterator;
    return refuse_await_result(object, iterator);
}

int pl_check_not_awaited(PyObject *coroutine) {
    if (pl_is_coroutine(coroutine)) {
        if (((PlGenerator *)coroutine)->state != PL_DELEGATING) return 0;
    } else {
        PyObject *awaited = PyObject_GetAttr(coroutine, PL_ID(cr_await));
        if (awaited == NULL) return -1;
        Py_DECREF(awaited);
        if (awaited == Py_None) return 0;
    }
    PyErr_SetString(PyExc_RuntimeError, "coroutine is being awaited already");
    return -1;
}

PyObject *pl_await(PlFrame *fr, PyObject *awaitable, int where) {
    if (pl_is_coroutine(awaitable) && ((PlGenerator *)awaitable)->state == PL_CREATED) return delegate_to(fr, awaitable);
    if (PyCoro_CheckExact(awaitable) && ((PyCoroObject *)awaitable)->cr_frame_state == FRAME_CREATED) return delegate_to(fr, awaitable);
    PyObject *iterator = pl_awaitable_iterator(awaitable);
    if (iterator == NULL && where != AWAIT_EXPRESSION && await_slot(awaitable) == NULL) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError, "'async with' received an object from %s that does not implement __await__: %.100s",
                     where == AWAIT_ENTER ? "__aenter__" : "__aexit__", Py_TYPE(awaitable)->tp_name);
    }
    Py_DECREF(awaitable);
    if (iterator != NULL && is_any_coroutine(iterator) && pl_check_not_awaited(iterator) < 0) Py_CLEAR(iterator);
    return delegate_to(fr, iterator);
}

static unaryfunc anext_slot(PyObject *object) {
    PyAsyncMethods *methods = Py_TYPE(object)->tp_as_async;
    return methods != NULL ? methods->am_anext : NULL;
}

PyObject *pl_get_async_iter(PyObject *iterable) {
    PyAsyncMethods *methods = Py_TYPE(iterable)->tp_as_async;
    if (methods == NULL || methods->am_aiter == NULL) {
        return PyErr_Format(PyExc_TypeError, "'async for' requires an object with __aiter__ method, got %.100s",
                            Py_TYPE(iterable)->tp_name);
    }
    PyObject *iterator = methods->am_aiter(iterable);
    if (iterator != NULL && anext_slot(iterator) == NULL) {
        PyErr_Format(PyExc_TypeError,
                     "'async for' received an object from __aiter__ that does not implement __anext__: %.100s",
                     Py_TYPE(iterator)->tp_name);
        Py_CLEAR(iterator);
    }
    return iterator;
}

PyObject *pl_await_next(PlFrame *fr, PyObject *iterator) {
    unaryfunc anext = anext_slot(iterator);
    if (anext == NULL) {
        return PyErr_Format(PyExc_TypeError, "'async for' requires an iterator with __anext__ method, got %.100s",
                            Py_TYPE(iterator)->tp_name);
    }
    PyObject *next = anext(iterator);
    if (next == NULL || Py_TYPE(iterator) == pl_shared->async_generator_type) return delegate_to(fr, next);
    PyObject *awaited = pl_awaitable_iterator(next);
    if (awaited == NULL) {
        _PyErr_FormatFromCause(PyExc_TypeError, "'async for' received an invalid object from __anext__: %.100s",
                               Py_TYPE(next)->tp_name);
    }
    Py_DECREF(next);
    return delegate_to(fr, awaited);
}

int pl_ends_async_for(void) {
    if (!PyErr_ExceptionMatches(PyExc_StopAsyncIteration)) return 0;
    PyErr_Clear();
    return 1;
}
