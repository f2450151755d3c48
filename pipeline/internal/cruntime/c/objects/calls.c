/* Calls: each kind of callee is entered by the shortest way that behaves the same. */
#include "objects/private.h"

/* Calls with more arguments or parameters than this take the general way. */
#define MAX_QUICK_ARGS 16

PL_FAST void release_all(PyObject **args, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) pl_release(args[i]);
}

PL_FAST Py_ssize_t keyword_count(PyObject *keywords) { return keywords == NULL ? 0 : Py_SIZE(keywords); }

PyObject *pl_body_is_entry(PyThreadState *Py_UNUSED(ts), PlFrame *Py_UNUSED(fr), PyObject *Py_UNUSED(sent)) {
    Py_FatalError("a function was run without its entry");
}

int pl_poll_on_entry(PyThreadState *ts) {
    if (pl_poll(ts) == 0) return 0;
    pl_traceback(ts);
    return -1;
}

PyObject *pl_call_compiled1(PyObject *function, PyObject *first) {
    PyObject *args[] = {NULL, pl_retained(first)};
    PyObject *result = pl_call_hot(pl_thread_state(), pl_retained(function), NULL, args + 1, 1);
    pl_release(function);
    return result;
}

PyObject *pl_call_compiled2(PyObject *function, PyObject *first, PyObject *second) {
    PyObject *args[] = {NULL, pl_retained(first), pl_retained(second)};
    PyObject *result = pl_call_hot(pl_thread_state(), pl_retained(function), NULL, args + 1, 2);
    pl_release(function);
    return result;
}

PyObject *pl_call_with(PyObject *callee, PyObject *argument) {
    PyObject *args[] = {NULL, pl_retained(argument)};
    return pl_call(pl_thread_state(), callee, NULL, args + 1, 1);
}

/* How one shape of call fills the parameters of one code. The code is never freed, and the keywords are owned. */
typedef struct {
    PlCode *code;
    PyObject *keywords;
    uint8_t count, is_valid;
    int8_t sources[MAX_QUICK_ARGS]; /* the argument for each parameter, or -1 for its default */
} Binding;

#define BINDINGS 256
static Binding bindings[BINDINGS];

PL_RARE static void plan_binding(Binding *binding, PlCode *code, PyObject *keywords, Py_ssize_t count) {
    Py_ssize_t positional = count - Py_SIZE(keywords);
    pl_retain(keywords);
    pl_xrelease(binding->keywords);
    *binding = (Binding){code, keywords, (uint8_t)count, 0, {0}};
    if (positional > code->argcount) return;
    for (int i = 0; i < code->param_count; i++) binding->sources[i] = (int8_t)(i < positional ? i : -1);
    for (Py_ssize_t k = 0; k < Py_SIZE(keywords); k++) {
        int i = code->posonly_count;
        while (i < code->param_count && PyTuple_GET_ITEM(code->varnames, i) != PyTuple_GET_ITEM(keywords, k)) i++;
        if (i == code->param_count || binding->sources[i] >= 0) return;
        binding->sources[i] = (int8_t)(positional + k);
    }
    binding->is_valid = 1;
}

/* The default of a parameter, borrowed, or null. */
PL_FAST PyObject *default_of(PlFunction *fn, PlCode *code, Py_ssize_t index) {
    if (index < code->argcount) {
        Py_ssize_t at = fn->base.func_defaults == NULL ? -1 : Py_SIZE(fn->base.func_defaults) - (code->argcount - index);
        return at < 0 ? NULL : ((PyTupleObject *)fn->base.func_defaults)->ob_item[at];
    }
    PyObject **place = fn->base.func_kwdefaults == NULL ? NULL : pl_dict_find(fn->base.func_kwdefaults, PyTuple_GET_ITEM(code->varnames, index));
    return pl_was_found(place) ? *place : NULL;
}

PL_FAST int binds_quickly(PlCode *code, Py_ssize_t count) {
    return !(code->flags & (CO_VARARGS | CO_VARKEYWORDS)) && code->param_count <= MAX_QUICK_ARGS && count <= code->param_count;
}

