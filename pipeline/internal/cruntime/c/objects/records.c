/* Classes whose interpreted __init__ only stores its parameters or new containers, and maybe calls a method, as that
   of a dataclass does, frozen or not, and named tuples. Their instances are filled in without running that code. */
#include "objects/private.h"

#include "cpython/layout_bytecode.h"

#define MAX_FIELDS 28

#define MAX_FACTORIES 8

/* What a field gets: a parameter, or what a factory makes if that is a marker or there is none. Each is the number of a variable, or 0. */
typedef struct {
    uint8_t parameter, marker, factory;
} Source;

typedef struct {
    uint64_t key;    /* as in PlClass */
    PyObject *code;  /* of __init__, borrowed, so that it goes when its class does */
    PyObject *watch; /* a weak reference to that, which empties the record */
    int attempts_left, is_ready, field_count, factory_count;
    int setter; /* the free variable whose __setattr__ does the storing, or 0 */
    /* The name of the method that is called last, or null, and the position of that call. */
    PyObject *finisher;
    int finisher_position;
    PlMethodCache finisher_cache;
    Source factories[MAX_FACTORIES];
    struct {
        uint8_t value; /* a parameter, or MAX_FIELDS and the number of a factory */
        uint8_t index; /* among the inline values, or the words of the object */
    } fields[MAX_FIELDS];
} Record;

#define RECORDS 32
static Record records[RECORDS];

static int add_field(Record *record, PyTypeObject *type, Source source, PyObject *name) {
    PlLookup *lookup = pl_current_lookup(type, name);
    /* object.__setattr__ goes past the class's own, and so the way of a load. */
    PlRoute route = record->setter != 0 ? lookup->load : lookup->store;
    size_t index = route == PL_IN_SLOT ? lookup->index / sizeof(PyObject *) : (size_t)lookup->index;
    if (route != (pl_type_has_values(type) ? PL_IN_VALUES : PL_IN_SLOT) || index > UINT8_MAX) return 0;
    if (record->field_count == MAX_FIELDS || record->factory_count == MAX_FACTORIES) return 0;
    for (int i = 0; i < record->field_count; i++) {
        if (record->fields[i].index == index) return 0;
    }
    record->fields[record->field_count].value = source.factory != 0 ? MAX_FIELDS + record->factory_count : source.parameter;
    record->fields[record->field_count++].index = (uint8_t)index;
    if (source.factory != 0) record->factories[record->factory_count++] = source;
    return 1;
}

/* Accepts `parameter`, `factory()` and `factory() if parameter is marker else parameter`. */
static int read_value(PlReader *reader, Source *source) {
    int parameter = 0, marker = 0, factory = 0, has_parameter = pl_reads(reader, PL_READ_LOCAL, &parameter);
    if (has_parameter && parameter == 0) return 0;
    if (has_parameter && pl_reads(reader, PL_READ_FREE, &marker) && !(pl_reads(reader, PL_IS, NULL) && pl_reads(reader, PL_SKIP_IF_FALSE, NULL))) return 0;
    if ((!has_parameter || marker != 0) && !(pl_reads(reader, PL_READ_FREE, &factory) && pl_reads_just(reader, PL_CALL, 0))) return 0;
    *source = (Source){(uint8_t)parameter, (uint8_t)marker, (uint8_t)factory};
    return marker == 0 || (pl_reads_just(reader, PL_SKIP, 1) && pl_reads_just(reader, PL_READ_LOCAL, parameter));
}

/* Accepts `self.name = value`, and gives the name. */
static PyObject *read_store(PlReader *reader, PyCodeObject *code, Source *source) {
    int name;
    return read_value(reader, source) && pl_reads_just(reader, PL_READ_LOCAL, 0) && pl_reads(reader, PL_WRITE_ATTRIBUTE, &name) ? PyTuple_GET_ITEM(code->co_names, name) : NULL;
}

/* The same for `setter.__setattr__(self, "name", value)`. */
static PyObject *read_frozen_store(PlReader *reader, PyCodeObject *code, Source *source, int setter) {
    int method, name;
    if (!pl_reads_just(reader, PL_READ_FREE, setter) || !pl_reads(reader, PL_READ_METHOD, &method) || !pl_reads_just(reader, PL_READ_LOCAL, 0) ||
        !pl_reads(reader, PL_READ_CONSTANT, &name) || !read_value(reader, source) || !pl_reads_just(reader, PL_CALL, 3) || !pl_reads(reader, PL_DISCARD, NULL)) return NULL;
    PyObject *text = PyTuple_GET_ITEM(code->co_consts, name);
    return PyTuple_GET_ITEM(code->co_names, method) == PL_SPECIAL(setattr) && PyUnicode_CheckExact(text) ? text : NULL;
}

