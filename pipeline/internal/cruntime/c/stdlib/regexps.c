/* Shortcuts for the module re; see PlShortcut. A pattern that is used often gets a program; see matcher.h. */
#include "stdlib/matcher.h"

/* The versions of the engine whose instructions the translation knows. */
static const long known_engines[] = {20220615, 20221023, 20230612};

typedef struct {
    PyObject *pattern;      /* only ever compared */
    PyWeakReference *watch; /* set once it has been translated, to tell it from a later one at the same address */
    PlMatchProgram *program;
    /* Counts the uses before that. Then it rises with each match that the program gives up, and falls with the others. */
    int count;
} Translated;

#define TRANSLATIONS 1024
#define NEIGHBOURS 4
#define USES_BEFORE_TRANSLATION 32
#define COST_OF_GIVING_UP 4
#define MOST_DOUBT 64
static Translated translations[TRANSLATIONS + NEIGHBOURS];

PL_FAST Translated *home_of(PyObject *pattern) { return &translations[((uintptr_t)pattern / 16 * 0x9e3779b1 >> 16) % TRANSLATIONS]; }
PL_FAST int is_live(Translated *entry) { return entry->watch != NULL && entry->watch->wr_object == entry->pattern; }

/* Counts a use of a pattern, and gives its entry once that has been filled. */
PL_APART static Translated *count_use(PyObject *pattern) {
    Translated *entry = NULL;
    for (Translated *other = home_of(pattern); other < home_of(pattern) + NEIGHBOURS; other++) {
        if (other->pattern == pattern && is_live(other)) return other;
        int is_better = entry == NULL || other->pattern == pattern || (entry->pattern != pattern && other->count < entry->count);
        if (!is_live(other) && is_better) entry = other;
    }
    if (entry == NULL) return NULL;
    if (entry->pattern != pattern || entry->watch != NULL) {
        PyMem_Free(entry->program);
        Py_XDECREF(entry->watch);
        *entry = (Translated){pattern};
    }
    if (++entry->count < USES_BEFORE_TRANSLATION) return NULL;
    /* A collection could run code that takes the entry. */
    int collecting = PyGC_Disable();
    *entry = (Translated){pattern, (PyWeakReference *)PyWeakref_NewRef(pattern, NULL)};
    if (collecting) PyGC_Enable();
    if (entry->watch == NULL) return PyErr_Clear(), NULL;
    entry->program = pl_translate_pattern((PlPatternLayout *)pattern);
    return entry;
}

static PyObject *new_match(PlPatternLayout *pattern, PyObject *text, Py_ssize_t start, PlMatchState *state) {
    Py_ssize_t groups = pattern->groups + 1;
    PlMatchLayout *match = pl_allocate(pl_match_type, 2 * groups, groups < PL_POOLED_MATCHES ? &pl_pools.matches[groups] : NULL);
    if (match == NULL) return NULL;
    match->string = pl_retained(text);
    match->spans = NULL;
    match->pattern = pl_retained((PyObject *)pattern);
    match->start = start;
    match->stop = state->end;
    match->last_group = state->registers[0];
    match->groups = groups;
    match->marks[0] = state->start;
    match->marks[1] = state->stop;
    pl_copy_references((PyObject **)match->marks + 2, (PyObject **)state->registers + 1, 2 * pattern->groups);
    pl_gc_track(match);
    return (PyObject *)match;
}

PL_FAST int read_position(PyObject *bound, Py_ssize_t size, Py_ssize_t *position) {
    if (!pl_is_short(bound)) return 0;
    *position = Py_MIN(Py_MAX(pl_short_value(bound), 0), size);
    return 1;
}

