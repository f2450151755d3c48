/* Shortcuts for struct.pack and struct.unpack with a byte order and a few integers; see PlShortcut. */
#include "objects/private.h"

#define MOST_FIELDS 8

typedef struct {
    int count, size, is_big_endian;
    struct {
        int size, is_signed;
    } fields[MOST_FIELDS];
} Format;

/* Gives 0 for any other format. */
PL_FAST int read_format(PyObject *text, Format *format) {
    if (!pl_is_ascii(text) || PL_TEXT_SIZE(text) < 2 || PL_TEXT_SIZE(text) > 1 + MOST_FIELDS) return 0;
    const Py_UCS1 *codes = pl_ascii(text);
    format->count = (int)PL_TEXT_SIZE(text) - 1, format->size = 0, format->is_big_endian = codes[0] != '<';
    for (int i = 0; i < format->count; i++) {
        int letter = codes[1 + i] | 0x20, size = letter == 'b' ? 1 : letter == 'h' ? 2 : letter == 'i' || letter == 'l' ? 4 : letter == 'q' ? 8 : 0;
        if (size == 0) return 0;
        format->fields[i].size = size, format->fields[i].is_signed = codes[1 + i] == letter;
        format->size += size;
    }
    return codes[0] == '<' || codes[0] == '>' || codes[0] == '!';
}

/* The number that the low bytes of a word stand for in a field. */
PL_FAST int64_t narrowed(uint64_t bits, int size, int is_signed) {
    int spare = 64 - 8 * size;
    return is_signed ? (int64_t)(bits << spare) >> spare : (int64_t)(bits << spare >> spare);
}

static PyObject *struct_pack(PyObject *Py_UNUSED(module), PyObject **args, Py_ssize_t count) {
    Format format;
    if (count < 2 || !read_format(args[0], &format) || format.count != count - 1) return PL_DECLINED;
    char bytes[8 * MOST_FIELDS], *next = bytes;
    for (int i = 0; i < format.count; i++) {
        int64_t number;
        int size = format.fields[i].size, is_signed = format.fields[i].is_signed;
        if (!pl_unbox_int(args[1 + i], &number) || narrowed(number, size, is_signed) != number || (number < 0 && !is_signed)) return PL_DECLINED;
        for (int k = 0; k < size; k++) *next++ = (char)(number >> 8 * (format.is_big_endian ? size - 1 - k : k));
    }
    return PyBytes_FromStringAndSize(bytes, format.size);
}

static PyObject *struct_unpack(PyObject *Py_UNUSED(module), PyObject **args, Py_ssize_t count) {
    Format format;
    if (count != 2 || !read_format(args[0], &format) || !PyBytes_CheckExact(args[1]) || Py_SIZE(args[1]) != format.size) return PL_DECLINED;
    const uint8_t *next = (const uint8_t *)PyBytes_AS_STRING(args[1]);
    PyObject *numbers[MOST_FIELDS];
    for (int i = 0; i < format.count; i++) {
        uint64_t bits = 0;
        int size = format.fields[i].size;
        for (int k = 0; k < size; k++) bits |= (uint64_t)*next++ << 8 * (format.is_big_endian ? size - 1 - k : k);
        numbers[i] = format.fields[i].is_signed || size < 8 ? pl_box_int(narrowed(bits, size, format.fields[i].is_signed)) : PyLong_FromUnsignedLongLong(bits);
        if (numbers[i] != NULL) continue;
        while (i > 0) pl_drop(numbers[--i]);
        return NULL;
    }
    return pl_build_tuple(numbers, format.count);
}

const PlNamedShortcut pl_struct_shortcuts[] = {{"pack", struct_pack}, {"unpack", struct_unpack}, {NULL, NULL}};
