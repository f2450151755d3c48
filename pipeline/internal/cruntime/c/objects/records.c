/* Classes whose interpreted __init__ only stores its parameters, as that of a dataclass
   does, frozen or not, and named tuples. Their instances are filled in without running that code. */
#include "objects/private.h"

#include "cpython/layout_bytecode.h"

#define MAX_FIELDS 16

typedef struct {
    uint64_t key;    /* as in PlClass */
    PyObject *code;  /* of __init__, borrowed, so that it goes when its class does */
    PyObject *watch; /* a weak reference to that, which empties the record */
    int attempts_left, is_ready, field_count;
    int setter_cell; /* the free variable whose __setattr__ does the storing, or -1 */
    struct {
        int parameter, is_slot;
        size_t index;
    } fields[MAX_FIELDS];
} Record;

#define RECORDS 32
static Record records[RECORDS];

static int add_field(Record *record, PyTypeObject *type, int parameter, PyObject *name) {
    PlLookup *lookup = pl_current_lookup(type, name);
    /* object.__setattr__ goes past the class's own, and so the way of a load. */
    PlRoute route = record->setter_cell >= 0 ? lookup->load : lookup->store;
    if (record->field_count == MAX_FIELDS || (route != PL_IN_VALUES && route != PL_IN_SLOT)) return 0;
    for (int i = 0; i < record->field_count; i++) {
        if (record->fields[i].index == (size_t)lookup->index) return 0;
    }
    record->fields[record->field_count].parameter = parameter;
    record->fields[record->field_count].is_slot = route == PL_IN_SLOT;
    record->fields[record->field_count++].index = lookup->index;
    return 1;
}

/* Accepts any number of `self.name = parameter`, and then `return None`. */
static int read_bytecode(Record *record, PyTypeObject *type, PyCodeObject *code, const uint8_t *next, const uint8_t *end) {
    int loaded[2], depth = 0;
    for (; next < end; next += 2) {
        int operation = next[0], argument = next[1], loads = pl_locals_loaded_by(operation);
        if (operation == CACHE || operation == RESUME) continue;
        if (loads > 0 && depth + loads <= 2) {
            if (loads == 2) loaded[depth++] = argument >> 4;
            loaded[depth++] = loads == 2 ? argument & 15 : argument;
        } else if (operation == STORE_ATTR && depth == 2 && loaded[0] > 0 && loaded[1] == 0) {
            if (!add_field(record, type, loaded[0], PyTuple_GET_ITEM(code->co_names, argument))) return 0;
            depth = 0;
        } else {
            return depth == 0 && pl_returns_none(code, next, end);
        }
    }
    return 0;
}

/* Accepts any number of `free.__setattr__(self, "name", parameter)`, and then `return None`. */
static int read_frozen(Record *record, PyTypeObject *type, PyCodeObject *code, PlReader reader) {
    for (int cell, method, self, name, parameter, count; pl_reads(&reader, PL_READ_FREE, &cell);) {
        if (!pl_reads(&reader, PL_READ_METHOD, &method) || !pl_reads(&reader, PL_READ_LOCAL, &self) || !pl_reads(&reader, PL_READ_CONSTANT, &name) ||
            !pl_reads(&reader, PL_READ_LOCAL, &parameter) || !pl_reads(&reader, PL_CALL, &count) || !pl_reads(&reader, PL_DISCARD, NULL)) return 0;
        PyObject *text = PyTuple_GET_ITEM(code->co_consts, name);
        cell -= code->co_argcount;
        if (self != 0 || parameter == 0 || count != 3 || !PyUnicode_CheckExact(text) || (record->setter_cell >= 0 && record->setter_cell != cell)) return 0;
        record->setter_cell = cell;
        if (PyTuple_GET_ITEM(code->co_names, method) != PL_SPECIAL(setattr) || !add_field(record, type, parameter, text)) return 0;
    }
    return record->setter_cell >= 0 && reader.next < reader.end && pl_returns_none(code, reader.next, reader.end);
}

/* Accepts `return name(first, (all the other parameters))`. */
static int only_packs(PyCodeObject *code, const uint8_t *next, const uint8_t *end) {
    int loaded = 0, steps = 0;
    for (; next < end; next += 2) {
        int operation = next[0], argument = next[1], loads = pl_locals_loaded_by(operation);
        if (operation == CACHE || operation == RESUME || pl_prepares_call(operation)) continue;
        if (loads > 0 && steps == 1 && argument == (loads == 2 ? loaded * 16 + loaded + 1 : loaded)) {
            loaded += loads;
            continue;
        }
        const int expected[][2] = {{LOAD_GLOBAL, 1}, {BUILD_TUPLE, code->co_argcount - 1}, {CALL, 2}, {RETURN_VALUE, argument}};
        if (steps == 4 || operation != expected[steps][0] || argument != expected[steps][1]) return 0;
        steps++;
    }
    return steps == 4 && loaded == code->co_argcount;
}

/* The shared keys of a class are filled by its first instance, so the first attempt may come too early. */
PL_RARE static void study(Record *record, PyTypeObject *type, PyCodeObject *code, int is_tuple) {
    record->attempts_left--;
    record->field_count = 0;
    record->setter_cell = -1;
    int unusual = CO_VARARGS | CO_VARKEYWORDS | CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR;
    if (code->co_flags & unusual || code->co_nlocalsplus - code->co_nfreevars != code->co_argcount || code->co_argcount > MAX_FIELDS) return;
    if (code->co_argcount == 0 || code->co_posonlyargcount > 1) return;
    PyObject *bytes = PyCode_GetCode(code);
    if (bytes == NULL) return PyErr_Clear();
    const uint8_t *start = (const uint8_t *)PyBytes_AS_STRING(bytes);
    const uint8_t *end = start + Py_SIZE(bytes);
    record->is_ready = is_tuple              ? only_packs(code, start, end)
                       : code->co_nfreevars ? read_frozen(record, type, code, (PlReader){start, end})
                                            : read_bytecode(record, type, code, start, end);
    Py_DECREF(bytes);
}

