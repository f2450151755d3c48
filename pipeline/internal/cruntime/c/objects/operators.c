/* Arithmetic, comparisons and truth. Each tries the commonest exact types, then
   a compiled special method, and then leaves the rest to CPython. */
#include "numpy/vectors.h"
#include "objects/private.h"

#define OPERATOR_INDEX(name, NAME) OP_##NAME,
typedef enum { PL_ARITHMETIC(OPERATOR_INDEX) } Operator;

PlWideInt pl_wide_value(PyObject *number) {
    if (pl_int_size(number) == 2) return (PlWideInt){(int64_t)pl_int_digits(number)[1] << PyLong_SHIFT | pl_int_digits(number)[0], 1};
    PlHuge value;
    int fits = pl_unbox_huge(number, &value) && value == (int64_t)value;
    return (PlWideInt){fits ? (int64_t)value : 0, fits};
}

PyObject *pl_box_magnitude(PlUnsigned magnitude, int negative) {
    Py_ssize_t size = magnitude >> 3 * PyLong_SHIFT == 0 ? 3 : magnitude >> 4 * PyLong_SHIFT == 0 ? 4 : 5;
    PyObject *number = pl_blank_long_int(size);
    if (number == NULL) return NULL;
    for (Py_ssize_t i = 0; i < size; i++, magnitude >>= PyLong_SHIFT) pl_int_digits(number)[i] = (digit)magnitude & PyLong_MASK;
    pl_int_set_size(number, negative, size);
    return number;
}

PyObject *pl_box_huge(PlHuge value) {
    if (value == (int64_t)value) return pl_new_int((int64_t)value);
    return pl_box_magnitude(value < 0 ? -(PlUnsigned)value : (PlUnsigned)value, value < 0);
}

/* Division that rounds down, and whose remainder has the sign of the divisor. */
#define DIVIDE_DOWN(x, y, quotient, remainder)                \
    do {                                                      \
        quotient = (x) / (y);                                 \
        remainder = (x) - quotient * (y);                     \
        if (remainder != 0 && (remainder ^ (y)) < 0) {        \
            quotient--;                                       \
            remainder += (y);                                 \
        }                                                     \
    } while (0)

PL_APART static PyObject *power_of_ints(PlHuge base, PlHuge exponent) {
    if (exponent < 0 || exponent > 126) return PL_DECLINED;
    PlHuge result = 1;
    for (unsigned rest = (unsigned)exponent; rest != 0; rest >>= 1) {
        if (rest & 1 && __builtin_mul_overflow(result, base, &result)) return PL_DECLINED;
        if (rest > 1 && __builtin_mul_overflow(base, base, &base)) return PL_DECLINED;
    }
    return pl_box_huge(result);
}

PL_FAST PyObject *on_short_ints(Operator operator, int64_t x, int64_t y) {
    int32_t quotient, remainder;
    switch (operator) {
    case OP_ADD: return pl_box_int(x + y);
    case OP_SUB: return pl_box_int(x - y);
    case OP_MUL: return pl_box_int(x * y);
    case OP_AND: return pl_box_int(x & y);
    case OP_OR: return pl_box_int(x | y);
    case OP_XOR: return pl_box_int(x ^ y);
    case OP_TRUEDIV: return y == 0 ? PL_DECLINED : pl_box_float((double)x / (double)y);
    case OP_LSHIFT: return (uint64_t)y > 32 ? PL_DECLINED : pl_box_int(x * ((int64_t)1 << y));
    case OP_RSHIFT: return y < 0 ? PL_DECLINED : pl_box_int(x >> Py_MIN(y, 63));
    case OP_FLOORDIV:
    case OP_MOD:
        if (y == 0) return PL_DECLINED;
        DIVIDE_DOWN((int32_t)x, (int32_t)y, quotient, remainder);
        return pl_box_int(operator == OP_MOD ? remainder : quotient);
    default: return PL_DECLINED;
    }
}

static void divide_huge(PlHuge x, PlHuge y, PlHuge *quotient, PlHuge *remainder) {
    if (x >= 0 && y > 0 && (x | y) >> 64 == 0) {
        *quotient = (uint64_t)x / (uint64_t)y;
        *remainder = (uint64_t)x % (uint64_t)y;
    } else {
        DIVIDE_DOWN(x, y, (*quotient), (*remainder));
    }
}

