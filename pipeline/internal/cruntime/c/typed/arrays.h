/* The items of an array.array, a bytearray and a memoryview. A guard checks the object and
   gives the tag of its items, which must be in a set. The rest is read after that. */

/* The type and the description of the last array that a site saw, and the tag of its items. */
typedef struct {
    PyTypeObject *type; /* owned */
    const void *description;
    int64_t tag;
} PlArrayCache;

int pl_recognise_array(PyObject *object, PlArrayCache *cache);

PL_FAST int pl_array_type(PyObject *object, int64_t set, PlArrayCache *cache, int64_t *tag) {
    int is_known = Py_TYPE(object) == cache->type && ((PlArrayLayout *)object)->description == cache->description;
    return (pl_likely(is_known) || pl_recognise_array(object, cache)) && pl_np_is_among(*tag = cache->tag, set);
}

#define pl_array_data(array) ((void *)((PlArrayLayout *)(array))->items)

#define pl_bytearray_type(object, set, tag) (*(tag) = PL_NP_UINT8, PyByteArray_CheckExact(object))
#define pl_bytearray_data(object) ((void *)((PyByteArrayObject *)(object))->ob_start)

/* Gives PL_NO_TYPE unless it is a memoryview that is not released, of one dimension of aligned numbers. */
int64_t pl_tag_of_view(PyObject *object);

#define pl_view_type(object, set, tag) (*(tag) = pl_tag_of_view(object), pl_np_is_among(*(tag), set))
#define pl_view_data(view) PyMemoryView_GET_BUFFER(view)->buf
#define pl_view_length(view) ((int64_t)PyMemoryView_GET_BUFFER(view)->shape[0])
#define pl_view_stride(view) ((int64_t)PyMemoryView_GET_BUFFER(view)->strides[0] >> __builtin_ctzll((uint64_t)PyMemoryView_GET_BUFFER(view)->itemsize))
#define pl_view_is_writeable(view) (!PyMemoryView_GET_BUFFER(view)->readonly)
