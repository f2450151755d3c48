/* The primitives of general code that are only another name for something, or an
   attempt to do without a call. Package cgen says how a primitive's row becomes a call. */

#define pl_not(a) (!(a))
#define pl_is_builtin(object, original) ((object) == (original))
#define pl_box_bool pl_bool
#define pl_load pl_bound
#define pl_delete_attr(owner, name) PyObject_SetAttr(owner, name, NULL)
#define pl_build_slice PySlice_New
#define pl_list_to_tuple PyList_AsTuple
#define pl_is_sequence(subject) pl_has_flag(subject, Py_TPFLAGS_SEQUENCE)
#define pl_is_mapping(subject) pl_has_flag(subject, Py_TPFLAGS_MAPPING)
#define pl_tuple_item(tuple, index) Py_NewRef(PyTuple_GET_ITEM(tuple, index))

#define pl_truth_quick(object, truth) ((*(truth) = (object) == Py_True) || (object) == Py_False || (object) == Py_None)
#define pl_load_global_quick(fr, name, cache, value) pl_quick_global(fr, cache, value)
#define pl_load_global_builtin_quick(fr, name, cache, value) pl_quick_builtin(fr, cache, value)
#define pl_get_attr_quick(owner, name, cache, value) pl_quick_attr(owner, cache, PL_IN_VALUES, value)
#define pl_get_attr_slot_quick(owner, name, cache, value) pl_quick_attr(owner, cache, PL_IN_SLOT, value)
#define pl_get_item_at_quick(container, key, index, item) pl_quick_item(container, index, item)

/* Loading a method gives a null callee if the owner is exactly of the builtin type that the name suggests. */
#define PL_LOAD_UNLESS(type, owner, callee, self) (*(callee) = NULL, *(self) = (owner), Py_IS_TYPE(owner, &type))
#define pl_load_method_unless_dict_quick(owner, name, cache, callee, self) PL_LOAD_UNLESS(PyDict_Type, owner, callee, self)
#define pl_load_method_unless_list_quick(owner, name, cache, callee, self) PL_LOAD_UNLESS(PyList_Type, owner, callee, self)
#define pl_load_method_unless_set_quick(owner, name, cache, callee, self) PL_LOAD_UNLESS(PySet_Type, owner, callee, self)
#define pl_load_method_unless_str_quick(owner, name, cache, callee, self) PL_LOAD_UNLESS(PyUnicode_Type, owner, callee, self)

/* These take a constant `b`, and its value `n` if it is an int of one digit. */
#define pl_add_short(a, b, n) pl_step(a, b, n, pl_add)
#define pl_inplace_add_short(a, b, n) pl_step(a, b, n, pl_inplace_add)
#define pl_sub_short(a, b, n) pl_step(a, b, -(n), pl_sub)
#define pl_inplace_sub_short(a, b, n) pl_step(a, b, -(n), pl_inplace_sub)

#define PL_TEST_SHORT(a, operator, n, truth) (pl_likely(pl_is_short(a)) && (*(truth) = pl_short_value(a) operator(n), 1))
#define pl_test_lt_short_quick(a, b, n, truth) PL_TEST_SHORT(a, <, n, truth)
#define pl_test_le_short_quick(a, b, n, truth) PL_TEST_SHORT(a, <=, n, truth)
#define pl_test_eq_short_quick(a, b, n, truth) PL_TEST_SHORT(a, ==, n, truth)
#define pl_test_ne_short_quick(a, b, n, truth) PL_TEST_SHORT(a, !=, n, truth)
#define pl_test_gt_short_quick(a, b, n, truth) PL_TEST_SHORT(a, >, n, truth)
#define pl_test_ge_short_quick(a, b, n, truth) PL_TEST_SHORT(a, >=, n, truth)
#define pl_test_eq_ascii_quick(a, b, truth) (*(truth) = 0, pl_differs_at_start(a, b))
#define pl_test_ne_ascii_quick(a, b, truth) (*(truth) = 1, pl_differs_at_start(a, b))

/* `low` and `high` have a bit for each ASCII character of a constant str. */
#define pl_contains_char_quick(text, item, low, high, found) \
    (pl_likely(pl_is_ascii(item) && PL_TEXT_SIZE(item) == 1) && (*(found) = (uint64_t)(pl_ascii(item)[0] < 64 ? (low) : (high)) >> pl_ascii(item)[0] % 64 & 1, 1))

/* The attempts out of line, by which a typed version does without its frame. */
#define pl_truth_try(object, truth) ((*(truth) = pl_peek_truth(object)) >= 0)
#define pl_contains_try(container, item, found) ((*(found) = pl_peek_contains(container, item)) >= 0)
#define pl_test_eq_try(a, b, truth) ((*(truth) = pl_peek_equality(a, b)) >= 0)
#define pl_test_ne_try(a, b, truth) (pl_test_eq_try(a, b, truth) && (*(truth) = !*(truth), 1))
#define pl_length_try(object, length) ((*(length) = pl_peek_length(object)) >= 0)
#define pl_is_instance_try(object, classes, truth) ((*(truth) = pl_peek_instance(object, classes)) >= 0)
#define pl_get_item_try(container, key, item) ((*(item) = pl_try_item(container, key)) != NULL)
#define pl_set_item_try pl_try_store
#define pl_get_attr_try(owner, name, cache, value) ((*(value) = pl_try_attr(owner, name, cache)) != NULL)
#define pl_set_attr_try pl_try_set_attr
#define pl_next_try(ts, iterator, item) ((*(item) = pl_try_next(iterator)) != NULL)

PL_FAST int pl_load_method_try(PyObject *owner, PyObject *name, PlMethodCache *cache, PyObject **callee, PyObject **self) {
    PyObject *out[2];
    return pl_try_load_method(owner, name, cache, out) && (*callee = out[0], *self = out[1], 1);
}
