/* Compiled functions.

   One is CPython's own function object with a few more fields at its end. From 3.12 it has
   CPython's type too, and is known by its vectorcall. 3.11 ignores the vectorcall of its own
   type, so there it is of a subtype; see function_311.c. */

struct PlFunction {
    PyFunctionObject base;
    PlCode *code;
    /* Copies from the PlCode, which save each call a load. */
    PyCodeObject *code_object, *frame_code;
    PlEntry entry;
    Py_ssize_t arity; /* the count of positional arguments that needs no binding, or -1 */
};

extern PyTypeObject *pl_function_type;
extern vectorcallfunc pl_function_entry;

/* Whether an object was made as a compiled function, whatever its __code__ is now. */
PL_FAST int pl_has_native_code(PyObject *object) {
    if (PY_MINOR_VERSION == 11) return Py_TYPE(object) == pl_function_type;
    return Py_TYPE(object) == &PyFunction_Type && ((PyFunctionObject *)object)->vectorcall == pl_function_entry;
}

/* Whether an object is a compiled function that still has its own code. */
PL_FAST int pl_is_function(PyObject *object) {
    return pl_has_native_code(object) && pl_likely(((PlFunction *)object)->base.func_code == (PyObject *)((PlFunction *)object)->code_object);
}

/* Whether an object is a function written in Python, compiled or not. */
PL_FAST int pl_is_any_function(PyObject *object) {
    return Py_TYPE(object) == &PyFunction_Type || (PY_MINOR_VERSION == 11 && Py_TYPE(object) == pl_function_type);
}

/* The cells of a function that has free variables. */
PL_FAST PyObject **pl_closure(PlFunction *fn) { return ((PyTupleObject *)fn->base.func_closure)->ob_item; }

/* Takes the defaults and the annotations, which may be null. */
PyObject *pl_make_function(PlFrame *fr, PlCode *code, PyObject *defaults, PyObject *kwdefaults, PyObject *annotations,
                           PyObject **cells, Py_ssize_t cell_count);

/* Gives a compiled function in place of one that bytecode has just made, if there is native code for it. */
PyObject *pl_attach(PlCode *code, PyObject *function);

/* Binds the arguments, which it takes, and calls the function. The last of the
   `count` are named by `keywords`, a tuple or null. */
PyObject *pl_function_call(PyThreadState *ts, PlFunction *fn, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* The entry of a function that has none of its own and does not suspend. */
PyObject *pl_run(PyThreadState *ts, PlFunction *fn, PyObject **args);
