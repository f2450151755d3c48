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
