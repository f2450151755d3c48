package pattern

import "github.com/pleach/pleach/dom"

// BacktrackRun matches a run at the first statement by plain backtracking, which is
// the oracle for [RunFinder].
func (p *Pattern) BacktrackRun(statements []dom.Node) (bound Captures, length int) {
	b, endsInGap := binder{Pattern: p}, p.Shapes[len(p.Shapes)-1].hole.many
	b.sequence(p.Shapes, statements, false, func(left []dom.Node) bool {
		if !endsInGap || len(left) == 0 {
			length = len(statements) - len(left)
		}
		return length > 0
	}, new(bool))
	return b.captures, length
}
