/* Looking inside dicts, for keys whose hash and equality run no Python code. */
#include "objects/private.h"
#include "objects/keys.h"

/* The end of a search: the index of an entry, or DKIX_EMPTY with the bucket that was empty, or UNDECIDED. */
typedef struct {
    Py_ssize_t index;
    size_t bucket;
} Probe;
enum { UNDECIDED = -3 };

PL_FAST Probe probe_names(PyDictKeysObject *keys, PyObject *name, Py_hash_t hash) {
    PyDictUnicodeEntry *entries = pl_keys_entries(keys);
    size_t mask = ((size_t)1 << keys->dk_log2_size) - 1, perturb = (size_t)hash;
    for (size_t bucket = perturb & mask;; bucket = pl_next_bucket(bucket, &perturb, mask)) {
        Py_ssize_t index = pl_keys_bucket(keys, bucket);
        if (index == DKIX_EMPTY) return (Probe){index, bucket};
        if (index < 0) continue;
        PyObject *other = entries[index].me_key;
        if (other == name) return (Probe){index, bucket};
        if (pl_known_hash(other) != hash) continue;
        if (pl_texts_equal(other, name)) return (Probe){index, bucket};
    }
}

PL_FAST Probe probe_any(PyDictKeysObject *keys, PlKey key, Py_hash_t hash) {
    PyDictKeyEntry *entries = pl_keys_entries(keys);
    size_t mask = ((size_t)1 << keys->dk_log2_size) - 1, perturb = (size_t)hash;
    for (size_t bucket = perturb & mask;; bucket = pl_next_bucket(bucket, &perturb, mask)) {
        Py_ssize_t index = pl_keys_bucket(keys, bucket);
        if (index == DKIX_EMPTY) return (Probe){index, bucket};
        if (index < 0 || entries[index].me_hash != hash) continue;
        int equal = pl_matches_key(entries[index].me_key, key);
        if (equal != 0) return (Probe){equal > 0 ? index : UNDECIDED, bucket};
    }
}

Py_ssize_t pl_keys_find(PyDictKeysObject *keys, PyObject *name) { return probe_names(keys, name, pl_quick_hash(name)).index; }

/* Gives what pl_dict_find does, and also the bucket for a key that is absent. */
PL_FAST PyObject **search(PyObject *object, PyObject *key, Py_hash_t hash, size_t *bucket) {
    PyDictObject *dict = (PyDictObject *)object;
    PyDictKeysObject *keys = dict->ma_keys;
    Probe probe;
    if (keys->dk_kind == DICT_KEYS_GENERAL) {
        probe = probe_any(keys, pl_object_key(key), hash);
        if (probe.index >= 0) return &((PyDictKeyEntry *)pl_keys_entries(keys))[probe.index].me_value;
    } else if (PyUnicode_CheckExact(key)) {
        probe = probe_names(keys, key, hash);
        if (probe.index >= 0) {
            if (dict->ma_values == NULL) return &((PyDictUnicodeEntry *)pl_keys_entries(keys))[probe.index].me_value;
            PyObject **place = dict->ma_values->values + probe.index;
            return *place != NULL ? place : NULL;
        }
    } else {
        return keys->dk_nentries == 0 || PyLong_CheckExact(key) || PyTuple_CheckExact(key) || key == Py_None ? NULL : PL_UNSURE;
    }
    *bucket = probe.bucket;
    return probe.index == UNDECIDED ? PL_UNSURE : NULL;
}

PL_APART static PyObject **find_carefully(PyObject *dict, PyObject *key) {
    size_t bucket;
    int64_t number;
    if (pl_unbox_int(key, &number)) return pl_dict_find_int(dict, number);
    Py_hash_t hash = pl_quick_hash(key);
    return hash == -1 ? PL_UNSURE : search(dict, key, hash, &bucket);
}

