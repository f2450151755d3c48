package scope

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/pleach/pleach/dom/python"
)

func (b *builder) match(n *python.Node) {
	b.expression(n.Get(python.FSubject))
	cases := n.List(python.FCases)
	for i, clause := range cases {
		guard := clause.Get(python.FGuard)
		// Names are bound only once the whole pattern has matched.
		for _, capture := range b.pattern(clause.Get(python.FPattern), guard != nil || i == len(cases)-1, nil) {
			b.store(capture.node, capture.name, assigned)
			for _, twin := range capture.twins {
				b.store(twin, capture.name, assigned)
			}
		}
		b.expression(guard)
		b.statements(clause.List(python.FBody))
	}
}

// capture is a name that a pattern binds. Its twins bind it in later alternatives.
type capture struct {
	name  string
	node  *python.Node
	twins []*python.Node
}

func findCapture(captures []capture, name string) int {
	return slices.IndexFunc(captures, func(c capture) bool { return c.name == name })
}

func (b *builder) addCapture(captures []capture, at *python.Node, c capture) []capture {
	if c.name == "" {
		return captures
	}
	if findCapture(captures, c.name) >= 0 {
		b.fail(generating, at, "multiple assignments to name '%s' in pattern", c.name)
	}
	return append(captures, c)
}

// pattern checks a pattern and adds its captures to those given. A pattern that
// matches everything is allowed only if it is the last to be tried.
func (b *builder) pattern(n *python.Node, last bool, captures []capture) []capture {
	name := n.Str(python.FName)
	switch n.Kind {
	case python.MatchValue:
		if n.Get(python.FValue).Is(python.JoinedStr, python.TemplateStr) {
			b.fail(generating, n, "patterns may only match literals and attribute lookups")
		}
		b.expression(n.Get(python.FValue))
	case python.MatchSequence:
		b.checkStars(n)
	case python.MatchMapping:
		b.mappingKeys(n)
		name = n.Str(python.FRest)
	case python.MatchClass:
		b.checkAttributes(n)
		b.expression(n.Get(python.FCls))
	case python.MatchOr:
		return b.alternatives(n, last, captures)
	case python.MatchAs:
		switch inner := n.Get(python.FPattern); {
		case inner != nil:
			captures = b.pattern(inner, last, captures)
		case !last && name != "":
			b.fail(generating, n, "name capture '%s' makes remaining patterns unreachable", name)
		case !last:
			b.fail(generating, n, "wildcard makes remaining patterns unreachable")
		}
	}
	for _, part := range slices.Concat(n.List(python.FPatterns), n.List(python.FKwdPatterns)) {
		captures = b.pattern(part, true, captures)
	}
	return b.addCapture(captures, n, capture{name: name, node: n})
}

func (b *builder) alternatives(n *python.Node, last bool, captures []capture) []capture {
	const differ = "alternative patterns bind different names"
	var common []capture
	patterns := n.List(python.FPatterns)
	for i, alternative := range patterns {
		own := b.pattern(alternative, last && i == len(patterns)-1, nil)
		if i > 0 && len(own) != len(common) {
			b.fail(generating, n, differ)
		}
		for _, c := range own {
			if at := findCapture(common, c.name); at >= 0 {
				common[at].twins = append(append(common[at].twins, c.node), c.twins...)
				continue
			}
			if i > 0 {
				b.fail(generating, n, differ)
			}
			common = append(common, c)
		}
	}
	for _, c := range common {
		captures = b.addCapture(captures, n, c)
	}
	return captures
}

func (b *builder) checkStars(sequence *python.Node) {
	seenStar := false
	for i, part := range sequence.List(python.FPatterns) {
		if part.Kind != python.MatchStar {
			continue
		}
		if seenStar {
			b.fail(generating, sequence, "multiple starred names in sequence pattern")
		} else if i > maxBeforeStar && part.Str(python.FName) != "" {
			b.fail(generating, sequence, "too many expressions in star-unpacking sequence pattern")
		}
		seenStar = true
	}
}

func (b *builder) checkAttributes(class *python.Node) {
	names, patterns := class.Strs(python.FKwdAttrs), class.List(python.FKwdPatterns)
	for i, name := range names {
		b.checkAssignable(patterns[i], name)
		if slices.Contains(names[:i], name) {
			b.fail(generating, patterns[i], "attribute name repeated in class pattern: %s", name)
		}
	}
}

func (b *builder) mappingKeys(mapping *python.Node) {
	seen := map[string]bool{}
	for _, key := range mapping.List(python.FKeys) {
		b.expression(key)
		if key.Is(python.JoinedStr, python.TemplateStr) {
			b.fail(generating, mapping, "mapping pattern keys may only match literals and attribute lookups")
		} else if key.Kind != python.Attribute {
			identity := literalIdentity(key)
			if seen[identity] {
				b.fail(generating, mapping, "mapping pattern checks duplicate key (%s)", python.Unparse(key))
			}
			seen[identity] = true
		}
	}
}

// literalIdentity returns a text that two literals share when they are equal,
// as 1, 1.0 and True are.
func literalIdentity(n *python.Node) string {
	re, im, isNumber := numberIn(n)
	if !isNumber {
		return n.Str(python.FType) + " " + n.Str(python.FValue)
	}
	exact := func(x *big.Float) string {
		if x.Sign() == 0 {
			return "0"
		}
		return x.Text('p', 0)
	}
	return fmt.Sprint(exact(re), " ", exact(im))
}

// numberIn returns the parts of a signed or complex literal.
func numberIn(n *python.Node) (re, im *big.Float, ok bool) {
	re, im = new(big.Float), new(big.Float)
	switch n.Kind {
	case python.UnaryOp:
		if re, im, ok = numberIn(n.Get(python.FOperand)); n.Op() == python.USub {
			re.Neg(re)
			im.Neg(im)
		}
		return re, im, ok
	case python.BinOp:
		re, _, ok = numberIn(n.Get(python.FLeft))
		if _, im, _ = numberIn(n.Get(python.FRight)); n.Op() == python.Sub {
			im.Neg(im)
		}
		return re, im, ok
	}
	switch value := n.Value().(type) {
	case bool:
		if value {
			re.SetInt64(1)
		}
	case *big.Int:
		re.SetInt(value)
	case float64:
		re.SetFloat64(value)
	case complex128:
		im.SetFloat64(imag(value))
	default:
		return re, im, false
	}
	return re, im, true
}
