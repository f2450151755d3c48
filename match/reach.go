package match

import (
	"fmt"

	"github.com/pleach/pleach/match/internal/xpath"
)

// level is what is known of where some items lie, relative to the node that a
// rule is tried on. It decides whether the rule can share a walk.
type level struct {
	// depth is the least number of levels by which they lie beneath that node, or
	// -1 if they may lie outside its subtree.
	depth int
	// revisited is set if other subjects or contexts are likely to reach them too.
	revisited bool
	// text is set if they carry their own text, and strings if they are no part of the tree.
	text, strings bool
}

var (
	subjectLevel  = level{}
	ancestorLevel = level{depth: -1, revisited: true}
	stringLevel   = level{strings: true, text: true}
)

func (l level) join(other level) level {
	return level{depth: min(l.depth, other.depth), revisited: l.revisited || other.revisited, text: l.text && other.text}
}

// readsOutward notes that the rule needs the tree around its subject to stand still.
func (c *compiler) readsOutward(what string) {
	if c.outward == "" {
		c.outward = fmt.Sprintf("its %s reads %s", c.part, what)
	}
}

// readsValues notes that the text beneath each member of a set is read.
func (c *compiler) readsValues(x *expr) {
	if !x.level.text {
		c.scans++
		if x.level.depth < 0 {
			c.readsOutward("the text beneath an ancestor")
		}
	}
}

// move returns the level that a step leads to, and notes what it reads.
func (c *compiler) move(from level, axis xpath.Axis) level {
	to := level{depth: from.depth, revisited: from.revisited, text: axis == xpath.Attribute}
	switch axis {
	case xpath.Self:
		return from
	case xpath.Parent:
		return level{depth: max(from.depth-1, -1), revisited: true}
	case xpath.Ancestor, xpath.AncestorOrSelf:
		return ancestorLevel
	case xpath.Following, xpath.Preceding:
		c.readsOutward(axis.String() + "::")
		to = ancestorLevel
	case xpath.FollowingSibling, xpath.PrecedingSibling:
		if to.revisited = true; from.depth <= 0 {
			c.readsOutward(axis.String() + "::")
			to = ancestorLevel
		}
	default:
		if from.depth < 0 && axis != xpath.Attribute {
			c.readsOutward("an ancestor's other children")
		} else if from.depth >= 0 && axis != xpath.DescendantOrSelf {
			to.depth++
		}
	}
	if axis != xpath.Attribute {
		c.scans++
	}
	return to
}
