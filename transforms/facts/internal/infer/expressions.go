package infer

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

func (in *inferrer) expression(n *python.Node) set {
	if n == nil {
		return nil
	}
	values := in.evaluate(n)
	in.note(n, values)
	return values
}

func (in *inferrer) expressions(list []*python.Node) (all set) {
	for _, n := range list {
		if n.IsExpr() {
			all = in.union(all, in.expression(n))
		}
	}
	return all
}

// operands evaluates the expressions directly beneath a node.
func (in *inferrer) operands(n *python.Node) {
	for _, child := range n.Children() {
		if child.IsExpr() {
			in.expression(child)
		}
	}
}

func (in *inferrer) evaluate(n *python.Node) set {
	switch n.Kind {
	case python.Name:
		if d := in.graph.Reads.Of(n); d != nil {
			return in.asUsed(n, in.read(in.state(d)))
		}
		return nil
	case python.Constant:
		return in.constant(n)
	case python.Attribute:
		return in.asUsed(n, in.attribute(in.expression(n.Get(python.FValue)), in.attributeName(n), n))
	case python.Call:
		return in.call(in.expression(n.Get(python.FFunc)), in.arguments(n))
	case python.Subscript:
		index := n.Get(python.FSlice)
		return in.item(in.expression(n.Get(python.FValue)), in.expression(index), index, n)
	case python.BinOp:
		return in.binary(n, in.expression(n.Get(python.FLeft)), in.expression(n.Get(python.FRight)))
	case python.UnaryOp:
		return in.unary(n, in.expression(n.Get(python.FOperand)))
	case python.Compare:
		return in.compare(n)
	case python.BoolOp:
		return in.shortCircuit(n)
	case python.IfExp:
		in.expression(n.Get(python.FTest))
		return in.union(in.expression(n.Get(python.FBody)), in.expression(n.Get(python.FOrelse)))
	case python.NamedExpr:
		values := in.expression(n.Get(python.FValue))
		in.assign(n.Get(python.FTarget), values)
		return values
	case python.Tuple:
		return in.display(Tuple, n)
	case python.List:
		return in.display(List, n)
	case python.Set:
		return in.display(Set, n)
	case python.Dict:
		return in.dictDisplay(n)
	case python.ListComp, python.SetComp, python.DictComp, python.GeneratorExp:
		return in.comprehension(n)
	case python.Starred:
		return in.iterate(in.expression(n.Get(python.FValue)), n)
	case python.Lambda:
		return in.define(n).value.alone
	case python.Yield, python.YieldFrom:
		return in.yield(n)
	case python.Await:
		return in.await(in.expression(n.Get(python.FValue)))
	case python.Slice:
		for _, bound := range n.Children() {
			in.vote(in.expression(bound), Int, certain)
		}
		return in.named(Other, "slice").alone
	case python.JoinedStr, python.FormattedValue:
		in.operands(n)
		return in.scalars[Str]
	}
	in.operands(n)
	return in.opaque
}

func (in *inferrer) attributeName(n *python.Node) string {
	return in.current.scope.Mangle(n.Str(python.FAttr))
}

func (in *inferrer) constant(n *python.Node) set {
	switch name := n.Str(python.FType); name {
	case "NoneType":
		return in.scalars[None]
	case "complex", "ellipsis":
		return in.named(Other, name).alone
	default:
		return in.scalars[slices.Index(kindNames[:], name)]
	}
}

func (in *inferrer) shortCircuit(n *python.Node) (result set) {
	operands := n.List(python.FValues)
	for i, operand := range operands {
		values := in.expression(operand)
		if last := i == len(operands)-1; !last && n.Op() == python.Or {
			values = values.only(^kinds(1 << None))
		} else if !last {
			values = values.only(^kinds(1<<Instance | 1<<Function | 1<<Method | 1<<ClassType))
		}
		result = in.union(result, values)
	}
	return result
}

