/* Shortcuts for the methods of list, dict, set, str and bytes; see PlShortcut. `self` may be of a subclass. */
#include "objects/private.h"

#define SHORTCUT(name) static PyObject *name(PyObject *self, PyObject **args, Py_ssize_t count)

PL_FAST PyObject *none_of_status(int status) { return status < 0 ? NULL : pl_retained(Py_None); }

SHORTCUT(list_append) { return count == 1 ? none_of_status(pl_list_append(self, pl_retained(args[0]))) : PL_DECLINED; }

/* CPython gives memory back when a list falls below half of it, which is not worth it for a small one. */
PyObject *pl_list_pop(PyObject *self, PyObject **args, Py_ssize_t count) {
    PyListObject *list = (PyListObject *)self;
    Py_ssize_t last = Py_SIZE(self) - 1;
    if (last < 0 || (last < list->allocated / 2 && list->allocated > 8)) return PL_DECLINED;
    int64_t index = last;
    if (count > 1 || (count == 1 && !(pl_is_short(args[0]) && pl_index(pl_short_value(args[0]), last + 1, &index)))) return PL_DECLINED;
    PyObject *item = list->ob_item[index];
    if (index < last) memmove(list->ob_item + index, list->ob_item + index + 1, (last - index) * sizeof item);
    Py_SET_SIZE(list, last);
    return item;
}

int pl_list_insert(PyObject *list, Py_ssize_t index, PyObject *item) {
    Py_ssize_t size = Py_SIZE(list);
    if (pl_list_append(list, pl_retained(item)) < 0) return -1;
    memmove(PL_LIST_ITEMS(list) + index + 1, PL_LIST_ITEMS(list) + index, (size - index) * sizeof(PyObject *));
    PL_LIST_ITEMS(list)[index] = item;
    return 0;
}

SHORTCUT(list_insert) {
    Py_ssize_t index;
    if (count != 2 || args[0] == Py_None || !pl_clip_bound(args[0], 0, Py_SIZE(self), &index)) return PL_DECLINED;
    return none_of_status(pl_list_insert(self, index, args[1]));
}

static PyObject *list_copy(PyObject *self, PyObject **Py_UNUSED(args), Py_ssize_t count) {
    return count == 0 && PyList_CheckExact(self) ? pl_copy_to_list(self, 0, Py_SIZE(self)) : PL_DECLINED;
}

const PlNamedShortcut pl_list_shortcuts[] = {{"copy", list_copy}, {"append", list_append}, {"insert", list_insert}, {"pop", pl_list_pop}, {NULL, NULL}};

SHORTCUT(dict_get) {
    PyObject **place = count == 1 || count == 2 ? pl_dict_find(self, args[0]) : PL_UNSURE;
    if (place == PL_UNSURE) return PL_DECLINED;
    return pl_retained(place != NULL ? *place : count == 2 ? args[1] : Py_None);
}

SHORTCUT(dict_setdefault) {
    PyObject **place = count == 2 ? pl_dict_find(self, args[0]) : PL_UNSURE;
    if (place != NULL) return place == PL_UNSURE ? PL_DECLINED : pl_retained(*place);
    return pl_dict_store(self, args[0], pl_retained(args[1])) < 0 ? NULL : pl_retained(args[1]);
}

SHORTCUT(dict_contains) {
    PyObject **place = count == 1 ? pl_dict_find(self, args[0]) : PL_UNSURE;
    return place == PL_UNSURE ? PL_DECLINED : pl_new_bool(place != NULL);
}

const PlNamedShortcut pl_dict_shortcuts[] = {
    {"get", dict_get}, {"setdefault", dict_setdefault}, {"__contains__", dict_contains}, {NULL, NULL},
};

SHORTCUT(set_contains) {
    int found = count == 1 ? pl_set_peek(self, args[0]) : -1;
    return found < 0 ? PL_DECLINED : pl_new_bool(found);
}

SHORTCUT(set_add) { return count == 1 ? none_of_status(pl_set_add(self, args[0])) : PL_DECLINED; }

const PlNamedShortcut pl_set_shortcuts[] = {{"__contains__", set_contains}, {"add", set_add}, {NULL, NULL}};

/* The contents of an exact ASCII str or of exact bytes. */
typedef struct {
    const Py_UCS1 *bytes;
    Py_ssize_t size;
} Span;

