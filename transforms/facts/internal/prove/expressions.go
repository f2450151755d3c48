package prove

import (
	"math"
	"math/big"
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/interval"
)

// expression returns what is proved of a value, should there be one, and whether
// getting it is pure.
func (f *frame) expression(n *python.Node) (*fact, bool) {
	if n == nil {
		return theNone, true
	}
	value, pure := f.evaluate(n)
	// Where no value is possible the code is dead or raises, and nothing is claimed.
	pure = pure && value.types != 0
	if f.visit != nil {
		f.visit(n, Proof{pure, value})
	}
	return value, pure
}

// all evaluates a list of expressions.
func (f *frame) all(list []*python.Node) (values []*fact, pure bool) {
	pure = true
	for _, n := range list {
		value, ok := f.expression(n)
		values, pure = append(values, value), pure && ok
	}
	return values, pure
}

func (f *frame) evaluate(n *python.Node) (*fact, bool) {
	if n.Ctx() == python.Store || n.Ctx() == python.Del {
		return f.opaque(n)
	}
	switch n.Kind {
	case python.Constant:
		return constant(n), true
	case python.Name:
		return f.name(n)
	case python.BinOp:
		left, leftPure := f.expression(n.Get(python.FLeft))
		right, rightPure := f.expression(n.Get(python.FRight))
		result, safe := binary(n.Op(), left, right)
		return result, leftPure && rightPure && safe
	case python.UnaryOp:
		operand, pure := f.expression(n.Get(python.FOperand))
		result, safe := unary(n.Op(), operand)
		return result, pure && safe
	case python.Compare:
		return f.compare(n)
	case python.BoolOp:
		return f.shortCircuit(n)
	case python.IfExp:
		return f.conditional(n)
	case python.Tuple:
		return f.display(tuple, n)
	case python.List:
		return f.display(list, n)
	case python.Set:
		return f.display(set, n)
	case python.Dict:
		return f.dictDisplay(n)
	case python.ListComp, python.SetComp, python.DictComp:
		return f.comprehension(n)
	case python.Subscript:
		return f.subscript(n)
	case python.Attribute:
		owner, pure := f.expression(n.Get(python.FValue))
		result, safe := f.attribute(owner, n.Str(python.FAttr))
		return result, pure && safe
	case python.Call:
		return f.call(n)
	case python.Lambda:
		pure := f.defaults(n)
		if f.visit != nil && !f.skipsFunctions {
			f.expression(n.Get(python.FBody))
		}
		return functionFact(n), pure
	case python.NamedExpr:
		value, _ := f.expression(n.Get(python.FValue))
		f.expression(n.Get(python.FTarget))
		return settle(value), false
	case python.JoinedStr:
		_, pure := f.all(n.List(python.FValues))
		return formatted(pure), pure
	case python.FormattedValue:
		value, pure := f.expression(n.Get(python.FValue))
		f.expression(n.Get(python.FFormatSpec))
		pure = pure && printable(value) && n.Get(python.FFormatSpec) == nil
		return formatted(pure), pure
	}
	return f.opaque(n)
}

// formatted allows for a __format__ that returns an instance of a subclass of str.
func formatted(pure bool) *fact {
	if pure {
		return anyStr
	}
	return anything
}

// printable reports whether str() cannot fail, as it does on a huge int.
func printable(f *fact) bool { return f.is(scalar&^bytes) && (!f.may(integer) || finite(f.value)) }

func (f *frame) opaque(n *python.Node) (*fact, bool) {
	if f.visit != nil {
		f.within(n)
	}
	return anything, false
}

func (f *frame) name(n *python.Node) (*fact, bool) {
	d := f.graph.Reads.Of(n)
	if d == nil {
		return anything, false
	}
	value := f.lookup(d)
	return value.without(unbound), !value.may(unbound)
}

func constant(n *python.Node) *fact {
	switch n.Str(python.FType) {
	case "str":
		length := 0
		for _, c := range []byte(n.Str(python.FValue)) {
			if c&0xC0 != 0x80 {
				length++
			}
		}
		return text(str, interval.Exactly(int64(length)))
	case "int":
		if small, ok := reach.SmallInteger(n); ok {
			return numeric(integer, interval.Exactly(int64(small)))
		}
	}
	switch value := n.Value().(type) {
	case nil:
		return theNone
	case bool:
		return truthValue(value)
	case *big.Int:
		return numeric(integer, interval.Around(value))
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return anyFloat
		}
		outward, _ := big.NewFloat(math.Copysign(math.Ceil(math.Abs(value)), value)).Int(nil)
		return numeric(float, interval.Around(outward))
	case []byte:
		return text(bytes, interval.Exactly(int64(len(value))))
	}
	return anything
}

func (f *frame) shortCircuit(n *python.Node) (*fact, bool) {
	result, pure, reached := nothing, true, true
	operands := n.List(python.FValues)
	for i, operand := range operands {
		value, ok := f.expression(operand)
		if !reached {
			continue
		}
		mayStop, mayGoOn := value.truth()
		if n.Op() == python.And {
			mayStop, mayGoOn = mayGoOn, mayStop
		}
		last := i == len(operands)-1
		if last || mayStop {
			result = join(result, value)
		}
		pure, reached = pure && ok && (last || value.testable()), mayGoOn
	}
	return result, pure
}

