package infer

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// What NumPy's common functions give. The result's type and its dimensions are worked out apart.

const (
	arrayMethodPrefix = "numpy.ndarray."
)

// numpyCall is a call of a function, or of a method with its array first.
type numpyCall struct {
	*inferrer
	args *arguments
}

// numpyFunction gives the likely types of a call's result, and its numbers of dimensions.
type numpyFunction struct {
	types      func(numpyCall) []dtype.Type
	dimensions func(numpyCall) []int
}

var numpyFunctions = func() map[string]*numpyFunction {
	float64s, int64s, first := fixedType(dtype.Float64), fixedType(dtype.Int64), typesOfArguments(0)
	same, vector, matrix := dimensionsOfArguments(0), fixedDimensions(1), fixedDimensions(2)
	all := map[string]*numpyFunction{}
	for names, f := range map[string]numpyFunction{
		"zeros ones empty":                {givenType(1, float64s), shapeAt(0, "shape")},
		"full":                            {givenType(2, typesOfArguments(1)), shapeAt(0, "shape")},
		"zeros_like ones_like empty_like": {givenType(1, first), same},
		"full_like":                       {givenType(2, first), same},
		"array asarray ascontiguousarray asfortranarray astype":                                             {givenType(1, first), same},
		"copy sort transpose roll flip round clip tril triu diff pad concatenate hstack tile negative sign": {first, same},
		"ravel flatten repeat unique diagonal append":                                                       {first, vector},
		"vstack column_stack":          {first, matrix},
		"outer":                        {typesOfArguments(0, 1), matrix},
		"reshape":                      {first, reshaped},
		"arange":                       {givenType(3, typesOfArguments(0, 1, 2)), vector},
		"linspace logspace geomspace":  {givenType(-1, float64s), vector},
		"frombuffer fromiter fromfile": {givenType(1, float64s), vector},
		"eye identity":                 {givenType(-1, float64s), matrix},
		"where":                        {typesOfArguments(1, 2), dimensionsOfArguments(0, 1, 2)},
		"argsort":                      {int64s, same},
		"bincount flatnonzero random.permutation": {int64s, vector},
		"searchsorted":                         {int64s, dimensionsOfArguments(1)},
		"cumsum cumprod":                       {givenType(2, accumulated), flatUnlessAlongAxis},
		"sum prod":                             {givenType(2, accumulated), reduced},
		"min max amin amax ptp":                {first, reduced},
		"mean std var median linalg.norm":      {givenType(-1, averaged), reduced},
		"argmin argmax":                        {int64s, reduced},
		"any all":                              {fixedType(dtype.Bool), reduced},
		"random.rand random.randn":             {float64s, func(c numpyCall) []int { return []int{len(c.args.positional)} }},
		"random.random random.standard_normal": {givenType(1, float64s), shapeAt(0, "size")},
		"random.uniform random.normal":         {float64s, shapeAt(2, "size")},
		"random.randint random.integers":       {givenType(3, int64s), shapeAt(2, "size")},
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = &f
		}
	}
	return all
}()

// numpyMember returns what a name within the numpy module stands for.
func (in *inferrer) numpyMember(name string) set {
	_, isUfunc := dtype.UfuncNamed(name)
	switch {
	case slices.Contains([]string{"pi", "e", "inf", "nan", "euler_gamma"}, name):
		return in.scalars[Float]
	case name == "newaxis":
		return in.scalars[None]
	case name == "random" || name == "linalg":
		return in.named(Unknown, "numpy."+name).alone
	case isUfunc, numpyFunctions[name] != nil, dtype.Named(name) != dtype.None, slices.Contains([]string{"dot", "matmul", "random.default_rng"}, name):
		return in.named(Builtin, "numpy."+name).alone
	}
	return in.opaque
}

