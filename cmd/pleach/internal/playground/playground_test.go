package playground

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func answerHere(_ context.Context, request []byte) ([]byte, error) {
	var answer bytes.Buffer
	err := Answer(bytes.NewReader(request), &answer)
	return answer.Bytes(), err
}

func post(server Server, body string, change func(*http.Request)) *httptest.ResponseRecorder {
	request := httptest.NewRequest("POST", "http://localhost:8000/evaluate", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	if change != nil {
		change(request)
	}
	recorder := httptest.NewRecorder()
	server.Handler().ServeHTTP(recorder, request)
	return recorder
}

func ask(t *testing.T, source, mode, query string) (answer response) {
	t.Helper()
	body, _ := json.Marshal(Request{Language: "python", Source: source, Mode: mode, Query: query})
	if err := json.NewDecoder(post(Server{Evaluate: answerHere, TimeLimit: time.Minute}, string(body), nil).Body).Decode(&answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestGuards(t *testing.T) {
	server := Server{Evaluate: answerHere, TimeLimit: time.Minute}
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	for name, c := range map[string]struct {
		body   string
		change func(*http.Request)
		want   int
	}{
		"own origin":      {"{}", header("Origin", "http://localhost:8000"), http.StatusOK},
		"tunnel":          {"{}", host("127.0.0.1:9"), http.StatusOK},
		"foreign host":    {"{}", host("localhost.example:8000"), http.StatusForbidden},
		"foreign origin":  {"{}", header("Origin", "http://site.example"), http.StatusForbidden},
		"other port":      {"{}", header("Origin", "http://localhost:8001"), http.StatusForbidden},
		"opaque origin":   {"{}", header("Origin", "null"), http.StatusForbidden},
		"form":            {"{}", header("Content-Type", "text/plain"), http.StatusUnsupportedMediaType},
		"too large":       {strings.Repeat(" ", MaxRequest) + "{}", nil, http.StatusRequestEntityTooLarge},
		"not JSON":        {"{", nil, http.StatusBadRequest},
		"unembedded file": {"", func(r *http.Request) { r.Method, r.URL.Path = "GET", "/server.go" }, http.StatusNotFound},
	} {
		if got := post(server, c.body, c.change).Code; got != c.want {
			t.Errorf("%s: status %d, want %d", name, got, c.want)
		}
	}

	endless := Server{TimeLimit: time.Millisecond, Evaluate: func(ctx context.Context, _ []byte) ([]byte, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}}
	if got := post(endless, "{}", nil); !strings.Contains(got.Body.String(), "stopped after 1ms") {
		t.Errorf("an endless request gave %d %s", got.Code, got.Body)
	}
}

func TestMatchesAreMarkedInSourceAndTree(t *testing.T) {
	const source = "# coding: latin-1\ns = 'é😀'; f(s)\nx = 1\nreturn x\n"
	for _, c := range []struct{ mode, query, text, tags string }{
		{"xpath", "//p:Call", "f(s)", "p:Call"},
		{"pattern", "f($X)", "f(s)", "p:Call"},
		{"pattern", "$X = 1\nreturn $X", "x = 1\nreturn x", "p:Assign p:Return"},
		{"rules", "rules: [{id: a, match: 'p:Expr'}]", "f(s)", "p:Expr"},
	} {
		answer := ask(t, source, c.mode, c.query)
		if len(answer.Matches) != 1 {
			t.Fatalf("%s: %d matches; %v", c.query, len(answer.Matches), answer.Faults)
		}
		found := answer.Matches[0]
		var tags []string
		for _, index := range found.Rows {
			tags = append(tags, answer.Tree[index].Tag)
		}
		text := string(utf16.Decode(utf16.Encode([]rune(source))[found.Start:found.End]))
		if text != c.text || strings.Join(tags, " ") != c.tags {
			t.Errorf("%s: marked %q and %v", c.query, text, tags)
		}
	}
}

func TestEachRuleShowsItsOwnChanges(t *testing.T) {
	answer := ask(t, "# coding: ascii\nf('é')\n", "rules", `rules:
  - {id: second, pattern: g($X), replace: h($X)}
  - {id: first, priority: 1, pattern: f($X), replace: g($X)}
  - {id: idle, pattern: f($X), replace: k($X)}`)
	var got []string
	for _, s := range answer.Steps {
		_, code, _ := strings.Cut(s.Patch, "ascii\n")
		got = append(got, fmt.Sprint(s.Rule, " ", s.Fired, " ", len(s.Changes), " ", code))
	}
	if want := []string{"first 1 1 -f('é')\n+g('é')\n", "second 1 1 -g('é')\n+h('é')\n", "idle 0 0 "}; !slices.Equal(got, want) {
		t.Fatalf("got %q; %v", got, answer.Faults)
	}
	if *answer.Result != "# coding: ascii\nh('é')\n" {
		t.Errorf("the result is %q", *answer.Result)
	}
}

func TestOnlyARuleThatMatchesNowhereIsExplainedUnasked(t *testing.T) {
	answer := ask(t, "f(1)\nf(1, 2)\ng(x)\n", "rules", "rules: [{id: f, pattern: f($X)}, {id: g, pattern: g($X), where: $X/@id = 'y'}]")
	if len(answer.Misses) != 1 || answer.Misses[0].Rule != "g" || answer.Misses[0].Line != 3 || !strings.HasPrefix(answer.Misses[0].Reason, "where: ") {
		t.Errorf("got %+v; %v", answer.Misses, answer.Faults)
	}
}

func TestFaultsHaveTheirEditorAndPlace(t *testing.T) {
	for _, c := range []struct{ source, mode, query, want string }{
		{"x = = 1", "xpath", "//p:Nme", "query 1:3, source 1:5"},
		{"x", "pattern", "f(1)\ng(a b)", "query 2:5"},
		{"x", "rules", "rules:\n- {id: a}\n- {id: b, match: p:Nme}", "query 2:3, query 3:18"},
		{"x", "rules", "language: go\nrules: []", "query 0:0"},
		{"\nx", "rules", "rules: [{id: a, pattern: x;, replace: break}]", "source 2:1"},
	} {
		var got []string
		for _, f := range ask(t, c.source, c.mode, c.query).Faults {
			got = append(got, fmt.Sprintf("%s %d:%d", f.In, f.Line, f.Col))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q: got %q, want %s", c.query, got, c.want)
		}
	}
}
