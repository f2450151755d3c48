package ir

// Version is a typed version of a function. It runs in the same frame as the
// general version, and deoptimises to that when a guard fails.
type Version struct {
	// Body has the same locals and positions as the general version.
	Body *Func
	// Params is Int or Float for each parameter that also arrives unboxed, in
	// which case its slot may be empty, and otherwise Object.
	Params []Type
	// Result is Int or Float if direct callers can get the result unboxed.
	Result Type
	// IsNoisy says that it is expected to run unknown code, and so to need its callers' frames.
	IsNoisy bool
	// Conditions must hold of the arguments, beside what Params implies, for a
	// call to start here. They only choose among versions: the body checks again.
	Conditions []Condition
}

// Condition asks that an argument, or the first item of a list or a tuple, be of
// exactly a builtin type. An empty sequence passes.
type Condition struct {
	Param     int
	FirstItem bool
	Builtin   string
	// Array, if set, asks instead for one of NumPy's arrays, of the type that has this name.
	Array string
}

// NewVersion returns an empty function with this one's description, locals and positions.
func (f *Func) NewVersion() *Func {
	version := *f
	version.IsTyped, version.Versions = true, nil
	version.Locals, version.Values, version.Blocks, version.interned = nil, make([]ValueInfo, 1), nil, nil
	for _, local := range f.Locals {
		version.NewLocal(f.Values[local].Name, f.Values[local].Hint)
	}
	return &version
}

// Bodies lists the general version and then the typed ones.
func (f *Func) Bodies() []*Func {
	bodies := []*Func{f}
	for _, version := range f.Versions {
		bodies = append(bodies, version.Body)
	}
	return bodies
}
