/* Translating the code of CPython's patterns into programs; see matcher.h. */
#include "stdlib/matcher.h"

typedef uint32_t Word;

/* CPython's instructions. The others depend on the locale or on what groups have matched, or are atomic groups. */
enum {
    FAILURE = 0, SUCCESS = 1, ANY = 2, ANY_ALL = 3, ASSERT = 4, ASSERT_NOT = 5, AT = 6, BRANCH = 7, CATEGORY = 8, CHARSET = 9, BIGCHARSET = 10,
    IN = 13, INFO = 14, LITERAL = 16, MARK = 17, MAX_UNTIL = 18, NOT_LITERAL = 20, NEGATE = 21, RANGE = 22, REPEAT = 23, REPEAT_ONE = 24,
    MIN_REPEAT_ONE = 26, POSSESSIVE_REPEAT_ONE = 29, IN_IGNORE = 31, LITERAL_IGNORE = 32, NOT_LITERAL_IGNORE = 33,
    IN_UNI_IGNORE = 39, LITERAL_UNI_IGNORE = 40, NOT_LITERAL_UNI_IGNORE = 41, RANGE_UNI_IGNORE = 42,
};
/* Each category is followed by its opposite. */
enum { DIGIT = 0, SPACE = 2, WORD = 4, UNI_DIGIT = 10, UNI_SPACE = 12, UNI_WORD = 14 };
enum { UNKNOWN = -1, BITMAP_WORDS = 8, BLOCK_INDEX_WORDS = 64, INFO_HAS_PREFIX = 1, INFO_HAS_SET = 4, LOCALE_FLAG = 4 };
#define UNBOUNDED UINT32_MAX

static int is_in_category(Word category, Py_UCS4 c) {
    int opposite = category & 1;
    switch (category - opposite) {
    case DIGIT: return (c < 128 && Py_ISDIGIT(c)) != opposite;
    case SPACE: return (c < 128 && Py_ISSPACE(c)) != opposite;
    case WORD: return pl_is_word_character(c, 0) != opposite;
    case UNI_DIGIT: return (Py_UNICODE_ISDECIMAL(c) != 0) != opposite;
    case UNI_SPACE: return (Py_UNICODE_ISSPACE(c) != 0) != opposite;
    case UNI_WORD: return pl_is_word_character(c, 1) != opposite;
    default: return UNKNOWN;
    }
}

static int has_bit(const Word *bits, Py_UCS4 c) { return bits[c / 32] >> c % 32 & 1; }
static int is_in_range(const Word *range, Py_UCS4 c) { return range[0] <= c && c <= range[1]; }

int pl_pattern_set_has(const Word *set, Py_UCS4 c) {
    int if_found = 1, found = 0;
    while (found == 0) {
        switch (*set++) {
        case FAILURE: return !if_found;
        case NEGATE: if_found = !if_found; break;
        case LITERAL: found = *set++ == c; break;
        case CATEGORY: found = is_in_category(*set++, c); break;
        case RANGE: found = is_in_range(set, c), set += 2; break;
        case RANGE_UNI_IGNORE: found = is_in_range(set, c) || is_in_range(set, Py_UNICODE_TOUPPER(c)), set += 2; break;
        case CHARSET: found = c < 256 && has_bit(set, c), set += BITMAP_WORDS; break;
        case BIGCHARSET:
            /* A count of bitmaps, a byte for each 256 characters that chooses one, and the bitmaps. */
            found = c < 65536 && has_bit(set + 1 + BLOCK_INDEX_WORDS + ((const uint8_t *)(set + 1))[c / 256] * BITMAP_WORDS, c % 256);
            set += 1 + BLOCK_INDEX_WORDS + *set * BITMAP_WORDS;
            break;
        default: return UNKNOWN;
        }
    }
    return found == UNKNOWN ? UNKNOWN : if_found;
}

int pl_pattern_takes(const Word *code, Py_UCS4 c) {
    if (code[0] >= IN_UNI_IGNORE) {
        c = Py_UNICODE_TOLOWER(c);
    } else if (code[0] >= IN_IGNORE && c < 128) {
        c = Py_TOLOWER(c);
    }
    switch (code[0]) {
    case ANY: return c != '\n';
    case ANY_ALL: return 1;
    case LITERAL: case LITERAL_IGNORE: case LITERAL_UNI_IGNORE: return c == code[1];
    case NOT_LITERAL: case NOT_LITERAL_IGNORE: case NOT_LITERAL_UNI_IGNORE: return c != code[1];
    case IN: case IN_IGNORE: case IN_UNI_IGNORE: return pl_pattern_set_has(code + 2, c);
    default: return UNKNOWN;
    }
}

/* The length of an instruction that takes one character, or 0 for any other. */
static int length_of_one(const Word *code) {
    if (code[0] == IN || code[0] == IN_IGNORE || code[0] == IN_UNI_IGNORE) return 1 + (int)code[1];
    return pl_pattern_takes(code, 0) == UNKNOWN ? 0 : code[0] == ANY || code[0] == ANY_ALL ? 1 : 2;
}

