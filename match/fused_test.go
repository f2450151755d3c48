package match_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"pgregory.net/rapid"
)

// TestMain makes the random tests repeatable. To try others: -rapid.seed=N -rapid.checks=N.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func pick[T any](t *rapid.T, options ...T) T {
	// The modulus undoes rapid's liking for small numbers.
	return options[rapid.IntRange(0, 1<<20).Draw(t, "pick")%len(options)]
}

func randomValue(t *rapid.T) string { return pick(t, "0", "1", "2") }

func randomTree(t *rapid.T, depth int) string {
	text := pick(t, "A", "B", "C") + randomValue(t)
	if depth == 0 {
		return text
	}
	for i, count := range []int{pick(t, 0, 1), pick(t, 0, 1, 2, 3), pick(t, 0, 0, 0, 1)} {
		var children []string
		for range count {
			children = append(children, randomTree(t, depth-1))
		}
		if count > 0 {
			text += "([{"[i:i+1] + strings.Join(children, " ") + ")]}"[i:i+1]
		}
	}
	return text
}

// In these forms K is a kind test, F a field test, V a value, and P a further condition.
var (
	downward = []string{
		"@v = V", "@v = V", "F/K/@v = V", "F/K/@v = V", "one/K/@v = V", "one/K/one/K/@v = V", "F/K/F/K/F/K/@v = V", "F/K[@v = V]",
		"@v = $set", "F/K/@v = $set", "@tags = V", "F/K/@tags = 'A'", "@v = V or @v = V", "F/K", "F/K[P]", "not(P)", "P and P", "P or P",
		"one", "count(xs/*) = V", "xs/*[1]/@v = V", "xs/*[last()][P]", ".//K[P]", ".//K/@v = V", ".//K[ancestor::K/@v = V]", "count(.//K) > 2", "xs/*[1]/@v = xs/*[2]/@v",
		"xs/K[following-sibling::*[1][@v = V]]", "xs/K/preceding-sibling::K", "(F/K | F/K)[2]/@v = V", "F/K/../K/@v = V", "F/K/@v = current()/@v",
		"spelt(V)", "F/K[spelt(V)]", ".//K[spelt('')]", "lookup($map, F/K/@v) = V", "@v = $map", "born() = V", "F/K[born(../..) = born()]",
	}
	upward   = []string{"parent::F", "../parent::K", "../../@v = V", "ancestor::K[@v = V]", "ancestor::K[1]/@v = @v", "count(ancestor::K) = V", "ancestor::*/@tags = 'C'", "born(ancestor::K[1]) = V"}
	sideways = []string{
		"following-sibling::K", "preceding-sibling::*[1][P]", "count(preceding-sibling::*) = V", "../K[P]", "ancestor::K[P]", "count(../*) > 1",
		"following::K[1]/@v = V", "preceding::K[P]", "@v = //K/one/K/@v", "count(. | ../*[1]) = 1", "count(.//* | ../*//*) > 9", "/K[F/K]",
		"ancestor::K[spelt(V)]", "following-sibling::*[spelt('')]",
	}
	inwardPaths  = []string{"K", "K", "K", "K", "F/K", "K/F/K", "K//K", "K[@v = V]//K", "K[@v = V]/F/K", "/K/F/K", "K//K[@v = V]//K", "(K | F/K)"}
	outwardPaths = []string{"xs/K[1]", "K[last()]", "K[P][2]", "K[P]//K", "K[1]/F/K"}
)

// ruleMaker draws rules. Unless outward is set, all can share one walk.
type ruleMaker struct {
	*rapid.T
	outward bool
}

