/* Reading a formula's program into a tree of terms, as NumPy would type and broadcast them. */
#include "formulas/private.h"

/* NumPy lays a result out as its operands are. So only those are taken that lead to C's order. */
static int has_c_order(PlTerm *view) {
    Py_ssize_t inner = 0;
    for (int axis = view->dimensions - 1; axis >= 0; axis--) {
        Py_ssize_t stride = Py_ABS(view->strides[axis]);
        if (view->shape[axis] == 1 || stride == 0) continue;
        if (stride < inner) return 0;
        inner = stride;
    }
    return 1;
}

static int broadcast(PlTerm *result, PlTerm *operand) {
    PlTerm *source = operand->kind == PL_TERM_CAST ? operand->operands[0] : operand;
    if (source->kind == PL_TERM_VIEW && !has_c_order(source)) return 0;
    for (int i = 0; i < operand->dimensions; i++) {
        Py_ssize_t length = operand->shape[i], *place = &result->shape[i + result->dimensions - operand->dimensions];
        if (length == 0 || (length != 1 && *place != 1 && *place != length)) return 0;
        *place = Py_MAX(*place, length);
    }
    return 1;
}

/* Broadcasting repeats the work of an operand, which is bearable only if that is cheap. */
static PlTerm *combine(PlPlan *plan, PlTermKind kind, int type, PlTerm **operands, int count) {
    PlTerm *result = pl_new_term(plan, kind, type);
    if (result == NULL) return NULL;
    for (int i = 0; i < count; i++) {
        if ((result->operands[result->count++] = operands[i]) == NULL) return NULL;
        result->dimensions = Py_MAX(result->dimensions, operands[i]->dimensions);
    }
    for (int axis = 0; axis < result->dimensions; axis++) result->shape[axis] = 1;
    for (int i = 0; i < count; i++) {
        if (!broadcast(result, operands[i])) return NULL;
    }
    double size = 1;
    for (int axis = 0; axis < result->dimensions; axis++) size *= (double)result->shape[axis];
    if (result->dimensions == 0 || size > 0x1p56) return NULL;
    for (int i = 0; i < count; i++) {
        if (operands[i]->is_delicate && pl_term_size(operands[i]) != pl_term_size(result)) return NULL;
        result->is_delicate |= operands[i]->is_delicate;
    }
    plan->has_worked = 1;
    return result;
}

/* Whether NumPy's loop would meet an operand as it does here: as a scalar, or as items side by side. */
static int lies_plainly(PlTerm *operand, Py_ssize_t size) {
    if (!pl_is_array_term(operand)) return 1;
    int last = operand->dimensions - 1;
    if (size == 1 || pl_term_size(operand) != size) return 0;
    if (operand->kind != PL_TERM_VIEW || pl_is_contiguous(operand)) return 1;
    return operand->shape[last] > 1 && operand->strides[last] == pl_element_size(operand->type);
}

static int is_at_least_32_bits(PlTerm *term) { return term->kind == PL_TERM_NUMBER || pl_element_size(term->type) >= 4; }

/* `b` is null for a ufunc of one operand. */
static PlTerm *apply(PlPlan *plan, PyObject *ufunc, PlTerm *a, PlTerm *b) {
    if (ufunc == NULL) return NULL;
    if (b == NULL && !pl_is_array_term(a)) return pl_fold_function(plan, ufunc, a);
    int type = b == NULL ? a->type : pl_common_type(a, b);
    PlLoop loop;
    if (type < 0) return NULL;
    if (!pl_find_loop(ufunc, type, &loop)) {
        /* A function of floats takes ints as doubles, unless a narrower float can hold them. */
        PlTerm *array = pl_is_array_term(a) ? a : b;
        int takes_doubles = ufunc == pl_ufunc_of_step('/') || (is_at_least_32_bits(array) && !pl_has_integer_loop(ufunc));
        if (pl_is_float_type(type) || !takes_doubles || !pl_find_loop(ufunc, type = PL_NP_FLOAT64, &loop)) return NULL;
    }
    PlTerm *operands[] = {pl_converted_term(plan, a, type), b == NULL ? NULL : pl_converted_term(plan, b, type)};
    PlTerm *result = combine(plan, PL_TERM_LOOP, loop.result, operands, b == NULL ? 1 : 2);
    if (result == NULL) return NULL;
    result->loop = loop;
    if (pl_is_exact_ufunc(ufunc)) return result;
    result->is_delicate = 1;
    return lies_plainly(a, pl_term_size(result)) && (b == NULL || lies_plainly(b, pl_term_size(result))) ? result : NULL;
}

/* An array takes some powers by other ufuncs. Releases agree on which only for 2 and 0.5. */
static PlTerm *raise_to(PlPlan *plan, PlTerm *base, PlTerm *exponent) {
    if (pl_is_number_term(exponent)) {
        if (exponent->kind == PL_TERM_SCALAR || !pl_is_array_term(base) || base->type == PL_NP_BOOL) return NULL;
        int is_whole = exponent->type == PL_NP_INT64, is_float = pl_is_float_type(base->type);
        double value = is_whole ? (double)exponent->value.whole : exponent->value.real;
        if (value == 2 && (is_whole || is_float)) return apply(plan, pl_ufunc_of_step('s'), base, NULL);
        if (value == 0.5 && is_float) return apply(plan, pl_ufunc_of_step('r'), base, NULL);
        if (value == 2 || value == 1 || value == 0.5 || value == 0 || value == -1) return NULL;
    }
    return apply(plan, pl_ufunc_of_step('p'), base, exponent);
}