PL_FAST int span_of(PyObject *object, int is_text, Span *span) {
    if (is_text ? !pl_is_ascii(object) : !PyBytes_CheckExact(object)) return 0;
    *span = is_text ? (Span){pl_ascii(object), PyUnicode_GET_LENGTH(object)} : (Span){(Py_UCS1 *)PyBytes_AS_STRING(object), Py_SIZE(object)};
    return 1;
}

/* Reads the optional bounds that follow the first argument of a search. They suit a part that is not empty. */
PL_FAST int search_bounds(PyObject **args, Py_ssize_t count, Py_ssize_t size, Py_ssize_t *start, Py_ssize_t *stop) {
    if (count < 1 || count > 3) return 0;
    return pl_clip_bounds(count > 1 ? args[1] : Py_None, count > 2 ? args[2] : Py_None, size, start, stop);
}

PL_FAST PyObject *has_affix(PyObject *self, PyObject **args, Py_ssize_t count, int is_text, int at_end) {
    Span whole, part;
    Py_ssize_t start, stop;
    if (!span_of(self, is_text, &whole) || !search_bounds(args, count, whole.size, &start, &stop)) return PL_DECLINED;
    int several = PyTuple_CheckExact(args[0]);
    PyObject **parts = several ? ((PyTupleObject *)args[0])->ob_item : args;
    for (Py_ssize_t i = 0; i < (several ? Py_SIZE(args[0]) : 1); i++) {
        if (!span_of(parts[i], is_text, &part) || part.size == 0) return PL_DECLINED;
        if (part.size > stop - start) continue;
        if (pl_same_bytes(whole.bytes + (at_end ? stop - part.size : start), part.bytes, part.size)) return pl_new_bool(1);
    }
    return pl_new_bool(0);
}

PL_APART static PyObject *str_has_prefix(PyObject *self, PyObject **args, Py_ssize_t count) { return has_affix(self, args, count, 1, 0); }

/* A parser tries prefix after prefix at one place, and the first character decides most. */
PyObject *pl_str_startswith(PyObject *self, PyObject **args, Py_ssize_t count) {
    if ((count == 1 || (count == 2 && pl_is_short(args[1]))) && pl_is_ascii(self) && pl_is_ascii(args[0]) && PL_TEXT_SIZE(args[0]) > 0) {
        size_t start = count == 2 ? pl_short_value(args[1]) : 0;
        int is_inside = start < (size_t)PL_TEXT_SIZE(self), has_first = is_inside && pl_ascii(self)[start] == pl_ascii(args[0])[0];
        if (is_inside && (!has_first || PL_TEXT_SIZE(args[0]) == 1)) return pl_new_bool(has_first);
    }
    return str_has_prefix(self, args, count);
}

SHORTCUT(str_endswith) { return has_affix(self, args, count, 1, 1); }
SHORTCUT(bytes_startswith) { return has_affix(self, args, count, 0, 0); }
SHORTCUT(bytes_endswith) { return has_affix(self, args, count, 0, 1); }

enum { SEARCH_DECLINED = -3, SEARCH_FAILED = -2 };

/* The index of a part, -1 if it is absent, or one of the above. */
PL_FAST Py_ssize_t search_text(PyObject *self, PyObject **args, Py_ssize_t count, int direction) {
    Py_ssize_t start, stop;
    if (!pl_is_text(self) || !search_bounds(args, count, PyUnicode_GET_LENGTH(self), &start, &stop)) return SEARCH_DECLINED;
    PyObject *part = args[0];
    if (!pl_is_text(part) || PyUnicode_GET_LENGTH(part) == 0) return SEARCH_DECLINED;
    if (direction > 0 && PyUnicode_GET_LENGTH(part) == 1 && PyUnicode_IS_COMPACT_ASCII(self) && PyUnicode_IS_COMPACT_ASCII(part)) {
        return pl_find_byte(pl_ascii(self), pl_ascii(part)[0], start, stop);
    }
    return PyUnicode_Find(self, part, start, stop, direction);
}

PL_FAST PyObject *found_index(Py_ssize_t index) {
    return index == SEARCH_DECLINED ? PL_DECLINED : index == SEARCH_FAILED ? NULL : pl_box_int(index);
}

