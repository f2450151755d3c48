package dom_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/domtest"
	"github.com/pleach/pleach/transforms"
)

type (
	Term   interface{ isTerm() }
	Action interface{ isAction() }

	located struct {
		From int `dom:",start"`
		To   int `dom:",end"`
	}
	// Literal is held by value.
	Literal struct {
		Number *big.Int
		Ratio  float64
		Label  *string
	}
	// Invoke is both a term and an action.
	Invoke struct {
		located
		Callee  string `dom:"name"`
		Options []Option
		Flags   []string
		Cache   map[string]int
		Owner   *Script `dom:"-"`
		secret  int
	}
	Option struct {
		Value Term `dom:",required"`
		Mode  token.Token
	}
	Script struct{ Actions []Action }
)

func (Literal) isTerm()   {}
func (*Invoke) isTerm()   {}
func (*Invoke) isAction() {}

func reflected(t *testing.T, root any, samples ...any) (*dom.Reflection, *dom.Tree) {
	t.Helper()
	reflection, err := dom.Reflect("s", samples...)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := reflection.Tree(root)
	if err != nil {
		t.Fatal(err)
	}
	return reflection, tree
}

func runRules(tree *dom.Tree, rules string) error {
	phase, err := (&transforms.Language{Name: "own", Schema: tree.Schema}).ParseRules("r.yml", []byte("rules:\n"+rules))
	if err == nil {
		_, err = phase.Run(tree, transforms.Options{})
	}
	return err
}

func sampleScript() *Script {
	shared := &Invoke{Callee: "pi", located: located{4, 6}}
	return &Script{[]Action{&Invoke{Callee: "f", Flags: []string{"a", ""}, secret: 7, Cache: map[string]int{"k": 1}, Options: []Option{
		{Literal{Number: big.NewInt(3), Ratio: 1e-7}, token.ADD}, {shared, token.SUB}, {shared, token.MUL},
	}}, nil}}
}

func TestAReflectedTreeCanBeQueriedAndDumped(t *testing.T) {
	reflection, tree := reflected(t, sampleScript(), &Script{}, &Invoke{}, Literal{})
	check := domtest.On(t, tree)
	check.Values("//s:Literal/@*", "3", "0.0000001")
	check.Values("//s:Option/@mode", "+", "-", "*")
	check.Values("//s:Term[@name = 'pi']/@col_offset", "4", "4")
	check.Count("//s:Action", 3)
	check.Count("//flags/item | actions/item", 2)

	var dump bytes.Buffer
	if err := dom.WriteXML(&dump, tree, dom.XMLOptions{}); err != nil {
		t.Fatal(err)
	}
	loaded, err := dom.ReadXML("dump.xml", dump.Bytes(), []*dom.Schema{reflection.Schema}, nil)
	if err != nil {
		t.Fatal(err)
	}
	check.Equal(loaded)
	if got := reflection.Value(loaded.Root).(*Script).Actions[0].(*Invoke).Options[0]; got.Mode != token.ADD || got.Value.(Literal).Number.Int64() != 3 {
		t.Errorf("the dump gives back %+v", got)
	}
}

func TestRewritesLandInTheStructs(t *testing.T) {
	script := sampleScript()
	call := script.Actions[0].(*Invoke)
	_, tree := reflected(t, script, &Script{}, &Invoke{}, Literal{})
	err := runRules(tree, `
- {id: one-place, match: "Option[@mode = '-']/value/Invoke", build: <Literal number="314" label="pi"/>}
- {id: by-value, match: "Literal[@number = 3]", build: <copy of="." ratio="2"/>}
- {id: by-name, match: "Option[@mode = '*']", build: <copy of="." mode="/"/>}
- {id: strings, match: "flags/item[. = 'a']", build: <item>b</item><item>c</item>}
- {id: fresh, match: "Invoke[@name = 'pi']", fresh: N, build: <Invoke name="$N"/>}
- {id: nothing, match: actions/item, replace: ""}`)
	if err != nil {
		t.Fatal(err)
	}
	made := call.Options[2].Value.(*Invoke)
	want := []Option{
		{Literal{Number: big.NewInt(3), Ratio: 2}, token.ADD},
		{Literal{Number: big.NewInt(314), Label: new("pi")}, token.SUB},
		{&Invoke{Callee: made.Callee, located: located{4, 6}}, token.QUO},
	}
	if !reflect.DeepEqual(call.Options, want) || !strings.HasPrefix(made.Callee, "n_") {
		t.Errorf("got %+v", call.Options)
	}
	if len(script.Actions) != 1 || script.Actions[0] != call || call.secret != 7 || call.Cache["k"] != 1 || fmt.Sprint(call.Flags) != "[b c ]" {
		t.Errorf("got %+v in %v", call, script.Actions)
	}
}