static PlTerm *operate(PlPlan *plan, char step, PlTerm *a, PlTerm *b) {
    if (!pl_is_array_term(a) && (b == NULL || !pl_is_array_term(b))) return pl_fold_operator(plan, step, a, b);
    return step == 'p' ? raise_to(plan, a, b) : apply(plan, pl_ufunc_of_step(step), a, b);
}

static PlTerm *choose(PlPlan *plan, PlTerm **arguments) {
    int type = pl_common_type(arguments[1], arguments[2]);
    if (type < 0 || !pl_is_array_term(arguments[0]) || arguments[0]->type != PL_NP_BOOL) return NULL;
    PlTerm *operands[] = {arguments[0], pl_converted_term(plan, arguments[1], type), pl_converted_term(plan, arguments[2], type)};
    return combine(plan, PL_TERM_WHERE, type, operands, 3);
}

/* Before NumPy 2.3 a sum is taken in pieces the size of its buffer, which a program may set as low as this. */
#define SMALLEST_BUFFER 16
#define NUMPY_2_3 0x14

static int type_of_total(char step, int type) {
    if (step == 'Y' || step == 'L') return type == PL_NP_BOOL ? type : -1;
    if (step == 'M') return type == PL_NP_FLOAT64 ? type : -1;
    if (step != 'S' || pl_is_float_type(type)) return type;
    return type == PL_NP_BOOL || type % 2 == 1 ? PL_NP_INT64 : PL_NP_UINT64;
}

/* A reduction is computed at once, and is a scalar to the rest of the formula. */
static PlTerm *reduce(PlPlan *plan, char step, PlTerm *array) {
    if (!pl_is_array_term(array) || pl_term_size(array) == 0) return NULL;
    int type = type_of_total(step, array->type), is_sum = step == 'S' || step == 'M', is_float = pl_is_float_type(type);
    if (is_sum && is_float && array->kind == PL_TERM_VIEW && !pl_is_contiguous(array)) return NULL;
    if (is_sum && is_float && pl_numpy.features < NUMPY_2_3 && pl_term_size(array) > SMALLEST_BUFFER) return NULL;
    PlLoop loop;
    PlTerm *total = type < 0 ? NULL : pl_new_term(plan, PL_TERM_SCALAR, type);
    if (total == NULL || !pl_find_loop(pl_ufunc_of_step(is_sum ? '+' : step), type, &loop)) return NULL;
    if ((array = pl_converted_term(plan, array, type)) == NULL || !pl_reduce_term(plan, array, loop, is_sum, &total->value)) return NULL;
    if (step == 'M') total->value.real /= (double)pl_term_size(array);
    if (type == PL_NP_BOOL) total->value.bytes[0] = total->value.bytes[0] != 0;
    plan->has_worked = 1;
    if (!is_float) return total;
    /* Which zero or NaN comes out depends on the order of the work. */
    double value;
    pl_convert(type, PL_NP_FLOAT64, total->value.bytes, (char *)&value, 1);
    return isnan(value) || (value == 0 && !is_sum) ? NULL : total;
}

static PlTerm *call(PlPlan *plan, PlTerm *callee, PlTerm **arguments, int count) {
    if (callee->kind != PL_TERM_OBJECT) return NULL;
    PyObject *function = callee->owner;
    if (count <= 2 && pl_is_elementwise(function, count)) return apply(plan, function, arguments[0], count == 2 ? arguments[1] : NULL);
    char step = pl_step_of_function(function);
    if (step == 0 || count != (step == 'w' ? 3 : 1)) return NULL;
    switch (step) {
    case 'w': return choose(plan, arguments);
    case 'a': return operate(plan, step, arguments[0], NULL);
    case '#': return arguments[0]->kind == PL_TERM_VIEW ? pl_whole_term(plan, arguments[0]->shape[0]) : NULL;
    default: return reduce(plan, step, arguments[0]);
    }
}

PlTerm *pl_read_formula(PlPlan *plan, PlProgram *r) {
    PlTerm *stack[PL_DEEPEST_FORMULA + 1], **top = stack;
    for (char step; (step = *r->step) != ' ';) {
        if (step == 'v' || step == 'g') {
            *++top = pl_term_of(plan, pl_read_object(r));
        } else if (r->step++, step == '.') {
            r->lookups++;
            *top = pl_array_attribute(plan, *top, *r->operand++);
        } else if (step == '[') {
            const char *axes = r->step;
            for (; *r->step != ']'; r->step++) top -= *r->step == ':' ? 3 : *r->step == 'i';
            r->step++;
            *top = pl_subscript_term(plan, r, *top, axes, top + 1);
        } else if (step >= '1' && step <= '3') {
            top -= step - '0';
            *top = call(plan, *top, top + 1, step - '0');
        } else if (step >= 'A' && step <= 'Z') {
            *top = reduce(plan, step, *top);
        } else if (step == 'm' || step == '~') {
            *top = operate(plan, step, *top, NULL);
        } else {
            top--;
            *top = operate(plan, step, top[0], top[1]);
        }
        if (*top == NULL) return NULL;
    }
    return *top;
}
