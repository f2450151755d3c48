package python

import "github.com/pleach/pleach/dom"

// Kinds that only the compiler makes. They are unstable: any release may change
// them. To add one, add its constant here and its row to compilerKinds.
const (
	// ForRange is a For whose iter calls the builtin range. The call is kept,
	// so that what it calls can be checked at run time.
	ForRange dom.Kind = firstCompilerKind + iota
)

var compilerKinds = map[dom.Kind]kindSpec{
	ForRange: {"ForRange", "stmt", "target:expr iter:expr body:stmt* orelse:stmt*"},
}

// Fields that only the compiler's kinds have, as unstable as those. To add one,
// add its constant here and its name to compilerFields.
const (
	_ Field = firstCompilerField - 1 + iota
)

var compilerFields = map[Field]string{}