PL_APART static PyObject *call_with_keywords(PyThreadState *ts, PlFunction *fn, PyObject *keywords, PyObject **args,
                                             Py_ssize_t count) {
    PlCode *code = fn->code;
    if (!binds_quickly(code, count)) return pl_function_call(ts, fn, keywords, args, count);
    Binding *binding = &bindings[((uintptr_t)code / 8 + (uintptr_t)keywords / 16 + count) % BINDINGS];
    if (binding->code != code || binding->keywords != keywords || binding->count != count) plan_binding(binding, code, keywords, count);
    if (!binding->is_valid) return pl_function_call(ts, fn, keywords, args, count);

    PyObject *bound[MAX_QUICK_ARGS];
    int params = code->param_count;
    for (int i = 0; i < params; i++) {
        int source = binding->sources[i];
        bound[i] = source >= 0 ? args[source] : default_of(fn, code, i);
        if (bound[i] == NULL) return pl_function_call(ts, fn, keywords, args, count);
    }
    for (int i = 0; count < params && i < params; i++) {
        if (binding->sources[i] < 0) pl_retain(bound[i]);
    }
    return fn->entry(ts, fn, bound);
}

/* For positional arguments to a function that has *args, **kwargs or keyword-only parameters. */
PL_APART static PyObject *call_elaborate(PyThreadState *ts, PlFunction *fn, PyObject **args, Py_ssize_t count) {
    PlCode *code = fn->code;
    Py_ssize_t given = Py_MIN(count, code->argcount), named = code->argcount + code->kwonly_count, filled;
    if ((given < count && !(code->flags & CO_VARARGS)) || code->param_count > MAX_QUICK_ARGS) {
        return pl_function_call(ts, fn, NULL, args, count);
    }
    PyObject *bound[MAX_QUICK_ARGS];
    for (filled = given; filled < named; filled++) {
        PyObject *value = default_of(fn, code, filled);
        if (pl_unlikely(value == NULL)) {
            release_all(bound + given, filled - given);
            return pl_function_call(ts, fn, NULL, args, count);
        }
        bound[filled] = pl_retained(value);
    }
    pl_copy_references(bound, args, given);
    int failed = 0;
    if (code->flags & CO_VARARGS) {
        bound[filled] = given == count ? pl_retained(pl_empty_tuple) : pl_build_tuple(args + given, count - given);
        failed = bound[filled++] == NULL;
    }
    if (code->flags & CO_VARKEYWORDS && !failed) failed = (bound[filled++] = pl_new_dict()) == NULL;
    if (!failed) return fn->entry(ts, fn, bound);
    release_all(bound, filled - 1);
    return NULL;
}

PL_APART static PyObject *call_with_defaults(PyThreadState *ts, PlFunction *fn, PyObject **args, Py_ssize_t count) {
    Py_ssize_t missing = fn->arity - count;
    PyTupleObject *defaults = (PyTupleObject *)fn->base.func_defaults;
    if (missing < 0 || fn->arity > MAX_QUICK_ARGS || defaults == NULL || missing > defaults->ob_base.ob_size) {
        return call_elaborate(ts, fn, args, count);
    }
    PyObject *bound[MAX_QUICK_ARGS];
    pl_copy_references(bound, args, count);
    pl_copy_retained(bound + count, defaults->ob_item + defaults->ob_base.ob_size - missing, missing);
    return fn->entry(ts, fn, bound);
}

PL_FAST PyObject *call_compiled(PyThreadState *ts, PlFunction *fn, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    if (keywords != NULL) return call_with_keywords(ts, fn, keywords, args, count);
    return pl_likely(fn->arity == count) ? fn->entry(ts, fn, args) : call_with_defaults(ts, fn, args, count);
}

/* The shortcuts, by the address of CPython's own definition, which is static. */
#define SHORTCUTS 1024
static struct {
    PyMethodDef *definition;
    PlShortcut call;
} shortcuts[SHORTCUTS];

PL_FAST size_t shortcut_index(PyMethodDef *definition) { return (uintptr_t)definition / sizeof(PyMethodDef) % SHORTCUTS; }

PL_FAST PlShortcut shortcut_of(PyMethodDef *definition) {
    size_t index = shortcut_index(definition);
    return shortcuts[index].definition == definition ? shortcuts[index].call : NULL;
}

PL_RARE void pl_add_shortcuts(PyMethodDef *definitions, const PlNamedShortcut *named) {
    for (; definitions != NULL && named->name != NULL; named++) {
        PyMethodDef *definition = definitions;
        while (definition->ml_name != NULL && strcmp(definition->ml_name, named->name) != 0) definition++;
        size_t index = shortcut_index(definition);
        if (definition->ml_name == NULL || shortcuts[index].definition != NULL) continue;
        shortcuts[index].definition = definition;
        shortcuts[index].call = named->call;
    }
}