/* pl_find_name_in_small for any key that is its own witness. */
PL_FAST PyObject **find_object_in_small(PyDictKeysObject *keys, PyObject *key, Py_hash_t hash, size_t *vacancy) {
    size_t mask = ((size_t)1 << keys->dk_log2_size) - 1, perturb = (size_t)hash, bucket = perturb & mask;
    PyDictKeyEntry *entries = (PyDictKeyEntry *)(keys->dk_indices + mask + 1);
    for (Py_ssize_t index; (index = (int8_t)keys->dk_indices[bucket]) != DKIX_EMPTY; bucket = pl_next_bucket(bucket, &perturb, mask)) {
        if (index >= 0 && entries[index].me_hash == hash) return entries[index].me_key == key ? &entries[index].me_value : PL_UNSURE;
    }
    *vacancy = bucket;
    return NULL;
}

/* Gives PL_UNSURE for whatever those two do not serve. */
PL_FAST PyObject **find_in_small(PyObject *dict, PyObject *key, Py_hash_t *hash, size_t *vacancy) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    if (keys->dk_log2_size >= 8) return PL_UNSURE;
    if (PyUnicode_CheckExact(key)) {
        if ((*hash = pl_known_hash(key)) == -1) return PL_UNSURE;
        if (keys->dk_kind == DICT_KEYS_UNICODE) return pl_find_name_in_small(keys, key, vacancy);
    } else if (pl_is_short(key)) {
        *hash = pl_short_value(key) - (pl_short_value(key) == -1);
    } else if (PyType_CheckExact(key)) {
        *hash = pl_address_hash(key);
    } else {
        return PL_UNSURE;
    }
    return keys->dk_kind == DICT_KEYS_GENERAL ? find_object_in_small(keys, key, *hash, vacancy) : PL_UNSURE;
}

PL_APART static PyObject **find_other(PyObject *dict, PyObject *key) {
    size_t bucket;
    Py_hash_t hash;
    PyObject **place = find_in_small(dict, key, &hash, &bucket);
    return pl_likely(place != PL_UNSURE) ? place : pl_dict_keys(dict) == pl_empty_keys && pl_is_atom(key) ? NULL : find_carefully(dict, key);
}

/* Whether a search is for a str with a known hash, in a small table of strs that has its own values. */
PL_FAST int is_name_in_small(PyObject *dict, PyObject *key) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    return PyUnicode_CheckExact(key) && keys->dk_kind == DICT_KEYS_UNICODE && keys->dk_log2_size < 8 && pl_known_hash(key) != -1;
}

PyObject **pl_dict_find(PyObject *dict, PyObject *key) {
    size_t bucket;
    if (!is_name_in_small(dict, key)) return pl_is_short(key) ? pl_dict_find_int(dict, pl_short_value(key)) : find_other(dict, key);
    PyObject **place = pl_find_name_in_small(pl_dict_keys(dict), key, &bucket);
    return pl_likely(place != PL_UNSURE) ? place : find_carefully(dict, key);
}

PL_FAST PyObject **find_numbers(PyObject *dict, PlKey key) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    if (keys->dk_kind != DICT_KEYS_GENERAL) return NULL;
    Py_ssize_t index = probe_any(keys, key, pl_numbers_hash(key)).index;
    return index >= 0 ? &((PyDictKeyEntry *)pl_keys_entries(keys))[index].me_value : index == UNDECIDED ? PL_UNSURE : NULL;
}

PL_APART static PyObject **find_any_int(PyObject *dict, int64_t a) { return find_numbers(dict, (PlKey){1, NULL, {a}}); }

/* For an int that is its own hash, in a table whose buckets have one byte or two. */
PL_FAST PyObject **find_plain_int(PyDictKeysObject *keys, int64_t a, size_t width) {
    size_t mask = ((size_t)1 << keys->dk_log2_size) - 1, perturb = (size_t)a, bucket = perturb & mask;
    PyDictKeyEntry *entries = (PyDictKeyEntry *)(keys->dk_indices + (mask + 1) * width);
    for (Py_ssize_t index; (index = width == 1 ? ((int8_t *)keys->dk_indices)[bucket] : ((int16_t *)keys->dk_indices)[bucket]) != DKIX_EMPTY;
         bucket = pl_next_bucket(bucket, &perturb, mask)) {
        if (index < 0 || entries[index].me_hash != a) continue;
        /* Only an int of three digits or more is not its own hash. */
        PyObject *key = entries[index].me_key;
        return pl_likely(PyLong_CheckExact(key) && (size_t)pl_int_size(key) <= 2) ? &entries[index].me_value : PL_UNSURE;
    }
    return NULL;
}

