/* Keeping a frame true while a typed version holds its variables unboxed.

   Each assignment of an unboxed value writes its words and a tag to the call's
   shadow. Publishing boxes into its slot each value that has changed since the
   last time. That is done before any code runs that might look at the frame.

   A typed version that calls another directly does not publish. It passes its
   shadow on, and the callee publishes both if it comes to run unknown code.
   A generator keeps its shadow in its frame, and publishes only if it is asked for that. */

/* A tag is 0 while the slot has the value, positive while only the shadow has it, and the negative of that
   once it is published. Its low bits are a form. The plain forms have their slot in the other bits, and their
   word at the number of their entry. From PL_FIRST_PROGRAM on, a form chooses a program of typed/materialise.c. */
enum { PL_INT_FORM = 1, PL_FLOAT_FORM, PL_CHAR_FORM, PL_FIRST_PROGRAM };
#define PL_FORM_BITS 16

/* A slot of an inline scope's frame that shows the variable too. The frame is so many words after the function's first slot. */
typedef struct {
    int frame, slot;
} PlMirror;

typedef struct {
    int slot, first_word;
    const char *const *programs;
    const PlMirror *mirrors; /* null, or a list that ends in zeros */
} PlShadowEntry;

typedef struct {
    PyObject **constants;
    int count;
    const PlShadowEntry *entries;
} PlShadowMap;

struct PlShadow {
    struct PlShadow *caller; /* null once it has been published */
    PlFrame *fr;
    const PlShadowMap *map;
    int32_t made_instances; /* whether publishing has made any */
    int32_t tags[];         /* one for each entry, and then the words */
};

/* The type of a shadow with its tags and its words. */
#define PL_SHADOWED(entry_count, word_count) \
    struct {                                 \
        void *header[3];                     \
        int32_t made_instances;              \
        int32_t tags[entry_count];           \
        PlWord words[word_count];            \
    }

#define pl_clear_shadow(shadowed) __builtin_memset(&(shadowed)->made_instances, 0, sizeof(int32_t) + sizeof(shadowed)->tags)

PL_FAST void pl_start_shadow(PlShadow *shadow, PlShadow *caller, PlFrame *fr, const PlShadowMap *map) {
    shadow->caller = caller;
    shadow->fr = fr;
    shadow->map = map;
}

/* Publishes a shadow and those of its callers. */
void pl_publish_all(PlShadow *shadow);

PL_FAST void pl_publish(PlShadow *shadow) {
    if (shadow != NULL) pl_publish_all(shadow);
}

/* The same where only the entries in a mask, or none, can have changed. */
void pl_publish_some(PlShadow *shadow, uint64_t mask);

PL_FAST void pl_publish_callers(PlShadow *shadow) {
    if (pl_unlikely(shadow->caller != NULL)) pl_publish_some(shadow, 0);
}

/* Each of these gives a box another number, if nothing else refers to it. The box may be null. */
PL_FAST int pl_refill_float(PyObject *box, double value) {
    if (pl_unlikely(box == NULL || !PyFloat_CheckExact(box) || Py_REFCNT(box) != 1)) return 0;
    ((PyFloatObject *)box)->ob_fval = value;
    return 1;
}

PL_FAST int pl_refill_int(PyObject *box, int64_t value) {
    if ((uint64_t)(value - _PY_NSMALLPOSINTS) > PyLong_MASK - _PY_NSMALLPOSINTS) return 0;
    if (pl_unlikely(box == NULL || Py_REFCNT(box) != 1 || !PyLong_CheckExact(box) || pl_int_size(box) != 1)) return 0;
    pl_int_digits(box)[0] = (digit)value;
    return 1;
}

/* A typed version that publishes in a loop has a function of its own for that, which is made
   of these. Each stores a number in a slot, in the box that is there if it can. */
PL_FAST void pl_publish_int(PlFrame *fr, int slot, int64_t number) {
    PyObject *old = PL_SLOT(fr, slot);
    if (pl_refill_int(old, number)) return;
    PyObject *box = pl_box_int(number);
    /* For want of memory the frame shows no value, and the program goes on with its own. */
    if (pl_unlikely(box == NULL)) PyErr_Clear();
    PL_SET_SLOT(fr, slot, box);
    pl_xrelease(old);
}