PL_FAST PyObject *on_huge_ints(Operator operator, PlHuge x, PlHuge y) {
    PlHuge result, remainder;
    switch (operator) {
    case OP_ADD: return pl_box_huge(x + y);
    case OP_SUB: return pl_box_huge(x - y);
    case OP_MUL: return __builtin_mul_overflow(x, y, &result) ? PL_DECLINED : pl_box_huge(result);
    case OP_AND: return pl_box_huge(x & y);
    case OP_OR: return pl_box_huge(x | y);
    case OP_XOR: return pl_box_huge(x ^ y);
    case OP_POW: return power_of_ints(x, y);
    case OP_LSHIFT:
        return y < 0 || y > 120 || __builtin_mul_overflow(x, (PlHuge)1 << y, &result) ? PL_DECLINED : pl_box_huge(result);
    case OP_RSHIFT: return y < 0 ? PL_DECLINED : pl_box_huge(x >> Py_MIN(y, 127));
    case OP_FLOORDIV:
    case OP_MOD:
        if (y == 0) return PL_DECLINED;
        divide_huge(x, y, &result, &remainder);
        return pl_box_huge(operator == OP_MOD ? remainder : result);
    default: return PL_DECLINED;
    }
}

PyObject *pl_divmod_ints(PyObject *a, PyObject *b) {
    PlHuge x, y, quotient, remainder;
    if (!pl_unbox_huge(a, &x) || !pl_unbox_huge(b, &y) || y == 0) return PL_DECLINED;
    divide_huge(x, y, &quotient, &remainder);
    PyObject *pair[] = {pl_box_huge(quotient), pl_box_huge(remainder)};
    if (pair[0] != NULL && pair[1] != NULL) return pl_build_tuple(pair, 2);
    pl_xdrop(pair[0]);
    pl_xdrop(pair[1]);
    return NULL;
}

/* Reads a float, or an int that a float holds exactly. */
PL_FAST int as_double(PyObject *object, double *value) {
    if (PyFloat_CheckExact(object)) {
        *value = PyFloat_AS_DOUBLE(object);
        return 1;
    }
    if (!pl_is_short(object)) return 0;
    *value = (double)pl_short_value(object);
    return 1;
}

PL_FAST PyObject *on_floats(Operator operator, double x, double y) {
    switch (operator) {
    case OP_ADD: return pl_box_float(x + y);
    case OP_SUB: return pl_box_float(x - y);
    case OP_MUL: return pl_box_float(x * y);
    case OP_TRUEDIV: return y == 0 ? PL_DECLINED : pl_box_float(x / y);
    default: return PL_DECLINED;
    }
}

typedef struct {
    const char *symbol, *reflected;
    size_t slot, inplace_slot;
} OperatorFacts;

