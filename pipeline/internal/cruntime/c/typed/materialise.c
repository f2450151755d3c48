/* Materialising the objects that a typed version has done without, and deoptimising.

   The typed version puts what it has in C variables into words. A program then says
   how to make of those words the locals and the temporaries that the general version
   expects. It works on a stack of words, and what it leaves there is the temporaries.
   A letter is an instruction, and n is a number that follows it, six bits to a byte,
   the last with 64 added and others with 128:

     w     push the next word, a C value or an object with its reference
     p     push the next word, an object without a reference
     0     push null
     k n   push a constant of the module
     l n   push what a slot holds, which may be null
     = d n remember the top, or push the nth that was remembered
     i f c b m   if the top is null, box the next word as an int, a float, a str
           of one character or a bool; m is a mixed number, of two words
     n N   the same for a scalar of NumPy's, from a word or a double and its type
     A     replace an array with its row at the next word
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
#include "typed/typed.h"

typedef struct {
    PlFrame *fr;
    PyObject **constants;
    PlShadow *shadow; /* the frame's own, or null */
    /* If set, the slots that were published may have been assigned since, and are left as they are. */
    int is_disturbed;
    const unsigned char *step;
    PlWord *word, *top;
    PyObject **remembered;
    size_t remembered_count;
} Machine;

static size_t read_number(Machine *m) {
    size_t number = 0;
    for (int shift = 0;; shift += 6) {
        unsigned char byte = *m->step++;
        number |= (size_t)(byte & 63) << shift;
        if (byte & 64) return number;
    }
}

static void push(Machine *m, PyObject *object) { (++m->top)->o = object; }
static PyObject *pop(Machine *m) { return (m->top--)->o; }
static int64_t next_int(Machine *m) { return (m->word++)->i; }

static PyObject *box_scalar(unsigned char step, const PlWord *words) {
    switch (step) {
    case 'i': return pl_new_int(words->i);
    case 'c': return pl_char((Py_UCS4)words->i);
    case 'b': return pl_retained(pl_bool(words->i != 0));
    case 'n': return pl_np_box_int(words->i, words[1].i);
    case 'N': return pl_np_box_float(words->f, words[1].i);
    default: return pl_box_mixed(words->f, step == 'm' && words[1].i);
    }
}

static PyObject *box(Machine *m, unsigned char step) {
    PyObject *known = pop(m);
    const PlWord *words = m->word;
    m->word += step == 'm' || step == 'n' || step == 'N' ? 2 : 1;
    return known != NULL ? known : box_scalar(step, words);
}

