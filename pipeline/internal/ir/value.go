package ir

import (
	"math"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
)

// Value is an index into Func.Values.
type Value int32

// NoValue is the absence of a value.
const NoValue Value = 0

// Type is how a value is held.
type Type uint8

// The types.
const (
	Void    Type = iota
	Object       // a Python object
	Int          // of 64 bits
	Float        // a double
	Bool         // which serves as an Int too
	Address      // of something static, or inside an object

	// These describe only the operands of primitives.
	Slot     // a local
	Name     // an object that is a constant
	Scalar   // an Int, a Float or a Bool
	Anything // but a local
)

// Class says where a value lives.
type Class uint8

// The classes of value.
const (
	// A Temp is a register. It may be assigned in several places, but on
	// every path before it is used, and never by an operation that reads it.
	Temp Class = iota + 1
	// A Local is a slot of the frame. Only Load, Store and their like name one.
	Local
	// A Const is an object of the module's pool.
	Const
	// An Immediate is an Int, a Float or a Bool that is known.
	Immediate
	// Null is the absence of an object.
	Null
	// A Symbolic value is one that has a name until the program is linked or run.
	Symbolic
)

// ValueInfo describes a value.
type ValueInfo struct {
	Class Class
	Type  Type
	// Nullable marks a temporary object that may be null.
	Nullable bool
	// Inert marks an object, such as a number, whose release runs no code and frees no other.
	Inert bool
	// Slot is a local's index in the frame.
	Slot int32
	// Name is that of a local.
	Name     string
	Constant *Constant
	// Int is an immediate's value, or the bits of one that is a Float.
	Int    int64
	Symbol *Symbol
	// Hint is the likely type of a temporary or a parameter, or nil.
	Hint *hints.Type
}

// Float returns the value of an immediate of that type.
func (info *ValueInfo) Float() float64 { return math.Float64frombits(uint64(info.Int)) }

// SymbolKind says what a [Symbol] names.
type SymbolKind uint8

// The kinds of symbol.
const (
	BuiltinSymbol  SymbolKind = iota // the original builtin of a Name, whatever has been patched since
	CodeSymbol                       // the runtime's description of a Func
	DigestSymbol                     // the Fingerprint of a Func
	VersionSymbol                    // the Index-th typed version of a Func
	ArgumentSymbol                   // the number that the Index-th parameter of a typed version is given
	PrimSymbol                       // the runtime's function for the primitive of a Name
	EnumSymbol                       // the runtime's enumerator of a Name
	KernelSymbol                     // the record of how the Index-th of the function's Kernels has fared
)

// Symbol names something that the IR cannot spell as a constant. An object that it names is never freed.
type Symbol struct {
	Kind  SymbolKind
	Name  string
	Func  *Func
	Index int
}

type valueKey struct {
	constant *Constant
	symbol   Symbol
	number   int64
	class    Class
	of       Type
}

func (f *Func) add(info ValueInfo) Value {
	if len(f.Values) == cap(f.Values) {
		// Append would grow a long slice by only a quarter, and copy it five times over.
		f.Values = slices.Grow(f.Values, len(f.Values))
	}
	f.Values = append(f.Values, info)
	return Value(len(f.Values) - 1)
}

func (f *Func) intern(info ValueInfo) Value {
	key := valueKey{constant: info.Constant, number: info.Int, class: info.Class, of: info.Type}
	if info.Symbol != nil {
		key.symbol = *info.Symbol
	}
	v, known := f.interned[key]
	if !known {
		if f.interned == nil {
			f.interned = map[valueKey]Value{}
		}
		v = f.add(info)
		f.interned[key] = v
	}
	return v
}

// NewTemp adds a temporary. The hint may be nil.
func (f *Func) NewTemp(t Type, hint *hints.Type) Value {
	return f.add(ValueInfo{Class: Temp, Type: t, Hint: hint})
}

// NewLocal adds the next slot. Only a parameter has a hint.
func (f *Func) NewLocal(name string, hint *hints.Type) Value {
	v := f.add(ValueInfo{Class: Local, Type: Object, Slot: int32(len(f.Locals)), Name: name, Hint: hint})
	f.Locals = append(f.Locals, v)
	return v
}

// Const returns the value for a constant of the module's pool.
func (f *Func) Const(c *Constant) Value {
	return f.intern(ValueInfo{Class: Const, Type: Object, Constant: c})
}

// Str returns the value for a string constant, such as a name.
func (f *Func) Str(text string) Value { return f.Const(f.Module.Constants.Str(text)) }

// Int returns an immediate Int.
func (f *Func) Int(n int) Value { return f.Int64(int64(n)) }

// Int64 returns an immediate Int.
func (f *Func) Int64(n int64) Value { return f.intern(ValueInfo{Class: Immediate, Type: Int, Int: n}) }

// Float returns an immediate Float, which must not be a NaN.
func (f *Func) Float(x float64) Value {
	return f.intern(ValueInfo{Class: Immediate, Type: Float, Int: int64(math.Float64bits(x))})
}

// Bool returns an immediate Bool.
func (f *Func) Bool(b bool) Value {
	if b {
		return f.intern(ValueInfo{Class: Immediate, Type: Bool, Int: 1})
	}
	return f.intern(ValueInfo{Class: Immediate, Type: Bool})
}

// Zero returns the immediate 0 of a type.
func (f *Func) Zero(t Type) Value { return f.intern(ValueInfo{Class: Immediate, Type: t}) }

// Null returns the null object, which stands for an absent operand.
func (f *Func) Null() Value { return f.intern(ValueInfo{Class: Null, Type: Object, Nullable: true}) }

// Symbol returns the value that a symbol names.
func (f *Func) Symbol(t Type, symbol Symbol) Value {
	return f.intern(ValueInfo{Class: Symbolic, Type: t, Symbol: &symbol})
}

// Builtin returns the original builtin of a name. The runtime lists the names that it knows.
func (f *Func) Builtin(name string) Value {
	return f.Symbol(Object, Symbol{Kind: BuiltinSymbol, Name: name})
}

// CodeOf returns the address of the runtime's description of another function of the module.
func (f *Func) CodeOf(other *Func) Value {
	return f.Symbol(Address, Symbol{Kind: CodeSymbol, Func: other})
}

// Adopt returns this function's value for one of another function, maybe of another
// module, that is neither a temporary nor a local.
func (f *Func) Adopt(info ValueInfo) Value {
	if info.Constant != nil {
		info.Constant = f.Module.Constants.Adopt(info.Constant)
	}
	return f.intern(info)
}

// NamedSlots counts the slots that the code object lists.
func (f *Func) NamedSlots() int {
	count := len(f.VarNames) + len(f.FreeVars)
	if len(f.CellVars) == 0 {
		return count
	}
	sorted := slices.Sorted(slices.Values(f.VarNames))
	for _, name := range f.CellVars {
		if _, shared := slices.BinarySearch(sorted, name); !shared {
			count++
		}
	}
	return count
}

// IsFree reports whether a local's slot holds a cell of the closure.
func (f *Func) IsFree(local Value, namedSlots int) bool {
	slot := int(f.Values[local].Slot)
	return slot < namedSlots && slot >= namedSlots-len(f.FreeVars)
}

// FirstWritableFrames is the version of CPython from which f_locals writes through to a frame's slots.
const FirstWritableFrames = 13

// IsWritable reports whether other code may assign a local through f_locals.
func (f *Func) IsWritable(local Value, namedSlots int) bool {
	return f.Module.Minor >= FirstWritableFrames && int(f.Values[local].Slot) < namedSlots
}
