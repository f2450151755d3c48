/* Making and freeing the commonest objects; see refcount.h. */
#include "numpy/vectors.h"
#include "objects/private.h"

struct PlPools pl_pools;
PlClass pl_classes[PL_CLASSES];
PyTypeObject *pl_ascii_iterator_type, *pl_match_type;
PyDictKeysObject *pl_empty_keys;

/* How many instances each class's pool may hold, and how many more all of them
   together. Besides the allocator's time, a recycled instance saves the collector's. */
static Py_ssize_t instance_room, spare_instance_room;
#define ROOM_GRANT 1024

/* The deallocator of every class that a class statement makes. */
static destructor class_dealloc;

/* Containers that are being freed, one inside another. Past the limit CPython
   takes over, and it defers what would overflow the stack. */
static int nesting;
#define MAX_NESTING 40

/* What every new ASCII str starts from. It has no type unless objects may be made without CPython's knowing. */
static PyASCIIObject text_header;

static int allocator_is_default(void) {
#if defined(Py_REF_DEBUG) || defined(__SANITIZE_ADDRESS__)
    return 0;
#else
    const char *name = _PyMem_GetCurrentAllocatorName();
    return name != NULL && strcmp(name, "pymalloc") == 0;
#endif
}

static void list_disposals(void);

PL_RARE int pl_pools_init(PyInterpreterState *interpreter) {
    /* Both stay alive, and with them what is taken from them. */
    static PyObject *iterator, *dict;
    if ((iterator = PyObject_GetIter(pl_latin1['a'])) == NULL || (dict = PyDict_New()) == NULL) return -1;
    pl_ascii_iterator_type = Py_TYPE(iterator);
    pl_empty_keys = pl_dict_keys(dict);
    if (!allocator_is_default()) return 0;
    list_disposals();
    PyObject *text = PyUnicode_New(2, 127);
    if (text == NULL) return -1;
    text_header = *(PyASCIIObject *)text;
    Py_DECREF(text);
    class_dealloc = ((PyTypeObject *)interpreter->exc_state.PyExc_ExceptionGroup)->tp_dealloc;
    instance_room = ROOM_GRANT;
    spare_instance_room = 64 * ROOM_GRANT;
    pl_pools.ints.room = pl_pools.floats.room = pl_pools.complexes.room = 32768;
    for (int i = 1; i <= PL_POOLED_ITEMS / 2; i++) pl_pools.item_arrays[i].room = 128;
    pl_pools.long_ints.room = pl_pools.lists.room = pl_pools.cells.room = 256;
    pl_pools.functions.room = pl_pools.methods.room = pl_pools.list_iterators.room = pl_pools.tuple_iterators.room = 32;
    pl_pools.native_methods.room = pl_pools.class_aware_methods.room = pl_pools.ascii_iterators.room = 32;
    for (int i = 1; i < PL_POOLED_MATCHES; i++) pl_pools.matches[i].room = 16;
    pl_pools.dicts.room = pl_pools.keys[DICT_KEYS_GENERAL].room = pl_pools.keys[DICT_KEYS_UNICODE].room = 256;
    for (int i = 1; i < PL_POOLED_TUPLES; i++) pl_pools.tuples[i].room = i <= 4 ? 4096 : 256;
    for (int i = 2; i <= PL_LONGEST_VECTOR; i++) pl_vector_pools[i].room = 64;
    for (int i = 2; i < PL_POOLED_TEXTS; i++) pl_pools.texts[i].room = i < 16 ? 512 : 64;
    return 0;
}

void pl_drop(PyObject *object) { pl_release(object); }

void pl_xdrop(PyObject *object) { pl_xrelease(object); }