/* Finds the value of each parameter after the first, borrowed, or returns 0 if the call is wrong. */
PL_FAST int bind(PyFunctionObject *init, PyObject *keywords, PyObject **args, Py_ssize_t count, PyObject **bound) {
    PyCodeObject *code = (PyCodeObject *)init->func_code;
    Py_ssize_t named = keywords == NULL ? 0 : Py_SIZE(keywords), positional = count - named, total = code->co_argcount;
    if (count >= total) return 0;
    pl_copy_references(bound + 1, args, positional);
    Py_ssize_t first_default = total - (init->func_defaults == NULL ? 0 : Py_SIZE(init->func_defaults)), used = 0;
    for (Py_ssize_t i = positional + 1; i < total; i++) {
        Py_ssize_t k = 0;
        while (k < named && PyTuple_GET_ITEM(keywords, k) != PyTuple_GET_ITEM(code->co_localsplusnames, i)) k++;
        if (k == named && i < first_default) return 0;
        bound[i] = k < named ? args[positional + k] : PyTuple_GET_ITEM(init->func_defaults, i - first_default);
        used += k < named;
    }
    return used == named;
}

static void empty(Record *record) {
    PyObject *watch = record->watch;
    *record = (Record){0};
    pl_xrelease(watch);
}

static PyObject *forget_code(PyObject *unused, PyObject *watch) {
    for (Record *record = records; record < records + RECORDS; record++) {
        if (record->watch == watch) empty(record);
    }
    Py_RETURN_NONE;
}

PL_RARE static void start_record(Record *record, PyTypeObject *type, PyObject *code) {
    static PyMethodDef definition = {"forget_code", forget_code, METH_O};
    /* A collection could free the function, which the callers only borrow. */
    int collecting = PyGC_Disable();
    PyObject *callback = PyCFunction_New(&definition, NULL);
    PyObject *watch = callback == NULL ? NULL : PyWeakref_NewRef(code, callback);
    pl_xrelease(callback);
    empty(record);
    if (watch == NULL) {
        PyErr_Clear();
    } else {
        *record = (Record){.key = pl_route_key(type, 1), .code = code, .watch = watch, .attempts_left = 2};
    }
    if (collecting) PyGC_Enable();
}

/* What is known of the function that fills a class's instances, or null if that has to run. */
PL_FAST Record *ready_record(PyThreadState *ts, PyTypeObject *type, PyObject *function, int is_tuple) {
    Record *record = &records[type->tp_version_tag % RECORDS];
    PyObject *code = ((PyFunctionObject *)function)->func_code;
    if (pl_unlikely(record->key != pl_route_key(type, 1) || record->code != code)) {
        start_record(record, type, code);
        return NULL;
    }
    if (!record->is_ready && record->attempts_left > 0) study(record, type, (PyCodeObject *)code, is_tuple);
    return record->is_ready && !pl_is_observed(ts, (PyCodeObject *)code) ? record : NULL;
}

PyObject *pl_new_named_tuple(PyThreadState *ts, PyTypeObject *type, PyObject *new_, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    PyObject *bound[MAX_FIELDS];
    if (type->tp_init != PyBaseObject_Type.tp_init || type->tp_basicsize != PyTuple_Type.tp_basicsize) return PL_DECLINED;
    if (ready_record(ts, type, new_, 1) == NULL || !bind((PyFunctionObject *)new_, keywords, args, count, bound)) return PL_DECLINED;
    PyCodeObject *code = (PyCodeObject *)((PyFunctionObject *)new_)->func_code;
    PyObject **callee = pl_dict_find(((PyFunctionObject *)new_)->func_globals, PyTuple_GET_ITEM(code->co_names, 0));
    Py_ssize_t size = code->co_argcount - 1;
    /* A default is borrowed from the function, which a collection could change. */
    if (!pl_was_found(callee) || *callee != pl_tuple_new || count != size || size == 0) return PL_DECLINED;
    int is_pooled = pl_class(type)->plain_tuple && size < PL_POOLED_TUPLES && pl_pools.tuples[size].top != NULL;
    PyObject *tuple = is_pooled ? pl_blank_tuple(size) : type->tp_alloc(type, size);
    if (tuple == NULL) return NULL;
    if (is_pooled) Py_SET_TYPE(tuple, (PyTypeObject *)pl_retained((PyObject *)type));
    pl_forget_tuple_hash(tuple);
    pl_copy_retained(PL_TUPLE_ITEMS(tuple), bound + 1, size);
    return tuple;
}

int pl_fill_record(PyThreadState *ts, PyObject *object, PyObject *init, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    PyTypeObject *type = Py_TYPE(object);
    PyObject *bound[MAX_FIELDS];
    Record *record = ready_record(ts, type, init, 0);
    if (record == NULL || !bind((PyFunctionObject *)init, keywords, args, count, bound)) return 0;
    if (pl_type_has_values(type) && pl_inline_values(object) == NULL) return 0;
    if (record->setter_cell >= 0 && PyCell_GET(pl_closure((PlFunction *)init)[record->setter_cell]) != PL_BUILTIN(object)) return 0;
    for (int i = 0; i < record->field_count; i++) {
        PyObject *value = pl_retained(bound[record->fields[i].parameter]);
        if (record->fields[i].is_slot) {
            *(PyObject **)((char *)object + record->fields[i].index) = value;
        } else {
            pl_init_value(object, (Py_ssize_t)record->fields[i].index, value);
        }
    }
    return 1;
}
