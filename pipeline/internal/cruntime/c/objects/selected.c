/* Calls of what is likely to be a builtin function or method; see selected.h. */
#include "objects/private.h"

/* Whether the callee is a certain builtin. If so its reference, which cannot be the last, is released. */
PL_FAST int take_builtin(PyObject *callee, PyObject *builtin) {
    if (pl_unlikely(callee != builtin)) return 0;
    pl_release_shared(callee);
    return 1;
}

PL_FAST PyObject *after_releasing(PyObject *a, PyObject *result) {
    pl_release(a);
    return result;
}

PyObject *pl_call_len(PyThreadState *ts, PyObject *callee, PyObject *a) {
    if (!take_builtin(callee, PL_BUILTIN(len))) return pl_call1(ts, callee, a);
    Py_ssize_t length = pl_is_text(a) ? PyUnicode_GET_LENGTH(a) : PyList_CheckExact(a) ? Py_SIZE(a) : pl_length(a);
    pl_release(a);
    return length < 0 ? NULL : pl_box_int(length);
}

PyObject *pl_call_type(PyThreadState *ts, PyObject *callee, PyObject *a) {
    if (!take_builtin(callee, PL_BUILTIN(type))) return pl_call1(ts, callee, a);
    return after_releasing(a, pl_retained((PyObject *)Py_TYPE(a)));
}

PyObject *pl_call_int(PyThreadState *ts, PyObject *callee, PyObject *a) {
    return take_builtin(callee, PL_BUILTIN(int)) ? after_releasing(a, pl_to_int(a)) : pl_call1(ts, callee, a);
}

PyObject *pl_call_str(PyThreadState *ts, PyObject *callee, PyObject *a) {
    return take_builtin(callee, PL_BUILTIN(str)) ? after_releasing(a, pl_to_str(a)) : pl_call1(ts, callee, a);
}

PyObject *pl_call_abs(PyThreadState *ts, PyObject *callee, PyObject *a) {
    return PyLong_CheckExact(a) && pl_int_size(a) >= 0 && take_builtin(callee, PL_BUILTIN(abs)) ? a : pl_call1(ts, callee, a);
}

PyObject *pl_call_ord(PyThreadState *ts, PyObject *callee, PyObject *a) {
    if (!pl_is_text(a) || PyUnicode_GET_LENGTH(a) != 1 || !take_builtin(callee, PL_BUILTIN(ord))) return pl_call1(ts, callee, a);
    return after_releasing(a, pl_box_int(PyUnicode_READ_CHAR(a, 0)));
}

PyObject *pl_call_id(PyThreadState *ts, PyObject *callee, PyObject *a) {
    if (!take_builtin(callee, PL_BUILTIN(id))) return pl_call1(ts, callee, a);
    PyObject *identity = pl_new_int((int64_t)(uintptr_t)a);
    if (identity != NULL && PySys_Audit("builtins.id", "O", identity) < 0) Py_CLEAR(identity);
    return after_releasing(a, identity);
}

PyObject *pl_call_next(PyThreadState *ts, PyObject *callee, PyObject *a) {
    if (!pl_is_generator(a) || !take_builtin(callee, PL_BUILTIN(next))) return pl_call1(ts, callee, a);
    PyObject *item = pl_generator_step(ts, (PlGenerator *)a, 1);
    if (item == NULL && !PyErr_Occurred()) PyErr_SetNone(PyExc_StopIteration);
    return after_releasing(a, item);
}

/* Gives the second if it is better and otherwise the first, and releases the other. */
PL_FAST PyObject *choose(PyObject *a, PyObject *b, int better) {
    if (better > 0) return after_releasing(a, b);
    if (better < 0) pl_release(a);
    return after_releasing(b, better < 0 ? NULL : a);
}

PyObject *pl_call_min(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b) {
    return take_builtin(callee, PL_BUILTIN(min)) ? choose(a, b, pl_test_lt(b, a)) : pl_call2(ts, callee, a, b);
}

PyObject *pl_call_max(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b) {
    return take_builtin(callee, PL_BUILTIN(max)) ? choose(a, b, pl_test_gt(b, a)) : pl_call2(ts, callee, a, b);
}

