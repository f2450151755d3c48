package playground

import (
	"bytes"
	"context"
	"encoding/json"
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
	body, _ := json.Marshal(Request{"python", source, mode, query})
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
			t.Fatalf("%s: %d matches; %s", c.query, len(answer.Matches), answer.Error)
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
	const path = "/p:Module/body/*[1]/value/p:Call/func/p:Name/@id"
	want := []step{{"first", 1, []change{{path, `id="f"`, `id="g"`}}}, {"second", 1, []change{{path, `id="g"`, `id="h"`}}}, {"idle", 0, nil}}
	same := func(a, b step) bool {
		return a.Rule == b.Rule && a.Fired == b.Fired && slices.Equal(a.Changes, b.Changes)
	}
	if !slices.EqualFunc(answer.Steps, want, same) {
		t.Fatalf("got %v; %s", answer.Steps, answer.Error)
	}
	if *answer.Result != "# coding: ascii\nh('é')\n" {
		t.Errorf("the result is %q", *answer.Result)
	}
}

func TestErrors(t *testing.T) {
	if answer := ask(t, "x = = 1", "xpath", ""); !strings.HasPrefix(answer.Error, "source:1:5:") || answer.Tree != nil {
		t.Errorf("bad source gave %+v", answer)
	}
	if answer := ask(t, "x", "xpath", "//p:Nme"); !strings.Contains(answer.Error, "p:Name") || answer.Tree == nil {
		t.Errorf("a bad query gave %+v", answer)
	}
}
