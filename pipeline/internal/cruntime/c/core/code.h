/* What generated code says of its module and of each function. */

typedef struct PlFrame PlFrame;
typedef struct PlFunction PlFunction;
typedef struct PlModule PlModule;

/* Runs a function's statements in a frame that has been entered. For one that
   suspends, `sent` is what the last yield gives, which the body takes, or null
   if it is to fail with the pending exception. It is not used at the start. */
typedef PyObject *(*PlBody)(PyThreadState *ts, PlFrame *fr, PyObject *sent);

/* Calls a function with its parameters bound. It takes their references. */
typedef PyObject *(*PlEntry)(PyThreadState *ts, PlFunction *fn, PyObject **args);

/* A code object of a module, with the native code that stands beside it. */
typedef struct {
    /* Both are null for code that is always interpreted, and for an inline scope. */
    PlEntry entry;
    PlBody body;
    PlBody general; /* the version that typed ones deoptimise to */
    /* For a generator whose typed version holds variables unboxed: puts them in its frame's slots. */
    void (*publish)(PlFrame *fr);
    /* If other modules of the build inline it or call it directly: how they know it, and its typed versions. */
    uint64_t fingerprint;
    void *const *versions;
    PyObject **constants; /* those of the part that it is in */
    /* Of the code object in the module's bytecode, or -1 if it can never run. */
    int index;
    /* The slots are the parameters, the other named variables, of which the
       free ones come last, and then hidden ones. */
    int slot_count, word_count;
    /* Set if it is known that an exception at a yield would only unwind the frame. */
    int has_no_handlers;
    /* For a class body: the constant to give pl_reserve_attributes, or null. */
    PyObject **reserved;
    /* For an inline scope: a '1' for each free variable that is shown without its cell. */
    const char *bare_variables;

    /* The runtime fills in the rest. The objects are never freed. */
    int param_count, named_count, free_count;
    int arity, argcount, posonly_count, kwonly_count, flags;
    PyObject *varnames; /* a tuple of interned strs, which starts with the parameters */
    PyObject *doc;
    PlModule *module;
    /* What a function has as its __code__. */
    PyCodeObject *object;
    /* What native frames show. It is the same but under -O, which moves instructions. */
    PyCodeObject *frame_code;
    /* For an interpreted body: the copy that gives the functions it defines their native code. */
    PyCodeObject *with_hooks;
} PlCode;

typedef struct {
    Py_ssize_t size;
    const char *start;
} PlBytes;

/* A large module is compiled in parts, and each has its own array of the constants that it uses. */
typedef struct {
    PyObject **constants;
    const int *indices; /* of each among the module's; they end with -1 */
} PlPart;

/* For what the parts of a module share. */
#define PL_ACROSS_PARTS __attribute__((visibility("hidden")))

struct PlModule {
    /* The first four stay so in every version, for the loader of one module to run another. */
    PyModuleDef definition;
    int (*execute)(PlModule *module, PyObject *globals);

    const char *name, *file_name; /* in UTF-8 */
    int is_package;
    int requires_source;  /* if set, the module is gone once its source is */
    uint64_t source_hash; /* FNV-1a */
    PyObject **constants;
    Py_ssize_t constant_count;
    PlBytes data;         /* the constants, as a marshalled tuple */
    const char *bytecode; /* of each optimisation level; see package bytecode */
    PlCode **codes;       /* the module's body comes first */
    Py_ssize_t code_count;
    const PlPart *parts; /* null, or ends with an empty one */
    /* Modules that agree on this share their types. */
    const char *runtime_version;

    int is_loaded;
};
