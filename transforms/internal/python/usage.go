package python

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

// words yields the runs of letters, digits and underscores in a text.
func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		return r < utf8.RuneSelf && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
}

func containsWord(text, word string) bool {
	for other := range words(text) {
		if other == word {
			return true
		}
	}
	return false
}

// usage gathers what a module does with some names.
type usage struct {
	names map[string]bool
	// uses are by name. bindings counts the places that bind each.
	uses     map[string][]nameUse
	bindings map[string]int
	// member is the statement of the module, or of a class in it, that is being visited.
	member *member
}

// member is such a statement. Where it binds none of the names, each use in it is of the global.
type member struct{ binds bool }

// nameUse is a read or a del. path is the name with the attributes that follow it, such as
// os.path.join. node is nil for a use in a string or a comment, which may mean any binding.
type nameUse struct {
	node   *python.Node
	path   string
	member *member
}

// typeComment matches the type of a comment such as `# type: List[int]`.
var typeComment = regexp.MustCompile(`#\s*type:([^\r\n#]*)`)

// unusedImports returns the removable imports of some names that nothing uses.
func unusedImports(tree *dom.Tree, names map[string]bool) []importedAs {
	module := tree.Root.(*python.Node)
	u := usage{names: names, uses: map[string][]nameUse{}, bindings: map[string]int{}}
	outline := u.outline(module)
	for rest := tree.Source; strings.Contains(rest, "type:"); {
		at := strings.Index(rest, "type:")
		line, _, _ := strings.Cut(rest[strings.LastIndexAny(rest[:at], "#\n")+1:], "\n")
		if found := typeComment.FindStringSubmatch("#" + line); found != nil {
			u.mention(found[1])
		}
		rest = rest[at+len("type:"):]
	}
	imports := slices.DeleteFunc(removableImports(module, nil), func(i importedAs) bool { return !names[i.binding().name] })
	// Which binding a use means is a question only if there are several.
	resolved := slices.ContainsFunc(imports, func(i importedAs) bool {
		return u.bindings[i.binding().name] > 1 && len(u.uses[i.binding().name]) > 0
	})
	if resolved {
		_, _ = scope.Analyze(&dom.Tree{Name: tree.Name, Source: tree.Source, Root: outline}, anyMinor) // even a faulty module has scopes
	}
	byName := map[string][]importedAs{}
	for _, i := range imports {
		byName[i.binding().name] = append(byName[i.binding().name], i)
	}
	return slices.DeleteFunc(imports, func(i importedAs) bool {
		name := i.binding().name
		return slices.ContainsFunc(u.uses[name], func(use nameUse) bool {
			return use.node == nil || !resolved || sameVariable(use, i.alias) && needs(use, i, byName[name])
		})
	})
}

// outline visits a module or a class in it, and returns a copy with only the statements
// that bind one of the names. Few do, and no others need their scopes analysed.
func (u *usage) outline(owner *python.Node) *python.Node {
	u.member = &member{binds: true}
	u.bind(boundName(owner))
	for field, child := range owner.Children() {
		if field != python.FBody {
			u.visit(child, false)
		}
	}
	var kept []*python.Node
	for _, statement := range owner.List(python.FBody) {
		if statement.Kind == python.ClassDef {
			kept = append(kept, u.outline(statement))
			continue
		}
		u.member = &member{}
		if u.visit(statement, false); u.member.binds {
			kept = append(kept, statement)
		}
	}
	return owner.Copy().(*python.Node).SetList(python.FBody, kept)
}

// sameVariable reports whether a use may mean what an import binds. A class that binds
// the name itself reads the global until it has.
func sameVariable(use nameUse, alias *python.Node) bool {
	bound := scope.SymbolOf(alias)
	if !use.member.binds {
		return bound.IsGlobal()
	}
	read := scope.SymbolOf(use.node)
	return read == nil || read.Origin == bound.Origin || read.Origin.Scope.Kind == scope.Class && bound.IsGlobal()
}

// needs reports whether a use needs one of the imports of its variable. After `import a.b`
// and `import a.c`, the use a.c.f needs only the second.
func needs(use nameUse, i importedAs, all []importedAs) bool {
	reaches := func(i importedAs) bool {
		return i.statement.Kind == python.Import && strings.HasPrefix(use.path+".", i.alias.Str(python.FName)+".")
	}
	if i.statement.Kind != python.Import || i.alias.Str(python.FAsname) != "" || reaches(i) || strings.HasPrefix(i.alias.Str(python.FName), use.path+".") {
		return true
	}
	// Only an import that is just as sure to run can take this one's place.
	return !slices.ContainsFunc(all, func(other importedAs) bool {
		return other.alias.Str(python.FAsname) == "" && strings.Contains(other.alias.Str(python.FName), ".") && reaches(other) &&
			scope.SymbolOf(other.alias) == scope.SymbolOf(i.alias)
	})
}

// mention counts each word of a text as a use.
func (u *usage) mention(text string) {
	for word := range words(text) {
		if u.names[word] {
			u.uses[word] = append(u.uses[word], nameUse{})
		}
	}
}

// visit collects the uses and bindings beneath a node. If stringsAreCode, so are its strings.
func (u *usage) visit(n *python.Node, stringsAreCode bool) {
	switch n.Kind {
	case python.Load, python.Store:
		return
	case python.Name, python.Attribute:
		u.dotted(n, stringsAreCode)
		return
	case python.Constant:
		if text := n.Str(python.FValue); stringsAreCode || strings.Contains(text, ">>> ") {
			u.mention(text) // the examples of a doctest run among the module's names
		}
		return
	case python.Import, python.ImportFrom:
		for _, alias := range n.List(python.FNames) {
			u.bind(importedName(n, alias).name)
		}
		return
	}
	u.bind(boundName(n))
	evaluates := n.Kind == python.Call && slices.Contains([]string{"eval", "exec"}, n.Get(python.FFunc).Str(python.FID)) || setsExports(n)
	for field, child := range n.Children() {
		if evaluates {
			u.mentionAll(child)
		}
		u.visit(child, scope.IsType(n, field, child, stringsAreCode))
	}
}

func (u *usage) bind(name string) {
	if name != "" && u.names[name] {
		u.bindings[name]++
		u.member.binds = true
	}
}

// dotted visits a name, or an attribute with all that it is an attribute of.
func (u *usage) dotted(n *python.Node, stringsAreCode bool) {
	base := n
	for base.Kind == python.Attribute {
		base = base.Get(python.FValue)
	}
	if base.Kind != python.Name {
		u.visit(base, stringsAreCode)
	} else if id := base.Str(python.FID); u.names[id] {
		// Even a store counts: it may be that of +=, or stand for the import when that fails.
		if base.Ctx() != python.Load {
			u.bind(id)
		}
		path, _ := DottedName(n)
		u.uses[id] = append(u.uses[id], nameUse{base, path, u.member})
	}
}

func (u *usage) mentionAll(root *python.Node) {
	root.Walk(func(n *python.Node) bool {
		if n.Kind == python.Constant {
			u.mention(n.Str(python.FValue))
		}
		return true
	})
}

// setsExports reports whether a statement assigns __all__, or calls one of its methods.
func setsExports(n *python.Node) bool {
	isAll := func(n *python.Node) bool { return n.Str(python.FID) == "__all__" }
	return n.Is(python.Assign, python.AugAssign, python.AnnAssign, python.Expr) && (slices.ContainsFunc(n.List(python.FTargets), isAll) || isAll(n.Get(python.FTarget)) ||
		isAll(n.Get(python.FValue).Get(python.FFunc).Get(python.FValue)))
}
