/* Keeping a frame true while a typed version holds its variables unboxed.

   Each assignment of an unboxed value writes its words and a tag to the call's
   shadow. Publishing boxes into its slot each value that has changed since the
   last time. That is done before any code runs that might look at the frame.

   A typed version that calls another directly does not publish. It passes its
   shadow on, and the callee publishes both if it comes to run unknown code. */

/* A tag is 0 while the slot has the value, positive while only the shadow has it,
   and the negative of that once it is published. From PL_FIRST_PROGRAM_TAG on, a
   tag chooses a program of typed/materialise.c. */
enum { PL_INT_TAG = 1, PL_FLOAT_TAG, PL_FIRST_PROGRAM_TAG };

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

typedef struct PlShadow {
    struct PlShadow *caller; /* null once it has been published */
    PlFrame *fr;
    const PlShadowMap *map;
    int16_t made_instances; /* whether publishing has made any */
    int16_t tags[];         /* one for each entry, and then the words */
} PlShadow;

/* Declares `shadowed`, which has the tags and the words, and `shadow`, which points at it. */
#define PL_SHADOW(entry_count, word_count)  \
    struct {                                \
        void *header[3];                    \
        int16_t made_instances;             \
        int16_t tags[entry_count];          \
        PlWord words[word_count];           \
    } shadowed;                             \
    PlShadow *const shadow = (PlShadow *)&shadowed; \
    __builtin_memset(&shadowed.made_instances, 0, sizeof(int16_t) * (1 + (entry_count)))

PL_FAST void pl_start_shadow(PlShadow *shadow, PlShadow *caller, PlFrame *fr, const PlShadowMap *map) {
    shadow->caller = caller;
    shadow->fr = fr;
    shadow->map = map;
}

/* A generator published all that it had before it was suspended. */
#define PL_RESUME_SHADOW() __builtin_memset(shadowed.tags, -1, sizeof shadowed.tags)

/* Publishes a shadow and those of its callers. */
void pl_publish_all(PlShadow *shadow);

PL_FAST void pl_publish(PlShadow *shadow) {
    if (shadow != NULL) pl_publish_all(shadow);
}

/* The shadow to publish if the objects that are being freed turn out to have
   finalisers. It is null whenever any code other than the runtime's own runs. */
extern PlShadow *pl_unpublished;

/* pl_dealloc and the releases, for a typed version. */
void pl_dealloc_in(PyObject *object, PlShadow *shadow);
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

/* pl_serve_requests and pl_frame_leave, for a typed version. */
int pl_serve_requests_in(PyThreadState *ts, PlShadow *shadow);
void pl_frame_leave_in(PyThreadState *ts, PlFrame *fr, PlShadow *shadow, PlShadow *caller);

/* Runs a program that makes one object. It gives null for want of memory, and leaves any pending exception as it is. */
PyObject *pl_materialise(const char *program, PlWord *words, PyObject **constants);
