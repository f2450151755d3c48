/* The common cases of `%`, str.format and format specs. Each is split into pieces, which are then joined. */
#include "objects/private.h"

/* A format with more pieces than this is left to CPython. */
#define MAX_PIECES 32
#define MAX_WIDTH 200

/* How a number or a str is to be written: [0][width][.precision][kind]. */
typedef struct {
    int zero_fill, width, precision; /* the precision may be -1 */
    Py_UCS1 kind;                    /* 0 if there is none */
} Spec;

static int read_count(const Py_UCS1 **next) {
    int count = 0;
    for (; **next >= '0' && **next <= '9' && count <= MAX_WIDTH; ++*next) count = count * 10 + (**next - '0');
    return count;
}

/* Reads a spec up to its kind, and gives what follows that, or null if it is of another form. The text ends with a 0. */
static const Py_UCS1 *read_spec(const Py_UCS1 *next, Spec *spec) {
    *spec = (Spec){.zero_fill = *next == '0', .precision = -1};
    spec->width = read_count(&next);
    if (*next == '.') {
        const Py_UCS1 *digits = ++next;
        spec->precision = read_count(&next);
        if (next == digits) return NULL;
    }
    spec->kind = *next;
    return spec->width > MAX_WIDTH || spec->precision > MAX_WIDTH ? NULL : next + (*next != 0);
}

/* Pads a number on the left. */
static PyObject *padded(const char *number, Py_ssize_t size, Spec spec) {
    Py_ssize_t fill = spec.width - size, sign = spec.zero_fill && *number == '-';
    if (fill <= 0) return pl_new_ascii((const Py_UCS1 *)number, size);
    PyObject *text = pl_blank_ascii(spec.width);
    if (text == NULL) return NULL;
    memcpy(pl_ascii(text), number, sign);
    memset(pl_ascii(text) + sign, spec.zero_fill ? '0' : ' ', fill);
    memcpy(pl_ascii(text) + sign + fill, number + sign, size - sign);
    return text;
}

static PyObject *write_int(int64_t value, Spec spec) {
    const char *figures = spec.kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    char buffer[24], *end = buffer + sizeof buffer, *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = figures[spec.kind == 'd' ? rest % 10 : rest % 16];
        rest = spec.kind == 'd' ? rest / 10 : rest / 16;
    } while (rest != 0);
    if (value < 0) *--start = '-';
    return padded(start, end - start, spec);
}

static PyObject *write_float(double value, Spec spec) {
    char *number = PyOS_double_to_string(value, 'f', spec.precision < 0 ? 6 : spec.precision, 0, NULL);
    if (number == NULL) return NULL;
    PyObject *text = padded(number, (Py_ssize_t)strlen(number), spec);
    PyMem_Free(number);
    return text;
}

/* Writes an int as d, x or X or a float as f, which `%` and format() do alike, and declines the rest. */
static PyObject *write_number(PyObject *value, Spec spec) {
    int64_t whole;
    if ((spec.kind == 'd' || spec.kind == 'x' || spec.kind == 'X') && spec.precision < 0 && pl_unbox_int(value, &whole)) {
        return write_int(whole, spec);
    }
    int is_float = spec.kind == 'f' && PyFloat_CheckExact(value) && isfinite(PyFloat_AS_DOUBLE(value));
    return is_float ? write_float(PyFloat_AS_DOUBLE(value), spec) : PL_DECLINED;
}

/* str() of the types whose text does not depend on Python code, and so may be asked for twice. */
static PyObject *write_plainly(PyObject *value) {
    int is_plain = pl_is_text(value) || PyFloat_CheckExact(value) || pl_is_short(value) || PyBool_Check(value) || value == Py_None;
    return is_plain ? pl_to_str(value) : PL_DECLINED;
}

PyObject *pl_format_with(PyObject *value, PyObject *text) {
    Spec spec;
    if (pl_is_ascii(text) && read_spec(pl_ascii(text), &spec) == pl_ascii(text) + PyUnicode_GET_LENGTH(text)) {
        if (spec.kind == 0 && PyLong_CheckExact(value)) spec.kind = 'd';
        PyObject *number = write_number(value, spec);
        if (number != PL_DECLINED) return number;
    }
    return PyObject_Format(value, text);
}

typedef struct {
    PyObject *items[MAX_PIECES];
    Py_ssize_t count;
    PyObject *outcome; /* None until a piece fails or declines */
} Pieces;

static void add_piece(Pieces *pieces, PyObject *piece) {
    if (piece == NULL || piece == PL_DECLINED) {
        pieces->outcome = piece;
    } else {
        pieces->items[pieces->count++] = piece;
        if (pieces->count == MAX_PIECES) pieces->outcome = PL_DECLINED;
    }
}

static PyObject *join_pieces(Pieces *pieces) {
    PyObject *text = pieces->outcome == Py_None ? pl_concat(pieces->items, pieces->count) : pieces->outcome;
    while (pieces->count > 0) pl_release(pieces->items[--pieces->count]);
    return text;
}

PyObject *pl_percent(PyObject *format, PyObject *values) {
    int several = PyTuple_CheckExact(values);
    PyObject **value = several ? ((PyTupleObject *)values)->ob_item : &values, **last = value + (several ? Py_SIZE(values) : 1);
    const Py_UCS1 *next = pl_ascii(format), *end = next + PyUnicode_GET_LENGTH(format);
    Pieces pieces;
    pieces.count = 0;
    pieces.outcome = Py_None;
    while (next < end && pieces.outcome == Py_None) {
        const Py_UCS1 *start = next;
        Spec spec;
        if (*next != '%') {
            while (next < end && *next != '%') next++;
            add_piece(&pieces, pl_substring(format, start - pl_ascii(format), next - pl_ascii(format)));
        } else if (value == last || (next = read_spec(start + 1, &spec)) == NULL) {
            return pieces.outcome = PL_DECLINED, join_pieces(&pieces);
        } else {
            add_piece(&pieces, spec.kind == 's' && next == start + 2 ? write_plainly(*value) : write_number(*value, spec));
            value++;
        }
    }
    if (value != last && pieces.outcome != NULL) pieces.outcome = PL_DECLINED;
    return join_pieces(&pieces);
}

/* Handles the fields {} and {:spec}. */
PyObject *pl_str_format(PyObject *self, PyObject **args, Py_ssize_t count) {
    if (!pl_is_ascii(self)) return PL_DECLINED;
    const Py_UCS1 *next = pl_ascii(self), *end = next + PyUnicode_GET_LENGTH(self);
    Pieces pieces;
    pieces.count = 0;
    pieces.outcome = Py_None;
    while (next < end && pieces.outcome == Py_None) {
        const Py_UCS1 *start = next;
        Spec spec;
        if (*next != '{' && *next != '}') {
            while (next < end && *next != '{' && *next != '}') next++;
            add_piece(&pieces, pl_substring(self, start - pl_ascii(self), next - pl_ascii(self)));
        } else if (count-- > 0 && *next == '{' && next[1] == '}') {
            add_piece(&pieces, write_plainly(*args++));
            next += 2;
        } else if (count >= 0 && *next == '{' && next[1] == ':' && (next = read_spec(next + 2, &spec)) != NULL && *next++ == '}') {
            add_piece(&pieces, write_number(*args++, spec));
        } else {
            return pieces.outcome = PL_DECLINED, join_pieces(&pieces);
        }
    }
    return join_pieces(&pieces);
}
