package core

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// A function gets a typed version for each combination of argument types that it is
// likely to be called with. A profile says which those are. Without one there is a version
// for the inferred types. If those are only guessed from how numbers are used, a second
// version takes each such number as an int or a float, whichever comes.

const (
	mostVersions = 3
	// leastGain is the number of dispatches that a version must save. A later version
	// makes the code much longer for calls that may never come, so it has to save more.
	leastGain, leastGainOfGuess, leastGainAtTopLevel = 1, 3, 3 * loopWeight
)

// Version is the plan for one typed version of a function.
type Version struct {
	*Source
	// Number is its place among the function's versions.
	Number     int
	paramHints []*hints.Type
	// isWidened says that each guess at a number stands for an int or a float.
	isWidened bool

	Params     []ir.Type
	Result     ir.Type
	conditions []ir.Condition

	built *Builder
	// isDropped says that it gained too little, and isNoisy that it is expected to run unknown code.
	isDropped, isRenumbered, isNoisy bool
}

func (s *Source) planVersions() {
	inferred := make([]*hints.Type, s.ParamCount())
	for slot := range inferred {
		inferred[slot] = s.hintOf(s.Locals[slot])
	}
	if s.Kind != ir.Function || s.Suspends() {
		s.addVersion(inferred, false)
		return
	}
	if signatures := s.distinctSignatures(inferred); len(signatures) > 1 {
		for _, signature := range signatures[:min(len(signatures), mostVersions)] {
			s.addVersion(signature, false).addConditions()
		}
		if len(signatures) > mostVersions || s.Hints.HasOtherCalls && !slices.Equal(signatures[len(signatures)-1], inferred) {
			s.addVersion(inferred, false)
		}
		return
	}
	if asLists := s.listsForArrays(inferred); asLists != nil {
		s.addVersion(asLists, false).addConditions()
	}
	first := s.addVersion(inferred, false)
	widened := make([]*hints.Type, len(inferred))
	for slot, hint := range inferred {
		widened[slot] = s.widen(s.Locals[slot], hint)
	}
	if !slices.Equal(widened, inferred) && !s.IsWide && !s.Hints.Profiled {
		first.addConditions()
		s.addVersion(widened, true)
	}
}

// distinctSignatures returns those of a profile that would give different code.
func (s *Source) distinctSignatures(inferred []*hints.Type) (signatures [][]*hints.Type) {
	seen := map[string]bool{}
	for _, observed := range s.Hints.Signatures {
		if len(observed) != len(inferred) {
			continue
		}
		signature, key := slices.Clone(inferred), ""
		for slot, hint := range observed {
			if k := KindOf(hint); k.IsIntOrFloat() && s.computed[slot] || k.IsContainer() && s.isSearched[slot] {
				signature[slot], key = hint, key+fmt.Sprint(slot, k, numbersIn(hint))
			} else if hint.IsArray() && s.isSearched[slot] {
				signature[slot], key = hint, key+fmt.Sprint(slot, hint.Name)
			}
		}
		if !seen[key] {
			seen[key], signatures = true, append(signatures, signature)
		}
	}
	return signatures
}

// listsForArrays returns the hints of a version that takes lists of numbers, if some parameters are only guessed to be vectors of NumPy's. Otherwise it returns nil.
func (s *Source) listsForArrays(inferred []*hints.Type) []*hints.Type {
	asLists := slices.Clone(inferred)
	for slot, hint := range inferred {
		if array, ok := ShapedOf(hint); ok && hint.Open && array.Type == dtype.None && array.Dimensions != 0 && s.isSearched[slot] {
			asLists[slot] = &hints.Type{Kind: hints.List, Given: true, Elem: &hints.Type{Kind: hints.Union, Given: true, Members: anyNumber.Members}}
		}
	}
	asksForMore := func(info ir.ValueInfo) bool { return info.Constant != nil && info.Constant.Text == "shape" }
	if !s.hasLoops || s.Hints.Profiled || slices.Equal(asLists, inferred) || slices.ContainsFunc(s.Values, asksForMore) || s.indexesArrays {
		return nil
	}
	return asLists
}

// numbersIn returns the kind of the items of a list or a tuple, if that is an int or a float.
func numbersIn(hint *hints.Type) Kind {
	if k := KindOf(hint); (k == List || k == Tuple) && KindOf(hint.Elem).IsIntOrFloat() {
		return KindOf(hint.Elem)
	}
	return Unknown
}