PL_APART static PyObject *run_program(Translated *entry, PyObject *text, const void *characters, int width, Py_ssize_t start, Py_ssize_t end, PlMatchMode mode) {
    PlMatchState state;
    state.text = characters, state.start = start, state.end = end, state.mode = mode;
    PlMatchOutcome outcome = pl_run_matcher(entry->program, &state, width);
    if (pl_unlikely(outcome == PL_GAVE_UP)) {
        if ((entry->count += COST_OF_GIVING_UP) > MOST_DOUBT) PyMem_Free(entry->program), entry->program = NULL;
        return PL_DECLINED;
    }
    entry->count -= entry->count > 0;
    return outcome == PL_MATCHED ? new_match((PlPatternLayout *)entry->pattern, text, start, &state) : pl_retained(Py_None);
}

PL_FAST PyObject *apply_pattern(PyObject *self, PyObject **args, Py_ssize_t count, PlMatchMode mode) {
    Translated *entry = home_of(self);
    if (pl_unlikely(entry->pattern != self || !is_live(entry)) && (entry = count_use(self)) == NULL) return PL_DECLINED;
    if (entry->program == NULL || count < 1 || count > 3) return PL_DECLINED;
    PyObject *text = args[0];
    const void *characters;
    Py_ssize_t start = 0, end;
    int width = 1, is_bytes = ((PlPatternLayout *)self)->is_bytes;
    if (pl_likely(is_bytes == 0 && pl_is_ascii(text))) {
        characters = pl_ascii(text), end = PL_TEXT_SIZE(text);
    } else if (is_bytes == 0 && PyUnicode_Check(text) && PyUnicode_KIND(text) != 0) {
        characters = PyUnicode_DATA(text), end = PL_TEXT_SIZE(text), width = PyUnicode_KIND(text);
    } else if (is_bytes == 1 && PyBytes_CheckExact(text)) {
        characters = PyBytes_AS_STRING(text), end = Py_SIZE(text);
    } else {
        return PL_DECLINED;
    }
    if (count > 1 && (!read_position(args[1], end, &start) || (count > 2 && !read_position(args[2], end, &end)))) return PL_DECLINED;
    /* Versions differ on whether an empty text has a boundary. */
    if (end == 0 || start > end) return PL_DECLINED;
    /* A lexer tries pattern after pattern at each place, and nearly all fail on the first character. */
    if (mode != PL_SEARCH && width == 1 && start < end && !pl_has_character(&entry->program->code->starts, ((const Py_UCS1 *)characters)[start])) {
        return pl_retained(Py_None);
    }
    return run_program(entry, text, characters, width, start, end, mode);
}

static PyObject *pattern_match(PyObject *self, PyObject **args, Py_ssize_t count) { return apply_pattern(self, args, count, PL_MATCH); }
static PyObject *pattern_fullmatch(PyObject *self, PyObject **args, Py_ssize_t count) { return apply_pattern(self, args, count, PL_FULLMATCH); }
static PyObject *pattern_search(PyObject *self, PyObject **args, Py_ssize_t count) { return apply_pattern(self, args, count, PL_SEARCH); }

static const PlNamedShortcut pattern_shortcuts[] = {{"match", pattern_match}, {"fullmatch", pattern_fullmatch}, {"search", pattern_search}, {NULL, NULL}};

/* The marks of the group that the arguments give by its number or its name, or null. */
PL_FAST Py_ssize_t *marks_of(PyObject *self, PyObject **args, Py_ssize_t count) {
    PlMatchLayout *match = (PlMatchLayout *)self;
    if (count != 1) return count == 0 ? match->marks : NULL;
    PyObject *number = args[0];
    if (PyUnicode_CheckExact(number) && match->pattern != NULL) {
        PyObject *names = ((PlPatternLayout *)match->pattern)->numbers_by_name, **place = names == NULL ? NULL : pl_dict_find(names, number);
        if (pl_was_found(place)) number = *place;
    }
    return pl_is_short(number) && (uint64_t)pl_short_value(number) < (uint64_t)match->groups ? match->marks + 2 * pl_short_value(number) : NULL;
}

