/* The operations on objects that compiled code is made of. Unless a comment says
   otherwise, arguments are borrowed, a result is a new reference, and failure
   is null or a negative number with an exception set.

   A "peek" never raises or runs Python code. It gives a borrowed reference, or
   null if only the general operation can tell. */
#ifndef PLEACH_OBJECTS_H
#define PLEACH_OBJECTS_H

#include "core/core.h"

PL_BEGIN_RUNTIME

/* Prepares the tables and pools. It must have succeeded before compiled code runs. */
int pl_objects_init(void);

#include "objects/pools.h"
#include "objects/globals.h"
#include "objects/numbers.h"
#include "objects/containers.h"
#include "objects/slices.h"
#include "objects/attributes.h"
#include "objects/calls.h"
#include "objects/selected.h"

PL_END_RUNTIME
#endif
