// Package specialize gives functions typed versions: copies that assume likely types, check
// each assumption with a guard, and deoptimise to the general version where one fails.
//
// The method is partial evaluation. Package core interprets a function's general IR over
// abstract values, and writes only what is left to do at run time. It offers each operation
// to what is known of each kind of value, which has a package of its own:
//
//	objects      attributes, methods, constructors and special methods
//	texts        strs and single characters
//	numbers      ints, floats, complex numbers and the builtins on them
//	arrays       the elements of NumPy's arrays and of other buffers, and NumPy's scalars
//	formulas     expressions over whole arrays
//	containers   lists, tuples, bytes, dicts and sets
//	iterators    ranges, loops over containers, enumerate and zip
//	calls        inlining, direct calls and builtins
//	names        globals and closures
//
// For `total += p.x * 2.0`, where the hints say that p is a Point and x a float, objects
// turns get_attr into a guard on the class and a load. Then numbers turns mul into a guard
// on the float and a product of doubles, and core keeps total in a register. An operation
// that none of them takes is written as it was, on boxed operands. Last, package kernels
// gives the loops over arrays copies that the C compiler can vectorise.
package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/arrays"
	"github.com/pleach/pleach/pipeline/internal/specialize/calls"
	"github.com/pleach/pleach/pipeline/internal/specialize/containers"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/formulas"
	"github.com/pleach/pleach/pipeline/internal/specialize/iterators"
	"github.com/pleach/pleach/pipeline/internal/specialize/kernels"
	"github.com/pleach/pleach/pipeline/internal/specialize/names"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/pipeline/internal/specialize/objects"
	"github.com/pleach/pleach/pipeline/internal/specialize/texts"
)

// knowledge is in the order in which an operation is offered. Classes come first, since
// an instance may define any operator or call.
var knowledge = []core.Knowledge{
	objects.Knowledge, texts.Knowledge, numbers.Knowledge, arrays.Knowledge,
	containers.Knowledge, iterators.Knowledge, calls.Knowledge, names.Knowledge, kernels.Knowledge, formulas.Knowledge,
}

// Modules gives typed versions to the functions that gain from them. The modules are
// those of one build, and may inline or call directly each other's functions. Their
// general versions must be tidy, with their hot blocks marked.
func Modules(modules ...*ir.Module) { core.Optimise(modules, knowledge) }
