/* What generated code, and above all a function's typed version, is made of.

   A guard gives 0, with no exception set and nothing changed, when the general
   version has to do the work instead. That includes every case that raises. */
#ifndef PLEACH_TYPED_H
#define PLEACH_TYPED_H

#include "numpy/numpy.h"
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

PL_FAST PyObject *pl_boxed_int_result(PlResult result) { return result.object == PL_UNBOXED ? pl_box_int(result.number.i) : result.object; }
PL_FAST PyObject *pl_boxed_float_result(PlResult result) { return result.object == PL_UNBOXED ? pl_box_float(result.number.f) : result.object; }

/* The number that the last direct call gave, in the caller's variable `returned`. */
#define pl_returned_int() returned.i
#define pl_returned_float() returned.f

/* The conditions by which a call chooses among typed versions. */
PL_FAST int pl_has_type(PyObject *object, PyObject *type) { return (PyObject *)Py_TYPE(object) == type; }

PL_FAST int pl_starts_with_type(PyObject *object, PyObject *type) {
    if (!PyList_CheckExact(object) && !PyTuple_CheckExact(object)) return 0;
    return Py_SIZE(object) == 0 || pl_has_type(PySequence_Fast_ITEMS(object)[0], type);
}

/* How a typed version has fared. If more than a quarter of its calls deoptimise before
   they get anywhere, it is passed over for a while, and for longer each time. */
typedef struct {
    /* 0 while all is well, which costs a call nothing. Above that it counts down the calls
       that have to succeed, and below it counts up those that are to be turned away. */
    int32_t watch;
    int32_t last_rest;
} PlRecord;

/* Counts a call that is turned away. */
void pl_rest(PlRecord *record);

PL_FAST int pl_admits(PlRecord *record) { return pl_likely(record->watch == 0) || (record->watch > 0 && (record->watch--, 1)); }
PL_FAST int pl_is_worth_trying(PlRecord *record) { return pl_likely(record->watch >= 0) || (pl_rest(record), 0); }

/* Whether a typed version can start at once, with a frame of so many slots and words. One that makes
   calls also serves requests here, since recursion needs no loop to run for ever. */
PL_FAST int pl_is_clear(PyThreadState *ts, PlFunction *fn, Py_ssize_t size, int polls) {
    return !(pl_may_be_too_deep(ts) || pl_lacks_room(ts, size) || (polls && pl_unlikely(pl_must_poll(ts))) || pl_is_observed(ts, fn->code_object));
}

/* Counts a turn of a loop. Left to itself, GCC would work the count out anew on every turn, from the loop's index. */
#define PL_COUNT(turns) __asm__("" : "=g"(turns) : "0"((turns) + 1))

/* Notes a call that ends in the general version, after so many turns of typed loops. */
void pl_charge(PlRecord *record, int64_t turns);

/* The first words of a frame whose function has typed versions. */
enum { PL_TURNS_LEFT, PL_PATIENCE, PL_TYPED_TURNS, PL_ALL_TYPED_TURNS, PL_FIRST_CARRIED_WORD };

/* What the general version returns to have the typed one go on from the frame's point. */
#define PL_REENTER ((PyObject *)2)

PL_FAST void pl_stay_general(PlWord *words) { words[PL_TURNS_LEFT].i = 0; }
PL_FAST void pl_start_typed(PlWord *words) { words[PL_PATIENCE].i = words[PL_TYPED_TURNS].i = words[PL_ALL_TYPED_TURNS].i = 0; }

/* A traceback leaves a frame object behind, for which the typed version would deoptimise after every call. */
void pl_drop_unused_frame_object(PlFrame *fr);

/* Counts a turn of an outermost loop, and says whether to try the typed version again. */
PL_FAST int pl_should_reenter(PlFrame *fr, PlWord *words) {
    return pl_unlikely(words[PL_TURNS_LEFT].i > 0) && --words[PL_TURNS_LEFT].i == 0 && (pl_drop_unused_frame_object(fr), 1);
}

/* The plainest guards. */
#define pl_require(condition) (condition)
#define pl_require_present pl_is_present
#define pl_require_forgettable pl_is_forgettable
#define pl_require_unobserved(fr, if_exposed) (!(if_exposed) || !pl_may_be_assigned(fr))
#define pl_require_unshared(fr, shadow, if_exposed) (!(if_exposed) || pl_is_undisturbed(fr, shadow))
#define pl_require_quiet(place) pl_releases_quietly(*(PyObject **)(place))

#include "typed/shadows.h"

/* Makes a call that a typed version has not admitted. It takes the arguments, of which one is null if boxing it failed. The record may be null. */
PyObject *pl_turn_away(PyThreadState *ts, PlShadow *caller, PlFunction *fn, PyObject **args, PlRecord *record);

/* Runs the program that rebuilds the general version's state, and then that version from the frame's point. */
PyObject *pl_deoptimise(PyThreadState *ts, PlFrame *fr, PlShadow *shadow, PlCode *code, const char *program, int may_reenter);

#include "typed/numbers.h"
#include "typed/builtins.h"
#include "typed/containers.h"
#include "typed/objects.h"
#include "typed/calls.h"
#include "typed/ndarray_scalars.h"
#include "typed/arrays.h"
#include "typed/ndarrays.h"
#include "typed/kernels.h"

PL_END_RUNTIME
#endif
