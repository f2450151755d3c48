/* The runtime of compiled modules, and the only header that they include.

   A compiled function is an ordinary function with its own bytecode, and with a PlCode
   that points at C. Each native call runs in a PlFrame, which holds a real interpreter
   frame on the thread's data stack, so CPython's own tools see it as any other. When
   native code would be wrong or blind, the bytecode runs instead; see core/entering.c.

   Each folder is a layer, and includes only from those before it in this list:

       cpython     the interpreter's headers, and what differs between its versions
       core        references, functions, frames, generators and exceptions
       numpy       what is known of NumPy, and its operators on small arrays
       objects     attributes, calls, operators, containers, and their caches and pools
       statements  imports, with, match, except* and the like
       formulas    expressions over whole arrays
       typed       what typed versions are made of
       stdlib      shortcuts for the standard library's modules in C
       loader      importing a compiled module

   Unless a comment says otherwise, arguments are borrowed, a result is a new
   reference, and failure is null or a negative number with an exception set.

   A lone module is linked with its own copy of this runtime, and the modules of a
   package use one as a shared library. The copies in a process share the types of
   the one that was loaded first, so never compare a pointer to a function of the
   runtime with one that came from an object. */
#ifndef PLEACH_H
#define PLEACH_H

#include "formulas/formulas.h"
#include "statements/statements.h"
#include "statements/primitives.h"
#include "typed/typed.h"

/* The result of a module's PyInit function. */
PL_BEGIN_RUNTIME
PyObject *pl_module_init(PlModule *module);
PL_END_RUNTIME

#endif
