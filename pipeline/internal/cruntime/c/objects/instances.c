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

/* The module _abc's record of a class whose metaclass asks only that, or null. */
static PlAbcLayout *abstract_record(PyTypeObject *type, PyObject *class_) {
    if (Py_TYPE(type)->tp_hash != PyBaseObject_Type.tp_hash || !tells_its_type(type)) return NULL;
    if (pl_lookup(Py_TYPE(class_), abstract_data_name)->load != PL_IN_CLASS) return NULL;
    PyObject *data = pl_lookup((PyTypeObject *)class_, abstract_data_name)->value;
    if (data == NULL || !(Py_TYPE(data)->tp_flags & Py_TPFLAGS_HEAPTYPE) || strcmp(Py_TYPE(data)->tp_name, "_abc._abc_data") != 0) return NULL;
    return ((PyHeapTypeObject *)Py_TYPE(data))->ht_module != NULL ? (PlAbcLayout *)data : NULL;
}

PL_APART static int by_record(PyTypeObject *type, PlAbcLayout *record) {
    if (PyFunction_GET_CODE(abstract_check) != abstract_code) return UNDECIDED;
    if (record->accepted != NULL && pl_weak_set_has(record->accepted, (PyObject *)type)) return 1;
    PyObject *module = ((PyHeapTypeObject *)Py_TYPE(record))->ht_module;
    if (module == NULL || record->refused == NULL) return UNDECIDED;
    PlAbcModuleLayout *state = ((PyModuleObject *)module)->md_state;
    return record->refused_version == state->registrations && pl_weak_set_has(record->refused, (PyObject *)type) ? 0 : UNDECIDED;
}

/* What has been found of one version each of a type, a class and that class's metaclass. */
typedef struct {
    uint32_t type, class_, metaclass; /* the last is one more than the version, so that zeros match nothing */
    int answer;
    PlAbcLayout *record; /* borrowed from the class; unless it is null, it has the answer */
} Verdict;

#define VERDICTS 512
static Verdict verdicts[VERDICTS];

PL_FAST Verdict *verdict_on(PyTypeObject *type, PyTypeObject *class_) { return &verdicts[(type->tp_version_tag * 37 + class_->tp_version_tag) % VERDICTS]; }

PL_APART static int decide_anew(PyTypeObject *type, PyObject *class_) {
    Verdict found = {pl_type_version(type), pl_type_version((PyTypeObject *)class_), pl_type_version(Py_TYPE(class_)) + 1, UNDECIDED};
    PyObject *check = pl_lookup(Py_TYPE(class_), PL_SPECIAL(instancecheck))->value;
    if (check == type_check) {
        found.answer = by_inheritance(type, class_);
    } else if (check != NULL && check == abstract_check) {
        found.record = abstract_record(type, class_);
    }
    if (found.type != 0 && found.class_ != 0 && found.metaclass > 1) *verdict_on(type, (PyTypeObject *)class_) = found;
    return found.record != NULL ? by_record(type, found.record) : found.answer;
}

PL_FAST int decide(PyTypeObject *type, PyObject *class_) {
    if ((PyObject *)type == class_) return 1;
    if (pl_unlikely(!PyType_Check(class_))) return UNDECIDED;
    Verdict *known = verdict_on(type, (PyTypeObject *)class_);
    if (pl_unlikely(known->type != type->tp_version_tag || known->class_ != ((PyTypeObject *)class_)->tp_version_tag ||
                    known->metaclass != Py_TYPE(class_)->tp_version_tag + 1)) {
        return decide_anew(type, class_);
    }
    return known->record != NULL ? by_record(type, known->record) : known->answer;
}

/* Tuples of classes may hold tuples. Deeper ones are left to CPython, which bounds its recursion. */
#define DEEPEST_TUPLE 2

PL_APART static int decide_for_any(PyTypeObject *type, PyObject *tuple, int depth) {
    for (Py_ssize_t i = 0; i < Py_SIZE(tuple); i++) {
        PyObject *item = PL_TUPLE_ITEMS(tuple)[i];
        int answer = PyTuple_CheckExact(item) && depth < DEEPEST_TUPLE ? decide_for_any(type, item, depth + 1) : decide(type, item);
        if (answer != 0) return answer;
    }
    return 0;
}

int pl_peek_instance(PyObject *object, PyObject *classes) {
    return PyTuple_CheckExact(classes) ? decide_for_any(Py_TYPE(object), classes, 0) : decide(Py_TYPE(object), classes);
}

int pl_is_instance(PyObject *object, PyObject *classes) {
    int answer = pl_peek_instance(object, classes);
    return pl_likely(answer != UNDECIDED) ? answer : PyObject_IsInstance(object, classes);
}

int pl_is_instance_of_any(PyObject *object, PyObject **classes, Py_ssize_t count) {
    int answer = 0;
    for (Py_ssize_t i = 0; i < count && answer == 0; i++) answer = pl_is_instance(object, classes[i]);
    return answer;
}