func (t ruleMaker) expand(form string, depth int) string {
	var text strings.Builder
	for _, c := range form {
		switch c {
		case 'K':
			text.WriteString(pick(t.T, "t:A", "B", "t:C", "t:AB", "t:*"))
		case 'F':
			text.WriteString(pick(t.T, "one", "xs", "xs", "ys", "*"))
		case 'V':
			text.WriteString("'" + randomValue(t.T) + "'")
		case 'P':
			text.WriteString("(" + t.condition(depth-1) + ")")
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}

func (t ruleMaker) condition(depth int) string {
	forms := pick(t.T, downward, downward, downward, upward)
	if depth <= 0 {
		forms = downward[:3]
	} else if t.outward && pick(t.T, true, false, false, false) {
		forms = sideways
	}
	return t.expand(pick(t.T, forms...), depth)
}

func (t ruleMaker) pattern() string {
	forms := inwardPaths
	if t.outward && pick(t.T, true, false, false, false, false, false) {
		forms = outwardPaths
	}
	pattern := t.expand(pick(t.T, forms...), 2)
	for range pick(t.T, 0, 1, 1, 1, 2) {
		pattern += "[" + t.condition(2) + "]"
	}
	return pattern
}

// toyFunctions has one of each sort. born() is the first digit of a node's source.
// spelt('V') reads a whole subtree, and requires the value V unless that is empty.
var toyFunctions = []match.Function{{
	Name: "born",
	Read: func(tree *dom.Tree) (func(dom.Node) []string, error) {
		return func(n dom.Node) []string { return []string{tree.Source[n.Head().Start+1:][:1]} }, nil
	},
}, {
	Name: "spelt",
	Condition: func(value string) (match.Condition, error) {
		condition := match.Condition{Holds: func(n dom.Node, _ *match.Match) bool { return strings.Count(n.(*toy).String(), "1")%2 == 0 }}
		if value != "" {
			condition.Implies = []string{"t:A[@v = '" + value + "']", "t:C[@v = '" + value + "']"}
		}
		return condition, nil
	},
}}

// withNames gives a rule what the forms above can name.
func withNames(rule match.Rule) match.Rule {
	rule.Vars, rule.Functions = map[string][]string{"set": {"1", "2"}}, toyFunctions
	rule.Maps = map[string]map[string]string{"map": {"0": "1", "2": "0"}}
	return rule
}

func (t ruleMaker) rule(id int) match.Rule {
	rule := t.oneCase()
	rule.ID, rule.Priority = "r"+strconv.Itoa(id), pick(t.T, 0, 0, 1)
	for range pick(t.T, 0, 0, 0, 0, 1, 2) {
		rule.Or = append(rule.Or, t.oneCase())
	}
	return rule
}

// withPart makes a rule depend on which of its children and grandchildren match a part.
func (t ruleMaker) withPart(rule *match.Rule) {
	rule.Parts, rule.Reach = []match.Rule{withNames(match.Rule{Match: t.expand(pick(t.T, "K", "K[2]", "F/K[last()]"), 1), Where: t.condition(2)})}, 2
	rule.Test = func(m *match.Match) bool {
		matches := 0
		dom.Walk(toySchema, m.Node, func(n dom.Node) bool {
			if n != m.Node && m.Try(0, n) != nil {
				matches++
			}
			return true
		})
		return matches%2 == 0
	}
}

func (t ruleMaker) oneCase() match.Rule {
	rule := withNames(match.Rule{Match: t.pattern()})
	switch pick(t.T, "", "", "", "", "union", "where", "test", "part", "from") {
	case "union":
		rule.Match += " | " + t.pattern()
	case "where":
		rule.Where = t.condition(2)
	case "from":
		rule.From, rule.Where = t.expand(pick(t.T, "one/*", "F/K"), 1), t.condition(2)
	case "part":
		t.withPart(&rule)
	case "test":
		rule.Test = func(m *match.Match) bool { return len(m.Node.(*toy).String())%2 == 0 }
	}
	captures := []string{"F/K", ".//K", "xs", "F/K/@v", "../../@v", "count(.//K)"}
	if t.outward {
		captures = append(captures, "following-sibling::*[1]", "preceding::K[1]")
	}
	if pick(t.T, true, false, false) {
		rule.Let = map[string]string{"X": t.expand(pick(t.T, captures...), 1)}
		rule.Where = pick(t.T, rule.Where, rule.Where, "$X")
	}
	if pick(t.T, true, false, false) {
		rule.Visit = func(m *match.Match) error {
			m.Report(m.Node, fmt.Sprint(m.Node, m.Nodes("X"), m.Values("X"), m.Fresh("n")))
			return nil
		}
	}
	rule.Apply = t.action()
	return rule
}

func (t ruleMaker) action() action {
	kind, value := pick(t.T, kindA, kindB, kindC), randomValue(t.T)
	// The actions that copy leave large subtrees alone, or trees would grow exponentially.
	ifSmall := func(apply action) action {
		return func(m *match.Match) ([]dom.Node, error) {
			if len(m.Node.(*toy).String())+len(show(m.Nodes("X"))) > 24 {
				return nil, match.Skip
			}
			return apply(m)
		}
	}
	inPlace := func(m *match.Match) ([]dom.Node, error) {
		n := m.Node.(*toy)
		n.value, n.slots[slotXs], n.slots[slotYs] = value, n.slots[slotYs], n.slots[slotXs]
		return []dom.Node{n}, nil
	}
	deepInPlace := func(m *match.Match) ([]dom.Node, error) {
		dom.Walk(toySchema, m.Node, func(n dom.Node) bool { return n.SetScalar(0, value, true) == nil })
		return []dom.Node{m.Node}, nil
	}
	gather := func(m *match.Match) ([]dom.Node, error) {
		return []dom.Node{newToy(kind, value, slices.Concat(m.Nodes("X"), []dom.Node{m.Node})...)}, nil
	}
	return pick(t.T, nil, nil, rename(kind, value), rename(kind, value), wrap(kind, value), splice, remove, ifSmall(duplicate), inPlace, deepInPlace, ifSmall(gather))
}

func (t ruleMaker) rules() (rules []match.Rule) {
	for id := range pick(t.T, 1, 2, 3, 4, 6, 9) {
		rules = append(rules, t.rule(id))
		t.Logf("%s: %s where %s let %v", rules[id].ID, rules[id].Match, rules[id].Where, rules[id].Let)
	}
	return rules
}

func compile(t rapid.TB, rules ...match.Rule) *match.Phase {
	t.Helper()
	phase, err := match.Compile(toySchema, toyFacts, rules)
	if err != nil {
		t.Fatal(err)
	}
	return phase
}

// outcome runs a phase, and describes all that must not depend on how.
func outcome(t rapid.TB, phase *match.Phase, tree *dom.Tree, options match.Options) (string, *match.Result) {
	result, err := phase.Run(tree, options)
	var details []any
	seen := map[dom.Node]bool{}
	dom.Walk(toySchema, tree.Root, func(n dom.Node) bool {
		head := n.Head()
		if seen[n] || head.Progress != [2]uint32{} {
			t.Fatalf("%v stands twice, or keeps the marks of a walk: %v", n, head.Progress)
		}
		seen[n], details = true, append(details, head.Start, head.End, head.Lineage, head.Fact("tags"))
		return true
	})
	return fmt.Sprintf("%v\n%v\n%v %v\n%v\n%v", tree.Root, result.Findings, result.Fired, result.Changed, err, details), result
}

func size(tree *dom.Tree) (nodes int) {
	dom.Walk(tree.Schema, tree.Root, func(dom.Node) bool { nodes++; return true })
	return nodes
}

func TestFusedEqualsSequential(t *testing.T) {
	var runs, changed, fusedVisits, sequentialVisits int
	rapid.Check(t, func(t *rapid.T) {
		maker := ruleMaker{t, pick(t, false, true)}
		text, rules := randomTree(t, pick(t, 2, 3, 4)), maker.rules()
		phase, options := compile(t, rules...), match.Options{Until: pick(t, "", "", "", "", "r0")}
		phase.SetSpacing(pick[int32](t, 1, 2))
		got, fused := outcome(t, phase, toyTree(text), options)
		options.Sequential = true
		phase.SetSpacing(math.MaxInt32)
		want, sequential := outcome(t, phase, toyTree(text), options)
		if got != want {
			t.Fatalf("on %s\nfused:\n%s\nsequential:\n%s", text, got, want)
		}
		if walks := phase.Walks(); !maker.outward && len(walks) != 1 {
			t.Fatalf("inward rules take %v", walks)
		}
		if runs++; fused.Changed {
			changed++
		}
		if len(rules) >= 6 {
			fusedVisits, sequentialVisits = fusedVisits+fused.Visits, sequentialVisits+sequential.Visits
		}
	})
	t.Logf("%d of %d runs changed the tree; visits: %d fused, %d sequential", changed, runs, fusedVisits, sequentialVisits)
	// These rules fire far more often than real ones, and each firing costs a second visit.
	if !t.Failed() && (2*changed < runs || 5*fusedVisits > 4*sequentialVisits) {
		t.Error("too few runs change the tree, or fusing saves too few visits")
	}
}

// Rules that only report enter each node once, whatever they read, and find what queries do.
func TestReportsTakeOneWalkAndAgreeWithQueries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, maker := toyTree(randomTree(t, 3)), ruleMaker{t, true}
		var rules []match.Rule
		for len(rules) < 4 {
			// In a query, current() is the document, there is no mapping, and a union in brackets cannot follow //.
			if pattern := maker.pattern(); !strings.Contains(pattern, "current") && !strings.Contains(pattern, "$map") && pattern[0] != '(' {
				rules = append(rules, withNames(match.Rule{ID: strconv.Itoa(len(rules)), Match: pattern}))
			}
		}
		result, err := compile(t, rules...).Run(tree, match.Options{})
		if err != nil || result.Visits != size(tree) {
			t.Fatalf("%d visits to %d nodes: %v", result.Visits, size(tree), err)
		}
		for _, rule := range rules {
			var got, want []int32
			for _, finding := range result.Findings {
				if finding.Rule == rule.ID {
					got = append(got, finding.Start)
				}
			}
			for _, hit := range selectIn(t, tree, toyFacts, strings.Replace("//"+rule.Match, "///", "/", 1), rule.Vars) {
				want = append(want, hit.Start)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s on %v: the rule finds %v, the query %v", rule.Match, tree.Root, got, want)
			}
		}
	})
}

