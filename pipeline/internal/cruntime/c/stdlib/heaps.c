/* Shortcuts for heapq and bisect; see PlShortcut. Each makes the comparisons that
   CPython would before it changes anything, and declines if one could run code. */
#include "typed/typed.h"
#include "objects/private.h"

#define SHORTCUT(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject **args, Py_ssize_t count)

/* Whether one item is less than another, or -1. Most entries of a queue differ in their priority. */
PL_FAST int is_less(PyObject *a, PyObject *b) {
    PyObject *x = a, *y = b;
    if (PyTuple_CheckExact(a) && PyTuple_CheckExact(b) && Py_SIZE(a) > 0 && Py_SIZE(b) > 0) {
        x = PL_TUPLE_ITEMS(a)[0];
        y = PL_TUPLE_ITEMS(b)[0];
    }
    if (pl_is_short(x) && pl_is_short(y) && pl_short_value(x) != pl_short_value(y)) return pl_short_value(x) < pl_short_value(y);
    int order = pl_plain_order(a, b);
    return order == PL_UNORDERED ? -1 : order < 0;
}

PL_FAST Py_ssize_t parent_of(Py_ssize_t index) { return (index - 1) >> 1; }

SHORTCUT(heap_push) {
    if (count != 2 || !PyList_CheckExact(args[0])) return PL_DECLINED;
    PyObject *heap = args[0], *item = args[1];
    Py_ssize_t end = Py_SIZE(heap), target = end;
    for (; target > 0; target = parent_of(target)) {
        int rises = is_less(item, PL_LIST_ITEMS(heap)[parent_of(target)]);
        if (rises < 0) return PL_DECLINED;
        if (!rises) break;
    }
    if (pl_list_append(heap, pl_retained(item)) < 0) return NULL;
    PyObject **items = PL_LIST_ITEMS(heap);
    for (; end > target; end = parent_of(end)) items[end] = items[parent_of(end)];
    items[target] = item;
    return pl_retained(Py_None);
}

/* The last item replaces the first. Its place is on the path of lesser children, and is sought from the leaf. */
SHORTCUT(heap_pop) {
    if (count != 1 || !PyList_CheckExact(args[0]) || Py_SIZE(args[0]) == 0) return PL_DECLINED;
    PyObject **items = PL_LIST_ITEMS(args[0]);
    Py_ssize_t size = Py_SIZE(args[0]) - 1, target = 0;
    for (Py_ssize_t left = 1; left < size; left = 2 * target + 1) {
        int goes_left = left + 1 == size ? 1 : is_less(items[left], items[left + 1]);
        if (goes_left < 0) return PL_DECLINED;
        target = left + 1 - goes_left;
    }
    for (; target > 0; target = parent_of(target)) {
        int rises = is_less(items[size], items[target]);
        if (rises < 0) return PL_DECLINED;
        if (!rises) break;
    }
    PyObject *carried = pl_list_pop_last(args[0]);
    if (carried == NULL || size == 0) return carried;
    for (items = PL_LIST_ITEMS(args[0]); target > 0; target = parent_of(target)) carried = pl_exchange(&items[target], carried);
    return pl_exchange(&items[0], carried);
}

const PlNamedShortcut pl_heapq_shortcuts[] = {{"heappush", heap_push}, {"heappop", heap_pop}, {NULL, NULL}};

/* Gives an index, or -1 to decline. */
PL_FAST Py_ssize_t bisect(PyObject **args, Py_ssize_t count, int after_equals) {
    PyObject **items = count == 2 ? pl_sequence_items(args[0]) : NULL;
    if (items == NULL) return -1;
    Py_ssize_t low = 0, high = Py_SIZE(args[0]);
    /* On short ints the search takes no branch that could be mispredicted. */
    for (int64_t wanted = pl_is_short(args[1]) ? pl_short_value(args[1]) + after_equals : 0; low < high && pl_is_short(args[1]);) {
        Py_ssize_t middle = (low + high) >> 1;
        __builtin_prefetch(items[(low + middle) >> 1]);
        __builtin_prefetch(items[(middle + high) >> 1]);
        if (pl_unlikely(!pl_is_short(items[middle]))) break;
        Py_ssize_t is_later = -(Py_ssize_t)(pl_short_value(items[middle]) < wanted);
        low += (middle + 1 - low) & is_later;
        high = middle + ((high - middle) & is_later);
    }
    while (low < high) {
        Py_ssize_t middle = (low + high) >> 1;
        int less = after_equals ? is_less(args[1], items[middle]) : is_less(items[middle], args[1]);
        if (less < 0) return -1;
        if (less == after_equals) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

PL_FAST PyObject *index_or_decline(Py_ssize_t index) { return index < 0 ? PL_DECLINED : pl_box_int(index); }

SHORTCUT(bisect_left) { return index_or_decline(bisect(args, count, 0)); }
SHORTCUT(bisect_right) { return index_or_decline(bisect(args, count, 1)); }

PL_FAST PyObject *insort(PyObject **args, Py_ssize_t count, int after_equals) {
    Py_ssize_t index = count == 2 && PyList_CheckExact(args[0]) ? bisect(args, count, after_equals) : -1;
    if (index < 0) return PL_DECLINED;
    return pl_list_insert(args[0], index, args[1]) < 0 ? NULL : pl_retained(Py_None);
}

SHORTCUT(insort_left) { return insort(args, count, 0); }
SHORTCUT(insort_right) { return insort(args, count, 1); }

const PlNamedShortcut pl_bisect_shortcuts[] = {
    {"bisect_left", bisect_left}, {"bisect_right", bisect_right}, {"insort_left", insort_left}, {"insort_right", insort_right}, {NULL, NULL},
};
