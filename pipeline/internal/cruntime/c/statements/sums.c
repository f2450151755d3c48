/* sum() as Python 3.12 and later do it, one item at a time.

   It adds ints, then floats and, from 3.14, then complex numbers, and keeps the
   rounding errors of those two kinds in a correction of the same type. Once an item
   takes the total out of that order, nothing more is corrected, and the correction is None. */
#include "statements/statements.h"

#define CORRECTS_ALL_NUMBERS (PY_MINOR_VERSION >= 14)

static Py_complex parts_of(PyObject *number) {
    return PyComplex_CheckExact(number) ? ((PyComplexObject *)number)->cval : PL_COMPLEX(PyFloat_AS_DOUBLE(number), 0);
}

PyObject *pl_sum_end(PyObject *total, PyObject *correction) {
    if (correction == Py_None) return pl_retained(total);
    Py_complex error = parts_of(correction);
    if (PyFloat_CheckExact(total)) return pl_box_float(pl_corrected(PyFloat_AS_DOUBLE(total), error.real));
    if (!PyComplex_CheckExact(correction)) return pl_retained(total);
    return pl_new_complex(pl_corrected(parts_of(total).real, error.real), pl_corrected(parts_of(total).imag, error.imag));
}

static int give(PyObject **out, PyObject *total, PyObject *correction) {
    out[0] = total;
    out[1] = correction;
    if (total != NULL && correction != NULL) return 0;
    pl_xdrop(total);
    pl_xdrop(correction);
    return -1;
}

static void accumulate(double *sum, double *error, double item) {
    double next = *sum + item;
    *error += pl_rounding_error(*sum, item, next);
    *sum = next;
}

/* Adds an item that the present kind of total does not take. */
static int change_kind(PyObject *total, PyObject *correction, PyObject *item, PyObject **out) {
    int was_int = PyLong_CheckExact(total), was_real = was_int || PyFloat_CheckExact(total);
    PyObject *settled = pl_sum_end(total, correction), *sum = settled == NULL ? NULL : pl_add(settled, item);
    pl_xdrop(settled);
    if (sum == NULL) return -1;
    if (CORRECTS_ALL_NUMBERS && was_real && PyComplex_CheckExact(sum)) return give(out, sum, pl_new_complex(0, 0));
    return give(out, sum, pl_retained(was_int && PyFloat_CheckExact(sum) ? correction : Py_None));
}

int pl_sum_step(PyObject *total, PyObject *correction, PyObject *item, PyObject **out) {
    /* A typed version leaves a correction of 0 beside a total of NumPy's. */
    if (!PyLong_CheckExact(total) && !PyFloat_CheckExact(total) && !PyComplex_CheckExact(total)) correction = Py_None;
    if (correction == Py_None) return give(out, pl_add(total, item), pl_retained(correction));
    if (PyLong_CheckExact(total)) {
        int64_t a, b = item == Py_True;
        if (!pl_unbox_int(total, &a) || !(PyBool_Check(item) || pl_unbox_int(item, &b)) || __builtin_add_overflow(a, b, &a)) {
            return change_kind(total, correction, item, out);
        }
        return give(out, pl_box_int(a), pl_retained(correction));
    }
    Py_complex sum = parts_of(total), error = parts_of(correction);
    int is_complex = PyComplex_CheckExact(total), overflow = 0;
    if (PyLong_Check(item) && !CORRECTS_ALL_NUMBERS) {
        sum.real += (double)PyLong_AsLongAndOverflow(item, &overflow);
        if (overflow) return change_kind(total, correction, item, out);
    } else if (PyLong_Check(item)) {
        double value = PyLong_AsDouble(item);
        if (value == -1 && PyErr_Occurred()) return -1;
        accumulate(&sum.real, &error.real, value);
    } else if (is_complex ? PyFloat_Check(item) : PyFloat_CheckExact(item)) {
        accumulate(&sum.real, &error.real, PyFloat_AS_DOUBLE(item));
    } else if (is_complex && PyComplex_CheckExact(item)) {
        accumulate(&sum.real, &error.real, parts_of(item).real);
        accumulate(&sum.imag, &error.imag, parts_of(item).imag);
    } else {
        return change_kind(total, correction, item, out);
    }
    if (is_complex) return give(out, pl_new_complex(sum.real, sum.imag), pl_new_complex(error.real, error.imag));
    return give(out, pl_box_float(sum.real), pl_box_float(error.real));
}