/* Takes the operands of a step that makes an object from the stack, and gives that object. */
static PyObject *make(Machine *m, unsigned char step) {
    if (step == 'r' || step == 'R') {
        int64_t start = next_int(m), stop = next_int(m), stride = next_int(m);
        return (step == 'r' ? pl_new_range : pl_new_range_iterator)(start, stop, stride);
    }
    if (step == 'W' || step == 'j') {
        PlWord *parts = m->word;
        m->word += 2;
        return step == 'W' ? pl_new_wide(parts[0].i, parts[1].i) : pl_new_complex(parts[0].f, parts[1].f);
    }
    Py_ssize_t count = step == 't' || step == 'z' ? (Py_ssize_t)read_number(m) : step == 'a' || step == 'o' ? 2 : 1;
    m->top -= count;
    PyObject **operands = &m->top[1].o, *made;
    switch (step) {
    case 't': return pl_build_tuple(operands, count);
    case 'z': made = pl_new_zip(operands, count); break;
    case 'q': made = pl_new_sequence_iterator(operands[0], next_int(m)); break;
    case 'v': made = pl_new_reversed_iterator(operands[0], next_int(m)); break;
    case 'A': made = pl_np_row(operands[0], next_int(m)); break;
    case 'e': made = pl_new_enumerate(operands[0], next_int(m)); break;
    case 'K':
    case 'V':
    case 'I': {
        int64_t position = next_int(m), left = next_int(m), size = next_int(m);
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

static void store(Machine *m, int slot, PyObject *value) {
    for (int i = 0; m->shadow != NULL && i < m->shadow->map->count; i++) {
        if (m->shadow->map->entries[i].slot != slot) continue;
        if (m->is_disturbed && m->shadow->tags[i] < 0) return pl_xdrop(value);
        m->shadow->tags[i] = 0;
    }
    pl_store(m->fr, slot, value);
}

/* Fails only for want of memory, and then leaks what it holds, since it cannot tell which words are objects. */
static int follow(Machine *m) {
    for (unsigned char step; (step = *m->step++) != 0;) {
        switch (step) {
        case 'w': *++m->top = *m->word++; break;
        case 'p': push(m, pl_retained((m->word++)->o)); break;
        case '0': push(m, NULL); break;
        case 'k': push(m, pl_retained(m->constants[read_number(m)])); break;
        case 'l': push(m, Py_XNewRef(PL_SLOT(m->fr, read_number(m)))); break;
        case '=': m->remembered[m->remembered_count++] = m->top->o; break;
        case 'd': push(m, Py_XNewRef(m->remembered[read_number(m)])); break;
        case 's': store(m, (int)read_number(m), pop(m)); break;
        case '?':
            if (!next_int(m)) Py_CLEAR(m->top->o);
            break;
        case '.': {
            PyObject *value = pop(m), *name = pop(m);
            int status = pl_init_attribute(m->top->o, name, value);
            pl_drop(name);
            if (status < 0) return -1;
            break;
        }
        default:
            push(m, strchr("ifcbmnN", step) != NULL ? box(m, step) : make(m, step));
            if (m->top->o == NULL) return -1;
        }
    }
    return 0;
}

/* Runs a program on some words, and puts what it leaves in `results`. */
static int run(Machine *m, const char *program, PlWord *results) {
    size_t most = strlen(program) + 1;
    PlWord stack[most];
    PyObject *remembered[most];
    m->step = (const unsigned char *)program;
    m->top = stack;
    m->remembered = remembered;
    /* A handler starts with its exception pending. */
    PyObject *type = NULL, *exception = NULL, *traceback = NULL;
    if (PyErr_Occurred()) PyErr_Fetch(&type, &exception, &traceback);
    /* A collection would run finalisers while the frame is half made. */
    int collecting = PyGC_Disable(), status = follow(m);
    if (collecting) PyGC_Enable();
    if (type != NULL) PyErr_Restore(type, exception, traceback);
    if (status == 0) memcpy(results, stack + 1, (size_t)(m->top - stack) * sizeof(PlWord));
    return status;
}

PyObject *pl_materialise(const char *program, PlWord *words, PyObject **constants) {
    /* The commonest programs box one scalar, and need no machine. */
    if (program[0] == '0' && program[1] != 0 && program[2] == 0) return box_scalar((unsigned char)program[1], words);
    PlWord made = {.o = NULL};
    run(&(Machine){.constants = constants, .word = words}, program, &made);
    return made.o;
}

void pl_drop_unused_frame_object(PlFrame *fr) {
#if PY_MINOR_VERSION >= 13
    PyFrameObject *object = fr->base.frame_obj;
    if (object != NULL && Py_REFCNT(object) == 1 && object->f_trace == NULL && object->f_extra_locals == NULL) {
#if PY_MINOR_VERSION >= 14
        if (object->f_overwritten_fast_locals != NULL) return;
#endif
        Py_CLEAR(fr->base.frame_obj);
    }
#endif
}

void pl_frame_link_apart(PyThreadState *ts, PlFrame *fr, PlFunction *fn, int named_count) {
    pl_frame_link(ts, fr, fn, named_count);
}

/* A typed version that lasts so many turns of a loop has paid for its deoptimisation. */
#define WORTHWHILE_TURNS 4
/* A loop whose guards keep failing tries the typed version once in so many turns. */
#define MOST_PATIENCE 1024

enum { COST = 4, MOST_DOUBT = 6 * COST, SHORTEST_REST = 256, LONGEST_REST = 16384 };

/* After a rest the version is still watched, so that one which has recovered can be told by a watch of 0. */
void pl_rest(PlRecord *record) {
    if (++record->watch == 0) record->watch = COST;
}

void pl_charge(PlRecord *record, int64_t turns) {
    if (record->watch == 0) record->last_rest = 0;
    if (turns >= WORTHWHILE_TURNS || record->watch < 0 || (record->watch += COST) <= MOST_DOUBT) return;
    record->last_rest = Py_MIN(Py_MAX(record->last_rest * 2, SHORTEST_REST), LONGEST_REST);
    record->watch = -record->last_rest;
}

PL_FAST PyObject *call_turned_away(PyThreadState *ts, PlFunction *fn, PyObject **args, PlRecord *record) {
    PlCode *code = fn->code;
    for (int i = 0; i < code->param_count; i++) {
        if (args[i] == NULL) return pl_enter_otherwise(ts, fn, args);
    }
    if (record != NULL && record->watch < 0) return pl_rest(record), pl_run(ts, fn, args);
    if (pl_poll(ts) < 0) return pl_discard_arguments(fn, args);
    /* Serving a request or moving the window on the stack may have been all that it took. */
    Py_ssize_t size = code->slot_count + code->word_count;
    return pl_can_enter(ts, fn, size) && pl_is_clear(ts, fn, size, 1) ? fn->entry(ts, fn, args) : pl_run(ts, fn, args);
}

PyObject *pl_turn_away(PyThreadState *ts, PlShadow *caller, PlFunction *fn, PyObject **args, PlRecord *record) {
    pl_retain((PyObject *)fn);
    pl_publish(caller);
    PyObject *result = call_turned_away(ts, fn, args, record);
    pl_release((PyObject *)fn);
    return result;
}

/* Decides how many turns the general version takes before the typed one is tried again. */
static void wait_to_reenter(PlWord *words) {
    int64_t turns = words[PL_TYPED_TURNS].i, patience = words[PL_PATIENCE].i;
    words[PL_ALL_TYPED_TURNS].i += turns;
    words[PL_TYPED_TURNS].i = 0;
    patience = turns >= WORTHWHILE_TURNS ? patience / 2 : patience + patience / 2 + 1;
    words[PL_TURNS_LEFT].i = words[PL_PATIENCE].i = Py_MIN(Py_MAX(patience, 1), MOST_PATIENCE);
}

PyObject *pl_deoptimise(PyThreadState *ts, PlFrame *fr, PlShadow *shadow, PlCode *code, const char *program, int may_reenter) {
    /* The general version enters the open inline scopes again. */
    while (PL_CURRENT_FRAME(ts) != &fr->base) {
        pl_scope_leave(ts, (PlFrame *)((char *)PL_CURRENT_FRAME(ts) - offsetof(PlFrame, base)));
    }
#ifdef PL_LOG_DEOPTIMISATIONS
    fprintf(stderr, "deoptimisation in %s at point %d\n", PyUnicode_AsUTF8(code->object->co_qualname), fr->point);
#endif
    PlWord *words = PL_WORDS(fr, code->slot_count), *carried = words + PL_FIRST_CARRIED_WORD;
    Machine machine = {.fr = fr, .constants = code->constants, .word = carried};
    if (shadow != NULL && shadow->fr == fr) {
        machine.shadow = shadow;
        machine.is_disturbed = !pl_is_undisturbed(fr, shadow);
    }
    int failed = program[0] == '!' || run(&machine, program, carried) < 0;
    pl_publish(shadow);
    /* The general version may assign any slot, so nothing that was published can be taken back later. */
    if (machine.shadow != NULL) {
        shadow->made_instances = 0;
        memset(shadow->tags, 0, (size_t)shadow->map->count * sizeof *shadow->tags);
    }
    if (failed) {
        pl_traceback(ts);
        fr->point = PL_FINISHED;
        return NULL;
    }
    pl_stay_general(words);
    if (may_reenter) wait_to_reenter(words);
    return code->general(ts, fr, NULL);
}
