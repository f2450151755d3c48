/* The terms of a formula; see formulas.h. A function here that gives null or false has declined. */
#include "formulas/formulas.h"
#include "numpy/vectors.h"

PL_BEGIN_RUNTIME

#define PL_MOST_AXES 5
/* The compiler's limits on a program, and room for the conversions that it needs. */
#define PL_DEEPEST_FORMULA 20
#define PL_MOST_TERMS 160

/* Where a program has got to. */
typedef struct {
    PlFrame *frame;
    const char *step;
    PyObject **operand;
    PlFormulaCache *cache;
    int lookups;
} PlProgram;

/* Follows the steps that read a cell or an attribute. The object may be null, and the result is borrowed. */
PL_FAST PyObject *pl_follow_steps(PlProgram *r, PyObject *object) {
    for (; object != NULL && Py_TYPE(object) != pl_numpy.array_type; r->step++) {
        if (*r->step == 'c') {
            object = PyCell_GET(object);
        } else if (*r->step == '.') {
            object = pl_peek_module_attr_hot(object, *r->operand++, &r->cache->lookups[r->lookups++].attribute);
        } else {
            break;
        }
    }
    return object;
}

/* Takes a step 'v' or 'g', and those that follow from it. */
PL_FAST PyObject *pl_read_object(PlProgram *r) {
    PyObject *object = *r->operand++;
    if (*r->step++ == 'g') {
        object = pl_peek_global(pl_frame_globals(r->frame), pl_frame_builtins(r->frame), object, &r->cache->lookups[r->lookups++].global);
    }
    return pl_unlikely(*r->step == 'c' || *r->step == '.') ? pl_follow_steps(r, object) : object;
}

typedef enum {
    PL_TERM_OBJECT, /* anything else, such as a function or None */
    PL_TERM_SHAPE,  /* the shape of an array */
    PL_TERM_NUMBER, /* one of Python's, held as an int64 or a float64 */
    PL_TERM_SCALAR, /* one of NumPy's */
    PL_TERM_VIEW,   /* elements in memory */
    PL_TERM_LOOP,   /* these last are computed from their operands */
    PL_TERM_CAST,
    PL_TERM_WHERE,
} PlTermKind;

/* One of the inner loops of a ufunc. */
typedef struct {
    PlInnerLoop run;
    void *data;
    int result;
} PlLoop;

typedef union {
    int64_t whole;
    double real;
    char bytes[8];
} PlItem;

typedef struct PlTerm {
    PlTermKind kind;
    int type, dimensions, count;
    /* It has a function that is slow, or whose last bit may depend on how its operands lie in memory. */
    int is_delicate;
    PlItem value;
    /* The object that it was made from. The term takes a reference before other threads run. */
    PyObject *owner;
    int is_held;
    int is_contiguous; /* as a view that has been broadcast */
    Py_ssize_t shape[PL_MOST_AXES], strides[PL_MOST_AXES];
    char *data;
    struct PlTerm *operands[3];
    PlLoop loop;
} PlTerm;

typedef struct {
    int used;
    int has_worked; /* on an array */
    PlTerm terms[PL_MOST_TERMS];
} PlPlan;

PL_FAST int pl_is_array_term(PlTerm *term) { return term->kind >= PL_TERM_VIEW; }
PL_FAST int pl_is_number_term(PlTerm *term) { return term->kind == PL_TERM_NUMBER || term->kind == PL_TERM_SCALAR; }
PL_FAST int pl_is_float_type(int type) { return type >= PL_NP_FLOAT32; }
PL_FAST int pl_is_fused_type(int type) { return type >= 0 && type < PL_NP_TYPES && type != PL_NP_LONGLONG && type != PL_NP_ULONGLONG; }
PL_FAST Py_ssize_t pl_term_size(PlTerm *term) { return pl_count_elements(term->dimensions, term->shape); }

/* operands.c */
PlTerm *pl_new_term(PlPlan *plan, PlTermKind kind, int type);
PlTerm *pl_term_of(PlPlan *plan, PyObject *object);
PlTerm *pl_whole_term(PlPlan *plan, int64_t value);
PlTerm *pl_array_attribute(PlPlan *plan, PlTerm *array, PyObject *name);
/* `axes` has the letters of the subscript up to its ']', and `keys` what they take. */
PlTerm *pl_subscript_term(PlPlan *plan, PlProgram *r, PlTerm *container, const char *axes, PlTerm **keys);
int pl_is_contiguous(PlTerm *view);

/* ufuncs.c: the ufunc of an operator's step, or the step that does what a function does, or else 0. */
PyObject *pl_ufunc_of_step(char step);
char pl_step_of_function(PyObject *function);
int pl_is_elementwise(PyObject *function, int count);
int pl_is_exact_ufunc(PyObject *ufunc);
/* Finds the loop whose operands are all of one type. */
int pl_find_loop(PyObject *ufunc, int type, PlLoop *loop);
int pl_has_integer_loop(PyObject *ufunc);

/* types.c: the type that NumPy gives to two terms together, or -1, and a term as one of a type. */
int pl_common_type(PlTerm *a, PlTerm *b);
PlTerm *pl_converted_term(PlPlan *plan, PlTerm *term, int type);
void pl_convert(int from, int to, const char *source, char *target, Py_ssize_t count);

/* numbers.c: `b` is null for an operator that has one operand. */
PlTerm *pl_fold_operator(PlPlan *plan, char step, PlTerm *a, PlTerm *b);
PlTerm *pl_fold_function(PlPlan *plan, PyObject *ufunc, PlTerm *a);

/* plan.c */
PlTerm *pl_read_formula(PlPlan *plan, PlProgram *r);

/* evaluate.c */
PyObject *pl_evaluate_term(PlPlan *plan, PlTerm *term);
/* Folds the elements into *total with a loop. A sum of floats is taken pairwise, as NumPy takes it. */
int pl_reduce_term(PlPlan *plan, PlTerm *term, PlLoop loop, int is_sum, PlItem *total);

PL_END_RUNTIME
