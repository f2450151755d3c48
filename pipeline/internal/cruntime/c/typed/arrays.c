/* Recognising an array.array, whose module has no C API, and the items of a memoryview. */
#include "typed/typed.h"

static int is_array_type(PyTypeObject *type) {
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || !(type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE)) return 0;
    return strcmp(type->tp_name, "array.array") == 0 && type->tp_basicsize >= (Py_ssize_t)sizeof(PlArrayLayout);
}

static int64_t tag_of_items(const Py_buffer *view) {
    const char *format = view->format;
    if (format == NULL || format[0] == 0 || format[1] != 0) return PL_NO_TYPE;
    switch (*format) {
    case 'd': return PL_NP_FLOAT64;
    case 'f': return PL_NP_FLOAT32;
    case 'b': case 'h': case 'i': case 'l': case 'q': return PL_NP_INT8 + 2 * __builtin_ctzll((uint64_t)view->itemsize);
    case 'B': case 'H': case 'I': case 'L': case 'Q': return PL_NP_UINT8 + 2 * __builtin_ctzll((uint64_t)view->itemsize);
    default: return PL_NO_TYPE;
    }
}

int64_t pl_tag_of_view(PyObject *object) {
    PyMemoryViewObject *self = (PyMemoryViewObject *)object;
    if (!PyMemoryView_Check(object) || self->flags & _Py_MEMORYVIEW_RELEASED || self->mbuf->flags & _Py_MANAGED_BUFFER_RELEASED) return PL_NO_TYPE;
    Py_buffer *view = &self->view;
    if (view->ndim != 1 || view->suboffsets != NULL || ((uintptr_t)view->buf | (uintptr_t)view->strides[0]) & (uintptr_t)(view->itemsize - 1)) return PL_NO_TYPE;
    int64_t tag = tag_of_items(view);
    return tag != PL_NO_TYPE && view->itemsize == 1 << pl_np_scale(tag) ? tag : PL_NO_TYPE;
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
        *cache = (PlArrayCache){type, array->description, tag_of_items(&view)};
    }
    PyBuffer_Release(&view);
    return is_as_expected;
}