func (in *inferrer) display(kind Kind, n *python.Node) set {
	elements := n.List(python.FElts)
	if kind == Set || len(elements) > maxItems || kind == List && len(elements) < 2 || slices.ContainsFunc(elements, reach.IsStarred) {
		return in.filled(kind, "", n, in.expressions(elements))
	}
	v := in.sequence(kind, "", n, nil, len(elements))
	for i, element := range elements {
		in.add(v.items[i], in.expression(element))
	}
	return v.alone
}

func (in *inferrer) dictDisplay(n *python.Node) set {
	dict, values := in.record(n), n.List(python.FValues)
	for i, key := range n.List(python.FKeys) {
		if key.IsExpr() {
			in.add(dict.key, in.expression(key))
			in.put(dict, dict.slot(key), in.expression(values[i]))
		} else {
			in.update(dict, in.expression(values[i]), n)
		}
	}
	return dict.alone
}

// update adds mappings, or iterables of pairs, to a mapping.
func (in *inferrer) update(dict *value, sources set, n *python.Node) {
	for _, source := range sources {
		switch {
		case source.contents != nil && source.key != nil:
			in.add(dict.key, in.read(source.key))
			in.add(dict.loose, in.read(source.elem))
		case source.kind == Unknown:
			in.add(dict.key, in.opaque)
			in.add(dict.loose, in.opaque)
		default:
			for _, pair := range in.iterate(source.alone, n) {
				if items := in.itemsOf(pair); len(items) == 2 {
					in.add(dict.key, items[0])
					in.add(dict.loose, items[1])
				}
			}
		}
	}
}

func (in *inferrer) comprehension(n *python.Node) set {
	for _, clause := range n.List(python.FGenerators) {
		in.assign(clause.Get(python.FTarget), in.iterate(in.expression(clause.Get(python.FIter)), clause))
		in.expressions(clause.List(python.FIfs))
	}
	elements := in.expression(n.Get(python.FElt))
	switch n.Kind {
	case python.ListComp:
		return in.filled(List, "", n, elements)
	case python.SetComp:
		return in.filled(Set, "", n, elements)
	case python.GeneratorExp:
		generator := in.container(Generator, "", n, nil)
		if generator.function == nil {
			generator.function = &function{scope: scope.Of(n)}
		}
		in.add(generator.elem, elements)
		return generator.alone
	}
	dict := in.container(Dict, "", n, nil)
	if keys := in.expression(n.Get(python.FKey)); n.Get(python.FValue) == nil {
		in.update(dict, keys, n)
	} else {
		in.add(dict.key, keys)
		in.add(dict.loose, in.expression(n.Get(python.FValue)))
	}
	return dict.alone
}

func (in *inferrer) yield(n *python.Node) (result set) {
	values, f := in.expression(n.Get(python.FValue)), in.current.function
	if f == nil || !f.scope.Generator {
		return in.opaque
	}
	yielded := in.generatorOf(f).elem
	if n.Kind == python.Yield {
		if n.Get(python.FValue) == nil {
			values = in.scalars[None]
		}
		in.add(yielded, values)
		return in.read(&f.sent)
	}
	in.add(yielded, in.iterate(values, n))
	for _, v := range values {
		if v.kind == Generator && v.function != nil {
			in.add(&v.function.sent, in.read(&f.sent))
			result = in.union(result, in.read(&v.function.everyResult))
		}
	}
	return result
}

func (in *inferrer) await(awaitables set) (result set) {
	for _, v := range awaitables {
		if v.kind == Other && v.name == "coroutine" {
			result = in.union(result, in.read(v.elem))
		} else {
			result = in.union(result, in.opaque)
		}
	}
	return result
}

