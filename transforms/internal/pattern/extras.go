package pattern

import "github.com/pleach/pleach/dom"

// A [Syntax] may also implement any of the interfaces in this file.

// EntryParser is for a language in which an entry of a joint list, such as a
// dict's `key: value`, is not code by itself.
type EntryParser interface {
	// Entries parses code as entries of the joint list that owner has. It returns
	// nil if the code is not that.
	Entries(code string, owner dom.Node) []dom.Node
}

// Completer is for a language with fields that the XML of a `build` may leave out,
// because they follow from the rest.
type Completer interface {
	// Complete fills those in, in a node and its children. Other fields may be empty.
	Complete(n dom.Node) error
}

// Namer is for a language whose names carry more than their text.
type Namer interface {
	// Name returns the node for a capture of text, or nil to leave it to Named.
	Name(c Capture) dom.Node
}

// Carrier is for a language whose nodes hold notes that are not plain facts.
type Carrier interface {
	// Carry returns what gives a node the note with that name of another, or nil.
	Carry(name string) func(to, from dom.Node)
}

// SignatureParser is for a language whose calls can name their arguments.
type SignatureParser interface {
	// Signature parses a parameter list, with its brackets.
	Signature(text string) (Signature, error)
}

// Signature binds the arguments of calls to a list of parameters.
type Signature interface {
	// Paths gives, for the capture of each parameter, an XPath from the call to its
	// arguments.
	Paths() map[string]string
	// Bind returns a capture for each parameter, or says why the call cannot be bound.
	Bind(call dom.Node) (Captures, error)
}
