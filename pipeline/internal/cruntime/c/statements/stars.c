/* Displays, assignments and calls with stars in them. */
#include "statements/statements.h"
#include "objects/private.h"

#include "internal/pycore_list.h"

static int is_iterable(PyObject *object) {
    return (Py_TYPE(object)->tp_iter != NULL && !pl_is_coroutine(object)) || PySequence_Check(object);
}

/* Replaces the pending exception with a TypeError about an object's type. */
static int blame_type(const char *format, PyObject *object) {
    PyErr_Clear();
    PyErr_Format(PyExc_TypeError, format, Py_TYPE(object)->tp_name);
    return -1;
}

PyObject *pl_build_set(PyObject **items, Py_ssize_t count) {
    PyObject *set = PySet_New(NULL);
    for (Py_ssize_t i = 0; set != NULL && i < count; i++) {
        if (PySet_Add(set, items[i]) < 0) Py_CLEAR(set);
    }
    return set;
}

int pl_set_update(PyObject *set, PyObject *iterable) { return _PySet_Update(set, iterable); }

int pl_dict_update(PyObject *dict, PyObject *mapping) {
    if (PyDict_Update(dict, mapping) == 0) return 0;
    return PyErr_ExceptionMatches(PyExc_AttributeError) ? blame_type("'%.200s' object is not a mapping", mapping) : -1;
}

static const char not_iterable[] = "Value after * must be an iterable, not %.200s";

int pl_list_extend_star(PyObject *list, PyObject *iterable) {
    PyObject *none = _PyList_Extend((PyListObject *)list, iterable);
    if (none != NULL) {
        Py_DECREF(none);
        return 0;
    }
    return PyErr_ExceptionMatches(PyExc_TypeError) && !is_iterable(iterable) ? blame_type(not_iterable, iterable) : -1;
}

/* The items of an iterable. As in the interpreter, it asks only the iterator for a length, after the first few. */
static PyObject *collect(PyObject *iterable, Py_ssize_t first) {
    PyObject *iterator = PyObject_GetIter(iterable);
    if (iterator == NULL) {
        if (PyErr_ExceptionMatches(PyExc_TypeError) && !is_iterable(iterable))
            blame_type("cannot unpack non-iterable %.200s object", iterable);
        return NULL;
    }
    PyObject *items = PyList_New(0), *item;
    while (items != NULL && PyList_GET_SIZE(items) < first && (item = PyIter_Next(iterator)) != NULL) {
        if (pl_list_append(items, item) < 0) Py_CLEAR(items);
    }
    if (PyErr_Occurred() || (PyList_GET_SIZE(items) == first && pl_list_extend_star(items, iterator) < 0)) Py_CLEAR(items);
    Py_DECREF(iterator);
    return items;
}

int pl_unpack_star(PyObject *iterable, Py_ssize_t before, Py_ssize_t count, PyObject **out) {
    int is_plain = PyTuple_CheckExact(iterable) || PyList_CheckExact(iterable);
    /* Making a list may run a finaliser, so only a tuple can be read in place. */
    PyObject *all = PyTuple_CheckExact(iterable) ? Py_NewRef(iterable)
                    : is_plain                   ? PySequence_List(iterable)
                                                 : collect(iterable, before);
    if (all == NULL) return -1;
    PyObject **items = PySequence_Fast_ITEMS(all), *rest = NULL;
    Py_ssize_t spare = Py_SIZE(all) - (count - 1);
    if (spare < 0) {
        PyErr_Format(PyExc_ValueError, "not enough values to unpack (expected at least %zd, got %zd)", count - 1,
                     Py_SIZE(all));
    } else if ((rest = PyList_New(spare)) != NULL) {
        for (Py_ssize_t i = 0; i < spare; i++) PyList_SET_ITEM(rest, i, pl_retained(items[before + i]));
        for (Py_ssize_t i = 0; i < count; i++) out[i] = i == before ? rest : pl_retained(items[i < before ? i : i - 1 + spare]);
    }
    pl_release(all);
    return rest != NULL ? 0 : -1;
}

#if PY_MINOR_VERSION >= 15
int pl_merge_keywords(PyObject *dict, PyObject *mapping, PyObject *callee) {
    PyObject *duplicate = NULL;
    if (_PyDict_MergeUniq(dict, mapping, &duplicate) == 0) return 0;
    _PyEval_FormatKwargsError(PyThreadState_Get(), callee, mapping, duplicate);
    Py_XDECREF(duplicate);
    return -1;
}
#elif PY_MINOR_VERSION >= 13
int pl_merge_keywords(PyObject *dict, PyObject *mapping, PyObject *callee) {
    if (_PyDict_MergeEx(dict, mapping, 2) == 0) return 0;
    _PyEval_FormatKwargsError(PyThreadState_Get(), callee, mapping);
    return -1;
}
#else
/* Takes the key out of a pending KeyError that the merge raised, or leaves the error and gives null. */
static PyObject *take_duplicate_key(void) {
    if (!PyErr_ExceptionMatches(PyExc_KeyError)) return NULL;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    /* 3.11 keeps the arguments of an exception raised from C in place of the exception. */
    PyObject *args = PY_MINOR_VERSION == 11 ? value : ((PyBaseExceptionObject *)value)->args;
    PyObject *key = args != NULL && PyTuple_Check(args) && Py_SIZE(args) == 1 ? Py_NewRef(PyTuple_GET_ITEM(args, 0)) : NULL;
    PyErr_Restore(type, value, traceback);
    if (key != NULL) PyErr_Clear();
    return key;
}

