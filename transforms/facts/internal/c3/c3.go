// Package c3 orders the ancestors of a class as Python does.
//
// The C3 linearisation merges the orders of the bases, and the list of the bases itself.
// It repeatedly takes the first head of a list that is in no list's tail. For
// class D(B, C), where both inherit from A, it merges [B A], [C A] and [B C] into B C A.
package c3

import "slices"

// MaxAncestors bounds an order, which keeps a chain of thousands of classes linear.
const MaxAncestors = 64

// Linearize returns a class and then its ancestors, given the order of each base, which
// starts with that base. Where Python would find no order, it goes on from left to right.
func Linearize[C comparable](class C, lineages [][]C) []C {
	var bases []C
	for _, lineage := range lineages {
		bases = append(bases, lineage[0])
	}
	order, lists := []C{class}, append(slices.Clone(lineages), bases)
	for len(order) < MaxAncestors {
		if lists = slices.DeleteFunc(lists, func(list []C) bool { return len(list) == 0 }); len(lists) == 0 {
			break
		}
		next := slices.IndexFunc(lists, func(candidate []C) bool {
			return !slices.ContainsFunc(lists, func(list []C) bool { return slices.Contains(list[1:], candidate[0]) })
		})
		head := lists[max(next, 0)][0]
		if !slices.Contains(order, head) {
			order = append(order, head)
		}
		for i, list := range lists {
			if list[0] == head {
				lists[i] = list[1:]
			}
		}
	}
	return order
}
