package ir

import (
	"fmt"
	"strconv"
	"strings"
)

var (
	typeNames = [...]string{Void: "void", Object: "object", Int: "int", Float: "float", Bool: "bool", Address: "address",
		Slot: "local", Name: "constant", Scalar: "number", Anything: "value"}
	exitNames = [...]string{
		Unreachable: "unreachable", Jump: "jump", Branch: "branch", IfPresent: "if_present",
		Return: "return", Unwind: "unwind", Transfer: "transfer",
	}
)

func (t Type) String() string { return typeNames[t] }

// String returns the text that --emit ir writes.
func (m *Module) String() string {
	var text strings.Builder
	for _, f := range m.Funcs {
		if !f.IsNative() {
			continue
		}
		f.print(&text, "func")
		for _, version := range f.Versions {
			version.Body.print(&text, "typed func")
			for number, kernel := range version.Body.Kernels {
				kernel.Body.print(&text, fmt.Sprintf("kernel %d on %s of", number, kernel.Body.namesOf(kernel.Inputs)))
			}
		}
	}
	return text.String()
}

func (f *Func) String() string {
	var text strings.Builder
	f.print(&text, "func")
	return text.String()
}

func (f *Func) print(text *strings.Builder, heading string) {
	fmt.Fprintf(text, "%s %s(%s)\n", heading, f.QualName, f.namesOf(f.Locals[:min(f.ParamCount(), len(f.Locals))]))
	for _, b := range f.Blocks {
		fmt.Fprintf(text, "b%d:", b.Index)
		if b.Point != 0 {
			fmt.Fprintf(text, " point %d", b.Point)
		}
		if b.Hot {
			text.WriteString(" hot")
		}
		text.WriteByte('\n')
		for i := range b.Ops {
			fmt.Fprintf(text, "\t%s\n", f.describe(&b.Ops[i]))
		}
		text.WriteString("\t" + exitNames[b.Exit])
		if b.State != nil {
			fmt.Fprintf(text, " to point %d", b.State.Point)
		}
		b.ExitUses(func(v Value) { text.WriteString(" " + f.NameOf(v)) })
		for _, next := range b.Next {
			if next != nil {
				fmt.Fprintf(text, " b%d", next.Index)
			}
		}
		text.WriteByte('\n')
	}
	text.WriteByte('\n')
}

func (f *Func) describe(op *Op) string {
	text := op.Prim.Name + "(" + f.namesOf(op.Args) + ")"
	if len(op.Out) > 0 {
		text = f.namesOf(op.Out) + " = " + text
	}
	if op.OnFail != nil {
		text += " else b" + strconv.Itoa(op.OnFail.Index)
	}
	return text
}

func (f *Func) namesOf(values []Value) string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = f.NameOf(v)
	}
	return strings.Join(names, ", ")
}

// NameOf spells a value. A temporary's letter is the first of its type.
func (f *Func) NameOf(v Value) string {
	if v <= NoValue || int(v) >= len(f.Values) {
		return "<none>"
	}
	switch info := &f.Values[v]; info.Class {
	case Temp:
		return info.Type.String()[:1] + strconv.Itoa(int(v))
	case Local:
		return "%" + info.Name
	case Const:
		return info.Constant.String()
	case Null:
		return "null"
	case Symbolic:
		return info.Symbol.String()
	default:
		if info.Type == Float {
			return "#" + strconv.FormatFloat(info.Float(), 'g', -1, 64)
		}
		return "#" + strconv.FormatInt(info.Int, 10)
	}
}

func (s *Symbol) String() string {
	switch {
	case s.Kind == VersionSymbol:
		return fmt.Sprintf("@%s/%d", s.Func.QualName, s.Index)
	case s.Kind == KernelSymbol:
		return fmt.Sprintf("@kernel%d", s.Index)
	case s.Kind == ArgumentSymbol:
		return fmt.Sprintf("@argument%d", s.Index)
	case s.Func != nil:
		return "@" + s.Func.QualName
	}
	return "@" + s.Name
}

// String spells a constant briefly, much as Python would.
func (c *Constant) String() string {
	switch c.Kind {
	case IntConstant:
		return c.Int.String()
	case FloatConstant:
		return fmt.Sprintf("float(%v)", c.Real)
	case ComplexConstant:
		return fmt.Sprintf("complex(%v, %v)", c.Real, c.Imag)
	case StrConstant:
		return strconv.Quote(c.Text)
	case BytesConstant:
		return "b" + strconv.Quote(c.Text)
	case TupleConstant:
		return fmt.Sprintf("<tuple of %d>", len(c.Items))
	case FrozenSetConstant:
		return fmt.Sprintf("<frozenset of %d>", len(c.Items))
	}
	return [...]string{NoneConstant: "None", TrueConstant: "True", FalseConstant: "False", EllipsisConstant: "..."}[c.Kind]
}
