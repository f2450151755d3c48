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
PyObject *pl_call_next(PyThreadState *ts, PyObject *callee, PyObject *a);
PyObject *pl_call_min(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b);
PyObject *pl_call_max(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b);
PyObject *pl_call_divmod(PyThreadState *ts, PyObject *callee, PyObject *a, PyObject *b);

/* The truth of a call of what is likely to be isinstance, with one class or with the items of a tuple. */
int pl_test_instance(PyThreadState *ts, PyObject *callee, PyObject *object, PyObject *classes);
int pl_test_instance_of_any(PyThreadState *ts, PyObject *callee, PyObject *object, PyObject **classes, Py_ssize_t count);

/* Method calls whose callee is null if `self` is exactly the list, dict or str that the name suggests. */
PyObject *pl_call_append(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *item);
PyObject *pl_call_pop(PyThreadState *ts, PyObject *callee, PyObject *self);
PyObject *pl_call_get1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *key);
PyObject *pl_call_get2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *key, PyObject *otherwise);
PyObject *pl_call_startswith1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *prefix);
PyObject *pl_call_startswith2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *prefix, PyObject *start);

/* The quick form of container[index] for a constant that is not negative. */
PL_FAST int pl_quick_item(PyObject *container, Py_ssize_t index, PyObject **item) {
    if (!PyTuple_CheckExact(container) || pl_unlikely(index >= Py_SIZE(container))) return 0;
    *item = pl_retained(((PyTupleObject *)container)->ob_item[index]);
    return 1;
}

/* An addition or subtraction of a constant `b`, which changes an int by `change`. */
PyObject *pl_step(PyObject *a, PyObject *b, int64_t change, binaryfunc general);

/* pl_add or pl_inplace_add, when the result is about to replace the local that `a` was read from. Takes `a`. */
PyObject *pl_add_to_local(PlFrame *fr, int slot, PyObject *a, PyObject *b, binaryfunc add);

/* For comparisons with a constant ASCII str. Most unequal strs differ in their first character. */
PL_FAST int pl_differs_at_start(PyObject *a, PyObject *ascii) { return pl_is_ascii(a) && pl_ascii(a)[0] != pl_ascii(ascii)[0]; }
