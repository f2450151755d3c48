package match

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// key is a test that a node must pass to match: some attribute at the end of a
// plain path has one of a few values. Rules are hashed by it.
type key struct {
	path   keyPath
	values []string
}

type keyPath struct {
	name string // equal for equal paths
	// hops alternate between a test of a field and a test of a node in it.
	hops      []*nodeTest
	attribute *nodeTest
}

// keyFinder derives keys from the conditions on nodes that pass one test.
type keyFinder struct {
	*compiler
	subject *nodeTest
}

// keys returns tests that follow from a condition which has already been compiled.
func (c *compiler) keys(subject *nodeTest, condition xpath.Expr) []*key {
	return keyFinder{c, subject}.keysBelow(c.descent, condition)
}

func (c keyFinder) keysBelow(above []xpath.Step, condition xpath.Expr) (keys []*key) {
	switch x := condition.(type) {
	case *xpath.Path:
		if x.Absolute || x.From != nil {
			return nil
		}
		for i, s := range x.Steps {
			for _, inner := range s.Predicates {
				keys = append(keys, c.keysBelow(slices.Concat(above, x.Steps[:i+1]), inner)...)
			}
		}
	case *xpath.Call:
		if x.Name == "boolean" {
			return c.keysBelow(above, x.Args[0])
		}
		return c.impliedKeys(above, c.implied[x])
	case *xpath.Binary:
		switch x.Op {
		case "and":
			return append(c.keysBelow(above, x.Left), c.keysBelow(above, x.Right)...)
		case "or":
			return eitherKey(c.keysBelow(above, x.Left), c.keysBelow(above, x.Right))
		case "=":
			return append(c.equalityKey(above, x.Left, x.Right), c.equalityKey(above, x.Right, x.Left)...)
		}
	}
	return keys
}

// impliedKeys returns the keys that are common to those of a [Condition]'s steps
// which the node at the end of a path could match.
func (c keyFinder) impliedKeys(above []xpath.Step, steps []*xpath.Path) (keys []*key) {
	test, first := c.subject, true
	if len(above) > 0 {
		test = c.nodeTest(&above[len(above)-1])
	}
	for _, step := range steps {
		switch {
		case !c.overlap(test, c.nodeTest(&step.Steps[0])):
		case first:
			keys, first = c.keysBelow(above, step), false
		default:
			keys = eitherKey(keys, c.keysBelow(above, step))
		}
	}
	return keys
}

// overlap reports whether a node of some kind passes two tests.
func (v *vocabulary) overlap(a, b *nodeTest) bool {
	for kind := range dom.Kind(len(v.schema.Kinds)) {
		if a.acceptsKind(kind) && b.acceptsKind(kind) {
			return true
		}
	}
	return false
}

// eitherKey joins the keys of the two sides of an `or` that read the same path.
func eitherKey(left, right []*key) (keys []*key) {
	for _, a := range left {
		if i := slices.IndexFunc(right, func(b *key) bool { return b.path.name == a.path.name }); i >= 0 {
			keys = append(keys, &key{a.path, append(a.values, right[i].values...)})
		}
	}
	return keys
}

func (c *compiler) equalityKey(above []xpath.Step, side, other xpath.Expr) []*key {
	k := &key{}
	if literal, isLiteral := other.(*xpath.Literal); isLiteral {
		k.values = []string{literal.Value}
	} else if variable, isVariable := other.(*xpath.Variable); isVariable && c.letNamed(variable.Name) == nil {
		members, _ := c.members(variable.Name)
		k.values = slices.Clone(members)
	} else {
		return nil
	}
	steps, isPlain := c.stepsTo(above, side)
	if !isPlain {
		return nil
	}
	// Leaving out the steps' predicates only widens the test.
	for _, s := range steps {
		test := c.nodeTest(&s)
		switch {
		case s.Axis == xpath.Self:
			continue
		case k.path.attribute != nil:
			return nil
		case s.Axis == xpath.Child:
			k.path.hops = append(k.path.hops, test)
		case s.Axis == xpath.Attribute && !test.anyElement:
			k.path.attribute = test
		default:
			return nil
		}
		k.path.name += "/" + test.name
	}
	if k.path.attribute == nil || len(k.path.hops)%2 != 0 {
		return nil
	}
	return []*key{k}
}

// stepsTo spells out a path from the subject, through any captures that it starts from.
func (c *compiler) stepsTo(above []xpath.Step, syntax xpath.Expr) (steps []xpath.Step, isPlain bool) {
	switch x := syntax.(type) {
	case *xpath.Variable:
		if l := c.letNamed(x.Name); l != nil && !l.compiling && l.owner == c.current {
			return c.stepsTo(c.descent, l.syntax)
		}
	case *xpath.Path:
		if x.From == nil {
			return slices.Concat(above, x.Steps), !x.Absolute
		}
		steps, isPlain = c.stepsTo(above, x.From)
		return slices.Concat(steps, x.Steps), isPlain
	}
	return nil, false
}

// allAlternatives lists those of every case of a rule.
func (r *rule) allAlternatives() (all []*alternative) {
	for ; r != nil; r = r.next {
		all = append(all, r.alternatives...)
	}
	return all
}

// chooseKeys gives each alternative the key that it shares with the fewest others.
func chooseKeys(rules []*rule) {
	type entry struct{ path, value string }
	sharers := map[entry]int{}
	var all []*alternative
	for _, r := range rules {
		all = append(all, r.allAlternatives()...)
	}
	for _, a := range all {
		for _, k := range a.keys {
			for _, value := range k.values {
				sharers[entry{k.path.name, value}]++
			}
		}
	}
	crowd := func(k *key) (most int) {
		for _, value := range k.values {
			most = max(most, sharers[entry{k.path.name, value}])
		}
		return most
	}
	for _, a := range all {
		if len(a.keys) > 0 {
			a.key, a.keys = slices.MinFunc(a.keys, func(x, y *key) int { return crowd(x) - crowd(y) }), nil
		}
	}
}