SHORTCUT(str_find) { return found_index(search_text(self, args, count, 1)); }
SHORTCUT(str_rfind) { return found_index(search_text(self, args, count, -1)); }

PL_FAST PyObject *required_index(Py_ssize_t index) { return index == -1 ? PL_DECLINED : found_index(index); }

SHORTCUT(str_index) { return required_index(search_text(self, args, count, 1)); }
SHORTCUT(str_rindex) { return required_index(search_text(self, args, count, -1)); }

/* Escaping a short text mostly finds nothing to replace. */
SHORTCUT(str_replace) {
    Span whole, part;
    if (count != 2 || !span_of(self, 1, &whole) || !span_of(args[0], 1, &part) || !pl_is_text(args[1])) return PL_DECLINED;
    return part.size > 0 && whole.size <= 256 && pl_find_byte(whole.bytes, part.bytes[0], 0, whole.size) < 0 ? pl_retained(self) : PL_DECLINED;
}

SHORTCUT(bytes_find) {
    Span whole, part;
    Py_ssize_t start, stop;
    if (!span_of(self, 0, &whole) || !search_bounds(args, count, whole.size, &start, &stop)) return PL_DECLINED;
    if (!span_of(args[0], 0, &part) || part.size != 1) return PL_DECLINED;
    return pl_box_int(pl_find_byte(whole.bytes, part.bytes[0], start, stop));
}

SHORTCUT(str_count) {
    Span whole, part;
    Py_ssize_t start, stop, total = 0;
    if (!span_of(self, 1, &whole) || !search_bounds(args, count, whole.size, &start, &stop)) return PL_DECLINED;
    if (!span_of(args[0], 1, &part) || part.size != 1 || stop - start > 128) return PL_DECLINED;
    for (uint64_t word, ones = UINT64_MAX / 255, lows = ones * 127; start + 8 <= stop; start += 8) {
        /* This leaves a 1 in each byte that matches, and the product adds those up. */
        memcpy(&word, whole.bytes + start, sizeof word);
        word ^= ones * part.bytes[0];
        total += (~(word + lows) >> 7 & ones) * ones >> 56;
    }
    for (; start < stop; start++) total += whole.bytes[start] == part.bytes[0];
    return pl_box_int(total);
}

SHORTCUT(str_join) {
    PyObject **pieces = count == 1 && pl_is_text(self) ? pl_sequence_items(args[0]) : NULL;
    return pieces == NULL ? PL_DECLINED : pl_join(self, pieces, Py_SIZE(args[0]));
}

/* A str counts the four separator controls as space too. */
PL_FAST int is_space(Py_UCS1 c) { return c == ' ' || (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= 0x1f); }
PL_FAST int is_digit(Py_UCS1 c) { return (Py_UCS1)(c - '0') < 10; }
PL_FAST int is_lower(Py_UCS1 c) { return (Py_UCS1)(c - 'a') < 26; }
PL_FAST int is_upper(Py_UCS1 c) { return (Py_UCS1)(c - 'A') < 26; }
PL_FAST int is_alpha(Py_UCS1 c) { return is_lower(c | 0x20); }
PL_FAST int is_alnum(Py_UCS1 c) { return is_alpha(c) || is_digit(c); }

PL_FAST int is_stripped(Py_UCS1 c, Span chosen) {
    if (chosen.bytes == NULL) return is_space(c);
    return chosen.size == 1 ? c == chosen.bytes[0] : pl_find_byte(chosen.bytes, c, 0, chosen.size) >= 0;
}

PL_FAST PyObject *strip(PyObject *self, PyObject **args, Py_ssize_t count, int left, int right) {
    Span whole, chosen = {NULL, 0};
    if (!span_of(self, 1, &whole) || count > 1 || (count == 1 && !span_of(args[0], 1, &chosen))) return PL_DECLINED;
    Py_ssize_t start = 0, stop = whole.size;
    while (left && start < stop && is_stripped(whole.bytes[start], chosen)) start++;
    while (right && start < stop && is_stripped(whole.bytes[stop - 1], chosen)) stop--;
    return pl_substring(self, start, stop);
}

SHORTCUT(str_strip) { return strip(self, args, count, 1, 1); }
SHORTCUT(str_lstrip) { return strip(self, args, count, 1, 0); }
SHORTCUT(str_rstrip) { return strip(self, args, count, 0, 1); }

