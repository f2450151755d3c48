package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// A small Lisp, with its own parser and printer.

type Form interface{ fmt.Stringer }

type Atom struct{ Text string }

type List struct{ Items []Form }

func (a *Atom) String() string { return a.Text }
func (l *List) String() string { return "(" + strings.Trim(fmt.Sprint(l.Items), "[]") + ")" }

func parseLisp(code string) (Form, error) {
	open := []*List{{}}
	for token := range strings.FieldsSeq(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(code)) {
		switch top := open[len(open)-1]; {
		case token == "(":
			open = append(open, &List{})
			top.Items = append(top.Items, open[len(open)-1])
		case token != ")":
			top.Items = append(top.Items, &Atom{token})
		case len(open) == 1:
			return nil, errors.New("a ) closes nothing")
		default:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 1 || len(open[0].Items) != 1 {
		return nil, errors.New("expected one whole form")
	}
	return open[0].Items[0], nil
}

var lisp, _ = dom.Reflect("l", &Atom{}, &List{})

type lispSyntax struct{ transforms.BasicSyntax }

// Fragment parses a pattern or a template, in which $X must read as a name.
func (lispSyntax) Fragment(code string) ([]dom.Node, error) {
	form, err := parseLisp(code)
	if err != nil {
		return nil, err
	}
	n, err := lisp.Node(form)
	return []dom.Node{n}, err
}

// Identifier says which nodes are names, and so can be captures.
func (lispSyntax) Identifier(n dom.Node) (string, bool) {
	if lisp.Schema.Kinds[n.Head().Kind].Name != "Atom" {
		return "", false
	}
	return n.Scalar(0)
}

var lispLanguage = &transforms.Language{
	Name: "lisp", Extensions: []string{".lisp"}, Schema: lisp.Schema, Syntax: lispSyntax{},
	Parse: func(name string, data []byte) (*dom.Tree, error) {
		form, err := parseLisp(string(data))
		if err != nil {
			return nil, &dom.Error{File: name, Line: 1, Col: 1, Message: err.Error()}
		}
		return lisp.Tree(&form)
	},
	Print: func(tree *dom.Tree) ([]byte, error) { return fmt.Appendln(nil, lisp.Value(tree.Root)), nil },
}

var errRegistering = transforms.Register(lispLanguage)

const lispRules = `
language: lisp
rules:
  - id: when
    pattern: (if $TEST (do $$$BODY) nil)
    where: not(.//l:List[like('(set $TEST $_)')])
    replace: (when $TEST $$$BODY)
`

// A language from outside the module gets patterns, rule files and the pipelines.
func Example_language() {
	phase, err := transforms.Parse("rules.yml", []byte(lispRules))
	if err := errors.Join(errRegistering, err); err != nil {
		panic(err)
	}
	sources := pipeline.Sources{Paths: []string{"-"}, Stdin: strings.NewReader("(f (if ok (do (a) (b)) nil) (if ok (do (set ok 0)) nil))")}
	err = pipeline.Rewrite(context.Background(), sources, pipeline.RewriteOptions{Rules: []*transforms.Phase{phase}}, func(file pipeline.RewriteResult) error {
		fmt.Printf("%s", file.Text)
		return file.Err
	})
	fmt.Println(err)
	// Output:
	// (f (when ok (a) (b)) (if ok (do (set ok 0)) nil))
	// <nil>
}