/* Every builtin type's __new__ has one definition, and the type as its self. */
static PyObject *new_object(PyObject *self, PyObject **args, Py_ssize_t count) {
    int only_allocates = self == (PyObject *)&PyBaseObject_Type && count == 1 && PyType_Check(args[0]) && pl_class((PyTypeObject *)args[0])->plain;
    return only_allocates ? pl_new_instance((PyTypeObject *)args[0]) : PL_DECLINED;
}

PL_RARE int pl_shortcuts_init(void) {
    /* These come first, so that no other can take their place: they do more than save time. */
    pl_add_shortcuts(((PyTypeObject *)PyExc_BaseExceptionGroup)->tp_methods, pl_group_shortcuts);
    pl_add_shortcuts(PyFrame_Type.tp_methods, pl_frame_shortcuts);
    PyObject *module = PyCFunction_Check(PL_BUILTIN(len)) ? PyCFunction_GET_SELF(PL_BUILTIN(len)) : NULL;
    if (module != NULL && PyModule_Check(module) && PyModule_GetDef(module) != NULL) {
        pl_add_shortcuts(PyModule_GetDef(module)->m_methods, pl_builtin_shortcuts);
    }
    if (PyCFunction_Check(pl_object_new)) pl_add_shortcuts(((PyCFunctionObject *)pl_object_new)->m_ml, (const PlNamedShortcut[]){{"__new__", new_object}, {NULL, NULL}});
    pl_add_shortcuts(PyList_Type.tp_methods, pl_list_shortcuts);
    pl_add_shortcuts(PyDict_Type.tp_methods, pl_dict_shortcuts);
    pl_add_shortcuts(PyUnicode_Type.tp_methods, pl_str_shortcuts);
    pl_add_shortcuts(PySet_Type.tp_methods, pl_set_shortcuts);
    pl_add_shortcuts(PyBytes_Type.tp_methods, pl_bytes_shortcuts);
    return 0;
}

typedef PyObject *(*FastFunction)(PyObject *self, PyObject *const *args, Py_ssize_t count);
typedef PyObject *(*FastKeywordFunction)(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords);

PL_APART static PyObject *call_with_tuple(PyMethodDef *definition, PyObject *self, PyObject **args, Py_ssize_t count) {
    PyObject *tuple = pl_copy_to_tuple(args, count), *result;
    if (tuple == NULL) return NULL;
    if (definition->ml_flags & METH_KEYWORDS) {
        result = ((PyCFunctionWithKeywords)(void (*)(void))definition->ml_meth)(self, tuple, NULL);
    } else {
        result = definition->ml_meth(self, tuple);
    }
    pl_release(tuple);
    return result;
}

/* Calls a function of C's without keywords. It borrows the arguments, and declines if their number is wrong. */
PL_FAST PyObject *call_definition(PyMethodDef *definition, PyObject *self, PyTypeObject *owner, PyObject **args, Py_ssize_t count) {
    void (*function)(void) = (void (*)(void))definition->ml_meth;
    int convention = definition->ml_flags & ~(METH_CLASS | METH_COEXIST);
    if (convention == METH_O) return count == 1 ? definition->ml_meth(self, args[0]) : PL_DECLINED;
    if (convention == METH_FASTCALL) return ((FastFunction)function)(self, args, count);
    if (convention == (METH_FASTCALL | METH_KEYWORDS)) return ((FastKeywordFunction)function)(self, args, count, NULL);
    if (convention == METH_NOARGS) return count == 0 ? definition->ml_meth(self, NULL) : PL_DECLINED;
    if (convention == (METH_METHOD | METH_FASTCALL | METH_KEYWORDS)) return ((PyCMethod)function)(self, owner, args, count, NULL);
    return (convention & ~METH_KEYWORDS) == METH_VARARGS ? call_with_tuple(definition, self, args, count) : PL_DECLINED;
}

PL_RARE static void find_native(PyObject *self, PyObject *name, PlNativeCache *cache) {
    cache->descriptor = _PyType_Lookup(Py_TYPE(self), name);
    cache->shortcut = shortcut_of(((PyMethodDescrObject *)cache->descriptor)->d_method);
}

