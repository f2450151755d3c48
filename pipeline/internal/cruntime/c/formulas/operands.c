/* The leaves of a formula: objects as terms, and subscripts of them, for which no view is made. */
#include "formulas/private.h"

PlTerm *pl_new_term(PlPlan *plan, PlTermKind kind, int type) {
    if (plan->used == PL_MOST_TERMS) return NULL;
    PlTerm *term = &plan->terms[plan->used++];
    term->kind = kind, term->type = type;
    term->dimensions = term->count = term->is_delicate = term->is_held = 0;
    term->value.whole = 0, term->owner = NULL;
    return term;
}

static PlTerm *number_at(PlPlan *plan, PlTermKind kind, int type, const void *place) {
    PlTerm *term = pl_new_term(plan, kind, type);
    if (term != NULL) memcpy(&term->value, place, pl_element_size(type));
    return term;
}

PlTerm *pl_whole_term(PlPlan *plan, int64_t value) { return number_at(plan, PL_TERM_NUMBER, PL_NP_INT64, &value); }

static PlTerm *view_of(PlPlan *plan, PlNdarray *array) {
    int type = pl_element_type(array);
    /* A dtype that is not the usual object may have metadata, which results inherit. */
    if (!pl_is_fused_type(type) || array->dtype != pl_numpy.dtypes[type] || array->dimensions == 0 || array->dimensions > PL_MOST_AXES) return NULL;
    PlTerm *view = pl_new_term(plan, PL_TERM_VIEW, type);
    if (view == NULL) return NULL;
    view->owner = (PyObject *)array, view->data = array->data, view->dimensions = array->dimensions;
    for (int axis = 0; axis < array->dimensions; axis++) view->shape[axis] = array->shape[axis], view->strides[axis] = array->strides[axis];
    return view;
}

PlTerm *pl_term_of(PlPlan *plan, PyObject *object) {
    if (object == NULL) return NULL;
    if (Py_TYPE(object) == pl_numpy.array_type) return view_of(plan, (PlNdarray *)object);
    if (PyFloat_CheckExact(object)) return number_at(plan, PL_TERM_NUMBER, PL_NP_FLOAT64, &((PyFloatObject *)object)->ob_fval);
    int64_t whole;
    if (pl_unbox_int(object, &whole)) return pl_whole_term(plan, whole);
    for (int type = PL_NP_TYPES - 1; type >= 0; type--) {
        if (Py_TYPE(object) != pl_numpy.dtypes[type]->scalar_type) continue;
        return pl_is_fused_type(type) ? number_at(plan, PL_TERM_SCALAR, type, object + 1) : NULL;
    }
    PlTerm *term = pl_new_term(plan, PL_TERM_OBJECT, -1);
    if (term != NULL) term->owner = object;
    return term;
}

PlTerm *pl_array_attribute(PlPlan *plan, PlTerm *array, PyObject *name) {
    if (array->kind != PL_TERM_VIEW) return NULL;
    if (PyUnicode_CompareWithASCIIString(name, "size") == 0) return pl_whole_term(plan, pl_term_size(array));
    if (PyUnicode_CompareWithASCIIString(name, "shape") != 0) return NULL;
    array->kind = PL_TERM_SHAPE;
    return array;
}

int pl_is_contiguous(PlTerm *view) {
    Py_ssize_t expected = pl_element_size(view->type);
    for (int axis = view->dimensions - 1; axis >= 0; expected *= view->shape[axis--]) {
        if (view->shape[axis] != 1 && view->strides[axis] != expected) return 0;
    }
    return 1;
}

static int is_none(PlTerm *term) { return term->kind == PL_TERM_OBJECT && term->owner == Py_None; }
static int is_index(PlTerm *term) { return pl_is_number_term(term) && term->type == PL_NP_INT64; }

/* Gives the place that an index means among `length`, or -1. */
static Py_ssize_t place_of(PlTerm *index, Py_ssize_t length) {
    if (!is_index(index)) return -1;
    Py_ssize_t place = index->value.whole < 0 ? index->value.whole + length : index->value.whole;
    return (size_t)place < (size_t)length ? place : -1;
}

static int read_bound(PlTerm *term, Py_ssize_t otherwise, Py_ssize_t *bound) {
    *bound = is_index(term) ? term->value.whole : otherwise;
    return is_index(term) || is_none(term);
}

static int add_axis(PlTerm *view, Py_ssize_t length, Py_ssize_t stride) {
    if (view->dimensions == PL_MOST_AXES) return 0;
    view->shape[view->dimensions] = length, view->strides[view->dimensions++] = stride;
    return 1;
}

static int add_slice(PlTerm *view, PlTerm **bounds, Py_ssize_t length, Py_ssize_t stride) {
    Py_ssize_t start, stop, step;
    if (!read_bound(bounds[2], 1, &step) || step == 0 || step != (int32_t)step) return 0;
    if (!read_bound(bounds[0], step < 0 ? PY_SSIZE_T_MAX : 0, &start)) return 0;
    if (!read_bound(bounds[1], step < 0 ? PY_SSIZE_T_MIN : PY_SSIZE_T_MAX, &stop)) return 0;
    length = PySlice_AdjustIndices(length, &start, &stop, step);
    view->data += start * stride;
    return add_axis(view, length, stride * step);
}

static PlTerm *subscript_view(PlPlan *plan, PlTerm *whole, const char *axes, PlTerm **keys) {
    PlTerm *part = pl_new_term(plan, PL_TERM_VIEW, whole->type);
    if (part == NULL) return NULL;
    part->data = whole->data;
    int axis = 0;
    for (; *axes != ']'; keys += *axes++ == ':' ? 3 : 1) {
        if (*axes == ',') {
            keys--;
        } else if (*axes == 'i' && is_none(*keys)) {
            if (!add_axis(part, 1, 0)) return NULL;
        } else if (axis == whole->dimensions) {
            return NULL;
        } else if (*axes == ':') {
            if (!add_slice(part, keys, whole->shape[axis], whole->strides[axis])) return NULL;
            axis++;
        } else {
            Py_ssize_t place = place_of(*keys, whole->shape[axis]);
            if (place < 0) return NULL;
            part->data += place * whole->strides[axis++];
        }
    }
    for (; axis < whole->dimensions; axis++) {
        if (!add_axis(part, whole->shape[axis], whole->strides[axis])) return NULL;
    }
    return part->dimensions == 0 ? number_at(plan, PL_TERM_SCALAR, part->type, part->data) : part;
}

PlTerm *pl_subscript_term(PlPlan *plan, PlProgram *r, PlTerm *container, const char *axes, PlTerm **keys) {
    if (container->kind == PL_TERM_VIEW) return subscript_view(plan, container, axes, keys);
    if (axes[0] != 'i' || axes[1] != ']') return NULL;
    if (container->kind == PL_TERM_SHAPE) {
        Py_ssize_t axis = place_of(*keys, container->dimensions);
        return axis < 0 ? NULL : pl_whole_term(plan, container->shape[axis]);
    }
    PyObject *sequence = container->owner;
    if (container->kind != PL_TERM_OBJECT || !(PyList_CheckExact(sequence) || PyTuple_CheckExact(sequence))) return NULL;
    Py_ssize_t place = place_of(*keys, Py_SIZE(sequence));
    return place < 0 ? NULL : pl_term_of(plan, pl_follow_steps(r, PySequence_Fast_ITEMS(sequence)[place]));
}
