/* Shortcuts for the module re; see PlShortcut.

   A lexer tries pattern after pattern at each place, and nearly all fail on the first
   character. The engine allocates its state before it looks. So `match` first reads the start
   of the pattern's program, and gives None at once if no way through takes that character. */
#include "typed/typed.h"
#include "objects/private.h"

/* The versions of the engine whose instructions have the numbers below. */
static const long known_engines[] = {20220615, 20221023, 20230612};

enum {
    FAILURE = 0, ASSERT = 4, ASSERT_NOT = 5, AT = 6, BRANCH = 7, CATEGORY = 8, CHARSET = 9, BIGCHARSET = 10, IN = 13, INFO = 14,
    JUMP = 15, LITERAL = 16, MARK = 17, NEGATE = 21, RANGE = 22, REPEAT = 23, REPEAT_ONE = 24, MIN_REPEAT_ONE = 26,
    IN_IGNORE = 31, LITERAL_IGNORE = 32, IN_UNI_IGNORE = 39, LITERAL_UNI_IGNORE = 40,
};

/* Each is followed by its opposite. */
enum { DIGIT = 0, SPACE = 2, WORD = 4, UNI_DIGIT = 10, UNI_SPACE = 12, UNI_WORD = 14 };

typedef uint32_t Word;

/* The answers of the tests below, whose character is always ASCII. */
enum { NO, YES, UNSURE };

static int is_in_category(Word category, int c) {
    int opposite = category & 1;
    switch (category - opposite) {
    case DIGIT: case UNI_DIGIT: return (Py_ISDIGIT(c) != 0) != opposite;
    case WORD: case UNI_WORD: return (Py_ISALNUM(c) || c == '_') != opposite;
    case SPACE: return (Py_ISSPACE(c) != 0) != opposite;
    case UNI_SPACE: return (Py_UNICODE_ISSPACE((Py_UCS4)c) != 0) != opposite;
    default: return UNSURE;
    }
}

static int has_bit(const Word *bits, int c) { return bits[c / 32] >> c % 32 & 1; }

static int is_in_set(const Word *set, int c) {
    enum { BITMAP = 8, BLOCK_INDEX = 64 }; /* in words */
    int if_found = YES, found = NO;
    while (found == NO) {
        switch (*set++) {
        case FAILURE: return !if_found;
        case NEGATE: if_found = !if_found; break;
        case LITERAL: found = *set++ == (Word)c; break;
        case CATEGORY: found = is_in_category(*set++, c); break;
        case RANGE: found = set[0] <= (Word)c && (Word)c <= set[1], set += 2; break;
        case CHARSET: found = has_bit(set, c), set += BITMAP; break;
        case BIGCHARSET:
            found = has_bit(set + 1 + BLOCK_INDEX + *(const uint8_t *)(set + 1) * BITMAP, c);
            set += 1 + BLOCK_INDEX + *set * BITMAP;
            break;
        default: return UNSURE;
        }
    }
    return found == YES ? if_found : UNSURE;
}

/* Whether a match might start with a character. Tests of no width are taken to pass. The budget of steps bounds the cost. */
static int may_start(const Word *code, int c, int *budget) {
    while (--*budget > 0) {
        switch (code[0]) {
        case MARK: case AT: code += 2; break;
        case INFO: case JUMP: case ASSERT: case ASSERT_NOT: code += 1 + code[1]; break;
        case LITERAL: return code[1] == (Word)c;
        case LITERAL_IGNORE: case LITERAL_UNI_IGNORE: return code[1] == Py_TOLOWER(c);
        case IN: return is_in_set(code + 2, c) != NO;
        case IN_IGNORE: case IN_UNI_IGNORE: return is_in_set(code + 2, Py_TOLOWER(c)) != NO;
        case BRANCH:
            for (code++; *code != 0; code += *code) {
                if (may_start(code + 1, c, budget)) return 1;
            }
            return 0;
        case REPEAT: case REPEAT_ONE: case MIN_REPEAT_ONE:
            /* The words are the length, the least and most turns, and then what is repeated. */
            if (may_start(code + 4, c, budget)) return 1;
            if (code[2] > 0) return 0;
            code += 1 + code[1] + (code[0] == REPEAT);
            break;
        default: return 1;
        }
    }
    return 1;
}

static PyObject *pattern_match(PyObject *self, PyObject **args, Py_ssize_t count) {
    PlPatternLayout *pattern = (PlPatternLayout *)self;
    if (count < 1 || count > 2 || !pl_is_text(args[0]) || pattern->is_bytes != 0 || (count == 2 && !pl_is_short(args[1]))) return PL_DECLINED;
    Py_ssize_t start = count == 2 ? pl_short_value(args[1]) : 0;
    if ((size_t)start >= (size_t)PyUnicode_GET_LENGTH(args[0])) return PL_DECLINED;
    Py_UCS4 c = PyUnicode_READ_CHAR(args[0], start);
    int budget = 48;
    return c < 128 && !may_start(pattern->code, (int)c, &budget) ? pl_retained(Py_None) : PL_DECLINED;
}

static const PlNamedShortcut pattern_shortcuts[] = {{"match", pattern_match}, {"fullmatch", pattern_match}, {NULL, NULL}};

/* The marks of the group that the arguments give by its number, or null. */
PL_FAST Py_ssize_t *marks_of(PyObject *self, PyObject **args, Py_ssize_t count) {
    PlMatchLayout *match = (PlMatchLayout *)self;
    if (count == 0) return match->marks;
    if (count > 1 || !pl_is_short(args[0]) || (uint64_t)pl_short_value(args[0]) >= (uint64_t)match->groups) return NULL;
    return match->marks + 2 * pl_short_value(args[0]);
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

static const PlNamedShortcut match_shortcuts[] = {{"group", match_group}, {"start", match_start}, {"end", match_end}, {NULL, NULL}};

static int has_known_engine(PyObject *module) {
    PyObject *magic = PyDict_GetItemString(PyModule_GetDict(module), "MAGIC");
    int64_t version;
    for (size_t i = 0; magic != NULL && pl_unbox_int(magic, &version) && i < Py_ARRAY_LENGTH(known_engines); i++) {
        if (version == known_engines[i]) return 1;
    }
    return 0;
}

void pl_notice_type(PyTypeObject *type) {
    static int knows_matches, knows_patterns;
    if ((knows_matches && knows_patterns) || !(type->tp_flags & Py_TPFLAGS_HEAPTYPE)) return;
    PyObject *module = ((PyHeapTypeObject *)type)->ht_module;
    if (pl_definition_named(module, "_sre") == NULL) return;
    if (!knows_matches && strcmp(type->tp_name, "re.Match") == 0 && type->tp_basicsize >= (Py_ssize_t)sizeof(PlMatchLayout)) {
        pl_add_shortcuts(type->tp_methods, match_shortcuts);
        knows_matches = 1;
    } else if (!knows_patterns && strcmp(type->tp_name, "re.Pattern") == 0) {
        if (type->tp_basicsize == offsetof(PlPatternLayout, code) && has_known_engine(module)) pl_add_shortcuts(type->tp_methods, pattern_shortcuts);
        knows_patterns = 1;
    }
}