func (s *Source) addVersion(paramHints []*hints.Type, isWidened bool) *Version {
	v := &Version{Source: s, Number: len(s.versions), paramHints: paramHints, isWidened: isWidened, Params: make([]ir.Type, len(paramHints)), Result: ir.Object}
	s.versions = append(s.versions, v)
	mayUnbox := func(k Kind) bool { return !s.Suspends() && (k == Float || k == Integer && !s.IsWide) }
	hasFloats := false
	for slot, hint := range paramHints {
		v.Params[slot], hasFloats = ir.Object, hasFloats || KindOf(hint) == Float || numbersIn(hint) == Float
		isPlain := slot < s.ArgCount+s.KwOnlyCount && !slices.Contains(s.CellVars, s.VarNames[slot])
		if k := KindOf(hint); mayUnbox(k) && isPlain && s.computed[slot] {
			v.Params[slot] = k.rawType()
		}
	}
	k := NumberIn(s.Hints.Result)
	if isGiven := func(t *hints.Type) bool { return t.Given }; OperandKind(s.Hints.Result) == Mixed && !hasFloats && slices.ContainsFunc(paramHints, isGiven) {
		k = Integer
	}
	if mayUnbox(k) && !isWidened && s.Kind == ir.Function {
		v.Result = k.rawType()
	}
	return v
}

var builtinNames = map[Kind]string{
	Integer: "int", Float: "float", Str: "str", Bytes: "bytes", Bytearray: "bytearray", List: "list", Tuple: "tuple", Dict: "dict", Set: "set",
}

// addConditions sends on to a later version the calls whose containers are not what this one expects.
func (v *Version) addConditions() {
	for slot, hint := range v.paramHints {
		if k := numbersIn(hint); k != Unknown && (hint.Given || hint.Elem.Open) {
			v.conditions = append(v.conditions, ir.Condition{Param: slot, FirstItem: true, Builtin: builtinNames[k]})
		}
		if hint.Given && hint.IsArray() {
			v.conditions = append(v.conditions, ir.Condition{Param: slot, Array: hint.Name})
		} else if hint.Given && v.Params[slot] == ir.Object {
			v.conditions = append(v.conditions, ir.Condition{Param: slot, Builtin: builtinNames[KindOf(hint)]})
		}
	}
}

var anyNumber = &hints.Type{Kind: hints.Union, Open: true, Members: []*hints.Type{{Kind: hints.Int}, {Kind: hints.Float}}}

// widen returns the hint of a value with each guess at a number made an int or a float.
func (s *Source) widen(v ir.Value, hint *hints.Type) *hints.Type {
	switch {
	case KindOf(hint).IsIntOrFloat() && hint.Open && !s.isIndex[v]:
		return anyNumber
	case hint.Elem == nil:
		return hint
	}
	widened := *hint
	if widened.Elem = s.widen(ir.NoValue, hint.Elem); widened.Elem == hint.Elem {
		return hint
	}
	return &widened
}

// HintOf returns the likely type of a value of the function being walked, in this version.
func (b *Builder) HintOf(v ir.Value) *hints.Type {
	from := b.frame().source
	if b.version.isWidened {
		return from.widen(v, from.hintOf(v))
	}
	return from.hintOf(v)
}

// dropIdleVersions removes those that gain too little.
func (s *Source) dropIdleVersions() {
	for _, v := range s.versions {
		switch gain := v.built.gain; {
		case s.Kind == ir.ModuleBody:
			v.isDropped = gain < leastGainAtTopLevel
		case v.isWidened:
			v.isDropped = gain < leastGainOfGuess || v.built.isMostlyGeneric || s.versions[0].isDropped
		default:
			v.isDropped = gain < leastGain
		}
	}
	if last := s.versions[len(s.versions)-1]; last.isWidened && last.isDropped {
		s.versions[len(s.versions)-2].conditions = nil
	}
	s.versions = slices.DeleteFunc(s.versions, func(v *Version) bool { return v.isDropped })
	for number, v := range s.versions {
		// A caller that named a version by its old number has to be built again.
		v.isRenumbered, v.Number = v.Number != number, number
	}
	if len(s.versions) == 0 {
		s.Untyped = "too little is known of the types in this function"
	}
}

// VersionFor returns the first version that is likely to accept some arguments, of which a nil one is a default.
func (s *Source) VersionFor(params []*Value) *Version {
	for _, v := range s.versions {
		if v.accepts(params) {
			return v
		}
	}
	return nil
}

func (v *Version) accepts(params []*Value) bool {
	for slot, given := range params {
		if of := v.Params[slot]; of != ir.Object && given != nil && given.LikelyAsIs() != KindOfRaw(of) {
			return false
		}
	}
	return !slices.ContainsFunc(v.conditions, func(condition ir.Condition) bool {
		given := params[condition.Param]
		switch {
		case given == nil:
			return false
		case condition.Array != "":
			return given.Hint.Sole().Name != condition.Array
		case condition.FirstItem:
			return builtinNames[numbersIn(given.Hint.Sole())] != condition.Builtin && (v.paramHints[condition.Param].Given || numbersIn(given.Hint.Sole()) != Unknown)
		}
		return builtinNames[given.LikelyAsIs()] != condition.Builtin
	})
}

// KindOfRaw returns the kind of number that an Int or a Float register holds.
func KindOfRaw(of ir.Type) Kind {
	if of == ir.Float {
		return Float
	}
	return Integer
}