#define FACTS(symbol, name, slot) \
    {symbol, "__r" name "__", offsetof(PyNumberMethods, nb_##slot), offsetof(PyNumberMethods, nb_inplace_##slot)}

static const OperatorFacts operator_facts[] = {
    [OP_ADD] = FACTS("+", "add", add),
    [OP_SUB] = FACTS("-", "sub", subtract),
    [OP_MUL] = FACTS("*", "mul", multiply),
    [OP_MATMUL] = FACTS("@", "matmul", matrix_multiply),
    [OP_TRUEDIV] = FACTS("/", "truediv", true_divide),
    [OP_FLOORDIV] = FACTS("//", "floordiv", floor_divide),
    [OP_MOD] = FACTS("%", "mod", remainder),
    [OP_LSHIFT] = FACTS("<<", "lshift", lshift),
    [OP_RSHIFT] = FACTS(">>", "rshift", rshift),
    [OP_AND] = FACTS("&", "and", and),
    [OP_OR] = FACTS("|", "or", or),
    [OP_XOR] = FACTS("^", "xor", xor),
};

PL_FAST binaryfunc number_slot(PyTypeObject *type, size_t offset) {
    return type->tp_as_number == NULL ? NULL : *(binaryfunc *)((char *)type->tp_as_number + offset);
}

/* Gives the right operand its turn, after the method of the left one has returned NotImplemented. */
PL_RARE static PyObject *try_reflected(const OperatorFacts *facts, PyObject *a, PyObject *b) {
    binaryfunc slot = Py_TYPE(a) == Py_TYPE(b) ? NULL : number_slot(Py_TYPE(b), facts->slot);
    if (slot == NULL) return pl_retained(Py_NotImplemented);
    if (slot != number_slot(Py_TYPE(a), facts->slot)) return slot(a, b);
    PyObject *name = PyUnicode_InternFromString(facts->reflected);
    if (name == NULL) return NULL;
    PyObject *method = _PyType_Lookup(Py_TYPE(b), name);
    pl_release(name);
    if (method == NULL) return pl_retained(Py_NotImplemented);
    if ((method = pl_bind_descriptor(method, b, Py_TYPE(b))) == NULL) return NULL;
    PyObject *result = pl_call_with(method, a);
    pl_release(method);
    return result;
}

PL_FAST int is_sequence_like(PyTypeObject *type) {
    PySequenceMethods *methods = type->tp_as_sequence;
    return methods != NULL && (methods->sq_concat || methods->sq_repeat || methods->sq_inplace_concat || methods->sq_inplace_repeat);
}

/* Whether the right operand may have to be asked first. */
PL_FAST int is_strict_subtype(PyTypeObject *type, PyTypeObject *base) {
    return type != base && type->tp_flags & Py_TPFLAGS_HEAPTYPE && PyType_IsSubtype(type, base);
}

PL_APART static PyObject *on_instance(Operator operator, int in_place, PyObject *a, PyObject *b) {
    const OperatorFacts *facts = &operator_facts[operator];
    PyTypeObject *left = Py_TYPE(a), *right = Py_TYPE(b);
    PyObject *method = pl_compiled_special(left, pl_special_names[PL_SPECIAL_add + operator]);
    if (method == NULL || is_strict_subtype(right, left) || is_sequence_like(left)) return PL_DECLINED;
    if ((in_place && number_slot(left, facts->inplace_slot) != NULL) || (left != right && is_sequence_like(right))) return PL_DECLINED;
    PyObject *result = pl_call_compiled2(method, a, b);
    if (pl_likely(result != Py_NotImplemented)) return result;
    pl_release(result);
    if ((result = try_reflected(facts, a, b)) != Py_NotImplemented) return result;
    pl_release(result);
    return PyErr_Format(PyExc_TypeError, "unsupported operand type(s) for %s%s: '%.100s' and '%.100s'", facts->symbol,
                        in_place ? "=" : "", Py_TYPE(a)->tp_name, Py_TYPE(b)->tp_name);
}

/* Joins two lists or two tuples. Taking the result from a pool starts no collection, which could change a list. */
PL_APART static PyObject *add_sequences(PyObject *a, PyObject *b) {
    Py_ssize_t left = Py_SIZE(a), right = Py_SIZE(b), count = left + right;
    int is_list = PyList_CheckExact(a);
    if (left == 0 || right == 0 || (is_list && pl_pools.lists.top == NULL)) return Py_TYPE(a)->tp_as_sequence->sq_concat(a, b);
    PyObject *sum = is_list ? pl_blank_list(count) : pl_blank_tuple(count);
    if (sum == NULL) return NULL;
    pl_copy_retained(pl_sequence_items(sum), pl_sequence_items(a), left);
    pl_copy_retained(pl_sequence_items(sum) + left, pl_sequence_items(b), right);
    return sum;
}

PL_APART static PyObject *add_bytes(PyObject *a, PyObject *b) {
    if (Py_SIZE(a) == 0 || Py_SIZE(b) == 0) return pl_retained(Py_SIZE(a) == 0 ? b : a);
    PyObject *sum = PyBytes_FromStringAndSize(NULL, Py_SIZE(a) + Py_SIZE(b));
    if (sum == NULL) return NULL;
    pl_copy_bytes((Py_UCS1 *)PyBytes_AS_STRING(sum), (Py_UCS1 *)PyBytes_AS_STRING(a), Py_SIZE(a));
    pl_copy_bytes((Py_UCS1 *)PyBytes_AS_STRING(sum) + Py_SIZE(a), (Py_UCS1 *)PyBytes_AS_STRING(b), Py_SIZE(b));
    return sum;
}

/* [item] * count */
PL_APART static PyObject *repeat_item(PyObject *single, Py_ssize_t count) {
    if (count < 1 || count > PL_POOLED_ITEMS || pl_pools.lists.top == NULL) return PyList_Type.tp_as_sequence->sq_repeat(single, count);
    PyObject *list = pl_blank_list(count);
    for (Py_ssize_t i = 0; list != NULL && i < count; i++) PL_LIST_ITEMS(list)[i] = pl_retained(PL_LIST_ITEMS(single)[0]);
    return list;
}

PL_FAST PyObject *on_others(Operator operator, int how, PyObject *a, PyObject *b) {
    int in_place = how & PL_IN_PLACE;
    if (PyLong_CheckExact(a) && PyLong_CheckExact(b)) {
        PlHuge x, y;
        return pl_unbox_huge(a, &x) && pl_unbox_huge(b, &y) ? on_huge_ints(operator, x, y) : PL_DECLINED;
    }
    if (operator != OP_POW && Py_TYPE(a)->tp_flags & Py_TPFLAGS_HEAPTYPE) return on_instance(operator, in_place, a, b);
    if (operator == OP_ADD && PyBytes_CheckExact(a) && PyBytes_CheckExact(b)) return add_bytes(a, b);
    if (operator == OP_ADD && Py_TYPE(a) == Py_TYPE(b) && (PyTuple_CheckExact(a) || (PyList_CheckExact(a) && !in_place))) {
        return add_sequences(a, b);
    }
    if (operator == OP_MOD && pl_is_ascii(a)) return pl_percent(a, b);
    if (operator != OP_POW && operator != OP_MATMUL && PyFloat_CheckExact(a) && (PyFloat_CheckExact(b) || PyLong_CheckExact(b))) {
        binaryfunc slot = number_slot(&PyFloat_Type, operator_facts[operator].slot);
        if (slot != NULL) return slot(a, b);
    }
    if (operator == OP_MUL && !in_place && PyList_CheckExact(a) && Py_SIZE(a) == 1 && pl_is_short(b)) return repeat_item(a, pl_short_value(b));
    if (operator == OP_MUL && pl_is_text(a) && pl_is_short(b)) return PyUnicode_Type.tp_as_sequence->sq_repeat(a, pl_short_value(b));
    int is_basic = operator == OP_ADD || operator == OP_SUB || operator == OP_MUL || operator == OP_TRUEDIV;
    if (is_basic && (pl_is_ndarray(a) || pl_is_ndarray(b))) return pl_array_operator(operator_facts[operator].symbol[0], how, a, b);
    return PL_DECLINED;
}

PL_FAST PyObject *on_common_types(Operator operator, PyObject *a, PyObject *b) {
    double x, y;
    if (pl_is_short(a) && pl_is_short(b)) return on_short_ints(operator, pl_short_value(a), pl_short_value(b));
    if (as_double(a, &x) && as_double(b, &y)) return on_floats(operator, x, y);
    return operator == OP_ADD && pl_is_text(a) && pl_is_text(b) ? pl_add_texts(a, b) : PL_DECLINED;
}

static PyObject *power(PyObject *a, PyObject *b) { return PyNumber_Power(a, b, Py_None); }
static PyObject *power_in_place(PyObject *a, PyObject *b) { return PyNumber_InPlacePower(a, b, Py_None); }

/* The common types come first and apart, so that they pay for no saved registers. */
#define DEFINE_ARITHMETIC(name, NAME, general, general_in_place)                           \
    PL_APART static PyObject *name##_others(PyObject *a, PyObject *b, int how) {           \
        PyObject *result = on_others(OP_##NAME, how, a, b);                                \
        if (result != PL_DECLINED) return result;                                          \
        return how & PL_IN_PLACE ? general_in_place(a, b) : general(a, b);                 \
    }                                                                                      \
    PyObject *pl_##name(PyObject *a, PyObject *b) {                                        \
        PyObject *result = on_common_types(OP_##NAME, a, b);                               \
        return result != PL_DECLINED ? result : name##_others(a, b, 0);                    \
    }                                                                                      \
    PyObject *pl_inplace_##name(PyObject *a, PyObject *b) {                                \
        PyObject *result = on_common_types(OP_##NAME, a, b);                               \
        return result != PL_DECLINED ? result : name##_others(a, b, PL_IN_PLACE);          \
    }

DEFINE_ARITHMETIC(add, ADD, PyNumber_Add, PyNumber_InPlaceAdd)
DEFINE_ARITHMETIC(sub, SUB, PyNumber_Subtract, PyNumber_InPlaceSubtract)
DEFINE_ARITHMETIC(mul, MUL, PyNumber_Multiply, PyNumber_InPlaceMultiply)
DEFINE_ARITHMETIC(matmul, MATMUL, PyNumber_MatrixMultiply, PyNumber_InPlaceMatrixMultiply)
DEFINE_ARITHMETIC(truediv, TRUEDIV, PyNumber_TrueDivide, PyNumber_InPlaceTrueDivide)
DEFINE_ARITHMETIC(floordiv, FLOORDIV, PyNumber_FloorDivide, PyNumber_InPlaceFloorDivide)
DEFINE_ARITHMETIC(mod, MOD, PyNumber_Remainder, PyNumber_InPlaceRemainder)
DEFINE_ARITHMETIC(pow, POW, power, power_in_place)
DEFINE_ARITHMETIC(lshift, LSHIFT, PyNumber_Lshift, PyNumber_InPlaceLshift)
DEFINE_ARITHMETIC(rshift, RSHIFT, PyNumber_Rshift, PyNumber_InPlaceRshift)
DEFINE_ARITHMETIC(and, AND, PyNumber_And, PyNumber_InPlaceAnd)
DEFINE_ARITHMETIC(or, OR, PyNumber_Or, PyNumber_InPlaceOr)
DEFINE_ARITHMETIC(xor, XOR, PyNumber_Xor, PyNumber_InPlaceXor)

#define DEFINE_ON_TEMPORARY(name, NAME)                                        \
    PyObject *pl_##name##_temporary(PyObject *a, PyObject *b, int which) {     \
        PyObject *result = on_common_types(OP_##NAME, a, b);                   \
        return result != PL_DECLINED ? result : name##_others(a, b, which);    \
    }
PL_BASIC_ARITHMETIC(DEFINE_ON_TEMPORARY)

PyObject *pl_step(PyObject *a, PyObject *b, int64_t change, binaryfunc general) {
    return pl_likely(pl_is_short(a)) ? pl_box_int(pl_short_value(a) + change) : general(a, b);
}

PyObject *pl_neg(PyObject *operand) {
    if (pl_is_short(operand)) return pl_box_int(-pl_short_value(operand));
    if (PyFloat_CheckExact(operand)) return pl_box_float(-PyFloat_AS_DOUBLE(operand));
    PyObject *method = pl_compiled_special(Py_TYPE(operand), PL_SPECIAL(neg));
    return method != NULL ? pl_call_compiled1(method, operand) : PyNumber_Negative(operand);
}

PyObject *pl_pos(PyObject *operand) { return PyNumber_Positive(operand); }

PyObject *pl_invert(PyObject *operand) {
    return pl_is_short(operand) ? pl_box_int(~pl_short_value(operand)) : PyNumber_Invert(operand);
}

/* The rest of a comparison, after the method of the left operand has returned NotImplemented. */
PL_RARE static PyObject *compare_reflected(PyObject *a, PyObject *b, int operator) {
    static const int swapped[] = {Py_GT, Py_GE, Py_EQ, Py_NE, Py_LT, Py_LE};
    static const char *const symbols[] = {"<", "<=", "==", "!=", ">", ">="};
    richcmpfunc compare = Py_TYPE(b)->tp_richcompare;
    if (compare != NULL) {
        PyObject *result = compare(b, a, swapped[operator]);
        if (result != Py_NotImplemented) return result;
        pl_release(result);
    }
    if (operator == Py_EQ || operator == Py_NE) return pl_new_bool((a == b) == (operator == Py_EQ));
    return PyErr_Format(PyExc_TypeError, "'%s' not supported between instances of '%.100s' and '%.100s'", symbols[operator],
                        Py_TYPE(a)->tp_name, Py_TYPE(b)->tp_name);
}

PL_APART static PyObject *compare_others(PyObject *a, PyObject *b, int operator) {
    if (operator == Py_EQ || operator == Py_NE) {
        int equal = pl_peek_equal(a, b);
        if (equal >= 0) return pl_new_bool(equal == (operator == Py_EQ));
    }
    if (PyTuple_CheckExact(a) && PyTuple_CheckExact(b)) {
        int order = pl_plain_order(a, b);
        if (order == PL_UNORDERED) return PyObject_RichCompare(a, b, operator);
        Py_RETURN_RICHCOMPARE(order, 0, operator);
    }
    if (PyLong_CheckExact(a) && PyLong_CheckExact(b)) return PyLong_Type.tp_richcompare(a, b, operator);
    if (pl_is_text(a) && pl_is_text(b)) return PyUnicode_RichCompare(a, b, operator);
    PyObject *method = pl_compiled_special(Py_TYPE(a), pl_special_names[PL_SPECIAL_lt + operator]);
    if (method == NULL || is_strict_subtype(Py_TYPE(b), Py_TYPE(a))) return PyObject_RichCompare(a, b, operator);
    PyObject *result = pl_call_compiled2(method, a, b);
    if (pl_likely(result != Py_NotImplemented)) return result;
    pl_release(result);
    return compare_reflected(a, b, operator);
}

PL_APART static int test_others(PyObject *a, PyObject *b, int operator) {
    int equal = operator == Py_EQ || operator == Py_NE ? pl_peek_equal(a, b) : -1;
    return equal >= 0 ? equal == (operator == Py_EQ) : pl_truth_of_result(compare_others(a, b, operator));
}

#define DEFINE_COMPARISON(name, NAME, operator)                                                           \
    PL_FAST int name##_common(PyObject *a, PyObject *b) {                                                 \
        double x, y;                                                                                      \
        if (pl_is_short(a) && pl_is_short(b)) return pl_short_value(a) operator pl_short_value(b);        \
        if (pl_is_ascii(a) && pl_is_ascii(b)) {                                                           \
            int first = pl_ascii(a)[0], second = pl_ascii(b)[0];                                          \
            if (first != second || a == b) return first operator second;                                  \
            if (Py_##NAME == Py_EQ || Py_##NAME == Py_NE) return pl_same_text(a, b) == (Py_##NAME == Py_EQ); \
        }                                                                                                 \
        return as_double(a, &x) && as_double(b, &y) ? x operator y : -1;                                  \
    }                                                                                                     \
    PyObject *pl_##name(PyObject *a, PyObject *b) {                                                       \
        int truth = name##_common(a, b);                                                                  \
        return truth >= 0 ? pl_new_bool(truth) : compare_others(a, b, Py_##NAME);                         \
    }                                                                                                     \
    int pl_test_##name(PyObject *a, PyObject *b) {                                                        \
        int truth = name##_common(a, b);                                                                  \
        return truth >= 0 ? truth : test_others(a, b, Py_##NAME);                                         \
    }
PL_COMPARISONS(DEFINE_COMPARISON)

int pl_peek_equality(PyObject *a, PyObject *b) {
    int equal = eq_common(a, b);
    return equal >= 0 ? equal : pl_peek_equal(a, b);
}

PL_APART static int truth_of_others(PyObject *object) {
    PyObject *method = pl_compiled_special(Py_TYPE(object), PL_SPECIAL(bool));
    if (method == NULL) return PyObject_IsTrue(object);
    PyObject *result = pl_call_compiled1(method, object);
    if (result == NULL) return -1;
    int truth = PyBool_Check(result) ? result == Py_True : -1;
#if PY_MINOR_VERSION >= 15
    if (truth < 0) PyErr_Format(PyExc_TypeError, "%T.__bool__() must return a bool, not %T", object, result);
#else
    if (truth < 0) PyErr_Format(PyExc_TypeError, "__bool__ should return bool, returned %s", Py_TYPE(result)->tp_name);
#endif
    pl_release(result);
    return truth;
}

/* The truth of an object whose type needs no code for that, or -1. */
PL_FAST int plain_truth(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    if (object == Py_None || type == &PyBool_Type) return object == Py_True;
    if (pl_is_text(object)) return PyUnicode_GET_LENGTH(object) != 0;
    if (type == &PyList_Type || type == &PyTuple_Type || type == &PyBytes_Type) return Py_SIZE(object) != 0;
    if (type == &PyLong_Type) return pl_int_size(object) != 0;
    if (type == &PyDict_Type) return PyDict_GET_SIZE(object) != 0;
    if (type->tp_as_number != NULL && type->tp_as_number->nb_bool != NULL) return -1;
    lenfunc length = type->tp_as_mapping != NULL ? type->tp_as_mapping->mp_length : NULL;
    if (length == NULL && (type->tp_as_sequence == NULL || type->tp_as_sequence->sq_length == NULL)) return 1;
    return PyTuple_Check(object) && length == PyTuple_Type.tp_as_mapping->mp_length ? Py_SIZE(object) != 0 : -1;
}

PL_APART static int truth_by_length(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    if (type->tp_as_mapping == NULL || type->tp_as_sequence == NULL || pl_compiled_special(type, PL_SPECIAL(len)) == NULL) return PyObject_IsTrue(object);
    Py_ssize_t length = pl_length(object);
    return length < 0 ? -1 : length > 0;
}

int pl_peek_truth(PyObject *object) { return plain_truth(object); }

int pl_truth(PyObject *object) {
    int truth = plain_truth(object);
    if (pl_likely(truth >= 0)) return truth;
    PyNumberMethods *number = Py_TYPE(object)->tp_as_number;
    return number != NULL && number->nb_bool != NULL ? truth_of_others(object) : truth_by_length(object);
}