/* The default allocator rounds an int of one digit up to the size of one of two. */
PyObject *pl_new_int(int64_t value) {
    uint64_t small = (uint64_t)value + _PY_NSMALLNEGINTS;
    if (small < _PY_NSMALLNEGINTS + _PY_NSMALLPOSINTS) return pl_retained((PyObject *)&pl_small_ints[small]);
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (magnitude >> 2 * PyLong_SHIFT != 0) return PyLong_FromLong(value);
    PyObject *number = pl_pools.ints.top != NULL ? pl_pool_take(&pl_pools.ints) : pl_allocate_int(2);
    if (number == NULL) return NULL;
    digit *digits = pl_int_digits(number);
    digits[0] = magnitude & PyLong_MASK;
    digits[1] = magnitude > PyLong_MASK ? (digit)(magnitude >> PyLong_SHIFT) : PL_SPARE_DIGIT;
    pl_int_set_size(number, value < 0, magnitude > PyLong_MASK ? 2 : 1);
    return number;
}

/* It also rounds one of three digits up to the size of one of six. */
PyObject *pl_blank_long_int(Py_ssize_t digits) {
    PyObject *number = pl_pools.long_ints.top != NULL ? pl_pool_take(&pl_pools.long_ints) : pl_allocate_int(6);
    if (number != NULL && digits < 6) pl_int_digits(number)[digits] = PL_SPARE_DIGIT;
    return number;
}

PyObject *pl_allocate_ascii(Py_ssize_t length) {
    if (Py_TYPE(&text_header) == NULL || length > INT32_MAX) return PyUnicode_New(length, 127);
    PyASCIIObject *text = PyObject_Malloc(sizeof text_header + length + 1);
    if (text == NULL) return PyErr_NoMemory();
    *text = text_header;
    text->length = length;
    pl_ascii((PyObject *)text)[length] = 0;
    return (PyObject *)text;
}

int pl_extend_ascii(PyObject **text, PyObject *more) {
    if (Py_TYPE(&text_header) == NULL || Py_REFCNT(*text) != 1 || !pl_is_loose_ascii(*text) || !pl_is_ascii(more)) return 0;
    size_t length = PL_TEXT_SIZE(*text), added = PL_TEXT_SIZE(more);
    PyASCIIObject *grown = PyObject_Realloc(*text, sizeof text_header + length + added + 1);
    if (grown == NULL) return 0;
    *text = (PyObject *)grown;
    memcpy(pl_ascii(*text) + length, pl_ascii(more), added + 1);
    grown->length = length + added;
    grown->hash = -1;
    return 1;
}

PyObject *pl_new_float(double value) { return pl_box_float(value); }

PyObject *pl_new_complex(double real, double imag) {
    if (pl_pools.complexes.top == NULL) return PyComplex_FromDoubles(real, imag);
    PyObject *number = pl_pool_take(&pl_pools.complexes);
    ((PyComplexObject *)number)->cval = PL_COMPLEX(real, imag);
    return number;
}

PL_RARE static PyObject *discard(PyObject **items, Py_ssize_t count) {
    while (count > 0) pl_drop(items[--count]);
    return NULL;
}

PL_FAST PyObject *blank_tuple(Py_ssize_t count) {
    return pl_unlikely(count >= PL_POOLED_TUPLES || pl_pools.tuples[count].top == NULL) ? PyTuple_New(count) : pl_pooled_tuple(count);
}

PyObject *pl_blank_tuple(Py_ssize_t count) { return blank_tuple(count); }

PyObject *pl_build_tuple(PyObject **items, Py_ssize_t count) {
    PyObject *tuple = blank_tuple(count);
    if (tuple == NULL) return discard(items, count);
    pl_copy_references(((PyTupleObject *)tuple)->ob_item, items, count);
    return tuple;
}

PyObject *pl_copy_to_tuple(PyObject **items, Py_ssize_t count) {
    PyObject *tuple = blank_tuple(count);
    if (tuple != NULL) pl_copy_retained(((PyTupleObject *)tuple)->ob_item, items, count);
    return tuple;
}

static PyObject *pooled_list(PyObject **items, Py_ssize_t count) {
    PyListObject *list = (PyListObject *)pl_pool_take(&pl_pools.lists);
    list->ob_item = items;
    list->ob_base.ob_size = list->allocated = count;
    pl_gc_track(list);
    return (PyObject *)list;
}

PyObject *pl_blank_list(Py_ssize_t count) {
    if (pl_pools.lists.top == NULL) return PyList_New(count);
    PyObject **items = pl_allocate_items(count);
    return items == NULL ? PyErr_NoMemory() : pooled_list(items, count);
}

