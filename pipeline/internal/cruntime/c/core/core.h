/* The machinery of calls: references, functions, frames and generators. It knows no other kind of object. */
#ifndef PLEACH_CORE_H
#define PLEACH_CORE_H

#include "cpython/cpython.h"

PL_BEGIN_RUNTIME

#include "core/refcount.h"
#include "core/code.h"
#include "core/functions.h"
#include "core/frames.h"
#include "core/generators.h"
#include "core/exceptions.h"

PL_END_RUNTIME
#endif
