package annotate

import (
	"slices"
	"strings"
	"testing"
)

func TestHighlightKeepsEveryLine(t *testing.T) {
	lines := highlight("\ufeffdef é(n):\r\n\t'''one\r\n# two'''\r\r\n\treturn n1 + 2  # 'x\f\n$")
	want := [][]token{
		{{"keyword", "def"}, {"", " "}, {"defined", "é"}, {"", "(n):"}},
		{{"", "\t"}, {"string", "'''one"}},
		{{"string", "# two'''"}},
		nil,
		{{"", "\t"}, {"keyword", "return"}, {"", " n1 + "}, {"number", "2"}, {"", "  "}, {"comment", "# 'x\f"}},
		{{"", "$"}},
	}
	if !slices.EqualFunc(lines, want, slices.Equal) {
		t.Errorf("got %q", lines)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = "<blink>"
	texts, causes := []string{markup}, []*Cause{{say("%s", markup), say(markup)}}
	line := &Line{
		Number: 1, Tokens: []token{{"string", markup}}, Generic: 1, Weight: 1, Causes: causes, Guesses: causes, Types: texts,
		IsRewritten: true, Becomes: markup, UsersRules: texts, OwnRules: texts, C: markup,
	}
	module := Entry{&Report{Name: markup, File: markup, Lines: []*Line{line}, Functions: []*Function{{Name: markup, Note: markup}}, Weight: 1}, markup, markup}
	site := Site{Modules: []Entry{module}}
	page, err1 := site.Page(module)
	index, err2 := site.Index()
	if html := string(page) + string(index); err1 != nil || err2 != nil || strings.Contains(html, markup) || strings.Count(html, "&lt;blink&gt;") < 20 {
		t.Errorf("%v, %v, in\n%s", err1, err2, html)
	}
}

func TestRewrittenTextStandsOnItsOwnLine(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a\nb\nc\n", "a\nB\nc\n", "=|B|="},
		{"a\r\nb\r\n", "import m\r\na\r\nB\r\n", "import m\r\na|B"},
		{"a\nb\nc\n", "import m\nA\nB\nc\n", "import m\nA|B|="},
		{"a\nb\nc\n", "a\nc\n", "=||="},
		{"a\nf(\n)\n", "a\ng()\n", "=|g()|"},
		{"a\nb", "a\nB", "=|B"},
		{"a\n", "a\nb\n", "a\nb"},
	} {
		report, err := Analyse(Source{Text: []byte(c.before), Minor: 11, Notes: NewNotes(), Rewritten: c.after})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, line := range report.Lines {
			if got = append(got, line.Becomes); !line.IsRewritten {
				got[len(got)-1] = "="
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}
