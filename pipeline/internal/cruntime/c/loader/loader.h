/* What the files that import a module share. */
#include "objects/private.h"
#include "typed/typed.h"

PL_BEGIN_RUNTIME

/* A module's pair of codes and bodies for the interpreter's optimisation level, with a file name. */
PyObject *pl_read_bytecode(PlModule *module, PyObject *file_name);

/* Constants and caches are static, so they belong to the interpreter that came first. This gives 1 in that one. */
int pl_claim_runtime(void);
int pl_start_runtime(const char *version);

/* Fills in the module's PlCodes. */
int pl_load_codes(PlModule *module, PyObject *file_name);

/* Lets `python -m` run the compiled modules in the folder of a package. */
int pl_adapt_finder(PyObject *globals);

/* A loader may have given the source as __file__. Otherwise it is beside the library. */
PyObject *pl_find_source_path(PlModule *module, PyObject *globals);

/* What the name in the definition of every compiled module is. */
#define PL_DEFINITION_NAME "pleach.module"

/* The compiled module that a module object was made from, or null. */
PlModule *pl_module_behind(PyObject *object);

/* Why native code cannot run on this release of the interpreter, or null if it can. */
const char *pl_find_layout_mismatch(void);

PL_END_RUNTIME
