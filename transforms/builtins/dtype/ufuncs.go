package dtype

import "strings"

// Ufunc is one of NumPy's functions that work element by element.
type Ufunc struct {
	// Name is its own, which may differ from the one that it was found by.
	Name   string
	Inputs int
	// Result gives the type of a result from the common one of the inputs. That is None
	// for an error, for half precision, and where versions of NumPy differ.
	Result func(Type) Type
}

var ufuncs = func() map[string]Ufunc {
	all := map[string]Ufunc{}
	for _, group := range []Ufunc{
		{"sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh fabs rint", 1, asFloat},
		{"floor ceil trunc", 1, onlyFloat},
		{"absolute square", 1, asNumber},
		{"isnan isinf isfinite", 1, func(Type) Type { return Bool }},
		{"minimum maximum add subtract multiply power", 2, asNumber},
		{"hypot arctan2 divide", 2, asFloat},
	} {
		for name := range strings.FieldsSeq(group.Name) {
			all[name] = Ufunc{name, group.Inputs, group.Result}
		}
	}
	all["abs"] = all["absolute"]
	return all
}()

// UfuncNamed returns the function that the numpy module has under a name.
func UfuncNamed(name string) (Ufunc, bool) {
	f, known := ufuncs[name]
	return f, known
}

func asFloat(t Type) Type {
	if t = t.Strong(); t <= Uint8 {
		return None
	}
	return Common(t, Float32, false)
}

func onlyFloat(t Type) Type {
	if !Floats.Has(t) {
		return None
	}
	return t.Strong()
}

func asNumber(t Type) Type {
	if Bools.Has(t) {
		return None
	}
	return t.Strong()
}
