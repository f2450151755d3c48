/* The recorder, an extension module that counts calls and lines, and samples types.

   probes.py reads each code object when it first runs, and lists its probes: the instructions
   before which a variable or an operand is worth a look. Looking at each every time would cost
   too much, so the run is cut into epochs, and a probe takes a few samples in each.

   From Python 3.12 the events come from sys.monitoring, which lets a probe switch itself off
   until the next epoch. On 3.11 they come from a trace function, and a line asks for the events
   of its instructions only the first few times in an epoch. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <frameobject.h>

#include "frames.h"

#include "counters.h"
#include "spelling.h"

enum { SAMPLES_PER_EPOCH = 8, SHORTEST_EPOCH = 1000, LONGEST_EPOCH = 1000000, MOST_TYPES = 24 };

/* What a probe looks at. probes.py has the same numbers. */
enum { VALUE, CELL, CALLEE, CONSTANT, ATTRIBUTE_LOAD, ATTRIBUTE_STORE };

typedef struct {
    uint32_t epoch, taken;
} Quota;

/* The counters below one parent, a type each. */
typedef struct {
    Counter *parent, **seen;
    int count;
} Tally;

typedef struct Probe {
    int kind, slot;
    int name; /* of an attribute, as an index of co_names */
    Tally types;
    struct Probe *next; /* at the same instruction */
} Probe;

typedef struct {
    Probe *probes;
    Quota quota;
    int loop_line; /* of a jump back within one line, once that is known */
} Instruction;

typedef struct {
    Counter *runs;
    Quota quota;
} Line;

/* What is recorded of one code object. It hangs on that, and is never freed. */
typedef struct {
    Counter *calls;
    int start; /* the offset of the instruction that begins a call, as opposed to resuming one */
    int first_line, line_count, parameter_count;
    Line *lines;
    Instruction *instructions;
    Tally signatures;
    Quota quota;
    /* Most calls only compare their arguments' classes with those of recent ones. */
    struct {
        uintptr_t classes;
        Counter *signature;
    } recent[8];
} Code;

static Code not_recorded;
static Py_ssize_t extra_index;
static PyObject *plan_function;
static int is_recording;

/* Epochs are measured in lines that ran, so that a program which does the same gives the same profile. */
static uint32_t epoch = 1;
static uint64_t lines_run, epoch_length = SHORTEST_EPOCH, epoch_end = SHORTEST_EPOCH;

static int may_sample(Quota *quota) {
    if (quota->epoch != epoch) *quota = (Quota){epoch, 0};
    return quota->taken < SAMPLES_PER_EPOCH && ++quota->taken;
}

/* The counter for a text. Once there are too many, the rest share the last one, whose label is "?". */
static Counter *counter_for(Tally *tally, Text *text) {
    for (int i = 0; i < tally->count; i++) {
        Counter *seen = tally->seen[i];
        if (i == MOST_TYPES || (seen->length == text->length && memcmp(seen->label, text->bytes, seen->length) == 0)) return seen;
    }
    Counter **more = realloc(tally->seen, (tally->count + 1) * sizeof *more);
    if (more == NULL || (tally->seen = more, !fits(text)) || tally->parent == NULL) return NULL;
    Counter *counter = tally->count == MOST_TYPES ? new_counter(tally->parent, "?", 1) : new_counter(tally->parent, text->bytes, text->length);
    if (counter != NULL) tally->seen[tally->count++] = counter;
    return counter;
}

static PyObject *variable_of(Frame *frame, int slot) {
    PyObject *value = slot_of(frame, slot);
    return value != NULL && PyCell_Check(value) ? PyCell_GET(value) : value;
}

/* Whether an instance keeps an attribute itself, so that reading it runs no code. */
static int is_field(PyObject *owner, PyObject *name) {
    if (owner == NULL || !(Py_TYPE(owner)->tp_flags & Py_TPFLAGS_HEAPTYPE) || PyType_Check(owner) || PyModule_Check(owner)) return 0;
    PyObject *inherited = _PyType_Lookup(Py_TYPE(owner), name);
    return inherited == NULL || Py_TYPE(inherited)->tp_descr_get == NULL || Py_IS_TYPE(inherited, &PyMemberDescr_Type);
}

