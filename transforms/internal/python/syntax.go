// Package python is what code patterns, templates and the end of a phase need to know of Python.
//
// For patterns it says how a fragment parses (syntax.go), which fields are written as one
// list, as a call's arguments and keywords are (lists.go), and what a def matches beyond
// what it spells out (widen.go).
//
// A rule sees one node at a time, so what concerns the whole module is settled afterwards:
//
//  1. When a phase ends, Repair puts docstrings back first and fills emptied blocks.
//  2. AddImports resolves the module's names with package scope. It adds an import only if
//     each name that a template made would then mean it, and no other name would.
//  3. After the last phase, PruneImports removes the imports that were used and no longer are.
//  4. Print has the printed module checked for what CPython refuses after parsing.
//
// A rule from os.getcwd() to Path.cwd(), with its import, so takes a module through these states:
//
//	import os        import os        import os                   from pathlib import Path
//	os.getcwd()      Path.cwd()       from pathlib import Path    Path.cwd()
//	                                  Path.cwd()
package python

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/pattern"
	"github.com/pleach/pleach/transforms/scope"
)

// Syntax implements [pattern.Syntax].
type Syntax struct{}

func (Syntax) StatementKind() string  { return "stmt" }
func (Syntax) ExpressionKind() string { return "expr" }

func AsNodes(nodes []*python.Node) []dom.Node {
	converted := make([]dom.Node, len(nodes))
	for i, n := range nodes {
		converted[i] = n
	}
	return converted
}

func ParseStatements(code string) ([]*python.Node, error) {
	tree, err := python.ParseFragment("", code)
	if err != nil {
		return nil, err
	}
	return tree.Root.(*python.Node).List(python.FBody), nil
}

