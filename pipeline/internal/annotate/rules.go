package annotate

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// noteRules adds to the lines the rules that fired on them, and what the user's made of them.
func (m *module) noteRules(r *Report) {
	for _, fired := range m.Notes.rules {
		number, _ := m.tree.Position(min(fired.start, int32(len(m.tree.Source))))
		switch line := r.line(number); {
		case line == nil:
		case m.IsUsersRule(fired.rule):
			addOnce(&line.UsersRules, fired.rule)
		default:
			addOnce(&line.OwnRules, fired.rule)
		}
	}
	if m.Rewritten == "" {
		return
	}
	for _, edit := range dom.LineEdits(m.tree.Source, m.Rewritten) {
		first, _ := m.tree.Position(int32(edit.Start))
		before := slices.Collect(strings.Lines(m.tree.Source[edit.Start:edit.End]))
		after := slices.Collect(strings.Lines(edit.Text))
		switch {
		case len(before) > 0 || len(r.Lines) == 0:
		case first <= len(r.Lines): // Lines that are only added, such as an import, go with their neighbour.
			before, after = []string{""}, append(after, r.line(first).text())
		default:
			first = len(r.Lines)
			before, after = []string{""}, slices.Insert(after, 0, r.line(first).text()+"\n")
		}
		// Lines pair off, and the first takes any that are left over.
		for i := range before {
			count := min(len(after), 1+max(0, len(after)-len(before[i:])))
			if line := r.line(first + i); line != nil {
				line.IsRewritten, line.Becomes = true, strings.TrimRight(strings.Join(after[:count], ""), "\r\n")
			}
			after = after[count:]
		}
	}
}
