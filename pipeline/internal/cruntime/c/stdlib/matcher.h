/* A matcher for the patterns that the module re has compiled.

   CPython's engine allocates its state at each call, and tries every alternative in turn. This one
   translates a pattern's code once into a program, in which each instruction has the set of
   characters that a match from there can start with. It backtracks too, but leaves a choice point only
   where the next character suits two ways on. For `"([^"]*)"|\d+` that is nowhere:

       0 CHOICE or 7     1 ONE ["]    2 MARK    3 GREEDY [^"]    4 MARK    5 ONE ["]    6 JUMP 8
       7 GREEDY [0-9]    8 ACCEPT

   Whatever it does not know, such as a back reference, becomes GIVE_UP, and CPython then does that match. */
#ifndef PLEACH_MATCHER_H
#define PLEACH_MATCHER_H

#include "objects/private.h"

PL_BEGIN_RUNTIME

typedef enum {
    PL_RE_ONE,        /* takes a character of `takes` */
    PL_RE_GREEDY,     /* takes from `least` to `most` of them, as many as it can */
    PL_RE_LAZY,       /* the same, as few as it can */
    PL_RE_POSSESSIVE, /* as GREEDY, but gives none back */
    PL_RE_CHOICE,     /* goes on, or else to `target` */
    PL_RE_JUMP,
    PL_RE_MARK,       /* notes the position in register `least` */
    PL_RE_CLOSE,      /* the same at the end of group `most` */
    PL_RE_CLEAR,      /* empties that register */
    PL_RE_ADVANCE,    /* a MARK that fails if the position is there already, which ends a loop of empty turns */
    PL_RE_AT,         /* tests the PlAnchor `least` */
    PL_RE_LOOK,       /* goes to `target` if what follows matches from `least` characters back, or with `most` if it does not */
    PL_RE_SEEN,       /* ends what a LOOK matches */
    PL_RE_ACCEPT,
    PL_RE_FAIL,
    PL_RE_GIVE_UP,
} PlMatchOperation;

/* CPython's numbers for the tests of no width. Each boundary is followed by its opposite. */
typedef enum {
    PL_AT_START, PL_AT_LINE_START, PL_AT_TEXT_START, PL_AT_BOUNDARY, PL_AT_END = 5, PL_AT_LINE_END, PL_AT_TEXT_END, PL_AT_UNICODE_BOUNDARY = 10,
} PlAnchor;

/* A set of the characters below 256. */
typedef struct {
    uint64_t words[4];
} PlCharacters;

PL_FAST int pl_has_character(const PlCharacters *set, Py_UCS4 c) { return set->words[c / 64] >> c % 64 & 1; }

typedef struct PlMatchInstruction {
    uint8_t operation;
    uint8_t may_be_empty;  /* a match from here may need no character */
    uint8_t may_give_back; /* what follows a GREEDY may start with a character that it takes */
    uint32_t least, most;
    int32_t target;         /* counted from this instruction */
    const uint32_t *source; /* the pattern's own code for `takes`, which decides on the other characters */
    PlCharacters takes, starts;
} PlMatchInstruction;

/* The registers are the last group that closed, then two marks for each group, and then one for each loop that may make an empty turn. */
#define PL_MATCH_REGISTERS 128

typedef struct {
    int registers;
    const uint32_t *first_set; /* CPython searches only at the characters of this set, unless it is null */
    PlMatchInstruction code[];
} PlMatchProgram;

/* Gives a program to be freed with PyMem_Free, or null if the pattern is too large. It points into the pattern. */
PlMatchProgram *pl_translate_pattern(PlPatternLayout *pattern);
/* Whether a character is one that an instruction of a pattern's code takes, or is in a set of that code. */
int pl_pattern_takes(const uint32_t *instruction, Py_UCS4 c);
int pl_pattern_set_has(const uint32_t *set, Py_UCS4 c);

PL_FAST int pl_is_word_character(Py_UCS4 c, int is_unicode) {
    return c < 128 ? Py_ISALNUM(c) || c == '_' : is_unicode && Py_UNICODE_ISALNUM(c);
}

typedef enum { PL_MATCH, PL_FULLMATCH, PL_SEARCH } PlMatchMode;

typedef struct {
    const void *text;
    Py_ssize_t start, end; /* a match moves `start` to its own, and sets `stop` */
    Py_ssize_t stop;
    PlMatchMode mode;
    Py_ssize_t registers[PL_MATCH_REGISTERS]; /* -1 when empty */
} PlMatchState;

typedef enum { PL_GAVE_UP = -1, PL_NO_MATCH, PL_MATCHED } PlMatchOutcome;

/* The text has characters of `width` bytes. It runs no other code, and raises nothing. */
PlMatchOutcome pl_run_matcher(const PlMatchProgram *program, PlMatchState *state, int width);

PL_END_RUNTIME
#endif
