// Package lower turns the core language that transforms/compiler leaves into IR.
package lower

import (
	"errors"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Options describe the module and its target.
type Options struct {
	Name      string // dotted
	IsPackage bool
	Minor     int // of the target CPython
}

// Module lowers a tree that compiler.Run has prepared.
func Module(tree *dom.Tree, options Options) (*ir.Module, error) { return nil, errors.ErrUnsupported }
