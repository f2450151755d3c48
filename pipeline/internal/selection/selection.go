// Package selection replaces general primitives by cheaper ones, where the
// code around an operation shows which will do. It knows no types.
package selection

import "github.com/pleach/pleach/pipeline/internal/ir"

// Run rewrites a function in place, before its references are counted.
func Run(f *ir.Func) {}
