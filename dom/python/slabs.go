package python

import "sync"

// Nodes and their lists are cut from slabs. A search of many files spends much of its
// time waiting for fresh memory, so the slabs of a released tree go to the next one
// while they are still in the processor's cache.

const slabLength = 512

type (
	nodeSlab = [slabLength]Node
	kidSlab  = [slabLength]*Node
)

var freeNodeSlabs, freeKidSlabs sync.Pool

// slabs are those that one tree has taken.
type slabs struct {
	nodes []*nodeSlab
	kids  []*kidSlab
}

// takeSlab returns zeroed room for so many elements, or for a slab's worth if that is fewer.
func takeSlab[T any](free *sync.Pool, taken *[]*[slabLength]T, wanted int) []T {
	if wanted < slabLength {
		return make([]T, wanted)
	}
	slab, isUsed := free.Get().(*[slabLength]T)
	if isUsed {
		clear(slab[:])
	} else {
		slab = new([slabLength]T)
	}
	*taken = append(*taken, slab)
	return slab[:]
}

func (s *slabs) release() {
	for _, slab := range s.nodes {
		freeNodeSlabs.Put(slab)
	}
	for _, slab := range s.kids {
		freeKidSlabs.Put(slab)
	}
	*s = slabs{}
}
