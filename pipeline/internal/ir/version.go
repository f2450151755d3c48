package ir

import "strconv"

// Version is the typed version of a function. It runs in the same frame as the
// general version, and deoptimises to it when a guard fails.
type Version struct {
	// Body has the same locals and positions as the general version.
	Body *Func
	// Params is Int or Float for each parameter that also arrives unboxed, in
	// which case its slot may be empty, and otherwise Object.
	Params []Type
	// Result is Int or Float if direct callers can get the result unboxed.
	Result Type
}

// TypedName is the C function that runs a function's typed version.
func (f *Func) TypedName() string { return "typed" + strconv.Itoa(f.Index) }

// EntryName is the C function through which other callers reach TypedName.
func (f *Func) EntryName() string { return "entry" + strconv.Itoa(f.Index) }

// UnboxedName is the C parameter that holds a parameter's number.
func UnboxedName(param int) string { return "number" + strconv.Itoa(param) }

// NewVersion returns an empty function with this one's description, locals and positions.
func (f *Func) NewVersion() *Func {
	version := *f
	version.IsTyped, version.Typed = true, nil
	version.Locals, version.Values, version.Blocks, version.interned = nil, make([]ValueInfo, 1), nil, nil
	for _, local := range f.Locals {
		version.NewLocal(f.Values[local].Text, f.Values[local].Node)
	}
	return &version
}
