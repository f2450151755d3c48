/* Passing a call from a function's typed version to its general one.

   The typed version puts what it has in C variables into the frame's words. A
   recipe then says how to make of those words the locals and the temporaries
   that the general version expects. It is a program for a stack of words, and
   what it leaves there is the temporaries. A letter is a step, and n is a number
   that follows it, six bits to a byte, the last with 64 added and others with 128:

     w     push the next word, a C value or an object with its reference
     0     push null
     k n   push a constant of the module
     l n   push what a slot holds, which may be null
     = d n remember the top, or push the nth that was remembered
     i f c b m   if the top is null, box the next word as an int, a float, a str
           of one character or a bool; m is a mixed number, of two words
     ?     replace the top with null if the next word is 0
     s n   pop into a slot
     t n, z n    replace the top n with a tuple or a zip of them
     W j   push a wide int or a complex number, from two words
     r R   push a range or its iterator, from three words
     q v e replace the top with its iterator, a reversed one or an enumerate, at the next word
     K V I replace a dict with an iterator of its keys, values or items, from three words
     o     pop a name, and replace the top with what its method of that name gives
     a     pop a name, and replace the top with the method of its type
     x     replace a class with a new instance
     .     pop a value and a name, and set them on the top
     !     fail with the pending exception */
#include "pleach.h"

typedef struct {
    PlFrame *fr;
    PlCode *code;
    const unsigned char *step;
    PlWord *word, *top;
    PyObject **remembered;
    size_t remembered_count;
} Cook;

static size_t read_number(Cook *cook) {
    size_t number = 0;
    for (int shift = 0;; shift += 6) {
        unsigned char byte = *cook->step++;
        number |= (size_t)(byte & 63) << shift;
        if (byte & 64) return number;
    }
}

static void push(Cook *cook, PyObject *object) { (++cook->top)->o = object; }
static PyObject *pop(Cook *cook) { return (cook->top--)->o; }
static int64_t next_int(Cook *cook) { return (cook->word++)->i; }

static PyObject *box(Cook *cook, unsigned char step) {
    PyObject *known = pop(cook);
    PlWord number = *cook->word++;
    int whole = step == 'm' && next_int(cook);
    if (known != NULL) return known;
    switch (step) {
    case 'i': return pl_new_int(number.i);
    case 'c': return pl_char((Py_UCS4)number.i);
    case 'b': return pl_retained(pl_bool(number.i != 0));
    default: return pl_box_mixed(number.f, whole);
    }
}

/* Takes the operands of a step that makes an object from the stack, and gives that object. */
static PyObject *make(Cook *cook, unsigned char step) {
    if (step == 'r' || step == 'R') {
        int64_t start = next_int(cook), stop = next_int(cook), stride = next_int(cook);
        return (step == 'r' ? pl_new_range : pl_new_range_iterator)(start, stop, stride);
    }
    if (step == 'W' || step == 'j') {
        PlWord *parts = cook->word;
        cook->word += 2;
        return step == 'W' ? pl_new_wide(parts[0].i, parts[1].i) : pl_new_complex(parts[0].f, parts[1].f);
    }
    Py_ssize_t count = step == 't' || step == 'z' ? (Py_ssize_t)read_number(cook) : step == 'a' || step == 'o' ? 2 : 1;
    cook->top -= count;
    PyObject **operands = &cook->top[1].o, *made;
    switch (step) {
    case 't': return pl_build_tuple(operands, count);
    case 'z': made = pl_new_zip(operands, count); break;
    case 'q': made = pl_new_sequence_iterator(operands[0], next_int(cook)); break;
    case 'v': made = pl_new_reversed_iterator(operands[0], next_int(cook)); break;
    case 'e': made = pl_new_enumerate(operands[0], next_int(cook)); break;
    case 'K':
    case 'V':
    case 'I': {
        int64_t position = next_int(cook), left = next_int(cook), size = next_int(cook);
        made = pl_new_dict_iterator(operands[0], step == 'K' ? PL_OF_KEYS : step == 'V' ? PL_OF_VALUES : PL_OF_ITEMS, position, left, size);
        break;
    }
    case 'o': made = PyObject_CallMethodNoArgs(operands[0], operands[1]); break;
    case 'a': made = pl_retained(_PyType_Lookup(Py_TYPE(operands[0]), operands[1])); break;
    default: made = pl_new_instance((PyTypeObject *)operands[0]);
    }
    for (Py_ssize_t i = 0; i < count; i++) pl_drop(operands[i]);
    return made;
}

