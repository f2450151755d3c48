// Package builtins is the one table of what pleach knows of Python's builtins, the
// methods of builtin types and the common parts of the standard library.
//
// A [Row] has a column for each pass, and a pass leaves alone a function whose column
// is empty. So a row may start with a name and a type, and grow as it proves useful:
//
//	{
//		Name: "isqrt", Returns: "int|expect[$*, int]",                    // inference
//		Pure: Purity{Takes: Int, Domain: &interval.NotNegative, Gives: Int}, // proofs
//		Typed: Typed{Least: 1, Most: 1, Takes: Int, Gives: Int,           // typed versions
//			Domain: &interval.NotNegative, Range: &interval.NotNegative, Primitive: "int_isqrt"},
//	}
//
// From that, n in isqrt(n) is likely an int, isqrt(k) is pure where k is proved not to
// be negative, and a typed version calls the C function on an unboxed int, behind
// guards that the callee is the original and that the argument is in the domain.
//
// Where data cannot say what a function does, as for range or zip, the column names a
// model that the pass implements, and that other rows may share.
//
// The package serves pleach's own packages and is unstable: any release may change it.
package builtins

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// Row is all that is known of one function, method or constant.
type Row struct {
	// Name is written without its owner, and several that share every column may be
	// written in one row with spaces between. In a row that [Lookup] returns it is one
	// name, with its owner: len, list.append or math.sqrt.
	Name string

	// Returns is the signature: the likely type of a call's result, as a [Term].
	Returns string
	// ReturnsWith takes its place for a call with so many positional arguments.
	ReturnsWith map[int]string
	// Is gives the type of a constant or an attribute, as a [Term].
	Is string

	// Pure says when a call has no effect and cannot raise.
	Pure Purity
	// Aliasing says what becomes of the objects that a call is given.
	Aliasing Aliasing

	// Fold computes a call on one or more constants, or declines.
	Fold func(args []any) (result any, ok bool)
	// Consumes says that it drains its one argument at once, so that it can run as
	// one loop with a generator expression. Package lower has that loop.
	Consumes bool

	// Typed is its form on unboxed values, for typed versions.
	Typed Typed
	// Shortcuts name, by the number of arguments, a function of the runtime that does the
	// call on objects. It takes the callee first, and calls it if it is not the original.
	Shortcuts map[int]string
	// Direct marks a method that every version has, and that is cheap enough for its
	// lookup to matter. A typed version that knows the receiver's type skips the lookup.
	Direct bool

	// IsClass marks a class whose name is not in CapWords, and so does not show it.
	IsClass bool
	// PlainClass marks a class without a metaclass that isinstance is often asked about.
	PlainClass bool
	// Introspective marks a function through which code reaches variables without naming them.
	Introspective bool
	// Optional marks a builtin that only site, or only some versions or platforms, provide.
	Optional bool

	// Owner is the module or class that has it, or "" for a name of the builtins module.
	Owner string
	// InBuiltins says that it is a name of the builtins module, or a member of one.
	InBuiltins bool
}

// Member returns the row's name without its owner.
func (r *Row) Member() string { return r.Name[strings.LastIndexByte(r.Name, '.')+1:] }

// Qualified returns the row's name as @callee spells it.
func (r *Row) Qualified() string {
	if r.InBuiltins {
		return "builtins." + r.Name
	}
	return r.Name
}

// section is the rows of one module or class.
type section struct {
	owner string
	rows  []Row
}

type table struct {
	rows   []*Row
	byName map[string]*Row
	// owners has all that stands before a dot in any name.
	owners map[string]bool
}

var index = sync.OnceValue(func() *table {
	t := &table{byName: map[string]*Row{}, owners: map[string]bool{}}
	for _, s := range slices.Concat([]section{{"", functions}}, methods, library) {
		prefix := ""
		for part := range strings.FieldsFuncSeq(s.owner, func(c rune) bool { return c == '.' }) {
			t.owners[prefix+part] = true
			prefix += part + "."
		}
		owner := t.byName[s.owner]
		for _, written := range s.rows {
			for name := range strings.FieldsSeq(written.Name) {
				row := written
				row.Name, row.Owner, row.InBuiltins = prefix+name, s.owner, s.owner == "" || owner != nil && owner.InBuiltins
				t.rows, t.byName[row.Name] = append(t.rows, &row), &row
			}
		}
	}
	return t
})

// unknown is the row of a name that the table does not have.
var unknown = &Row{}

// Lookup returns the row of a name such as len, list.append or math.sqrt. For a name
// that the table does not have, every column is empty. Rows must not be changed.
func Lookup(name string) *Row {
	if row := index().byName[name]; row != nil {
		return row
	}
	return unknown
}

// Resolved is [Lookup] for a name as @resolved spells it, such as builtins.len.
func Resolved(qualified string) *Row {
	name, inBuiltins := strings.CutPrefix(qualified, "builtins.")
	if row := Lookup(name); row.InBuiltins == inBuiltins {
		return row
	}
	return unknown
}

// IsBuiltin reports whether the builtins module of any supported Python has a name.
func IsBuiltin(name string) bool {
	row := Lookup(name)
	return row.InBuiltins && row.Owner == ""
}

// HasMembers reports whether the table knows anything within a module or class.
func HasMembers(owner string) bool { return index().owners[owner] }

// All yields every row, in the table's order.
func All() iter.Seq[*Row] { return slices.Values(index().rows) }

// Names returns the qualified names of the rows that pass a test.
func Names(test func(*Row) bool) (names []string) {
	for row := range All() {
		if test(row) {
			names = append(names, row.Qualified())
		}
	}
	return names
}
