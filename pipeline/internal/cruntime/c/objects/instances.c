/* isinstance(), without calls for ordinary classes and for what abstract ones have already decided. */
#include "objects/private.h"

PyObject *pl_class_getter;

/* type.__instancecheck__; ABCMeta.__instancecheck__, its code, and the name of its data. */
static PyObject *type_check, *abstract_check, *abstract_code, *abstract_data_name;

PL_RARE int pl_type_tests_init(void) {
    pl_class_getter = Py_XNewRef(_PyType_Lookup(&PyBaseObject_Type, PL_SPECIAL(class)));
    type_check = Py_XNewRef(_PyType_Lookup(&PyType_Type, PL_SPECIAL(instancecheck)));
    if ((abstract_data_name = PyUnicode_InternFromString("_abc_impl")) == NULL) return -1;
    PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "abc");
    if (module == NULL || !PyModule_Check(module)) return 0;
    PyObject *names = PyModule_GetDict(module), *metaclass = PyDict_GetItemString(names, "ABCMeta");
    if (metaclass == NULL || !PyType_Check(metaclass)) return 0;
    PyObject *check = _PyType_Lookup((PyTypeObject *)metaclass, PL_SPECIAL(instancecheck));
    if (check != NULL && PyFunction_Check(check) && PyFunction_GET_GLOBALS(check) == names) {
        abstract_check = Py_NewRef(check);
        abstract_code = Py_NewRef(PyFunction_GET_CODE(check));
    }
    return 0;
}

/* Whether an instance's __class__ is certain to be its type. */
PL_FAST int tells_its_type(PyTypeObject *type) {
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) && type->tp_getattro == PyObject_GenericGetAttr && type->tp_getset == NULL &&
        type->tp_members == NULL && type->tp_base == &PyBaseObject_Type) {
        return 1;
    }
    PlLookup *lookup = pl_lookup(type, PL_SPECIAL(class));
    return lookup->value == pl_class_getter && (lookup->load != PL_CUSTOM || type == &PyType_Type);
}

enum { UNDECIDED = -1 };

PL_FAST int by_inheritance(PyTypeObject *type, PyObject *class_) {
    PyObject *order = type->tp_mro;
    if (order == NULL) return UNDECIDED;
    for (Py_ssize_t i = 0; i < Py_SIZE(order); i++) {
        if (((PyTupleObject *)order)->ob_item[i] == class_) return 1;
    }
    return tells_its_type(type) ? 0 : UNDECIDED;
}

PL_APART static int by_metaclass(PyTypeObject *type, PyObject *class_) {
    PyTypeObject *metaclass = Py_TYPE(class_);
    PyObject *check = pl_lookup(metaclass, PL_SPECIAL(instancecheck))->value;
    if (check == type_check) return by_inheritance(type, class_);
    if (check == NULL || check != abstract_check || PyFunction_GET_CODE(check) != abstract_code) return UNDECIDED;
    if (Py_TYPE(type)->tp_hash != PyBaseObject_Type.tp_hash || !tells_its_type(type)) return UNDECIDED;
    if (pl_lookup(metaclass, abstract_data_name)->load != PL_IN_CLASS) return UNDECIDED;

    PlAbcLayout *data = (PlAbcLayout *)pl_lookup((PyTypeObject *)class_, abstract_data_name)->value;
    static PyTypeObject *data_type;
    if (data == NULL) return UNDECIDED;
    if (Py_TYPE(data) != data_type) {
        if (data_type != NULL || strcmp(Py_TYPE(data)->tp_name, "_abc._abc_data") != 0) return UNDECIDED;
        if (!(Py_TYPE(data)->tp_flags & Py_TPFLAGS_HEAPTYPE) || ((PyHeapTypeObject *)Py_TYPE(data))->ht_module == NULL) return UNDECIDED;
        data_type = (PyTypeObject *)Py_NewRef(Py_TYPE(data));
    }
    if (data->accepted != NULL && pl_weak_set_has(data->accepted, (PyObject *)type)) return 1;
    PyObject *module = ((PyHeapTypeObject *)data_type)->ht_module;
    if (module == NULL || data->refused == NULL) return UNDECIDED;
    PlAbcModuleLayout *state = ((PyModuleObject *)module)->md_state;
    return data->refused_version == state->registrations && pl_weak_set_has(data->refused, (PyObject *)type) ? 0 : UNDECIDED;
}

PL_FAST int decide(PyTypeObject *type, PyObject *class_) {
    if ((PyObject *)type == class_) return 1;
    if (PyType_CheckExact(class_)) return by_inheritance(type, class_);
    return PyType_Check(class_) ? by_metaclass(type, class_) : UNDECIDED;
}

int pl_is_instance_of_any(PyObject *object, PyObject **classes, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        int answer = decide(Py_TYPE(object), classes[i]);
        if (answer == UNDECIDED) answer = PyObject_IsInstance(object, classes[i]);
        if (answer != 0) return answer;
    }
    return 0;
}

int pl_is_instance(PyObject *object, PyObject *classes) {
    if (PyTuple_CheckExact(classes)) return pl_is_instance_of_any(object, ((PyTupleObject *)classes)->ob_item, Py_SIZE(classes));
    int answer = decide(Py_TYPE(object), classes);
    return answer != UNDECIDED ? answer : PyObject_IsInstance(object, classes);
}

int pl_peek_instance(PyObject *object, PyObject *class_) { return decide(Py_TYPE(object), class_); }
