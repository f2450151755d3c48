/* What generated code, and above all a function's typed version, is made of.

   A guard gives 0, with no exception set and nothing changed, when the general
   version has to do the work instead. That includes every case that raises. */
#ifndef PLEACH_TYPED_H
#define PLEACH_TYPED_H

#include "statements/statements.h"

PL_BEGIN_RUNTIME

#define PL_SPARE __attribute__((unused))
/* For a function. Code that seldom runs is mostly calls, which gain little from the compiler's time. */
#ifdef __clang__
#define PL_SELDOM __attribute__((cold))
#else
#define PL_SELDOM __attribute__((cold, optimize("Og", "no-strict-aliasing", "wrapv")))
#endif

/* The rest of pl_frame_enter, for a frame that has its slots and its position. */
PL_FAST void pl_frame_link(PyThreadState *ts, PlFrame *fr, PlFunction *fn, int named_count) {
    PlPosition position = PL_INSTRUCTION(&fr->base);
    pl_frame_describe(fr, fn, fn->frame_code, named_count);
    PL_AT(fr, position, 0);
    pl_frame_push(ts, fr);
}

void pl_frame_link_apart(PyThreadState *ts, PlFrame *fr, PlFunction *fn, int named_count);

/* What a typed version returns: an object, null if it failed, or PL_UNBOXED and a number. */
typedef struct {
    PyObject *object;
    PlWord number;
} PlResult;

#define PL_UNBOXED ((PyObject *)1)

/* Splits a result into an object, which is null if the number stands for it, and that number. */
PL_FAST int pl_take_result(PlResult result, PyObject **object, PlWord *number) {
    *number = result.number;
    *object = result.object == PL_UNBOXED ? NULL : result.object;
    return result.object == NULL ? -1 : 0;
}

/* Whether an object is a function that runs some known code, and nothing is there to see it run. */
PL_FAST int pl_runs_code(PyThreadState *ts, PyObject *object, PlCode *code) {
    return pl_likely(pl_is_function(object) && ((PlFunction *)object)->code == code) && !pl_is_observed(ts, ((PlFunction *)object)->code_object);
}

/* Calls what is likely to be a compiled function, with the arguments of pl_call. */
PL_FAST PyObject *pl_call_likely_function(PyThreadState *ts, PyObject *callee, PyObject **args, Py_ssize_t count) {
    if (pl_likely(pl_takes_exactly(callee, count))) return ((PlFunction *)callee)->entry(ts, (PlFunction *)callee, args);
    return pl_call(ts, callee, NULL, args, count);
}

PL_FAST PyObject *pl_next_of_likely_generator(PyThreadState *ts, PyObject *iterator) {
    return pl_likely(pl_is_generator(iterator)) ? pl_generator_next(ts, iterator) : pl_next(ts, iterator);
}

/* Whether a function of this module was made by the same run of it as the caller. */
PL_FAST int pl_shares_names(PyObject *function, PyObject *globals, PyObject *builtins) {
    return pl_likely(((PyFunctionObject *)function)->func_globals == globals && ((PyFunctionObject *)function)->func_builtins == builtins);
}

/* A default value, counted from the last, or null. */
PL_FAST PyObject *pl_default(PyObject *tuple, Py_ssize_t from_end) {
    PyTupleObject *defaults = (PyTupleObject *)tuple;
    if (pl_unlikely(defaults == NULL || defaults->ob_base.ob_size < from_end)) return NULL;
    return defaults->ob_item[defaults->ob_base.ob_size - from_end];
}

PL_FAST PyObject *pl_keyword_default(PyObject *dict, PyObject *name) {
    PyObject **place = dict == NULL ? NULL : pl_dict_find(dict, name);
    return pl_likely(place != NULL && place != PL_UNSURE) ? *place : NULL;
}

/* The first words of a frame whose function has two versions. */
enum { PL_TURNS_LEFT, PL_PATIENCE };

/* What the general version returns to have the typed one go on from the frame's point. */
#define PL_REENTER ((PyObject *)2)

PL_FAST void pl_stay_general(PlWord *words) { words[PL_TURNS_LEFT].i = 0; }
PL_FAST void pl_start_typed(PlWord *words) { words[PL_PATIENCE].i = 1; }

/* A traceback leaves a frame object behind, for which the typed version would deoptimise after every call. */
void pl_drop_unused_frame_object(PlFrame *fr);

/* Counts a turn of an outermost loop, and says whether to try the typed version again. */
PL_FAST int pl_should_reenter(PlFrame *fr, PlWord *words) {
    return pl_unlikely(words[PL_TURNS_LEFT].i > 0) && --words[PL_TURNS_LEFT].i == 0 && (pl_drop_unused_frame_object(fr), 1);
}

/* Each call earns a function one credit. Once more than a quarter deoptimise
   it falls into debt, and calls go to the general version until that is paid. */
PL_FAST void pl_charge_deoptimisation(int64_t *credit) {
    *credit = Py_MIN(*credit, 64) - 4;
    if (*credit < -16) *credit = -256;
}

#include "typed/shadows.h"

/* Runs the program that rebuilds the general version's state, and then that version from the frame's point. */
PyObject *pl_deoptimise(PyThreadState *ts, PlFrame *fr, PlShadow *shadow, PlCode *code, PlBody general, const char *program,
                        int may_reenter);

#include "typed/numbers.h"
#include "typed/objects.h"
#include "typed/arrays.h"

PL_END_RUNTIME
#endif
