/* Shortcuts for the standard library's modules in C, which may be imported at any time or never; see PlShortcut. */
#include "typed/typed.h"
#include "objects/private.h"

static PyObject *math_gcd(PyObject *Py_UNUSED(module), PyObject **args, Py_ssize_t count) {
    int64_t x, y;
    if (count != 2 || !pl_unbox_int(args[0], &x) || !pl_unbox_int(args[1], &y)) return PL_DECLINED;
    if (x == INT64_MIN || y == INT64_MIN) return PL_DECLINED;
    uint64_t a = (uint64_t)Py_ABS(x), b = (uint64_t)Py_ABS(y);
    if (a == 0 || b == 0) return pl_box_int((int64_t)(a | b));
    /* One division brings the two to the same size, and shifts and subtractions do the rest. */
    uint64_t larger = Py_MAX(a, b);
    a = Py_MIN(a, b);
    if ((b = larger % a) == 0) return pl_box_int((int64_t)a);
    int twos = __builtin_ctzll(a | b);
    a >>= __builtin_ctzll(a);
    while (b != 0) {
        b >>= __builtin_ctzll(b);
        uint64_t smaller = Py_MIN(a, b);
        b = Py_MAX(a, b) - smaller;
        a = smaller;
    }
    return pl_box_int((int64_t)(a << twos));
}

static const PlNamedShortcut math_shortcuts[] = {{"gcd", math_gcd}, {NULL, NULL}};

PyModuleDef *pl_definition_named(PyObject *module, const char *name) {
    PyModuleDef *definition = module != NULL && PyModule_Check(module) ? PyModule_GetDef(module) : NULL;
    return definition != NULL && definition->m_name != NULL && strcmp(definition->m_name, name) == 0 ? definition : NULL;
}

void pl_notice_value(PyObject *value) {
    static struct {
        const char *module;
        const PlNamedShortcut *shortcuts; /* null once they have been added */
    } wanted[] = {{"math", math_shortcuts}, {"_heapq", pl_heapq_shortcuts}, {"_bisect", pl_bisect_shortcuts}, {"_struct", pl_struct_shortcuts}};
    if (PyCMethod_CheckExact(value)) pl_notice_type(((PyCMethodObject *)value)->mm_class);
    for (size_t i = 0; PyCFunction_CheckExact(value) && i < Py_ARRAY_LENGTH(wanted); i++) {
        PyModuleDef *definition = wanted[i].shortcuts == NULL ? NULL : pl_definition_named(((PyCFunctionObject *)value)->m_self, wanted[i].module);
        if (definition == NULL) continue;
        pl_add_shortcuts(definition->m_methods, wanted[i].shortcuts);
        wanted[i].shortcuts = NULL;
    }
}
