package match

import (
	"strings"

	"github.com/pleach/pleach/match/internal/xpath"
)

// regexpMatch is the match that the third argument of replace-each() is being evaluated for.
type regexpMatch struct {
	text string
	// groups has the start and end of each, as package regexp gives them.
	groups []int
	number int
}

// replaceEach is replace() with a replacement that is computed anew for each match.
func replaceEach(a arguments) *expr {
	text, pattern := a.text(0), a.regexp(1)
	outer := a.groups
	a.groups = pattern.NumSubexp() + 1
	replacement := a.text(2)
	a.groups = outer
	return &expr{text: func(e *evaluation, f focus) string {
		var out strings.Builder
		whole, done, around := text(e, f), 0, e.regexpMatch
		for i, groups := range pattern.FindAllStringSubmatchIndex(whole, -1) {
			e.regexpMatch = regexpMatch{whole, groups, i + 1}
			out.WriteString(whole[done:groups[0]])
			out.WriteString(replacement(e, f))
			done = groups[1]
		}
		e.regexpMatch = around
		return out.String() + whole[done:]
	}}
}

// useRegexpMatch keeps what reads the present match from being remembered for another.
func (a arguments) useRegexpMatch() {
	if a.groups == 0 {
		xpath.Fail(a.Call, "%s() belongs in the third argument of replace-each()", a.Name)
	}
	a.subjectUses++
}

func group(a arguments) *expr {
	a.useRegexpMatch()
	number, isNumber := a.Args[0].(*xpath.Number)
	if !isNumber || number.Value >= float64(a.groups) {
		xpath.Fail(a.Args[0], "group() needs the number of a group, from 0 to %d", a.groups-1)
	}
	at := 2 * int(number.Value)
	return &expr{text: func(e *evaluation, _ focus) string {
		if m := e.regexpMatch; m.groups[at] >= 0 {
			return m.text[m.groups[at]:m.groups[at+1]]
		}
		return ""
	}}
}

func matchNumber(a arguments) *expr {
	a.useRegexpMatch()
	return &expr{number: func(e *evaluation, _ focus) float64 { return float64(e.regexpMatch.number) }}
}
