/* The primitives of ir/prims_core.go and ir/prims_runtime.go, which describe them. */
#ifndef PLEACH_STATEMENTS_H
#define PLEACH_STATEMENTS_H

#include "objects/objects.h"

PL_BEGIN_RUNTIME

#include "statements/language.h"

void pl_raise_unbound(PyObject *name);

PL_FAST PyObject *pl_bound(PyObject *value, PyObject *name) {
    if (pl_unlikely(value == NULL)) pl_raise_unbound(name);
    return value;
}

/* namespaces.c */
PyObject *pl_load_name(PlFrame *fr, PyObject *name);
int pl_delete_global(PlFrame *fr, PyObject *name);
int pl_setup_annotations(PlFrame *fr);
PyObject *pl_load_build_class(PlFrame *fr);
PL_FAST PyObject *pl_make_cell(PyObject *value) { return pl_new_cell(value); }

/* stars.c */
PyObject *pl_build_set(PyObject **items, Py_ssize_t count);
int pl_set_update(PyObject *set, PyObject *iterable);
int pl_dict_update(PyObject *dict, PyObject *mapping);
int pl_list_extend_star(PyObject *list, PyObject *iterable);
int pl_unpack_star(PyObject *iterable, Py_ssize_t before, Py_ssize_t count, PyObject **out);
int pl_merge_keywords(PyObject *dict, PyObject *mapping, PyObject *callee);
PyObject *pl_call_star(PyThreadState *ts, PyObject *callee, PyObject *iterable, PyObject *keywords);
PyObject *pl_call_forward(PyThreadState *ts, PyObject *callee, PyObject *iterable, PyObject *mapping);

/* groups.c */
int pl_split_group(PyThreadState *ts, PyObject *exception, PyObject *classes, PyObject **out);
PyObject *pl_merge_groups(PyObject *caught, PyObject *raised);

/* with.c */
int pl_enter_with(PyThreadState *ts, PyObject *manager, int is_async, PyObject **out);
PyObject *pl_exit_with(PyThreadState *ts, PyObject *method, PyObject *self, PyObject *exception);

/* imports.c */
PyObject *pl_import_name(PlFrame *fr, PyObject *name, PyObject *names, PyObject *level);
PyObject *pl_import_from(PyObject *module, PyObject *name);
int pl_import_star(PlFrame *fr, PyObject *module);
PyObject *pl_import_lazily(PlFrame *fr, PyObject *name, PyObject *names, PyObject *level, int is_marked);

/* patterns.c */
PL_FAST int pl_has_flag(PyObject *subject, unsigned long flag) { return (Py_TYPE(subject)->tp_flags & flag) != 0; }

PL_FAST int pl_has_length(PyObject *subject, Py_ssize_t wanted, int or_more) {
    int is_plain = PyTuple_CheckExact(subject) || PyList_CheckExact(subject);
    Py_ssize_t length = is_plain ? Py_SIZE(subject) : PyObject_Size(subject);
    if (length < 0) return -1;
    return or_more ? length >= wanted : length == wanted;
}

PyObject *pl_item_from_end(PyObject *subject, Py_ssize_t distance);
PyObject *pl_match_keys(PyObject *subject, PyObject *keys);
PyObject *pl_mapping_rest(PyObject *subject, PyObject *keys);
PyObject *pl_match_class(PyObject *subject, PyObject *type, Py_ssize_t positional, PyObject *names);

/* aliases.c */
PyObject *pl_make_type_alias(PyObject *name, PyObject *function);

/* templates.c */
PyObject *pl_make_interpolation(PyObject *value, PyObject *text, int conversion, PyObject *spec);
PyObject *pl_make_template(PyObject *texts, PyObject *interpolations);

PL_END_RUNTIME
#endif
