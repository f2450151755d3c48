package annotate

import (
	"cmp"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/hints/gather"
	"github.com/pleach/pleach/transforms/scope"
)

// module is the source, parsed again because the compiler's rules have rewritten their tree.
type module struct {
	Source
	tree        *dom.Tree
	keys        map[*scope.Scope]string
	functions   []*function
	expressions []*expression // in preorder
	byNode      map[*python.Node]*expression
	bySpan      map[span]*expression
	// byEnd and byLine serve operations whose span is that of no node.
	byEnd  map[[2]int32]*expression
	byLine map[int32]*expression

	// likeliest is the weight of the most frequent operation on each line.
	likeliest map[*Line]float64
	isGuarded map[*Line]bool
}

var moduleBody = functionID{"<module>", 0}

type function struct {
	*Function
	scope      *scope.Scope
	operations []operation
	profile    *hints.FunctionProfile // or nil
	// bindings has the nodes that bind each variable, and under "*" the imports of all names.
	bindings map[string][]*expression
	// isTested has the variables whose type it asks for, as with isinstance.
	isTested map[string]bool
	// callDepth counts the loops around the calls that lead here.
	callDepth int
}

// expression is an expression or a statement, with where it stands.
type expression struct {
	*python.Node
	span   span
	parent *expression
	surroundings
}

type surroundings struct {
	function *function
	// depth counts the loops around it in its function.
	depth                  int
	inHandler, inClassBody bool
}

func readModule(source Source) (*module, error) {
	tree, err := python.Parse(source.File, source.Text)
	if err != nil {
		return nil, err
	}
	// The user's rules may have mended a fault, and the scopes are complete even with one.
	top, _ := scope.Analyze(tree, source.Minor)
	m := &module{
		Source: source, tree: tree, keys: gather.Keys(top), byNode: map[*python.Node]*expression{}, bySpan: map[span]*expression{},
		byEnd: map[[2]int32]*expression{}, byLine: map[int32]*expression{},
		likeliest: map[*Line]float64{}, isGuarded: map[*Line]bool{},
	}
	m.visit(tree.Root.(*python.Node), nil, surroundings{function: m.addFunction(top, moduleBody)})
	m.followCalls()
	return m, nil
}

func (m *module) addFunction(s *scope.Scope, id functionID) *function {
	compiled := cmp.Or(m.Notes.functions[id], &compiledFunction{isBytecode: true, note: "the code around it stays bytecode"})
	f := &function{
		Function: &Function{Name: id.qualName, Line: max(1, id.firstLine), Versions: compiled.versions, IsBytecode: compiled.isBytecode, Note: compiled.note, Calls: -1},
		scope:    s, operations: compiled.operations, bindings: map[string][]*expression{}, isTested: map[string]bool{},
	}
	compiled.operations = nil
	if m.Profile != nil {
		if f.profile = m.Profile.Functions[m.keys[s]]; f.profile != nil {
			f.Calls = f.profile.Calls
		}
	}
	m.functions = append(m.functions, f)
	return f
}

func (m *module) spanOf(n *python.Node) span {
	line, column := m.tree.Position(n.Start)
	endLine, endColumn := m.tree.Position(n.End)
	return span{int32(line), int32(column), int32(endLine), int32(endColumn)}
}

