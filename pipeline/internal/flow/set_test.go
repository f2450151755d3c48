package flow

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func (s *set) members(size span) (bits []int32) {
	s.each(size, 0, func(bit int32) { bits = append(bits, bit) })
	return bits
}

func TestSetsAgreeWithMaps(t *testing.T) {
	type modelled struct {
		set   *set
		model map[int32]bool
	}
	for _, count := range []int{1, 64, 65, 1000} {
		random, size := rand.New(rand.NewPCG(1, uint64(count))), spanFor(count)
		made := []modelled{{nil, map[int32]bool{}}}
		for range 2000 {
			a, b := made[len(made)-1], made[random.IntN(len(made))]
			next := modelled{model: maps.Clone(a.model)}
			switch bit, choice := int32(random.IntN(count)), random.IntN(20); {
			case choice == 0:
				next.set = intersection(a.set, b.set)
				maps.DeleteFunc(next.model, func(bit int32, _ bool) bool { return !b.model[bit] })
			case choice < 3:
				next.set = union(a.set, b.set)
				maps.Copy(next.model, b.model)
			case choice < 9:
				next.set = a.set.with(size, bit, false)
				delete(next.model, bit)
			default:
				next.set, next.model[bit] = a.set.with(size, bit, true), true
			}
			made = append(made, next)
		}
		// Checking them last shows that no later operation changed an earlier set.
		for i, m := range made {
			if got, want := m.set.members(size), slices.Sorted(maps.Keys(m.model)); !slices.Equal(got, want) {
				t.Fatalf("set %d of %d bits has %v, want %v", i, count, got, want)
			}
			bit, other := int32(random.IntN(count)), made[max(0, i-random.IntN(4))]
			if m.set.has(size, bit) != m.model[bit] || equal(m.set, other.set) != maps.Equal(m.model, other.model) {
				t.Fatalf("set %d of %d bits answers has(%d) or equal wrongly", i, count, bit)
			}
		}
	}
}

func TestSetsShareWhatDoesNotChange(t *testing.T) {
	const bits, levels = 1 << 16, 11
	size := spanFor(bits)
	var large *set
	for bit := int32(0); bit < bits; bit += 3 {
		large = large.with(size, bit, true)
	}
	var larger *set
	if nodes := testing.AllocsPerRun(1, func() { larger = large.with(size, 1, true) }); nodes > levels {
		t.Errorf("one more bit took %v nodes", nodes)
	}
	if large.with(size, 3, true) != large || union(larger, large) != larger || intersection(large, larger) != large {
		t.Error("a result that equals an operand is a copy of it")
	}
}