PyObject *pl_build_list(PyObject **items, Py_ssize_t count) {
    if (count == 0) return pl_pools.lists.top == NULL ? PyList_New(0) : pooled_list(NULL, 0);
    PyObject *list = pl_blank_list(count);
    if (list == NULL) return discard(items, count);
    pl_copy_references(((PyListObject *)list)->ob_item, items, count);
    return list;
}

PyObject *pl_new_cell(PyObject *value) {
    if (pl_pools.cells.top == NULL) {
        PyObject *cell = PyCell_New(value);
        pl_xrelease(value);
        return cell;
    }
    PyObject *cell = pl_pool_take(&pl_pools.cells);
    ((PyCellObject *)cell)->ob_ref = value;
    pl_gc_track(cell);
    return cell;
}

PyObject *pl_new_method(PyObject *function, PyObject *self) {
    if (pl_pools.methods.top == NULL) return PyMethod_New(function, self);
    PyMethodObject *method = (PyMethodObject *)pl_pool_take(&pl_pools.methods);
    method->im_func = pl_retained(function);
    method->im_self = pl_retained(self);
    pl_gc_track(method);
    return (PyObject *)method;
}

PyObject *pl_new_native_method(PyObject *descriptor, PyObject *self) {
    /* What CPython has been seen to choose for each way of passing arguments. */
    static vectorcallfunc vectorcalls[(METH_METHOD | METH_FASTCALL | METH_KEYWORDS) + 1];
    PyMethodDef *definition = ((PyMethodDescrObject *)descriptor)->d_method;
    size_t convention = definition->ml_flags & ~METH_COEXIST;
    PlPool *pool = convention & METH_METHOD ? &pl_pools.class_aware_methods : &pl_pools.native_methods;
    PyCFunctionObject *method;
    if (convention >= Py_ARRAY_LENGTH(vectorcalls) || vectorcalls[convention] == NULL || pool->top == NULL) {
        method = (PyCFunctionObject *)PyMethodDescr_Type.tp_descr_get(descriptor, self, (PyObject *)Py_TYPE(self));
        if (method != NULL && convention < Py_ARRAY_LENGTH(vectorcalls)) vectorcalls[convention] = method->vectorcall;
        return (PyObject *)method;
    }
    method = (PyCFunctionObject *)pl_pool_take(pool);
    method->m_ml = definition;
    method->m_self = pl_retained(self);
    method->vectorcall = vectorcalls[convention];
    if (convention & METH_METHOD) ((PyCMethodObject *)method)->mm_class = (PyTypeObject *)pl_retained((PyObject *)PyDescr_TYPE(descriptor));
    pl_gc_track(method);
    return (PyObject *)method;
}

PyObject *pl_new_dict(void) {
    if (pl_pools.dicts.top == NULL) return PyDict_New();
    PyDictObject *dict = (PyDictObject *)pl_pool_take(&pl_pools.dicts);
    dict->ma_used = 0;
    dict->ma_keys = pl_empty_keys;
    pl_count_empty_keys(pl_empty_keys, 1);
    if (PL_DICTS_START_TRACKED) pl_gc_track(dict);
    return (PyObject *)dict;
}

/* Frees an emptied instance without asking its class, which may be gone. */
static void free_instance_memory(PyObject *object, PyObject **values, int has_preheader) {
    if (values != NULL) pl_free_values(values);
    PyObject_Free((char *)pl_gc_head(object) - (has_preheader ? 2 * sizeof(PyObject *) : 0));
}

static void drain(PlClass *known) {
    while (known->pool.top != NULL) {
        PyObject *object = pl_pool_take(&known->pool);
        int values_apart = known->has_values && PL_VALUES_APART;
        free_instance_memory(object, values_apart ? pl_inline_values(object) : NULL, known->has_preheader);
    }
    spare_instance_room += Py_MAX(known->pool.room - instance_room, 0);
}