#define LONGEST_PROGRAM 2048
#define DEEPEST_NESTING 32

typedef struct {
    PlMatchInstruction *code; /* with room for one more, which takes whatever does not fit */
    int count, registers, depth;
    int marks, written; /* the second counts all the work, since a body may be translated many times */
    int is_too_large;
} Translation;

static int emit(Translation *t, PlMatchOperation operation, Word least, Word most) {
    t->code[t->count] = (PlMatchInstruction){.operation = operation, .least = least, .most = most};
    t->is_too_large |= t->count == LONGEST_PROGRAM || ++t->written > 4 * LONGEST_PROGRAM;
    return t->is_too_large ? t->count : t->count++;
}

static void aim(Translation *t, int from, int to) { t->code[from].target = to - from; }

/* Aims a list of instructions, which is linked through their targets and ends in -1, at the next to be written. */
static void aim_all(Translation *t, int first) {
    for (int next; first >= 0 && !t->is_too_large; first = next) {
        next = t->code[first].target;
        aim(t, first, t->count);
    }
}

static int emit_unaimed(Translation *t, PlMatchOperation operation, int rest) {
    int at = emit(t, operation, 0, 0);
    t->code[at].target = rest;
    return at;
}

static void emit_taking(Translation *t, PlMatchOperation operation, Word least, Word most, const Word *source) {
    PlMatchInstruction *made = &t->code[emit(t, operation, least, most)];
    made->source = source;
    Py_UCS4 first = source[0] == LITERAL ? source[1] : 0, last = source[0] == LITERAL ? source[1] : 255;
    for (Py_UCS4 c = first; c <= last && c < 256; c++) {
        int takes = pl_pattern_takes(source, c);
        if (takes == UNKNOWN) made->operation = PL_RE_GIVE_UP;
        made->takes.words[c / 64] |= (uint64_t)(takes == 1) << c % 64;
    }
}

/* Each of these gives whether what it has translated is certain to take a character. */
static int translate(Translation *t, const Word *code, const Word *end);

/* Each alternative is its length, its code and a jump of two words. A length of 0 ends them. */
static int translate_branch(Translation *t, const Word **code) {
    int jumps = -1, advances = 1;
    const Word *next = *code + 1;
    for (; *next != 0; next += *next) {
        int is_last = next[*next] == 0, choice = is_last ? -1 : emit_unaimed(t, PL_RE_CHOICE, -1);
        advances &= translate(t, next + 1, next + *next - 2);
        if (!is_last) jumps = emit_unaimed(t, PL_RE_JUMP, jumps);
        aim_all(t, choice);
    }
    aim_all(t, jumps);
    *code = next + 1;
    return advances;
}

/* The words are the length, the least and the most turns, the body, and whether it is greedy. Counted turns are written out. */
static int translate_repeat(Translation *t, const Word *code) {
    const Word *body = code + 4, *end = code + 1 + code[1];
    Word least = code[2], most = code[3];
    Translation before = *t;
    int advances = translate(t, body, end), exits = -1;
    if (least == 0 && !t->is_too_large) t->count = before.count, t->registers = before.registers;
    for (Word turn = 1; turn < least && !t->is_too_large; turn++) translate(t, body, end);
    int guard = advances || most - least <= 1 ? -1 : t->registers++;
    if (guard >= 0) emit(t, PL_RE_CLEAR, guard, 0);
    for (Word turn = least; turn < most && !t->is_too_large; turn++) {
        int head = t->count;
        if (*end == MAX_UNTIL) {
            exits = emit_unaimed(t, PL_RE_CHOICE, exits);
        } else {
            aim(t, emit(t, PL_RE_CHOICE, 0, 0), head + 2);
            exits = emit_unaimed(t, PL_RE_JUMP, exits);
        }
        if (guard >= 0) emit(t, PL_RE_ADVANCE, guard, 0);
        translate(t, body, end);
        if (most != UNBOUNDED) continue;
        aim(t, emit(t, PL_RE_JUMP, 0, 0), head);
        break;
    }
    aim_all(t, exits);
    return advances && least > 0;
}

/* The words are the length, how far to look back, the body and SUCCESS. Versions differ on what a group in one keeps. */
static void translate_assertion(Translation *t, const Word *code) {
    int marks = t->marks, look = emit(t, PL_RE_LOOK, code[2], code[0] == ASSERT_NOT);
    translate(t, code + 3, code + code[1]);
    emit(t, PL_RE_SEEN, 0, 0);
    aim(t, look, t->count);
    if (t->marks != marks) t->code[look].operation = PL_RE_GIVE_UP;
}

