/* The code objects that describe compiled functions.

   One has the real names, counts and flags, and these instructions:

       COPY_FREE_VARS, MAKE_CELL ...    tell CPython which slots hold cells
       LOAD_CONST, UNARY_NEGATIVE       call the compiled function
       RESUME, RETURN_VALUE
       NOP ...                          one for each position

   Compiled calls never run them. The interpreter does, when the code object has
   been put into an ordinary function, as for a class body or by FunctionType().
   The constant is a handle, and negating it is the one way to call into C that
   is spelt alike in every version. Until its RESUME, the interpreter's own
   frame is hidden from tracebacks and from sys._getframe. */
#include "pleach.h"
#include "runtime_private.h"

#include <opcode.h>

#include "internal/pycore_code.h"

#if PY_MINOR_VERSION == 11
#define PyUnstable_Code_NewWithPosOnlyArgs PyCode_NewWithPosOnlyArgs
#endif

#define HANDLE_INDEX 1 /* after the docstring */

static int described_number(PlCode *code, int field) { return (int)PyLong_AsLong(pl_described(code, field)); }

static uint8_t *emit(uint8_t *next, int opcode, Py_ssize_t argument) {
    if (argument > 0xff) next = emit(next, EXTENDED_ARG, argument >> 8);
    *next++ = opcode;
    *next++ = argument & 0xff;
    return next;
}

/* The slot of each cell is that of the variable with its name, or else the next one. */
static uint8_t *emit_cells(uint8_t *next, PyObject *varnames, PyObject *cellvars) {
    Py_ssize_t variables = PyTuple_GET_SIZE(varnames), next_slot = variables;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(cellvars); i++) {
        Py_ssize_t slot = 0;
        while (slot < variables && PyTuple_GET_ITEM(varnames, slot) != PyTuple_GET_ITEM(cellvars, i)) slot++;
        next = emit(next, MAKE_CELL, slot < variables ? slot : next_slot++);
    }
    return next;
}

static PyObject *make_instructions(PlCode *code, Py_ssize_t *prologue_length) {
    PyObject *cellvars = pl_described(code, PL_CELLVARS);
    Py_ssize_t longest = 4 * (PyTuple_GET_SIZE(cellvars) + 1) + 4 + PL_RESUME_CACHES + code->position_count;
    PyObject *instructions = PyBytes_FromStringAndSize(NULL, 2 * longest);
    if (instructions == NULL) return NULL;
    uint8_t *start = (uint8_t *)PyBytes_AS_STRING(instructions), *next = start;
    if (code->free_count > 0) next = emit(next, COPY_FREE_VARS, code->free_count);
    next = emit_cells(next, code->varnames, cellvars);
    next = emit(next, LOAD_CONST, HANDLE_INDEX);
    next = emit(next, UNARY_NEGATIVE, 0);
    next = emit(next, RESUME, 0);
    for (int i = 0; i < PL_RESUME_CACHES; i++) next = emit(next, CACHE, 0);
    next = emit(next, RETURN_VALUE, 0);
    *prologue_length = (next - start) / 2;
    for (int i = 0; i < code->position_count; i++) next = emit(next, NOP, 0);
    _PyBytes_Resize(&instructions, next - start);
    return instructions;
}

/* Puts the prologue on the first line, in entries that cover up to eight instructions each. */
static PyObject *make_line_table(PlCode *code, Py_ssize_t prologue_length) {
    PyObject *positions = pl_described(code, PL_LINE_TABLE);
    PyObject *table = PyBytes_FromStringAndSize(NULL, (prologue_length + 7) / 8 * 2 + PyBytes_GET_SIZE(positions));
    if (table == NULL) return NULL;
    uint8_t *next = (uint8_t *)PyBytes_AS_STRING(table);
    for (Py_ssize_t left = prologue_length; left > 0; left -= 8) {
        *next++ = 0x80 | PY_CODE_LOCATION_INFO_NO_COLUMNS << 3 | (Py_MIN(left, 8) - 1);
        *next++ = 0;
    }
    memcpy(next, PyBytes_AS_STRING(positions), PyBytes_GET_SIZE(positions));
    return table;
}

static PyCodeObject *make_code_object(PlCode *code) {
    Py_ssize_t prologue_length = 0;
    PyObject *instructions = make_instructions(code, &prologue_length);
    PyObject *line_table = instructions == NULL ? NULL : make_line_table(code, prologue_length);
    PyObject *constants = line_table == NULL ? NULL : PyTuple_Pack(2, pl_described(code, PL_DOC), &code->handle);
    PyCodeObject *object = NULL;
    if (constants != NULL) {
        PyObject *no_names = PyTuple_New(0), *no_handlers = PyBytes_FromStringAndSize(NULL, 0);
        object = PyUnstable_Code_NewWithPosOnlyArgs(
            code->argcount, code->posonly_count, code->kwonly_count, (int)PyTuple_GET_SIZE(code->varnames), 1,
            code->flags, instructions, constants, no_names, code->varnames, pl_described(code, PL_FREEVARS),
            pl_described(code, PL_CELLVARS), code->module->source_path, pl_described(code, PL_NAME),
            pl_described(code, PL_QUALNAME), described_number(code, PL_FIRST_LINE), line_table, no_handlers);
        Py_DECREF(no_names);
        Py_DECREF(no_handlers);
    }
    Py_XDECREF(instructions);
    Py_XDECREF(line_table);
    Py_XDECREF(constants);
    return object;
}

