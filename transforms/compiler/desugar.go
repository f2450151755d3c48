package compiler

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// Sugar is an XPath that selects nothing once the desugar phase has run.
const Sugar = `//p:With | //p:AsyncWith | //p:Assert | //p:Match | //p:TryStar | //p:AnnAssign
	| //p:ListComp | //p:SetComp | //p:DictComp | //p:GeneratorExp
	| //p:ExceptHandler[@name] | //decorator_list/* | //p:Name[@id = '__debug__']`

// desugarRules lists the rules in the order in which they run. The first four
// read the module as it was written.
func desugarRules(minor int) []transforms.Rule {
	return []transforms.Rule{
		onlyIf(keepsAnnotationsAsText, rewrite("annotation-text", "annotation/* | returns/*", annotationText)),
		rewrite("thunk", "p:TypeAlias/value/* | bound/* | default_value/*", thunk),
		rewrite("docstring", withDocstring("Module", "ClassDef", "FunctionDef", "AsyncFunctionDef"), docstring),
		onlyIf(storesAnnotations(minor), rewrite("annotations-dict", "p:Module | p:ClassDef", annotationsDict)),
		rewrite("annotated-assignment", "p:AnnAssign", annotatedAssignment),
		rewrite("debug-flag", "p:Name[@id = '__debug__']", debugFlag),
		rewrite("assert", "p:Assert", assertion),
		rewrite("decorators", "p:FunctionDef[decorator_list/*] | p:AsyncFunctionDef[decorator_list/*] | p:ClassDef[decorator_list/*]", decorators),
		rewrite("with", "p:With | p:AsyncWith", withStatement(minor)),
		rewrite("except-star", "p:TryStar", exceptStar),
		rewrite("except-as", "p:ExceptHandler[@name]", exceptAs),
		rewrite("pattern", "p:pattern[not(self::p:MatchStar)]", matcher),
		rewrite("match", "p:Match", matchStatement),
		rewrite("comprehension", "p:ListComp | p:SetComp | p:DictComp | p:GeneratorExp", comprehension(minor)),
		rewrite("for-range", "p:For[iter/p:Call/@callee = 'builtins.range']", forRange),
	}
}

func keepsAnnotationsAsText(m *match.Match) bool {
	return scope.Of(m.Tree().Root.(*python.Node)).FutureAnnotations
}

func annotationText(s *site) []*python.Node {
	return one(python.NewConstant(python.AnnotationText(s.node)).At(s.node))
}

// thunk keeps the scope of a lazy value, whatever later rules make of the value.
func thunk(s *site) []*python.Node {
	lazy := python.New(python.Thunk).At(s.node).Set(python.FValue, s.node)
	scope.Attach(lazy, scope.LazyOf(s.node))
	return one(lazy)
}

func withDocstring(kinds ...string) string {
	for i, kind := range kinds {
		kinds[i] = "p:" + kind + "[body/*[1]/self::p:Expr/value/p:Constant/@type = 'str']"
	}
	return strings.Join(kinds, " | ")
}

// docstring marks one, so that no later rule can remove it or uncover another.
func docstring(s *site) []*python.Node {
	body := slices.Clone(s.node.List(python.FBody))
	body[0] = python.New(python.Docstring).At(body[0]).Set(python.FValue, body[0].Get(python.FValue))
	return one(s.node.SetList(python.FBody, body))
}

func storesAnnotations(minor int) func(*match.Match) bool {
	return func(m *match.Match) bool {
		owner := m.Node.(*python.Node)
		found := false
		owner.Walk(func(n *python.Node) bool {
			found = found || n.Kind == python.AnnAssign
			return !found && !n.IsExpr() && (n == owner || scope.Of(n) == nil)
		})
		return found && (minor < 14 || scope.Of(owner).FutureAnnotations)
	}
}

var annotationsDictCode = newCode(`$setup_annotations()`)

// annotationsDict makes __annotations__ first, even if no annotation is reached.
func annotationsDict(s *site) []*python.Node {
	body := s.node.List(python.FBody)
	return one(s.node.SetList(python.FBody, append(s.statements(annotationsDictCode, body[0], nil), body...)))
}

// annotatedAssignment parts the assignment from the annotation. A target with no
// value is evaluated up to its last step.
func annotatedAssignment(s *site) []*python.Node {
	target, value := s.node.Get(python.FTarget), s.node.Get(python.FValue)
	annotate := python.New(python.Annotate).At(s.node).Set(python.FAnnotation, s.node.Get(python.FAnnotation))
	if s.node.Int(python.FSimple) != 0 {
		annotate.SetStr(python.FName, target.Str(python.FID))
	}
	if value != nil {
		return []*python.Node{s.assign(s.node, target, value), annotate}
	}
	parts := slices.DeleteFunc([]*python.Node{target.Get(python.FValue), target.Get(python.FSlice)},
		func(part *python.Node) bool { return part == nil })
	return append(s.statements(evaluateCode, s.node, captures{"VALUES": parts}), annotate)
}

var debugCode = newCode(`$debug()`)

// debugFlag leaves __debug__ to run time, as one build serves with -O and without.
func debugFlag(s *site) []*python.Node { return one(s.expression(debugCode, s.node, nil)) }

var (
	assertCode = newCode(`
if $debug():
    if $TEST:
        pass
    else:
        $FAILURE
`)
	failureCode = newCode(`$raise_assertion($$$MESSAGE)`)
)

func assertion(s *site) []*python.Node {
	test := s.node.Get(python.FTest)
	failure := s.expression(failureCode, test, captures{"MESSAGE": s.node.Get(python.FMsg)})
	return s.statements(assertCode, s.node, captures{"TEST": test, "FAILURE": failure})
}

var decoratorCode = newCode(`$DECORATOR($VALUE)`)

// decorators binds the name only once, to the result of the outermost call. The
// Define stands at the first decorator, which is the definition's first line.
func decorators(s *site) []*python.Node {
	list := s.node.List(python.FDecoratorList)
	// The node that its scope knows keeps the decorators, for facts to see.
	definition := s.node.Copy().(*python.Node).SetList(python.FDecoratorList, nil)
	value := python.New(python.Define).At(list[0]).SetList(python.FBody, one(definition))
	for _, decorator := range slices.Backward(list) {
		value = s.expression(decoratorCode, decorator, captures{"DECORATOR": decorator, "VALUE": value})
	}
	return one(s.assign(s.node, nameBoundBy(s.node, python.FName), value))
}

// nameBoundBy returns a Name for the variable that a field of a node spells.
func nameBoundBy(n *python.Node, field python.Field) *python.Node {
	name := python.NewName(n.Str(field), python.Store).At(n)
	scope.Bind(name, scope.SymbolOf(n))
	if scope.Of(n) == nil {
		facts.SetType(name, facts.TypeOf(n))
	}
	return name
}

// forRange keeps the call, so that what it calls can be checked at run time.
func forRange(s *site) []*python.Node {
	loop := recast(s.node, python.ForRange, python.FBody, python.FOrelse)
	return one(loop.Set(python.FTarget, s.node.Get(python.FTarget)).Set(python.FIter, s.node.Get(python.FIter)))
}
