/* Functions that only read an attribute, or hash one, as those behind every enum do.
   Calling one from C costs several times its work, so that work is done here without a frame. */
#include "objects/private.h"

#include "cpython/layout_bytecode.h"

typedef enum { ANYTHING_ELSE, GIVES_ATTRIBUTE, CALLS_GLOBAL_ON_ATTRIBUTE } Shape;

typedef struct {
    PyObject *code; /* owned */
    Shape shape;
    PyObject *attribute, *callee; /* names */
    PlAttrCache attribute_cache;
    PlGlobalCache callee_cache;
} Accessor;

#define ACCESSORS 32
static Accessor accessors[ACCESSORS];

/* Accepts `return first.name` and `return callee(first.name)`. */
PL_RARE static void study(Accessor *accessor, PyCodeObject *code) {
    PyObject *old = accessor->code, *bytes = PyCode_GetCode(code);
    if (bytes == NULL) return PyErr_Clear();
    *accessor = (Accessor){pl_retained((PyObject *)code)};
    PlReader reader = pl_reader_of(bytes);
    int callee, attribute, count = 1, calls = pl_reads(&reader, PL_READ_CALLEE, &callee);
    if (pl_reads(&reader, PL_READ_LOCAL, NULL) && pl_reads(&reader, PL_READ_ATTRIBUTE, &attribute) &&
        (!calls || pl_reads(&reader, PL_CALL, &count)) && count == 1 && pl_reads(&reader, PL_RETURN, NULL)) {
        accessor->shape = calls ? CALLS_GLOBAL_ON_ATTRIBUTE : GIVES_ATTRIBUTE;
        accessor->attribute = PyTuple_GET_ITEM(code->co_names, attribute);
        accessor->callee = calls ? PyTuple_GET_ITEM(code->co_names, callee) : NULL;
    }
    Py_DECREF(bytes);
    /* The table is the last to hold a code only once its class has gone. A weak reference to it could run code. */
    if (old != NULL && (Py_REFCNT(old) > 1 || ((PyCodeObject *)old)->co_weakreflist == NULL)) pl_release(old);
}

/* Only code that is this short is worth a place in the table. */
#define LONGEST_ACCESSOR 32

PL_FAST Accessor *accessor_of(PyObject *function, Shape shape) {
    if (function == NULL || !pl_is_any_function(function)) return NULL;
    PyCodeObject *code = (PyCodeObject *)((PyFunctionObject *)function)->func_code;
    if (Py_SIZE(code) > LONGEST_ACCESSOR || code->co_argcount != 1 || code->co_nlocalsplus != 1) return NULL;
    if (Py_SIZE(code->co_names) != (shape == GIVES_ATTRIBUTE ? 1 : 2)) return NULL;
    Accessor *accessor = &accessors[(uintptr_t)code / 16 % ACCESSORS];
    if (pl_unlikely(accessor->code != (PyObject *)code)) study(accessor, code);
    return accessor->code == (PyObject *)code && accessor->shape == shape && !pl_is_observed(pl_thread_state(), code) ? accessor : NULL;
}

PyObject *pl_attribute_given_by(PyObject *function) {
    Accessor *accessor = accessor_of(function, GIVES_ATTRIBUTE);
    return accessor == NULL ? NULL : accessor->attribute;
}

PyObject *pl_peek_result(PyObject *function, PyObject *argument) {
    Accessor *accessor = accessor_of(function, GIVES_ATTRIBUTE);
    return accessor == NULL ? NULL : pl_peek_attr(argument, accessor->attribute, &accessor->attribute_cache);
}

Py_hash_t pl_hash_by_accessor(PyObject *key) {
    PyFunctionObject *method = (PyFunctionObject *)pl_lookup(Py_TYPE(key), PL_SPECIAL(hash))->value;
    Accessor *accessor = accessor_of((PyObject *)method, CALLS_GLOBAL_ON_ATTRIBUTE);
    if (accessor == NULL) return -1;
    if (pl_peek_builtin_hot(method->func_globals, method->func_builtins, accessor->callee, &accessor->callee_cache) != PL_BUILTIN(hash)) return -1;
    PyObject *value = pl_peek_by_route(key, accessor->attribute, &accessor->attribute_cache, PL_IN_VALUES);
    return value == NULL || Py_TYPE(value)->tp_flags & Py_TPFLAGS_HEAPTYPE || PyTuple_CheckExact(value) ? -1 : pl_plain_hash(value);
}

/* The code of the __get__ of enum.property, which for an instance is `return self.fget(instance)`. */
static PyObject *enum_getter, *fget_name;

PL_RARE static int is_enum_getter(PyFunctionObject *get) {
    PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "enum");
    if (module == NULL || !PyModule_Check(module) || PyModule_GetDict(module) != get->func_globals) return 0;
    if (PyUnicode_CompareWithASCIIString(((PyCodeObject *)get->func_code)->co_qualname, "property.__get__") != 0) return 0;
    if ((fget_name = PyUnicode_InternFromString("fget")) == NULL) return PyErr_Clear(), 0;
    enum_getter = pl_retained(get->func_code);
    return 1;
}

PyObject *pl_bind_own_descriptor(PyObject *descriptor, PyObject *instance, PyTypeObject *type) {
    static PlAttrCache fget_cache;
    static PyObject *refused; /* only ever compared */
    PyObject *get = pl_lookup(Py_TYPE(descriptor), PL_SPECIAL(get))->value;
    if (get == NULL || !pl_is_any_function(get)) return PL_DECLINED;
    if (pl_is_function(get)) {
        PyObject *args[] = {NULL, pl_retained(descriptor), pl_retained(instance), pl_retained(type != NULL ? (PyObject *)type : Py_None)};
        PyObject *result = pl_call(pl_thread_state(), pl_retained(get), NULL, args + 1, 3);
        pl_release(get);
        return result;
    }
    PyObject *code = ((PyFunctionObject *)get)->func_code;
    if (code != enum_getter && (enum_getter != NULL || code == refused || !is_enum_getter((PyFunctionObject *)get))) return refused = code, PL_DECLINED;
    PyObject *value = pl_is_observed(pl_thread_state(), (PyCodeObject *)code) ? NULL : pl_peek_result(pl_peek_attr(descriptor, fget_name, &fget_cache), instance);
    return value != NULL ? pl_retained(value) : PL_DECLINED;
}
