package transforms

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// ruleForms use every key and function. N is a function's name, K a keyword, V a digit.
var ruleForms = []string{
	`pattern: N($X), replace: N($X)`,
	`pattern: "N($$$A)", replace: "N(V, $$$A)"`,
	`pattern: "[$X, $$$_]", replace: N($X)`,
	`pattern: ["N($X, $_)", "N($_, K=$X)", "$X + V"], replace: N($X)`,
	`pattern: ["N($X)", "N(V, $X)"], where: "$X/self::p:Call", replace: $X`,
	`cases: [{pattern: $X + V, replace: $X}, {pattern: N($X), replace: $X + V}, {pattern: "N($$$_)", message: m}]`,
	`pattern: N($$$A), where: "args/*[like('N($$$_)')]", replace: "[N($$$A)]"`,
	`pattern: "N($X, $$$_)", where: ".//*[like('N($X)')] or not(args/*[2][like('$X')])", replace: N($X)`,
	`pattern: N($X), where: "not(ancestor::p:Call[like('N($$$_, N($X), $$$_)')])", replace: "N($X, V)"`,
	`match: "p:Call[like('N(V, $$$_)')]", replace: V`,
	`match: "p:Expr[following-sibling::*[1][like('N($$$_)')]]", replace: ""`,
	`pattern: N($$$_), signature: "(a, b=V, *c, j=V, **d)", replace: "N($B, $A, $$$C, k=$J)"`,
	`pattern: N($$$_), signature: "(j, k=V)", where: "not($K/self::p:Call)", replace: "N($K, $J)"`,
	`pattern: "[$$$A]", each: {A: {join: $LEFT + $RIGHT}}, replace: $A`,
	`pattern: "N($$$A)", each: {A: {rules: [{pattern: N($X), replace: $X}, {pattern: $W=$X, replace: $W=N($X)}]}}, replace: "N($$$A)"`,
	`pattern: "[$$$A]", each: {A: {rules: [{pattern: $X, where: "following-sibling::*[1][like('N($$$_)')]", replace: ""}]}}, replace: "[$$$A]"`,
	`pattern: "[$F, $$$A]", each: {A: {rules: [{match: "*[2]", fresh: T, replace: $T}, {pattern: $X, where: "like('$F')", replace: V}]}}, replace: "[$$$A]"`,
	`pattern: "[$$$A]", each: {A: {nest: V, rules: [{pattern: $X, replace: "N($X, $INNER)"}]}}, replace: $A`,
	`match: "p:Call[func/*/@id = 'N']", let: {A: "args/*/args/* | keywords/*/value/*"}, each: {A: {rules: [{pattern: $X + $_, replace: $X}, {pattern: V, replace: N()}]}}`,
	`match: p:List, let: {A: elts/*}, each: {A: {rules: [{match: "p:Call[../../../preceding-sibling::*]", replace: V}]}}`,
	`pattern: "$F($$$A)", vars: {m: {f: g, g: h}}, where: "$F/@id = $m", let: {G: "lookup($m, $F/@id)"}, replace: "$G($$$A)"`,
	`pattern: N($$$_), where: "contains(source(), 'V') and not(starts-with(source(../..), 'N'))", replace: N()`,
	`match: "p:Call[comments() = 'V'][func/*/@id = 'N']", let: {A: args/*}, replace: "[$$$A]"`,
	`pattern: $X + $Y, build: <p:List><elts>$Y <p:Name id="N"/> $X</elts></p:List>`,
	`match: "p:Call[func/*/@id = 'N'][args/*]", let: {A: "args/*[1]"}, build: <copy of="."><args>N($A)</args></copy>`,
	`pattern: "N($$$A)\n$$$B\nN($$$C)", where: "not(following-sibling::*[like('N($$$A)')])", replace: "N($$$C)\n$$$B"`,
}

type dice struct{ *rand.Rand }

func (d dice) pick(options ...string) string { return options[d.IntN(len(options))] }

// fill replaces each N, K and V that is a word by itself.
func (d dice) fill(form string) string {
	isInWord := func(i int) bool {
		return i >= 0 && i < len(form) && (form[i] == '$' || form[i]|0x20 >= 'a' && form[i]|0x20 <= 'z')
	}
	var out strings.Builder
	for i := range len(form) {
		options := map[byte][]string{'N': {"f", "g", "h"}, 'K': {"j", "k"}, 'V': {"0", "1"}}[form[i]]
		if options == nil || isInWord(i+1) || isInWord(i-1) && !strings.HasSuffix(form[:i], `\n`) {
			options = []string{form[i : i+1]}
		}
		out.WriteString(d.pick(options...))
	}
	return out.String()
}

func (d dice) expression(depth int) string {
	if depth == 0 {
		return d.pick("0", "1", "x")
	}
	form := d.fill(d.pick("N(@)", "N(@)", "N(@, @)", "N(@, K=@)", "N(j=@, k=@)", "[@, @, @]", "(@ + @)", "V"))
	for strings.Contains(form, "@") {
		form = strings.Replace(form, "@", d.expression(depth-1), 1)
	}
	return form
}

func TestEveryKeyIsExactUnderFusion(t *testing.T) {
	const trials = 1000
	firedForms := map[int]int{}
	for seed := range uint64(trials) {
		d := dice{rand.New(rand.NewPCG(seed, 1))}
		count := 1 + d.IntN(6)
		// More rules seldom settle, and take long to reach the limit.
		rules, code := fmt.Sprintf("repeat: %v\nrules:\n", count <= 2 && seed%2 == 0), ""
		for id := range count {
			form := d.IntN(len(ruleForms))
			rules += fmt.Sprintf("- {id: r%d-%d, priority: %d, %s}\n", form, id, d.IntN(2), d.fill(ruleForms[form]))
		}
		for range 4 {
			code += d.expression(3) + d.fill(d.pick("\n", "\n", "  # V\n"))
		}
		phase, err := Parse("r.yml", []byte(rules))
		if err != nil {
			t.Fatalf("%v in\n%s", err, rules)
		}
		outcome := func(sequential bool) string {
			tree, err := phase.Language.Parse("a.py", []byte(code))
			if err != nil {
				t.Fatal(err)
			}
			result, err := phase.Run(tree, Options{Sequential: sequential})
			if err != nil {
				return err.Error()
			}
			for id := range result.Fired {
				var form int
				fmt.Sscanf(id, "r%d", &form)
				firedForms[form]++
			}
			text, err := phase.Language.Print(tree)
			if err != nil {
				t.Fatalf("%v by\n%son\n%s", err, rules, code)
			}
			return fmt.Sprint(string(text), result.Fired, result.Findings, result.Declined)
		}
		if fused, sequential := outcome(false), outcome(true); fused != sequential {
			t.Fatalf("%son\n%sfused:\n%s\nsequential:\n%s", rules, code, fused, sequential)
		}
	}
	for form, text := range ruleForms {
		if firedForms[form] < 10 {
			t.Errorf("only %d runs were changed by %s", firedForms[form], text)
		}
	}
}
