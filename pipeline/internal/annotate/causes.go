package annotate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/transforms/scope"
)

// Cause says in a user's words why something is slow, and what would help. Help is nil if
// no change to the code would make the work itself cheaper.
type Cause struct{ Why, Help sentence }

// sentence is text in which every second piece is code.
type sentence []string

// say puts code in the place of each %s.
func say(format string, code ...string) (s sentence) {
	for i, words := range strings.Split(format, "%s") {
		if s = append(s, words); i < len(code) {
			s = append(s, code[i])
		}
	}
	return s
}

func addCause(causes *[]*Cause, cause *Cause) {
	if !slices.ContainsFunc(*causes, func(known *Cause) bool { return slices.Equal(known.Why, cause.Why) }) {
		*causes = append(*causes, cause)
	}
}

// otherWork describes what is generic whatever the types.
var otherWork = []struct {
	is    func(*python.Node) bool
	words string
}{
	{func(n *python.Node) bool { return n.Is(python.With, python.AsyncWith) }, "%s calls the methods of its context manager."},
	{func(n *python.Node) bool { return n.Is(python.Import, python.ImportFrom) }, "%s goes through Python's import system each time."},
	{func(n *python.Node) bool { return n.Is(python.Await, python.YieldFrom) }, "%s passes control to another coroutine or generator."},
	{func(n *python.Node) bool { return n.Is(python.Raise, python.ExceptHandler, python.Try, python.TryStar) }, "%s works with exception objects."},
	{func(n *python.Node) bool { return n.Is(python.JoinedStr, python.FormattedValue) }, "%s has each value format itself."},
	{func(n *python.Node) bool { return n.Is(python.Dict, python.Set, python.DictComp, python.SetComp) }, "%s has each key hash itself."},
	{func(n *python.Node) bool { return n.Is(python.ClassDef, python.FunctionDef, python.AsyncFunctionDef) }, "%s makes a new class or function each time."},
}

// causeOf explains a generic operation that came from a node.
func (m *module) causeOf(e *expression) *Cause {
	// Looking a method up is a part of calling it, as matching a class is of a handler.
	if e.parent != nil && (e.parent.Get(python.FFunc) == e.Node || e.parent.Is(python.ExceptHandler) && e.IsExpr()) {
		e = e.parent
	}
	if cause := m.causeInNumPy(e); cause != nil {
		return cause
	}
	if e.Is(python.Call) {
		return m.causeOfCall(e)
	}
	for _, work := range otherWork {
		if work.is(e.Node) {
			return &Cause{say(work.words, m.quote(e)), nil}
		}
	}
	var types []string
	for _, operand := range m.operandsOf(e) {
		if cause := m.doubtAbout(operand); cause != nil {
			return cause
		}
		addOnce(&types, m.typeOf(operand))
	}
	switch types = slices.DeleteFunc(types, func(name string) bool { return name == "" }); {
	case e.function.Versions == 0 && e.function.Note != "":
		return untyped(e.function)
	case e.Is(python.Attribute) && len(types) > 0:
		return &Cause{Why: say("%s is looked up by name, since the compiler does not know where every %s keeps it.", m.quote(e), types[0])}
	case len(types) == 0:
		return &Cause{say("CPython's own code does the work of %s.", m.quote(e)), nil}
	}
	return &Cause{say("For %s, CPython's own code does the work of %s.", strings.Join(types, ", "), m.quote(e)), nil}
}

func untyped(f *function) *Cause {
	help := say("Annotate its parameters, or record a profile with %s.", "pleach profile")
	if f.profile != nil && f.profile.Seldom {
		help = say("If it matters, record a profile of a run that uses it more.")
	} else if strings.Contains(f.Note, "too long") || strings.Contains(f.Note, "too deeply") {
		help = say("Move the work that matters into a small function of its own.")
	} else if !strings.Contains(f.Note, "known") {
		help = nil
	}
	return &Cause{sentence{"", f.Name, " has no typed version: " + f.Note + "."}, help}
}

