/* Finding NumPy in the process; see numpy.h. */
#include "numpy/numpy.h"

struct PlNumpy pl_numpy;

/* Places in the table of NumPy's C functions, which every release keeps. */
enum { ABI_VERSION = 0, ARRAY_TYPE = 2, DTYPE_OF_NUMBER = 45, NEW_SCALAR = 60, NEW_FROM_DTYPE = 94, FEATURES = 211, DEFAULT_ALLOCATOR = 306 };

static int read_table(PyObject *module) {
    PyObject *capsule = module != NULL && PyModule_Check(module) ? PyDict_GetItemString(PyModule_GetDict(module), "_ARRAY_API") : NULL;
    if (capsule == NULL || !PyCapsule_IsValid(capsule, NULL)) return 0;
    void **api = PyCapsule_GetPointer(capsule, NULL);
    int major = (int)(((unsigned (*)(void))api[ABI_VERSION])() >> 24);
    if (major != 1 && major != 2) return 0;
    pl_numpy = (struct PlNumpy){.array_type = api[ARRAY_TYPE], .major = major, .api = api, .module = pl_retained(module)};
    pl_numpy.features = (int)((unsigned (*)(void))api[FEATURES])();
    pl_numpy.default_allocator = *(PyObject **)api[DEFAULT_ALLOCATOR];
    for (int number = 0; number < PL_NP_TYPES; number++) pl_numpy.dtypes[number] = ((PlDtype * (*)(int)) api[DTYPE_OF_NUMBER])(number);
    return 1;
}

int pl_find_numpy(PyTypeObject *type) {
    if (pl_numpy.array_type != NULL) return 1;
    if (type->tp_name[0] != 'n' || strncmp(type->tp_name, "numpy.", 6) != 0) return 0;
    PyObject *modules = PyImport_GetModuleDict();
    return read_table(PyDict_GetItemString(modules, "numpy._core._multiarray_umath")) ||
           read_table(PyDict_GetItemString(modules, "numpy.core._multiarray_umath"));
}

PyObject *pl_new_numpy_scalar(PlNumpyType type, void *element) {
    return ((PyObject * (*)(void *, PlDtype *, PyObject *)) pl_numpy.api[NEW_SCALAR])(element, pl_numpy.dtypes[type], NULL);
}

PyObject *pl_new_ndarray(PlNumpyType type, int dimensions, const Py_ssize_t *shape) {
    PyObject *(*make)(PyTypeObject *, PyObject *, int, const Py_ssize_t *, const Py_ssize_t *, void *, int, PyObject *) = pl_numpy.api[NEW_FROM_DTYPE];
    return make(pl_numpy.array_type, pl_retained((PyObject *)pl_numpy.dtypes[type]), dimensions, shape, NULL, NULL, 0, NULL);
}
