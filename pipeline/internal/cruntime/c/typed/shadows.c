/* Publishing the variables that typed versions hold unboxed; see typed/shadows.h. */
#include "typed/typed.h"
#include "objects/private.h"

PlShadow *pl_unpublished;

PL_FAST PlWord *words_of(PlShadow *shadow) {
    return (PlWord *)_Py_ALIGN_UP(&shadow->tags[shadow->map->count], sizeof(PlWord));
}

/* A box that already has the number stays, so that a NaN keeps its identity. */
void pl_publish_new_float(PlFrame *fr, int slot, double number) {
    PyObject *old = PL_SLOT(fr, slot);
    if (old != NULL && PyFloat_CheckExact(old) && memcmp(&((PyFloatObject *)old)->ob_fval, &number, sizeof number) == 0) return;
    PyObject *box = pl_box_float(number);
    if (pl_unlikely(box == NULL)) PyErr_Clear();
    pl_store(fr, slot, box);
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

PL_FAST int form_of(int tag) { return tag & ((1 << PL_FORM_BITS) - 1); }

PL_APART static void publish_by_program(PlShadow *shadow, int number, int form) {
    const PlShadowEntry *entry = &shadow->map->entries[number];
    const char *program = entry->programs[form - PL_FIRST_PROGRAM];
    shadow->made_instances |= program[0] == 'p';
    PyObject *made = pl_materialise(program, words_of(shadow) + entry->first_word, shadow->map->constants);
    if (pl_unlikely(made == NULL) && PyErr_ExceptionMatches(PyExc_MemoryError)) PyErr_Clear();
    pl_store(shadow->fr, entry->slot, made);
    if (entry->mirrors != NULL) update_mirrors(shadow->fr, entry);
}

PL_FAST void publish_if_changed(PlShadow *shadow, PlWord *words, int number) {
    int tag = shadow->tags[number];
    if (tag <= 0) return;
    shadow->tags[number] = -tag;
    if (form_of(tag) == PL_INT_FORM) return pl_publish_int(shadow->fr, tag >> PL_FORM_BITS, words[number].i);
    if (form_of(tag) == PL_CHAR_FORM) return pl_publish_char(shadow->fr, tag >> PL_FORM_BITS, words[number].i);
    if (form_of(tag) == PL_FLOAT_FORM) return pl_publish_float(shadow->fr, tag >> PL_FORM_BITS, words[number].f);
    publish_by_program(shadow, number, tag);
}

/* A caller cannot change until this call returns, so it is published once. */
PL_FAST PlShadow *take_caller(PlShadow *shadow) {
    PlShadow *caller = shadow->caller;
    shadow->caller = NULL;
    return caller;
}

void pl_publish_all(PlShadow *shadow) {
    do {
        for (int i = 0, count = shadow->map->count; i < count; i++) publish_if_changed(shadow, words_of(shadow), i);
    } while ((shadow = take_caller(shadow)) != NULL);
}

void pl_publish_some(PlShadow *shadow, uint64_t mask) {
    for (PlWord *words = words_of(shadow); mask != 0; mask &= mask - 1) publish_if_changed(shadow, words, __builtin_ctzll(mask));
    pl_publish(take_caller(shadow));
}

int pl_retract_instances(PlShadow *shadow) {
    const PlShadowMap *map = shadow->map;
    for (int i = 0; i < map->count; i++) {
        int tag = -shadow->tags[i], slot = map->entries[i].slot;
        if (tag <= 0 || form_of(tag) < PL_FIRST_PROGRAM || map->entries[i].programs[tag - PL_FIRST_PROGRAM][0] != 'p') continue;
        PyObject *instance = PL_SLOT(shadow->fr, slot);
        if (instance != NULL && (Py_REFCNT(instance) > 1 || !pl_is_forgettable(instance))) return 0;
        shadow->tags[i] = tag;
        pl_store(shadow->fr, slot, NULL);
    }
    shadow->made_instances = 0;
    return 1;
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

int pl_set_list_slice(PlShadow *shadow, PyObject *list, int64_t lower, int64_t upper, PyObject *value) {
    if (pl_swap_list_slice(list, lower, upper, value)) return pl_release_in(value, shadow), 0;
    pl_publish(shadow);
    return pl_list_set_slice(list, lower, upper, value);
}

int pl_copy_any_slice(PlShadow *shadow, PyObject *list, int64_t lower, int64_t upper, PyObject *source, int64_t from, int64_t to, int64_t step) {
    PyObject *items[128];
    Py_ssize_t first, start, count = pl_measure(Py_SIZE(list), lower, upper, 1, &start);
    if (!PyList_CheckExact(source) || pl_measure(Py_SIZE(source), from, to, step, &first) != count || count > (Py_ssize_t)Py_ARRAY_LENGTH(items)) {
        PyObject *slice = step == 1 && PyList_CheckExact(source) ? pl_list_slice(source, from, to) : pl_stepped_slice(source, from, to, step);
        return slice == NULL ? -1 : pl_set_list_slice(shadow, list, lower, upper, slice);
    }
    for (Py_ssize_t i = 0; i < count; i++) items[i] = pl_retained(PL_LIST_ITEMS(source)[first + i * step]);
    if (count > 0) pl_swap_references(PL_LIST_ITEMS(list) + start, items, count);
    while (count > 0) pl_release_in(items[--count], shadow);
    return 0;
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
    PyObject *function = (PyObject *)pl_frame_function(fr);
    pl_frame_leave(ts, fr);
    pl_unpublished = NULL;
    pl_release_in(function, caller);
}

/* The commonest counts run straight through, with no loop. */
void pl_release_slots_in(PlSlot *slots, Py_ssize_t count, PlShadow *caller) {
    enum { STRAIGHT = 16 };
    PlSlot *end = PL_RELEASES_BACKWARDS ? slots - 1 : slots + count;
#define RELEASE(left) pl_xrelease_in(pl_from_slot(end[PL_RELEASES_BACKWARDS ? (left) : -(left)]), caller)
#define TWO(left) case left: RELEASE(left); __attribute__((fallthrough)); case left - 1: RELEASE(left - 1); __attribute__((fallthrough));
    for (; count > STRAIGHT; count--) RELEASE(count);
    switch (count) {
        TWO(16) TWO(14) TWO(12) TWO(10) TWO(8) TWO(6) TWO(4) TWO(2)
    default: break;
    }
}

static int find_memorable(PyObject *part, void *depth) {
    if (pl_is_leaf(part) || PyBytes_CheckExact(part) || PyType_Check(part) || pl_np_is_scalar(part) || pl_np_is_shared_view(part)) return 0;
    PyTypeObject *type = Py_TYPE(part);
    int is_referred_to = type->tp_weaklistoffset != 0 && *(PyObject **)((char *)part + type->tp_weaklistoffset) != NULL;
    if ((uintptr_t)depth == 0 || is_referred_to || !(type == &PyTuple_Type || pl_class(type)->plain)) return 1;
    return type->tp_traverse(part, find_memorable, (void *)((uintptr_t)depth - 1));
}

int pl_is_forgettable(PyObject *object) { return object == NULL || !find_memorable(object, (void *)3); }
