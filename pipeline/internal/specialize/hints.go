package specialize

import (
	"slices"

	"github.com/pleach/pleach/transforms/facts"
)

var noHint = facts.TypeOf(nil)

// present lists the alternatives of a hint other than None, which no operation takes.
func present(hint *facts.Type) []*facts.Type {
	if hint == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(hint.Alternatives()), func(t *facts.Type) bool { return t.Kind == facts.None })
}

// sole returns the one type that an operand is likely to have, or an unknown one.
func sole(hint *facts.Type) *facts.Type {
	if alternatives := present(hint); len(alternatives) == 1 {
		return alternatives[0]
	}
	return noHint
}

var kindsOfHints = map[facts.Kind]kind{
	facts.Bool: boolean, facts.Int: integer, facts.Float: float, facts.Str: str, facts.Bytes: bytes,
	facts.List: list, facts.Tuple: tuple, facts.Dict: dict, facts.Set: set,
}

// kindOf returns the kind of a hint that is not a union.
func kindOf(hint *facts.Type) kind {
	if hint.Kind == facts.Other && hint.Name == "bytearray" {
		return bytearray
	}
	return kindsOfHints[hint.Kind]
}

// operandKind returns the kind that an operand is likely to have.
func operandKind(hint *facts.Type) kind {
	alternatives := present(hint)
	if len(alternatives) == 2 && kindOf(alternatives[0]).isIntOrFloat() && kindOf(alternatives[1]).isIntOrFloat() {
		return mixed
	}
	return kindOf(sole(hint))
}

// numberIn returns float or else integer if a hint includes it.
func numberIn(hint *facts.Type) kind {
	found := unknown
	for _, t := range hint.Alternatives() {
		if k := kindOf(t); k.isIntOrFloat() && found != float {
			found = k
		}
	}
	return found
}

// classesOf returns the classes of the module that an operand is likely to be
// an instance of, or nil if it may be anything else.
func classesOf(hint *facts.Type) (classes []*facts.Class) {
	for _, t := range present(hint) {
		if t.Kind != facts.Instance {
			return nil
		}
		classes = append(classes, t.Class)
	}
	return classes
}

// isHomeMade reports whether the module is likely to have made a value itself.
func isHomeMade(v *value) bool { return v.hint != nil && !v.hint.Open }
