/* The runtime of compiled modules, and the only header that they include.

   A compiled function is a PlFunction, whose PlCode points at C. Each call runs
   in a PlFrame, which holds a real interpreter frame and is linked into the
   thread's stack of them, so CPython's own tools see it as any other.

   Unless a comment says otherwise, arguments are borrowed, a result is a new
   reference, and failure is null or a negative number with an exception set.

   Every module is linked with its own copy of this runtime. The copies share
   the types of the one that was loaded first, so never compare a pointer to a
   function of the runtime with one that came from an object. */
#ifndef PLEACH_H
#define PLEACH_H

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

#include "refcount.h"

#if PY_MINOR_VERSION == 11
#include "version_311.h"
#elif PY_MINOR_VERSION == 12
#include "version_312.h"
#elif PY_MINOR_VERSION == 13
#include "version_313.h"
#elif PY_MINOR_VERSION == 14
#include "version_314.h"
#else
#include "version_315.h"
#endif

#pragma GCC visibility push(hidden)

typedef struct PlFrame PlFrame;
typedef struct PlFunction PlFunction;
typedef struct PlModule PlModule;

/* Runs a function's statements in a frame that has been entered. For one that
   suspends, `sent` is what the last yield gives, which the body takes, or null
   if it is to fail with the pending exception. It is not used at the start. */
typedef PyObject *(*PlBody)(PyThreadState *ts, PlFrame *fr, PyObject *sent);

/* Calls a function with its parameters bound. It takes their references. */
typedef PyObject *(*PlEntry)(PyThreadState *ts, PlFunction *fn, PyObject **args);

/* A function, class body, module body or inline scope, as it was compiled. */
typedef struct {
    PlEntry entry;
    PlBody body; /* null for an inline scope */
    /* The constant (name, qualname, firstlineno, argcount, posonlyargcount,
       kwonlyargcount, flags, varnames, cellvars, freevars, doc, linetable). */
    int description;
    /* The slots are the parameters, the other named variables, of which the
       free ones come last, and then hidden ones. */
    int param_count, named_count, free_count, slot_count;
    int word_count, position_count;
    /* Set if it is known that an exception at a yield would only unwind the frame. */
    int has_no_handlers;

    /* The runtime fills in the rest. */
    int arity, argcount, posonly_count, kwonly_count, flags;
    PyObject *varnames; /* a tuple of interned strs, which starts with the parameters */
    PlModule *module;
    PyCodeObject *object; /* made when it is first needed, and never freed */
    PyObject handle;      /* the constant by which `object` leads back here */
} PlCode;

struct PlModule {
    const char *name, *file_name; /* in UTF-8 */
    int is_package;
    PyObject **constants;
    Py_ssize_t constant_count;
    const void *data; /* the constants, as a marshalled tuple */
    Py_ssize_t data_size;
    PlCode *codes; /* the module's body comes first */
    Py_ssize_t code_count;
    /* Modules that agree on this share their types. */
    const char *runtime_version;

    /* The runtime fills in the rest. */
    PyObject *source_path;
    PyModuleDef definition;
};

/* The result of a module's PyInit function. */
PyObject *pl_module_init(PlModule *module);

#include "functions.h"
#include "frames.h"
#include "generators.h"
#include "statements.h"

#pragma GCC visibility pop

#include "objects.h"
#include "language.h"
#include "typed.h"

#endif