// callNumPy is for what numpyMember names, and for the methods of an array.
func (in *inferrer) callNumPy(qualified string, args *arguments) (result set) {
	name := strings.TrimPrefix(strings.TrimPrefix(qualified, arrayMethodPrefix), "numpy.")
	first, _ := args.lookup(0, "")
	second, _ := args.lookup(1, "")
	switch ufunc, isUfunc := dtype.UfuncNamed(name); {
	case name == "random.default_rng":
		// A generator's methods are much like the module's functions.
		return in.named(Unknown, "numpy.random").alone
	case name == "dot" || name == "matmul":
		return in.product(first, second)
	case isUfunc:
		if ufunc.Inputs == 1 {
			second = first
		}
		if result = in.elementwise(first, second, ufunc.Result); first.kinds().has(Unknown) {
			return in.union(result, in.unknownAt(args.node))
		}
		return result
	case dtype.Named(name) != dtype.None:
		for _, dimensions := range dimensionsOfArguments(0)(numpyCall{in, args}) {
			result = in.union(result, in.shaped(dtype.Named(name), max(dimensions, 0)))
		}
		return result
	case numpyFunctions[name] == nil, name == "where" && len(args.positional) == 1, qualified == arrayMethodPrefix+"sort":
		return in.unknownAt(args.node)
	}
	c := numpyCall{in, args}
	for _, t := range numpyFunctions[name].types(c) {
		for _, dimensions := range numpyFunctions[name].dimensions(c) {
			switch {
			case dimensions != 0 || !strings.HasPrefix(name, "random."):
				result = in.union(result, in.shaped(t, dimensions))
			case name != "random.integers" && t == dtype.Int64:
				result = in.union(result, in.scalars[Int])
			case t == dtype.Float64:
				result = in.union(result, in.scalars[Float])
			default:
				result = in.union(result, in.shaped(t, 0))
			}
		}
	}
	return result
}

// asArrays returns what NumPy would make of some values. It is empty until any are known.
func (c numpyCall) asArrays(values set, depth int) (arrays []dtype.Shaped) {
	arrays = operandsIn(values)
	for _, v := range values {
		var items []dtype.Shaped
		if v.kind == Range {
			items = []dtype.Shaped{{Type: dtype.PyInt}}
		} else if (v.kind == List || v.kind == Tuple) && depth < dtype.MostDimensions {
			items = c.asArrays(c.read(v.elem), depth+1)
		}
		if len(items) > 0 {
			whole := items[0]
			for _, item := range items[1:] {
				whole = dtype.Shaped{Type: commonOf(whole.Type, item.Type), Dimensions: broadcast(whole.Dimensions, item.Dimensions)}
			}
			whole.Type, whole.Dimensions = whole.Type.Strong(), lessBy(whole.Dimensions, -1)
			arrays = append(arrays, whole)
		}
	}
	if arrays == nil && values.kinds().has(Unknown) {
		return []dtype.Shaped{{Type: dtype.None, Dimensions: dtype.SomeDimensions}}
	}
	return arrays
}

func commonOf(a, b dtype.Type) dtype.Type {
	if a == dtype.None || b == dtype.None {
		return dtype.None
	}
	return dtype.Common(a, b, true)
}

// combined joins some of the arguments as operands are, in every combination.
func (c numpyCall) combined(indices []int) []dtype.Shaped {
	all := []dtype.Shaped{{Type: dtype.PyBool}}
	for _, index := range indices {
		values, given := c.args.lookup(index, "")
		if !given {
			continue
		}
		var next []dtype.Shaped
		for _, b := range c.asArrays(values, 0) {
			for _, a := range all {
				if both := (dtype.Shaped{Type: commonOf(a.Type, b.Type), Dimensions: broadcast(a.Dimensions, b.Dimensions)}); !slices.Contains(next, both) {
					next = append(next, both)
				}
			}
		}
		all = next
	}
	return all
}

func typesOfArguments(indices ...int) func(numpyCall) []dtype.Type {
	return func(c numpyCall) (types []dtype.Type) {
		for _, array := range c.combined(indices) {
			types = append(types, array.Type)
		}
		return types
	}
}

