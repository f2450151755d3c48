package annotate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/transforms/scope"
)

const (
	// rareFailure is the share of wrong guesses that is not worth a word.
	rareFailure = 0.01
	// deoptimisationCost is what a failed guard weighs, in generic operations.
	deoptimisationCost = 8
)

// seenAt returns what the profile saw of an expression.
func (m *module) seenAt(e *expression) []hints.Seen {
	profile, first := e.function.profile, int32(e.function.Line)
	if profile == nil {
		return nil
	}
	if seen := profile.Variables[e.variable()]; seen != nil {
		return seen
	}
	return profile.Sites[hints.Site{Line: e.span.line - first, EndLine: e.span.endLine - first, Col: e.span.column, EndCol: e.span.endColumn}]
}

// plainName drops from a profile's spelling of a type its items, and the module of its class.
func plainName(spelling string) string {
	name, _, _ := strings.Cut(spelling, "[")
	if name == "?" {
		return "a very large int"
	}
	return name[strings.LastIndexByte(name, ':')+1:]
}

func describeSeen(seen []hints.Seen) string {
	var names []string
	for _, s := range seen {
		addOnce(&names, plainName(s.Type))
	}
	if len(names) > 4 {
		names = append(names[:4], "…")
	}
	return strings.Join(names, " or ")
}

// guardedKinds are those that a typed version checks for exactly, by their names in a profile.
var guardedKinds = map[hints.Kind]string{
	hints.Int: "int", hints.Float: "float", hints.Bool: "bool", hints.Str: "str", hints.Bytes: "bytes",
	hints.List: "list", hints.Dict: "dict", hints.Set: "set", hints.Tuple: "tuple",
}

// parameterCount is 1 for a parameter, which a call assigns, and else 0.
func parameterCount(symbol *scope.Symbol) int {
	if symbol != nil && symbol.Param {
		return 1
	}
	return 0
}

// checkGuess notes on a line that the type of a value which it reads is only a guess, or one that the profile refutes.
func (m *module) checkGuess(line *Line, e *expression) {
	hint := m.hintOf(e)
	name := guardedKinds[hint.Sole().Kind]
	if name == "" || !e.Is(python.Name, python.Attribute, python.Subscript, python.Call) || e.Has(python.FCtx) && e.Ctx() == python.Store && !e.parent.Is(python.AugAssign) {
		return
	}
	if e.function.profile == nil {
		if hint.Open && e.Is(python.Name) {
			addCause(&line.Guesses, &Cause{
				say("%s is taken to be %s, though values arrive here that the compiler cannot see. If it is anything else, this line is slow.", m.quote(e), name),
				say("A profile tells whether the guess holds."),
			})
		}
		return
	}
	// A profile has one entry for a variable, which says little of one line if it is assigned in several
	// or its type is tested.
	// Typed versions for other arguments take care of other types.
	onlyOverflow := len(e.function.bindings[e.variable()]) > 1-parameterCount(m.symbolOf(e)) || e.function.isTested[e.variable()] || e.function.Versions > 1
	var all, wrong int64
	seen := slices.DeleteFunc(slices.Clone(m.seenAt(e)), func(s hints.Seen) bool {
		all += s.Count
		holds := plainName(s.Type) == name || s.Type == "None" && hint.Kind == hints.Union || onlyOverflow && (s.Type != "?" || name != "int")
		if !holds {
			wrong += s.Count
		}
		return holds
	})
	share := float64(wrong) / float64(max(all, 1))
	if share < rareFailure || m.likeliest[line] <= 1 {
		return
	}
	help := say("Give it one type, or handle the other in a function of its own.")
	if seen[0].Type == "?" {
		help = say("Integers beyond 64 bits take the slow path. Reduce the value sooner, for example modulo a number, if you can.")
	}
	before := len(line.Guesses)
	addCause(&line.Guesses, &Cause{say(fmt.Sprintf("%%s is taken to be %%s, but %.0f%% of the time it was %%s, and then the call goes on in slower code.", 100*share),
		m.quote(e), name, describeSeen(seen)), help})
	if line.IsWrong = true; len(line.Guesses) > before {
		line.Weight += m.likeliest[line] * share * deoptimisationCost
	}
}
