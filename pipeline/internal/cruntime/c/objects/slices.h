/* The arithmetic of slices whose bounds are numbers. */

PL_FAST Py_ssize_t pl_clip(int64_t bound, Py_ssize_t size) { return bound < 0 ? Py_MAX(bound + size, 0) : Py_MIN(bound, size); }

/* A bound of a slice that runs backwards, from -1 to the last index. */
PL_FAST Py_ssize_t pl_clip_backwards(int64_t bound, Py_ssize_t size) { return bound < 0 ? Py_MAX(bound + size, -1) : Py_MIN(bound, size - 1); }

/* The first index and the count of a slice's items. */
PL_FAST Py_ssize_t pl_measure(Py_ssize_t size, int64_t lower, int64_t upper, int64_t step, Py_ssize_t *start) {
    *start = step > 0 ? pl_clip(lower, size) : pl_clip_backwards(lower, size);
    Py_ssize_t span = Py_MAX(step > 0 ? pl_clip(upper, size) - *start : *start - pl_clip_backwards(upper, size), 0);
    return Py_ABS(step) == 1 ? span : (span + Py_ABS(step) - 1) / Py_ABS(step);
}
