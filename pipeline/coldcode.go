package pipeline

import (
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/hints/gather"
	"github.com/pleach/pleach/transforms/scope"
)

// neverRan is why code that a profile did not reach has no C.
const neverRan = "it never ran while the profile was recorded"

// coldCode returns the test by which lowering leaves as bytecode what a module's profile never saw run.
// A function that has changed since has no entry, so it is compiled, and so are those around it.
func coldCode(profile *hints.ModuleProfile, module *scope.Scope) func(*scope.Scope) string {
	if profile == nil {
		return nil
	}
	keys, mayRun := gather.Keys(module), map[*scope.Scope]bool{}
	for s, key := range keys {
		if seen := profile.Functions[key]; seen == nil || seen.Calls > 0 {
			for ; s != nil; s = s.Parent {
				mayRun[s] = true
			}
		}
	}
	return func(s *scope.Scope) string {
		if _, isProfiled := keys[s]; isProfiled && !mayRun[s] {
			return neverRan
		}
		return ""
	}
}
