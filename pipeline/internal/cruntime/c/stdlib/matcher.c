/* Running the program of a pattern; see matcher.h. */
#include "stdlib/matcher.h"

typedef const PlMatchInstruction Instruction;

/* What a failure comes back to. The operation of the instruction says how to read it:

       GREEDY, LAZY   it has taken characters up to `position`, and may go as far as `limit`
       CHOICE         its target is yet to be tried at `position`
       LOOK           what it matches is being tried, and it started at `position`
       any other      register `limit` held `position` */
typedef struct {
    Instruction *at;
    Py_ssize_t position, limit;
} ChoicePoint;

/* No other code runs during a match, so all share one stack. */
#define MOST_CHOICES 4096
static ChoicePoint choices[MOST_CHOICES];

/* A match that backtracks more often than this may never end, and is left to CPython, which serves signals. */
#define MOST_FAILURES (1 << 22)

PL_FAST Py_UCS4 character_at(const void *text, Py_ssize_t position, int width) { return PyUnicode_READ(width, text, position); }

PL_FAST int takes(Instruction *at, Py_UCS4 c) { return c < 256 ? pl_has_character(&at->takes, c) : pl_pattern_takes(at->source, c); }

PL_FAST int may_start(Instruction *at, const void *text, Py_ssize_t position, Py_ssize_t end, int width) {
    if (position >= end) return at->may_be_empty;
    Py_UCS4 c = character_at(text, position, width);
    return c >= 256 || pl_has_character(&at->starts, c);
}

PL_FAST int is_at(PlAnchor anchor, const void *text, Py_ssize_t position, Py_ssize_t end, int width) {
    switch (anchor) {
    case PL_AT_START: case PL_AT_TEXT_START: return position == 0;
    case PL_AT_LINE_START: return position == 0 || character_at(text, position - 1, width) == '\n';
    case PL_AT_END: return position == end || (position == end - 1 && character_at(text, position, width) == '\n');
    case PL_AT_LINE_END: return position == end || character_at(text, position, width) == '\n';
    case PL_AT_TEXT_END: return position == end;
    default: {
        int is_unicode = anchor >= PL_AT_UNICODE_BOUNDARY;
        int before = position > 0 && pl_is_word_character(character_at(text, position - 1, width), is_unicode);
        int after = position < end && pl_is_word_character(character_at(text, position, width), is_unicode);
        return (before != after) == (anchor == PL_AT_BOUNDARY || anchor == PL_AT_UNICODE_BOUNDARY);
    }
    }
}

/* The first position from the state's start at which a search may succeed, or one past the end. */
PL_FAST Py_ssize_t next_start(const PlMatchProgram *program, PlMatchState *state, Py_ssize_t position, int width) {
    while (position <= state->end && !may_start(program->code, state->text, position, state->end, width)) position++;
    return position;
}

/* Each instruction ends with its own jump to the next, which the processor predicts better than a shared one. */
#define GO_ON() goto *labels[at->operation]
#define PUSH(...)                                                            \
    do {                                                                     \
        if (pl_unlikely(top == choices + MOST_CHOICES)) return PL_GAVE_UP;   \
        *top++ = (ChoicePoint){__VA_ARGS__};                                 \
    } while (0)
#define SET_REGISTER(number, value) \
    do {                            \
        PUSH(at, state->registers[number], number); \
        state->registers[number] = (value);         \
    } while (0)
#define MAY_START(instruction) may_start(instruction, text, position, end, WIDTH)

#define RUN run_narrow
#define WIDTH 1
#include "stdlib/matcher_loop.h"
#undef RUN
#undef WIDTH

#define RUN run_wide
#define WIDTH width
#include "stdlib/matcher_loop.h"

PlMatchOutcome pl_run_matcher(const PlMatchProgram *program, PlMatchState *state, int width) {
    return width == 1 ? run_narrow(program, state, 1) : run_wide(program, state, width);
}
