package python

import (
	"errors"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// blockFields are the fields through which every statement can be reached.
var blockFields = [...]python.Field{python.FBody, python.FHandlers, python.FOrelse, python.FFinalbody, python.FCases}

func (Syntax) Repair(tree *dom.Tree) { repairBlocks(tree.Root.(*python.Node)) }

// repairBlocks gives `pass` to each emptied block that Python requires. An emptied
// else needs none: in the tree it is no else.
func repairBlocks(n *python.Node) {
	for _, field := range blockFields {
		if slices.ContainsFunc(n.List(field), namesNothing) {
			n.SetList(field, slices.DeleteFunc(slices.Clone(n.List(field)), namesNothing))
		}
		for _, child := range n.List(field) {
			repairBlocks(child)
		}
	}
	needsPass := func(field python.Field) {
		if len(n.List(field)) == 0 {
			n.SetList(field, []*python.Node{python.New(python.Pass).At(n)})
		}
	}
	switch n.Kind {
	case python.Try, python.TryStar:
		if len(n.List(python.FHandlers)) == 0 {
			needsPass(python.FFinalbody)
		}
		needsPass(python.FBody)
	case python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.For, python.AsyncFor, python.While,
		python.If, python.With, python.AsyncWith, python.ExceptHandler, python.MatchCase:
		needsPass(python.FBody)
	}
}

// namesNothing recognises an import or the like whose last name was deleted.
func namesNothing(n *python.Node) bool {
	switch n.Kind {
	case python.Import, python.ImportFrom, python.Global, python.Nonlocal:
		return len(n.List(python.FNames)) == 0
	}
	return n.Kind == python.Delete && len(n.List(python.FTargets)) == 0
}

func parseImport(text string) (*python.Node, error) {
	tree, err := python.Parse("", []byte(text))
	if err != nil {
		return nil, err
	}
	if body := tree.Root.(*python.Node).List(python.FBody); len(body) != 1 || !body[0].Is(python.Import, python.ImportFrom) {
		return nil, errors.New("each entry must be one import statement, such as `import os`")
	}
	statements, err := ParseStatements(text)
	if err != nil {
		return nil, err
	}
	return statements[0], nil
}

func (Syntax) CheckImport(text string) error {
	_, err := parseImport(text)
	return err
}

func (Syntax) AddImports(tree *dom.Tree, imports []pattern.Import) error {
	module := tree.Root.(*python.Node)
	for _, needed := range imports {
		statement, err := parseImport(needed.Text)
		if err != nil {
			return err
		}
		var missing []*python.Node
		for _, alias := range statement.List(python.FNames) {
			present := isImported(module, statement, alias, needed.Uses[0])
			if clash := findClash(module, importedName(statement, alias), present, needed.Uses); clash != nil {
				return tree.Errorf(clash.Start, "rule %s needs `%s`, but %s is bound to something else here",
					needed.Rule, needed.Text, importedName(statement, alias).name)
			}
			if !present {
				missing = append(missing, alias)
			}
		}
		if len(missing) > 0 {
			insertImport(module, statement.SetList(python.FNames, missing))
		}
	}
	return nil
}

// isImported reports whether the module has an import that is in force at a use.
func isImported(module, wanted, alias *python.Node, firstUse int32) bool {
	for _, statement := range module.List(python.FBody) {
		if statement.Kind == wanted.Kind && statement.Str(python.FModule) == wanted.Str(python.FModule) &&
			statement.Int(python.FLevel) == wanted.Int(python.FLevel) &&
			slices.ContainsFunc(statement.List(python.FNames), func(other *python.Node) bool { return python.Equal(other, alias) }) {
			return true
		}
		// What a function's body uses may be imported below it, until some code runs.
		if firstUse < statement.End &&
			!statement.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.Import, python.ImportFrom) {
			return false
		}
	}
	return false
}

// findClash returns a binding that would hide an import from one of its uses, or
// that adding the import would disturb.
func findClash(module *python.Node, wanted binding, imported bool, uses []int32) (clash *python.Node) {
	eachBinding(module, func(scope, at *python.Node, b binding) {
		if clash != nil || b.name != wanted.name || b.origin == wanted.origin || b.name == "*" {
			return
		}
		first, _ := slices.BinarySearch(uses, scope.Start)
		if scope == module && !imported || scope != module && first < len(uses) && uses[first] < scope.End {
			clash = at
		}
	})
	return clash
}

// insertImport puts an import after the docstring and the leading imports, or
// first among those if it is from __future__.
func insertImport(module, statement *python.Node) {
	body := module.List(python.FBody)
	index := 0
	if len(body) > 0 && body[0].Kind == python.Expr && body[0].Get(python.FValue).Str(python.FType) == "str" {
		index++
	}
	isFuture := func(n *python.Node) bool { return n.Str(python.FModule) == "__future__" }
	for index < len(body) && body[index].Is(python.Import, python.ImportFrom) && (isFuture(body[index]) || !isFuture(statement)) {
		index++
	}
	var offset int32
	if index > 0 {
		offset = body[index-1].End
	}
	statement.Walk(func(n *python.Node) bool {
		n.Start, n.End = offset, offset
		return true
	})
	module.SetList(python.FBody, slices.Insert(body, index, statement))
}
