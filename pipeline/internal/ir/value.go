package ir

import (
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom"
)

// Value is an index into Func.Values.
type Value int32

// NoValue is the absence of a value.
const NoValue Value = 0

// Type is how a value is held in C.
type Type uint8

// The types.
const (
	Void    Type = iota
	Object       // PyObject *
	Int          // int64_t
	Float        // double
	Bool         // int, 0 or 1
	Address      // of something static, or inside an object
)

// Class says where a value lives.
type Class uint8

// The classes of value.
const (
	// A Temp is a C variable. It may be assigned in several places, but on
	// every path before it is used, and never by an operation that reads it.
	Temp Class = iota + 1
	// A Local is a slot of the frame. Only Load, Store and their like name one.
	Local
	// A Const is an object of the module's pool.
	Const
	// A Literal is C text.
	Literal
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
	// Text is a local's name, or a literal's C.
	Text     string
	Constant *Constant
	// Node is the expression, target or parameter whose value this is. Its
	// facts are hints to the specialiser.
	Node dom.Node
}

type valueKey struct {
	constant *Constant
	text     string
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
	key := valueKey{info.Constant, info.Text, info.Type}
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

// NewTemp adds a temporary. The node may be nil.
func (f *Func) NewTemp(t Type, node dom.Node) Value {
	return f.add(ValueInfo{Class: Temp, Type: t, Node: node})
}

// NewLocal adds the next slot. A parameter's node is its declaration.
func (f *Func) NewLocal(name string, node dom.Node) Value {
	v := f.add(ValueInfo{Class: Local, Type: Object, Slot: int32(len(f.Locals)), Text: name, Node: node})
	f.Locals = append(f.Locals, v)
	return v
}

// Const returns the value for a constant of the module's pool.
func (f *Func) Const(c *Constant) Value {
	return f.intern(ValueInfo{Class: Const, Type: Object, Constant: c})
}

// Str returns the value for a string constant, such as a name.
func (f *Func) Str(text string) Value { return f.Const(f.Module.Constants.Str(text)) }

// Literal returns the value for a C expression. It must hold no user's text.
// An object that it names is never freed.
func (f *Func) Literal(t Type, c string) Value {
	return f.intern(ValueInfo{Class: Literal, Type: t, Text: c})
}

// Int returns an Int literal.
func (f *Func) Int(n int) Value { return f.Literal(Int, strconv.Itoa(n)) }

// Bool returns a Bool literal.
func (f *Func) Bool(b bool) Value {
	if b {
		return f.Literal(Bool, "1")
	}
	return f.Literal(Bool, "0")
}

// Null returns the null object, which stands for an absent operand.
func (f *Func) Null() Value {
	return f.intern(ValueInfo{Class: Literal, Type: Object, Text: "NULL", Nullable: true})
}

// CodeOf returns the address of the PlCode that describes another function.
func (f *Func) CodeOf(other *Func) Value {
	return f.Literal(Address, "&codes["+strconv.Itoa(other.Index)+"]")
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