func (f *frame) conditional(n *python.Node) (*fact, bool) {
	test, pure := f.expression(n.Get(python.FTest))
	pure = pure && test.testable()
	mayHold, mayFail := test.truth()
	result := nothing
	if value, ok := f.expression(n.Get(python.FBody)); mayHold {
		result, pure = value, pure && ok
	}
	if value, ok := f.expression(n.Get(python.FOrelse)); mayFail {
		result, pure = join(result, value), pure && ok
	}
	return result, pure
}

func (f *frame) compare(n *python.Node) (*fact, bool) {
	left, pure := f.expression(n.Get(python.FLeft))
	comparators := n.List(python.FComparators)
	result := nothing
	for i, op := range n.List(python.FOps) {
		right, ok := f.expression(comparators[i])
		outcome, safe := comparison(op.Kind, left, right)
		result, left, pure = join(result, outcome), right, pure && ok && safe
		if i == 0 && outcome.types == 0 {
			pure = false
		}
	}
	return result, pure
}

func (f *frame) display(t types, n *python.Node) (*fact, bool) {
	items, pure := f.all(n.List(python.FElts))
	if slices.ContainsFunc(n.List(python.FElts), reach.IsStarred) {
		return container(t, anyLength, anything), false
	}
	result := display(t, items)
	if t == set {
		return container(set, interval.Of(1, int64(len(items))), result.element), pure && result.element.hashable()
	}
	return result, pure
}

func (f *frame) dictDisplay(n *python.Node) (*fact, bool) {
	_, pure := f.all(n.List(python.FValues))
	for _, key := range n.List(python.FKeys) {
		if !key.IsExpr() {
			pure = false
		} else if value, ok := f.expression(key); !ok || !value.hashable() {
			pure = false
		}
	}
	return container(dict, anyLength, anything), pure
}

// iterable reports whether a loop over the value runs no code and cannot raise,
// as long as the loop's body has no effect.
func (f *fact) iterable() bool { return f.is(sized) }

// unpacks reports whether assigning a value to a target binds only names, and cannot raise.
func unpacks(target *python.Node, value *fact) bool {
	if target.Kind == python.Name {
		return true
	}
	elements := target.List(python.FElts)
	if !target.Is(python.Tuple, python.List) || !value.is(sequence) || value.length != interval.Exactly(int64(len(elements))) {
		return false
	}
	for i, element := range elements {
		if !unpacks(element, value.item(i, len(elements))) {
			return false
		}
	}
	return true
}

func (f *frame) comprehension(n *python.Node) (*fact, bool) {
	pure := true
	for _, clause := range n.List(python.FGenerators) {
		iterable, ok := f.expression(clause.Get(python.FIter))
		f.expression(clause.Get(python.FTarget))
		tests, testsPure := f.all(clause.List(python.FIfs))
		pure = pure && ok && iterable.iterable() && clause.Int(python.FIsAsync) == 0 && testsPure &&
			unpacks(clause.Get(python.FTarget), iterable.each()) && !slices.ContainsFunc(tests, func(test *fact) bool { return !test.testable() })
	}
	if n.Kind == python.DictComp {
		key, keyPure := f.expression(n.Get(python.FKey))
		_, valuePure := f.expression(n.Get(python.FValue))
		return container(dict, anyLength, anything), pure && keyPure && valuePure && key.hashable() && n.Get(python.FValue) != nil
	}
	element, ok := f.expression(n.Get(python.FElt))
	if n.Kind == python.SetComp {
		return container(set, anyLength, element), pure && ok && element.hashable()
	}
	return container(list, anyLength, element), pure && ok
}

func (f *frame) subscript(n *python.Node) (*fact, bool) {
	owner, pure := f.expression(n.Get(python.FValue))
	if index := n.Get(python.FSlice); index.Kind == python.Slice {
		result, safe := f.slice(owner, index)
		return result, pure && safe
	}
	index, indexPure := f.expression(n.Get(python.FSlice))
	switch {
	case owner.types == 0 || index.types == 0:
		return nothing, false
	case !owner.is(sequence) || !index.is(integral):
		return anything, false
	}
	pure = pure && indexPure && index.value.Within(interval.Of(-owner.length.Low, owner.length.Low-1))
	if !owner.is(tuple|list) || owner.items == nil {
		return owner.each(), pure
	}
	result, count := nothing, int64(len(owner.items))
	for i, item := range owner.items {
		for _, at := range [...]int64{int64(i), int64(i) - count} {
			if index.value.Has(at) {
				result = join(result, item)
			}
		}
	}
	return result, pure
}

func (f *frame) slice(owner *fact, index *python.Node) (*fact, bool) {
	bounds, pure := f.all([]*python.Node{index.Get(python.FLower), index.Get(python.FUpper), index.Get(python.FStep)})
	if f.visit != nil {
		f.visit(index, Proof{pure, anything})
	}
	if !owner.is(sequence) {
		return anything, false
	}
	for _, bound := range bounds {
		pure = pure && bound.is(integral|none)
	}
	result := container(owner.types, interval.Of(0, max(owner.length.High, 0)), owner.element)
	return result, pure && (bounds[2].is(none) || !bounds[2].value.Has(0))
}

// defaults reports whether making a function is pure.
func (f *frame) defaults(function *python.Node) bool {
	signature, pure := function.Get(python.FArgs), true
	for _, value := range slices.Concat(signature.List(python.FDefaults), signature.List(python.FKwDefaults)) {
		if value.IsExpr() {
			_, ok := f.expression(value)
			pure = pure && ok
		}
	}
	return pure
}
