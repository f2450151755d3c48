package match

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pleach/pleach/dom"
)

// junction is a point in the trie of all the patterns' steps.
type junction struct {
	id    int
	exits []exit
	// gap is where // leads from here. It is reached without a step, and loops on any.
	gap   *junction
	loops bool
	// The rules whose patterns end here: those with no key, and the rest by key.
	unkeyed ruleList
	tables  []*table
}

type exit struct {
	test *nodeTest
	to   *junction
}

// table holds the rules of a junction whose keys read one path.
type table struct {
	path    keyPath
	all     ruleList
	byValue map[string]ruleList
}

// ruleList holds the numbers of rules, ascending.
type ruleList []uint32

func (l ruleList) with(rule uint32) ruleList {
	if len(l) > 0 && l[len(l)-1] == rule {
		return l
	}
	return append(l, rule)
}

// first returns the first rule in the range from..limit, or limit.
func (l ruleList) first(from, limit uint32) uint32 {
	i := 0
	if len(l) > 0 && l[0] < from {
		i, _ = slices.BinarySearch(l, from)
	}
	if i < len(l) {
		return min(l[i], limit)
	}
	return limit
}

// state is the set of junctions that the path from the root to an element reaches.
type state struct {
	junctions []*junction
	// ends are those of them at which some pattern ends.
	ends []*junction
	// The transitions are found when first taken. They are indexed by the number
	// of a field's name, and by kind.
	byField, byKind []atomic.Pointer[state]
}

// maxStates bounds the memory that contrived patterns can take. Further states
// are computed each time that they are needed.
const maxStates = 20_000

type automaton struct {
	*vocabulary
	junctions int
	// start is the state of the document, whose child is the root.
	start *state

	mutex  sync.Mutex
	states map[string]*state
}

func newAutomaton(v *vocabulary, rules []*rule) *automaton {
	m := &automaton{vocabulary: v, states: map[string]*state{}}
	root := m.newJunction()
	chooseKeys(rules)
	for _, r := range rules {
		for _, a := range r.allAlternatives() {
			a.end = root
			for _, s := range a.steps {
				a.end = m.extend(a.end, s)
			}
			a.end.accept(uint32(r.order), a.key)
		}
	}
	m.start, _ = m.stateOf(root.appendWithGap(nil))
	return m
}

func (m *automaton) newJunction() *junction {
	m.junctions++
	return &junction{id: m.junctions}
}

func (m *automaton) extend(from *junction, s patternStep) *junction {
	if s.gap {
		if from.gap == nil {
			from.gap = m.newJunction()
			from.gap.loops = true
		}
		from = from.gap
	}
	for _, exit := range from.exits {
		if exit.test.name == s.test.name {
			return exit.to
		}
	}
	to := m.newJunction()
	from.exits = append(from.exits, exit{s.test, to})
	return to
}

func (j *junction) accept(rule uint32, k *key) {
	if k == nil {
		j.unkeyed = j.unkeyed.with(rule)
		return
	}
	i := slices.IndexFunc(j.tables, func(t *table) bool { return t.path.name == k.path.name })
	if i < 0 {
		i, j.tables = len(j.tables), append(j.tables, &table{path: k.path, byValue: map[string]ruleList{}})
	}
	t := j.tables[i]
	t.all = t.all.with(rule)
	for _, value := range k.values {
		t.byValue[value] = t.byValue[value].with(rule)
	}
}

func (j *junction) appendWithGap(junctions []*junction) []*junction {
	if j.gap != nil {
		junctions = append(junctions, j.gap)
	}
	return append(junctions, j)
}

func (m *automaton) intoField(from *state, number int) *state {
	if to := from.byField[number].Load(); to != nil {
		return to
	}
	return m.discover(from, &from.byField[number], func(t *nodeTest) bool { return t.acceptsField(number) })
}

func (m *automaton) intoNode(from *state, kind dom.Kind) *state {
	if to := from.byKind[kind].Load(); to != nil {
		return to
	}
	return m.discover(from, &from.byKind[kind], func(t *nodeTest) bool { return t.acceptsKind(kind) })
}

func (m *automaton) discover(from *state, transition *atomic.Pointer[state], accepts func(*nodeTest) bool) *state {
	var reached []*junction
	for _, j := range from.junctions {
		if j.loops {
			reached = append(reached, j)
		}
		for _, exit := range j.exits {
			if accepts(exit.test) {
				reached = exit.to.appendWithGap(reached)
			}
		}
	}
	to, kept := m.stateOf(reached)
	if kept {
		transition.Store(to)
	}
	return to
}

func (m *automaton) stateOf(junctions []*junction) (s *state, kept bool) {
	slices.SortFunc(junctions, func(a, b *junction) int { return a.id - b.id })
	junctions = slices.Compact(junctions)
	var name []byte
	for _, j := range junctions {
		name = binary.AppendUvarint(name, uint64(j.id))
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if s := m.states[string(name)]; s != nil {
		return s, true
	}
	s = &state{
		junctions: junctions,
		byField:   make([]atomic.Pointer[state], len(m.fieldNumbers)),
		byKind:    make([]atomic.Pointer[state], len(m.schema.Kinds)),
	}
	for _, j := range junctions {
		if len(j.unkeyed)+len(j.tables) > 0 {
			s.ends = append(s.ends, j)
		}
	}
	if kept = len(m.states) < maxStates; kept {
		m.states[string(name)] = s
	}
	return s, kept
}
