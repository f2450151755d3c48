package gather

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleach/pleach/transforms/scope"
)

// Keys returns the key in [hints.ModuleProfile.Functions] of a module's body, and of each def and lambda in it.
func Keys(module *scope.Scope) map[*scope.Scope]string {
	var functions []*scope.Scope
	for pending := []*scope.Scope{module}; len(pending) > 0; pending = pending[1:] {
		if s := pending[0]; s.Kind == scope.Function || s.Kind == scope.Lambda {
			functions = append(functions, s)
		}
		pending = append(pending, pending[0].Children...)
	}
	slices.SortStableFunc(functions, func(a, b *scope.Scope) int { return cmp.Compare(a.Node.Start, b.Node.Start) })
	keys, defined := map[*scope.Scope]string{module: "<module>"}, map[string]int{}
	for _, s := range functions {
		keys[s] = s.QualName
		if defined[s.QualName]++; defined[s.QualName] > 1 {
			keys[s] += fmt.Sprint("#", defined[s.QualName])
		}
	}
	return keys
}
