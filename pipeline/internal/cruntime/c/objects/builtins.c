/* Shortcuts for the builtin functions and types; see PlShortcut. */
#include "objects/private.h"

#define SHORTCUT(name) static PyObject *call_##name(PyObject *Py_UNUSED(module), PyObject **args, Py_ssize_t count)

SHORTCUT(len) {
    if (count != 1) return PL_DECLINED;
    Py_ssize_t length = pl_length(args[0]);
    return length < 0 ? NULL : pl_box_int(length);
}

SHORTCUT(isinstance) { return count == 2 ? pl_bool_of_status(pl_is_instance(args[0], args[1])) : PL_DECLINED; }

SHORTCUT(abs) {
    if (count != 1) return PL_DECLINED;
    PyObject *number = args[0];
    if (pl_is_short(number)) return pl_short_value(number) >= 0 ? pl_retained(number) : pl_box_int(-pl_short_value(number));
    if (PyFloat_CheckExact(number)) return pl_box_float(fabs(PyFloat_AS_DOUBLE(number)));
    PyObject *method = pl_compiled_special(Py_TYPE(number), PL_SPECIAL(abs));
    return method != NULL ? pl_call_compiled1(method, number) : PL_DECLINED;
}

/* The first of the least items, or with a sign of -1 the greatest. It declines a comparison that could change the sequence. */
PL_FAST PyObject *extreme_item(PyObject **items, Py_ssize_t count, int sign) {
    Py_ssize_t best = 0, i = 0;
    for (int64_t least = INT64_MAX; i < count && pl_is_short(items[i]); i++) {
        int64_t value = sign * pl_short_value(items[i]);
        best = value < least ? i : best;
        least = Py_MIN(least, value);
    }
    for (i = Py_MAX(i, 1); i < count; i++) {
        int order = pl_plain_order(items[i], items[best]);
        if (order == PL_UNORDERED) return PL_DECLINED;
        if (order == -sign) best = i;
    }
    return count == 0 ? PL_DECLINED : pl_retained(items[best]);
}

/* The first of several arguments that no later one beats. */
PL_FAST PyObject *extreme(PyObject **args, Py_ssize_t count, int (*beats)(PyObject *, PyObject *), int sign) {
    if (count == 1 && pl_sequence_items(args[0]) != NULL) return extreme_item(pl_sequence_items(args[0]), Py_SIZE(args[0]), sign);
    if (count < 2) return PL_DECLINED;
    PyObject *best = args[0];
    for (Py_ssize_t i = 1; i < count; i++) {
        int better = beats(args[i], best);
        if (better < 0) return NULL;
        if (better) best = args[i];
    }
    return pl_retained(best);
}

PyObject *pl_extreme_by_key(PyThreadState *ts, PyObject *iterable, PyObject *key, int beats) {
    if (key == Py_None || pl_sequence_items(iterable) == NULL || Py_SIZE(iterable) == 0) return PL_DECLINED;
    PyObject *best = NULL, *best_value = NULL;
    /* The key may change a list, so each item is looked up afresh. */
    for (Py_ssize_t i = 0; i < Py_SIZE(iterable); i++) {
        PyObject *item = pl_retained(pl_sequence_items(iterable)[i]);
        PyObject *value = pl_call1(ts, pl_retained(key), pl_retained(item));
        int better = value == NULL ? -1 : best == NULL ? 1 : (beats == Py_LT ? pl_test_lt : pl_test_gt)(value, best_value);
        pl_xrelease(better > 0 ? best_value : value);
        pl_xrelease(better > 0 ? best : item);
        if (better < 0) return pl_xdrop(best_value), pl_xdrop(best), NULL;
        if (better) best = item, best_value = value;
    }
    pl_release(best_value);
    return best;
}

SHORTCUT(min) { return extreme(args, count, pl_test_lt, 1); }

SHORTCUT(max) { return extreme(args, count, pl_test_gt, -1); }

SHORTCUT(divmod) {
    return count == 2 && PyLong_CheckExact(args[0]) && PyLong_CheckExact(args[1]) ? pl_divmod_ints(args[0], args[1]) : PL_DECLINED;
}

SHORTCUT(ord) {
    if (count != 1 || !pl_is_text(args[0]) || PyUnicode_GET_LENGTH(args[0]) != 1) return PL_DECLINED;
    return pl_box_int(PyUnicode_READ_CHAR(args[0], 0));
}

SHORTCUT(chr) {
    if (count != 1 || !pl_is_short(args[0]) || (uint64_t)pl_short_value(args[0]) > 0x10ffff) return PL_DECLINED;
    return pl_char((Py_UCS4)pl_short_value(args[0]));
}

