/* The events of Python 3.11: a trace function. */

static int find_events(void) { return 0; }

static void start_epoch(void) {}

static int trace(PyObject *self, PyFrameObject *object, int event, PyObject *argument) {
    Frame *frame = object->f_frame;
    if (event == PyTrace_CALL) {
        /* A generator may be entered to have an exception thrown into it. */
        PyObject *type, *value, *traceback;
        PyErr_Fetch(&type, &value, &traceback);
        Code *code = planned_code(frame);
        if (code == NULL)
            object->f_trace_lines = 0;
        else if (_PyInterpreterFrame_LASTI(frame) == code->start)
            on_call(code, frame);
        PyErr_Restore(type, value, traceback);
        return 0;
    }
    Code *code = event == PyTrace_LINE || event == PyTrace_OPCODE ? known_code((PyObject *)frame->f_code) : NULL;
    if (code != NULL && event == PyTrace_LINE) {
        Line *line = on_line(code, object->f_lineno);
        object->f_trace_opcodes = line != NULL && may_sample(&line->quota);
    } else if (code != NULL) {
        on_instruction(&code->instructions[_PyInterpreterFrame_LASTI(frame)], frame);
    }
    return 0;
}

/* Python knows the trace function as this method. When threading, or a program that saved it,
   passes that to sys.settrace, its first call puts the faster function in C back. */
static PyObject *install(PyObject *module, PyObject *arguments) {
    PyObject *self = PyObject_GetAttrString(module, "trace");
    if (self == NULL) return NULL;
    PyEval_SetTrace(trace, self);
    if (PyTuple_GET_SIZE(arguments) > 0 && PyFrame_Check(PyTuple_GET_ITEM(arguments, 0)))
        trace(self, (PyFrameObject *)PyTuple_GET_ITEM(arguments, 0), PyTrace_CALL, Py_None);
    Py_DECREF(self);
    Py_RETURN_NONE;
}

#define EVENT_METHODS {"trace", install, METH_VARARGS, NULL}