/* In a module or class body, variables with slots belong to inline comprehensions. */
static void hide_variables(PlCode *code, PyCodeObject *object) {
#ifdef CO_FAST_HIDDEN
    if (code->flags & CO_OPTIMIZED) return;
    char *kinds = PyBytes_AS_STRING(object->co_localspluskinds);
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(code->varnames); i++) kinds[i] |= CO_FAST_HIDDEN;
#endif
}

int pl_prepare_code(PlCode *code) {
    code->argcount = described_number(code, PL_ARGCOUNT);
    code->posonly_count = described_number(code, PL_POSONLY_COUNT);
    code->kwonly_count = described_number(code, PL_KWONLY_COUNT);
    code->flags = described_number(code, PL_FLAGS);
    code->varnames = pl_described(code, PL_VARNAMES);
    code->arity = code->param_count == code->argcount ? code->argcount : -1;
    if (Py_TYPE(&code->handle) == NULL) PyObject_Init(&code->handle, pl_shared->handle_type);

    PyCodeObject *object = make_code_object(code);
    if (object == NULL) return -1;
    hide_variables(code, object);
    code->object = object;
    return 0;
}

PlCode *pl_code_behind(PyCodeObject *object) {
    if (PyTuple_GET_SIZE(object->co_consts) <= HANDLE_INDEX) return NULL;
    PyObject *handle = PyTuple_GET_ITEM(object->co_consts, HANDLE_INDEX);
    return Py_IS_TYPE(handle, pl_shared->handle_type) ? (PlCode *)((char *)handle - offsetof(PlCode, handle)) : NULL;
}

/* Whether a code object is the handle's own, or a copy with other names or flags. */
static int is_laid_out_like(PyCodeObject *object, PlCode *code) {
    PyCodeObject *own = code->object;
    return pl_code_behind(object) == code && Py_SIZE(object) == Py_SIZE(own) &&
           object->_co_firsttraceable == own->_co_firsttraceable && object->co_nlocalsplus == own->co_nlocalsplus &&
           object->co_nfreevars == own->co_nfreevars &&
           object->co_argcount + object->co_kwonlyargcount == own->co_argcount + own->co_kwonlyargcount &&
           ((object->co_flags ^ own->co_flags) & (CO_VARARGS | CO_VARKEYWORDS | CO_OPTIMIZED)) == 0;
}

/* An argument in the interpreter's frame, where MAKE_CELL may have wrapped it. */
static PyObject *bound_argument(_PyInterpreterFrame *frame, int index) {
    PlSlot *slot = (PlSlot *)frame->localsplus + index;
    PyObject *held = pl_from_slot(*slot);
    int is_cell = _PyLocals_GetKind(pl_interpreter_code(frame)->co_localspluskinds, index) & CO_FAST_CELL;
    return Py_NewRef(is_cell ? PyCell_GET(held) : held);
}

static PyObject *call_in_place_of(PyThreadState *ts, _PyInterpreterFrame *frame, PlFunction *fn) {
    PlCode *code = fn->own_code;
    if (!(code->flags & CO_OPTIMIZED)) return pl_run_in(ts, fn, frame->f_locals != NULL ? frame->f_locals : fn->globals);
    PyObject *args[code->param_count + 1];
    for (int i = 0; i < code->param_count; i++) args[i] = bound_argument(frame, i);
    return fn->entry(ts, fn, args);
}

static PyObject *call_from_interpreter(PyObject *handle) {
    PlCode *code = (PlCode *)((char *)handle - offsetof(PlCode, handle));
    PyThreadState *ts = PyThreadState_Get();
    _PyInterpreterFrame *frame = PL_CURRENT_FRAME(ts);
    if (frame == NULL || code->body == NULL || !is_laid_out_like(pl_interpreter_code(frame), code) ||
        PL_INSTRUCTION(frame) >= pl_code_positions(pl_interpreter_code(frame)) - 1) {
        PyErr_Format(PyExc_TypeError, "the code of compiled function %U() cannot run in this form",
                     code->object->co_qualname);
        return NULL;
    }
    PyFunctionObject *interpreted = (PyFunctionObject *)pl_interpreter_function(frame);
    PyObject **cells = code->free_count > 0 ? &PyTuple_GET_ITEM(interpreted->func_closure, 0) : NULL;
    PlFunction *fn = pl_new_function(code, frame->f_globals, frame->f_builtins, cells, NULL);
    if (fn == NULL) return NULL;
    Py_SETREF(fn->code_object, (PyCodeObject *)Py_NewRef(pl_interpreter_code(frame)));
    fn->name = Py_NewRef(interpreted->func_name);
    fn->qualname = Py_NewRef(interpreted->func_qualname);

    PL_DEPTH_LEFT(ts)++; /* the two frames count as one */
    PyObject *result = call_in_place_of(ts, frame, fn);
    PL_DEPTH_LEFT(ts)--;
    Py_DECREF(fn);
    return result;
}

static PyNumberMethods handle_as_number = {.nb_negative = call_from_interpreter};

PyTypeObject pl_own_handle_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "compiled_code",
    .tp_basicsize = sizeof(PyObject),
    .tp_as_number = &handle_as_number,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
};
