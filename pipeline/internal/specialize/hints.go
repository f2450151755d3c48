package specialize

import "github.com/pleach/pleach/pipeline/internal/hints"

var kindsOfHints = map[hints.Kind]kind{
	hints.Bool: boolean, hints.Int: integer, hints.Float: float, hints.Str: str, hints.Bytes: bytes,
	hints.List: list, hints.Tuple: tuple, hints.Dict: dict, hints.Set: set,
}

// kindOf returns the kind of a hint that is not a union.
func kindOf(hint *hints.Type) kind {
	if hint == nil {
		return unknown
	}
	if hint.Kind == hints.Other && hint.Name == "bytearray" {
		return bytearray
	}
	return kindsOfHints[hint.Kind]
}

// operandKind returns the kind that an operand is likely to have.
func operandKind(hint *hints.Type) kind {
	alternatives := hint.Present()
	if len(alternatives) == 2 && kindOf(alternatives[0]).isIntOrFloat() && kindOf(alternatives[1]).isIntOrFloat() {
		return mixed
	}
	return kindOf(hint.Sole())
}

// numberIn returns float or else integer if a hint includes it.
func numberIn(hint *hints.Type) kind {
	found := unknown
	for _, t := range hint.Alternatives() {
		if k := kindOf(t); k.isIntOrFloat() && found != float {
			found = k
		}
	}
	return found
}

// isHomeMade reports whether the module is likely to have made a value itself.
func isHomeMade(v *value) bool { return !v.hint.Open }
