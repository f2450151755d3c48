/* Reading a module's code objects, and putting its native code beside them. Package bytecode
   describes the data, and what a hook is. */
#include "loader/loader.h"

#include <marshal.h>

#include "internal/pycore_code.h"

#define CODES(pair) PyTuple_GET_ITEM(pair, 0)
#define BODIES(pair) PyTuple_GET_ITEM(pair, 1)

static void set_file_name(PyObject *object, PyObject *file_name) {
    PyCodeObject *code = (PyCodeObject *)object;
    if (!PyCode_Check(object) || code->co_filename == file_name) return;
    Py_SETREF(code->co_filename, Py_NewRef(file_name));
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(code->co_consts); i++) set_file_name(PyTuple_GET_ITEM(code->co_consts, i), file_name);
}

#define LEVELS 3

static size_t read_number(const unsigned char **in, int bytes) {
    size_t number = 0;
    for (int i = 0; i < bytes; i++) number |= (size_t)*(*in)++ << 8 * i;
    return number;
}

/* Where a level ends among the uncompressed bytes. */
static size_t end_of_level(PlModule *module, int level) {
    const unsigned char *in = (const unsigned char *)module->bytecode + 4 * level;
    return level < 0 ? 0 : read_number(&in, 4);
}

/* Undoes the start of a block of S2, which is simple enough that importing a module need not import zlib. After
   its size the block has runs of plain bytes and repeats of earlier ones, which the low bits of a tag tell apart. */
static void uncompress(const unsigned char *in, char *out, char *end) {
    enum { PLAIN, NEAR, SHORT_OFFSET, LONG_OFFSET };
    while (*in++ & 128) continue;
    for (size_t offset = 0, count; out < end; out += count) {
        unsigned kind = *in & 3, size = *in++ >> 2;
        if (kind == PLAIN) {
            count = 1 + (size < 60 ? size : read_number(&in, size - 59));
            memcpy(out, in, Py_MIN(count, (size_t)(end - out)));
            in += count;
            continue;
        }
        if (kind != NEAR) {
            count = size + 1, offset = read_number(&in, kind == SHORT_OFFSET ? 2 : 4);
        } else if (size >> 3 != 0 || *in != 0) {
            count = (size & 7) + 4, offset = size >> 3 << 8 | *in++;
        } else {
            /* This keeps the last offset, and may be long. */
            in++;
            count = 4 + (size < 5 ? size : read_number(&in, size - 4) + (size == 5 ? 4 : (size_t)1 << 8 * (size - 5)));
        }
        for (char *next = out; next < Py_MIN(out + count, end); next++) *next = *(next - offset);
    }
}

static PyObject *read_compressed(PlModule *module, int level) {
    size_t start = end_of_level(module, level - 1), end = end_of_level(module, level);
    char *plain = PyMem_Malloc(end);
    if (plain == NULL) return PyErr_NoMemory();
    uncompress((const unsigned char *)module->bytecode + 4 * LEVELS, plain, plain + end);
    PyObject *pair = PyMarshal_ReadObjectFromString(plain + start, end - start);
    PyMem_Free(plain);
    return pair;
}

static PyObject *read_level(PlModule *module, int level, PyObject *file_name) {
    PyObject *pair = read_compressed(module, level);
    if (pair == NULL) return NULL;
    set_file_name(PyTuple_GET_ITEM(CODES(pair), 0), file_name);
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(BODIES(pair)); i++) set_file_name(PyTuple_GET_ITEM(PyTuple_GET_ITEM(BODIES(pair), i), 1), file_name);
    return pair;
}

/* The level whose bytecode serves this interpreter. It is asked in a way that works on any release. */
static int level_in_use(PlModule *module) {
    PyObject *flags = PySys_GetObject("flags"), *optimize = flags == NULL ? NULL : PyObject_GetAttrString(flags, "optimize");
    long level = optimize == NULL ? 0 : PyLong_AsLong(optimize);
    Py_XDECREF(optimize);
    PyErr_Clear();
    level = Py_MAX(0, Py_MIN(level, LEVELS - 1));
    while (level > 0 && end_of_level(module, level) == end_of_level(module, level - 1)) level--;
    return (int)level;
}

PyObject *pl_read_bytecode(PlModule *module, PyObject *file_name) { return read_level(module, level_in_use(module), file_name); }

/* Borrowed. The answer for a module counts only if it is known to have a docstring. */
static PyObject *docstring_of(PyCodeObject *code) {
    PyObject *first = PyTuple_GET_SIZE(code->co_consts) > 0 ? PyTuple_GET_ITEM(code->co_consts, 0) : Py_None;
    if (!PyUnicode_Check(first)) return Py_None;
    if (!(code->co_flags & CO_OPTIMIZED)) return pl_thread_state()->interp->config.optimization_level < 2 ? first : Py_None;
#if PY_MINOR_VERSION >= 14
    if (!(code->co_flags & CO_HAS_DOCSTRING)) return Py_None;
#endif
    return first;
}

