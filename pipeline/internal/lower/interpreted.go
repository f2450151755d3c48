package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

const runsOnce = "this code runs once, as bytecode"

// whyInterpreted gives the reason to leave a function or a module's body as bytecode, or "".
func (l *lowering) whyInterpreted(shape layout) string {
	s := shape.scope
	switch {
	case shape.code == nil && l.options.Bytecode != nil:
		return "this code cannot be reached"
	case l.startsDebugger[s]:
		return "this code starts a debugger, which needs its bytecode"
	case s.Kind == scope.Module && (!l.moduleLoops || l.annotatesInFinally):
		return runsOnce
	case l.options.KeepsBytecode != nil:
		return l.options.KeepsBytecode(s)
	}
	return ""
}

// auxiliary describes code that is always interpreted.
func (l *lowering) auxiliary(shape layout) *code {
	if l.codes[shape.identity] == nil {
		fn := l.describe(ir.Auxiliary, shape)
		fn.Interpreted = runsOnce
		l.codes[shape.identity] = &code{fn, shape.closure}
	}
	return l.codes[shape.identity]
}

// classCode describes the body of a class, and lowers the functions that it defines.
func (l *lowering) classCode(n *python.Node, firstLine int) *code {
	body := l.auxiliary(l.layoutOf(scope.Of(n), firstLine))
	if class := facts.ClassOf(scope.Of(n)); class != nil && len(class.Later) > 0 {
		body.fn.Reserved = l.pool.Names(slices.Concat([]string{class.Scope.QualName}, class.Hot, class.Later))
	}
	for _, statement := range n.List(python.FBody) {
		l.lowerDefinitions(statement, l.lineOf(statement))
	}
	return body
}

// lowerDefinitions lowers the functions that a part of a class body defines, and notes what the class has.
func (l *lowering) lowerDefinitions(n *python.Node, firstLine int) {
	switch n.Kind {
	case python.ClassDef:
		l.classCode(n, firstLine)
	case python.FunctionDef, python.AsyncFunctionDef:
		l.module.Methods[scope.Of(n).Parent.Mangle(n.Str(python.FName))] = true
		l.functionCode(n, firstLine)
	case python.Lambda:
		if shape := l.layoutOf(scope.Of(n), firstLine); shape.code != nil && shape.code.Hooked {
			l.functionCode(n, firstLine)
		}
	case python.Assign:
		if isNamed(n.List(python.FTargets)[0], "__slots__") {
			l.noteSlots(n.Get(python.FValue))
		}
	}
	isDefinition := n.Is(python.ClassDef, python.FunctionDef, python.AsyncFunctionDef, python.Lambda)
	for field, child := range n.Children() {
		switch {
		case isDefinition && field == python.FBody:
		case n.Kind == python.Define:
			l.lowerDefinitions(child, l.lineOf(n))
		default:
			l.lowerDefinitions(child, l.lineOf(child))
		}
	}
}

func (l *lowering) noteSlots(listed *python.Node) {
	listed.Walk(func(n *python.Node) bool {
		if name, isText := n.Value().(string); n.Kind == python.Constant && isText {
			l.module.Slots[name] = true
		}
		return true
	})
}
