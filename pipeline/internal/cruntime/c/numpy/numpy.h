/* What the runtime knows of NumPy 1.26 and 2.x, whose headers it does without.

   Nothing here imports NumPy. Its types are found the first time that compiled code
   meets an object that may be one of them. */
#ifndef PLEACH_NUMPY_H
#define PLEACH_NUMPY_H

#include "core/core.h"

PL_BEGIN_RUNTIME

/* NumPy's numbers for its types, on a platform whose long has 64 bits. */
typedef enum {
    PL_NP_BOOL, PL_NP_INT8, PL_NP_UINT8, PL_NP_INT16, PL_NP_UINT16, PL_NP_INT32, PL_NP_UINT32, PL_NP_INT64, PL_NP_UINT64,
    PL_NP_LONGLONG, PL_NP_ULONGLONG, PL_NP_FLOAT32, PL_NP_FLOAT64, PL_NP_TYPES
} PlNumpyType;

/* The start of a dtype. */
typedef struct {
    PyObject_HEAD
    PyTypeObject *scalar_type;
    char kind, code, byte_order, unused;
    int number;
} PlDtype;

/* The start of an ndarray. The strides are in bytes. */
typedef struct {
    PyObject_HEAD
    char *data;
    int dimensions;
    Py_ssize_t *shape, *strides;
    PyObject *base;
    PlDtype *dtype;
    int flags;
    PyObject *weak_references;
    void *buffer_notes;
    PyObject *allocator;
} PlNdarray;

typedef void (*PlInnerLoop)(char **operands, const Py_ssize_t *count, const Py_ssize_t *steps, void *data);

/* The start of a ufunc. Loop i takes and gives the types from types[i * operands] on. */
typedef struct {
    PyObject_HEAD
    int inputs, outputs, operands, identity;
    PlInnerLoop *loops;
    void **data;
    int loop_count, reserved;
    const char *name, *types, *doc;
    void *memory;
    PyObject *function, *user_loops;
    int has_core_dimensions;
} PlUfunc;

enum { PL_NP_C_ORDER = 0x1, PL_NP_F_ORDER = 0x2, PL_NP_OWNS_DATA = 0x4, PL_NP_ALIGNED = 0x100, PL_NP_WRITEABLE = 0x400, PL_NP_WRITES_BACK = 0x2000 };
/* Set on a view, such as one from broadcast_arrays, that warns when it is written to. */
#define PL_NP_WARNS_ON_WRITE 0x80000000u

/* All of it is null or 0 until NumPy has been found. */
extern struct PlNumpy {
    PyTypeObject *array_type;
    int major; /* of its version; 2 changed how Python's numbers are promoted */
    int features; /* a number that grows with its version */
    PlDtype *dtypes[PL_NP_TYPES];
    PyObject *default_allocator;
    void **api;       /* the table of its C functions */
    PyObject *module; /* its core extension module, which has the ufuncs */
} pl_numpy;

/* Looks for NumPy among the loaded modules if a type may be one of its own, and says whether
   it is known now. It runs no code, and leaves any pending exception as it is. */
int pl_find_numpy(PyTypeObject *type);

/* Whether an object is exactly an ndarray. */
PL_FAST int pl_is_ndarray(PyObject *object) {
    if (pl_likely(Py_TYPE(object) == pl_numpy.array_type)) return 1;
    return pl_numpy.array_type == NULL && pl_find_numpy(Py_TYPE(object)) && Py_TYPE(object) == pl_numpy.array_type;
}

/* The type of an array's elements, or -1 unless they are plain numbers in the machine's order and alignment. */
PL_FAST int pl_element_type(PlNdarray *array) {
    PlDtype *dtype = array->dtype;
    int is_native = dtype->byte_order != (PY_BIG_ENDIAN ? '<' : '>') && array->flags & PL_NP_ALIGNED;
    return is_native && (unsigned)dtype->number < PL_NP_TYPES ? dtype->number : -1;
}

PL_FAST int pl_is_writeable(PlNdarray *array) { return (array->flags & (PL_NP_WRITEABLE | PL_NP_WARNS_ON_WRITE)) == PL_NP_WRITEABLE; }

PL_FAST int pl_element_size(int type) { return "\1\1\1\2\2\4\4\10\10\10\10\4\10"[type]; }

PL_FAST Py_ssize_t pl_count_elements(int dimensions, const Py_ssize_t *shape) {
    Py_ssize_t count = 1;
    for (int axis = 0; axis < dimensions; axis++) count *= shape[axis];
    return count;
}

/* A scalar of NumPy's, with the value of the element at a place. */
PyObject *pl_new_numpy_scalar(PlNumpyType type, void *element);

/* An array in C's order, whose elements are not yet set. */
PyObject *pl_new_ndarray(PlNumpyType type, int dimensions, const Py_ssize_t *shape);

PL_END_RUNTIME
#endif
