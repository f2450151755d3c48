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

#define pl_truth_quick(object, truth) ((*(truth) = (object) == Py_True) || (object) == Py_False)
#define pl_load_global_quick(fr, name, cache, value) pl_quick_global(fr, cache, value)
#define pl_load_global_builtin_quick(fr, name, cache, value) pl_quick_builtin(fr, cache, value)
#define pl_get_attr_quick(owner, name, cache, value) pl_quick_value(owner, cache, value)
#define pl_get_attr_slot_quick(owner, name, cache, value) pl_quick_slot(owner, cache, value)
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