func sameHit(a, b match.Hit) bool {
	return a.Node == b.Node && a.Field == b.Field && slices.Equal(a.Values, b.Values)
}

func selectIn(t rapid.TB, tree *dom.Tree, facts dom.Facts, xpath string, vars map[string][]string) []match.Hit {
	t.Helper()
	query, err := match.CompileQuery(tree.Schema, facts, xpath, vars, toyFunctions...)
	if err != nil {
		t.Fatalf("%s: %v", xpath, err)
	}
	hits, err := query.Select(tree)
	query.SetSpacing(1)
	if remembering, _ := query.Select(tree); err != nil || !slices.EqualFunc(hits, remembering, sameHit) {
		t.Fatalf("%s: %v, or memory changes the result", xpath, err)
	}
	return hits
}

// A look-up must foresee changes all the way down a chain of keys, which the trees above are too bushy to need.
func TestHashedRulesOnChains(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "A" + randomValue(t)
		for range pick(t, 4, 8, 12) {
			text = "A" + randomValue(t) + "(" + text + ")"
		}
		var rules []match.Rule
		for id := range 6 {
			path := pick(t, "", "one/t:A/", "one/t:A/", "one/t:A/one/t:A/", "xs/*/")
			apply := pick(t, rename(kindA, randomValue(t)), wrap(kindA, "1"), remove, ruleMaker{T: t}.action())
			rules = append(rules, match.Rule{ID: strconv.Itoa(id), Match: "t:A[" + path + "@v = '" + randomValue(t) + "']", Apply: apply})
		}
		phase := compile(t, rules...)
		got, _ := outcome(t, phase, toyTree(text), match.Options{})
		if want, _ := outcome(t, phase, toyTree(text), match.Options{Sequential: true}); got != want {
			t.Fatalf("on %s\nfused:\n%s\nsequential:\n%s", text, got, want)
		}
	})
}

func TestWhatIsHashed(t *testing.T) {
	let := map[string]string{"X": "xs/*[1]", "NAME": "one/*/@v"}
	for where, want := range map[string]bool{
		"$NAME = $map": true, "$X/@v = '1'": true, "spelt('1')": true, "one/t:A[spelt('1')]": true, "spelt('1') or @v = '2'": true,
		"spelt('')": false, "not(spelt('1'))": false, ".//A[spelt('1')]": false, "$X/@v = $NAME": false,
	} {
		rule := withNames(match.Rule{ID: "r", Match: "t:*", Where: where, Let: let})
		if rule.Or = []match.Rule{{Match: "B[@v = '0']"}}; compile(t, rule).IsHashed("r") != want {
			t.Errorf("%s: hashed is not %v", where, want)
		}
	}
}
