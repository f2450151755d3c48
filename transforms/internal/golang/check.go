package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
)

// Print is [golang.Print], but refuses a result that the file alone shows will not compile,
// unless the source had such a fault too.
func Print(tree *dom.Tree) ([]byte, error) {
	return golang.PrintChecked(tree, func(draft *golang.Draft) error {
		before, err := resolveSource(tree)
		if err != nil || before.firstFault() != nil {
			return nil
		}
		now := resolve(draft)
		fault := now.firstFault()
		if fault == nil {
			fault = now.firstOrphan(before)
		}
		if fault == nil {
			return nil
		}
		message, _, _ := strings.Cut(fault.Msg, "\n")
		return tree.Errorf(draft.Origin(fault.Pos), "the result does not compile: %s", message)
	})
}

// certainErrors matches the errors of go/types that no other file or package could explain away.
var certainErrors = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(missing return|no new variables|label \S+ (declared and not used|not declared|already declared)|` +
		`(break|continue) (is )?not in|invalid (break|continue) label|goto \S+ jumps|fallthrough statement|cannot fallthrough|multiple defaults|` +
		`duplicate (case|field name|key|index|method)|(not enough|too many) (return values|arguments)|assignment mismatch)|` +
		` redeclared( in this block)?$| is not used$`)
})

func (r *resolution) firstFault() *types.Error {
	for i, err := range r.errors {
		// What is not loaded may be several values, and the name of such a package is only a guess.
		first, _, _ := strings.Cut(err.Msg, "\n")
		if certainErrors().MatchString(first) && !strings.Contains(err.Msg, "unknown") && !r.inImports(err.Pos) {
			return &r.errors[i]
		}
	}
	return r.firstUnusedVariable()
}

func (r *resolution) inImports(position token.Pos) bool {
	return len(r.File.Imports) > 0 && position <= r.File.Imports[len(r.File.Imports)-1].End()
}

// firstUnusedVariable does what go/types leaves undone for a variable whose type is unknown.
func (r *resolution) firstUnusedVariable() *types.Error {
	var declared []*ast.Ident
	// An identifier that go/types did not get to may be a use of any variable of its name.
	used, unresolved, passive := map[token.Pos]bool{}, map[string]bool{}, map[ast.Expr]bool{}
	for n := range ast.Preorder(r.File) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			passive[n.Sel] = true
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				passive[target] = n.Tok == token.ASSIGN || n.Tok == token.DEFINE
			}
		case *ast.TypeSwitchStmt:
			if guard, declares := n.Assign.(*ast.AssignStmt); declares {
				declared = append(declared, guard.Lhs[0].(*ast.Ident))
			}
		case *ast.Ident:
			definition, defines := r.Defs[n]
			switch variable, _ := definition.(*types.Var); {
			case variable != nil && variable.Kind() == types.LocalVar:
				declared = append(declared, n)
			case defines || passive[n]:
			case r.Uses[n] != nil:
				used[r.Uses[n].Pos()] = true
			default:
				unresolved[n.Name] = true
			}
		}
	}
	for _, name := range declared {
		if name.Name != "_" && !used[name.Pos()] && !unresolved[name.Name] {
			return &types.Error{Pos: name.Pos(), Msg: "declared and not used: " + name.Name}
		}
	}
	return nil
}

// firstOrphan finds an identifier of the source whose declaration is gone, or out of its reach.
func (r *resolution) firstOrphan(before *resolution) *types.Error {
	wasDeclared := map[int32]bool{}
	for name := range before.Uses {
		if n := before.NodeOf(name); n != nil && before.declared(name) != nil {
			wasDeclared[n.Start] = true
		}
	}
	undefined := map[token.Pos]string{}
	for _, err := range r.errors {
		if name, found := strings.CutPrefix(err.Msg, "undefined: "); found {
			undefined[err.Pos] = name
		}
	}
	for n := range ast.Preorder(r.File) {
		name, ok := n.(*ast.Ident)
		if !ok || undefined[name.Pos()] != name.Name {
			continue
		}
		// A renamed identifier may be declared in another file.
		if old, _ := r.NodeOf(name).Syntax().(*ast.Ident); old != nil && old.Name == name.Name && wasDeclared[r.NodeOf(name).Start] {
			return &types.Error{Pos: name.Pos(), Msg: "undefined: " + name.Name}
		}
	}
	return nil
}
