package pipeline

import (
	"errors"
	"time"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/transforms"
)

type translateOptions struct {
	Module    string // dotted
	IsPackage bool
	Minor     int // of the target CPython
	// Rules run before the compiler's own.
	Rules []*transforms.Phase
	// EmitIR asks for the IR's text instead of C.
	EmitIR bool
	// Annotate asks for translation.Lines.
	Annotate bool
	// Timing, if set, is told how long each stage took.
	Timing func(stage string, took time.Duration)
}

type translation struct {
	Text []byte // C or IR
	// Lines is indexed by line number, and lacks lines that made no code.
	Lines map[int]*lineReport
}

// lineReport says what became of one line of source.
type lineReport struct {
	// Generic and Specialised count the operations on the path that is expected to run.
	Generic, Specialised int
	// Types has entries such as "total: float".
	Types []string
	// Rules are the ids of those that fired.
	Rules []string
	// Reasons say why operations stayed generic.
	Reasons []string
	C       string
}

// translate turns a parsed module into C. It changes the tree.
func translate(tree *dom.Tree, options translateOptions) (*translation, error) {
	return nil, errors.New("the back end is not connected yet")
}