/* Spells an attribute as the class of its owner, a tab, and the type of its value. */
static void spell_attribute(Text *text, Frame *frame, Probe *probe, PyObject *name) {
    PyObject *owner = slot_of(frame, probe->slot);
    if (!is_field(owner, name)) return;
    PyObject *value = probe->kind == ATTRIBUTE_LOAD ? PyObject_GenericGetAttr(owner, name) : Py_XNewRef(slot_of(frame, probe->slot - 1));
    if (value == NULL) {
        PyErr_Clear();
        return;
    }
    spell_class(text, "", Py_TYPE(owner));
    add(text, "\t");
    spell(text, value, 0);
    Py_DECREF(value);
}

static void sample(Frame *frame, Probe *probe) {
    Text text;
    text.length = 0;
    PyObject *value = NULL;
    switch (probe->kind) {
    case VALUE: value = slot_of(frame, probe->slot); break;
    case CELL: value = variable_of(frame, probe->slot); break;
    case CALLEE: /* One of two slots has it, and the other has NULL or its first argument. */
        if ((value = slot_of(frame, probe->slot - 1)) == NULL) value = slot_of(frame, probe->slot);
        break;
    case CONSTANT: value = PyTuple_GET_ITEM(code_of(frame)->co_consts, probe->slot); break;
    default: spell_attribute(&text, frame, probe, PyTuple_GET_ITEM(code_of(frame)->co_names, probe->name));
    }
    if (value != NULL) spell(&text, value, 0);
    Counter *counter = text.length > 0 ? counter_for(&probe->types, &text) : NULL;
    /* A sample stands for more of the run in a longer epoch. */
    if (counter != NULL) counter->count += epoch_length / SHORTEST_EPOCH;
}

static void on_call(Code *code, Frame *frame) {
    code->calls->count++;
    if (code->parameter_count == 0) return;
    uintptr_t classes = 0;
    for (int i = 0; i < code->parameter_count; i++) {
        PyObject *argument = variable_of(frame, i);
        classes = classes * 1000003 + (uintptr_t)(argument != NULL ? Py_TYPE(argument) : NULL);
    }
    /* The search is in order of arrival, and not by hash, because addresses differ from run to run. */
    size_t at = 0;
    while (at < Py_ARRAY_LENGTH(code->recent) - 1 && code->recent[at].signature != NULL && code->recent[at].classes != classes) at++;
    if (may_sample(&code->quota) || code->recent[at].signature == NULL || code->recent[at].classes != classes) {
        Text text;
        text.length = 0;
        for (int i = 0; i < code->parameter_count; i++) {
            if (i > 0) add(&text, "\t");
            spell(&text, variable_of(frame, i), 0);
        }
        code->recent[at].classes = classes;
        code->recent[at].signature = counter_for(&code->signatures, &text);
    }
    if (code->recent[at].signature != NULL) code->recent[at].signature->count++;
}

static void start_epoch(void);

static Line *on_line(Code *code, int number) {
    if (++lines_run >= epoch_end) {
        epoch++;
        epoch_length = Py_MAX(SHORTEST_EPOCH, Py_MIN(lines_run / 8, LONGEST_EPOCH));
        epoch_end = lines_run + epoch_length;
        start_epoch();
    }
    if (number < code->first_line || number >= code->first_line + code->line_count) return NULL;
    Line *line = &code->lines[number - code->first_line];
    if (line->runs == NULL) {
        char label[32];
        line->runs = new_counter(code->calls, label, PyOS_snprintf(label, sizeof label, "line\t%d", number));
    }
    if (line->runs != NULL) line->runs->count++;
    return line;
}

static void on_instruction(Instruction *instruction, Frame *frame) {
    for (Probe *probe = instruction->probes; probe != NULL; probe = probe->next) sample(frame, probe);
}

