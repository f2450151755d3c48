package specialize

import "github.com/pleach/pleach/pipeline/internal/ir"

// Modules gives typed versions to the functions that gain from them. The modules are
// those of one build, and may inline or call directly each other's functions. Their
// general versions must be tidy, with their hot blocks marked.
func Modules(modules ...*ir.Module) {
	// An operation goes to the first that has a better form of it. Classes come first,
	// since an instance may define any operator or call.
	optimise(modules, []knowledge{objectsKnowledge, textsKnowledge, numbersKnowledge, arraysKnowledge, containersKnowledge, iteratorsKnowledge, callsKnowledge, namesKnowledge})
}
