package reach

import (
	"github.com/pleach/pleach/dom/python"
)

// Table gives nodes their Defs. It has a map for each stretch of source: walks go
// in order, so the one in use stays in the processor's cache however long the file is.
type Table struct {
	stretches []map[*python.Node]*Def
}

func stretchOf(n *python.Node) int { return int(max(n.Start, 0)) >> 13 }

// Of returns a node's Def, or nil.
func (t *Table) Of(n *python.Node) *Def {
	if n == nil || stretchOf(n) >= len(t.stretches) {
		return nil
	}
	return t.stretches[stretchOf(n)][n]
}

func (t *Table) set(n *python.Node, d *Def) {
	for len(t.stretches) <= stretchOf(n) {
		t.stretches = append(t.stretches, map[*python.Node]*Def{})
	}
	t.stretches[stretchOf(n)][n] = d
}

func (t *Table) add(other *Table) {
	for _, stretch := range other.stretches {
		for n, d := range stretch {
			t.set(n, d)
		}
	}
}
