/* What this copy of the runtime knows of its interpreter. The loader fills it in. */
#include "core/private.h"

PyInterpreterState *pl_interpreter;
struct _gc_runtime_state *pl_collector;
PyLongObject *pl_small_ints;
PlShared *pl_shared;
PyTypeObject *pl_function_type, *pl_generator_type;
vectorcallfunc pl_function_entry;