func dimensionsOfArguments(indices ...int) func(numpyCall) []int {
	return func(c numpyCall) (all []int) {
		for _, array := range c.combined(indices) {
			// These take a sequence of arrays, and join them along an axis that they have.
			if name := c.args.node.Get(python.FFunc).Str(python.FAttr); name == "concatenate" || name == "hstack" {
				array.Dimensions = lessBy(array.Dimensions, 1)
			}
			all = append(all, array.Dimensions)
		}
		return all
	}
}

func fixedType(t dtype.Type) func(numpyCall) []dtype.Type {
	return func(numpyCall) []dtype.Type { return []dtype.Type{t} }
}

func fixedDimensions(count int) func(numpyCall) []int {
	return func(numpyCall) []int { return []int{count} }
}

// givenType reads the argument dtype, which may be at an index too.
func givenType(index int, otherwise func(numpyCall) []dtype.Type) func(numpyCall) []dtype.Type {
	return func(c numpyCall) (types []dtype.Type) {
		values, given := c.args.lookup(index, "dtype")
		if !given || values.kinds() == 1<<None {
			return otherwise(c)
		}
		for _, v := range values.only(^kinds(1 << None)) {
			t := dtype.None
			switch {
			case v.kind == Builtin:
				t = dtype.Named(strings.TrimPrefix(v.name, "numpy."))
			case v.kind == Other && v.name == dtypeName:
				scalar, _ := v.self.asShaped()
				t = scalar.Type
			case v.kind == Str:
				t = c.writtenType()
			}
			types = append(types, t)
		}
		return types
	}
}

// writtenType returns the type that a string among the call's arguments names.
func (c numpyCall) writtenType() dtype.Type {
	written := slices.Clone(c.args.node.List(python.FArgs))
	for _, k := range c.args.node.List(python.FKeywords) {
		written = append(written, k.Get(python.FValue))
	}
	for _, n := range written {
		if text, ok := stringConstant(n); ok && dtype.Named(text) != dtype.None {
			return dtype.Named(text)
		}
	}
	return dtype.None
}

func accumulated(c numpyCall) []dtype.Type {
	types := typesOfArguments(0)(c)
	for i, t := range types {
		if dtype.Unsigned.Has(t) {
			types[i] = dtype.Uint64
		} else if (dtype.Ints | dtype.Bools).Has(t) {
			types[i] = dtype.Int64
		}
	}
	return types
}

func averaged(c numpyCall) []dtype.Type {
	types := typesOfArguments(0)(c)
	for i, t := range types {
		if t != dtype.None {
			types[i] = dtype.Quotient(t)
		}
	}
	return types
}

// shapeAt reads an argument that is a shape. Without it the result is a scalar.
func shapeAt(index int, name string) func(numpyCall) []int {
	return func(c numpyCall) (all []int) {
		values, given := c.args.lookup(index, name)
		if !given {
			return []int{0}
		}
		for _, v := range values {
			switch {
			case v.contents != nil && v.fixed:
				all = append(all, len(v.items))
			case v.kind == Int || v.isShaped() && !isArray(v):
				all = append(all, 1)
			case v.kind != Unknown || !values.known():
				all = append(all, dtype.SomeDimensions)
			}
		}
		return all
	}
}

func reshaped(c numpyCall) []int {
	if len(c.args.positional) > 2 {
		return []int{len(c.args.positional) - 1}
	}
	return shapeAt(1, "shape")(c)
}

func reduced(c numpyCall) []int {
	if _, given := c.args.lookup(1, "axis"); !given {
		return []int{0}
	}
	all := dimensionsOfArguments(0)(c)
	if _, keeps := c.args.lookup(-1, "keepdims"); !keeps {
		for i := range all {
			all[i] = lessBy(all[i], 1)
		}
	}
	return all
}

func flatUnlessAlongAxis(c numpyCall) []int {
	if _, given := c.args.lookup(1, "axis"); given {
		return dimensionsOfArguments(0)(c)
	}
	return []int{1}
}
