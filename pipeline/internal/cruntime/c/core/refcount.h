/* Reference counts, and the pools that dead objects wait in to be used again.

   A pooled object is an ordinary block of CPython's allocator that keeps its
   type, so either side may free what the other made. Pools have no room in
   debug builds, or under any allocator but the default one. */

/* What a fast path gives when it leaves the work to CPython. It has then done nothing. */
#define PL_DECLINED ((PyObject *)1)

/* Frees an object whose count has reached zero. These are all that this layer needs from those above. */
void pl_dealloc(PyObject *object);
/* The same for a typed version, whose frame has to be published if that comes to run a finaliser; see typed/shadows.h. */
typedef struct PlShadow PlShadow;
void pl_dealloc_in(PyObject *object, PlShadow *shadow);
/* The shadow that it was given. It is null whenever any code other than the runtime's own runs. */
extern PlShadow *pl_unpublished;
/* Has CPython free it instead, which may run any code. */
void pl_dealloc_foreign(PyObject *object);

#ifdef Py_REF_DEBUG
PL_FAST void pl_retain(PyObject *object) { Py_INCREF(object); }
PL_FAST void pl_release(PyObject *object) { Py_DECREF(object); }
#define pl_release_shared pl_release
#else
/* Py_INCREF writes half of the word that Py_DECREF reads in 3.12 and 3.13, which stalls the processor. */
PL_FAST void pl_retain(PyObject *object) {
    if (!pl_is_immortal(object)) object->ob_refcnt++;
}
PL_FAST void pl_release(PyObject *object) {
    if (!pl_is_immortal(object) && --object->ob_refcnt == 0) pl_dealloc(object);
}
/* Releases a reference that is not the last. */
PL_FAST void pl_release_shared(PyObject *object) {
    if (!pl_is_immortal(object)) object->ob_refcnt--;
}
#endif

PL_FAST void pl_xretain(PyObject *object) {
    if (object != NULL) pl_retain(object);
}

PL_FAST void pl_xrelease(PyObject *object) {
    if (object != NULL) pl_release(object);
}

/* Returns its argument with one more reference. */
PL_FAST PyObject *pl_retained(PyObject *object) {
    pl_retain(object);
    return object;
}

/* The releases, out of line. */
void pl_drop(PyObject *object);
void pl_xdrop(PyObject *object);

/* Stores a reference, which it takes, and then releases the one that was there. */
PL_FAST void pl_overwrite(PyObject **place, PyObject *value) {
    PyObject *old = *place;
    *place = value;
    pl_xrelease(old);
}

/* A stack of dead objects of one type and size, linked through their counts. */
typedef struct {
    PyObject *top;
    Py_ssize_t room;
} PlPool;

/* Takes an object, with one reference, from a pool that is not empty. */
PL_FAST PyObject *pl_pool_take(PlPool *pool) {
    PyObject *object = pool->top;
    pool->top = *(PyObject **)object;
    pool->room++;
    pl_revive(object);
    return object;
}

PL_FAST void pl_pool_put(PlPool *pool, PyObject *object) {
    *(PyObject **)object = pool->top;
    pool->top = object;
    pool->room--;
}
