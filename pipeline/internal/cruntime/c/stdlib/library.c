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

/* The marks of the group that the arguments give by its number, or null. */
PL_FAST Py_ssize_t *marks_of(PyObject *self, PyObject **args, Py_ssize_t count) {
    PlMatchLayout *match = (PlMatchLayout *)self;
    if (count == 0) return match->marks;
    if (count > 1 || !pl_is_short(args[0]) || (uint64_t)pl_short_value(args[0]) >= (uint64_t)match->groups) return NULL;
    return match->marks + 2 * pl_short_value(args[0]);
}

PL_FAST PyObject *text_between(PyObject *text, Py_ssize_t *marks) {
    if (marks[0] < 0) return pl_retained(Py_None);
    return pl_substring(text, marks[0], Py_MAX(marks[0], marks[1]));
}

static PyObject *match_group(PyObject *self, PyObject **args, Py_ssize_t count) {
    PyObject *text = ((PlMatchLayout *)self)->string, *groups[PL_POOLED_TUPLES];
    if (text == NULL || !pl_is_text(text) || count > PL_POOLED_TUPLES) return PL_DECLINED;
    if (count <= 1) {
        Py_ssize_t *marks = marks_of(self, args, count);
        return marks == NULL ? PL_DECLINED : text_between(text, marks);
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        Py_ssize_t *marks = marks_of(self, args + i, 1);
        if (marks != NULL && (groups[i] = text_between(text, marks)) != NULL) continue;
        while (i > 0) pl_drop(groups[--i]);
        return marks == NULL ? PL_DECLINED : NULL;
    }
    return pl_build_tuple(groups, count);
}

static PyObject *match_start(PyObject *self, PyObject **args, Py_ssize_t count) {
    Py_ssize_t *marks = marks_of(self, args, count);
    return marks == NULL ? PL_DECLINED : pl_box_int(marks[0]);
}

static PyObject *match_end(PyObject *self, PyObject **args, Py_ssize_t count) {
    Py_ssize_t *marks = marks_of(self, args, count);
    return marks == NULL ? PL_DECLINED : pl_box_int(marks[1]);
}

static const PlNamedShortcut match_shortcuts[] = {{"group", match_group}, {"start", match_start}, {"end", match_end}, {NULL, NULL}};

static PyModuleDef *definition_named(PyObject *module, const char *name) {
    PyModuleDef *definition = module != NULL && PyModule_Check(module) ? PyModule_GetDef(module) : NULL;
    return definition != NULL && definition->m_name != NULL && strcmp(definition->m_name, name) == 0 ? definition : NULL;
}

void pl_notice_type(PyTypeObject *type) {
    static int knows_matches;
    if (knows_matches || !(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || type->tp_basicsize < (Py_ssize_t)sizeof(PlMatchLayout)) return;
    if (definition_named(((PyHeapTypeObject *)type)->ht_module, "_sre") == NULL || strcmp(type->tp_name, "re.Match") != 0) return;
    pl_add_shortcuts(type->tp_methods, match_shortcuts);
    knows_matches = 1;
}

void pl_notice_value(PyObject *value) {
    static struct {
        const char *module;
        const PlNamedShortcut *shortcuts; /* null once they have been added */
    } wanted[] = {{"math", math_shortcuts}, {"_heapq", pl_heapq_shortcuts}, {"_bisect", pl_bisect_shortcuts}};
    for (size_t i = 0; PyCFunction_CheckExact(value) && i < Py_ARRAY_LENGTH(wanted); i++) {
        PyModuleDef *definition = wanted[i].shortcuts == NULL ? NULL : definition_named(((PyCFunctionObject *)value)->m_self, wanted[i].module);
        if (definition == NULL) continue;
        pl_add_shortcuts(definition->m_methods, wanted[i].shortcuts);
        wanted[i].shortcuts = NULL;
    }
}