static int is_plain(PyTypeObject *type) {
    if (!PyType_IS_GC(type) || type->tp_flags & Py_TPFLAGS_IS_ABSTRACT) return 0;
    if (type->tp_finalize != NULL || type->tp_del != NULL) return 0;
    if (type->tp_dictoffset != 0 && !pl_type_has_values(type)) return 0;
    if (type->tp_flags & Py_TPFLAGS_MANAGED_DICT && !pl_type_has_values(type)) return 0;
    for (; type != &PyBaseObject_Type; type = type->tp_base) {
        /* Only a class statement leaves __slots__ or shared keys on a type. */
        if (type->tp_dealloc != class_dealloc || !(type->tp_flags & Py_TPFLAGS_HEAPTYPE)) return 0;
        if (((PyHeapTypeObject *)type)->ht_slots == NULL && pl_shared_keys(type) == NULL) return 0;
        if (type->tp_basicsize - type->tp_base->tp_basicsize > (Py_SIZE(type) + 1) * (Py_ssize_t)sizeof(PyObject *)) return 0;
    }
    return 1;
}

/* Whether a class's instances differ from tuples in nothing but their type. */
static int is_plain_tuple(PyTypeObject *type) {
    if (type->tp_basicsize != PyTuple_Type.tp_basicsize || type->tp_flags & PL_PREHEADER_FLAGS || type->tp_dictoffset != 0) return 0;
    if (type->tp_finalize != NULL || type->tp_del != NULL) return 0;
    while (type->tp_dealloc == class_dealloc) type = type->tp_base;
    return type == &PyTuple_Type;
}

static void find_constructor(PlClass *known, PyTypeObject *type) {
    PyObject *init = pl_compiled_special(type, PL_SPECIAL(init));
    PyObject *new_ = pl_lookup(type, PL_SPECIAL(new))->value;
    PyObject *any_init = pl_lookup(type, PL_SPECIAL(init))->value;
    if (any_init != NULL && pl_is_any_function(any_init) && type->tp_new == PyBaseObject_Type.tp_new) known->interpreted_init = any_init;
    known->init = init;
    known->new_ = new_ != NULL && Py_IS_TYPE(new_, &PyStaticMethod_Type) ? new_ : NULL;
    if (known->new_ != NULL) {
        known->direct = init != NULL || type->tp_init == PyBaseObject_Type.tp_init;
    } else {
        known->direct = init != NULL && type->tp_new == PyBaseObject_Type.tp_new;
    }
}

PL_RARE PlClass *pl_class_miss(PyTypeObject *type) {
    static PlClass unknown;
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || pl_type_version(type) == 0) return &unknown;
    PlClass *known = &pl_classes[type->tp_version_tag % PL_CLASSES];
    drain(known);
    *known = (PlClass){.key = pl_route_key(type, 1), .plain = is_plain(type), .plain_tuple = is_plain_tuple(type)};
    find_constructor(known, type);
    if (known->plain) {
        known->pool.room = instance_room;
        known->has_values = pl_type_has_values(type);
        known->has_preheader = (type->tp_flags & PL_PREHEADER_FLAGS) != 0;
        for (; type != &PyBaseObject_Type; type = type->tp_base) {
            if (Py_SIZE(type) == 0) continue;
            known->slot_owners = (uint8_t)Py_MIN(known->slot_owners + 1, 2);
            known->first_slot = (uint32_t)(type->tp_base->tp_basicsize / sizeof(PyObject *));
            known->end_slot = known->first_slot + (uint32_t)Py_SIZE(type);
        }
    }
    return known;
}

PyObject *pl_new_instance(PyTypeObject *type) {
    PlClass *known = pl_class(type);
    return known->pool.top != NULL ? pl_pooled_instance(type, known) : PyBaseObject_Type.tp_new(type, pl_empty_tuple, NULL);
}

/* A subclass's slots go first. A class's own follow the fields of its base. */
PL_APART static void clear_slots(PyObject *object, PyTypeObject *type) {
    for (; type != &PyBaseObject_Type; type = type->tp_base) {
        PyObject **slots = (PyObject **)((char *)object + type->tp_base->tp_basicsize);
        for (Py_ssize_t i = 0; i < Py_SIZE(type); i++) pl_overwrite(&slots[i], NULL);
    }
}

