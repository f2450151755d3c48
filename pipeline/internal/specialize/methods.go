package specialize

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// charTests are the methods of a str that test one character.
var charTests = map[string]*ir.Prim{}

func init() {
	for _, name := range []string{"isalpha", "isdigit", "isalnum", "isspace", "islower", "isupper"} {
		charTests[name] = pure("char_"+name, ir.Bool, "pl_char_"+name+"($0)")
	}
}

var intMethods = map[string]*ir.Prim{
	"bit_length": pure("bit_length", ir.Int, "$0 == 0 ? 0 : 64 - __builtin_clzll($0 < 0 ? -(uint64_t)$0 : (uint64_t)$0)"),
	"bit_count":  pure("bit_count", ir.Int, "__builtin_popcountll($0 < 0 ? -(uint64_t)$0 : (uint64_t)$0)"),
}

// nativeMethods are those that every version has, and that are cheap enough for the lookup to matter.
var nativeMethods = map[kind][]string{
	list:      strings.Fields("append clear copy count extend index insert pop remove reverse"),
	dict:      strings.Fields("clear copy get items keys pop setdefault values"),
	set:       strings.Fields("add discard pop remove"),
	bytearray: strings.Fields("append extend"),
	str: strings.Fields(`count endswith find index isalnum isalpha isdigit islower isspace isupper join lower lstrip
		partition replace rfind rstrip split startswith strip upper`),
}

// callMethodOfType(owner, name, arguments...) borrows them all.
var callMethodOfType = &ir.Prim{Name: "call_native", C: "pl_call_native_method($0, $1, $@Native, $*2, $#2)", Result: ir.Object, Fails: ir.IfNull, Direct: true}

// hasNativeForm reports whether a method of a builtin type may be called without looking it up.
func (b *builder) hasNativeForm(owner *value, name string) bool {
	switch k := owner.likely(); {
	case k == char:
		return slices.Contains(nativeMethods[str], name)
	case k == integer:
		return intMethods[name] != nil && owner.isSureScalar()
	case k == list && (name == "append" || name == "pop"), k == dict && name == "get":
		return true
	default:
		// The others only save a lookup, which is not worth a guess.
		return slices.Contains(nativeMethods[k], name) && (owner.kind == k || !owner.hint.Open || b.inLoop())
	}
}

// callNative calls such a method. The first argument is its owner.
func (b *builder) callNative(op *ir.Op, name string, args []*value) bool {
	owner := args[0]
	switch {
	case owner.kind == list && name == "append" && len(args) == 2:
		item := b.object(args[1])
		b.emit(ir.ListAppend, b.object(owner), item)
		// The list keeps the item alive, and nothing else has changed.
		b.checkpoint, args[1].held = nil, false
		return b.answer(op, b.newNone())
	case owner.kind == list && name == "pop" && len(args) == 1:
		b.within(b.size(owner, list), interval{1, sizes.high})
		item := b.emit(listPop, b.object(owner))
		b.effect()
		return b.answer(op, b.owned(unknown, item))
	case owner.kind == dict && name == "get" && (len(args) == 2 || len(args) == 3) && isPlainKey(args[1]):
		if b.dictGet(op, owner, args[1], append(slices.Clip(args), b.newNone())[2]) {
			return true
		}
	case owner.kind == dict && len(args) == 1 && iteratorsOfViews[name] != unknown && isHomeMade(owner) && b.following().Prim == ir.GetIter:
		view := b.newVirtual(dictView, owner)
		view.names = []string{name}
		return b.define(op.Out[0], view)
	case owner.kind == integer && len(args) == 1:
		return b.answer(op, b.newInt(b.emit(intMethods[name], owner.raw), interval{0, 64}))
	case owner.kind == char && len(args) == 1 && charTests[name] != nil:
		return b.answer(op, b.newScalar(boolean, b.emit(charTests[name], owner.raw)))
	}
	objects := b.objects(args)
	return b.runsCode() && b.define(op.Out[0], b.owned(unknown, b.emit(callMethodOfType, slices.Insert(objects, 1, b.f.Str(name))...)))
}
