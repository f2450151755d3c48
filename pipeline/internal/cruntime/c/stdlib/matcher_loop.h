/* The loop of matcher.c, which includes it once for text of single bytes and once for any other. */

static PlMatchOutcome RUN(const PlMatchProgram *program, PlMatchState *state, int width) {
    static const void *const labels[] = {
        [PL_RE_ONE] = &&one, [PL_RE_GREEDY] = &&span, [PL_RE_LAZY] = &&span, [PL_RE_POSSESSIVE] = &&span, [PL_RE_CHOICE] = &&choice,
        [PL_RE_JUMP] = &&jump, [PL_RE_MARK] = &&mark, [PL_RE_CLOSE] = &&close, [PL_RE_CLEAR] = &&clear, [PL_RE_ADVANCE] = &&advance,
        [PL_RE_AT] = &&anchor, [PL_RE_LOOK] = &&look, [PL_RE_SEEN] = &&seen, [PL_RE_ACCEPT] = &&accept, [PL_RE_FAIL] = &&fail,
        [PL_RE_GIVE_UP] = &&give_up,
    };
    const void *text = state->text;
    Py_ssize_t position = state->start, end = state->end, limit;
    ChoicePoint *top = choices;
    Instruction *at;
    int failures_left = MOST_FAILURES;
    for (int i = 0; i < program->registers; i++) {
        state->registers[i] = -1;
        __asm__("" : "+r"(i)); /* keeps this short loop from becoming a call */
    }

attempt:
    at = program->code;
    if (state->mode == PL_SEARCH) {
        if ((state->start = position = next_start(program, state, position, WIDTH)) > end) return PL_NO_MATCH;
        if (program->first_set != NULL && (position == end || !pl_pattern_set_has(program->first_set, character_at(text, position, WIDTH)))) goto fail;
    }
    GO_ON();

one:
    if (position >= end || !takes(at, character_at(text, position, WIDTH))) goto fail;
    position++, at++;
    GO_ON();

span: {
    Py_ssize_t least = position + at->least, most = Py_MIN(position + at->most, end), stop = at->operation == PL_RE_LAZY ? Py_MIN(least, most) : most;
    while (position < stop && takes(at, character_at(text, position, WIDTH))) position++;
    if (position < least) goto fail;
    if (at->operation == PL_RE_LAZY) {
        limit = most;
        goto take_more;
    }
    limit = least;
    if (at->operation == PL_RE_GREEDY && (WIDTH > 1 || at->may_give_back)) goto give_back;
    at++;
    GO_ON();
}

give_back:
    for (; !MAY_START(at + 1); position--) {
        if (position == limit) goto fail;
    }
    if (position > limit) PUSH(at, position, limit);
    at++;
    GO_ON();

take_more:
    for (; !MAY_START(at + 1); position++) {
        if (position == limit || !takes(at, character_at(text, position, WIDTH))) goto fail;
    }
    if (position < limit && takes(at, character_at(text, position, WIDTH))) PUSH(at, position, limit);
    at++;
    GO_ON();

choice:
    if (!MAY_START(at + 1)) goto jump;
    if (MAY_START(at + at->target)) PUSH(at, position, 0);
    at++;
    GO_ON();

jump:
    at += at->target;
    GO_ON();

advance:
    if (state->registers[at->least] == position) goto fail;
    goto mark;

close:
    SET_REGISTER(0, at->most);
mark:
    SET_REGISTER(at->least, position);
    at++;
    GO_ON();

clear:
    SET_REGISTER(at->least, -1);
    at++;
    GO_ON();

anchor:
    if (!is_at(at->least, text, position, end, WIDTH)) goto fail;
    at++;
    GO_ON();

look:
    if (position < at->least || !may_start(at + 1, text, position - at->least, end, WIDTH)) {
        if (!at->most) goto fail;
        goto jump;
    }
    PUSH(at, position, 0);
    position -= at->least, at++;
    GO_ON();

seen:
    /* What was seen has no group, and the registers of its loops are cleared before they are used again. */
    while ((--top)->at->operation != PL_RE_LOOK) continue;
    at = top->at, position = top->position;
    if (at->most) goto fail;
    goto jump;

accept:
    if (state->mode == PL_FULLMATCH && position != end) goto fail;
    state->stop = position;
    return PL_MATCHED;

fail:
    if (pl_unlikely(--failures_left == 0)) return PL_GAVE_UP;
    while (top > choices) {
        top--;
        at = top->at, position = top->position, limit = top->limit;
        if (at->operation == PL_RE_CHOICE || (at->operation == PL_RE_LOOK && at->most)) goto jump;
        if (at->operation == PL_RE_GREEDY) {
            position--;
            goto give_back;
        }
        if (at->operation == PL_RE_LAZY) {
            position++;
            goto take_more;
        }
        if (at->operation != PL_RE_LOOK) state->registers[limit] = position;
    }
    at = program->code;
    if (state->mode != PL_SEARCH || (at->operation == PL_RE_AT && (at->least == PL_AT_START || at->least == PL_AT_TEXT_START))) return PL_NO_MATCH;
    position = state->start + 1;
    goto attempt;

give_up:
    return PL_GAVE_UP;
}
