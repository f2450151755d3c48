/* Formulas: expressions over whole arrays, computed in one pass with no temporary arrays.

   The compiler writes an expression as a program in postfix (see lower/formulas.go), and
   tries it before the ordinary code. The attempt has no effect that Python can see, so it
   may decline at any point, and then the ordinary code does all the work. It declines
   whatever would run Python code, raise or warn, and any case where NumPy's result is in doubt.

   Reading the program builds a tree of terms, each with its type and shape (plan.c). The
   tree is then computed for one block of elements after another, in buffers that stay in
   the processor's cache (evaluate.c). The arithmetic is done by NumPy's own inner loops,
   so it uses the instructions that NumPy chose for this processor, and gives the same bits.
   A formula of vectors skips all that, and is computed as it is read (attempt.c). */
#ifndef PLEACH_FORMULAS_H
#define PLEACH_FORMULAS_H

#include "objects/objects.h"

PL_BEGIN_RUNTIME

#define PL_FORMULA_LOOKUPS 16

typedef struct {
    /* After each time that it declines, a formula is passed over for twice as many turns. */
    unsigned pause, misses;
    int is_large; /* it last had more than vectors */
    union {
        PlGlobalCache global;
        PlAttrCache attribute;
    } lookups[PL_FORMULA_LOOKUPS];
} PlFormulaCache;

PL_FAST int pl_is_worth_fusing(PlFormulaCache *cache) { return cache->pause == 0 || (cache->pause--, 0); }
#define pl_may_fuse(program, has_others, variables, count, cache) pl_is_worth_fusing(cache)

/* Gives the value, or null with no exception if it declines. An operand is null if it is an unbound variable. */
PyObject *pl_formula(PlFrame *fr, PyObject *program, PyObject **operands, Py_ssize_t count, PlFormulaCache *cache);

PL_END_RUNTIME
#endif
