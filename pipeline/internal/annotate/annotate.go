// Package annotate draws the pages that lead a user to the lines where compiled code is
// slow, and say what to do there.
//
// While a module is translated, [Notes] lists its operations by their spans of source.
// An operation is generic if it asks CPython's objects what to do. [Analyse] then goes back
// to the source as the user wrote it, and for each generic operation
//
//   - weighs it, by how often its line ran in a profile, or else by the loops around it and
//     around the calls that lead to it (frequency.go);
//   - finds its cause, by following the expression down to the part whose type is not known (causes.go).
//
// For example, in
//
//	def total(orders):
//	    for order in orders:
//	        log.write(order.id)
//
// reading order.id is generic and lies in one loop, so it weighs 8. Its cause is that
// nothing says what order is. A line with no generic operation may still rest on a guess,
// which a profile can show to be wrong (guesses.go).
package annotate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
)

// Source is a module as the user wrote it, with what became of it.
type Source struct {
	// Name is dotted, and File is the path to show.
	Name, File string
	Text       []byte
	Minor      int // of the target CPython
	Notes      *Notes
	// Profile is nil if there is none for this module.
	Profile *hints.ModuleProfile
	// Rewritten is the text after the user's rules, or "" if they changed nothing.
	Rewritten string
	// IsCompiled reports whether a module, by its dotted name, is compiled with this one.
	IsCompiled func(name string) bool
	// IsUsersRule tells the user's rules from the compiler's.
	IsUsersRule func(id string) bool
}

// Report is all that a module's page shows.
type Report struct {
	Name, File string
	Lines      []*Line
	Functions  []*Function
	IsProfiled bool
	Weight     float64
}

// Function is a def, a lambda or the module's body.
type Function struct {
	Name string
	Line int
	// Versions counts its typed versions. Note says why it has none.
	Versions   int
	IsBytecode bool
	Note       string
	// Calls is -1 if no profile counted them.
	Calls  int64
	Weight float64
}

// Line is what became of one line of source.
type Line struct {
	Number   int
	Tokens   []token
	Function *Function
	// Generic and Specialised count its operations.
	Generic, Specialised int
	// Weight estimates the time that its generic operations and wrong guesses take, in no unit.
	Weight float64
	// Runs says how often it runs, in words, and Tag in a word or two.
	Runs, Tag string
	// Interpreted says why it has no native code.
	Interpreted string
	Causes      []*Cause
	// Guesses are the types that it assumes on weak evidence. IsWrong is set if the profile refutes one.
	Guesses []*Cause
	IsWrong bool
	// Types has entries such as "total: float".
	Types []string
	// Becomes is its text after the user's rules, if IsRewritten.
	IsRewritten          bool
	Becomes              string
	UsersRules, OwnRules []string
	C                    string
}

// Analyse makes the report on a module.
func Analyse(source Source) (*Report, error) {
	m, err := readModule(source)
	if err != nil {
		return nil, err
	}
	r := &Report{Name: source.Name, File: source.File, IsProfiled: source.Profile != nil}
	for i, tokens := range highlight(m.tree.Source) {
		r.Lines = append(r.Lines, &Line{Number: i + 1, Tokens: tokens})
	}
	for _, f := range m.functions {
		r.Functions = append(r.Functions, f.Function)
		m.weighOperations(r, f)
	}
	for _, e := range m.expressions {
		if line := r.line(int(e.span.line)); line != nil {
			m.noteExpression(line, e)
		}
	}
	for _, line := range r.Lines {
		line.C = dedent(source.Notes.cOf(line.Number))
		if r.Weight += line.Weight; line.Function != nil {
			line.Function.Weight += line.Weight
		}
	}
	m.noteRules(r)
	return r, nil
}

// line returns nil for a number that a rule or the compiler made up.
func (r *Report) line(number int) *Line {
	if number < 1 || number > len(r.Lines) {
		return nil
	}
	return r.Lines[number-1]
}

func (m *module) weighOperations(r *Report, f *function) {
	for _, op := range f.operations {
		line, e := r.line(int(op.span.line)), m.expressionAt(op.span)
		if line == nil || e == nil {
			continue
		}
		often := m.frequencyOf(f, e, op.isStep)
		if line.Function == nil || op.isGeneric {
			line.Function = f.Function
		}
		if line.Runs == "" || often.weight > m.likeliest[line] {
			line.Runs, line.Tag, m.likeliest[line] = often.words, often.tag, often.weight
		}
		m.isGuarded[line] = m.isGuarded[line] || op.isGuard
		if !op.isGeneric {
			line.Specialised++
			continue
		}
		line.Generic++
		line.Weight += often.weight
		addCause(&line.Causes, m.causeOf(e))
	}
}

// noteExpression adds what a line shows of one of its nodes: a variable's type, a guess, or that it stays bytecode.
func (m *module) noteExpression(line *Line, e *expression) {
	if e.IsStmt() && line.Function == nil && (e.inClassBody || e.function.IsBytecode) && !e.isDocstring() {
		if line.Interpreted = e.function.Note; e.inClassBody {
			line.Interpreted = "the body of a class runs once, as bytecode"
		}
	}
	if hint := m.hintOf(e); e.variable() != "" && hint.Kind != hints.Unknown && hint.Kind != hints.Builtin && hint.Kind != hints.Module {
		addOnce(&line.Types, e.variable()+": "+hint.String())
	}
	if m.isGuarded[line] {
		m.checkGuess(line, e)
	}
}

// hottest returns the lines that weigh most, and leaves out those that weigh next to nothing beside the first.
func hottest[T any](lines []T, weight func(T) float64) []T {
	const most, negligible = 8, 1.0 / 200
	lines = slices.Clone(lines)
	slices.SortStableFunc(lines, func(a, b T) int { return cmp.Compare(weight(b), weight(a)) })
	count := 0
	for count < min(most, len(lines)) && weight(lines[count]) > weight(lines[0])*negligible {
		count++
	}
	return lines[:count]
}

func addOnce(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// dedent takes away the indentation that C has for being inside a function.
func dedent(code string) string {
	lines := strings.Split(strings.TrimRight(code, "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, " \t")
	}
	return strings.Join(lines, "\n")
}