PL_FAST int grant_room(PlPool *pool) {
    if (spare_instance_room < ROOM_GRANT) return 0;
    spare_instance_room -= ROOM_GRANT;
    pool->room += ROOM_GRANT;
    return 1;
}

static void free_tuple(PyObject *tuple);

PL_APART static void free_other_instance(PyObject *object, PlClass *known) {
    PyTypeObject *type = Py_TYPE(object);
    if (known->key != pl_route_key(type, 1) || !known->plain_tuple || Py_SIZE(object) == 0) return pl_dealloc_foreign(object);
    Py_SET_TYPE(object, &PyTuple_Type);
    free_tuple(object);
    pl_release((PyObject *)type);
}

/* What is left to do for an emptied instance if its class has no room for it, or has changed meanwhile. */
PL_APART static void free_unwanted(PyObject *object, PlClass *known, uint64_t key) {
    if (known->key == key && grant_room(&known->pool)) return pl_pool_put(&known->pool, object);
    if (pl_type_has_values(Py_TYPE(object))) pl_free_values(pl_inline_values(object));
    PyObject_GC_Del(object);
}

PL_APART static void free_instance(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PlClass *known = pl_class_home(type);
    uint64_t key = pl_route_key(type, 1);
    if (pl_unlikely(known->key != key || !known->plain || nesting >= MAX_NESTING)) return free_other_instance(object, known);
    if (type->tp_weaklistoffset != 0 && *(PyObject **)((char *)object + type->tp_weaklistoffset) != NULL) return pl_dealloc_foreign(object);
    PyObject **next, **end;
    if (known->has_values) {
        if ((next = pl_inline_values(object)) == NULL) return pl_dealloc_foreign(object);
        end = next + pl_shared_keys(type)->dk_nentries;
        pl_note_no_values(next);
    } else {
        next = (PyObject **)object + known->first_slot;
        end = known->slot_owners > 1 ? next : (PyObject **)object + known->end_slot;
    }
    pl_gc_untrack(object);
    pl_gc_head(object)->_gc_prev = 0;
    nesting++;
    if (pl_unlikely(known->slot_owners > !known->has_values)) clear_slots(object, type);
    for (; next < end; next++) pl_overwrite(next, NULL);
    nesting--;
    if (pl_likely(known->key == key && known->pool.room > 0)) {
        pl_pool_put(&known->pool, object);
    } else {
        free_unwanted(object, known, key);
    }
    pl_release((PyObject *)type);
}

PL_FAST void release_backwards(PyObject **items, Py_ssize_t count) {
    nesting++;
    while (--count >= 0) pl_xrelease(items[count]);
    nesting--;
}

/* Releasing the items may have filled the pool, which then holds a few too many. */
PL_APART static void free_tuple(PyObject *tuple) {
    Py_ssize_t size = Py_SIZE(tuple);
    if (size >= PL_POOLED_TUPLES || pl_pools.tuples[size].room <= 0 || nesting >= MAX_NESTING) return pl_dealloc_foreign(tuple);
    pl_gc_untrack(tuple);
    release_backwards(((PyTupleObject *)tuple)->ob_item, size);
    pl_pool_put(&pl_pools.tuples[size], tuple);
}

PL_APART static void free_list(PyObject *list) {
    if (pl_pools.lists.room <= 0 || nesting >= MAX_NESTING) return pl_dealloc_foreign(list);
    pl_gc_untrack(list);
    PyObject **items = ((PyListObject *)list)->ob_item;
    if (items != NULL) {
        release_backwards(items, Py_SIZE(list));
        pl_free_items(items, ((PyListObject *)list)->allocated);
    }
    pl_pool_put(&pl_pools.lists, list);
}

PL_FAST void empty_small_keys(PyDictKeysObject *keys) {
    int is_general = keys->dk_kind == DICT_KEYS_GENERAL;
    /* In both kinds of entry, the key and the value come last. */
    PyObject **pair = (PyObject **)pl_keys_entries(keys) + is_general;
    for (Py_ssize_t left = keys->dk_nentries; left > 0; left--, pair += 2 + is_general) {
        pl_overwrite(&pair[0], NULL);
        pl_overwrite(&pair[1], NULL);
    }
    memset(keys->dk_indices, DKIX_EMPTY, 1 << PL_SMALL_KEYS_LOG2);
    keys->dk_version = 0;
    keys->dk_nentries = 0;
    keys->dk_usable = PL_SMALL_KEYS_USABLE;
}