// iterate returns what looping over some values gives.
func (in *inferrer) iterate(iterables set, n *python.Node) (result set) {
	for _, v := range iterables {
		var items set
		switch {
		case v.kind == Str:
			items = v.alone
		case v.kind == Range || v.family() == "bytes":
			items = in.scalars[Int]
		case v.contents != nil && v.key != nil:
			items = in.read(v.key)
		case v.contents != nil:
			items = in.read(v.elem)
		case v.kind == Instance:
			items = in.iterateInstance(v, n)
		case v.kind == ClassType && v.class.Enum:
			items = v.class.instance.alone
		case v.kind == Unknown:
			in.vote(iterables, List, possible)
			items = in.projection(v, elementProjection)
		case isArray(v):
			array, _ := v.asShaped()
			items = in.shaped(array.Type, max(array.Dimensions-1, 0))
		case v.kind == Other:
			items = in.opaque
		}
		result = in.union(result, items)
	}
	return result
}

func (in *inferrer) iterateInstance(v *value, n *python.Node) (items set) {
	if v.class.Member("__iter__") == nil {
		if v.class.Member("__getitem__") != nil {
			return in.special(v, "__getitem__", n, in.scalars[Int])
		}
		for _, item := range in.itemsOf(v) {
			items = in.union(items, item)
		}
		if items == nil {
			return in.union(in.special(v, "__next__", n), in.opaque)
		}
		return items
	}
	for _, iterator := range in.special(v, "__iter__", n) {
		if iterator.kind == Instance {
			items = in.union(items, in.special(iterator, "__next__", n))
		} else {
			items = in.union(items, in.iterate(iterator.alone, n))
		}
	}
	return items
}

// item returns owners[index]. The index is given as values and as written.
func (in *inferrer) item(owners, indices set, index, n *python.Node) (result set) {
	sliced := index.Is(python.Slice)
	in.voteOnSubscript(owners, indices, sliced)
	for _, v := range owners {
		var found set
		switch {
		case v.kind == Instance:
			if at, ok := reach.SmallInteger(index); ok && v.class.NamedTuple && at >= 0 && at < len(v.class.Fields) {
				found = in.read(v.class.attribute(v.class.Fields[at]))
			} else if found = in.special(v, "__getitem__", n, indices); v.class.Member("__getitem__") == nil {
				found = in.unknownAt(n)
			}
		case isArray(v):
			array, _ := v.asShaped()
			found = in.shapedItem(array, indices, index)
		case v.kind == ClassType && v.class.Enum:
			found = v.class.instance.alone
		case v.kind == Str || v.kind == ClassType || v.kind == Builtin:
			found = v.alone
		case sliced && (v.kind == List || v.kind == Tuple):
			found = in.filled(v.kind, "", n, in.read(v.elem))
		case sliced && v.kind != None:
			found = v.alone
		case v.kind == Range || v.family() == "bytes":
			found = in.scalars[Int]
		case v.contents != nil:
			// Looking a key up adds it to a defaultdict.
			if v.key != nil && v.kind == Other {
				in.add(v.key, indices)
			}
			found = in.fetch(v, v.slot(index))
		case v.kind == Unknown:
			found = in.projection(v, elementProjection)
		case v.kind == Other:
			found = in.unknownAt(n)
		}
		result = in.union(result, found)
	}
	return result
}

func (in *inferrer) setItem(owners, indices, values set, target *python.Node) {
	index := target.Get(python.FSlice)
	in.voteOnSubscript(owners, indices, index.Kind == python.Slice)
	for _, v := range owners {
		switch {
		case v.kind == Instance:
			in.special(v, "__setitem__", target, indices, values)
		case isArray(v):
			array, _ := v.asShaped()
			in.voteBesideShaped(values, in.shapedItem(array, indices, index))
		case v.contents == nil || v.kind == Tuple || v.name == "array.array" || v.name == "memoryview":
		case index.Kind == python.Slice:
			in.add(v.loose, in.iterate(values, target))
		default:
			in.put(v, v.slot(index), values)
			if v.key != nil {
				in.add(v.key, indices)
			}
		}
	}
}
