/* Calls, and the making of instances. */

/* Takes the arguments, of which the last are named by `keywords`, a tuple or
   null. It may overwrite them, and the element before the first. */
PyObject *pl_call(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* The same for what pl_load_method gave: the first argument may be null, and is then left out. */
PyObject *pl_call_method(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* A faster way to call a function or method of CPython's without keywords. It borrows everything, and may decline. */
typedef PyObject *(*PlShortcut)(PyObject *self, PyObject **args, Py_ssize_t count);

typedef struct {
    PlShortcut shortcut;
    PyObject *descriptor;
} PlNativeCache;

PyObject *pl_call_descriptor(PyObject *self, PyObject *name, PlNativeCache *cache, PyObject **args, Py_ssize_t count);

/* Calls a method that the builtin type of `self` has, which is the same at every call. It borrows everything. */
PL_FAST PyObject *pl_call_native_method(PyObject *self, PyObject *name, PlNativeCache *cache, PyObject **args, Py_ssize_t count) {
    PyObject *result = cache->shortcut != NULL ? cache->shortcut(self, args, count) : PL_DECLINED;
    return result != PL_DECLINED ? result : pl_call_descriptor(self, name, cache, args, count);
}

/* Binds such a method to `self`. */
PyObject *pl_bind_native(PyObject *self, PyObject *name, PlNativeCache *cache);

/* Whether an object is a compiled function whose entry takes just so many positional arguments. */
PL_FAST int pl_takes_exactly(PyObject *callee, Py_ssize_t count) {
    return pl_likely(pl_is_function(callee) && ((PlFunction *)callee)->arity == count);
}

PL_FAST PyObject *pl_call_hot(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    if (keywords == NULL && pl_takes_exactly(callee, count)) return ((PlFunction *)callee)->entry(ts, (PlFunction *)callee, args);
    return pl_call(ts, callee, keywords, args, count);
}

/* For a function's general version. Its calls leave the compiler little to find, and this halves its time. */
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define PL_GENERAL __attribute__((optimize("O1", "reorder-blocks-algorithm=stc", "no-strict-aliasing", "wrapv")))
#else
#define PL_GENERAL
#endif

/* For a general function that makes its own frame. Its code has this in place of a body, and it is never run. */
PyObject *pl_body_is_entry(PyThreadState *ts, PlFrame *fr, PyObject *sent);
/* Recursion needs no loop to run for ever. */
int pl_poll_on_entry(PyThreadState *ts);

/* Frames with more slots than this are left out of line. */
#define PL_INLINE_SLOTS 8

PL_FAST void pl_release_slots(PlFrame *fr, int first, int end) {
#pragma GCC unroll 8
    for (int i = first; i < end; i++) pl_xrelease(PL_SLOT(fr, PL_RELEASES_BACKWARDS ? first + end - 1 - i : i));
}

/* pl_frame_leave for counts that are constants. */
PL_FAST void pl_frame_exit(PyThreadState *ts, PlFrame *fr, int named_count, int free_count, int slot_count) {
    if (slot_count > PL_INLINE_SLOTS || !pl_frame_unlink(ts, fr)) return pl_frame_leave(ts, fr);
    pl_release_slots(fr, named_count, slot_count);
    pl_release_slots(fr, 0, named_count - free_count);
}

/* The compiled function that a class has under a special name, borrowed, or null. */
PL_FAST PyObject *pl_compiled_special(PyTypeObject *type, PyObject *name) {
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE)) return NULL;
    PyObject *method = pl_lookup(type, name)->value;
    return method != NULL && pl_is_function(method) ? method : NULL;
}

/* Call a compiled function that something else may let go of meanwhile. They borrow everything. */
PyObject *pl_call_compiled1(PyObject *function, PyObject *first);
PyObject *pl_call_compiled2(PyObject *function, PyObject *first, PyObject *second);

/* isinstance() with a class or a tuple, and with the items of a tuple; int(), str() and len(). */
int pl_is_instance(PyObject *object, PyObject *classes);
int pl_is_instance_of_any(PyObject *object, PyObject **classes, Py_ssize_t count);
/* pl_is_instance, or -1 if telling would run code. */
int pl_peek_instance(PyObject *object, PyObject *classes);
PyObject *pl_to_int(PyObject *value);
PyObject *pl_to_str(PyObject *value);
Py_ssize_t pl_length(PyObject *object);
/* The same, or -1 with no exception for anything but a builtin container. */
Py_ssize_t pl_peek_length(PyObject *object);

/* What is known of one version of a class. */
typedef struct {
    uint64_t key;
    PyObject *init;    /* borrowed: its __init__ if that is compiled, or null */
    PyObject *interpreted_init; /* borrowed: its __init__ if that is a Python function and __new__ is object's, or null */
    PyObject *new_;    /* borrowed: the staticmethod that is its __new__, or null */
    PlPool pool;       /* of its dead instances, which are empty and hold no reference to it */
    uint8_t plain;     /* its instances are made and freed by `object` and class statements alone */
    uint8_t plain_tuple; /* its instances are tuples with another type, as those of a named tuple are */
    uint8_t direct;    /* calling it comes down to `new_` and `init` */
    uint8_t has_values, has_preheader;
    uint8_t slot_owners; /* how many classes in its line of descent add slots */
    uint32_t first_slot, end_slot; /* if that is one, they are these words of an instance */
} __attribute__((aligned(64))) PlClass;

#define PL_CLASSES 128
extern PlClass pl_classes[PL_CLASSES];

PlClass *pl_class_miss(PyTypeObject *type);

/* Where a class is described, if it is. The barrier keeps the C compiler from working the address out again at each use. */
PL_FAST PlClass *pl_class_home(PyTypeObject *type) {
    PlClass *known = &pl_classes[type->tp_version_tag % PL_CLASSES];
    __asm__("" : "+r"(known));
    return known;
}

/* The result is valid until anything else is run or freed. */
PL_FAST PlClass *pl_class(PyTypeObject *type) {
    PlClass *known = pl_class_home(type);
    return pl_likely(known->key == pl_route_key(type, 1)) ? known : pl_class_miss(type);
}

/* object.__new__(type), for a class that inherits or may use it. */
PyObject *pl_new_instance(PyTypeObject *type);

/* Takes an instance from its class's pool, which is not empty. */
PL_FAST PyObject *pl_pooled_instance(PyTypeObject *type, PlClass *known) {
    PyObject *object = pl_pool_take(&known->pool);
    pl_retain((PyObject *)type);
    pl_gc_track(object);
    return object;
}
