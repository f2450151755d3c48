package transforms

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	pythonsyntax "github.com/pleach/pleach/transforms/internal/python"
)

// completeModernize gives the few rules of that pack that no template can express
// their Go. Where a Test has to build the result to judge it, it leaves it in Data.
func completeModernize(rule *Rule) {
	switch rule.ID {
	case "union-operator":
		rule.Apply = joinUnion
	case "unicode-prefix":
		rule.Test, rule.Apply = respelling(withoutUnicodePrefix), takeRespelt
	case "f-string":
		rule.Test, rule.Apply = respelling(asFString), takeRespelt
	}
}

func joinUnion(m *match.Match) ([]dom.Node, error) {
	subscript := m.Node.(*python.Node)
	members := subscript.Get(python.FSlice).List(python.FElts)
	union := members[0]
	for _, member := range members[1:] {
		union = python.New(python.BinOp).At(subscript).
			Set(python.FLeft, union).Set(python.FOp, python.New(python.BitOr)).Set(python.FRight, member)
	}
	return []dom.Node{union}, nil
}

// respelling makes a Test of a function that returns new code for a node, or "".
func respelling(respell func(source string, n *python.Node) string) func(*match.Match) bool {
	return func(m *match.Match) bool {
		statements, _ := pythonsyntax.ParseStatements(respell(m.Tree().Source, m.Node.(*python.Node)))
		if len(statements) != 1 || statements[0].Kind != python.Expr {
			return false
		}
		m.Data = statements[0].Get(python.FValue)
		return true
	}
}

func takeRespelt(m *match.Match) ([]dom.Node, error) {
	result := m.Data.(*python.Node)
	result.Walk(func(n *python.Node) bool {
		n.At(m.Node.(*python.Node))
		return true
	})
	return []dom.Node{result}, nil
}

// oneLiteral matches a string that is one token on one line, and gives its prefix.
var oneLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([rRuU]?)(?:"(?:[^"\\\r\n]|\\[^\r\n])*"|'(?:[^'\\\r\n]|\\[^\r\n])*')$`)
})

// splitLiteral returns the prefix of such a string, and the rest with its quotes.
func splitLiteral(source string, n *python.Node) (prefix, quoted string) {
	if n.Made {
		return "", ""
	}
	found := oneLiteral().FindStringSubmatch(source[n.Start:n.End])
	if found == nil {
		return "", ""
	}
	return found[1], found[0][len(found[1]):]
}

func withoutUnicodePrefix(source string, n *python.Node) string {
	_, quoted := splitLiteral(source, n)
	return quoted
}

// formatField matches a doubled brace, a field that reads the same in an f-string, or
// else a lone brace. A private attribute would be mangled in a class.
var formatField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{|\}\}|\{(\w*)((?:\._?[A-Za-z]\w*)*(?:![rsa])?(?::[^{}\\'"]*)?)\}|[{}]`)
})

func asFString(source string, call *python.Node) string {
	literal := call.Get(python.FFunc).Get(python.FValue)
	prefix, quoted := splitLiteral(source, literal)
	arguments := formatArguments(call)
	// Other escapes would be respelt, and those such as \x7b may hide a brace.
	unescaped := strings.NewReplacer(`\\`, "", `\n`, "", `\t`, "", `\r`, "").Replace(quoted)
	if strings.EqualFold(prefix, "r") {
		unescaped = quoted
	}
	if quoted == "" || arguments == nil || strings.Contains(unescaped, `\`) ||
		call.Made || strings.ContainsAny(source[call.Start:call.End], "\r\n") {
		return ""
	}
	var used []int
	automatic, numbered, valid := 0, false, true
	text := formatField().ReplaceAllStringFunc(quoted, func(field string) string {
		if field == "{{" || field == "}}" {
			return field
		}
		found := formatField().FindStringSubmatch(field)
		key := found[1]
		if key == "" {
			key, automatic = strconv.Itoa(automatic), automatic+1
		} else if key[0] <= '9' {
			numbered = true
		}
		index := slices.IndexFunc(arguments, func(a formatArgument) bool { return a.key == key })
		if len(field) == 1 || index < 0 {
			valid = false
			return field
		}
		used = append(used, index)
		return "{" + arguments[index].code + found[2] + "}"
	})
	if !valid || automatic > 0 && numbered || !evaluatesAlike(arguments, used) {
		return ""
	}
	return "f" + text
}

// formatArgument is a name or dotted name, under the number or keyword that fields know it by.
type formatArgument struct{ key, code string }

// formatArguments returns nil if an argument is anything else.
func formatArguments(call *python.Node) (arguments []formatArgument) {
	for i, argument := range pythonsyntax.CallEntries(call) {
		key := strconv.Itoa(i)
		if argument.Kind == python.Keyword {
			key, argument = argument.Str(python.FArg), argument.Get(python.FValue)
		}
		code, dotted := pythonsyntax.DottedName(argument)
		if !dotted {
			return nil
		}
		arguments = append(arguments, formatArgument{key, code})
	}
	return arguments
}

// evaluatesAlike requires a use of every argument. Reading an attribute can run
// code, so if one does, each argument must be used once and in order.
func evaluatesAlike(arguments []formatArgument, used []int) bool {
	if len(slices.Compact(slices.Sorted(slices.Values(used)))) < len(arguments) {
		return false
	}
	return len(used) == len(arguments) && slices.IsSorted(used) ||
		!slices.ContainsFunc(arguments, func(a formatArgument) bool { return strings.Contains(a.code, ".") })
}