func (m *module) visit(n *python.Node, parent *expression, around surroundings) {
	if n.IsExpr() || n.IsStmt() || n.Is(python.ExceptHandler) {
		around.inHandler = around.inHandler || n.Is(python.Raise, python.ExceptHandler)
		e := &expression{n, m.spanOf(n), parent, around}
		// Of a statement and an expression with one span, the expression comes later and stays.
		m.expressions, m.byNode[n], m.bySpan[e.span], parent = append(m.expressions, e), e, e, e
		if n.Is(python.Attribute, python.Call) {
			m.byEnd[[2]int32{e.span.endLine, e.span.endColumn}] = e
		}
		m.byLine[e.span.line] = cmp.Or(m.byLine[e.span.line], e)
		if name := testedBy(n); name != "" {
			around.function.isTested[name] = true
		}
		for _, name := range boundBy(n) {
			if !around.inClassBody {
				around.function.bindings[name] = append(around.function.bindings[name], e)
			}
		}
	}
	body := around
	switch {
	case n.Is(python.FunctionDef, python.AsyncFunctionDef, python.Lambda) && m.keys[scope.Of(n)] != "":
		first := append(n.List(python.FDecoratorList), n)[0]
		body = surroundings{function: m.addFunction(scope.Of(n), functionID{scope.Of(n).QualName, int(m.spanOf(first).line)})}
	case n.Is(python.ClassDef):
		body.inClassBody = true
	case n.Is(python.For, python.AsyncFor, python.While):
		body.depth++
	case n.Has(python.FGenerators):
		m.visitComprehension(n, parent, around)
		return
	}
	for field, child := range n.Children() {
		if field == python.FBody || field == python.FTarget && n.Has(python.FIter) || field == python.FTest && n.Is(python.While) {
			m.visit(child, parent, body)
		} else {
			m.visit(child, parent, around)
		}
	}
}

// testedBy returns the variable whose type a node asks for, or "".
func testedBy(n *python.Node) string {
	switch callee := n.Get(python.FFunc).Str(python.FID); {
	case (callee == "isinstance" || callee == "type") && len(n.List(python.FArgs)) > 0:
		return n.List(python.FArgs)[0].Str(python.FID)
	case n.Is(python.Compare) && n.List(python.FOps)[0].Is(python.Is, python.IsNot):
		return n.Get(python.FLeft).Str(python.FID)
	}
	return n.Get(python.FSubject).Str(python.FID)
}

func boundBy(n *python.Node) (names []string) {
	switch {
	case n.Is(python.Name) && n.Ctx() == python.Store:
		return []string{n.Str(python.FID)}
	case n.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef):
		return []string{n.Str(python.FName)}
	case n.Is(python.Import, python.ImportFrom):
		for _, alias := range n.List(python.FNames) {
			top, _, _ := strings.Cut(alias.Str(python.FName), ".")
			names = append(names, cmp.Or(alias.Str(python.FAsname), top))
		}
	}
	return names
}

func (m *module) visitComprehension(n *python.Node, parent *expression, around surroundings) {
	for _, generator := range n.List(python.FGenerators) {
		m.visit(generator.Get(python.FIter), parent, around)
		around.depth++
		for _, part := range append(generator.List(python.FIfs), generator.Get(python.FTarget)) {
			m.visit(part, parent, around)
		}
	}
	for field, child := range n.Children() {
		if field != python.FGenerators {
			m.visit(child, parent, around)
		}
	}
}

// expressionAt returns the node that an operation came from. In a chain of calls over
// several lines, the span of each starts at the method's name and not at the node.
func (m *module) expressionAt(at span) *expression {
	if chained := m.byEnd[[2]int32{at.endLine, at.endColumn}]; m.bySpan[at] == nil && chained != nil && chained.span.line < at.line {
		return chained
	}
	return cmp.Or(m.bySpan[at], m.byLine[at.line])
}

func (m *module) part(e *expression, field python.Field) *expression { return m.byNode[e.Get(field)] }

func (m *module) hintOf(e *expression) *hints.Type {
	return cmp.Or(m.Notes.hints[e.span], hints.Nothing)
}

// variable returns the name of a Name, and else "".
func (e *expression) variable() string { return e.Str(python.FID) }

func (e *expression) isDocstring() bool {
	return e.Is(python.Expr) && e.Get(python.FValue).Is(python.Constant)
}

// quote returns a node's text, cut short to fit into a sentence.
func (m *module) quote(e *expression) string {
	const longest = 48
	text := m.tree.Source[e.Start:min(e.End, e.Start+8*longest)]
	if e.IsStmt() {
		text, _, _ = strings.Cut(text, "\n")
	}
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		runes = append(runes[:longest-1], '…')
	}
	return string(runes)
}
