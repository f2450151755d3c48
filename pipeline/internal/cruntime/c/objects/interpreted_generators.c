/* Making the generator or the coroutine of an interpreted function.

   Its bytecode starts by moving the frame into a new object and returning that. A call from the
   interpreter does so in passing, but one from C would enter the interpreter for nothing else. */
#include "objects/private.h"

#include <opcode.h>

PyObject *pl_start_interpreted_generator(PyThreadState *ts, PyFunctionObject *function, PyObject **args, Py_ssize_t count) {
#ifdef PL_NEW_GENERATOR_INSTRUCTION
    PyCodeObject *code = (PyCodeObject *)function->func_code;
    int kind = code->co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR | CO_VARARGS | CO_VARKEYWORDS);
    if ((kind != CO_GENERATOR && kind != CO_COROUTINE) || count != code->co_argcount || code->co_kwonlyargcount != 0) return PL_DECLINED;
    if (function->vectorcall != pl_shared->interpreter_entry || *(uint8_t *)code->co_code_adaptive != RETURN_GENERATOR) return PL_DECLINED;
    if (ts->coroutine_origin_tracking_depth > 0 || ts->interp->eval_frame != NULL || PL_DEPTH_LEFT(ts) <= 0 || pl_is_observed(ts, code)) return PL_DECLINED;

    /* A collection may run now, and give the function another code. */
    pl_retain((PyObject *)code);
    PyGenObject *gen = PyObject_GC_NewVar(PyGenObject, kind == CO_COROUTINE ? &PyCoro_Type : &PyGen_Type, code->co_nlocalsplus + code->co_stacksize);
    if (gen == NULL) return pl_release((PyObject *)code), NULL;
#if PY_MINOR_VERSION == 11
    gen->gi_code = (PyCodeObject *)pl_retained((PyObject *)code);
#endif
    gen->gi_name = pl_retained(function->func_name);
    gen->gi_qualname = pl_retained(function->func_qualname);
    gen->gi_weakreflist = gen->gi_origin_or_finalizer = NULL;
    gen->gi_exc_state = (_PyErr_StackItem){NULL, NULL};
    gen->gi_hooks_inited = gen->gi_closed = gen->gi_running_async = 0;
    gen->gi_frame_state = FRAME_CREATED;

    _PyInterpreterFrame *frame = (_PyInterpreterFrame *)gen->gi_iframe;
    pl_interpreter_frame_init(frame, pl_retained((PyObject *)function), code, code->co_nlocalsplus);
    frame->owner = FRAME_OWNED_BY_GENERATOR;
    frame->f_globals = function->func_globals;
    frame->f_builtins = function->func_builtins;
    frame->f_locals = NULL;
    frame->frame_obj = NULL;
    frame->previous = NULL;
    PL_INSTRUCTION(frame) = pl_code_positions(code) + PL_NEW_GENERATOR_INSTRUCTION;
    PyObject **slots = (PyObject **)((char *)frame + offsetof(_PyInterpreterFrame, localsplus));
    for (int i = 0; i < code->co_nlocalsplus; i++) slots[i] = i < count ? pl_retained(args[i]) : NULL;
    pl_gc_track(gen);
    return (PyObject *)gen;
#else
    return PL_DECLINED;
#endif
}
