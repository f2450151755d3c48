/* NumPy's scalars as objects, its error state and its functions; see typed/ndarray_scalars.h. */
#include "typed/typed.h"

/* The place of np.False_ and np.True_ in the table of NumPy's C functions. */
enum { BOOLS = 9 };

typedef struct {
    PyObject_HEAD
    unsigned char value;
} BoolLayout;

/* A scalar keeps its number just after its header. */
static PyObject *new_scalar(int64_t tag) {
    PyTypeObject *type = pl_numpy.dtypes[tag]->scalar_type;
    return type->tp_alloc(type, 0);
}

PyObject *pl_np_box_int(int64_t n, int64_t tag) {
    if (tag == PL_PY_INT) return pl_new_int(n);
    if (tag == PL_PY_BOOL) return pl_retained(pl_bool(n != 0));
    if (tag == PL_NP_BOOL) return pl_retained((PyObject *)&((BoolLayout *)pl_numpy.api[BOOLS])[n != 0]);
    PyObject *box = new_scalar(tag);
    if (box != NULL) pl_np_store_int(box + 1, 0, tag, n);
    return box;
}

PyObject *pl_np_box_float(double x, int64_t tag) {
    if (tag == PL_PY_FLOAT) return pl_box_float(x);
    if (!pl_np_is_float(tag)) return pl_np_box_int((int64_t)x, tag);
    PyObject *box = new_scalar(tag);
    if (box != NULL) pl_np_store_float(box + 1, 0, tag, x);
    return box;
}

int64_t pl_np_tag_of(PyObject *object) {
    static const uint8_t commonest_first[] = {PL_NP_FLOAT64, PL_NP_INT64, PL_NP_FLOAT32, PL_NP_INT32,  PL_NP_UINT8, PL_NP_BOOL,
                                              PL_NP_INT8,    PL_NP_INT16, PL_NP_UINT16,  PL_NP_UINT32, PL_NP_UINT64};
    PyTypeObject *type = Py_TYPE(object);
    if (type == &PyFloat_Type) return PL_PY_FLOAT;
    if (type == &PyLong_Type) return PL_PY_INT;
    if (type == &PyBool_Type) return PL_PY_BOOL;
    if (pl_numpy.array_type == NULL && !pl_find_numpy(type)) return PL_NO_TYPE;
    for (size_t i = 0; i < sizeof commonest_first; i++) {
        if (type == pl_numpy.dtypes[commonest_first[i]]->scalar_type) return commonest_first[i];
    }
    return PL_NO_TYPE;
}

/* The error state has three bits for each kind of error, which are 0 if it is ignored. */
enum { UNDERFLOW_BITS = 7 << 6 };

/* NumPy 1 keeps it in the thread's dict, as the second item of a list. */
static int ignored_in_thread(PyThreadState *ts) {
    static PyObject *key;
    if (ts->dict == NULL || PyDict_GET_SIZE(ts->dict) == 0) return 1;
    if (key == NULL && (key = PyUnicode_InternFromString("UFUNC_PYVALS")) == NULL) return PyErr_Clear(), 0;
    PyObject *state = PyDict_GetItem(ts->dict, key);
    int64_t mask;
    if (state == NULL) return 1;
    return PyList_CheckExact(state) && PyList_GET_SIZE(state) == 3 && pl_unbox_int(PyList_GET_ITEM(state, 1), &mask) && !(mask & UNDERFLOW_BITS);
}

/* NumPy 2 keeps it in a context variable, as the first field of what a capsule points at. */
static int ignored_in_context(void) {
    static const char capsule_name[] = "numpy.ufunc.extobj";
    static PyObject *variable;
    if (variable == NULL) variable = Py_XNewRef(PyDict_GetItemString(PyModule_GetDict(pl_numpy.module), "_extobj_contextvar"));
    PyObject *state;
    if (variable == NULL || !PyContextVar_CheckExact(variable)) return 0;
    if (PyContextVar_Get(variable, NULL, &state) < 0) return PyErr_Clear(), 0;
    if (state == NULL) return 1;
    pl_release_shared(state);
    return PyCapsule_IsValid(state, capsule_name) && !(*(int *)PyCapsule_GetPointer(state, capsule_name) & UNDERFLOW_BITS);
}

int pl_np_ignores_underflow(PyThreadState *ts) {
    return pl_numpy.major == 2 ? ts->context == NULL || ignored_in_context() : ignored_in_thread(ts);
}

static uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

int pl_np_is_quiet(double result, int64_t tag, double a, double b) {
    if (!pl_np_is_float(tag)) return 0;
    if (isinf(result)) return isinf(a) || isinf(b);
    if (!isnan(result)) return a == 0 || isinf(b) || tag == PL_PY_FLOAT || pl_np_ignores_underflow(pl_thread_state());
    /* A quiet NaN passes through. Which of two would is up to NumPy's C compiler. */
    uint64_t bits = bits_of(result);
    return (isnan(a) || isnan(b)) && (!isnan(a) || bits_of(a) == bits) && (!isnan(b) || bits_of(b) == bits);
}

int pl_np_recognise(PyObject *object, PyObject *name, PlUfuncCache *cache) {
    PyTypeObject *type = Py_TYPE(object);
    if (cache->function != NULL || strcmp(type->tp_name, "numpy.ufunc") != 0 || !pl_find_numpy(type)) return 0;
    PlUfunc *ufunc = (PlUfunc *)object;
    if (PyDict_GetItem(PyModule_GetDict(pl_numpy.module), name) != object || PyUnicode_CompareWithASCIIString(name, ufunc->name) != 0) return 0;
    /* NumPy takes the first loop that suits. */
    for (int i = ufunc->loop_count - 1; i >= 0 && ufunc->operands == 2; i--) {
        int input = ufunc->types[2 * i], which = input - PL_NP_FLOAT32;
        if ((which == 0 || which == 1) && ufunc->types[2 * i + 1] == input) {
            cache->loops[which] = ufunc->loops[i];
            cache->loop_data[which] = ufunc->data == NULL ? NULL : ufunc->data[i];
        }
    }
    cache->function = pl_retained(object);
    return 1;
}

int pl_np_recognise_type(PyObject *object, int64_t tag) {
    return PyType_Check(object) && pl_find_numpy((PyTypeObject *)object) && (PyObject *)pl_numpy.dtypes[tag]->scalar_type == object;
}

int pl_np_apply(PyObject *name, double x, int64_t tag, PlUfuncCache *cache, double *result) {
    /* The two numbers lie apart, since some loops take another way if their operands are near. */
    enum { APART = 32 };
    static const Py_ssize_t count = 1, steps[2] = {0, 0};
    double room[APART + 1];
    int which = tag == PL_NP_FLOAT64;
    if (cache->loops[which] == NULL || !isfinite(x) || !pl_np_ignores_underflow(pl_thread_state())) return 0;
    pl_np_store_float(room, 0, tag, x);
    cache->loops[which]((char *[]){(char *)room, (char *)(room + APART)}, &count, steps, cache->loop_data[which]);
    *result = pl_np_load_float(room + APART, 0, tag);
    return isfinite(*result);
}
