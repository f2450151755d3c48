#include "statements/statements.h"

PyObject *pl_module_doc(PlFrame *fr) { return pl_retained(pl_frame_function(fr)->code->doc); }

void pl_reword(PyObject *name, int how) {
    PyErr_Clear();
    if (how == PL_EMPTY_CLASS_CELL) {
        PyErr_SetString(PyExc_RuntimeError, "super(): empty __class__ cell");
        return;
    }
    PyObject *empty = PyCell_New(NULL);
    if (empty != NULL) {
        (void)pl_load_cell(empty, name, 1);
        Py_DECREF(empty);
    }
}

void pl_resume(PyThreadState *ts, PlFrame *fr, PyObject *exception) {
    PyTracebackObject *last = (PyTracebackObject *)((PyBaseExceptionObject *)exception)->traceback;
    if (last != NULL && last->tb_frame == fr->base.frame_obj) {
        PyCodeObject *code = pl_interpreter_code(&fr->base);
        Py_ssize_t index = last->tb_lasti / (int)sizeof(_Py_CODEUNIT);
        /* A program can make a traceback with any index. */
        if (index >= code->_co_firsttraceable && index < Py_SIZE(code)) {
            PL_INSTRUCTION(&fr->base) = (_Py_CODEUNIT *)code->co_code_adaptive + index;
        }
    }
    pl_reraise(ts, exception);
}

PyObject *pl_dict_of_pairs(PyObject *pairs) {
    PyObject *dict = PyDict_New();
    for (Py_ssize_t i = 0; dict != NULL && i < PyTuple_GET_SIZE(pairs); i += 2) {
        if (PyDict_SetItem(dict, PyTuple_GET_ITEM(pairs, i), PyTuple_GET_ITEM(pairs, i + 1)) < 0) Py_CLEAR(dict);
    }
    return dict;
}