PyObject *pl_call_divmod(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b) {
    PyObject *pair = callee == PL_BUILTIN(divmod) && PyLong_CheckExact(a) && PyLong_CheckExact(b) ? pl_divmod_ints(a, b) : PL_DECLINED;
    if (pair == PL_DECLINED) return pl_call2(ts, callee, a, b);
    pl_release_shared(callee);
    return after_releasing(b, after_releasing(a, pair));
}

int pl_test_instance(PyThreadState *ts, PyObject *callee, PyObject *object, PyObject *classes) {
    if (!take_builtin(callee, PL_BUILTIN(isinstance))) return pl_truth_of_result(pl_call2(ts, callee, object, classes));
    int answer = (PyObject *)Py_TYPE(object) == classes ? 1 : pl_is_instance(object, classes);
    pl_release(object);
    pl_release(classes);
    return answer;
}

int pl_test_instance_of_any(PyThreadState *ts, PyObject *callee, PyObject *object, PyObject **classes, Py_ssize_t count) {
    if (!take_builtin(callee, PL_BUILTIN(isinstance))) {
        PyObject *tuple = pl_build_tuple(classes, count);
        if (tuple != NULL) return pl_test_instance(ts, callee, object, tuple);
        pl_drop(object);
        pl_drop(callee);
        return -1;
    }
    int answer = pl_is_instance_of_any(object, classes, count);
    pl_release(object);
    while (count > 0) pl_release(classes[--count]);
    return answer;
}

PyObject *pl_call_append(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *item) {
    if (callee != NULL) return pl_call_method1(ts, callee, self, item);
    return after_releasing(self, pl_list_append(self, item) < 0 ? NULL : pl_retained(Py_None));
}

/* Calls a method of a builtin type after all, and releases the arguments, of which the first is its owner. */
PL_APART static PyObject *call_by_name(PyObject **interned, const char *name, PyObject **args, Py_ssize_t count) {
    if (*interned == NULL) *interned = PyUnicode_InternFromString(name);
    PyObject *result = *interned == NULL ? NULL : PyObject_VectorcallMethod(*interned, args, count, NULL);
    for (Py_ssize_t i = 0; i < count; i++) pl_release(args[i]);
    return result;
}

PyObject *pl_call_pop(PyThreadState *ts, PyObject *callee, PyObject *self) {
    static PyObject *name;
    if (callee != NULL) return pl_call_method0(ts, callee, self);
    PyObject *item = pl_list_pop(self, NULL, 0);
    return item != PL_DECLINED ? after_releasing(self, item) : call_by_name(&name, "pop", (PyObject *[]){self}, 1);
}

PyObject *pl_call_get1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *key) {
    return callee != NULL ? pl_call_method1(ts, callee, self, key) : pl_call_get2(ts, NULL, self, key, pl_retained(Py_None));
}

PyObject *pl_call_get2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *key, PyObject *otherwise) {
    static PyObject *name;
    if (callee != NULL) return pl_call_method2(ts, callee, self, key, otherwise);
    PyObject **place = pl_dict_find(self, key);
    if (place == PL_UNSURE) return call_by_name(&name, "get", (PyObject *[]){self, key, otherwise}, 3);
    PyObject *value = pl_retained(place != NULL ? *place : otherwise);
    return after_releasing(otherwise, after_releasing(key, after_releasing(self, value)));
}

PL_FAST PyObject *starts_with(PyObject **args, Py_ssize_t count) {
    static PyObject *name;
    PyObject *answer = pl_str_startswith(args[0], args + 1, count - 1);
    if (answer == PL_DECLINED) return call_by_name(&name, "startswith", args, count);
    for (Py_ssize_t i = 0; i < count; i++) pl_release(args[i]);
    return answer;
}

PyObject *pl_call_startswith1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *prefix) {
    return callee != NULL ? pl_call_method1(ts, callee, self, prefix) : starts_with((PyObject *[]){self, prefix}, 2);
}

PyObject *pl_call_startswith2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *prefix, PyObject *start) {
    return callee != NULL ? pl_call_method2(ts, callee, self, prefix, start) : starts_with((PyObject *[]){self, prefix, start}, 3);
}