/* Names that are made on the fly would only crowd the table of lookups. */
PL_FAST int is_name(PyObject *name) { return PyUnicode_CheckExact(name) && PyUnicode_CHECK_INTERNED(name); }

SHORTCUT(getattr) {
    if ((count != 2 && count != 3) || !is_name(args[1])) return PL_DECLINED;
    if (count == 2) return pl_get_attr(args[0], args[1], &(PlAttrCache){0});
    PyObject *value = pl_get_optional_attr(args[0], args[1]);
    return value != NULL || PyErr_Occurred() ? value : pl_retained(args[2]);
}

SHORTCUT(hasattr) {
    if (count != 2 || !is_name(args[1])) return PL_DECLINED;
    PyObject *value = pl_get_optional_attr(args[0], args[1]);
    if (value == NULL) return PyErr_Occurred() ? NULL : pl_new_bool(0);
    pl_release(value);
    return pl_new_bool(1);
}

SHORTCUT(setattr) {
    if (count != 3 || !is_name(args[1])) return PL_DECLINED;
    return pl_set_attr(args[0], args[1], pl_retained(args[2]), &(PlStoreCache){0}) < 0 ? NULL : pl_retained(Py_None);
}

SHORTCUT(round) {
    if (count != 1 || !PyFloat_CheckExact(args[0]) || !(fabs(PyFloat_AS_DOUBLE(args[0])) < 0x1p62)) return PL_DECLINED;
    return pl_box_int((int64_t)rint(PyFloat_AS_DOUBLE(args[0])));
}

SHORTCUT(hash) {
    Py_hash_t hash = count == 1 ? pl_plain_hash(args[0]) : -1;
    return hash == -1 ? PL_DECLINED : pl_new_int(hash);
}

SHORTCUT(iter) { return count == 1 ? pl_get_iter(args[0]) : PL_DECLINED; }

/* Without a default, a generator's StopIteration must carry what it returned, and so is left to it. */
SHORTCUT(next) {
    if (count != 2 || !PyIter_Check(args[0])) return PL_DECLINED;
    PyObject *item = pl_next(pl_thread_state(), args[0]);
    return item != NULL || PyErr_Occurred() ? item : pl_retained(args[1]);
}

SHORTCUT(repr) { return count == 1 && PyLong_CheckExact(args[0]) ? pl_str_of_int(args[0]) : PL_DECLINED; }

static PyObject *sum_floats(PyObject **items, Py_ssize_t count) {
    double total = 0, correction = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!PyFloat_CheckExact(items[i])) return PL_DECLINED;
        double item = PyFloat_AS_DOUBLE(items[i]), before = total;
        total += item;
        if (PY_MINOR_VERSION >= 12) correction += pl_rounding_error(before, item, total);
    }
    return pl_box_float(pl_corrected(total, correction));
}

/* Adds up a list or tuple of short ints, or of floats. */
SHORTCUT(sum) {
    PyObject **items = count == 1 ? pl_sequence_items(args[0]) : NULL;
    if (items == NULL || Py_SIZE(args[0]) > INT32_MAX) return PL_DECLINED;
    int64_t total = 0;
    for (Py_ssize_t i = 0; i < Py_SIZE(args[0]); i++) {
        if (!pl_is_short(items[i])) return i == 0 ? sum_floats(items, Py_SIZE(args[0])) : PL_DECLINED;
        total += pl_short_value(items[i]);
    }
    return pl_box_int(total);
}

SHORTCUT(pow) {
    int64_t base, exponent, modulus;
    if (count != 3 || !pl_unbox_int(args[0], &base) || !pl_unbox_int(args[1], &exponent) || !pl_unbox_int(args[2], &modulus)) return PL_DECLINED;
    if (base < 0 || exponent < 0 || modulus < 1) return PL_DECLINED;
    uint64_t power = 1 % modulus;
    for (uint64_t square = base; exponent != 0; exponent >>= 1) {
        if (exponent & 1) power = pl_wide_remainder((PlUnsigned)power * square, modulus);
        square = pl_wide_remainder((PlUnsigned)square * square, modulus);
    }
    return pl_box_int(power);
}

#define NAMED(name) {#name, call_##name}

const PlNamedShortcut pl_builtin_shortcuts[] = {
    NAMED(len),     NAMED(isinstance), NAMED(abs),     NAMED(min),  NAMED(max),  NAMED(divmod), NAMED(ord), NAMED(chr),
    NAMED(getattr), NAMED(hasattr),    NAMED(setattr), NAMED(iter), NAMED(next), NAMED(repr),   NAMED(sum),
    NAMED(round),   NAMED(hash),       NAMED(pow),     {NULL, NULL},
};