// operandsOf returns the expressions on whose types an operation depends.
func (m *module) operandsOf(e *expression) (operands []*expression) {
	var nodes []*python.Node
	switch {
	case e.Is(python.Attribute, python.Starred, python.Assign):
		nodes = []*python.Node{e.Get(python.FValue)}
	case e.Is(python.Tuple, python.List) && e.Ctx() == python.Store: // unpacking
		nodes = []*python.Node{e.parent.Get(python.FValue), e.parent.Get(python.FIter)}
	case e.Has(python.FGenerators):
		for _, generator := range e.List(python.FGenerators) {
			nodes = append(nodes, generator.Get(python.FIter))
		}
	case e.Is(python.Name): // its truth, or its items
		nodes = []*python.Node{e.Node}
	case e.Is(python.For, python.AsyncFor, python.If, python.While, python.Assert, python.IfExp, python.Match):
		nodes = []*python.Node{e.Get(python.FIter), e.Get(python.FTest), e.Get(python.FSubject)}
	default:
		for _, child := range e.Children() {
			nodes = append(nodes, child)
		}
	}
	for _, n := range nodes {
		if operand := m.byNode[n]; n.Is(python.BoolOp) {
			operands = append(operands, m.operandsOf(operand)...)
		} else if operand != nil && operand.IsExpr() {
			operands = append(operands, operand)
		}
	}
	return operands
}

// typeOf spells an operand's likely type, or returns "".
func (m *module) typeOf(e *expression) string {
	if hint := m.hintOf(e); hint.Kind != hints.Unknown {
		return hint.String()
	}
	return ""
}

func (m *module) causeOfCall(call *expression) *Cause {
	callee := m.part(call, python.FFunc)
	name, hint := m.quote(callee), m.hintOf(callee)
	receiver := m.part(callee, python.FValue)
	isSuper := func(e *expression) bool { return e != nil && e.Get(python.FFunc).Str(python.FID) == "super" }
	hasStars := slices.ContainsFunc(call.List(python.FArgs), func(n *python.Node) bool { return n.Is(python.Starred) }) ||
		slices.ContainsFunc(call.List(python.FKeywords), func(n *python.Node) bool { return n.Str(python.FArg) == "" })
	switch {
	case isSuper(call) || isSuper(receiver):
		return &Cause{say("%s finds the method anew at each call, because it depends on the order of the object's classes.", "super(…)"), nil}
	case hasStars:
		return &Cause{say("The arguments of %s are unpacked with %s or %s, so they are matched to its parameters at each call.", name, "*", "**"),
			say("Pass them one by one where you can.")}
	case hint.Kind == hints.Func || hint.Kind == hints.Method:
		return &Cause{say("%s is called in the ordinary way, with each argument as an object.", name),
			say("A call is direct if it goes to a function with a typed version. See whether %s has one, and why not.", hint.Function.QualName)}
	case hint.Kind == hints.ClassType:
		return &Cause{say("%s is made in the ordinary way, by calling its class.", name), nil}
	case hint.Kind == hints.Builtin || m.isBuiltin(callee):
		return &Cause{say("%s is CPython's own native code, and takes as long as it does in Python.", name), nil}
	case callee.Is(python.Attribute) && m.hintOf(receiver).Kind != hints.Module:
		if cause := m.doubtAbout(receiver); cause != nil {
			return cause
		}
		if kind := m.hintOf(receiver).Sole().Kind; guardedKinds[kind] != "" || kind == hints.Other {
			return &Cause{say("%s is CPython's own native code, and takes as long as it does in Python.", name), nil}
		}
	}
	return cmp.Or(m.doubtAbout(callee), &Cause{say("%s is called in the ordinary way, with each argument as an object.", name), nil})
}

func (m *module) symbolOf(e *expression) *scope.Symbol {
	if name := e.variable(); name != "" {
		return e.function.scope.Lookup(e.function.scope.Mangle(name))
	}
	return nil
}

// bindingOf returns the node of the module's body that first binds a global, or nil.
func (m *module) bindingOf(e *expression) *python.Node {
	if symbol := m.symbolOf(e); e.variable() == "" || symbol == nil || symbol.Origin.Scope.Kind != scope.Module {
		return nil
	}
	if bindings := m.functions[0].bindings[e.variable()]; len(bindings) > 0 {
		return bindings[0].Node
	}
	return nil
}

