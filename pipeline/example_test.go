package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// One rule is a template, and the other computes its result in Go.
func ExampleRewrite() {
	phase, err := transforms.NewPhase("example", transforms.Python(), []transforms.Rule{
		{ID: "shout", Pattern: "shout($X)", Replace: new("print($X.upper())")},
		{
			ID: "fold-upper", Pattern: "$S.upper()", Where: "$S/@type = 'str'",
			Apply: func(m *match.Match) ([]dom.Node, error) {
				text := m.Node.(*python.Node).Get(python.FFunc).Get(python.FValue).Str(python.FValue)
				return []dom.Node{python.NewConstant(strings.ToUpper(text))}, nil
			},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	sources := pipeline.Sources{Paths: []string{"-"}, Stdin: strings.NewReader("shout(\"hello\")  # greet\nshout(a + b)\n")}
	options := pipeline.RewriteOptions{Rules: []*transforms.Phase{phase}}
	err = pipeline.Rewrite(context.Background(), sources, options, func(file pipeline.RewriteResult) error {
		fmt.Print(string(file.Text))
		return file.Err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// print("HELLO")  # greet
	// print((a + b).upper())
}

func ExampleSearch() {
	sources := pipeline.Sources{Paths: []string{"-"}, Stdin: strings.NewReader("size = len\nn = size(items)\n")}
	options := pipeline.SearchOptions{XPath: "//p:Call[@callee = 'builtins.len']"}
	err := pipeline.Search(context.Background(), sources, options, func(file pipeline.SearchResult) error {
		for _, hit := range file.Hits {
			fmt.Println(hit.Line, hit.Col, hit.Text)
		}
		return file.Err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 2 5 size(items)
}
