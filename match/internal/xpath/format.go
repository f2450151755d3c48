package xpath

import (
	"slices"
	"strconv"
	"strings"
)

// Format writes an expression back as text, abbreviated where XPath allows.
func Format(e Expr) string {
	switch x := e.(type) {
	case *Literal:
		if strings.Contains(x.Value, "'") {
			return `"` + x.Value + `"`
		}
		return "'" + x.Value + "'"
	case *Number:
		return strconv.FormatFloat(x.Value, 'f', -1, 64)
	case *Variable:
		return "$" + x.Name
	case *Call:
		args := make([]string, len(x.Args))
		for i, arg := range x.Args {
			args[i] = Format(arg)
		}
		return x.Name + "(" + strings.Join(args, ", ") + ")"
	case *Binary:
		return operand(x.Left, binding(x)) + " " + x.Op + " " + operand(x.Right, binding(x)+1)
	case *Filter:
		return primary(x.Set) + formatPredicates(x.Predicates)
	}
	return formatPath(e.(*Path))
}

// binding is higher for an expression that holds together more tightly.
func binding(e Expr) int {
	x, isBinary := e.(*Binary)
	if !isBinary {
		return len(operators) + 1
	}
	if level := slices.IndexFunc(operators, func(ops []string) bool { return slices.Contains(ops, x.Op) }); level >= 0 {
		return level
	}
	return len(operators) // a union
}

func operand(e Expr, least int) string {
	if binding(e) < least {
		return "(" + Format(e) + ")"
	}
	return Format(e)
}

func primary(e Expr) string {
	if _, isPath := e.(*Path); isPath {
		return "(" + Format(e) + ")"
	}
	return operand(e, len(operators)+1)
}

func formatPredicates(predicates []Expr) (text string) {
	for _, predicate := range predicates {
		text += "[" + Format(predicate) + "]"
	}
	return text
}

func formatPath(p *Path) string {
	var parts []string
	switch {
	case p.From != nil:
		parts = []string{primary(p.From)}
	case p.Absolute && len(p.Steps) == 0:
		return "/"
	case p.Absolute:
		parts = []string{""}
	case len(p.Steps) == 0:
		return "."
	}
	for i, s := range p.Steps {
		if s.IsGap() && len(parts) > 0 && i+1 < len(p.Steps) && !p.Steps[i+1].IsGap() {
			parts = append(parts, "")
		} else {
			parts = append(parts, formatStep(s))
		}
	}
	return strings.Join(parts, "/")
}

func formatStep(s Step) string {
	test := strings.TrimPrefix(s.Prefix+":"+s.Name, ":")
	switch {
	case s.Axis == Self && s.Name == AnyNode:
		test = "."
	case s.Axis == Parent && s.Name == AnyNode:
		test = ".."
	case s.Axis == Attribute:
		test = "@" + test
	case s.Axis != Child:
		test = s.Axis.String() + "::" + test
	}
	return test + formatPredicates(s.Predicates)
}
