/* The cheaper forms of operations that the selection pass chooses. */

/* Calls without keywords. All take the callee and the arguments. A method's `self` may be null, and is then left out. */
PyObject *pl_call0(PyThreadState *ts, PyObject *callee);
PyObject *pl_call1(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call2(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b);
PyObject *pl_call3(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b, PyObject *c);
PyObject *pl_call4(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b, PyObject *c, PyObject *d);
PyObject *pl_call_method0(PyThreadState *ts, PyObject *callee, PyObject *self);
PyObject *pl_call_method1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *a);
PyObject *pl_call_method2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *a, PyObject *b);
PyObject *pl_call_method3(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *a, PyObject *b, PyObject *c);

/* The same where the callee is likely to be the builtin of that name. */
PyObject *pl_call_len(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_type(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_int(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_str(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_abs(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_ord(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_id(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_min(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b);
PyObject *pl_call_max(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b);
PyObject *pl_call_divmod(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b);

/* The truth of a call of what is likely to be isinstance, with one class or with the items of a tuple. */
int pl_test_instance(PyThreadState *ts, PyObject *callee, PyObject *object, PyObject *classes);
int pl_test_instance_of_any(PyThreadState *ts, PyObject *callee, PyObject *object, PyObject **classes, Py_ssize_t count);

/* pl_load_method, but the callee is null if the owner has just this builtin type. */
PL_FAST int pl_load_method_unless(PyTypeObject *type, PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **out) {
    PyObject *found[2]; /* so that the caller's array can stay in registers */
    out[0] = NULL;
    out[1] = owner;
    if (pl_likely(Py_IS_TYPE(owner, type))) return 0;
    if (pl_load_method(owner, name, cache, found) < 0) return -1;
    out[0] = found[0];
    out[1] = found[1];
    return 0;
}

/* The method calls that go with it. */
PyObject *pl_call_append(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *item);
PyObject *pl_call_pop(PyThreadState *ts, PyObject *callee, PyObject *self);
PyObject *pl_call_get1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *key);
PyObject *pl_call_get2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *key, PyObject *otherwise);
PyObject *pl_call_startswith1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *prefix);
PyObject *pl_call_startswith2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *prefix, PyObject *start);

/* container[key] for a constant key whose value is `index`. */
PL_FAST PyObject *pl_get_item_at(PyObject *container, PyObject *key, Py_ssize_t index) {
    if (index >= 0 && PyTuple_CheckExact(container) && pl_likely(index < Py_SIZE(container))) {
        return pl_retained(((PyTupleObject *)container)->ob_item[index]);
    }
    return pl_get_item(container, key);
}

/* An addition or subtraction of a constant `b`, which changes an int by `change`. */
PL_FAST PyObject *pl_step(PyObject *a, PyObject *b, int64_t change, binaryfunc general) {
    return pl_likely(pl_is_short(a)) ? pl_new_int(pl_short_value(a) + change) : general(a, b);
}

/* pl_add or pl_inplace_add, when the result is about to replace the local that `a` was read from. Takes `a`. */
PyObject *pl_add_to_local(PlFrame *fr, int slot, PyObject *a, PyObject *b, binaryfunc add);

PL_FAST PyObject *pl_add_to_copied_local(PlFrame *fr, int slot, PyObject **copy, PyObject *a, PyObject *b, binaryfunc add) {
    PyObject *sum = pl_add_to_local(fr, slot, a, b, add);
    *copy = PL_SLOT(fr, slot);
    return sum;
}

/* Comparisons with a constant ASCII str. Most unequal strs differ in their first character. */
PL_FAST int pl_differs_at_start(PyObject *a, PyObject *ascii) { return pl_is_ascii(a) && pl_ascii(a)[0] != pl_ascii(ascii)[0]; }
PL_FAST int pl_test_eq_ascii(PyObject *a, PyObject *b) { return pl_differs_at_start(a, b) ? 0 : pl_test_eq(a, b); }
PL_FAST int pl_test_ne_ascii(PyObject *a, PyObject *b) { return pl_differs_at_start(a, b) ? 1 : pl_test_ne(a, b); }
