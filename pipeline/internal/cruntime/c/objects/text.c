/* Making, comparing and searching strs. */
#include "objects/private.h"

PyObject *pl_new_ascii(const Py_UCS1 *characters, Py_ssize_t length) {
    if (length < 2) return pl_retained(length == 0 ? pl_empty_text : pl_latin1[characters[0]]);
    PyObject *text = pl_blank_ascii(length);
    if (text != NULL) pl_copy_bytes(pl_ascii(text), characters, length);
    return text;
}

PyObject *pl_substring(PyObject *text, Py_ssize_t start, Py_ssize_t stop) {
    if (stop - start == PyUnicode_GET_LENGTH(text)) return pl_retained(text);
    if (PyUnicode_IS_COMPACT_ASCII(text)) return pl_new_ascii(pl_ascii(text) + start, stop - start);
    return PyUnicode_Substring(text, start, stop);
}

PyObject *pl_add_texts(PyObject *a, PyObject *b) {
    Py_ssize_t left = PyUnicode_GET_LENGTH(a), right = PyUnicode_GET_LENGTH(b);
    if (left == 0 || right == 0) return pl_retained(left == 0 ? b : a);
    if (!PyUnicode_IS_COMPACT_ASCII(a) || !PyUnicode_IS_COMPACT_ASCII(b)) return PyUnicode_Concat(a, b);
    PyObject *text = pl_blank_ascii(left + right);
    if (text == NULL) return NULL;
    pl_copy_bytes(pl_ascii(text), pl_ascii(a), left);
    pl_copy_bytes(pl_ascii(text) + left, pl_ascii(b), right);
    return text;
}

/* A long str grows where it is once the local has let go of it, which keeps a loop of additions linear. */
PyObject *pl_add_to_local(PlFrame *fr, int slot, PyObject *a, PyObject *b, binaryfunc add) {
    if (pl_is_text(a) && PyUnicode_GET_LENGTH(a) >= PL_POOLED_TEXTS && pl_is_text(b) && a != b && PL_SLOT(fr, slot) == a) {
        PL_SET_SLOT(fr, slot, NULL);
        pl_release(a);
        if (!pl_extend_ascii(&a, b)) PyUnicode_Append(&a, b);
        if (a == NULL) PL_SET_SLOT(fr, slot, pl_retained(pl_empty_text)); /* later reads rely on its being bound */
        return a;
    }
    PyObject *sum = add(a, b);
    pl_release(a);
    return sum;
}

int pl_texts_equal(PyObject *a, PyObject *b) {
    Py_ssize_t length = PyUnicode_GET_LENGTH(a);
    if (length != PyUnicode_GET_LENGTH(b)) return 0;
    if (PyUnicode_IS_COMPACT_ASCII(a) && PyUnicode_IS_COMPACT_ASCII(b)) return pl_same_bytes(pl_ascii(a), pl_ascii(b), length);
    size_t width = PyUnicode_KIND(a);
    return width == PyUnicode_KIND(b) && memcmp(PyUnicode_DATA(a), PyUnicode_DATA(b), length * width) == 0;
}

Py_ssize_t pl_find_byte(const Py_UCS1 *bytes, Py_UCS1 wanted, Py_ssize_t start, Py_ssize_t stop) {
    if (stop - start > 12) {
        const Py_UCS1 *found = memchr(bytes + start, wanted, stop - start);
        return found == NULL ? -1 : found - bytes;
    }
    for (Py_ssize_t i = start; i < stop; i++) {
        if (bytes[i] == wanted) return i;
    }
    return -1;
}

int pl_text_has_wide_char(PyObject *text, Py_UCS4 code) {
    Py_ssize_t length = PL_TEXT_SIZE(text);
    if (PyUnicode_KIND(text) != PyUnicode_2BYTE_KIND || length > 32) return PyUnicode_FindChar(text, code, 0, length, 1) >= 0;
    for (const Py_UCS2 *next = PyUnicode_2BYTE_DATA(text), *end = next + length; next < end; next++) {
        if (*next == code) return 1;
    }
    return 0;
}

int pl_text_contains(PyObject *text, PyObject *part) {
    if (PyUnicode_GET_LENGTH(part) != 1) return PyUnicode_Contains(text, part);
    if (!PyUnicode_IS_COMPACT_ASCII(text)) return pl_text_has_wide_char(text, PyUnicode_READ_CHAR(part, 0));
    return PyUnicode_IS_COMPACT_ASCII(part) && pl_find_byte(pl_ascii(text), pl_ascii(part)[0], 0, PyUnicode_GET_LENGTH(text)) >= 0;
}

/* Writes decimal digits backwards from `end`, at least `width` of them, and gives their start. */
static Py_UCS1 *write_digits(Py_UCS1 *end, uint64_t number, int width) {
#define TENS(first) first "0" first "1" first "2" first "3" first "4" first "5" first "6" first "7" first "8" first "9"
    static const char pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");
    Py_UCS1 *start = end - 2;
    for (; number >= 100; number /= 100, start -= 2) memcpy(start, pairs + number % 100 * 2, 2);
    memcpy(start, pairs + number * 2, 2);
    start += number < 10;
    while (end - start < width) *--start = '0';
    return start;
}

PyObject *pl_int_to_text(int64_t value) {
    Py_UCS1 buffer[24], *end = buffer + sizeof buffer;
    Py_UCS1 *start = write_digits(end, value < 0 ? -(uint64_t)value : (uint64_t)value, 1);
    if (value < 0) *--start = '-';
    return pl_new_ascii(start, end - start);
}

