package transforms_test

import (
	"fmt"
	"os"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/transforms"
)

type Expr interface{ isExpr() }

type Num struct{ Value int }

type Var struct{ Name string }

type Binary struct {
	Op          string
	Left, Right Expr
}

type Let struct {
	Name        string
	Value, Body Expr
}

func (*Num) isExpr()    {}
func (*Var) isExpr()    {}
func (*Binary) isExpr() {}
func (*Let) isExpr()    {}

const optimiser = `
rules:
  - id: simplify
    priority: 1
    let: {A: left/*, B: right/*}
    cases:
      - match: Binary[@op = '+'][left/Num][right/Num]
        let: {SUM: $A/@value + $B/@value}
        build: <Num value="$SUM"/>
      - match: Binary[@op = '*'][right/Num/@value = 1]
        build: $A
      - match: Binary[@op = '*'][right/Num/@value = 2]
        build: <Binary op="+"><left>$A</left><right>$A</right></Binary>

  - id: unused-let
    match: Let[not(@name = body//Var/@name)]
    let: {BODY: body/*}
    build: $BODY
`

// An optimiser for a tree of plain structs.
func Example_optimiser() {
	// let y = 7 in x * (1 + 1) * 1
	var program Expr = &Let{"y", &Num{7}, &Binary{"*", &Binary{"*", &Var{"x"}, &Binary{"+", &Num{1}, &Num{1}}}, &Num{1}}}

	calc := must(dom.Reflect("c", &Num{}, &Var{}, &Binary{}, &Let{}))
	language := &transforms.Language{Name: "calc", Schema: calc.Schema}
	phase := must(language.ParseRules("optimiser.yml", []byte(optimiser)))
	tree := must(calc.Tree(&program))
	result := must(phase.Run(tree, transforms.Options{}))

	fmt.Println(program.(*Binary).Op, result.Fired, len(phase.Walks()))
	_ = dom.WriteXML(os.Stdout, tree, dom.XMLOptions{})
	// Output:
	// + map[simplify:3 unused-let:1] 1
	// <c:Binary xmlns:c="pleach:c" op="+">
	//   <left><c:Var name="x"/></left>
	//   <right><c:Var name="x"/></right>
	// </c:Binary>
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
