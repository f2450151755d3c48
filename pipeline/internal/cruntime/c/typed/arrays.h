/* The items of an array.array. Each function here is a guard. */

/* The type and the description of the last array that a site saw, and how its items are held. */
typedef enum { PL_OTHER_ITEMS, PL_DOUBLES, PL_FLOATS, PL_I8, PL_U8, PL_I16, PL_U16, PL_I32, PL_U32, PL_I64, PL_U64 } PlItemType;
typedef struct {
    PyTypeObject *type; /* owned */
    const void *description;
    PlItemType items;
} PlArrayCache;

int pl_recognise_array(PyObject *object, PlArrayCache *cache);

PL_FAST int pl_is_array(PyObject *object, PlArrayCache *cache) {
    return pl_likely(Py_TYPE(object) == cache->type && ((PlArrayLayout *)object)->description == cache->description) ||
           pl_recognise_array(object, cache);
}

#define PL_ARRAY_ITEM(type) (((type *)((PlArrayLayout *)array)->items)[index])
#define PL_INT_ITEM_TYPES(X) \
    X(PL_I8, int8_t) X(PL_U8, uint8_t) X(PL_I16, int16_t) X(PL_U16, uint16_t) X(PL_U32, uint32_t) X(PL_I64, int64_t)

PL_FAST int pl_array_index(PyObject *array, int64_t *index, PlArrayCache *cache) {
    return pl_is_array(array, cache) && pl_index(*index, PL_SIZE(array), index);
}

PL_FAST int pl_float_array_item(PyObject *array, int64_t index, PlArrayCache *cache, double *item) {
    if (pl_unlikely(!pl_array_index(array, &index, cache))) return 0;
    if (pl_likely(cache->items == PL_DOUBLES)) return *item = PL_ARRAY_ITEM(double), 1;
    return cache->items == PL_FLOATS && (*item = PL_ARRAY_ITEM(float), 1);
}

PL_FAST int pl_set_float_array_item(PyObject *array, int64_t index, double item, PlArrayCache *cache) {
    if (pl_unlikely(!pl_array_index(array, &index, cache))) return 0;
    if (pl_likely(cache->items == PL_DOUBLES)) return PL_ARRAY_ITEM(double) = item, 1;
    return cache->items == PL_FLOATS && isfinite((float)item) && (PL_ARRAY_ITEM(float) = (float)item, 1);
}

PL_FAST int pl_int_array_item(PyObject *array, int64_t index, PlArrayCache *cache, int64_t *item) {
    if (pl_unlikely(!pl_array_index(array, &index, cache))) return 0;
    if (cache->items == PL_I32) return *item = PL_ARRAY_ITEM(int32_t), 1;
    switch (cache->items) {
#define PL_READ(name, type) case name: return *item = PL_ARRAY_ITEM(type), 1;
        PL_INT_ITEM_TYPES(PL_READ)
#undef PL_READ
    case PL_U64: return (*item = PL_ARRAY_ITEM(int64_t)) >= 0;
    default: return 0;
    }
}

PL_FAST int pl_set_int_array_item(PyObject *array, int64_t index, int64_t item, PlArrayCache *cache) {
    if (pl_unlikely(!pl_array_index(array, &index, cache))) return 0;
    switch (cache->items) {
#define PL_WRITE(name, type) case name: return item == (type)item && (PL_ARRAY_ITEM(type) = (type)item, 1);
        PL_WRITE(PL_I32, int32_t)
        PL_INT_ITEM_TYPES(PL_WRITE)
#undef PL_WRITE
    case PL_U64: return item >= 0 && (PL_ARRAY_ITEM(int64_t) = item, 1);
    default: return 0;
    }
}

#define pl_array_size(array, cache, size) (pl_is_array(array, cache) && (*(size) = PL_SIZE(array), 1))