// sourceOf returns the expression that a variable first takes its value or its items from, or nil.
func (m *module) sourceOf(variable *expression) *expression {
	bindings := variable.function.bindings[variable.variable()]
	if len(bindings) == 0 {
		return nil
	}
	e := bindings[0]
	for e.Is(python.Name, python.Tuple, python.List, python.Starred) {
		e = e.parent
	}
	if generators := e.List(python.FGenerators); len(generators) > 0 {
		return m.byNode[generators[len(generators)-1].Get(python.FIter)]
	}
	return cmp.Or(m.part(e, python.FIter), m.part(e, python.FValue))
}

func (m *module) isBuiltin(e *expression) bool {
	symbol := m.symbolOf(e)
	return symbol != nil && symbol.Origin.Scope.Kind == scope.Module && m.bindingOf(e) == nil && m.functions[0].bindings["*"] == nil
}

// doubtAbout explains why the type of an operand is not of one kind, or returns nil if it is.
// It names the innermost part that is unknown, since the rest follows from that.
func (m *module) doubtAbout(e *expression) *Cause {
	hint, text := m.hintOf(e), m.quote(e)
	if len(hint.Classes()) > 1 {
		return &Cause{Why: say("%s may be an instance of any of %s, so its class decides each time.", text, hint.String())}
	}
	if len(hint.Present()) > 1 {
		return &Cause{say("%s may be any of %s.", text, hint.String()),
			say("Keep each type in a variable, or a function, of its own, or convert the value once where it is made.")}
	}
	if hint.Kind != hints.Unknown || m.isBuiltin(e) || !e.Is(python.Name, python.Attribute, python.Subscript, python.Call, python.BinOp, python.UnaryOp, python.Await) {
		return nil
	}
	inner := m.operandsOf(e)
	if e.Is(python.Call) {
		inner = []*expression{m.part(e, python.FFunc)}
	}
	for _, part := range inner {
		if part == e || e.Is(python.Subscript) && part != inner[0] {
			continue
		}
		if cause := m.doubtAbout(part); cause != nil {
			return cause
		}
	}
	if m.bindingOf(e).Is(python.Import, python.ImportFrom) || e.Is(python.Attribute) && m.hintOf(inner[0]).Kind == hints.Module {
		return &Cause{say("%s comes from a module that is not compiled with this one, so it runs as it does in Python.", text),
			say("If that module is yours, give both to the same build.")}
	}
	if seen := m.seenAt(e); len(seen) > 0 && strings.HasPrefix(seen[0].Type, "def ") {
		return &Cause{Why: say("%s is looked up and called in the ordinary way. In the profile it was %s.", text, describeSeen(seen))}
	} else if len(seen) > 0 {
		cause := &Cause{Why: say("In the profile %s was %s, and the compiler has no faster code for that.", text, describeSeen(seen))}
		if module, _, isClass := strings.Cut(seen[0].Type, ":"); isClass && module != "builtins" && !strings.ContainsAny(module, " [") && !m.IsCompiled(module) {
			cause.Help = say("If the class is yours, give its module to the same build.")
		}
		return cause
	}
	help := func(format string, code ...string) sentence {
		if e.function.profile == nil {
			format += ", or record a profile with %s"
			code = append(code, "pleach profile")
		}
		return say(format+".", code...)
	}
	switch symbol := m.symbolOf(e); {
	case symbol != nil && symbol.Origin.Param:
		return &Cause{say("The type of the parameter %s is not known: no call in these sources shows it.", text), help("Annotate the parameter")}
	case e.Is(python.Name) && m.sourceOf(e) != nil:
		return &Cause{say("The type of %s is not known, because it comes from %s.", text, m.quote(m.sourceOf(e))), help("Annotate %s or what it comes from", text)}
	case e.Is(python.Name):
		return &Cause{say("The type of %s is not known.", text), help("Annotate it")}
	case e.Is(python.Attribute):
		return &Cause{say("What %s holds is not known.", text), help("Annotate the attribute in its class")}
	case e.Is(python.Subscript):
		return &Cause{say("What the items of %s are is not known.", m.quote(inner[0])), help("Annotate it with their type, as in %s", "list[float]")}
	case e.Is(python.Call):
		return &Cause{say("What %s returns is not known.", text), help("Assign the result to a variable with an annotation")}
	}
	return nil
}