PyObject *pl_to_int(PyObject *value) {
    if (PyLong_CheckExact(value)) return pl_retained(value);
    if (PyFloat_CheckExact(value) && fabs(PyFloat_AS_DOUBLE(value)) < 0x1p62) return pl_box_int((int64_t)PyFloat_AS_DOUBLE(value));
    PyObject *number = pl_is_text(value) ? pl_text_to_int(value) : PL_DECLINED;
    return number != PL_DECLINED ? number : PyNumber_Long(value);
}

PyObject *pl_to_str(PyObject *value) {
    if (PyUnicode_CheckExact(value)) return pl_retained(value);
    return PyLong_CheckExact(value) ? pl_str_of_int(value) : PyObject_Str(value);
}

static PyObject *list_of_range(PlRangeLayout *range) {
    if (!pl_is_short(range->start) || !pl_is_short(range->step) || !pl_is_short(range->length)) return PL_DECLINED;
    int64_t start = pl_short_value(range->start), step = pl_short_value(range->step);
    PyObject *list = PyList_New(pl_short_value(range->length));
    for (Py_ssize_t i = 0; list != NULL && i < Py_SIZE(list); i++) {
        if ((PL_LIST_ITEMS(list)[i] = pl_box_int(start + i * step)) == NULL) Py_CLEAR(list);
    }
    return list;
}

/* Taking the list from its pool starts no collection, which could change the dict. */
static PyObject *list_of_keys(PyObject *dict) {
    if (((PyDictObject *)dict)->ma_values != NULL || pl_pools.lists.top == NULL) return PySequence_List(dict);
    PyObject *list = PyDict_GET_SIZE(dict) == 0 ? pl_build_list(NULL, 0) : pl_blank_list(PyDict_GET_SIZE(dict)), *key;
    for (Py_ssize_t i = 0, position = 0; list != NULL && i < Py_SIZE(list) && PyDict_Next(dict, &position, &key, NULL); i++) PL_LIST_ITEMS(list)[i] = pl_retained(key);
    return list;
}

static PyObject *range_of(PyObject **args, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!pl_is_short(args[i])) return PL_DECLINED;
    }
    int64_t step = count == 3 ? pl_short_value(args[2]) : 1;
    return step == 0 ? PL_DECLINED : pl_new_range(count > 1 ? pl_short_value(args[0]) : 0, pl_short_value(args[count > 1]), step);
}

PyObject *pl_call_builtin_type(PyTypeObject *type, PyObject **args, Py_ssize_t count) {
    if (count == 1) {
        PyObject *value = args[0];
        if (type == &PyLong_Type) return pl_to_int(value);
        if (type == &PyUnicode_Type) return pl_to_str(value);
        if (type == &PyType_Type) return pl_retained((PyObject *)Py_TYPE(value));
        if (type == &PyBool_Type) return pl_bool_of_status(pl_truth(value));
        if (type == &PyTuple_Type && PyList_CheckExact(value) && Py_SIZE(value) < PL_POOLED_TUPLES && pl_pools.tuples[Py_SIZE(value)].top != NULL) {
            return pl_copy_to_tuple(((PyListObject *)value)->ob_item, Py_SIZE(value));
        }
        if (type == &PyList_Type && (PyList_CheckExact(value) || PyTuple_CheckExact(value))) return pl_copy_to_list(value, 0, Py_SIZE(value));
        if (type == &PyList_Type && PyDict_CheckExact(value)) return list_of_keys(value);
        if (type == &PyList_Type && PyRange_Check(value)) return list_of_range((PlRangeLayout *)value);
        if (type == &PyFloat_Type && pl_is_text(value)) {
            PyObject *number = pl_text_to_float(value);
            if (number != PL_DECLINED) return number;
        }
        if (type == &PyFloat_Type && pl_is_short(value)) return pl_box_float((double)pl_short_value(value));
    }
    if (type == &PyRange_Type && count >= 1 && count <= 3) {
        PyObject *range = range_of(args, count);
        if (range != PL_DECLINED) return range;
    }
    if (type == &PyList_Type && count == 0) return pl_build_list(NULL, 0);
    if (type == &PyDict_Type && count == 0) return pl_new_dict();
    return type->tp_vectorcall != NULL ? type->tp_vectorcall((PyObject *)type, args, count, NULL) : PL_DECLINED;
}
