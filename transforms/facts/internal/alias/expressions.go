package alias

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

func (a *analysis) expression(n *python.Node) values {
	if n == nil {
		return nil
	}
	found := a.evaluate(n)
	a.note(n, found)
	return found
}

func (a *analysis) evaluate(n *python.Node) (result values) {
	switch n.Kind {
	case python.Constant:
	case python.Name:
		d := a.graph.Reads.Of(n)
		if d == nil {
			return a.lost
		}
		if result = a.read(&a.states[d.ID]); crossesCalls(scope.SymbolOf(n)) {
			return a.detach(result)
		}
		return result
	case python.Attribute:
		return a.attribute(a.expression(n.Get(python.FValue)), n.Str(python.FAttr))
	case python.Call:
		return a.call(n)
	case python.Subscript:
		index := n.Get(python.FSlice)
		return a.subscript(a.expression(n.Get(python.FValue)), a.expression(index), index)
	case python.BoolOp:
		for _, operand := range n.List(python.FValues) {
			result = a.union(result, a.expression(operand))
		}
		return result
	case python.IfExp:
		a.expression(n.Get(python.FTest))
		return a.union(a.expression(n.Get(python.FBody)), a.expression(n.Get(python.FOrelse)))
	case python.NamedExpr:
		return a.assign(n.Get(python.FTarget), a.expression(n.Get(python.FValue)))
	case python.Tuple:
		return a.display(tuple, n)
	case python.List:
		return a.display(list, n)
	case python.Set:
		return a.display(set, n)
	case python.Dict:
		return a.dictDisplay(n)
	case python.Starred:
		return a.each(a.expression(n.Get(python.FValue)))
	case python.Lambda:
		return a.define(n)
	case python.ListComp, python.SetComp, python.DictComp, python.GeneratorExp:
		a.comprehension(n)
	case python.Compare:
		a.compare(n)
	case python.UnaryOp, python.FormattedValue:
		// No container or function hands itself to other code in these.
		for _, operand := range n.Children() {
			if operand.IsExpr() {
				a.expression(operand)
			}
		}
	case python.BinOp:
		left, right := n.Get(python.FLeft), n.Get(python.FRight)
		a.meet(a.expression(left), a.expression(right), left, right)
	default:
		a.escapeOperands(n)
	}
	return a.fresh
}

// meet accounts for an operator. Each operand is handed to a method of the other,
// which is sure to leave it alone only if that is a literal or a container.
func (a *analysis) meet(left, right values, leftNode, rightNode *python.Node) {
	level := func(others values, n *python.Node) leak {
		if n.Kind == python.Constant || !slices.ContainsFunc(others, func(v *value) bool { return !v.isContainer() }) {
			return exposed
		}
		return escaped
	}
	a.raise(left, level(right, rightNode))
	a.raise(right, level(left, leftNode))
}

func (a *analysis) compare(n *python.Node) {
	leftNode := n.Get(python.FLeft)
	left := a.expression(leftNode)
	for i, rightNode := range n.List(python.FComparators) {
		right := a.expression(rightNode)
		switch op := n.List(python.FOps)[i]; op.Kind {
		case python.Is, python.IsNot:
		case python.In, python.NotIn:
			a.escape(left)
			a.expose(right)
		default:
			a.meet(left, right, leftNode, rightNode)
		}
		left, leftNode = right, rightNode
	}
}

// maxQualified keeps a loop of attribute reads from making ever longer names.
const maxQualified = 4

func (a *analysis) attribute(owners values, name string) (result values) {
	a.escape(owners)
	for _, v := range owners {
		if v.qualified != "" && strings.Count(v.qualified, ".") < maxQualified && !strings.HasPrefix(name, "__") {
			result = a.union(result, a.named("", v.qualified+"."+name).alone)
		} else {
			result = a.union(result, a.fresh)
		}
	}
	return result
}

// maxItems is the length up to which a tuple is followed by index.
const maxItems = 16

func (a *analysis) display(k kind, n *python.Node) values {
	elements := n.List(python.FElts)
	if k == tuple && len(elements) > 0 && len(elements) <= maxItems && !slices.ContainsFunc(elements, reach.IsStarred) {
		v := a.container(site{node: n, kind: k}, len(elements))
		for i, element := range elements {
			a.store(v.items[i], a.expression(element))
		}
		return v.alone
	}
	v := a.container(site{node: n, kind: k}, 0)
	for _, element := range elements {
		found := a.expression(element)
		a.store(v.held, found)
		if k == set {
			a.escape(found)
		}
	}
	return v.alone
}

func (a *analysis) dictDisplay(n *python.Node) values {
	v := a.container(site{node: n, kind: dict}, 0)
	for i, key := range n.List(python.FKeys) {
		if value := n.List(python.FValues)[i]; key.IsExpr() {
			a.put(v.alone, a.expression(key), a.expression(value))
		} else {
			mappings := a.expression(value)
			a.put(v.alone, a.each(mappings), a.subscript(mappings, nil, nil))
		}
	}
	return v.alone
}

func (a *analysis) comprehension(n *python.Node) {
	for i, clause := range n.List(python.FGenerators) {
		iterables := a.expression(clause.Get(python.FIter))
		if i == 0 && n.Kind == python.GeneratorExp {
			iterables = a.detach(iterables)
		}
		a.assign(clause.Get(python.FTarget), a.each(iterables))
		for _, test := range clause.List(python.FIfs) {
			a.expression(test)
		}
	}
	for _, field := range [...]python.Field{python.FElt, python.FKey, python.FValue} {
		a.escape(a.expression(n.Get(field)))
	}
}

// subscript returns owners[index]. The index is given as values and, if known, as written.
func (a *analysis) subscript(owners, keys values, index *python.Node) (result values) {
	at, isInteger := reach.SmallInteger(index)
	for _, v := range owners {
		if v.kind != list && v.kind != tuple {
			a.escape(keys)
		}
		var found values
		switch {
		case v.kind == function || v.kind == set:
		case index.Is(python.Slice) && v.kind != dict:
			a.expose(v.alone)
			found = a.fresh
		case isInteger && v.items != nil:
			if -len(v.items) <= at && at < len(v.items) {
				found = a.read(v.items[(at+len(v.items))%len(v.items)])
			}
		case v.isContainer():
			found = a.held(v)
		default:
			found = a.itemOf(v, index)
		}
		result = a.union(result, found)
	}
	return result
}

// maxSubscripts is how many constant subscripts a label may have.
const maxSubscripts = 3

// itemOf returns the value that is spelt v[index].
func (a *analysis) itemOf(v *value, index *python.Node) values {
	text := ""
	if at, isInteger := reach.SmallInteger(index); isInteger {
		text = strconv.Itoa(at)
	} else if key := index.Str(python.FValue); index.Str(python.FType) == "str" && isPlainKey(key) {
		text = "'" + key + "'"
	}
	if text == "" || v.label == "" || strings.Count(v.label, "[") >= maxSubscripts {
		a.expose(v.alone)
		return a.fresh
	}
	if v.kind == opaque {
		return a.named(v.label+"["+text+"]", "").alone
	}
	at := site{kind: item, parent: v, index: text}
	if a.made[at] == nil {
		part := newValue(item, v.label+"["+text+"]")
		part.parent, part.index, part.owner, a.made[at] = v, index, v.owner, part
	}
	return a.made[at].alone
}

// isPlainKey reports a string that can stand in a label as it is.
func isPlainKey(key string) bool {
	return len(key) <= 32 && !strings.ContainsFunc(key, func(c rune) bool {
		return c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	})
}
