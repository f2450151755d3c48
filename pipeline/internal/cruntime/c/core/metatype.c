/* The type of the types of compiled generators, and on 3.11 of compiled functions.

   Programs name CPython's types by example, as in type(lambda: 0), and look a
   value's type up in tables. So each of these types is equal to the one that it
   stands for, has its instances too, and calls it when it is called. */
#include "core/private.h"

/* The type that one stands for, or itself if it is any other. */
static PyObject *original(PyObject *type) {
#if PY_MINOR_VERSION == 11
    if (type == (PyObject *)&pl_own_function_type) return (PyObject *)&PyFunction_Type;
#endif
    if (type == (PyObject *)&pl_own_generator_type) return (PyObject *)&PyGen_Type;
    if (type == (PyObject *)&pl_own_coroutine_type) return (PyObject *)&PyCoro_Type;
    return type == (PyObject *)&pl_own_async_generator_type ? (PyObject *)&PyAsyncGen_Type : type;
}

PyObject *pl_get_constant(PyObject *self, void *constant) { return Py_NewRef((PyObject *)constant); }

void pl_borrow_docstrings(PyTypeObject *type) {
    PyTypeObject *model = (PyTypeObject *)original((PyObject *)type);
    if (model == type) return;
    type->tp_doc = model->tp_doc;
    for (PyMethodDef *own = type->tp_methods; own->ml_name != NULL; own++) {
        for (PyMethodDef *method = model->tp_methods; method != NULL && method->ml_name != NULL; method++) {
            if (strcmp(own->ml_name, method->ml_name) == 0) own->ml_doc = method->ml_doc;
        }
    }
}

static PyObject *compare(PyObject *self, PyObject *other, int operator) {
    if ((operator != Py_EQ && operator != Py_NE) || !PyType_Check(other)) Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong((original(self) == original(other)) == (operator == Py_EQ));
}

static Py_hash_t hash(PyObject *self) { return PyBaseObject_Type.tp_hash(original(self)); }

static PyObject *call(PyObject *self, PyObject *args, PyObject *keywords) {
    return PyType_Type.tp_call(original(self), args, keywords);
}

static PyObject *has_instance(PyObject *self, PyObject *object) {
    return PyBool_FromLong(original((PyObject *)Py_TYPE(object)) == original(self));
}

static PyObject *has_subclass(PyObject *self, PyObject *type) { return PyBool_FromLong(original(type) == original(self)); }

/* A class statement calls the type of its base, and type() calls this without checking that it is there. */
static PyObject *new_type(PyTypeObject *metatype, PyObject *args, PyObject *keywords) {
    PyObject *bases = PyTuple_GET_SIZE(args) == 3 ? PyTuple_GET_ITEM(args, 1) : Py_None;
    for (Py_ssize_t i = 0; PyTuple_Check(bases) && i < PyTuple_GET_SIZE(bases); i++) {
        PyTypeObject *base = (PyTypeObject *)PyTuple_GET_ITEM(bases, i);
        if (Py_IS_TYPE(base, metatype))
            return PyErr_Format(PyExc_TypeError, "type '%s' is not an acceptable base type", base->tp_name);
    }
    return PyType_Type.tp_call((PyObject *)&PyType_Type, args, keywords);
}

PyTypeObject pl_own_metatype = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "type",
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = new_type,
    .tp_richcompare = compare,
    .tp_hash = hash,
    .tp_call = call,
    .tp_methods = (PyMethodDef[]){
        {"__instancecheck__", has_instance, METH_O},
        {"__subclasscheck__", has_subclass, METH_O},
        {NULL},
    },
    .tp_base = &PyType_Type,
};
