package playground

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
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
}

// response holds as much as could be worked out before any Error.
type response struct {
	Error string `json:"error,omitempty"`
	// Tree is nil if the source does not parse.
	Tree    []row   `json:"tree"`
	Matches []found `json:"matches"`
	Steps   []step  `json:"steps"`
	Result  *string `json:"result"`
	Patch   string  `json:"patch"`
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

// step is what one rule did to the tree that the rules before it left.
type step struct {
	Rule    string   `json:"rule"`
	Fired   int      `json:"fired"`
	Changes []change `json:"changes"`
}

type change struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Answer reads one request and writes its response, both as JSON. Its cost has no
// bound, since rules can double a tree again and again: call it in a process of its own.
func Answer(in io.Reader, out io.Writer) error {
	var e evaluation
	if err := json.NewDecoder(in).Decode(&e.request); err != nil {
		return err
	}
	if err := e.run(); err != nil {
		e.Error = err.Error()
	}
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
	if e.tree, err = e.parse(); err != nil {
		return err
	}
	e.outline = newOutline(e.tree)
	e.Tree = e.outline.rows
	if strings.TrimSpace(e.request.Query) == "" {
		return nil
	}
	switch e.request.Mode {
	case "xpath":
		query, err := match.CompileQuery(e.language.Schema, e.language.Facts, e.request.Query, nil, e.language.Functions()...)
		if err != nil {
			return err
		}
		return e.search(query.Select)
	case "pattern":
		finder, err := e.language.Finder(e.request.Query, "", nil)
		if err != nil {
			return err
		}
		return e.search(finder)
	case "rules":
		return e.rewrite()
	}
	return fmt.Errorf("no mode is named %q", e.request.Mode)
}

// codingLine describes a file's bytes, which an editor's text no longer has. It is
// disabled in a way that moves nothing, and restored in the result.
var (
	codingLine         = regexp.MustCompile(`\A((?:.*\n)?[ \t\f]*#.*?c)o(ding[:=])`)
	disabledCodingLine = regexp.MustCompile(`\A((?:.*\n)?[ \t\f]*#.*?c)_(ding[:=])`)
)

func (e *evaluation) parse() (*dom.Tree, error) {
	return e.language.Parse("source", []byte(codingLine.ReplaceAllString(e.request.Source, "${1}_${2}")))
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

func (e *evaluation) rewrite() error {
	phase, err := transforms.Parse("rules", []byte(e.request.Query))
	if err != nil {
		return err
	}
	if phase.Language.Name != e.language.Name {
		return fmt.Errorf("the rules are for %s, and the source is %s: start them with \"language: %[2]s\"", phase.Language.Name, e.language.Name)
	}
	if err := e.report(phase); err != nil {
		return err
	}
	final, result, err := e.apply(phase, "")
	if err != nil {
		return err
	}
	before := e.tree
	for _, walk := range phase.Walks() {
		for _, id := range walk.Rules {
			s := step{Rule: id, Fired: result.Fired[id]}
			if s.Fired > 0 {
				after, _, err := e.apply(phase, id)
				if err != nil {
					return err
				}
				s.Changes, before = e.changes(before, after), after
			}
			e.Steps = append(e.Steps, s)
		}
	}
	printed, err := e.language.Print(final)
	if err != nil {
		return err
	}
	text := disabledCodingLine.ReplaceAllString(string(printed), "${1}o${2}")
	e.Result, e.Patch = &text, string(dom.UnifiedDiff("source", []byte(e.request.Source), []byte(text)))
	return nil
}

// report finds the rules' matches in the source as written, as "pleach check" would.
func (e *evaluation) report(phase *transforms.Phase) error {
	result, err := phase.Run(e.tree, transforms.Options{ReportOnly: true})
	if err != nil {
		return err
	}
	// A finding has only offsets, which several nodes can share. A second run tells which it was.
	nodes := map[match.Finding]dom.Node{}
	spies := slices.Clone(phase.Rules)
	for i := range spies {
		spies[i].Test = func(m *match.Match) bool {
			nodes[match.Finding{Rule: spies[i].ID, Start: m.Node.Head().Start, End: m.Node.Head().End}] = m.Node
			return false
		}
	}
	spying, err := transforms.NewPhase(phase.Name, phase.Language, spies)
	if err == nil {
		_, err = spying.Run(e.tree, transforms.Options{ReportOnly: true})
	}
	for _, f := range result.Findings {
		e.addMatch(nodes[match.Finding{Rule: f.Rule, Start: f.Start, End: f.End}], f.Start, f.End, f.Rule, f.Message)
	}
	return err
}

// apply runs the rules on a fresh tree, up to and including the one named until.
func (e *evaluation) apply(phase *transforms.Phase, until string) (*dom.Tree, *match.Result, error) {
	tree, err := e.parse()
	if err != nil {
		return nil, nil, err
	}
	result, err := phase.Run(tree, transforms.Options{Until: until})
	return tree, result, err
}

func (e *evaluation) changes(before, after *dom.Tree) (changes []change) {
	for _, c := range dom.Diff(before, after) {
		changes = append(changes, change{c.Path, c.Before, c.After})
	}
	return changes
}