static int append_part(PyObject *list, PyObject *text, Py_ssize_t start, Py_ssize_t stop) {
    PyObject *part = pl_substring(text, start, stop);
    return part == NULL ? -1 : pl_list_append(list, part);
}

/* Splits at runs of space, or at every one of a character. */
SHORTCUT(str_split) {
    Span whole, separator = {NULL, 0};
    if (!span_of(self, 1, &whole) || count > 1 || (count == 1 && (!span_of(args[0], 1, &separator) || separator.size != 1))) return PL_DECLINED;
    PyObject *parts = pl_build_list(NULL, 0);
    for (Py_ssize_t start = 0, stop; parts != NULL && start <= whole.size; start = stop + 1) {
        if (count == 1) {
            if ((stop = pl_find_byte(whole.bytes, separator.bytes[0], start, whole.size)) < 0) stop = whole.size;
        } else {
            for (stop = start; stop < whole.size && !is_space(whole.bytes[stop]);) stop++;
        }
        if ((count == 1 || stop > start) && append_part(parts, self, start, stop) < 0) Py_CLEAR(parts);
    }
    return parts;
}

PL_FAST PyObject *swap_case_where(PyObject *self, Py_ssize_t count, int (*chosen)(Py_UCS1)) {
    Span whole;
    if (count != 0 || !span_of(self, 1, &whole) || whole.size == 0 || whole.size >= PL_POOLED_TEXTS) return PL_DECLINED;
    if (whole.size == 1) return pl_char(whole.bytes[0] ^ (chosen(whole.bytes[0]) ? 0x20 : 0));
    PyObject *text = pl_blank_ascii(whole.size);
    for (Py_ssize_t i = 0; text != NULL && i < whole.size; i++) pl_ascii(text)[i] = whole.bytes[i] ^ (chosen(whole.bytes[i]) ? 0x20 : 0);
    return text;
}

PL_FAST PyObject *consists_of(PyObject *self, Py_ssize_t count, int (*chosen)(Py_UCS1)) {
    Span whole;
    if (count != 0 || !span_of(self, 1, &whole)) return PL_DECLINED;
    Py_ssize_t i = 0;
    while (i < whole.size && chosen(whole.bytes[i])) i++;
    return pl_new_bool(i != 0 && i == whole.size);
}

#define WITHOUT_ARGUMENTS(name, work, chosen) \
    static PyObject *name(PyObject *self, PyObject **Py_UNUSED(args), Py_ssize_t count) { return work(self, count, chosen); }

WITHOUT_ARGUMENTS(str_lower, swap_case_where, is_upper)
WITHOUT_ARGUMENTS(str_upper, swap_case_where, is_lower)
WITHOUT_ARGUMENTS(str_isalpha, consists_of, is_alpha)
WITHOUT_ARGUMENTS(str_isalnum, consists_of, is_alnum)
WITHOUT_ARGUMENTS(str_isdigit, consists_of, is_digit)
WITHOUT_ARGUMENTS(str_isspace, consists_of, is_space)

SHORTCUT(str_capitalize) {
    PyObject *text = pl_is_ascii(self) && PL_TEXT_SIZE(self) > 1 ? str_lower(self, args, count) : PL_DECLINED;
    if (text != NULL && text != PL_DECLINED && is_lower(pl_ascii(text)[0])) pl_ascii(text)[0] ^= 0x20;
    return text;
}

#define NAMED(type, name) {#name, type##_##name}

const PlNamedShortcut pl_str_shortcuts[] = {
    {"startswith", pl_str_startswith},
    NAMED(str, endswith), NAMED(str, find),    NAMED(str, rfind),   NAMED(str, index), NAMED(str, count),
    NAMED(str, join),       NAMED(str, strip),    NAMED(str, lstrip),  NAMED(str, rstrip),  NAMED(str, lower), NAMED(str, upper),
    NAMED(str, isalpha),    NAMED(str, isalnum),  NAMED(str, isdigit), NAMED(str, isspace), NAMED(str, split), {"format", pl_str_format},
    NAMED(str, rindex),     NAMED(str, replace),  NAMED(str, capitalize),
    {NULL, NULL},
};

const PlNamedShortcut pl_bytes_shortcuts[] = {NAMED(bytes, startswith), NAMED(bytes, endswith), NAMED(bytes, find), {NULL, NULL}};