PyObject *pl_bind_native(PyObject *self, PyObject *name, PlNativeCache *cache) {
    if (cache->descriptor == NULL) find_native(self, name, cache);
    return pl_new_native_method(cache->descriptor, self);
}

PyObject *pl_call_descriptor(PyObject *self, PyObject *name, PlNativeCache *cache, PyObject **args, Py_ssize_t count) {
    if (cache->descriptor == NULL) find_native(self, name, cache);
    PyObject *result = call_definition(((PyMethodDescrObject *)cache->descriptor)->d_method, self, Py_TYPE(self), args, count);
    if (result != PL_DECLINED) return result;
    args[-1] = self;
    return PyObject_Vectorcall(cache->descriptor, args - 1, count + 1, NULL);
}

/* Calls a class's __new__ or __init__ with one more argument in front. It borrows everything. */
PL_FAST PyObject *call_prefixed(PyThreadState *ts, PyObject *callee, PyObject *first, PyObject *keywords, PyObject **args,
                                Py_ssize_t count) {
    PyObject *copy[MAX_QUICK_ARGS + 2];
    copy[1] = pl_retained(first);
    pl_copy_retained(copy + 2, args, count);
    pl_retain(callee);
    PyObject *result = pl_is_function(callee) ? call_compiled(ts, (PlFunction *)callee, keywords, copy + 1, count + 1)
                                              : pl_call(ts, callee, keywords, copy + 1, count + 1);
    pl_release(callee);
    return result;
}

PL_RARE static int initialise_generally(PyObject *object, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    Py_ssize_t positional = count - keyword_count(keywords);
    PyObject *tuple = pl_copy_to_tuple(args, positional), *dict = NULL;
    int status = tuple == NULL || (keywords != NULL && (dict = PyDict_New()) == NULL) ? -1 : 0;
    for (Py_ssize_t i = positional; status == 0 && i < count; i++) {
        status = PyDict_SetItem(dict, PyTuple_GET_ITEM(keywords, i - positional), args[i]);
    }
    if (status == 0) status = Py_TYPE(object)->tp_init(object, tuple, dict);
    pl_xrelease(tuple);
    pl_xrelease(dict);
    return status;
}

/* Takes the result of an __init__. */
PL_FAST int check_initialised(PyObject *result) {
    if (pl_likely(result == Py_None)) return pl_release_shared(result), 0;
    if (result != NULL) PyErr_Format(PyExc_TypeError, "__init__() should return None, not '%.200s'", Py_TYPE(result)->tp_name);
    pl_xdrop(result);
    return -1;
}

PL_FAST int initialise(PyThreadState *ts, PyObject *object, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    PyTypeObject *type = Py_TYPE(object);
    if (type->tp_init == PyBaseObject_Type.tp_init && type->tp_new != PyBaseObject_Type.tp_new) return 0;
    PlClass *known = pl_class(type);
    PyObject *init = known->init != NULL ? known->init : known->interpreted_init;
    if (init == NULL) return initialise_generally(object, keywords, args, count);
    return check_initialised(call_prefixed(ts, init, object, keywords, args, count));
}

/* Whether a class's __init__ only stores the arguments that its __new__ has stored already. */
PL_FAST int is_plain_exception(PyTypeObject *type) {
    return type->tp_new == ((PyTypeObject *)PyExc_Exception)->tp_new && type->tp_init == ((PyTypeObject *)PyExc_Exception)->tp_init;
}

/* For a class that has the __new__ of a builtin other than object, as an exception may. */
static PyObject *construct_derived(PyThreadState *ts, PyTypeObject *type, PyObject **args, Py_ssize_t count) {
    PyObject *tuple = pl_copy_to_tuple(args, count), *object = tuple == NULL ? NULL : type->tp_new(type, tuple, NULL);
    pl_xrelease(tuple);
    if (object != NULL && !is_plain_exception(type) && PyObject_TypeCheck(object, type) && initialise(ts, object, NULL, args, count) < 0) Py_CLEAR(object);
    return object;
}