/* Fails only for want of memory, and then leaks what it holds, since it cannot tell which words are objects. */
static int follow(Cook *cook) {
    for (unsigned char step; (step = *cook->step++) != 0;) {
        switch (step) {
        case 'w': *++cook->top = *cook->word++; break;
        case '0': push(cook, NULL); break;
        case 'k': push(cook, pl_retained(cook->code->module->constants[read_number(cook)])); break;
        case 'l': push(cook, Py_XNewRef(PL_SLOT(cook->fr, read_number(cook)))); break;
        case '=': cook->remembered[cook->remembered_count++] = cook->top->o; break;
        case 'd': push(cook, Py_XNewRef(cook->remembered[read_number(cook)])); break;
        case 's': pl_store(cook->fr, (Py_ssize_t)read_number(cook), pop(cook)); break;
        case '?':
            if (!next_int(cook)) Py_CLEAR(cook->top->o);
            break;
        case '.': {
            PyObject *value = pop(cook), *name = pop(cook);
            int status = pl_init_attribute(cook->top->o, name, value);
            pl_drop(name);
            if (status < 0) return -1;
            break;
        }
        default:
            push(cook, strchr("ifcbm", step) != NULL ? box(cook, step) : make(cook, step));
            if (cook->top->o == NULL) return -1;
        }
    }
    return 0;
}

static int prepare(PlFrame *fr, PlCode *code, const char *recipe, PlWord *carried) {
    size_t most = strlen(recipe) + 1;
    PlWord stack[most];
    PyObject *remembered[most];
    Cook cook = {fr, code, (const unsigned char *)recipe, carried, stack, remembered, 0};
    /* A handler starts with its exception pending. */
    PyObject *type = NULL, *exception = NULL, *traceback = NULL;
    if (PyErr_Occurred()) PyErr_Fetch(&type, &exception, &traceback);
    int status = follow(&cook);
    if (type != NULL) PyErr_Restore(type, exception, traceback);
    if (status == 0) memcpy(carried, stack + 1, (size_t)(cook.top - stack) * sizeof(PlWord));
    return status;
}

void pl_frame_link_apart(PyThreadState *ts, PlFrame *fr, PlFunction *fn, int named_count) {
    pl_frame_link(ts, fr, fn, named_count);
}

/* A loop whose guards keep failing tries the typed version once in so many turns. */
#define MOST_PATIENCE 32

PyObject *pl_hand_over(PyThreadState *ts, PlFrame *fr, PlCode *code, PlBody general, const char *recipe,
                       int may_hand_back) {
    /* The frames of inline scopes are on the typed version's C stack. The general one has its own. */
    while (PL_CURRENT_FRAME(ts) != &fr->base) {
        pl_scope_leave(ts, (PlFrame *)((char *)PL_CURRENT_FRAME(ts) - offsetof(PlFrame, base)));
    }
#ifdef PL_LOG_HANDOVERS
    fprintf(stderr, "handover in %s at point %d\n", PyUnicode_AsUTF8(code->object->co_qualname), fr->point);
#endif
    PlWord *words = PL_WORDS(fr, code->slot_count);
    if (recipe[0] == '!' || prepare(fr, code, recipe, words + PL_PATIENCE + 1) < 0) {
        pl_traceback(ts);
        fr->point = PL_FINISHED;
        return NULL;
    }
    pl_stay_general(words);
    if (may_hand_back) {
        words[PL_TURNS_LEFT].i = words[PL_PATIENCE].i;
        words[PL_PATIENCE].i = Py_MIN(words[PL_PATIENCE].i * 2, MOST_PATIENCE);
    }
    return general(ts, fr, NULL);
}

static int is_leaf(PyObject *object) {
    return object == Py_None || PyLong_CheckExact(object) || PyFloat_CheckExact(object) || PyBool_Check(object) ||
           PyUnicode_CheckExact(object) || PyBytes_CheckExact(object) || PyType_Check(object);
}

static int find_memorable(PyObject *part, void *depth) {
    if (is_leaf(part)) return 0;
    PyTypeObject *type = Py_TYPE(part);
    int is_referred_to = type->tp_weaklistoffset != 0 && *(PyObject **)((char *)part + type->tp_weaklistoffset) != NULL;
    if ((uintptr_t)depth == 0 || is_referred_to || !(type == &PyTuple_Type || pl_class(type)->plain)) return 1;
    return type->tp_traverse(part, find_memorable, (void *)((uintptr_t)depth - 1));
}

int pl_is_forgettable(PyObject *object) { return object == NULL || !find_memorable(object, (void *)3); }
