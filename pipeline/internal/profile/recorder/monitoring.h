/* The events of Python 3.12 and later: callbacks for sys.monitoring, which sitecustomize.py registers. */

static PyObject *disable, *restart_events;

static int find_events(void) {
    PyObject *monitoring = PySys_GetObject("monitoring");
    disable = monitoring != NULL ? PyObject_GetAttrString(monitoring, "DISABLE") : NULL;
    restart_events = disable != NULL ? PyObject_GetAttrString(monitoring, "restart_events") : NULL;
    return restart_events != NULL ? 0 : -1;
}

static void start_epoch(void) {
    Py_XDECREF(PyObject_CallNoArgs(restart_events));
    PyErr_Clear();
}

static PyObject *monitor_start(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    Frame *frame = current_frame();
    Code *code = planned_code(frame);
    if (code == NULL) return Py_NewRef(disable);
    on_call(code, frame);
    Py_RETURN_NONE;
}

static PyObject *monitor_line(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    Code *code = known_code(arguments[0]);
    if (code != NULL) on_line(code, (int)PyLong_AsLong(arguments[1]));
    Py_RETURN_NONE;
}

/* A loop on one line, such as a comprehension, gives no event for that line when it goes round. */
static PyObject *monitor_jump(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    Code *code = known_code(arguments[0]);
    if (code == NULL) return Py_NewRef(disable);
    int from = (int)PyLong_AsLong(arguments[1]), to = (int)PyLong_AsLong(arguments[2]), *line = &code->instructions[from / 2].loop_line;
    if (*line == 0) {
        *line = PyCode_Addr2Line((PyCodeObject *)arguments[0], from);
        if (to > from || *line != PyCode_Addr2Line((PyCodeObject *)arguments[0], to)) *line = -1;
    }
    if (*line < 0) return Py_NewRef(disable);
    on_line(code, *line);
    Py_RETURN_NONE;
}

static PyObject *monitor_instruction(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    Code *code = known_code(arguments[0]);
    Instruction *instruction = code != NULL ? &code->instructions[PyLong_AsLong(arguments[1]) / 2] : NULL;
    if (instruction == NULL || instruction->probes == NULL || !may_sample(&instruction->quota)) return Py_NewRef(disable);
    on_instruction(instruction, current_frame());
    Py_RETURN_NONE;
}

/* Each has the name of its event. */
#define CALLBACK(name, function) {name, (PyCFunction)(void (*)(void))function, METH_FASTCALL, NULL}
#define EVENT_METHODS                                                                                \
    CALLBACK("PY_START", monitor_start), CALLBACK("LINE", monitor_line), CALLBACK("JUMP", monitor_jump), \
        CALLBACK("INSTRUCTION", monitor_instruction)
