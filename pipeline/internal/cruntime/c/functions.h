/* Compiled functions. */

struct PlFunction {
    PyObject_VAR_HEAD
    /* What a call runs. Assigning __code__ changes all four, so either `entry`
       or `code` tells whether this is still some known function. */
    vectorcallfunc vectorcall;
    PlEntry entry;
    PlCode *code;
    Py_ssize_t arity; /* the count of positional arguments that needs no binding, or -1 */

    /* What frames borrow, which never changes. */
    PyObject *globals, *builtins;
    PyCodeObject *code_object;
    PlCode *own_code;
#if PL_FRAMES_NEED_REAL_FUNCTION
    PyObject *stand_in;
#endif

    /* Any of these may be null. A null name or docstring is that of the code. */
    PyObject *defaults, *kwdefaults;
    PyObject *name, *qualname, *module, *doc, *dict;
    PyObject *annotations, *annotate, *type_params;
    PyObject *assigned_code, *closure_tuple;
    PyObject *weak_references;

    PyObject *closure[]; /* the cells of the free variables */
};

extern PyTypeObject *pl_function_type;

PL_FAST int pl_is_function(PyObject *object) { return Py_TYPE(object) == pl_function_type; }

/* Takes the defaults and the annotations, which may be null. */
PyObject *pl_make_function(PlFrame *fr, PlCode *code, PyObject *defaults, PyObject *kwdefaults, PyObject *annotations,
                           PyObject **cells);

/* Binds the arguments, which it takes, and calls the function. The last of the
   `count` are named by `keywords`, a tuple or null. */
PyObject *pl_function_call(PyThreadState *ts, PlFunction *fn, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* The entry of a function that has none of its own and does not suspend. */
PyObject *pl_run(PyThreadState *ts, PlFunction *fn, PyObject **args);