int pl_merge_keywords(PyObject *dict, PyObject *mapping, PyObject *callee) {
    if (_PyDict_MergeEx(dict, mapping, 2) == 0) return 0;
    PyObject *key = take_duplicate_key();
    if (key == NULL && !PyErr_ExceptionMatches(PyExc_AttributeError)) return -1;
    PyErr_Clear();
    PyObject *name = _PyObject_FunctionStr(callee);
    if (name != NULL && key != NULL) {
        PyErr_Format(PyExc_TypeError, "%U got multiple values for keyword argument '%S'", name, key);
    } else if (name != NULL) {
        PyErr_Format(PyExc_TypeError, "%U argument after ** must be a mapping, not %.200s", name, Py_TYPE(mapping)->tp_name);
    }
    Py_XDECREF(name);
    Py_XDECREF(key);
    return -1;
}
#endif

PL_RARE static PyObject *refuse_star_argument(PyObject *callee, PyObject *object) {
    if (PY_MINOR_VERSION >= 15) return PyErr_Format(PyExc_TypeError, not_iterable, Py_TYPE(object)->tp_name);
    PyObject *name = _PyObject_FunctionStr(callee);
    if (name == NULL) return NULL;
    PyErr_Format(PyExc_TypeError, "%U argument after * must be an iterable, not %.200s", name, Py_TYPE(object)->tp_name);
    Py_DECREF(name);
    return NULL;
}

#define FEW_ARGUMENTS 8

/* Passes a few arguments and keywords to a compiled function or method, or declines. */
static PyObject *call_with_few(PyThreadState *ts, PyObject *callee, PyObject *positional, PyObject *keywords) {
    Py_ssize_t count = Py_SIZE(positional), named = PyDict_GET_SIZE(keywords), position = 0;
    if (!pl_is_function(PyMethod_Check(callee) ? PyMethod_GET_FUNCTION(callee) : callee) || count + named > FEW_ARGUMENTS) return PL_DECLINED;
    if (pl_dict_keys(keywords)->dk_kind == DICT_KEYS_GENERAL || pl_pools.tuples[named].top == NULL) return PL_DECLINED;
    PyObject *args[2 + FEW_ARGUMENTS], *names = pl_blank_tuple(named), *name, *value;
    pl_copy_retained(args + 1, pl_sequence_items(positional), count);
    for (Py_ssize_t i = 0; PyDict_Next(keywords, &position, &name, &value); i++) {
        PL_TUPLE_ITEMS(names)[i] = pl_retained(name);
        args[1 + count + i] = pl_retained(value);
    }
    int is_bound = PyMethod_Check(callee);
    if (is_bound) args[0] = pl_retained(PyMethod_GET_SELF(callee));
    PyObject *result = pl_function_call(ts, (PlFunction *)(is_bound ? PyMethod_GET_FUNCTION(callee) : callee), names, args + !is_bound, is_bound + count + named);
    pl_release(names);
    return result;
}

PyObject *pl_call_star(PyThreadState *ts, PyObject *callee, PyObject *iterable, PyObject *keywords) {
    if (keywords != NULL && PyDict_GET_SIZE(keywords) == 0) keywords = NULL;
    int is_plain = PyTuple_CheckExact(iterable) || PyList_CheckExact(iterable);
    int wants_tuple = !(Py_TYPE(callee)->tp_flags & (Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_HEAPTYPE));
    if (keywords == NULL && is_plain && !wants_tuple && Py_SIZE(iterable) <= FEW_ARGUMENTS) {
        PyObject *args[1 + FEW_ARGUMENTS], **items = PySequence_Fast_ITEMS(iterable);
        Py_ssize_t count = Py_SIZE(iterable);
        for (Py_ssize_t i = 0; i < count; i++) args[1 + i] = pl_retained(items[i]);
        return pl_call(ts, callee, NULL, args + 1, count);
    }
    if (keywords != NULL && is_plain) {
        PyObject *result = call_with_few(ts, callee, iterable, keywords);
        if (result != PL_DECLINED) return result;
    }
    if (!is_iterable(iterable)) return refuse_star_argument(callee, iterable);
    PyObject *args = PySequence_Tuple(iterable);
    if (args == NULL) return NULL;
    PyObject *result = PyObject_Call(callee, args, keywords);
    pl_release(args);
    return result;
}

PyObject *pl_call_forward(PyThreadState *ts, PyObject *callee, PyObject *iterable, PyObject *mapping) {
    /* The dict needs no copy if nothing can change it before it is unpacked. */
    int is_unpacked_at_once = PyTuple_CheckExact(iterable) && (pl_is_any_function(callee));
    if (PyDict_CheckExact(mapping) && (PyDict_GET_SIZE(mapping) == 0 || is_unpacked_at_once))
        return pl_call_star(ts, callee, iterable, mapping);
    PyObject *keywords = PyDict_New(), *result = NULL;
    if (keywords != NULL && pl_merge_keywords(keywords, mapping, callee) == 0)
        result = pl_call_star(ts, callee, iterable, keywords);
    Py_XDECREF(keywords);
    return result;
}
