/* The lowest layer: CPython's headers, and all that differs between its versions. */
#ifndef PLEACH_CPYTHON_H
#define PLEACH_CPYTHON_H

#define PY_SSIZE_T_CLEAN
#define Py_BUILD_CORE_MODULE 1
#include <Python.h>

#if PY_MAJOR_VERSION != 3 || PY_MINOR_VERSION < 11 || PY_MINOR_VERSION > 15
#error "pleach supports CPython 3.11 to 3.15"
#endif
#ifdef Py_GIL_DISABLED
#error "pleach does not support free-threaded builds of CPython"
#endif

#include <frameobject.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "internal/pycore_frame.h"
#include "internal/pycore_pystate.h"

/* These stand around the runtime's declarations. One set of its objects serves both as a shared
   library and inside a module, where the linker hides them. Only a module that uses the library
   pays for reaching them through a table. */
#if defined(PL_BUILDING_RUNTIME)
#define PL_BEGIN_RUNTIME _Pragma("GCC visibility push(protected)")
#elif defined(PL_SHARED_RUNTIME)
#define PL_BEGIN_RUNTIME _Pragma("GCC visibility push(default)")
#else
#define PL_BEGIN_RUNTIME _Pragma("GCC visibility push(hidden)")
#endif
#define PL_END_RUNTIME _Pragma("GCC visibility pop")

#include "cpython/layout.h"

#if PY_MINOR_VERSION == 11
#include "cpython/version_311.h"
#elif PY_MINOR_VERSION == 12
#include "cpython/version_312.h"
#elif PY_MINOR_VERSION == 13
#include "cpython/version_313.h"
#elif PY_MINOR_VERSION == 14
#include "cpython/version_314.h"
#else
#include "cpython/version_315.h"
#endif

#endif
