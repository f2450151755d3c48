/* What CPython 3.14 changed: the collector counts what it tracks, tuples remember
   their hash, and dicts are always tracked and have no version. */

#define PL_DICTS_START_TRACKED 1
#define PL_DICTS_HAVE_TAGS 0
/* These releases name a function's __annotate__ after it when they make the function, and not in its code. */
#define PL_RENAMES_ANNOTATE (PY_MINOR_VERSION == 14 && PY_MICRO_VERSION >= 5)
#define pl_forget_tuple_hash(tuple) (((PyTupleObject *)(tuple))->ob_hash = -1)
#define pl_dict_can_hold(dict, value) ((void)(value), 1)

PL_FAST int pl_dict_begin_store(PyObject *dict) {
    return (((PyDictObject *)dict)->_ma_watcher_tag & DICT_WATCHER_MASK) == 0;
}

PL_FAST void pl_count_tracked(int change) {
#if PY_MINOR_VERSION > 14 || PY_MICRO_VERSION >= 1
    pl_collector->heap_size += change;
#endif
#if PY_MINOR_VERSION == 14 && PY_MICRO_VERSION >= 1 && PY_MICRO_VERSION < 5
    /* These releases start a collection by the count of objects tracked, and not of those allocated. */
    if (change > 0 || pl_collector->young.count > 0) pl_collector->young.count += change;
#endif
}
