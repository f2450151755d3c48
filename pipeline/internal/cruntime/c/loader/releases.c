/* Which patch releases of CPython a module's native code can run on.

   The runtime looks inside the interpreter's private structures, which a patch release may change.
   It trusts the release that it was compiled for, and those that it is known to compile to the same
   code for. testdata/runners/layouts.py finds them: run it for a new release, and when the runtime
   comes to use another private field. */
#include "loader/loader.h"

static const struct {
    int minor, first, last;
} alike[] = {{11, 0, 17}, {12, 0, 15}, {13, 0, 16}, {14, 1, 3}, {14, 5, 8}, {15, 0, 1}};

static int is_known_release(void) {
    int micro = Py_Version >> 8 & 0xff, both_are_final = (Py_Version & PY_VERSION_HEX & 0xff) == 0xf0;
    for (size_t i = 0; both_are_final && i < sizeof alike / sizeof *alike; i++) {
        if (alike[i].minor == PY_MINOR_VERSION && alike[i].first <= Py_MIN(micro, PY_MICRO_VERSION) && Py_MAX(micro, PY_MICRO_VERSION) <= alike[i].last) return 1;
    }
    return Py_Version == PY_VERSION_HEX;
}

const char *pl_find_layout_mismatch(void) {
    if (!is_known_release()) return "it was built for Python " PY_VERSION ", and this release may lay out its objects in another way";
    /* A build with other options, such as one for debugging, moves the interpreter's fields. */
    PyInterpreterState *interpreter = PyInterpreterState_Get();
#ifdef Py_REF_DEBUG
    int counts_references = 1;
#else
    int counts_references = 0;
#endif
    if (interpreter->gc.enabled != PyGC_IsEnabled() || (PySys_GetObject("gettotalrefcount") != NULL) != counts_references)
        return "it was built for an interpreter that was configured in another way";
    return NULL;
}