PyObject **pl_dict_find_int(PyObject *dict, int64_t a) {
    PyDictKeysObject *keys = pl_dict_keys(dict);
    if (keys->dk_kind != DICT_KEYS_GENERAL) return NULL;
    if (pl_unlikely((uint64_t)a >> 60 != 0 || keys->dk_log2_size >= 16)) return find_any_int(dict, a);
    PyObject **place = keys->dk_log2_size < 8 ? find_plain_int(keys, a, 1) : find_plain_int(keys, a, 2);
    return pl_likely(place != PL_UNSURE) ? place : find_any_int(dict, a);
}

PyObject **pl_dict_find_pair(PyObject *dict, int64_t a, int64_t b) { return find_numbers(dict, (PlKey){2, NULL, {a, b}}); }
PyObject **pl_dict_find_triple(PyObject *dict, int64_t a, int64_t b, int64_t c) { return find_numbers(dict, (PlKey){3, NULL, {a, b, c}}); }

/* Adds an entry if the table has room for it as it is, and then has taken the value, or returns 0. */
PL_FAST int append_entry(PyObject *object, PyObject *key, Py_hash_t hash, PyObject *value, size_t bucket) {
    PyDictObject *dict = (PyDictObject *)object;
    PyDictKeysObject *keys = dict->ma_keys;
    int is_general = keys->dk_kind == DICT_KEYS_GENERAL;
    if (keys->dk_usable <= 0 || dict->ma_values != NULL || !(is_general || PyUnicode_CheckExact(key))) return 0;
    if (!pl_dict_can_hold(object, key) || !pl_dict_can_hold(object, value)) {
        /* Only some tuples and types make a dict tracked. */
        if (PyTuple_CheckExact(key) || PyTuple_CheckExact(value) || PyType_Check(key) || PyType_Check(value)) return 0;
        pl_gc_track(object);
    }
    if (!pl_dict_begin_store(object)) return 0;
    Py_ssize_t index = keys->dk_nentries++;
    pl_retain(key);
    if (is_general) {
        ((PyDictKeyEntry *)pl_keys_entries(keys))[index] = (PyDictKeyEntry){hash, key, value};
    } else {
        ((PyDictUnicodeEntry *)pl_keys_entries(keys))[index] = (PyDictUnicodeEntry){key, value};
    }
    keys->dk_usable--;
    keys->dk_version = 0;
    dict->ma_used++;
    pl_keys_set_bucket(keys, bucket, index);
    return 1;
}

/* Gives a dict that has never had an item a table that suits its first key, if one is at hand. */
PL_FAST void give_first_keys(PyObject *dict, PyObject *key) {
    PlPool *pool = &pl_pools.keys[PyUnicode_CheckExact(key) ? DICT_KEYS_UNICODE : DICT_KEYS_GENERAL];
    if (pool->top == NULL) return;
    ((PyDictObject *)dict)->ma_keys = (PyDictKeysObject *)pl_pool_take(pool);
    pl_count_empty_keys(pl_empty_keys, -1);
}

/* Stores where a search has ended, or returns 0. With `quietly`, also if freeing the old value might run code. */
PL_FAST int store_found(PyObject *dict, PyObject *key, Py_hash_t hash, PyObject *value, PyObject **place, size_t bucket, int quietly) {
    if (place == NULL) return append_entry(dict, key, hash, value, bucket);
    if (place == PL_UNSURE || !pl_dict_may_overwrite(dict, value)) return 0;
    return quietly ? pl_try_overwrite(place, value) : (pl_overwrite(place, value), 1);
}

PL_APART static int store_carefully(PyObject *dict, PyObject *key, PyObject *value, int quietly) {
    size_t bucket = 0;
    Py_hash_t hash = pl_quick_hash(key);
    if (hash == -1) return 0;
    PyObject **place = search(dict, key, hash, &bucket);
    return store_found(dict, key, hash, value, place, bucket, quietly);
}

