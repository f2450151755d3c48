package core

import "github.com/pleach/pleach/pipeline/internal/hints"

var kindsOfHints = map[hints.Kind]Kind{
	hints.Bool: Boolean, hints.Int: Integer, hints.Float: Float, hints.Str: Str, hints.Bytes: Bytes,
	hints.List: List, hints.Tuple: Tuple, hints.Dict: Dict, hints.Set: Set,
}

// KindOf returns the kind of a hint that is not a union.
func KindOf(hint *hints.Type) Kind {
	if hint == nil {
		return Unknown
	}
	if hint.Kind == hints.Other && hint.Name == "bytearray" {
		return Bytearray
	}
	return kindsOfHints[hint.Kind]
}

// OperandKind returns the kind that an operand is likely to have.
func OperandKind(hint *hints.Type) Kind {
	if types := dtypesOfHint(hint); types != 0 {
		return KindForDtypes(types)
	}
	alternatives := hint.Present()
	if len(alternatives) == 2 && KindOf(alternatives[0]).IsIntOrFloat() && KindOf(alternatives[1]).IsIntOrFloat() {
		return Mixed
	}
	return KindOf(hint.Sole())
}

// NumberIn returns float or else integer if a hint includes it.
func NumberIn(hint *hints.Type) Kind {
	found := Unknown
	for _, t := range hint.Alternatives() {
		if k := KindOf(t); k.IsIntOrFloat() && found != Float {
			found = k
		}
	}
	return found
}

// IsHomeMade reports whether the module is likely to have made a value itself.
func IsHomeMade(v *Value) bool { return !v.Hint.Open }