// clauseGap matches `for $$$CLAUSES` at the end of a comprehension. It is completed
// to `for $$$CLAUSES in $_`, which identifier takes for a capture of whole clauses.
var clauseGap = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\bfor\s+\$\$\$\w*)(\s*[])}])`) })

func (Syntax) Fragment(code string) ([]dom.Node, error) {
	code = dedent(code)
	statements, err := ParseStatements(code)
	if err != nil && strings.Contains(code, "$$$") {
		statements, _ = ParseStatements(clauseGap().ReplaceAllString(code, "$1 in $$_$2"))
	}
	if err != nil && statements == nil {
		if parts := parseClause(strings.TrimSpace(code)); parts != nil {
			return AsNodes(parts), nil
		}
		return nil, err
	}
	// A final semicolon asks for the statement rather than its expression.
	if len(statements) == 1 && statements[0].Kind == python.Expr && !strings.HasSuffix(strings.TrimSpace(code), ";") {
		return []dom.Node{statements[0].Get(python.FValue)}, nil
	}
	return AsNodes(statements), nil
}

// dedent takes the first line's indentation from every line.
func dedent(code string) string {
	lines := strings.TrimLeft(code, "\n")
	if margin := lines[:len(lines)-len(strings.TrimLeft(lines, " \t"))]; margin != "" {
		return strings.ReplaceAll("\n"+code, "\n"+margin, "\n")[1:]
	}
	return code
}

// decoratorNote marks the expression of a fragment that was written after an @.
const decoratorNote = "transforms.decorator"

func (Syntax) Holder(n dom.Node) string {
	if n.Head().Note(decoratorNote) != nil {
		return python.FDecoratorList.String()
	}
	return ""
}

// parseClause parses what is not code by itself: an except or case clause, decorators,
// keyword arguments, `a as b`, or an operator.
func parseClause(code string) []*python.Node {
	within := func(before, code, after string) *python.Node {
		if statements, _ := ParseStatements(before + code + after); len(statements) == 1 {
			return statements[0]
		}
		return nil
	}
	switch {
	case strings.HasPrefix(code, "except"):
		// Whether it is except* is a matter of the whole statement.
		if statement := within("try: pass\n", code, ""); statement.Is(python.Try) && len(statement.List(python.FOrelse))+len(statement.List(python.FFinalbody)) == 0 {
			return statement.List(python.FHandlers)
		}
		return nil
	case strings.HasPrefix(code, "@") && code != "@":
		decorators := within("", code, "\ndef _(): pass").List(python.FDecoratorList)
		for _, decorator := range decorators {
			decorator.SetNote(decoratorNote, true)
		}
		return decorators
	case strings.Contains(code, " as "):
		return within("with ", code, ": pass").List(python.FItems)
	case strings.HasPrefix(code, "case "):
		return within("match _:\n ", strings.ReplaceAll(code, "\n", "\n "), "").List(python.FCases)
	case strings.HasPrefix(code, "**") && code != "**":
		return within("_(", code, ")").Get(python.FValue).List(python.FKeywords)
	}
	operation := within("$A ", code, " $B").Get(python.FValue)
	if operation == nil {
		return nil
	}
	var operators []*python.Node
	for field, child := range operation.Children() {
		if field == python.FOp || field == python.FOps {
			operators = append(operators, child)
		} else if id := child.Str(python.FID); id != "$A" && id != "$B" {
			return nil
		}
	}
	return operators
}

func (s Syntax) Identifier(node dom.Node) (string, bool) {
	n := node.(*python.Node)
	switch n.Kind {
	case python.Name:
		return n.Str(python.FID), true
	case python.Item:
		return n.Scalar(0)
	case python.Expr:
		value := n.Get(python.FValue)
		return value.Str(python.FID), value.Is(python.Name)
	case python.WithItem:
		value := n.Get(python.FContextExpr)
		return value.Str(python.FID), value.Is(python.Name) && n.Get(python.FOptionalVars) == nil
	case python.Arg:
		return n.Str(python.FArg), n.Get(python.FAnnotation) == nil || !strings.HasPrefix(n.Str(python.FArg), "$")
	case python.Alias:
		return n.Str(python.FName), n.Str(python.FAsname) == ""
	case python.MatchAs:
		return n.Str(python.FName), n.Get(python.FPattern) == nil && n.Str(python.FName) != ""
	case python.Comprehension:
		name := n.Get(python.FTarget).Str(python.FID)
		return name, strings.HasPrefix(name, "$$$") && n.Get(python.FIter).Str(python.FID) == "$_"
	case python.Arguments:
		if isEntry(n) && s.Plain(n) {
			return s.Identifier(soleParameter(n))
		}
	case python.Dict:
		if isEntry(n) {
			name := n.List(python.FValues)[0].Str(python.FID)
			return name, n.List(python.FKeys)[0].Kind == python.Item && strings.HasPrefix(name, "$$$")
		}
	}
	return "", false
}

func (Syntax) Named(text string) (dom.Node, error) {
	if text != "" && pattern.IdentifierLength(text) == len(text) && text[0] > '9' && !slices.Contains([]string{"None", "True", "False"}, text) {
		return python.NewName(text, python.Load), nil
	}
	if statements, _ := ParseStatements("(" + text + ")"); len(statements) == 1 && statements[0].Kind == python.Expr {
		value := statements[0].Get(python.FValue)
		if _, dotted := DottedName(value); dotted || value.Is(python.Constant, python.JoinedStr) {
			return value, nil
		}
	}
	return nil, fmt.Errorf("%q is neither a name nor a literal", text)
}

func DottedName(n *python.Node) (string, bool) {
	if n.Is(python.Attribute) {
		owner, ok := DottedName(n.Get(python.FValue))
		return owner + "." + n.Str(python.FAttr), ok
	}
	return n.Str(python.FID), n.Is(python.Name)
}

func (s Syntax) Convert(node dom.Node, kind string) dom.Node {
	n := node.(*python.Node)
	converted := convertClause(n, kind)
	if converted == nil {
		converted = convertExpression(s.expressionOf(n), kind)
	}
	if converted == nil {
		return nil
	}
	if converted.Made && converted.End == 0 {
		converted.At(n)
	}
	return converted
}

// convertClause reads `name=value` and `name: type`, which parse as statements, and
// `module as name`, which parses as an item of a with.
func convertClause(n *python.Node, kind string) *python.Node {
	targets := n.List(python.FTargets)
	switch {
	case kind == "keyword" && n.Kind == python.Assign && len(targets) == 1 && targets[0].Kind == python.Name:
		return python.New(python.Keyword).SetStr(python.FArg, targets[0].Str(python.FID)).Set(python.FValue, n.Get(python.FValue))
	case kind == "alias" && n.Kind == python.WithItem && n.Get(python.FOptionalVars).Is(python.Name):
		if name, dotted := DottedName(n.Get(python.FContextExpr)); dotted {
			return python.New(python.Alias).SetStr(python.FName, name).SetStr(python.FAsname, n.Get(python.FOptionalVars).Str(python.FID))
		}
	case kind == "arg" && n.Kind == python.AnnAssign && n.Get(python.FTarget).Kind == python.Name && n.Get(python.FValue) == nil:
		return python.New(python.Arg).SetStr(python.FArg, n.Get(python.FTarget).Str(python.FID)).Set(python.FAnnotation, n.Get(python.FAnnotation))
	}
	return nil
}

// expressionOf returns the expression that a node amounts to, or nil.
func (s Syntax) expressionOf(n *python.Node) *python.Node {
	switch {
	case n.IsExpr():
		return n
	case n.Kind == python.Expr:
		return n.Get(python.FValue)
	case n.Kind == python.WithItem && n.Get(python.FOptionalVars) == nil:
		return n.Get(python.FContextExpr)
	}
	if name, ok := s.Identifier(n); ok {
		return python.NewName(name, python.Load).At(n)
	}
	return nil
}

func convertExpression(n *python.Node, kind string) *python.Node {
	name, dotted := DottedName(n)
	switch {
	case n == nil || kind == "expr":
		return n
	case kind == "stmt":
		return python.New(python.Expr).Set(python.FValue, n)
	case kind == "withitem":
		return python.New(python.WithItem).Set(python.FContextExpr, n)
	case kind == "alias" && dotted:
		return python.New(python.Alias).SetStr(python.FName, name)
	case kind == "pattern" && n.Kind != python.Name:
		return python.New(python.MatchValue).Set(python.FValue, n)
	case n.Kind != python.Name:
		return nil
	case kind == "pattern":
		return python.New(python.MatchAs).SetStr(python.FName, name)
	case kind == "arg":
		return python.New(python.Arg).SetStr(python.FArg, name)
	case kind == "item":
		return python.New(python.Item).SetStr(python.FText, name)
	}
	return nil
}

func (Syntax) LiteralSlot(n dom.Node) int {
	if n.Head().Kind != python.Constant {
		return -1
	}
	return slices.IndexFunc(python.Schema.Kinds[python.Constant].Fields, func(f dom.Field) bool { return f.Name == "value" })
}

func (Syntax) Ignores(kind dom.Kind, field string) bool {
	switch field {
	case "ctx", "type_comment", "simple":
		return true
	}
	return kind == python.Constant && field == "kind" || kind == python.Interpolation && field == "str"
}

func (Syntax) StandIn(node, model dom.Node, first bool) error {
	n, context := node.(*python.Node), model.(*python.Node).Ctx()
	if context == python.Item {
		context = python.Load
	}
	n.AdoptComments(model.(*python.Node), first)
	if !n.IsExpr() {
		return nil
	}
	return setContext(n, context)
}

func setContext(n *python.Node, context dom.Kind) error {
	if !n.Has(python.FCtx) && context != python.Load {
		verb := "assigned to"
		if context == python.Del {
			verb = "deleted"
		}
		return fmt.Errorf("the result is not Python: %s cannot be %s", python.Unparse(n), verb)
	}
	if !n.Has(python.FCtx) || n.Ctx() == context && context == python.Load {
		return nil
	}
	targets := n.List(python.FElts)
	if n.Kind == python.Starred {
		targets = []*python.Node{n.Get(python.FValue)}
	}
	for _, target := range targets {
		if err := setContext(target, context); err != nil {
			return err
		}
	}
	// The new context has faced the same rules as the one that it replaces.
	progress := n.Get(python.FCtx).Progress
	n.SetContext(context)
	n.Get(python.FCtx).Progress = progress
	return nil
}

func (Syntax) Inherits(template, old dom.Node) bool {
	switch n := template.(*python.Node); n.Kind {
	case python.Constant:
		return dom.Equal(python.Schema, template, old)
	case python.Expr:
		return !n.IsString() || old.(*python.Node).WasDocstring()
	case python.Name, python.JoinedStr, python.TemplateStr, python.FormattedValue, python.Interpolation:
		return false
	}
	return true
}

func (Syntax) Finish(node, template dom.Node) dom.Node {
	n := node.(*python.Node)
	n.AdoptComments(template.(*python.Node), true)
	if n.Has(python.FCtx) {
		// The context is still the template's own node, or that of the code replaced.
		n.Set(python.FCtx, python.New(template.(*python.Node).Ctx()).At(n))
	}
	switch n.Kind {
	case python.AnnAssign:
		if simple := n.Get(python.FTarget).Kind == python.Name; simple != (n.Int(python.FSimple) == 1) {
			n.SetInt(python.FSimple, 1-n.Int(python.FSimple))
		}
	case python.Interpolation:
		n.SetStr(python.FStr, python.Unparse(n.Get(python.FValue)))
	case python.BoolOp:
		if values := n.List(python.FValues); len(values) == 1 {
			return values[0]
		}
	}
	return n
}

func (Syntax) Code(n dom.Node) string { return python.Unparse(n.(*python.Node)) }

// Print is [python.Print], but refuses a result that does not compile if the source does.
func Print(tree *dom.Tree) ([]byte, error) { return python.PrintChecked(tree, scope.Check) }
