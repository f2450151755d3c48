package match

// memory holds what a walk or query has learned about the tree. Without it, a
// condition such as not(preceding-sibling::x) would take quadratic time.
type memory struct {
	// stable is about what lies outside the subject, which no rule of the walk
	// sees change. volatile is about the rest, and each write empties it.
	stable, volatile map[question]bool
	// positions is stable too, and partPositions, for the parts of rules, volatile.
	positions, partPositions map[question][]int32
	// results are those of antchfx/xpath, which depend on no tree.
	results   map[application]any
	constants map[*expr]*constantSet
}

// question is what some predicate or step asks about an item.
type question struct {
	asker any
	how   encounter
	about identity
}

// remember returns what a table holds for a key, computing it the first time. A nil table keeps nothing.
func remember[K comparable, V any](table *map[K]V, key K, compute func() V) V {
	if table == nil {
		return compute()
	}
	value, known := (*table)[key]
	if !known {
		value = compute()
		if *table == nil {
			*table = map[K]V{}
		}
		(*table)[key] = value
	}
	return value
}

// answers returns the table for questions about an item, or nil if the answer
// could differ for another subject.
func (e *evaluation) answers(it item) *map[question]bool {
	switch subject := e.subject.at; {
	case it.at.inside:
		return nil
	case subject.inside || it.at.depth < subject.depth:
		return &e.stable
	}
	return &e.volatile
}

// ask is remember for a question about an item.
func (e *evaluation) ask(asker any, how encounter, it item, compute func() bool) bool {
	return remember(e.answers(it), question{asker, how, e.identify(it)}, compute)
}

// usualSpacing is the distance between the points at which a scan's outcome is
// kept. Most scans are shorter, and so cost no memory.
const usualSpacing = 16

func (v *vocabulary) isMilestone(distance int32) bool { return (distance+1)%v.spacing == 0 }

// trail remembers the outcome of a scan along siblings or ancestors for the
// milestones that it passes, since a scan from any of those would end the same way.
type trail struct {
	// asker is nil for a scan whose outcome depends on more than where it is.
	asker  any
	how    encounter
	passed []item
}

// reach is called for each item, before looking at it, with its index or depth.
func (t *trail) reach(e *evaluation, it item, distance int32) (outcome, known bool) {
	if t.asker == nil || it.what != nodeItem || !e.isMilestone(distance) || e.answers(it) == nil {
		return false, false
	}
	if outcome, known = (*e.answers(it))[question{t.asker, t.how, e.identify(it)}]; !known {
		t.passed = append(t.passed, it)
	}
	return outcome, known
}

// end records the outcome, and returns it.
func (t *trail) end(e *evaluation, outcome bool) bool {
	for _, it := range t.passed {
		e.ask(t.asker, t.how, it, func() bool { return outcome })
	}
	return outcome
}
