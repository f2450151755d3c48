/* Which patch releases of CPython a module's native code can run on. */
#include "loader/loader.h"

const char *pl_find_layout_mismatch(void) {
    return Py_Version == PY_VERSION_HEX ? NULL : "it was built for Python " PY_VERSION ", whose objects this release may lay out differently";
}
