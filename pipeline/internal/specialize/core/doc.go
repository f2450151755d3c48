// Package core is the abstract interpreter that writes typed versions. It knows how values
// are held, but leaves what operations do with them to each [Knowledge].
//
// # Values and paths
//
// A [Builder] walks the general version's blocks in order. Along the way a [Path] maps each
// local and temporary to a [Value], which says what is certain of it: its [Kind], its bounds,
// and the registers that hold it. A number is unboxed, and may have a box as well. A tuple,
// an iterator or a new instance is virtual: it is held as its parts, and materialised only
// if an operation needs the object. This is partial escape analysis.
//
// Where paths meet, each converts its values to the join of all their forms (merge.go). The
// head of a loop assumes the forms that enter it. If a back edge brings others, the head is
// widened and the function is written again, until a fixed point (loops.go). Last, the
// guards and reads that no turn can change are hoisted out of the loops that run no unknown code (hoist.go).
//
// # Guards and deoptimisation
//
// A handler checks each assumption with a guard. A guard that fails deoptimises to the
// checkpoint, which is the place just after the last effect. What was done since then could
// not be seen, so the general version simply does it again. In
//
//	items[i] = 0        # an effect, so the next statement starts a checkpoint
//	y = a * b + c       # guards for three types and two overflows
//
// all five guards share one [ir.FrameState] (deoptimise.go). Hence the one rule for a
// handler: every guard comes before the operation's first effect.
//
// Code that raises or handles an exception is left to the general version in the same way.
// That version comes back by on-stack replacement at the head of an outermost loop.
//
// # Calls
//
// A small function is inlined for as long as it runs no unknown code, so it never needs a
// frame: its guards go back to before the call (inline.go). If that cannot be finished the
// attempt is undone. Before unknown code runs, the frame is made true (observers.go).
//
// # Versions
//
// A function has a version for each likely combination of argument types (versions.go).
// [Optimise] builds those of all the modules of a build, and drops the ones that gain too little.
package core
