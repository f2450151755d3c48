/* What CPython 3.14 changed: the collector counts what it tracks, tuples remember
   their hash, and dicts are always tracked and have no version. */

#define PL_DICTS_START_TRACKED 1
#define PL_DICTS_HAVE_TAGS 0
#define pl_count_tracked(change) (pl_collector->heap_size += PY_VERSION_HEX >= 0x030e0100 ? (change) : 0)
#define pl_forget_tuple_hash(tuple) (((PyTupleObject *)(tuple))->ob_hash = -1)
#define pl_dict_can_hold(dict, value) ((void)(value), 1)

PL_FAST int pl_dict_begin_store(PyObject *dict) {
    return (((PyDictObject *)dict)->_ma_watcher_tag & DICT_WATCHER_MASK) == 0;
}
