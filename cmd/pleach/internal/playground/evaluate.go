package playground

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
)

// Request is what the page's editors hold.
type Request struct {
	Language string `json:"language"`
	Source   string `json:"source"`
	// Mode says what Query is: "xpath", "pattern" or "rules".
	Mode  string `json:"mode"`
	Query string `json:"query"`
	// Why, unless it is 0, asks only why the rules or the pattern do not match on that line.
	Why int `json:"why"`
}

// response holds as much as could be worked out before any fault.
type response struct {
	Faults []fault `json:"faults"`
	// Tree is nil if the source does not parse, and Matches if the query has a mistake too.
	Tree    []row   `json:"tree"`
	Matches []found `json:"matches"`
	Steps   []step  `json:"steps"`
	// Result is nil unless rules have rewritten the source, or would have left it as it is.
	Result *string `json:"result"`
	Patch  string  `json:"patch"`
	Misses []miss  `json:"misses"`
	Export export  `json:"export"`
}

type found struct {
	span
	// Rows are those of the tree that stand for the match.
	Rows []int  `json:"rows"`
	Line int    `json:"line"`
	Rule string `json:"rule,omitempty"`
	// Note is a finding's message or an attribute's value.
	Note string `json:"note,omitempty"`
}

// Answer reads one request and writes its response, both as JSON. Its cost has no
// useful bound, and facts may read the working folder: call it in a process of its
// own, in an empty folder.
func Answer(in io.Reader, out io.Writer) error {
	var e evaluation
	if err := json.NewDecoder(in).Decode(&e.request); err != nil {
		return err
	}
	e.addFaults(e.run())
	return json.NewEncoder(out).Encode(e.response)
}

type evaluation struct {
	response
	request  Request
	language *transforms.Language
	tree     *dom.Tree
	outline  *outline
}

func (e *evaluation) run() (err error) {
	if e.language = transforms.LanguageNamed(e.request.Language); e.language == nil {
		return fmt.Errorf("no language is named %q", e.request.Language)
	}
	e.Export = e.export(nil)
	// The query's mistakes are shown even while the source has one.
	find, queryErr := e.compile()
	e.addFaults(queryErr)
	if e.tree, err = e.parse(e.request.Source); err != nil {
		return err
	}
	e.outline = newOutline(e.tree, e.request.Source)
	if e.request.Why == 0 {
		e.Tree = e.outline.rows
	}
	if queryErr != nil {
		return nil
	}
	e.Matches = []found{}
	return find()
}

// sourceName is what the source is called as a file.
func (e *evaluation) sourceName() string { return "source" + e.language.Extensions[0] }

func (e *evaluation) parse(text string) (*dom.Tree, error) {
	data := []byte(text)
	if e.language.FromEditor != nil {
		data, _ = e.language.FromEditor(text)
	}
	return e.language.Parse(e.sourceName(), data)
}

// compile checks the query, and returns what runs it on the tree.
func (e *evaluation) compile() (find func() error, _ error) {
	switch mode, query := e.request.Mode, e.request.Query; {
	case strings.TrimSpace(query) == "":
		return func() error { return nil }, nil
	case mode == "xpath":
		compiled, err := match.CompileQuery(e.language.Schema, e.language.Facts, query, nil, e.language.Functions()...)
		return func() error { return e.search(compiled.Select) }, inQuery(err)
	case mode == "pattern":
		return e.compilePattern()
	case mode == "rules":
		phase, err := transforms.Parse(rulesName, []byte(query))
		if err == nil && phase.Language != e.language {
			err = fmt.Errorf("the rules are for %s, and the source is %s: start them with \"language: %[2]s\"", phase.Language.Name, e.language.Name)
		}
		return func() error { return e.runRules(phase) }, inQuery(err)
	}
	return nil, fmt.Errorf("no mode is named %q", e.request.Mode)
}

func (e *evaluation) compilePattern() (find func() error, _ error) {
	// The parser's own error has a place, which a finder's lacks.
	finder, err := e.language.Finder(e.request.Query, "", nil)
	if err != nil {
		_, syntaxErr := e.language.Syntax.Fragment(e.request.Query)
		return nil, inQuery(cmp.Or(syntaxErr, err))
	}
	return func() error {
		if err := e.search(finder); err != nil {
			return err
		}
		phase, err := transforms.NewPhase("pattern", e.language, []transforms.Rule{{ID: "pattern", Pattern: e.request.Query}})
		if err != nil {
			return err
		}
		return e.explain(phase)
	}, nil
}

func (e *evaluation) search(selectHits func(*dom.Tree) ([]match.Hit, error)) error {
	hits, err := selectHits(e.tree)
	for _, hit := range hits {
		note := strings.Join(hit.Values, ", ")
		if hit.Attribute != "" {
			note = "@" + hit.Attribute + " = " + note
		}
		e.addMatch(hit.Node, hit.Start, hit.End, "", cmp.Or(note, hit.Field))
	}
	return err
}

func (e *evaluation) addMatch(node dom.Node, start, end int32, rule, note string) {
	line, _ := e.tree.Position(start)
	e.Matches = append(e.Matches, found{e.outline.span(start, end), e.outline.rowsFor(node, start, end), line, rule, note})
}