PL_FAST PyObject *text_between(PyObject *text, Py_ssize_t *marks) {
    if (marks[0] < 0) return pl_retained(Py_None);
    return pl_substring(text, marks[0], Py_MAX(marks[0], marks[1]));
}

static PyObject *match_group(PyObject *self, PyObject **args, Py_ssize_t count) {
    PyObject *text = ((PlMatchLayout *)self)->string, *groups[PL_POOLED_TUPLES];
    if (text == NULL || !pl_is_text(text) || count > PL_POOLED_TUPLES) return PL_DECLINED;
    if (count <= 1) {
        Py_ssize_t *marks = marks_of(self, args, count);
        return marks == NULL ? PL_DECLINED : text_between(text, marks);
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        Py_ssize_t *marks = marks_of(self, args + i, 1);
        if (marks != NULL && (groups[i] = text_between(text, marks)) != NULL) continue;
        while (i > 0) pl_drop(groups[--i]);
        return marks == NULL ? PL_DECLINED : NULL;
    }
    return pl_build_tuple(groups, count);
}

static PyObject *match_start(PyObject *self, PyObject **args, Py_ssize_t count) {
    Py_ssize_t *marks = marks_of(self, args, count);
    return marks == NULL ? PL_DECLINED : pl_box_int(marks[0]);
}

static PyObject *match_end(PyObject *self, PyObject **args, Py_ssize_t count) {
    Py_ssize_t *marks = marks_of(self, args, count);
    return marks == NULL ? PL_DECLINED : pl_box_int(marks[1]);
}

static PyObject *match_groups(PyObject *self, PyObject **Py_UNUSED(args), Py_ssize_t count) {
    PlMatchLayout *match = (PlMatchLayout *)self;
    PyObject *groups[PL_POOLED_MATCHES];
    if (count != 0 || match->string == NULL || !pl_is_text(match->string) || match->groups == 1 || match->groups > PL_POOLED_MATCHES) return PL_DECLINED;
    for (Py_ssize_t i = 0; i < match->groups - 1; i++) {
        if ((groups[i] = text_between(match->string, match->marks + 2 * (i + 1))) != NULL) continue;
        while (i > 0) pl_drop(groups[--i]);
        return NULL;
    }
    return pl_build_tuple(groups, match->groups - 1);
}

static const PlNamedShortcut match_shortcuts[] = {{"group", match_group}, {"groups", match_groups}, {"start", match_start}, {"end", match_end}, {NULL, NULL}};

static int has_known_engine(PyObject *module) {
    PyObject *magic = PyDict_GetItemString(PyModule_GetDict(module), "MAGIC");
    int64_t version;
    for (size_t i = 0; magic != NULL && pl_unbox_int(magic, &version) && i < Py_ARRAY_LENGTH(known_engines); i++) {
        if (version == known_engines[i]) return 1;
    }
    return 0;
}

void pl_notice_type(PyTypeObject *type) {
    static int is_known;
    if (is_known || !(type->tp_flags & Py_TPFLAGS_HEAPTYPE)) return;
    PyObject *module = ((PyHeapTypeObject *)type)->ht_module;
    if (pl_definition_named(module, "_sre") == NULL) return;
    is_known = 1;
    PlRegexModuleLayout *state = PyModule_GetState(module);
    if (state->pattern_type == NULL || state->match_type == NULL || strcmp(state->match_type->tp_name, "re.Match") != 0) return;
    /* Each type counts the first of its items, as a word. */
    if (state->match_type->tp_basicsize != sizeof(PlMatchLayout) + sizeof(PlWord) || state->pattern_type->tp_basicsize != sizeof(PlPatternLayout) + sizeof(PlWord)) return;
    pl_pool_matches(state->match_type);
    pl_add_shortcuts(state->match_type->tp_methods, match_shortcuts);
    if (has_known_engine(module)) pl_add_shortcuts(state->pattern_type->tp_methods, pattern_shortcuts);
}