func TestSiblingsWithoutOffsetsGetTheirOwnFreshNames(t *testing.T) {
	script := &Script{[]Action{&Invoke{}, &Invoke{}}}
	_, tree := reflected(t, script, &Script{}, &Invoke{})
	if err := runRules(tree, `- {id: r, match: Invoke, fresh: N, build: <Invoke name="$N"/>}`); err != nil {
		t.Fatal(err)
	}
	if a, b := script.Actions[0].(*Invoke).Callee, script.Actions[1].(*Invoke).Callee; a == b {
		t.Errorf("both are %q", a)
	}
}

func TestStructsFromAnotherPackage(t *testing.T) {
	expression, err := parser.ParseExpr("(a - 0) * b")
	if err != nil {
		t.Fatal(err)
	}
	_, tree := reflected(t, &expression, &ast.BinaryExpr{}, &ast.ParenExpr{}, &ast.Ident{}, &ast.BasicLit{})
	err = runRules(tree, `
- {id: a, match: "ParenExpr[x/*[@op = '-']/y/*/@value = '0']", let: {X: x/*/x/*}, build: $X}
- {id: b, match: "/BinaryExpr[@op = '*']", let: {X: x/*, Y: y/*}, build: <BinaryExpr op="+"><x>$Y</x><y>$X</y></BinaryExpr>}`)
	if got := types.ExprString(expression); got != "b + a" || err != nil {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestRulesThatTheStructsCannotHoldAreRefused(t *testing.T) {
	for rule, want := range map[string]string{
		`match: Literal, build: <Literal ratio="x"/>`:      `"x" cannot be the ratio of Literal: invalid syntax`,
		`match: Option, build: <copy of="." mode="plus"/>`: "no token.Token has that name",
		`match: actions/Invoke, build: <Literal/>`:         "of kind Literal, but its place takes Action",
		`match: Literal, replace: ""`:                      "cannot delete the value of Option, which is required",
		`match: Literal, build: <Option/>`:                 "<s:Option> needs a node in <value>",
		`match: /Script, build: <Literal/>`:                "of kind Literal",
		`pattern: f()`:                                     "no parser",
		`match: Literal, build: "f(x)"`:                    "f(x) is neither a capture nor an element",
		`match: "Literal[like('1')]"`:                      "no parser",
	} {
		_, tree := reflected(t, sampleScript(), &Script{}, &Invoke{}, Literal{})
		if err := runRules(tree, "- {id: r, "+rule+"}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rule, err, want)
		}
	}
}

func TestWhatIsNoTreeIsRefused(t *testing.T) {
	type Loop struct{ Next *Loop }
	type Clash struct{ ID, Id string } //lint:ignore ST1003 the clash is the point
	loop := &Loop{}
	loop.Next = loop
	for want, c := range map[string][2]any{
		"neither a struct":      {1, nil},
		"two fields":            {Clash{}, nil},
		"lies within itself":    {loop, loop},
		"Reflect was not given": {&Script{}, sampleScript()},
		"by a pointer":          {&Script{}, Script{}},
		"is nil":                {&Script{}, new(Action)},
	} {
		reflection, err := dom.Reflect("s", c[0])
		if err == nil {
			_, err = reflection.Tree(c[1])
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
