package python

import (
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// PruneImports removes the imports whose last use the rules have removed. matched is the
// source of the code that they rewrote.
//
// An import stays if it may be there for more than its uses: in an __init__.py, in a
// class, in a try that tests for it, marked noqa, or imported as its own name.
//
// Most rewrites free no import, so each step costs more than the last and is seldom
// reached: the name must be in the matched text, then unused in the tree, and only then
// is the source parsed again to see that it was used there.
func PruneImports(tree *dom.Tree, matched iter.Seq[string]) {
	if name := filepath.Base(tree.Name); name == "__init__.py" || name == "__init__.pyi" {
		return
	}
	module, suspects := tree.Root.(*python.Node), map[string]bool{}
	imports := removableImports(module, nil)
	for _, i := range imports {
		suspects[i.binding().name] = suspects[i.binding().name] || i.alias.Note(addedForUse) != nil
	}
	// The source of a definition starts below its decorators, which may use any name.
	decorated := false
	for code := range matched {
		decorated = decorated || strings.HasPrefix(code, "def") || strings.HasPrefix(code, "class") || strings.HasPrefix(code, "async")
		for word := range words(code) {
			if _, imported := suspects[word]; imported {
				suspects[word] = true
			}
		}
	}
	for name, suspected := range suspects {
		if suspects[name] = true; !suspected && !decorated {
			delete(suspects, name)
		}
	}
	for len(suspects) > 0 && removeFreed(tree, suspects) {
		suspects = map[string]bool{}
		if removeEmptyGuards(module) {
			suspects["TYPE_CHECKING"], suspects["typing"] = true, true
		}
		Syntax{}.Repair(tree)
	}
}

// removeFreed removes the imports of some names that were used and no longer are.
func removeFreed(tree *dom.Tree, names map[string]bool) bool {
	freed := slices.DeleteFunc(unusedImports(tree, names), func(i importedAs) bool { return isMarked(tree, i) })
	unusedBefore := map[int32]bool{} // by offset
	if slices.ContainsFunc(freed, func(i importedAs) bool { return !i.alias.Made }) {
		freedNames := map[string]bool{}
		for _, i := range freed {
			freedNames[i.binding().name] = true
		}
		err := python.InspectSource(tree, func(code string) bool { return mayName(code, freedNames) }, func(original *dom.Tree) {
			for _, i := range unusedImports(original, freedNames) {
				unusedBefore[i.alias.Start] = true
			}
		})
		if err != nil {
			return false
		}
	}
	removed := false
	for _, i := range freed {
		if i.alias.Made && i.alias.Note(addedForUse) != nil || !i.alias.Made && !unusedBefore[i.alias.Start] {
			deleteFrom(i.statement, python.FNames, func(alias *python.Node) bool { return alias == i.alias })
			removed = true
		}
	}
	return removed
}

// mayName reports whether any of some names may stand in some code. Python reads some
// letters outside ASCII as others, so code with any of those may hold every name.
func mayName(code string, names map[string]bool) bool {
	const few = 16
	if len(names) > few {
		return true
	}
	for name := range names {
		if strings.Contains(code, name) {
			return true
		}
	}
	return strings.ContainsFunc(code, func(r rune) bool { return r >= utf8.RuneSelf })
}

// removableImports appends the imports beneath n that are there only for their uses.
func removableImports(n *python.Node, found []importedAs) []importedAs {
	for _, field := range blockFields {
		if field == python.FBody && slices.ContainsFunc(n.List(python.FHandlers), catchesImportError) {
			continue
		}
		for _, statement := range n.List(field) {
			switch {
			case statement.Kind == python.ClassDef:
				for _, member := range statement.List(python.FBody) {
					if member.Has(python.FDecoratorList) && member.Kind != python.ClassDef {
						found = removableImports(member, found)
					}
				}
			case hasBlocks(statement):
				found = removableImports(statement, found)
			case statement.Is(python.Import, python.ImportFrom) && !isFuture(statement):
				for _, alias := range statement.List(python.FNames) {
					if name := alias.Str(python.FName); name != "*" && name != alias.Str(python.FAsname) {
						found = append(found, importedAs{statement, alias})
					}
				}
			}
		}
	}
	return found
}

func catchesImportError(handler *python.Node) bool {
	catches := handler.Get(python.FType) == nil
	handler.Get(python.FType).Walk(func(n *python.Node) bool {
		catches = catches || slices.Contains([]string{"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}, n.Str(python.FID))
		return true
	})
	return catches
}

// keepMarks are the comments that tell a linter that an import is wanted though unused.
var keepMarks = regexp.MustCompile(`(?i)#\s*(noqa\b|pylint:.*(unused-import|W0611)|pyright:.*reportUnusedImport|noreorder\b)`)

// isMarked looks for such a comment on the line of a name, and on the first and last of its statement.
func isMarked(tree *dom.Tree, i importedAs) bool {
	return !i.alias.Made && slices.ContainsFunc([]int32{i.alias.End, i.statement.Start, i.statement.End}, func(offset int32) bool {
		line := tree.Source[offset:]
		if end := strings.IndexAny(line, "\r\n"); end >= 0 {
			line = line[:end]
		}
		return keepMarks.MatchString(line)
	})
}

// removeEmptyGuards removes each `if TYPE_CHECKING:` that has lost all its imports.
func removeEmptyGuards(module *python.Node) (removed bool) {
	deleteFrom(module, python.FBody, func(n *python.Node) bool {
		test, body := n.Get(python.FTest), n.List(python.FBody)
		empty := n.Kind == python.If && test.Str(python.FID)+test.Str(python.FAttr) == "TYPE_CHECKING" && len(n.List(python.FOrelse)) == 0 &&
			!slices.ContainsFunc(body, func(statement *python.Node) bool { return !namesNothing(statement) })
		removed = removed || empty
		return empty
	})
	return removed
}