#define TEN_TO_19 10000000000000000000ULL

PyObject *pl_str_of_int(PyObject *number) {
    if (pl_int_is_short(number)) return pl_int_to_text(pl_short_value(number));
    PlHuge value;
    if (!pl_unbox_huge(number, &value)) return PyLong_Type.tp_repr(number);
    if (value == (int64_t)value) return pl_int_to_text((int64_t)value);
    unsigned __int128 magnitude = value < 0 ? -value : value;
    uint64_t high = (uint64_t)(magnitude / TEN_TO_19), low = (uint64_t)magnitude - high * TEN_TO_19;
    Py_UCS1 buffer[48], *end = buffer + sizeof buffer;
    Py_UCS1 *start = write_digits(end, low, high != 0 ? 19 : 1);
    if (high != 0) start = write_digits(start, high, 1);
    if (value < 0) *--start = '-';
    return pl_new_ascii(start, end - start);
}

/* The value of at most 19 characters, or UINT64_MAX unless all are digits. */
PL_FAST uint64_t read_digits(const Py_UCS1 *next, const Py_UCS1 *end) {
    uint64_t value = 0;
    for (; next < end; next++) {
        unsigned figure = *next - (unsigned)'0';
        if (figure > 9) return UINT64_MAX;
        value = value * 10 + figure;
    }
    return value;
}

PyObject *pl_text_to_int(PyObject *text) {
    if (!PyUnicode_IS_COMPACT_ASCII(text)) return PL_DECLINED;
    const Py_UCS1 *start = pl_ascii(text), *end = start + PyUnicode_GET_LENGTH(text);
    int negative = *start == '-';
    start += negative;
    if (start == end || end - start > 36) return PL_DECLINED;
    const Py_UCS1 *middle = end - start > 19 ? end - 19 : start;
    uint64_t high = read_digits(start, middle), low = read_digits(middle, end);
    if (high == UINT64_MAX || low == UINT64_MAX) {
        int is_wrong = start + strspn((const char *)start, "0123456789+-_ ") < end;
        return is_wrong ? pl_refuse_text("invalid literal for int() with base 10: ", text) : PL_DECLINED;
    }
    PlHuge value = (PlHuge)high * TEN_TO_19 + low;
    return pl_box_huge(negative ? -value : value);
}

/* At most 15 digits and a power of ten up to the 15th are both exact as floats, so their quotient is rounded rightly. */
PyObject *pl_text_to_float(PyObject *text) {
    if (!PyUnicode_IS_COMPACT_ASCII(text)) return PL_DECLINED;
    const Py_UCS1 *start = pl_ascii(text), *end = start + PyUnicode_GET_LENGTH(text);
    int negative = *start == '-', digits = 0, has_point = 0;
    double value = 0, scale = 1;
    const Py_UCS1 *next = start + negative;
    for (; next < end && digits < 15; next++) {
        if (*next == '.' && !has_point) {
            has_point = 1;
        } else if (*next >= '0' && *next <= '9') {
            value = value * 10 + (*next - '0');
            scale *= has_point ? 10 : 1;
            digits++;
        } else {
            break;
        }
    }
    if (next == end && digits > 0) return pl_box_float((negative ? -value : value) / scale);
    int is_wrong = next < end && strchr("0123456789+-._ eEiInN", *next) == NULL;
    return is_wrong ? pl_refuse_text("could not convert string to float: ", text) : PL_DECLINED;
}

PyObject *pl_format(PyObject *value, int conversion, PyObject *spec) {
    if (spec == NULL && PyUnicode_CheckExact(value) && (conversion == 0 || conversion == 's')) return pl_retained(value);
    if (spec == NULL && PyLong_CheckExact(value)) return pl_str_of_int(value);
    if (conversion == 0) return spec != NULL ? pl_format_with(value, spec) : PyObject_Format(value, NULL);
    PyObject *text = conversion == 's' ? PyObject_Str(value) : conversion == 'r' ? PyObject_Repr(value) : PyObject_ASCII(value);
    if (text == NULL || (spec == NULL && PyUnicode_CheckExact(text))) return text;
    PyObject *formatted = PyObject_Format(text, spec);
    pl_release(text);
    return formatted;
}

PyObject *pl_join(PyObject *separator, PyObject **pieces, Py_ssize_t count) {
    Py_ssize_t gap = PyUnicode_GET_LENGTH(separator), length = -gap;
    int all_ascii = count > 1 && PyUnicode_IS_COMPACT_ASCII(separator);
    for (Py_ssize_t i = 0; all_ascii && i < count; i++) {
        all_ascii = pl_is_ascii(pieces[i]) && !__builtin_add_overflow(length, gap + PyUnicode_GET_LENGTH(pieces[i]), &length);
    }
    if (!all_ascii || length < 2) return _PyUnicode_JoinArray(separator, pieces, count);
    PyObject *text = pl_blank_ascii(length);
    if (text == NULL) return NULL;
    Py_UCS1 *next = pl_ascii(text);
    for (Py_ssize_t i = 0; i < count; i++) {
        if (gap != 0 && i != 0) {
            pl_copy_bytes(next, pl_ascii(separator), gap);
            next += gap;
        }
        Py_ssize_t size = PyUnicode_GET_LENGTH(pieces[i]);
        pl_copy_bytes(next, pl_ascii(pieces[i]), size);
        next += size;
    }
    return text;
}

PyObject *pl_concat(PyObject **pieces, Py_ssize_t count) { return pl_join(pl_empty_text, pieces, count); }
