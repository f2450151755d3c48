package python

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/internal/pattern"
	"github.com/pleach/pleach/transforms/scope"
)

// addedForUse is a note on an imported name that was added because a template reads it.
// If a later rule takes that code away, PruneImports removes the import again.
const addedForUse = "transforms.addedForUse"

// anyMinor is the Python that names are resolved for. They resolve alike in all.
const anyMinor = 11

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

// AddImports adds each import that is not in force where a rule needs it. It fails if the
// new code's name would mean something else, or if the import would change what another does.
func (Syntax) AddImports(tree *dom.Tree, imports []pattern.Import) error {
	module := tree.Root.(*python.Node)
	names := indexNames(tree)
	for _, needed := range imports {
		statement, err := parseImport(needed.Text)
		if err != nil {
			return err
		}
		var missing []*python.Node
		for _, alias := range statement.List(python.FNames) {
			wanted := importedAs{statement, alias}
			present, clash := names.check(wanted, needed.Uses, imports)
			if clash.at != nil {
				return tree.Errorf(clash.at.Start, "rule %s needs `%s`, but %s %s", needed.Rule, needed.Text, wanted.binding().name, clash.why)
			}
			if present {
				continue
			}
			if missing = append(missing, alias); templateReads(needed.Code, wanted.binding().name) && !isFuture(statement) {
				alias.SetNote(addedForUse, true)
			}
			names.add(wanted, needed.Uses[0].Start)
		}
		if len(missing) > 0 {
			index := importIndex(module, isFuture(statement))
			if !isFuture(statement) {
				index = max(index, names.indexBelowStars())
			}
			insertImport(module, statement.SetList(python.FNames, missing), index)
		}
	}
	return nil
}

// notNames matches the parts of a template in which a word is no variable: comments, strings, attributes and captures.
var notNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#.*|"[^"\n]*"|'[^'\n]*'|[.$]\w+`) })

// templateReads reports whether a template has a name as code. If not, its import is wanted for some other reason.
func templateReads(template, name string) bool {
	return containsWord(notNames().ReplaceAllString(template, " "), name)
}

// importedAs is one name of an import statement.
type importedAs struct{ statement, alias *python.Node }

func (i importedAs) binding() binding { return importedName(i.statement, i.alias) }

func (i importedAs) equals(other importedAs) bool {
	return i.statement.Kind == other.statement.Kind && i.binding() == other.binding() &&
		i.alias.Str(python.FName) == other.alias.Str(python.FName)
}

// nameIndex lists, by name, the places in a module that read or bind it.
type nameIndex struct {
	module   *python.Node
	reads    map[string][]read
	bindings map[string][]bindingSite
	// starred has the module's own statements that are or hold an `import *`.
	starred map[*python.Node]bool

	// statement is the one of those that is being walked.
	statement *python.Node
	// inForce has, during the walk, the imports that have surely run: the last, which links to the others.
	inForce *importChain
}

type importChain struct {
	importedAs
	earlier *importChain
}

type read struct {
	node    *python.Node
	inForce *importChain
}

type bindingSite struct {
	binding
	at *python.Node
	// symbol is nil for an import that has just been added.
	symbol *scope.Symbol
}

func (b bindingSite) isGlobal() bool { return b.symbol == nil || b.symbol.IsGlobal() }

func indexNames(tree *dom.Tree) *nameIndex {
	_, _ = scope.Analyze(tree, anyMinor) // a fault is for the printer's check to report
	x := &nameIndex{module: tree.Root.(*python.Node), reads: map[string][]read{}, bindings: map[string][]bindingSite{}, starred: map[*python.Node]bool{}}
	eachBinding(x.module, func(_, at *python.Node, b binding) {
		if symbol := scope.SymbolOf(at); symbol != nil || b.name == "*" && at.Kind == python.Alias {
			x.bindings[b.name] = append(x.bindings[b.name], bindingSite{b, at, symbol})
		}
	})
	for _, statement := range x.module.List(python.FBody) {
		x.statement = statement
		x.collectReads(statement)
	}
	return x
}

func (x *nameIndex) collectReads(n *python.Node) {
	switch n.Kind {
	case python.Name:
		if id := n.Str(python.FID); n.Ctx() == python.Load && scope.SymbolOf(n) != nil {
			x.reads[id] = append(x.reads[id], read{n, x.inForce})
		}
	case python.Import, python.ImportFrom:
		for _, alias := range n.List(python.FNames) {
			if x.inForce = (&importChain{importedAs{n, alias}, x.inForce}); alias.Str(python.FName) == "*" {
				x.starred[x.statement] = true
			}
		}
	default:
		// An import in a block is not sure to have run outside of it.
		outer, block := x.inForce, python.Field(0)
		for field, child := range n.Children() {
			if field != block {
				x.inForce, block = outer, field
			}
			x.collectReads(child)
		}
		x.inForce = outer
	}
}

// add records an import that is added to the module. A clash with it is reported at an offset.
func (x *nameIndex) add(added importedAs, offset int32) {
	at, b := python.New(python.Alias), added.binding()
	at.Start = offset
	x.bindings[b.name] = append(x.bindings[b.name], bindingSite{binding: b, at: at})
}

// clash is why an import cannot be had, and the node to blame.
type clash struct {
	at  *python.Node
	why string
}

const boundOtherwise = "is bound to something else here"

