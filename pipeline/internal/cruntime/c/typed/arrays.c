/* Recognising an array.array, whose module has no C API. */
#include "typed/typed.h"

static int is_array_type(PyTypeObject *type) {
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || !(type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE)) return 0;
    return strcmp(type->tp_name, "array.array") == 0 && type->tp_basicsize >= (Py_ssize_t)sizeof(PlArrayLayout);
}

static PlItemType item_type(const Py_buffer *view) {
    const char *format = view->format;
    if (format == NULL || strlen(format) != 1) return PL_OTHER_ITEMS;
    if (*format == 'd' || *format == 'f') return *format == 'd' ? PL_DOUBLES : PL_FLOATS;
    int is_unsigned = strchr("BHILQ", *format) != NULL;
    if (!is_unsigned && strchr("bhilq", *format) == NULL) return PL_OTHER_ITEMS;
    return PL_I8 + 2 * __builtin_ctzll((uint64_t)view->itemsize) + is_unsigned;
}

int pl_recognise_array(PyObject *object, PlArrayCache *cache) {
    PyTypeObject *type = Py_TYPE(object);
    if (type != cache->type && (cache->type != NULL || !is_array_type(type))) return 0;
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        return 0;
    }
    PlArrayLayout *array = (PlArrayLayout *)object;
    int is_as_expected = view.len == 0 || view.buf == array->items;
    if (is_as_expected) {
        if (cache->type == NULL) pl_retain((PyObject *)type);
        *cache = (PlArrayCache){type, array->description, item_type(&view)};
    }
    PyBuffer_Release(&view);
    return is_as_expected;
}
