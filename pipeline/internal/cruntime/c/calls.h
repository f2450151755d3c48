/* Calls, and the making of instances. */

/* Takes the arguments, of which the last are named by `keywords`, a tuple or
   null. It may overwrite them, and the element before the first. */
PyObject *pl_call(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* The same for what pl_load_method gave: the first argument may be null, and is then left out. */
PyObject *pl_call_method(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count);

/* Whether an object is a compiled function whose entry takes just so many positional arguments. */
PL_FAST int pl_takes_exactly(PyObject *callee, Py_ssize_t count) {
    return pl_is_function(callee) && ((PlFunction *)callee)->arity == count;
}

PL_FAST PyObject *pl_call_hot(PyThreadState *ts, PyObject *callee, PyObject *keywords, PyObject **args, Py_ssize_t count) {
    if (keywords == NULL && pl_takes_exactly(callee, count)) return ((PlFunction *)callee)->entry(ts, (PlFunction *)callee, args);
    return pl_call(ts, callee, keywords, args, count);
}

/* What is done when a poll on entering a frame has failed. Returns null. */
PL_RARE PyObject *pl_interrupted(PyThreadState *ts);

/* Frames with more slots than this are left out of line. */
#define PL_INLINE_SLOTS 10

PL_FAST void pl_release_slots(PlFrame *fr, int first, int end) {
#pragma GCC unroll 10
    for (int i = first; i < end; i++) pl_xrelease(PL_SLOT(fr, PL_RELEASES_BACKWARDS ? first + end - 1 - i : i));
}

/* Defines an entry that does what pl_run does, with counts that are constants. */
#define PL_ENTRY(name, body, params, named, frees, slots, words)                                                 \
    static PyObject *name(PyThreadState *ts, PlFunction *fn, PyObject **args) {                                  \
        PL_FRAME(fr, slots, words);                                                                              \
        if (pl_unlikely(pl_frame_enter(ts, fr, fn, args, params, named, frees, slots) < 0)) return NULL;         \
        fr->point = 0;                                                                                           \
        PyObject *result = pl_likely(pl_poll(ts) == 0) ? body(ts, fr, NULL) : pl_interrupted(ts);                \
        if (slots > PL_INLINE_SLOTS || !pl_frame_unlink(ts, fr)) {                                               \
            pl_frame_leave(ts, fr);                                                                              \
        } else {                                                                                                 \
            pl_release_slots(fr, named, slots);                                                                  \
            pl_release_slots(fr, 0, named - frees);                                                              \
        }                                                                                                        \
        return result;                                                                                           \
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
PyObject *pl_to_int(PyObject *value);
PyObject *pl_to_str(PyObject *value);
Py_ssize_t pl_length(PyObject *object);

/* What is known of one version of a class. */
typedef struct {
    uint64_t key;
    PyObject *init;    /* borrowed: its __init__ if that is compiled, or null */
    PyObject *new_;    /* borrowed: the staticmethod that is its __new__, or null */
    PlPool pool;       /* of its dead instances, which are empty and hold no reference to it */
    uint8_t plain;     /* its instances are made and freed by `object` and class statements alone */
    uint8_t direct;    /* calling it comes down to `new_` and `init` */
    uint8_t has_values, has_slots, has_preheader;
} PlClass;

#define PL_CLASSES 128
extern PlClass pl_classes[PL_CLASSES];

PlClass *pl_class_miss(PyTypeObject *type);

/* The result is valid until anything else is run or freed. */
PL_FAST PlClass *pl_class(PyTypeObject *type) {
    PlClass *known = &pl_classes[type->tp_version_tag % PL_CLASSES];
    return pl_likely(known->key == pl_route_key(type, 1)) ? known : pl_class_miss(type);
}

/* object.__new__(type), for a class that inherits or may use it. */
PyObject *pl_new_instance(PyTypeObject *type);
