package annotate

import (
	"slices"
	"strings"
	"testing"
)

func TestHighlightKeepsEveryLine(t *testing.T) {
	lines := highlight("\ufeffdef é(n):\r\n\t'''one\r\n# two'''\r\r\n\treturn n1 + 2  # 'x\f\n")
	want := [][]token{
		{{"keyword", "def"}, {"", " "}, {"defined", "é"}, {"", "(n):"}},
		{{"", "\t"}, {"string", "'''one"}},
		{{"string", "# two'''"}},
		nil,
		{{"", "\t"}, {"keyword", "return"}, {"", " n1 + "}, {"number", "2"}, {"", "  "}, {"comment", "# 'x\f"}},
	}
	if !slices.EqualFunc(lines, want, slices.Equal) {
		t.Errorf("got %q", lines)
	}
}

func TestPage(t *testing.T) {
	const markup = "<blink>"
	texts := []string{markup}
	page, err := Page(markup, "3.11", "a = '<blink>'\nb\nc\n", map[int]Report{
		1: {Generic: 5, Types: texts, Rules: texts, Reasons: texts, C: markup},
		3: {Specialised: 2},
	})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		markup: 0, "&lt;blink&gt;": 7, `id="L1" class="line shade3"`: 1, `<div id="L2"`: 1, `id="L3" class="line typed"`: 1, `href="#L`: 1,
	} {
		if got := strings.Count(string(page), text); got != want {
			t.Errorf("%s is there %d times, want %d", text, got, want)
		}
	}
}