/* For a class without __init__, or with one that is not compiled. */
PL_APART static PyObject *construct_others(PyThreadState *ts, PyTypeObject *type, PlClass *known, PyObject *keywords,
                                           PyObject **args, Py_ssize_t count) {
    if (type->tp_new != PyBaseObject_Type.tp_new) {
        return (known->init != NULL || is_plain_exception(type)) && type->tp_new != NULL && keywords == NULL ? construct_derived(ts, type, args, count) : PL_DECLINED;
    }
    if (!known->plain) return PL_DECLINED;
    if (known->interpreted_init == NULL) return count == 0 && type->tp_init == PyBaseObject_Type.tp_init ? pl_new_instance(type) : PL_DECLINED;
    PyObject *object = pl_new_instance(type);
    if (object == NULL) return NULL;
    PyObject *init = pl_class(type)->interpreted_init;
    int filled = init == NULL ? 0 : pl_fill_record(ts, object, init, keywords, args, count);
    if (filled > 0 || (filled == 0 && initialise(ts, object, keywords, args, count) == 0)) return object;
    pl_release(object);
    return NULL;
}

/* Borrows the arguments, which CPython too keeps alive until the instance is complete. It may decline. */
PL_FAST PyObject *construct(PyThreadState *ts, PyTypeObject *type, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    PlClass *known = pl_class(type);
    if (count > MAX_QUICK_ARGS) return PL_DECLINED;
    if (!known->direct) return construct_others(ts, type, known, keywords, args, count);
    PyObject *object;
    if (known->new_ == NULL) {
        object = pl_new_instance(type);
    } else {
        PyObject *new_ = ((PlWrapperLayout *)known->new_)->callable;
        if (new_ == NULL) return PL_DECLINED;
        object = pl_is_any_function(new_) && type->tp_flags & Py_TPFLAGS_TUPLE_SUBCLASS ? pl_new_named_tuple(ts, type, new_, keywords, args, count) : PL_DECLINED;
        if (object == PL_DECLINED) object = call_prefixed(ts, new_, (PyObject *)type, keywords, args, count);
    }
    if (object == NULL || !PyObject_TypeCheck(object, type)) return object;
    if (initialise(ts, object, keywords, args, count) == 0) return object;
    pl_release(object);
    return NULL;
}

PL_APART static PyObject *construct_apart(PyThreadState *ts, PyTypeObject *type, PyObject **args, Py_ssize_t count) {
    return construct(ts, type, NULL, args, count);
}

/* Calls a builtin type's slot by its name, as super().__init__(...) may, without the tuples that CPython would make. */
PL_APART static PyObject *call_slot(PyWrapperDescrObject *slot, PyObject **args, Py_ssize_t count) {
    if (count == 0 || !PyObject_TypeCheck(args[0], PyDescr_TYPE(slot))) return PL_DECLINED;
    if (count == 1 && slot->d_wrapped == (void *)PyBaseObject_Type.tp_init) return pl_retained(Py_None);
    PyObject *rest = pl_copy_to_tuple(args + 1, count - 1), *result;
    if (rest == NULL) return NULL;
    if (slot->d_base->flags & PyWrapperFlag_KEYWORDS) {
        result = ((wrapperfunc_kwds)(void (*)(void))slot->d_base->wrapper)(args[0], rest, slot->d_wrapped, NULL);
    } else {
        result = slot->d_base->wrapper(args[0], rest, slot->d_wrapped);
    }
    pl_release(rest);
    return result;
}

/* A call of a function or a method of C's. */
typedef struct {
    PyMethodDef *definition; /* null if the callee is anything else */
    PyObject *self;
    PyTypeObject *owner;
    int takes_self; /* from the arguments */
} NativeCall;

PL_FAST NativeCall native_call_of(PyObject *callee, PyObject **args, Py_ssize_t count) {
    PyTypeObject *kind = Py_TYPE(callee);
    if (kind == &PyMethodDescr_Type) {
        PyTypeObject *owner = PyDescr_TYPE(callee);
        int suits = count > 0 && PyObject_TypeCheck(args[0], owner);
        return suits ? (NativeCall){((PyMethodDescrObject *)callee)->d_method, args[0], owner, 1} : (NativeCall){NULL};
    }
    if (kind != &PyCFunction_Type && kind != &PyCMethod_Type) return (NativeCall){NULL};
    PyCFunctionObject *function = (PyCFunctionObject *)callee;
    return (NativeCall){function->m_ml, function->m_self, kind == &PyCMethod_Type ? ((PyCMethodObject *)callee)->mm_class : NULL, 0};
}