/* Makes a Code from what probes.plan returns. */
static Code *new_code(PyCodeObject *object, PyObject *plan) {
    Code *code = calloc(1, sizeof *code);
    const char *label;
    Py_ssize_t length;
    PyObject *probes;
    if (code == NULL || !PyArg_ParseTuple(plan, "y#iiiiO!", &label, &length, &code->start, &code->first_line, &code->line_count,
                                          &code->parameter_count, &PyList_Type, &probes))
        return NULL;
    code->calls = new_counter(NULL, label, length);
    code->lines = calloc(code->line_count + 1, sizeof *code->lines);
    code->instructions = calloc(Py_SIZE(object), sizeof *code->instructions);
    Probe *probe = calloc(PyList_GET_SIZE(probes) + 1, sizeof *probe);
    if (code->calls == NULL || code->lines == NULL || code->instructions == NULL || probe == NULL) return NULL;
    code->signatures.parent = new_counter(code->calls, "arguments", strlen("arguments"));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(probes); i++, probe++) {
        int index;
        if (!PyArg_ParseTuple(PyList_GET_ITEM(probes, i), "iiiiy#", &index, &probe->kind, &probe->slot, &probe->name, &label, &length)) return NULL;
        probe->types.parent = new_counter(code->calls, label, length);
        probe->next = code->instructions[index].probes;
        code->instructions[index].probes = probe;
    }
    return code;
}

#if PY_MINOR_VERSION < 12
#define PyUnstable_Code_GetExtra _PyCode_GetExtra
#define PyUnstable_Code_SetExtra _PyCode_SetExtra
#define PyUnstable_Eval_RequestCodeExtraIndex _PyEval_RequestCodeExtraIndex
#endif

/* NULL for code that is not recorded, or has not been planned yet. */
static Code *known_code(PyObject *object) {
    void *code = NULL;
    PyUnstable_Code_GetExtra(object, extra_index, &code);
    return is_recording && code != &not_recorded ? code : NULL;
}

static Code *planned_code(Frame *frame) {
    PyObject *object = (PyObject *)code_of(frame);
    void *code = NULL;
    PyUnstable_Code_GetExtra(object, extra_index, &code);
    if (code == NULL && is_recording) {
        PyObject *plan = PyObject_CallFunctionObjArgs(plan_function, object, frame->f_globals, NULL);
        /* Ctrl-C is for the program. Near the recursion limit, planning is tried again at the next call. */
        if (plan == NULL && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();
        if (plan != NULL) {
            code = plan != Py_None ? new_code((PyCodeObject *)object, plan) : NULL;
            PyUnstable_Code_SetExtra(object, extra_index, code != NULL ? code : &not_recorded);
            Py_DECREF(plan);
        }
        PyErr_Clear();
    }
    return known_code(object);
}

#if PY_MINOR_VERSION >= 12
#include "monitoring.h"
#else
#include "tracing.h"
#endif

static PyObject *start(PyObject *module, PyObject *arguments) {
    const char *folder;
    if (!PyArg_ParseTuple(arguments, "yO", &folder, &plan_function)) return NULL;
    Py_INCREF(plan_function);
    PyOS_snprintf(counters.folder, sizeof counters.folder, "%s", folder);
    module_key = PyUnicode_InternFromString("__module__");
    name_key = PyUnicode_InternFromString("__name__");
    extra_index = PyUnstable_Eval_RequestCodeExtraIndex(NULL);
    if (module_key == NULL || name_key == NULL || find_events() < 0) return NULL;
    if (extra_index < 0 || open_counters() < 0) return PyErr_SetFromErrno(PyExc_OSError);
    is_recording = 1;
    Py_RETURN_NONE;
}

static PyObject *after_fork(PyObject *module, PyObject *unused) {
    is_recording = is_recording && open_counters() == 0;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"start", start, METH_VARARGS, "start(folder, plan) begins to count in a new file of the folder."},
    {"after_fork", after_fork, METH_NOARGS, "Gives a child process a file of its own."},
    EVENT_METHODS,
    {NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_pleach_recorder", .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC PyInit__pleach_recorder(void) { return PyModule_Create(&definition); }