// check reports whether an import is present for the code that a rule made in some places.
func (x *nameIndex) check(wanted importedAs, uses pattern.Extents, all []pattern.Import) (present bool, fault clash) {
	b := wanted.binding()
	if isFuture(wanted.statement) || b.name == "*" {
		return x.isImportedFor(wanted, uses[0].Start), clash{}
	}
	// Whether the import stands further down is worth asking for each read only if it is anywhere.
	found, anywhere := false, x.isImportedFor(wanted, math.MaxInt32)
	present = true
	for _, r := range x.reads[b.name] {
		if uses.Made(r.node) {
			served, fault := x.checkRead(wanted, r, anywhere && present)
			if fault.at != nil {
				return false, fault
			}
			found, present = true, present && served
		}
	}
	if !found {
		present = x.isImportedFor(wanted, uses[0].Start)
	}
	if !present {
		fault = x.checkAddition(b, uses[0].Start, all)
	}
	return present, fault
}

// checkRead reports whether the module already has the import for a name that a template
// made. It finds fault if that name could mean anything else.
func (x *nameIndex) checkRead(wanted importedAs, r read, mayStandBelow bool) (served bool, fault clash) {
	b, symbol := wanted.binding(), scope.SymbolOf(r.node)
	deferred := runsLater(symbol.Scope)
	var first *python.Node
	for _, site := range x.bindings[b.name] {
		if site.symbol == nil || site.symbol.Origin != symbol.Origin {
			continue
		}
		// What the module binds further down cannot reach a read that runs in its turn.
		harmless := !deferred && site.symbol.Scope.Kind == scope.Module && site.at.Start > r.node.Start
		if site.origin != b.origin && !harmless {
			return false, clash{site.at, boundOtherwise}
		}
		if first == nil {
			first = site.at
		}
	}
	bound := symbol.IsGlobal()
	for earlier := r.inForce; earlier != nil; earlier = earlier.earlier {
		if other := scope.SymbolOf(earlier.alias); other != nil && other.Origin == symbol.Origin {
			if earlier.equals(wanted) {
				return true, clash{}
			}
			bound = true
		}
	}
	if !bound && first != nil {
		return false, clash{first, "is made a local variable by this import, which may not have run where the new code is"}
	}
	return mayStandBelow && deferred && symbol.IsGlobal() && x.isImportedFor(wanted, r.node.Start), clash{}
}

// runsLater reports whether a scope's code runs only when something calls it.
func runsLater(s *scope.Scope) bool {
	for ; s != nil; s = s.Parent {
		if s.Kind == scope.Function || s.Kind == scope.Lambda {
			return true
		}
	}
	return false
}

// checkAddition finds what a new import at the top of the module would disturb, or be undone by.
func (x *nameIndex) checkAddition(wanted binding, firstUse int32, all []pattern.Import) clash {
	alreadyBound := false
	for _, site := range x.bindings[wanted.name] {
		if site.isGlobal() && site.origin != wanted.origin {
			return clash{site.at, boundOtherwise}
		}
		alreadyBound = alreadyBound || site.isGlobal()
	}
	stars := x.bindings["*"]
	if below := x.indexBelowStars(); below > importIndex(x.module, false) && firstUse < x.module.List(python.FBody)[below-1].End {
		return clash{stars[len(stars)-1].at, "may be bound again by this `import *`"}
	}
	for _, r := range x.reads[wanted.name] {
		intended := slices.ContainsFunc(all, func(i pattern.Import) bool { return i.Uses.Made(r.node) && containsWord(i.Text, wanted.name) })
		switch {
		case intended || alreadyBound || !scope.SymbolOf(r.node).IsGlobal():
		case builtins.IsBuiltin(wanted.name):
			return clash{r.node, "here means the builtin, and would no longer"}
		case len(stars) > 0:
			return clash{r.node, "here comes from an `import *`, and would no longer"}
		}
	}
	return clash{}
}

// indexBelowStars returns where an import goes so that no `import *` can bind its name again.
func (x *nameIndex) indexBelowStars() int {
	for i, statement := range slices.Backward(x.module.List(python.FBody)) {
		if x.starred[statement] {
			return i + 1
		}
	}
	return 0
}

// isImportedFor reports whether the module has an import that is in force in a function at
// an offset. That may stand below the function, as long as no code runs between them.
func (x *nameIndex) isImportedFor(wanted importedAs, use int32) bool {
	for _, statement := range x.module.List(python.FBody) {
		isImport := statement.Is(python.Import, python.ImportFrom)
		if isImport && slices.ContainsFunc(statement.List(python.FNames), func(alias *python.Node) bool { return wanted.equals(importedAs{statement, alias}) }) {
			return true
		}
		if use < statement.End && !isImport && !statement.Has(python.FDecoratorList) && !statement.IsString() {
			return false
		}
	}
	return false
}

func isFuture(n *python.Node) bool { return n.Str(python.FModule) == "__future__" }

// importIndex returns where an import goes among the statements of a module: after the
// docstring and the leading imports, or first among those if it is from __future__.
func importIndex(module *python.Node, future bool) (index int) {
	body := module.List(python.FBody)
	if firstStatement(module).IsString() {
		index++
	}
	for index < len(body) && body[index].Is(python.Import, python.ImportFrom) && (isFuture(body[index]) || !future) {
		index++
	}
	return index
}

func insertImport(module, statement *python.Node, index int) {
	body := module.List(python.FBody)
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
