/* Dead arrays that wait to be used again: vectors, and the last large results of formulas. */
#include "numpy/vectors.h"

PlPool pl_vector_pools[PL_LONGEST_VECTOR + 1];

/* The allocator gives a large block back to the system, and fresh pages cost more than a formula
   does. These limits hold no more than glibc's allocator may keep at the top of its heap. */
#define MOST_SPARES 2
#define SMALLEST_SPARE (128 * 1024)
#define LARGEST_SPARE (32 * 1024 * 1024)

static struct {
    Py_ssize_t bytes; /* of the last large result, and so of each spare */
    int count;
    PyObject *arrays[MOST_SPARES];
} spares;

static int is_as_made(PlNdarray *array) {
    enum { AS_MADE = PL_NP_C_ORDER | PL_NP_OWNS_DATA | PL_NP_ALIGNED | PL_NP_WRITEABLE };
    return (array->flags & ~PL_NP_F_ORDER) == AS_MADE && array->base == NULL && array->weak_references == NULL &&
           array->buffer_notes == NULL && array->allocator == pl_numpy.default_allocator;
}

PL_APART static int keep_large(PlNdarray *array) {
    enum { NOT_TRACING = -2 };
    int type = pl_element_type(array);
    if (spares.count == MOST_SPARES || type < 0) return 0;
    if (pl_count_elements(array->dimensions, array->shape) * pl_element_size(type) != spares.bytes || spares.bytes == 0) return 0;
    if (array->dtype != pl_numpy.dtypes[type] || PyTraceMalloc_Untrack(0, 0) != NOT_TRACING) return 0;
    spares.arrays[spares.count++] = (PyObject *)array;
    pl_revive((PyObject *)array);
    return 1;
}

int pl_keep_dead_array(PyObject *object) {
    PlNdarray *array = (PlNdarray *)object;
    Py_ssize_t length = 0;
    if (!is_as_made(array)) return 0;
    if (array->dimensions != 1 || !pl_ends_in_vector(array, &length)) return keep_large(array);
    if (pl_vector_pools[length].room <= 0) return 0;
    pl_pool_put(&pl_vector_pools[length], object);
    return 1;
}

static int is_laid_out(PlNdarray *array, PlNumpyType type, int dimensions, const Py_ssize_t *shape) {
    if (array->dtype != pl_numpy.dtypes[type] || array->dimensions != dimensions) return 0;
    Py_ssize_t stride = pl_element_size(type);
    for (int axis = dimensions - 1; axis >= 0; stride *= shape[axis--]) {
        if (array->shape[axis] != shape[axis] || array->strides[axis] != stride) return 0;
    }
    return 1;
}

PyObject *pl_array_for_result(PlNumpyType type, int dimensions, const Py_ssize_t *shape) {
    if (type == PL_NP_FLOAT64 && dimensions == 1 && shape[0] <= PL_LONGEST_VECTOR && pl_vector_pools[shape[0]].top != NULL) {
        return pl_pool_take(&pl_vector_pools[shape[0]]);
    }
    Py_ssize_t bytes = pl_count_elements(dimensions, shape) * pl_element_size(type);
    if (bytes >= SMALLEST_SPARE) {
        spares.bytes = bytes <= LARGEST_SPARE ? bytes : 0;
        while (spares.count > 0) {
            PyObject *spare = spares.arrays[--spares.count];
            if (is_laid_out((PlNdarray *)spare, type, dimensions, shape)) return spare;
            Py_DECREF(spare);
        }
    }
    return pl_new_ndarray(type, dimensions, shape);
}