/* Accepts any number of stores of one kind, then maybe `self.finisher()`, and then `return None`. */
static int read_init(Record *record, PyTypeObject *type, PyCodeObject *code, const PlReader start) {
    PlReader reader = start, ahead = start;
    int method;
    if (!pl_reads(&ahead, PL_READ_FREE, &record->setter) || !pl_reads(&ahead, PL_READ_METHOD, NULL)) record->setter = 0;
    for (;; reader = ahead) {
        Source source;
        ahead = reader;
        PyObject *name = record->setter != 0 ? read_frozen_store(&ahead, code, &source, record->setter) : read_store(&ahead, code, &source);
        if (name == NULL) break;
        if (!add_field(record, type, source, name)) return 0;
    }
    if (pl_reads_just(&reader, PL_READ_LOCAL, 0)) {
        if (!pl_reads(&reader, PL_READ_METHOD, &method) || !pl_reads_just(&reader, PL_CALL, 0)) return 0;
        record->finisher = PyTuple_GET_ITEM(code->co_names, method);
        record->finisher_position = (int)(reader.next - start.next) / 2 - 1;
        if (!pl_reads(&reader, PL_DISCARD, NULL)) return 0;
    }
    return pl_returns_none(code, reader);
}

/* Accepts `return name(first, (all the other parameters))`. */
static int only_packs(PyCodeObject *code, PlReader reader) {
    if (!pl_reads_just(&reader, PL_READ_CALLEE, 0)) return 0;
    for (int i = 0; i < code->co_argcount; i++) {
        if (!pl_reads_just(&reader, PL_READ_LOCAL, i)) return 0;
    }
    return pl_reads_just(&reader, PL_PACK, code->co_argcount - 1) && pl_reads_just(&reader, PL_CALL, 2) && pl_reads(&reader, PL_RETURN, NULL);
}

PL_FAST int parameter_count(PyCodeObject *code) { return code->co_argcount + code->co_kwonlyargcount; }

/* The shared keys of a class are filled by its first instance, so the first attempt may come too early. */
PL_RARE static void study(Record *record, PyTypeObject *type, PyCodeObject *code, int is_tuple) {
    *record = (Record){record->key, record->code, record->watch, record->attempts_left - 1};
    int unusual = CO_VARARGS | CO_VARKEYWORDS | CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR, count = parameter_count(code);
    if (code->co_flags & unusual || code->co_nlocalsplus - code->co_nfreevars != count || count > MAX_FIELDS) return;
    if (code->co_argcount == 0 || code->co_posonlyargcount > 1 || code->co_ncellvars > 0 || Py_SIZE(code->co_exceptiontable) > 0) return;
    PyObject *bytes = PyCode_GetCode(code);
    if (bytes == NULL) return PyErr_Clear();
    record->is_ready = is_tuple ? code->co_kwonlyargcount == 0 && only_packs(code, pl_reader_of(bytes)) : read_init(record, type, code, pl_reader_of(bytes));
    Py_DECREF(bytes);
}

