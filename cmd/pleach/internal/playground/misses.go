package playground

import "github.com/pleach/pleach/transforms"

// missesPerRule is how many near misses are shown for a rule that matches nowhere.
const missesPerRule = 3

// miss is code that a rule does not match, with the reason. On a line that is asked
// about, the matches are listed too.
type miss struct {
	span
	Line   int    `json:"line"`
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// explain finds the near misses on the line that the request asks about, or else
// those of the rules that match nowhere. On a line where no rule comes near, a distant
// miss still says more than none.
func (e *evaluation) explain(phase *transforms.Phase) error {
	tree, err := e.parse(e.request.Source) // the rules will change it
	if err != nil {
		return err
	}
	// An error here is that of the rewrite, which reports it.
	verdicts, _ := phase.Why(tree, e.request.Why, transforms.Options{AnyPath: true})
	onLine, shown := e.request.Why > 0, map[*transforms.Rule]int{}
	for _, v := range verdicts { // the matches come first
		isNear := v.Nearness >= transforms.NearMiss || onLine && (len(e.Misses) == 0 || len(phase.Rules) <= missesPerRule)
		switch {
		case v.Key == "" && !onLine:
			shown[v.Rule] = missesPerRule
		case isNear && shown[v.Rule] < missesPerRule:
			reason := v.Key + ": " + v.Reason
			if shown[v.Rule]++; v.Key == "" {
				reason = "it does match here"
			}
			line, _ := e.tree.Position(v.Start)
			e.Misses = append(e.Misses, miss{e.outline.span(v.Start, v.End), line, v.Rule.ID, reason})
		}
	}
	return nil
}