PL_FAST void pl_publish_char(PlFrame *fr, int slot, int64_t code) {
    PyObject *old = PL_SLOT(fr, slot), *text = pl_char((Py_UCS4)code);
    if (pl_unlikely(text == NULL)) PyErr_Clear();
    PL_SET_SLOT(fr, slot, text);
    pl_xrelease(old);
}

void pl_publish_new_float(PlFrame *fr, int slot, double number);

PL_FAST void pl_publish_float(PlFrame *fr, int slot, double number) {
    if (!pl_refill_float(PL_SLOT(fr, slot), number)) pl_publish_new_float(fr, slot, number);
}

/* The releases, for a typed version. */
void pl_xdrop_in(PyObject *object, PlShadow *shadow);

PL_FAST void pl_release_in(PyObject *object, PlShadow *shadow) {
#ifdef Py_REF_DEBUG
    pl_publish(shadow);
    Py_DECREF(object);
#else
    if (!pl_is_immortal(object) && --object->ob_refcnt == 0) pl_dealloc_in(object, shadow);
#endif
}

PL_FAST void pl_xrelease_in(PyObject *object, PlShadow *shadow) {
    if (object != NULL) pl_release_in(object, shadow);
}

#define pl_drop_in pl_xdrop_in

/* Whether an object is a number, a string or None, which refer to no other. */
PL_FAST int pl_is_leaf(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    return type == &PyFloat_Type || type == &PyLong_Type || type == &PyUnicode_Type || object == Py_None || type == &PyBool_Type;
}

/* Whether nobody could tell when an object, which may be null, is freed. */
int pl_is_forgettable(PyObject *object);

/* Whether releasing an object, which may be null, is certain to run no code. */
PL_FAST int pl_releases_quietly(PyObject *object) { return object == NULL || Py_REFCNT(object) > 1 || pl_is_forgettable(object); }

/* Whether other code has had the means to assign the frame's variables. Before 3.13
   that takes the dict of them, and PyFrame_LocalsToFast. */
PL_FAST int pl_may_be_assigned(PlFrame *fr) {
    return PY_MINOR_VERSION >= 13 ? fr->base.frame_obj != NULL : fr->base.f_locals != NULL;
}

/* Takes back the instances that were made to publish a shadow, or gives 0 if any has been noticed. */
int pl_retract_instances(PlShadow *shadow);

PL_FAST int pl_is_undisturbed(PlFrame *fr, PlShadow *shadow) {
    return !pl_may_be_assigned(fr) && (pl_likely(!shadow->made_instances) || pl_retract_instances(shadow));
}

/* pl_list_set_slice, which publishes only if it comes to run other code. */
int pl_set_list_slice(PlShadow *shadow, PyObject *list, int64_t lower, int64_t upper, PyObject *value);

/* The same for a value that is a slice of a builtin sequence. */
int pl_copy_any_slice(PlShadow *shadow, PyObject *list, int64_t lower, int64_t upper, PyObject *source, int64_t from, int64_t to, int64_t step);

/* The step is a constant. A run that is assigned its own reverse changes no count. */
PL_FAST int pl_copy_slice(PlShadow *shadow, PyObject *list, int64_t lower, int64_t upper, PyObject *source, int64_t from, int64_t to, int64_t step) {
    Py_ssize_t low, high, count = pl_measure(Py_SIZE(list), lower, upper, 1, &low);
    if (step != -1 || source != list || pl_measure(Py_SIZE(list), from, to, step, &high) != count || high != low + count - 1) {
        return pl_copy_any_slice(shadow, list, lower, upper, source, from, to, step);
    }
    for (PyObject **items = PL_LIST_ITEMS(list), *item; low < high; low++, high--) item = items[low], items[low] = items[high], items[high] = item;
    return 0;
}

/* pl_serve_requests and pl_frame_leave, for a typed version. */
int pl_serve_requests_in(PyThreadState *ts, PlShadow *shadow);
void pl_frame_leave_in(PyThreadState *ts, PlFrame *fr, PlShadow *shadow, PlShadow *caller);
/* Releases a run of slots of a frame that has been unlinked. */
void pl_release_slots_in(PlSlot *slots, Py_ssize_t count, PlShadow *caller);

/* Runs a program that makes one object. It gives null for want of memory, and leaves any pending exception as it is. */
PyObject *pl_materialise(const char *program, PlWord *words, PyObject **constants);