PL_APART static void free_dict(PyObject *dict) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    if (pl_pools.dicts.room <= 0 || nesting >= MAX_NESTING || ((PyDictObject *)dict)->ma_values != NULL) return pl_dealloc_foreign(dict);
    int is_small = keys->dk_log2_size == PL_SMALL_KEYS_LOG2 && keys->dk_refcnt == 1 && pl_pools.keys[keys->dk_kind].room > 0;
    if (!(is_small || keys == pl_empty_keys) || !pl_dict_begin_store(dict)) return pl_dealloc_foreign(dict);
    pl_gc_untrack(dict);
    pl_pool_put(&pl_pools.dicts, dict);
    if (!is_small) return pl_count_empty_keys(keys, -1);
    nesting++;
    empty_small_keys(keys);
    nesting--;
    pl_pool_put(&pl_pools.keys[keys->dk_kind], (PyObject *)keys);
}

/* Frees an object that holds only the references given, which may be null. */
PL_FAST void free_holder(PyObject *object, PlPool *pool, PyObject *first, PyObject *second) {
    if (pool->room <= 0 || nesting >= MAX_NESTING) return pl_dealloc_foreign(object);
    pl_gc_untrack(object);
    pl_pool_put(pool, object);
    nesting++;
    pl_xrelease(first);
    pl_xrelease(second);
    nesting--;
}

PL_APART static void free_function(PyObject *object) {
    PyFunctionObject *function = (PyFunctionObject *)object;
    if (pl_pools.functions.room <= 0 || nesting >= MAX_NESTING || function->func_weakreflist != NULL) return pl_dealloc_foreign(object);
    pl_gc_untrack(object);
    nesting++;
    /* Every field up to the vectorcall is a reference or null. */
#pragma GCC unroll 16
    for (PyObject **field = &function->func_globals; field < (PyObject **)&function->vectorcall; field++) pl_xrelease(*field);
    nesting--;
    pl_pool_put(&pl_pools.functions, object);
}

static void free_cell(PyObject *cell) { free_holder(cell, &pl_pools.cells, ((PyCellObject *)cell)->ob_ref, NULL); }

static void free_iterator(PyObject *object) {
    PlPool *pool = Py_IS_TYPE(object, &PyListIter_Type) ? &pl_pools.list_iterators : Py_IS_TYPE(object, &PyTupleIter_Type) ? &pl_pools.tuple_iterators : &pl_pools.ascii_iterators;
    free_holder(object, pool, ((PlSequenceIterator *)object)->sequence, NULL);
}

static void free_method(PyObject *object) {
    PyMethodObject *method = (PyMethodObject *)object;
    return method->im_weakreflist == NULL ? free_holder(object, &pl_pools.methods, method->im_func, method->im_self) : pl_dealloc_foreign(object);
}

static void free_native_method(PyObject *object) {
    PyCFunctionObject *method = (PyCFunctionObject *)object;
    if (method->m_weakreflist != NULL || method->m_module != NULL) return pl_dealloc_foreign(object);
    if (PyCMethod_CheckExact(object)) return free_holder(object, &pl_pools.class_aware_methods, method->m_self, (PyObject *)((PyCMethodObject *)object)->mm_class);
    free_holder(object, &pl_pools.native_methods, method->m_self, NULL);
}

/* One in the pool keeps its reference to its type. */
static void free_match(PyObject *object) {
    PlMatchLayout *match = (PlMatchLayout *)object;
    if (match->groups >= PL_POOLED_MATCHES || Py_SIZE(match) != 2 * match->groups || match->spans != NULL) return pl_dealloc_foreign(object);
    free_holder(object, &pl_pools.matches[match->groups], match->string, match->pattern);
}

static void free_complex(PyObject *number) { return pl_pools.complexes.room > 0 ? pl_pool_put(&pl_pools.complexes, number) : pl_dealloc_foreign(number); }
static void free_block(PyObject *object) { PyObject_Free(object); }

