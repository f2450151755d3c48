package match

import (
	"slices"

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

// keys returns tests that follow from a condition which has already been compiled.
func (c *compiler) keys(condition xpath.Expr) []*key { return c.keysBelow(nil, condition) }

func (c *compiler) keysBelow(above []xpath.Step, condition xpath.Expr) (keys []*key) {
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
		k.values = slices.Clone(c.vars[variable.Name])
	} else {
		return nil
	}
	p, isPath := side.(*xpath.Path)
	if !isPath || p.Absolute || p.From != nil {
		return nil
	}
	// Leaving out the steps' predicates only widens the test.
	for _, s := range slices.Concat(above, p.Steps) {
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

// chooseKeys gives each alternative the key that it shares with the fewest others.
func chooseKeys(rules []*rule) {
	type entry struct{ path, value string }
	sharers := map[entry]int{}
	var all []*alternative
	for _, r := range rules {
		all = append(all, r.alternatives...)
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