/* Calls such a function without keywords, borrowing the arguments. It declines anything else. */
PL_APART static PyObject *call_native(PyObject *callee, PyObject **args, Py_ssize_t count, int tries_shortcut) {
    NativeCall call = native_call_of(callee, args, count);
    if (call.definition == NULL) return Py_IS_TYPE(callee, &PyWrapperDescr_Type) ? call_slot((PyWrapperDescrObject *)callee, args, count) : PL_DECLINED;
    PlShortcut shortcut = tries_shortcut ? shortcut_of(call.definition) : NULL;
    PyObject *result = shortcut != NULL ? shortcut(call.self, args + call.takes_self, count - call.takes_self) : PL_DECLINED;
    if (result == PL_DECLINED) result = call_definition(call.definition, call.self, call.owner, args + call.takes_self, count - call.takes_self);
    return pl_likely(result != NULL) ? result : _Py_CheckFunctionResult(pl_thread_state(), callee, NULL, NULL);
}

/* Calls a function that runs from its bytecode, borrowing the arguments. */
PL_FAST PyObject *call_interpreted(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    PyFunctionObject *function = (PyFunctionObject *)callee;
    int suspends = keywords == NULL && ((PyCodeObject *)function->func_code)->co_flags & (CO_GENERATOR | CO_COROUTINE);
    PyObject *result = suspends ? pl_start_interpreted_generator(ts, function, args, count) : PL_DECLINED;
    return result != PL_DECLINED ? result : function->vectorcall(callee, args, count - keyword_count(keywords), keywords);
}

/* Calls anything else that is not compiled, borrowing the arguments. */
PL_APART static PyObject *call_borrowing(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args,
                                         Py_ssize_t count, size_t spare) {
    PyTypeObject *kind = Py_TYPE(callee);
    PyObject *result = PL_DECLINED;
    if (kind->tp_call == PyType_Type.tp_call && PyType_Check(callee)) {
        if (((PyTypeObject *)callee)->tp_flags & Py_TPFLAGS_HEAPTYPE) {
            result = construct(ts, (PyTypeObject *)callee, keywords, args, count);
        } else if (keywords == NULL) {
            result = pl_call_builtin_type((PyTypeObject *)callee, args, count);
        }
    } else if (callee == PL_BUILTIN(min) || callee == PL_BUILTIN(max)) {
        if (count == 2 && keyword_count(keywords) == 1 && PyTuple_GET_ITEM(keywords, 0) == PL_ID(key)) {
            result = pl_extreme_by_key(ts, args[0], args[1], callee == PL_BUILTIN(min) ? Py_LT : Py_GT);
        }
    } else if (count <= MAX_QUICK_ARGS) {
        PyObject *method = pl_compiled_special(kind, PL_SPECIAL(call));
        if (method != NULL) return call_prefixed(ts, method, callee, keywords, args, count);
    }
    return result != PL_DECLINED ? result : PyObject_Vectorcall(callee, args, (count - keyword_count(keywords)) | spare, keywords);
}

PL_APART static PyObject *call_other(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count,
                                     size_t spare) {
    PyObject *result = PyFunction_Check(callee) ? call_interpreted(ts, callee, keywords, args, count) : keywords == NULL ? call_native(callee, args, count, 1) : PL_DECLINED;
    if (result == PL_DECLINED) result = call_borrowing(ts, callee, keywords, args, count, spare);
    release_all(args, count);
    return result;
}

PyObject *pl_call(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    size_t spare = PY_VECTORCALL_ARGUMENTS_OFFSET;
    if (PyMethod_Check(callee)) {
        *--args = pl_retained(PyMethod_GET_SELF(callee));
        count++;
        callee = PyMethod_GET_FUNCTION(callee);
        spare = 0;
    }
    if (pl_is_function(callee)) return call_compiled(ts, (PlFunction *)callee, keywords, args, count);
    return call_other(ts, callee, keywords, args, count, spare);
}

PyObject *pl_call_method(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    if (args[0] == NULL) return pl_call(ts, callee, keywords, args + 1, count - 1);
    if (pl_is_function(callee)) return call_compiled(ts, (PlFunction *)callee, keywords, args, count);
    return call_other(ts, callee, keywords, args, count, PY_VECTORCALL_ARGUMENTS_OFFSET);
}

/* The calls below have counts that are constants, so that their loops unroll. They take the callee too. */
PL_FAST PyObject *enter_short(PyThreadState *ts, PyObject *callee, PyObject **args) {
    PyObject *result = ((PlFunction *)callee)->entry(ts, (PlFunction *)callee, args);
    pl_release(callee);
    return result;
}

