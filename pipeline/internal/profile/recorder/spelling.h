/* The type of a value as text, spelt as hints.Seen says. No code of the program's runs here,
   and no value is kept or shown. */

typedef struct {
    size_t length; /* beyond the room, if the text did not fit */
    char bytes[600];
} Text;

enum { ITEMS_LOOKED_AT = 4, LONGEST_RECORD = 6, DEEPEST = 3, MOST_ALTERNATIVES = 3 };

static PyObject *module_key, *name_key;

static int fits(const Text *text) { return text->length < sizeof text->bytes; }

static void add_bytes(Text *text, const char *bytes, size_t length) {
    if (text->length + length < sizeof text->bytes) memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
}

static void add(Text *text, const char *string) { add_bytes(text, string, strlen(string)); }

/* Adds a dotted name. A class may be called anything, so one with other characters spoils the text. */
static void add_name(Text *text, const char *name) {
    const char *end = name;
    while (end != NULL && (Py_ISALNUM(*end) || (unsigned char)*end > 127 || (*end && strchr("_.<>-", *end)))) end++;
    if (end == name || *end)
        text->length = sizeof text->bytes;
    else
        add_bytes(text, name, end - name);
}

static const char *utf8_of(PyObject *string) {
    const char *utf8 = string != NULL && PyUnicode_CheckExact(string) ? PyUnicode_AsUTF8(string) : NULL;
    if (utf8 == NULL) PyErr_Clear();
    return utf8;
}

static void add_qualified(Text *text, const char *prefix, PyObject *module, PyObject *name) {
    add(text, prefix);
    add_name(text, utf8_of(module));
    add(text, ":");
    add_name(text, utf8_of(name));
}

static void spell_class(Text *text, const char *prefix, PyTypeObject *type) {
    if (type->tp_flags & Py_TPFLAGS_HEAPTYPE) {
        add_qualified(text, prefix, PyDict_GetItem(type->tp_dict, module_key), ((PyHeapTypeObject *)type)->ht_qualname);
        return;
    }
    const char *dot = strrchr(type->tp_name, '.');
    add(text, prefix);
    add_bytes(text, dot != NULL ? type->tp_name : "builtins", dot != NULL ? (size_t)(dot - type->tp_name) : strlen("builtins"));
    add(text, ":");
    add_name(text, dot != NULL ? dot + 1 : type->tp_name);
}

static void spell_function(Text *text, const char *prefix, PyObject *globals, PyCodeObject *code) {
    add_qualified(text, prefix, PyDict_GetItem(globals, name_key), code->co_qualname);
}

static void spell_builtin(Text *text, PyObject *callable) {
    add(text, "builtin ");
    if (PyCFunction_Check(callable)) {
        PyCFunctionObject *function = (PyCFunctionObject *)callable;
        PyObject *self = function->m_self;
        const char *owner = self == NULL || PyModule_Check(self) ? utf8_of(function->m_module)
                            : PyType_Check(self)                 ? ((PyTypeObject *)self)->tp_name
                                                                 : Py_TYPE(self)->tp_name;
        if (owner != NULL && strcmp(owner, "builtins") != 0) {
            add_name(text, owner);
            add(text, ".");
        }
        add_name(text, function->m_ml->ml_name);
    } else {
        add_name(text, PyDescr_TYPE(callable)->tp_name);
        add(text, ".");
        add_name(text, utf8_of(PyDescr_NAME(callable)));
    }
}

static void spell(Text *text, PyObject *value, int depth);

static int compare_texts(const Text *a, const Text *b) {
    int order = memcmp(a->bytes, b->bytes, Py_MIN(a->length, b->length));
    return order != 0 ? order : (a->length > b->length) - (a->length < b->length);
}

/* Adds the types of some items, sorted, as "A|B". */
static void spell_items(Text *text, PyObject **items, int count, int depth) {
    Text spelt[ITEMS_LOOKED_AT], *distinct[ITEMS_LOOKED_AT];
    int found = 0;
    for (int i = 0; i < count; i++) {
        spelt[i].length = 0;
        spell(&spelt[i], items[i], depth + 1);
        int at = 0;
        while (at < found && compare_texts(distinct[at], &spelt[i]) < 0) at++;
        if (at < found && compare_texts(distinct[at], &spelt[i]) == 0) continue;
        memmove(distinct + at + 1, distinct + at, (found++ - at) * sizeof *distinct);
        distinct[at] = &spelt[i];
    }
    if (found > MOST_ALTERNATIVES) add(text, "?");
    for (int i = 0; i < found && found <= MOST_ALTERNATIVES; i++) {
        if (i > 0) add(text, "|");
        add_bytes(text, distinct[i]->bytes, distinct[i]->length);
    }
}

static void spell_sequence(Text *text, PyObject *sequence, int depth) {
    Py_ssize_t size = Py_SIZE(sequence);
    PyObject **all = PySequence_Fast_ITEMS(sequence), *items[ITEMS_LOOKED_AT];
    if (PyTuple_CheckExact(sequence) && size <= LONGEST_RECORD) {
        for (Py_ssize_t i = 0; i < size; i++) {
            if (i > 0) add(text, ",");
            spell(text, all[i], depth + 1);
        }
        return;
    }
    int count = (int)Py_MIN(size, ITEMS_LOOKED_AT);
    for (int i = 0; i < count; i++) items[i] = all[count > 1 ? (size - 1) * i / (count - 1) : 0];
    spell_items(text, items, count, depth);
    if (PyTuple_CheckExact(sequence)) add(text, ",...");
}

