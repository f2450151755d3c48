/* The primitives of ir/prims_language.go. */

PL_FAST int pl_debug(PyThreadState *ts) { return ts->interp->config.optimization_level == 0; }

PyObject *pl_module_doc(PlFrame *fr);

/* The second argument of pl_reword. */
enum { PL_UNBOUND_FREE, PL_EMPTY_CLASS_CELL };

PL_RARE void pl_reword(PyObject *name, int how);
void pl_resume(PyThreadState *ts, PlFrame *fr, PyObject *exception);
PyObject *pl_dict_of_pairs(PyObject *pairs);