/* Makes an instance of a class whose __init__ is compiled and takes just the arguments, which it borrows. It may decline. */
PL_FAST PyObject *construct_short(PyThreadState *ts, PyTypeObject *type, PyObject **args, Py_ssize_t count) {
    PlClass *known = pl_class_home(type);
    PyObject *init = known->init, *bound[5];
    /* Taking the instance from its pool starts no collection, which could change the class. */
    if (known->key != pl_route_key(type, 1) || !known->direct || known->new_ != NULL || known->pool.top == NULL || !pl_takes_exactly(init, count + 1)) return PL_DECLINED;
    PyObject *object = pl_pooled_instance(type, known);
    bound[0] = pl_retained(object);
#pragma GCC unroll 4
    for (Py_ssize_t i = 0; i < count; i++) bound[1 + i] = pl_retained(args[i]);
    if (pl_likely(check_initialised(enter_short(ts, pl_retained(init), bound)) == 0)) return object;
    pl_drop(object);
    return NULL;
}

PL_FAST int is_method_of_exactly(PyObject *callee, PyObject **args, Py_ssize_t count) {
    return Py_IS_TYPE(callee, &PyMethodDescr_Type) && count > 0 && Py_IS_TYPE(args[0], PyDescr_TYPE(callee));
}

/* What is left to do once a short call has failed or been declined. */
PL_APART static PyObject *call_declined(PyObject *result, PyObject *callee, PyObject **args, Py_ssize_t count) {
    PyThreadState *ts = pl_thread_state();
    if (result == NULL) return _Py_CheckFunctionResult(ts, callee, NULL, NULL);
    result = call_native(callee, args, count, Py_IS_TYPE(callee, &PyMethodDescr_Type) && !is_method_of_exactly(callee, args, count));
    return result != PL_DECLINED ? result : call_borrowing(ts, callee, NULL, args, count, PY_VECTORCALL_ARGUMENTS_OFFSET);
}

/* The part of call_native that ends in one call, and so has nothing to keep. It may decline, also after a shortcut has. */
PL_FAST PyObject *call_native_at_once(PyMethodDef *definition, PyObject *self, PyObject **args, Py_ssize_t count) {
    PlShortcut shortcut = shortcut_of(definition);
    if (shortcut != NULL) return shortcut(self, args, count);
    return definition->ml_flags & (METH_METHOD | METH_VARARGS) ? PL_DECLINED : call_definition(definition, self, NULL, args, count);
}

/* In these, `all` has the callee, a spare element, and the arguments. Keeping them there leaves no register to save. */
PL_FAST PyObject *finish_short(PyObject *result, PyObject **all, Py_ssize_t count) {
    if (pl_unlikely((uintptr_t)result <= (uintptr_t)PL_DECLINED)) result = call_declined(result, all[0], all + 2, count);
#pragma GCC unroll 4
    for (Py_ssize_t i = 0; i < count; i++) pl_release(all[2 + i]);
    pl_release(all[0]);
    return result;
}

PL_FAST PyObject *call_short_method(PyObject **all, Py_ssize_t count) {
    if (!is_method_of_exactly(all[0], all + 2, count)) return finish_short(PL_DECLINED, all, count);
    return finish_short(call_native_at_once(((PyMethodDescrObject *)all[0])->d_method, all[2], all + 3, count - 1), all, count);
}

PL_FAST PyObject *call_short_builtin(PyObject **all, Py_ssize_t count) {
    PyCFunctionObject *function = (PyCFunctionObject *)all[0];
    return finish_short(call_native_at_once(function->m_ml, function->m_self, all + 2, count), all, count);
}

PL_FAST PyObject *call_short(PyThreadState *ts, PyObject **all, Py_ssize_t count) {
    PyObject *callee = all[0], **args = all + 2, *result;
    PyTypeObject *kind = Py_TYPE(callee);
    if (kind == &PyMethod_Type) {
        PyObject *function = PyMethod_GET_FUNCTION(callee);
        args[-1] = pl_retained(PyMethod_GET_SELF(callee));
        result = pl_is_function(function) ? call_compiled(ts, (PlFunction *)function, NULL, args - 1, count + 1)
                                          : call_other(ts, function, NULL, args - 1, count + 1, 0);
        return pl_release(all[0]), result;
    } else if (pl_is_function(callee)) {
        result = call_with_defaults(ts, (PlFunction *)callee, args, count);
        return pl_release(all[0]), result;
    } else if (kind == &PyFunction_Type) {
        result = call_interpreted(ts, callee, NULL, args, count);
    } else if (kind->tp_call != PyType_Type.tp_call || !PyType_Check(callee)) {
        result = PL_DECLINED;
    } else if (((PyTypeObject *)callee)->tp_flags & Py_TPFLAGS_HEAPTYPE) {
        if ((result = construct_short(ts, (PyTypeObject *)callee, args, count)) == PL_DECLINED) result = construct_apart(ts, (PyTypeObject *)callee, args, count);
    } else {
        result = pl_call_builtin_type((PyTypeObject *)callee, args, count);
    }
    return finish_short(result, all, count);
}

