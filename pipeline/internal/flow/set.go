package flow

import "math/bits"

// set is an immutable bitset: a binary trie with a word at each leaf. A changed
// set shares all other subtrees with the one that it came from, and operations
// skip shared subtrees, so they cost what differs rather than what is there.
// The empty set is nil.
type set struct {
	word      uint64
	low, high *set
}

// span is the number of bits that a trie covers: 64 times a power of two.
type span int32

const leafSpan span = 64

func spanFor(count int) span {
	size := leafSpan
	for int(size) < count {
		size *= 2
	}
	return size
}

func (s *set) has(size span, bit int32) bool {
	for ; s != nil && size > leafSpan; size /= 2 {
		if bit&int32(size/2) == 0 {
			s = s.low
		} else {
			s = s.high
		}
	}
	return s != nil && s.word>>(bit%64)&1 != 0
}

// with returns the set that has a bit on or off, and is otherwise the same.
func (s *set) with(size span, bit int32, on bool) *set {
	var next set
	if s != nil {
		next = *s
	}
	switch {
	case size == leafSpan && on:
		next.word |= 1 << (bit % 64)
	case size == leafSpan:
		next.word &^= 1 << (bit % 64)
	case bit&int32(size/2) == 0:
		next.low = next.low.with(size/2, bit, on)
	default:
		next.high = next.high.with(size/2, bit, on)
	}
	return share(next, s, nil)
}

// share returns an existing node that equals n, if it is given one.
func share(n set, first, second *set) *set {
	switch {
	case n == set{}:
		return nil
	case first != nil && *first == n:
		return first
	case second != nil && *second == n:
		return second
	}
	made := n
	return &made
}

// union prefers the nodes of b, which is the newer operand wherever it is used.
func union(a, b *set) *set {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	return share(set{a.word | b.word, union(a.low, b.low), union(a.high, b.high)}, b, a)
}

func intersection(a, b *set) *set {
	if a == nil || b == nil {
		return nil
	}
	if a == b {
		return b
	}
	return share(set{a.word & b.word, intersection(a.low, b.low), intersection(a.high, b.high)}, b, a)
}

func equal(a, b *set) bool {
	return a == b || a != nil && b != nil && a.word == b.word && equal(a.low, b.low) && equal(a.high, b.high)
}

// each visits the members in ascending order.
func (s *set) each(size span, first int32, visit func(int32)) {
	switch {
	case s == nil:
	case size == leafSpan:
		for word := s.word; word != 0; word &= word - 1 {
			visit(first + int32(bits.TrailingZeros64(word)))
		}
	default:
		s.low.each(size/2, first, visit)
		s.high.each(size/2, first+int32(size/2), visit)
	}
}