/* A copy of an inline scope's code, in which the free variables that have no cell pass for plain ones. */
static PyCodeObject *with_bare_variables(PyCodeObject *original, const char *is_bare) {
    PyCodeObject *copy = (PyCodeObject *)PyObject_CallMethod((PyObject *)original, "replace", NULL);
    PyObject *kinds = copy == NULL ? NULL : PyBytes_FromStringAndSize(NULL, original->co_nlocalsplus);
    if (kinds == NULL) return Py_XDECREF(copy), NULL;
    char *kind = memcpy(PyBytes_AS_STRING(kinds), PyBytes_AS_STRING(original->co_localspluskinds), original->co_nlocalsplus);
    for (kind += original->co_nlocalsplus - original->co_nfreevars; *is_bare; kind++, is_bare++) {
        if (*is_bare == '1') *kind = CO_FAST_LOCAL;
    }
    Py_SETREF(copy->co_localspluskinds, kinds);
    return copy;
}

static int have_one_layout(PyCodeObject *a, PyCodeObject *b) {
    return PyObject_RichCompareBool(a->co_linetable, b->co_linetable, Py_EQ) == 1 &&
           PyObject_RichCompareBool(a->co_localsplusnames, b->co_localsplusnames, Py_EQ) == 1;
}

/* `unoptimised` is what the native code was made for, and `in_use` is None if -O has removed it. */
static int describe(PlCode *code, PyObject *unoptimised, PyObject *in_use) {
    PyCodeObject *layout = (PyCodeObject *)unoptimised;
    code->object = in_use == Py_None ? layout : (PyCodeObject *)in_use;
    code->frame_code = code->object == layout || have_one_layout(code->object, layout) ? code->object : layout;
    code->argcount = layout->co_argcount;
    code->posonly_count = layout->co_posonlyargcount;
    code->kwonly_count = layout->co_kwonlyargcount;
    code->flags = layout->co_flags;
    code->param_count = code->argcount + code->kwonly_count + !!(code->flags & CO_VARARGS) + !!(code->flags & CO_VARKEYWORDS);
    code->arity = code->param_count == code->argcount ? code->argcount : -1;
    code->named_count = layout->co_nlocalsplus;
    code->free_count = layout->co_nfreevars;
    code->varnames = layout->co_localsplusnames;
    code->doc = docstring_of(code->object);
    if (code->bare_variables != NULL && strchr(code->bare_variables, '1') != NULL) code->frame_code = with_bare_variables(layout, code->bare_variables);
    return code->frame_code == NULL ? -1 : 0;
}

/* What a hook does with the function or the class that has just been made. */
static PyObject *run_hook(PyObject *address, PyObject *made) {
    PlCode *code = PyLong_AsVoidPtr(address);
    if (code != NULL && code->reserved != NULL) pl_reserve_attributes(made, *code->reserved);
    return code != NULL && PyFunction_Check(made) ? pl_attach(code, made) : Py_NewRef(made);
}

static int install_hooks(PyObject *body, PlCode **by_index) {
    static PyMethodDef definition = {"attach_native_code", run_hook, METH_O};
    PyCodeObject *with_hooks = (PyCodeObject *)PyTuple_GET_ITEM(body, 1);
    PlCode *own = by_index[PyLong_AsLong(PyTuple_GET_ITEM(body, 0))];
    if (own != NULL) own->with_hooks = with_hooks;
    PyObject *places = PyTuple_GET_ITEM(body, 2);
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(places); i++) {
        Py_ssize_t at, index;
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(places, i), "nn", &at, &index)) return -1;
        PyObject *address = PyLong_FromVoidPtr(index < 0 ? NULL : by_index[index]);
        PyObject *hook = address == NULL ? NULL : PyCFunction_New(&definition, address);
        Py_XDECREF(address);
        if (hook == NULL) return -1;
        pl_overwrite(&PL_TUPLE_ITEMS(with_hooks->co_consts)[at], hook);
    }
    return 0;
}

/* What has been read is kept for good. */
int pl_load_codes(PlModule *module, PyObject *file_name) {
    int level = level_in_use(module);
    PyObject *unoptimised = read_level(module, 0, file_name);
    PyObject *in_use = level == 0 || unoptimised == NULL ? unoptimised : read_level(module, level, file_name);
    if (in_use == NULL) return -1;
    PlCode **by_index = PyMem_Calloc(PyTuple_GET_SIZE(CODES(in_use)), sizeof(PlCode *));
    int status = by_index == NULL ? (PyErr_NoMemory(), -1) : 0;
    for (Py_ssize_t number = 0; status == 0 && number < module->code_count; number++) {
        PlCode *code = module->codes[number];
        code->module = module;
        if (code->index < 0) continue;
        status = describe(code, PyTuple_GET_ITEM(CODES(unoptimised), code->index), PyTuple_GET_ITEM(CODES(in_use), code->index));
        if (code->bare_variables == NULL) by_index[code->index] = code;
    }
    for (Py_ssize_t i = 0; status == 0 && i < PyTuple_GET_SIZE(BODIES(in_use)); i++) status = install_hooks(PyTuple_GET_ITEM(BODIES(in_use), i), by_index);
    PyMem_Free(by_index);
    return status;
}
