/* The elements of an ndarray. A guard gives the array's header, from which the rest is read.
   Strides and offsets are counted in elements. */

/* Takes any type if `set` is 0, and any number of dimensions but none if `dimensions` is. */
PL_FAST int pl_np_array(PyObject *object, int64_t set, int64_t dimensions, void **header) {
    PlNdarray *array = *header = object;
    if (!pl_is_ndarray(object) || (dimensions == 0 ? array->dimensions == 0 : array->dimensions != dimensions)) return 0;
    if (set == 0) return 1;
    int type = pl_element_type(array);
    return type >= 0 && pl_np_is_among(type, set);
}

/* The condition by which a call chooses among typed versions. */
#define pl_np_has_layout(object, set, dimensions) pl_np_array(object, set, dimensions, &(void *){NULL})

#define PL_HEADER(header) ((PlNdarray *)(header))
#define pl_np_require_writeable(header) pl_is_writeable(header)
#define pl_np_data(header) ((void *)PL_HEADER(header)->data)
#define pl_np_dtype(header) ((int64_t)PL_HEADER(header)->dtype->number)
#define pl_np_dimensions(header) ((int64_t)PL_HEADER(header)->dimensions)
#define pl_np_extent(header, axis) ((int64_t)PL_HEADER(header)->shape[axis])
/* An aligned array's strides are whole elements, on every axis that has more than one. */
#define pl_np_stride(header, axis, tag) ((int64_t)PL_HEADER(header)->strides[axis] >> pl_np_scale(tag))

#define pl_np_size(header) ((int64_t)pl_count_elements(PL_HEADER(header)->dimensions, PL_HEADER(header)->shape))
/* Whether an object is a view that no weak reference follows, of an array that something else holds too. */
PL_FAST int pl_np_is_shared_view(PyObject *object) {
    PlNdarray *view = (PlNdarray *)object;
    if (Py_TYPE(object) != pl_numpy.array_type || view->weak_references != NULL || view->base == NULL) return 0;
    return Py_TYPE(view->base) == pl_numpy.array_type && Py_REFCNT(view->base) > 1 && !(view->flags & PL_NP_WRITES_BACK);
}

#define pl_np_row(array, index) PySequence_GetItem(array, index)
