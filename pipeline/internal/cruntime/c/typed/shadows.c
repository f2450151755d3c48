/* Publishing the variables that typed versions hold unboxed; see typed/shadows.h. */
#include "typed/typed.h"
#include "objects/private.h"

PlShadow *pl_unpublished;

PL_FAST PlWord *words_of(PlShadow *shadow) {
    return (PlWord *)_Py_ALIGN_UP(&shadow->tags[shadow->map->count], sizeof(PlWord));
}

/* Each of these gives 1 if a box has the number now. One that already has it stays, so that it keeps its identity. */
PL_FAST int refill_float(PyObject *box, PlWord number) {
    if (box == NULL || !PyFloat_CheckExact(box)) return 0;
    double *content = &((PyFloatObject *)box)->ob_fval;
    if (Py_REFCNT(box) == 1) *content = number.f;
    return memcmp(content, &number, sizeof number) == 0;
}

PL_FAST int refill_int(PyObject *box, int64_t number) {
    int64_t content;
    return box != NULL && (pl_refill_int(box, number) || (pl_unbox_int(box, &content) && content == number));
}

PL_FAST void publish_entry(PlShadow *shadow, const PlShadowEntry *entry, int tag, PlWord *words) {
    PyObject *old = PL_SLOT(shadow->fr, entry->slot), *made;
    if (tag == PL_INT_TAG) {
        if (refill_int(old, words->i)) return;
        made = pl_box_int(words->i);
    } else if (tag == PL_FLOAT_TAG) {
        if (refill_float(old, *words)) return;
        made = pl_box_float(words->f);
    } else {
        const char *program = entry->programs[tag - PL_FIRST_PROGRAM_TAG];
        shadow->made_instances |= program[0] == 'p';
        made = pl_materialise(program, words, shadow->map->constants);
    }
    /* For want of memory the frame shows no value, and the program goes on with its own. */
    if (pl_unlikely(made == NULL) && PyErr_ExceptionMatches(PyExc_MemoryError)) PyErr_Clear();
    PL_SET_SLOT(shadow->fr, entry->slot, made);
    pl_xrelease(old);
}

/* Shows a slot's new value in the frames of the scopes that are open, which are those on the thread's stack. */
PL_APART static void update_mirrors(PlFrame *fr, const PlShadowEntry *entry) {
    _PyInterpreterFrame *frame = PL_CURRENT_FRAME(pl_thread_state());
    for (; frame != NULL && frame != &fr->base; frame = frame->previous) {
        for (const PlMirror *mirror = entry->mirrors; mirror->frame != 0; mirror++) {
            PlFrame *scope = (PlFrame *)PL_WORDS(fr, mirror->frame);
            if (frame == &scope->base) pl_scope_show(scope, mirror->slot, PL_SLOT(fr, entry->slot));
        }
    }
}

void pl_publish_all(PlShadow *shadow) {
    do {
        const PlShadowMap *map = shadow->map;
        for (int i = 0, count = map->count; i < count; i++) {
            int tag = shadow->tags[i];
            if (tag <= 0) continue;
            shadow->tags[i] = (int16_t)-tag;
            publish_entry(shadow, &map->entries[i], tag, words_of(shadow) + map->entries[i].first_word);
            if (map->entries[i].mirrors != NULL) update_mirrors(shadow->fr, &map->entries[i]);
        }
        /* A caller cannot change until this call returns. */
        PlShadow *caller = shadow->caller;
        shadow->caller = NULL;
        shadow = caller;
    } while (shadow != NULL);
}

int pl_retract_instances(PlShadow *shadow) {
    const PlShadowMap *map = shadow->map;
    for (int i = 0; i < map->count; i++) {
        int tag = -shadow->tags[i], slot = map->entries[i].slot;
        if (tag < PL_FIRST_PROGRAM_TAG || map->entries[i].programs[tag - PL_FIRST_PROGRAM_TAG][0] != 'p') continue;
        PyObject *instance = PL_SLOT(shadow->fr, slot);
        if (instance != NULL && (Py_REFCNT(instance) > 1 || !pl_is_forgettable(instance))) return 0;
        shadow->tags[i] = (int16_t)tag;
        pl_store(shadow->fr, slot, NULL);
    }
    shadow->made_instances = 0;
    return 1;
}

void pl_dealloc_in(PyObject *object, PlShadow *shadow) {
    pl_unpublished = shadow;
    pl_dealloc(object);
    pl_unpublished = NULL;
}

void pl_xdrop_in(PyObject *object, PlShadow *shadow) { pl_xrelease_in(object, shadow); }

void pl_dealloc_foreign(PyObject *object) {
    PlShadow *shadow = pl_unpublished;
    if (shadow != NULL && !pl_is_leaf(object)) {
        pl_unpublished = NULL;
        /* What a slot held may have a finaliser, which must not come upon an object without references. */
        Py_SET_REFCNT(object, 1);
        pl_publish_all(shadow);
        if (Py_REFCNT(object) > 1) return pl_release_shared(object);
        Py_SET_REFCNT(object, 0);
    }
    _Py_Dealloc(object);
}

int pl_serve_requests_in(PyThreadState *ts, PlShadow *shadow) {
    pl_publish(shadow);
    return pl_serve_requests(ts);
}

void pl_frame_leave_in(PyThreadState *ts, PlFrame *fr, PlShadow *shadow, PlShadow *caller) {
    if (pl_frame_is_observed(fr)) {
        pl_publish(shadow);
    } else {
        pl_unpublished = caller;
    }
    pl_frame_leave(ts, fr);
    pl_unpublished = NULL;
}

static int find_memorable(PyObject *part, void *depth) {
    if (pl_is_leaf(part) || PyBytes_CheckExact(part) || PyType_Check(part)) return 0;
    PyTypeObject *type = Py_TYPE(part);
    int is_referred_to = type->tp_weaklistoffset != 0 && *(PyObject **)((char *)part + type->tp_weaklistoffset) != NULL;
    if ((uintptr_t)depth == 0 || is_referred_to || !(type == &PyTuple_Type || pl_class(type)->plain)) return 1;
    return type->tp_traverse(part, find_memorable, (void *)((uintptr_t)depth - 1));
}

int pl_is_forgettable(PyObject *object) { return object == NULL || !find_memorable(object, (void *)3); }