/* Finds the value of each parameter after the first, borrowed, or returns 0 if the call is wrong. */
PL_FAST int bind(PyFunctionObject *init, PyObject *keywords, PyObject **args, Py_ssize_t count, PyObject **bound) {
    PyCodeObject *code = (PyCodeObject *)init->func_code;
    Py_ssize_t named = keywords == NULL ? 0 : Py_SIZE(keywords), positional = count - named, total = code->co_argcount;
    if (positional >= total) return 0;
    pl_copy_references(bound + 1, args, positional);
    Py_ssize_t first_default = total - (init->func_defaults == NULL ? 0 : Py_SIZE(init->func_defaults)), end = parameter_count(code), missing = 0, i = positional + 1;
    PyObject **names = PL_TUPLE_ITEMS(code->co_localsplusnames);
    for (; i < first_default; i++, missing++) bound[i] = NULL;
    if (i < total) pl_copy_references(bound + i, PL_TUPLE_ITEMS(init->func_defaults) + i - first_default, total - i);
    for (i = total; i < end; i++) {
        PyObject **place = init->func_kwdefaults == NULL ? NULL : pl_dict_find(init->func_kwdefaults, names[i]);
        missing += (bound[i] = pl_was_found(place) ? *place : NULL) == NULL;
    }
    for (Py_ssize_t k = 0; k < named; k++) {
        /* Keywords mostly come in the order of the parameters. */
        i = positional + 1 + k;
        if (i >= end || names[i] != PL_TUPLE_ITEMS(keywords)[k]) {
            for (i = positional + 1; i < end && names[i] != PL_TUPLE_ITEMS(keywords)[k];) i++;
            if (i == end) return 0;
        }
        missing -= bound[i] == NULL;
        bound[i] = args[positional + k];
    }
    return missing == 0;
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

PL_FAST PyObject *free_variable(PyFunctionObject *init, int number) {
    return PyCell_GET(PL_TUPLE_ITEMS(init->func_closure)[number - parameter_count((PyCodeObject *)init->func_code)]);
}

/* Gives a new reference for each field that has a factory, or gives 0 unless those that must run are builtin containers. */
PL_APART static int run_factories(Record *record, PyFunctionObject *init, PyObject **bound, PyObject **made) {
    /* A collection could change the class, or free what is borrowed. */
    int collecting = PyGC_Disable(), count = 0;
    for (; count < record->factory_count; count++) {
        Source source = record->factories[count];
        PyObject *factory = free_variable(init, source.factory), *marker = source.marker == 0 ? NULL : free_variable(init, source.marker);
        if (source.marker != 0 && bound[source.parameter] != marker) {
            made[count] = marker == NULL ? NULL : pl_retained(bound[source.parameter]);
        } else {
            made[count] = factory == PL_BUILTIN(list) ? pl_build_list(NULL, 0) : factory == PL_BUILTIN(dict) ? pl_new_dict() : factory == PL_BUILTIN(set) ? PySet_New(NULL) : NULL;
        }
        if (made[count] == NULL) break;
    }
    if (collecting) PyGC_Enable();
    if (count == record->factory_count) return 1;
    PyErr_Clear();
    while (count > 0) pl_drop(made[--count]);
    return 0;
}

/* The method may look at its caller, so that gets the frame which the interpreter would have given it. */
PL_APART static int call_finisher(PyThreadState *ts, Record *record, PyFunctionObject *init, PyObject **bound) {
    PyCodeObject *code = (PyCodeObject *)pl_retained(init->func_code);
    PyObject *closure = init->func_closure, *method[2];
    int parameters = parameter_count(code), slots = code->co_nlocalsplus;
    pl_retain((PyObject *)init);
    pl_xretain(closure);
    PL_FRAME(fr, ts, slots);
    for (int i = 0; i < parameters; i++) PL_SET_SLOT(fr, i, pl_retained(bound[i]));
    for (int i = parameters; i < slots; i++) PL_SET_SLOT(fr, i, PL_TUPLE_ITEMS(closure)[i - parameters]);
    pl_frame_describe(fr, (PlFunction *)init, code, slots);
    PL_AT(fr, pl_code_positions(code), record->finisher_position);
    pl_frame_push(ts, fr);
    int status = pl_load_method(pl_retained(bound[0]), record->finisher, &record->finisher_cache, method);
    PyObject *result = status < 0 ? NULL : pl_call_method0(ts, method[0], method[1]);
    if (result == NULL) pl_traceback(ts);
    pl_xrelease(result);
    pl_frame_pop(ts, fr);
    pl_frame_release(fr, &(PlCode){.slot_count = slots, .named_count = slots, .free_count = slots - parameters});
    pl_xrelease(closure);
    pl_release((PyObject *)code);
    pl_release((PyObject *)init);
    return result == NULL ? -1 : 1;
}

int pl_fill_record(PyThreadState *ts, PyObject *object, PyObject *function, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    PyTypeObject *type = Py_TYPE(object);
    PyFunctionObject *init = (PyFunctionObject *)function;
    PyObject *bound[MAX_FIELDS + MAX_FACTORIES], **made = bound + MAX_FIELDS;
    Record *record = ready_record(ts, type, function, 0);
    if (record == NULL || !bind(init, keywords, args, count, bound)) return 0;
    int has_values = pl_type_has_values(type), field_count = record->field_count;
    PyObject **places = has_values ? pl_inline_values(object) : (PyObject **)object;
    if (places == NULL) return 0;
    if (record->setter != 0 && free_variable(init, record->setter) != PL_BUILTIN(object)) return 0;
    if (record->finisher != NULL && (pl_may_be_too_deep(ts) || pl_lacks_room(ts, ((PyCodeObject *)init->func_code)->co_nlocalsplus))) return 0;
    if (record->factory_count > 0 && !run_factories(record, init, bound, made)) return 0;
    for (int i = 0; i < field_count; i++) places[record->fields[i].index] = pl_retained(bound[record->fields[i].value]);
    for (int i = 0; has_values && i < field_count; i++) pl_note_first_store(places, record->fields[i].index);
    for (int i = 0; i < record->factory_count; i++) pl_release_shared(made[i]);
    bound[0] = object;
    return record->finisher == NULL ? 1 : call_finisher(ts, record, init, bound);
}