PL_FAST int store_in_small(PyObject *dict, PyObject *key, PyObject *value, int quietly) {
    size_t bucket = 0;
    Py_hash_t hash = 0;
    PyObject **place = find_in_small(dict, key, &hash, &bucket);
    if (pl_unlikely(place == PL_UNSURE)) return store_carefully(dict, key, value, quietly);
    return store_found(dict, key, hash, value, place, bucket, quietly);
}

/* These two are that again, for the C compiler to leave out what their kind of key does not need. */
PL_APART static int store_name(PyObject *dict, PyObject *key, PyObject *value, int quietly) {
    if (!is_name_in_small(dict, key)) __builtin_unreachable();
    return store_in_small(dict, key, value, quietly);
}

PL_APART static int store_short(PyObject *dict, PyObject *key, PyObject *value, int quietly) {
    if (!pl_is_short(key) || PyUnicode_CheckExact(key)) __builtin_unreachable();
    return store_in_small(dict, key, value, quietly);
}

PL_FAST int try_store(PyObject *dict, PyObject *key, PyObject *value, int quietly) {
    if (pl_dict_keys(dict) == pl_empty_keys && (pl_is_atom(key) || PyTuple_CheckExact(key))) give_first_keys(dict, key);
    if (is_name_in_small(dict, key)) return store_name(dict, key, value, quietly);
    return pl_is_short(key) ? store_short(dict, key, value, quietly) : store_carefully(dict, key, value, quietly);
}

int pl_dict_try_store(PyObject *dict, PyObject *key, PyObject *value) { return try_store(dict, key, value, 1); }

int pl_dict_store(PyObject *dict, PyObject *key, PyObject *value) {
    if (pl_likely(try_store(dict, key, value, 0))) return 0;
    int status = PyDict_SetItem(dict, key, value);
    pl_release(value);
    return status;
}

/* Fills a small, empty table with strs whose hashes are known and all different, or returns 0 and leaves it empty. */
PL_FAST int fill_with_names(PyDictKeysObject *keys, PyObject **items, Py_ssize_t pairs) {
    for (Py_ssize_t i = 0; i < pairs; i++) {
        if (!PyUnicode_CheckExact(items[2 * i]) || pl_known_hash(items[2 * i]) == -1) return 0;
        for (Py_ssize_t j = 0; j < i; j++) {
            if (pl_known_hash(items[2 * j]) == pl_known_hash(items[2 * i])) return 0;
        }
    }
    int8_t *buckets = (int8_t *)keys->dk_indices;
    PyDictUnicodeEntry *entries = (PyDictUnicodeEntry *)(buckets + (1 << PL_SMALL_KEYS_LOG2));
    for (Py_ssize_t i = 0; i < pairs; i++) {
        size_t mask = (1 << PL_SMALL_KEYS_LOG2) - 1, perturb = (size_t)pl_known_hash(items[2 * i]), bucket = perturb & mask;
        while (buckets[bucket] != DKIX_EMPTY) bucket = pl_next_bucket(bucket, &perturb, mask);
        buckets[bucket] = (int8_t)i;
        entries[i] = (PyDictUnicodeEntry){pl_retained(items[2 * i]), pl_retained(items[2 * i + 1])};
    }
    keys->dk_nentries = pairs;
    keys->dk_usable -= pairs;
    return 1;
}

PyObject *pl_build_dict(PyObject **items, Py_ssize_t count) {
    PyObject *dict = pl_new_dict();
    Py_ssize_t pairs = count / 2;
    if (dict != NULL && pairs > 0 && pairs <= PL_SMALL_KEYS_USABLE && pl_dict_keys(dict) == pl_empty_keys && PyUnicode_CheckExact(items[0])) {
        give_first_keys(dict, items[0]);
        if (pl_dict_keys(dict) != pl_empty_keys && fill_with_names(pl_dict_keys(dict), items, pairs)) {
            ((PyDictObject *)dict)->ma_used = pairs;
            for (Py_ssize_t i = 1; i < count; i += 2) {
                if (!pl_dict_can_hold(dict, items[i])) pl_gc_track(dict);
            }
            return dict;
        }
    }
    for (Py_ssize_t i = 0; dict != NULL && i < count; i += 2) {
        if (pl_dict_store(dict, items[i], pl_retained(items[i + 1])) < 0) Py_CLEAR(dict);
    }
    return dict;
}
