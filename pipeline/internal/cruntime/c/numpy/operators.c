/* Single operators on arrays: those on vectors, and those that can reuse a large temporary. */
#include "numpy/vectors.h"

static PyObject *on_vectors(char operator, int how, PyObject *a, PyObject *b) {
    PlVector x, y;
    Py_ssize_t length = 0;
    PlVectorSource left = pl_read_vector(a, &x, &length);
    if (left == PL_NO_VECTOR || pl_read_vector(b, &y, &length) == PL_NO_VECTOR) return NULL;
    int overwrites = how & PL_IN_PLACE && left == PL_FROM_ARRAY;
    if (overwrites && !pl_is_writeable((PlNdarray *)a)) return NULL;
    x = pl_combine_vectors(operator, x, y);
    if (!pl_is_quiet_vector(&x)) return NULL;
    if (!overwrites) return pl_box_vector(x, length);
    pl_store_vector((double *)((PlNdarray *)a)->data, length, x);
    return pl_retained(a);
}

/* NumPy writes a result over a temporary of at least this many bytes, which spares the system
   the work of fresh pages. But it does so only if the C stack shows that the interpreter called it. */
#define LEAST_REUSED (256 * 1024)

static int can_take_result(char operator, PyObject *temporary, PyObject *other) {
    PlNdarray *array = (PlNdarray *)temporary, *partner = (PlNdarray *)other;
    if (Py_TYPE(temporary) != pl_numpy.array_type || Py_REFCNT(temporary) != 1 || array->weak_references != NULL) return 0;
    if ((array->flags & (PL_NP_OWNS_DATA | PL_NP_WRITES_BACK)) != PL_NP_OWNS_DATA || !pl_is_writeable(array)) return 0;
    int type = pl_element_type(array);
    if (type <= PL_NP_BOOL || (operator == '/' && type < PL_NP_FLOAT32)) return 0;
    if (pl_count_elements(array->dimensions, array->shape) * pl_element_size(type) < LEAST_REUSED) return 0;
    if (Py_TYPE(other) != pl_numpy.array_type) return type == PL_NP_FLOAT64 && PyFloat_CheckExact(other);
    size_t axes = array->dimensions * sizeof(Py_ssize_t);
    return partner->dtype == array->dtype && partner->dimensions == array->dimensions && memcmp(partner->shape, array->shape, axes) == 0;
}

static PyObject *overwrite(char operator, PyObject *temporary, PyObject *other) {
    switch (operator) {
    case '+': return PyNumber_InPlaceAdd(temporary, other);
    case '-': return PyNumber_InPlaceSubtract(temporary, other);
    case '*': return PyNumber_InPlaceMultiply(temporary, other);
    default: return PyNumber_InPlaceTrueDivide(temporary, other);
    }
}

PyObject *pl_array_operator(char operator, int how, PyObject *a, PyObject *b) {
    PyObject *vector = on_vectors(operator, how, a, b);
    if (vector != NULL) return vector;
    if (how & PL_LEFT_IS_TEMPORARY && can_take_result(operator, a, b)) return overwrite(operator, a, b);
    int commutes = operator == '+' || operator == '*';
    if (how & PL_RIGHT_IS_TEMPORARY && commutes && can_take_result(operator, b, a)) return overwrite(operator, b, a);
    return PL_DECLINED;
}