#define LIST(...) __VA_ARGS__

/* Each common kind of callee has a function of its own, which so has few registers to save. */
#define DEFINE_SHORT_CALL(count, parameters, arguments)                                                                \
    PL_APART static PyObject *call_other##count(PyThreadState *ts, PyObject *callee LIST parameters) {                 \
        return call_short(ts, (PyObject *[]){callee, NULL LIST arguments}, count);                                     \
    }                                                                                                                  \
    PL_APART static PyObject *call_method##count(PyThreadState *ts, PyObject *callee LIST parameters) {                \
        return call_short_method((PyObject *[]){callee, NULL LIST arguments}, count);                                  \
    }                                                                                                                  \
    PL_APART static PyObject *call_builtin##count(PyThreadState *ts, PyObject *callee LIST parameters) {               \
        return call_short_builtin((PyObject *[]){callee, NULL LIST arguments}, count);                                 \
    }                                                                                                                  \
    PL_APART static PyObject *call_exact##count(PyThreadState *ts, PyObject *callee LIST parameters) {                 \
        return enter_short(ts, callee, (PyObject *[]){NULL LIST arguments} + 1);                                       \
    }                                                                                                                  \
    PL_APART static PyObject *call_bound##count(PyThreadState *ts, PyObject *callee LIST parameters) {                 \
        PlFunction *function = (PlFunction *)PyMethod_GET_FUNCTION(callee);                                            \
        PyObject *result = function->entry(ts, function, (PyObject *[]){pl_retained(PyMethod_GET_SELF(callee)) LIST arguments}); \
        return pl_release(callee), result;                                                                             \
    }                                                                                                                  \
    PyObject *pl_call##count(PyThreadState *ts, PyObject *callee LIST parameters) {                                    \
        if (pl_takes_exactly(callee, count)) return call_exact##count(ts, callee LIST arguments);                      \
        if (count > 0 && Py_IS_TYPE(callee, &PyMethodDescr_Type)) return call_method##count(ts, callee LIST arguments); \
        if (PyCFunction_CheckExact(callee) || PyCMethod_CheckExact(callee)) return call_builtin##count(ts, callee LIST arguments); \
        if (PyMethod_Check(callee) && pl_takes_exactly(PyMethod_GET_FUNCTION(callee), count + 1)) return call_bound##count(ts, callee LIST arguments); \
        return call_other##count(ts, callee LIST arguments);                                                           \
    }

DEFINE_SHORT_CALL(0, (), ())
DEFINE_SHORT_CALL(1, (, PyObject *a), (, a))
DEFINE_SHORT_CALL(2, (, PyObject *a, PyObject *b), (, a, b))
DEFINE_SHORT_CALL(3, (, PyObject *a, PyObject *b, PyObject *c), (, a, b, c))
DEFINE_SHORT_CALL(4, (, PyObject *a, PyObject *b, PyObject *c, PyObject *d), (, a, b, c, d))

PyObject *pl_call_method0(PyThreadState *ts, PyObject *callee, PyObject *self) {
    return self != NULL ? pl_call1(ts, callee, self) : pl_call0(ts, callee);
}

PyObject *pl_call_method1(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *a) {
    return self != NULL ? pl_call2(ts, callee, self, a) : pl_call1(ts, callee, a);
}

PyObject *pl_call_method2(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *a, PyObject *b) {
    return self != NULL ? pl_call3(ts, callee, self, a, b) : pl_call2(ts, callee, a, b);
}

PyObject *pl_call_method3(PyThreadState *ts, PyObject *callee, PyObject *self, PyObject *a, PyObject *b, PyObject *c) {
    return self != NULL ? pl_call4(ts, callee, self, a, b, c) : pl_call3(ts, callee, a, b, c);
}