static void spell_table(Text *text, PyObject *table, int depth) {
    PyObject *keys[ITEMS_LOOKED_AT], *values[ITEMS_LOOKED_AT];
    int count = 0;
    if (PyDict_CheckExact(table)) {
        for (Py_ssize_t at = 0; count < ITEMS_LOOKED_AT && PyDict_Next(table, &at, &keys[count], &values[count]);) count++;
        spell_items(text, keys, count, depth);
        add(text, ",");
        spell_items(text, values, count, depth);
        return;
    }
    PySetObject *set = (PySetObject *)table;
    for (setentry *entry = set->table; entry <= set->table + set->mask && count < ITEMS_LOOKED_AT; entry++) {
        if (entry->key != NULL && entry->hash != -1) keys[count++] = entry->key;
    }
    spell_items(text, keys, count, depth);
}

static int is_container(PyTypeObject *type) {
    return type == &PyList_Type || type == &PyTuple_Type || type == &PyDict_Type || type == &PySet_Type;
}

static int is_machine_word(PyObject *number) {
    int overflow;
    PyLong_AsLongLongAndOverflow(number, &overflow);
    return !overflow;
}

/* The starts of NumPy's dtypes and arrays. */
typedef struct {
    PyObject_HEAD
    PyTypeObject *scalar_type;
    char kind, code, byte_order;
} Dtype;

typedef struct {
    PyObject_HEAD
    char *data;
    int dimensions;
    void *shape, *strides, *base;
    Dtype *dtype;
} Ndarray;

enum { MOST_DIMENSIONS = 6 };

/* The name of one of NumPy's types of real number, or null. */
static const char *numpy_number(PyTypeObject *type) {
    static const char *const names[] = {"numpy.bool",   "numpy.int8",  "numpy.uint8",  "numpy.int16",   "numpy.uint16", "numpy.int32",
                                        "numpy.uint32", "numpy.int64", "numpy.uint64", "numpy.float32", "numpy.float64"};
    if (strncmp(type->tp_name, "numpy.", 6) != 0) return NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(type->tp_name, names[i]) == 0) return names[i];
    }
    return strcmp(type->tp_name, "numpy.bool_") == 0 ? names[0] : NULL;
}

static int is_plain_array(PyObject *value) {
    if (Py_TYPE(value)->tp_flags & Py_TPFLAGS_HEAPTYPE || strcmp(Py_TYPE(value)->tp_name, "numpy.ndarray") != 0) return 0;
    Ndarray *array = (Ndarray *)value;
    return array->dimensions > 0 && array->dimensions <= MOST_DIMENSIONS && array->dtype->byte_order != (PY_BIG_ENDIAN ? '<' : '>') &&
           numpy_number(array->dtype->scalar_type) != NULL;
}

static void spell_whole(Text *text, PyObject *value, int depth) {
    PyTypeObject *type = Py_TYPE(value);
    if (value == Py_None) {
        add(text, "None");
    } else if (type == &PyLong_Type) {
        add(text, is_machine_word(value) ? "int" : "?");
    } else if (type == &PyBool_Type || type == &PyFloat_Type || type == &PyUnicode_Type || type == &PyBytes_Type || type == &PyRange_Type) {
        add(text, type->tp_name);
    } else if (is_container(type)) {
        add(text, type->tp_name);
        if (depth == DEEPEST || PyObject_Size(value) == 0) return;
        add(text, "[");
        (type == &PyList_Type || type == &PyTuple_Type ? spell_sequence : spell_table)(text, value, depth);
        add(text, "]");
    } else if (numpy_number(type) != NULL) {
        add(text, numpy_number(type));
    } else if (is_plain_array(value)) {
        add(text, numpy_number(((Ndarray *)value)->dtype->scalar_type));
        add(text, (char[]){'.', (char)('0' + ((Ndarray *)value)->dimensions), 'd', 0});
    } else if (PyType_Check(value)) {
        spell_class(text, "class ", (PyTypeObject *)value);
    } else if (PyMethod_Check(value)) {
        spell_whole(text, PyMethod_GET_FUNCTION(value), depth);
    } else if (PyFunction_Check(value)) {
        spell_function(text, "def ", PyFunction_GET_GLOBALS(value), (PyCodeObject *)PyFunction_GET_CODE(value));
    } else if (PyGen_CheckExact(value) && frame_of_generator(value) != NULL) {
        Frame *frame = frame_of_generator(value);
        spell_function(text, "generator ", frame->f_globals, code_of(frame));
    } else if (PyModule_CheckExact(value)) {
        add(text, "module ");
        add_name(text, utf8_of(PyDict_GetItem(PyModule_GetDict(value), name_key)));
    } else if (PyCFunction_Check(value) || type == &PyMethodDescr_Type) {
        spell_builtin(text, value);
    } else {
        spell_class(text, "", type);
    }
}

/* Adds the type of a value, or "?" if that cannot be spelt or is too long. */
static void spell(Text *text, PyObject *value, int depth) {
    size_t start = text->length;
    if (!fits(text)) return;
    if (value != NULL) spell_whole(text, value, depth);
    if (value == NULL || !fits(text)) {
        text->length = start;
        add(text, "?");
    }
}