static void free_range(PyObject *range) {
    release_backwards(&((PlRangeLayout *)range)->start, 4);
    PyObject_Free(range);
}

/* How to free the instances of each type that is not left to CPython: a hash table, which is never full. */
#define DISPOSALS 64
static struct {
    PyTypeObject *type;
    destructor dispose;
} disposals[2 * DISPOSALS];

PL_FAST size_t home_of_disposal(PyTypeObject *type) { return (uintptr_t)type / 32 % DISPOSALS; }

static void list_disposal(PyTypeObject *type, destructor dispose) {
    size_t i = home_of_disposal(type);
    while (disposals[i].type != NULL) i++;
    disposals[i].type = type;
    disposals[i].dispose = dispose;
}

static void list_disposals(void) {
    list_disposal(&PyList_Type, free_list);
    list_disposal(&PyDict_Type, free_dict);
    list_disposal(&PyListIter_Type, free_iterator);
    list_disposal(&PyMethod_Type, free_method);
    list_disposal(&PyCell_Type, free_cell);
    list_disposal(&PyBytes_Type, free_block);
    list_disposal(&PyTupleIter_Type, free_iterator);
    list_disposal(pl_ascii_iterator_type, free_iterator);
    list_disposal(&PyCFunction_Type, free_native_method);
    list_disposal(&PyCMethod_Type, free_native_method);
    list_disposal(&PyComplex_Type, free_complex);
    list_disposal(&PyRange_Type, free_range);
    list_disposal(&PyRangeIter_Type, free_block);
}

PL_RARE void pl_pool_matches(PyTypeObject *type) {
    pl_match_type = (PyTypeObject *)Py_NewRef(type);
    if (class_dealloc != NULL) list_disposal(type, free_match);
}

PL_APART static void free_unlisted(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    if (type == pl_function_type && pl_has_native_code(object)) return free_function(object);
    if (type == pl_generator_type && pl_free_finished_generator((PlGenerator *)object)) return;
    if (type != pl_numpy.array_type || !pl_keep_dead_array(object)) pl_dealloc_foreign(object);
}

PL_FAST void free_container(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    if (type == &PyTuple_Type) return free_tuple(object);
    if (type->tp_dealloc == class_dealloc) return free_instance(object);
    for (size_t i = home_of_disposal(type); disposals[i].type != NULL; i++) {
        if (disposals[i].type == type) return disposals[i].dispose(object);
    }
    free_unlisted(object);
}

/* Frees an int, a float or a str, which runs no code, or gives 0. */
PL_FAST int free_atom(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PlPool *pool;
    if (type == &PyLong_Type && pl_likely(pl_pools.ints.room > 0 && pl_int_size(object) == 1 && pl_int_digits(object)[1] != 0)) {
        pool = &pl_pools.ints;
    } else if (type == &PyLong_Type) {
        size_t digits = Py_ABS(pl_int_size(object));
        /* The digit after the last of a full block is in the next one, which the default allocator always has room for. */
        pool = digits <= 2 ? &pl_pools.ints : &pl_pools.long_ints;
        if (pool->room <= 0 || digits > 6 || pl_int_digits(object)[digits] == 0) pool = NULL;
    } else if (type == &PyUnicode_Type) {
        pool = PL_TEXT_SIZE(object) < PL_POOLED_TEXTS && pl_is_loose_ascii(object) ? &pl_pools.texts[PL_TEXT_SIZE(object)] : NULL;
    } else if (type == &PyFloat_Type) {
        pool = &pl_pools.floats;
    } else {
        return 0;
    }
    if (pl_likely(pool != NULL && pool->room > 0)) {
        pl_pool_put(pool, object);
    } else {
        _Py_Dealloc(object);
    }
    return 1;
}

void pl_dealloc(PyObject *object) {
    if (!free_atom(object)) free_container(object);
}

PL_APART static void free_container_in(PyObject *object, PlShadow *shadow) {
    pl_unpublished = shadow;
    free_container(object);
    pl_unpublished = NULL;
}

void pl_dealloc_in(PyObject *object, PlShadow *shadow) {
    if (!free_atom(object)) free_container_in(object, shadow);
}
