// Package domtest checks trees in Go tests: against a golden dump, against each
// other, and by XPaths that must or must not select something.
//
//	check := domtest.On(t, tree)
//	check.Exists("//p:For/iter/p:Call")
//	check.Absent("//p:While")
//	check.Golden("testdata/loop.xml")
//
// With PLEACH_UPDATE=1 in the environment, Golden writes its file instead.
package domtest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// shownAtMost is how many hits or differences a failure lists.
const shownAtMost = 10

// Checker makes assertions on one tree. A failed one marks the test and lets it go on.
type Checker struct {
	t     testing.TB
	tree  *dom.Tree
	facts dom.Facts
}

// On returns a checker for a tree.
func On(t testing.TB, tree *dom.Tree) Checker { return Checker{t: t, tree: tree} }

// WithFacts returns a checker whose XPaths can name facts.
func (c Checker) WithFacts(facts dom.Facts) Checker {
	c.facts = facts
	return c
}

// Exists requires that an XPath selects something.
func (c Checker) Exists(xpath string) {
	c.t.Helper()
	if len(c.hits(xpath)) == 0 {
		c.t.Errorf("%s selects nothing in\n%s\n%s", xpath, dom.Code(c.tree.Schema, c.tree.Root), c.dump())
	}
}

// Absent requires that an XPath selects nothing.
func (c Checker) Absent(xpath string) {
	c.t.Helper()
	c.Count(xpath, 0)
}

// Count requires that an XPath selects so many things.
func (c Checker) Count(xpath string, want int) {
	c.t.Helper()
	hits := c.hits(xpath)
	if len(hits) == want {
		return
	}
	var places strings.Builder
	for _, hit := range hits[:min(len(hits), shownAtMost)] {
		fmt.Fprintf(&places, "\n%v", c.tree.Errorf(hit.Start, "%s `%s`", c.tree.Schema.Kinds[hit.Node.Head().Kind].Name, dom.Abridge(dom.Code(c.tree.Schema, hit.Node))))
	}
	c.t.Errorf("%s selects %d, want %d%s", xpath, len(hits), want, places.String())
}

// Values requires that an XPath selects attributes with these texts, in order, or
// computes this value.
func (c Checker) Values(xpath string, want ...string) {
	c.t.Helper()
	var got []string
	for _, hit := range c.hits(xpath) {
		got = append(got, hit.Values...)
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("%s is %q, want %q", xpath, got, want)
	}
}

// Equal requires that the tree is want, positions and facts aside.
func (c Checker) Equal(want *dom.Tree) {
	c.t.Helper()
	changes := dom.Diff(want, c.tree)
	if len(changes) == 0 {
		return
	}
	var list strings.Builder
	for _, change := range changes[:min(len(changes), shownAtMost)] {
		list.WriteString(change.String())
	}
	c.t.Errorf("the tree (+) differs from %s (-) in %d places:\n%s", want.Name, len(changes), list.String())
}

// Golden requires that the tree is the one dumped in a file, positions and facts aside.
func (c Checker) Golden(path string) {
	c.t.Helper()
	if os.Getenv("PLEACH_UPDATE") == "1" {
		c.must(os.MkdirAll(filepath.Dir(path), 0o777))
		c.must(os.WriteFile(path, c.dump(), 0o666))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		c.t.Fatalf("%v; set PLEACH_UPDATE=1 to write it", err)
	}
	want, err := dom.ReadXML(path, data, []*dom.Schema{c.tree.Schema}, c.facts.Defs)
	c.must(err)
	c.Equal(want)
}

// hits ends the test at a faulty XPath, which must not pass for one that selects nothing.
func (c Checker) hits(xpath string) []match.Hit {
	c.t.Helper()
	query, err := match.CompileQuery(c.tree.Schema, c.facts, xpath, nil)
	c.must(err)
	hits, err := query.Select(c.tree)
	c.must(err)
	return hits
}

func (c Checker) dump() []byte {
	var text bytes.Buffer
	c.must(dom.WriteXML(&text, c.tree, dom.XMLOptions{NoPositions: true}))
	return text.Bytes()
}

func (c Checker) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("%v", err)
	}
}
