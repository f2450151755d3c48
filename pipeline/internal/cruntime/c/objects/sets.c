/* Looking inside sets, for keys whose hash and equality run no Python code. */
#include "objects/private.h"
#include "objects/keys.h"

/* Answers as pl_set_peek does, and for an absent key gives the empty entry that ended the search.
   With `weakly`, the set holds weak references, and the key is what one of them may refer to. */
PL_FAST int probe(PyObject *object, PlKey key, Py_hash_t hash, int weakly, setentry **vacancy) {
    PySetObject *set = (PySetObject *)object;
    size_t mask = (size_t)set->mask, perturb = (size_t)hash;
    for (size_t bucket = perturb & mask;; bucket = pl_next_bucket(bucket, &perturb, mask)) {
        setentry *entry = &set->table[bucket];
        setentry *last = bucket + PL_SET_NEIGHBOURS <= mask ? entry + PL_SET_NEIGHBOURS : entry;
        for (; entry <= last; entry++) {
            if (entry->key == NULL) {
                if (vacancy != NULL) *vacancy = entry;
                return 0;
            }
            if (entry->hash != hash) continue;
            int equal = weakly ? ((PyWeakReference *)entry->key)->wr_object == key.object : pl_matches_key(entry->key, key);
            if (equal != 0) return equal;
        }
    }
}

PL_APART static int peek_carefully(PyObject *set, PyObject *key) {
    Py_hash_t hash = pl_quick_hash(key);
    return hash == -1 ? -1 : probe(set, pl_object_key(key), hash, 0, NULL);
}

/* Most searches for a str end at the first entry, or at the next. */
int pl_set_peek(PyObject *object, PyObject *key) {
    if (!PyUnicode_CheckExact(key) || pl_known_hash(key) == -1) return peek_carefully(object, key);
    PySetObject *set = (PySetObject *)object;
    size_t bucket = pl_known_hash(key) & set->mask;
    setentry *entry = &set->table[bucket], *last = bucket + PL_SET_NEIGHBOURS <= (size_t)set->mask ? entry + PL_SET_NEIGHBOURS : entry;
    for (; entry->key != key; entry++) {
        if (entry->key == NULL) return 0;
        if (entry->hash == pl_known_hash(key) || entry == last) return peek_carefully(object, key);
    }
    return 1;
}

PL_FAST int peek_numbers(PyObject *set, PlKey key) { return probe(set, key, pl_numbers_hash(key), 0, NULL); }

int pl_set_peek_int(PyObject *set, int64_t a) { return peek_numbers(set, (PlKey){1, NULL, {a}}); }
int pl_set_peek_pair(PyObject *set, int64_t a, int64_t b) { return peek_numbers(set, (PlKey){2, NULL, {a, b}}); }
int pl_set_peek_triple(PyObject *set, int64_t a, int64_t b, int64_t c) { return peek_numbers(set, (PlKey){3, NULL, {a, b, c}}); }

int pl_weak_set_has(PyObject *set, PyObject *object) { return probe(set, pl_object_key(object), pl_address_hash(object), 1, NULL); }

/* A set's order shows where each key went, so CPython is left to reuse a deleted entry and to grow the table. */
int pl_set_add(PyObject *object, PyObject *key) {
    PySetObject *set = (PySetObject *)object;
    setentry *vacancy = NULL;
    Py_hash_t hash = pl_quick_hash(key);
    int found = hash == -1 ? -1 : probe(object, pl_object_key(key), hash, 0, &vacancy);
    if (found > 0) return 0;
    if (found < 0 || set->fill != set->used || (set->fill + 1) * 5 >= set->mask * 3) return PySet_Add(object, key);
    *vacancy = (setentry){pl_retained(key), hash};
    set->fill++;
    set->used++;
    return 0;
}