static int translate(Translation *t, const Word *code, const Word *end) {
    int advances = 0;
    t->is_too_large |= ++t->depth > DEEPEST_NESTING || ++t->written > 4 * LONGEST_PROGRAM;
    while (code < end && !t->is_too_large) {
        int length = length_of_one(code);
        Word operation = code[0];
        if (length > 0) {
            emit_taking(t, PL_RE_ONE, 1, 1, code);
            advances = 1, code += length;
        } else if (operation == REPEAT_ONE || operation == MIN_REPEAT_ONE || operation == POSSESSIVE_REPEAT_ONE) {
            emit_taking(t, operation == REPEAT_ONE ? PL_RE_GREEDY : operation == MIN_REPEAT_ONE ? PL_RE_LAZY : PL_RE_POSSESSIVE, code[2], code[3], code + 4);
            advances |= code[2] > 0, code += 1 + code[1];
        } else if (operation == BRANCH) {
            advances |= translate_branch(t, &code);
        } else if (operation == REPEAT) {
            advances |= translate_repeat(t, code), code += 2 + code[1];
        } else if (operation == ASSERT || operation == ASSERT_NOT) {
            translate_assertion(t, code), code += 1 + code[1];
        } else if (operation == MARK) {
            emit(t, code[1] % 2 ? PL_RE_CLOSE : PL_RE_MARK, 1 + code[1], 1 + code[1] / 2);
            t->marks++, code += 2;
        } else if (operation == AT && (code[1] <= PL_AT_TEXT_END || code[1] >= PL_AT_UNICODE_BOUNDARY)) {
            emit(t, PL_RE_AT, code[1], 0), code += 2;
        } else {
            /* Nothing after this is reached. */
            emit(t, operation == FAILURE ? PL_RE_FAIL : PL_RE_GIVE_UP, 0, 0);
            t->marks += operation != FAILURE;
            break;
        }
    }
    t->depth--;
    return advances;
}

/* Lets a match from one instruction start as one from another may, and gives whether that is news. */
static int include(PlMatchInstruction *at, const PlCharacters *starts, int may_be_empty) {
    uint64_t added = may_be_empty && !at->may_be_empty;
    at->may_be_empty |= may_be_empty;
    for (int i = 0; i < 4; i++) {
        added |= starts->words[i] & ~at->starts.words[i];
        at->starts.words[i] |= starts->words[i];
    }
    return added != 0;
}

static int include_start_of(PlMatchInstruction *at, int offset) { return include(at, &at[offset].starts, at[offset].may_be_empty); }

/* Tests of no width are taken to pass. */
static int grow_start(PlMatchInstruction *at) {
    static const PlCharacters all = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    switch (at->operation) {
    case PL_RE_ONE: case PL_RE_GREEDY: case PL_RE_LAZY: case PL_RE_POSSESSIVE:
        return include(at, &at->takes, 0) | (at->least == 0 && include_start_of(at, 1));
    case PL_RE_CHOICE: return include_start_of(at, 1) | include_start_of(at, at->target);
    case PL_RE_LOOK: return include_start_of(at, at->least == 0 && at->most == 0 ? 1 : at->target);
    case PL_RE_JUMP: return include_start_of(at, at->target);
    case PL_RE_SEEN: case PL_RE_ACCEPT: case PL_RE_GIVE_UP: return include(at, &all, 1);
    case PL_RE_FAIL: return 0;
    default: return include_start_of(at, 1);
    }
}

static void find_starts(PlMatchInstruction *code, int count) {
    for (int has_grown = 1; has_grown;) {
        has_grown = 0;
        for (int i = count; i-- > 0;) has_grown |= grow_start(&code[i]);
    }
    for (PlMatchInstruction *at = code; at < code + count - 1; at++) {
        for (int i = 0; i < 4; i++) at->may_give_back |= (at->takes.words[i] & at[1].starts.words[i]) != 0;
    }
}

PL_RARE PlMatchProgram *pl_translate_pattern(PlPatternLayout *pattern) {
    const Word *code = pattern->code, *end = code + pattern->length - 1;
    if (pattern->groups > PL_MATCH_REGISTERS / 2 || pattern->flags & LOCALE_FLAG || code[0] != INFO || *end != SUCCESS) return NULL;
    PlMatchProgram *program = PyMem_Malloc(sizeof *program + (LONGEST_PROGRAM + 1) * sizeof *program->code);
    if (program == NULL) return NULL;
    Translation t = {.code = program->code, .registers = 1 + 2 * (int)pattern->groups};
    translate(&t, code + 1 + code[1], end);
    emit(&t, PL_RE_ACCEPT, 0, 0);
    if (t.is_too_large || t.registers > PL_MATCH_REGISTERS) return PyMem_Free(program), NULL;
    find_starts(t.code, t.count);
    program->registers = t.registers;
    program->first_set = (code[2] & (INFO_HAS_PREFIX | INFO_HAS_SET)) == INFO_HAS_SET ? code + 5 : NULL;
    PlMatchProgram *smaller = PyMem_Realloc(program, sizeof *program + t.count * sizeof *program->code);
    return smaller != NULL ? smaller : program;
}
