package lsp

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// editor is the protocol library's client, connected to a server.
type editor struct {
	protocol.UnimplementedClient
	testing.TB
	server protocol.Server
	folder string
	// said gets each message, and each file's diagnostics, as a line.
	said    chan string
	version int32
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	line := filepath.Base(params.URI.Path()) + ":"
	for _, d := range params.Diagnostics {
		line += fmt.Sprintf(" %d.%d-%d.%d %s;", d.Range.Start.Line, d.Range.Start.Character, d.Range.End.Line, d.Range.End.Character, d.Message)
	}
	e.said <- line
	return nil
}

func (e *editor) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	e.said <- params.Message
	return nil
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func startEditor(tb testing.TB, settings Settings, files map[string]string) *editor {
	e := &editor{TB: tb, folder: tb.TempDir(), said: make(chan string, 100)}
	for name, text := range files {
		e.save(name, text)
	}
	ours, theirs := net.Pipe()
	ended := make(chan error)
	go func() {
		ended <- Serve(context.Background(), theirs, Options{Settings: func(string) (Settings, error) { return settings, nil }})
	}()
	ctx, conn, server := protocol.NewClient(context.Background(), e, jsonrpc2.NewStream(ours))
	e.server = server
	if err := server.Shutdown(ctx); err == nil {
		tb.Error("a request was taken before initialize")
	}
	var hello protocol.InitializeParams
	hello.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(e.folder)}})
	_, err := server.Initialize(ctx, &hello)
	e.must(err)
	e.must(server.Initialized(ctx, &protocol.InitializedParams{}))
	tb.Cleanup(func() {
		e.must(server.Shutdown(ctx))
		e.must(server.Exit(ctx))
		e.must(<-ended)
		conn.Close()
	})
	return e
}

func (e *editor) file(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.folder, name))}
}

// save swaps the file in, so that the server never reads half of it.
func (e *editor) save(name, text string) {
	path, draft := filepath.Join(e.folder, name), filepath.Join(e.folder, "draft")
	e.must(os.MkdirAll(filepath.Dir(path), 0o777))
	e.must(os.WriteFile(draft, []byte(text), 0o666))
	e.must(os.Rename(draft, path))
}

func (e *editor) open(name, text string) {
	e.must(e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: e.file(name).URI, Text: text}}))
}

func span(line, from, to uint32) protocol.Range {
	return protocol.Range{Start: protocol.Position{Line: line, Character: from}, End: protocol.Position{Line: line, Character: to}}
}

func (e *editor) edit(name string, at protocol.Range, text string) {
	e.version++
	e.must(e.server.DidChange(e.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.file(name), Version: e.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangePartial{Range: at, Text: text}},
	}))
}

// expect waits until the server has said each of the lines. One that ends in "..." is a prefix.
func (e *editor) expect(lines ...string) {
	e.Helper()
	var heard []string
	for len(lines) > 0 {
		select {
		case line := <-e.said:
			heard = append(heard, line)
			lines = slices.DeleteFunc(lines, func(want string) bool {
				prefix, open := strings.CutSuffix(want, "...")
				return line == want || open && strings.HasPrefix(line, prefix)
			})
		case <-time.After(time.Minute):
			e.Fatalf("the server said %q, not %q", heard, lines)
		}
	}
}

// requireFixes compares the title of each action, and what it makes of the text.
func (e *editor) requireFixes(name, content string, at protocol.Range, only []protocol.CodeActionKind, want ...string) {
	e.Helper()
	actions, err := e.server.CodeAction(e.Context(), &protocol.CodeActionParams{TextDocument: e.file(name), Range: at, Context: protocol.CodeActionContext{Only: only}})
	e.must(err)
	var got []string
	for _, action := range actions {
		action, fixed := action.(*protocol.CodeAction), newText(content)
		for _, edit := range slices.Backward(action.Edit.Changes[e.file(name).URI]) {
			fixed = newText(fixed.content[:fixed.offset(edit.Range.Start)] + edit.NewText + fixed.content[fixed.offset(edit.Range.End):])
		}
		got = append(got, action.Title, fixed.content)
	}
	if !slices.Equal(got, want) {
		e.Errorf("the fixes are\n%q, not\n%q", got, want)
	}
}

const renaming = `rules:
  - {id: old, pattern: old($X), replace: new($X), imports: [from lib import new], message: Old, paths: ['!legacy/']}
  - {id: risky, pattern: risky(), replace: bold(), unsafe: it may differ, message: Risky}
  - {id: plain, pattern: plain(), message: Plain}
`

func TestFindingsFollowEditsInUTF16(t *testing.T) {
	e := startEditor(t, Settings{Rules: []string{"rules.yml"}, Exclude: []string{"build/"}}, map[string]string{"rules.yml": renaming})
	e.open("a b.py", "\uFEFFs = '😀é'; old(1)\r\nx = 1\r\n")
	e.expect("a b.py: 0.12-0.18 Old;")
	e.edit("a b.py", span(0, 8, 9), "😀😀")
	e.edit("a b.py", span(1, 4, 99), "plain()")
	e.expect("a b.py: 0.15-0.21 Old; 1.4-1.11 Plain;")
	e.edit("a b.py", span(1, 4, 4), "= ")
	e.expect("a b.py: 1.4-1.13 invalid syntax;")
	e.must(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.file("a b.py")}))
	e.expect("a b.py:")

	e.open("legacy/b.py", "old(1); plain()")
	e.open("build/c.py", "plain()")
	e.expect("b.py: 0.8-0.15 Plain;", "c.py:")
}

func TestFixes(t *testing.T) {
	e := startEditor(t, Settings{Rules: []string{"rules.yml"}}, map[string]string{"rules.yml": renaming})
	const head = "# coding: latin-1\r\nimport os\r\n"
	const source, imported = head + "old(old('é😀'))\r\nrisky(), plain()", head + "from lib import new\r\n"
	e.open("a.py", source)
	e.expect("a.py: 2.0-2.15 Old; 2.4-2.14 Old; 3.0-3.7 Risky; 3.9-3.16 Plain;")
	const all = imported + "new(new('é😀'))\r\nrisky(), plain()"
	e.requireFixes("a.py", source, span(2, 5, 5), nil,
		"Fix old", imported+"new(old('é😀'))\r\nrisky(), plain()", "Fix old", imported+"old(new('é😀'))\r\nrisky(), plain()", "Fix all with pleach", all)
	e.requireFixes("a.py", source, span(3, 0, 16), []protocol.CodeActionKind{"quickfix"},
		"Fix risky (unsafe: it may differ)", strings.Replace(source, "risky", "bold", 1))
	e.requireFixes("a.py", source, span(0, 0, 0), []protocol.CodeActionKind{"source.fixAll"}, "Fix all with pleach", all)
	e.requireFixes("a.py", source, span(1, 0, 0), nil)
}

func TestRuleFilesAreReloadedAndChecked(t *testing.T) {
	e := startEditor(t, Settings{Rules: []string{"lint", "gone.yml"}}, map[string]string{"lint/a.yml": "rules: [{id: a, pattern: f(), message: One}]"})
	e.open("a.py", "f(); g()")
	e.expect("a.py: 0.0-0.3 One;", "pleach: "+filepath.Join(e.folder, "gone.yml")+": no such file...")
	e.save("lint/b.yml", "rules: [{id: b, pattern: g(), message: Two}]")
	e.expect("a.py: 0.0-0.3 One; 0.5-0.8 Two;")

	// A mistake is shown in its file, and the rules that last compiled stay.
	e.save("lint/a.yml", "rules: [{message: 😀, id: a, patern: f()}]")
	e.expect(`a.yml: 0.29-0.42 rule a: unknown key "patern"...`)
	e.edit("a.py", span(0, 0, 0), "\n")
	e.expect("a.py: 1.0-1.3 One; 1.5-1.8 Two;")

	// The editor's text counts before it is saved.
	e.open("lint/a.yml", "rules: [{message: 😀, id: a, patern: f()}]")
	e.edit("lint/a.yml", span(0, 31, 31), "t")
	e.expect("a.yml:", "a.py: 1.0-1.3 😀; 1.5-1.8 Two;")
	e.must(os.Remove(filepath.Join(e.folder, "lint/b.yml")))
	e.expect("a.py: 1.0-1.3 😀;")
}

// BenchmarkEdit measures from sending a keystroke in 5,000 lines of the standard library to
// receiving its findings under modernize.
func BenchmarkEdit(b *testing.B) {
	source, err := exec.Command("python3", "-c", "import argparse, inspect, tarfile; print(inspect.getsource(argparse), inspect.getsource(tarfile), sep='')").Output()
	if err != nil {
		b.Fatal(err)
	}
	lines := strings.Count(string(source), "\n")
	if lines < 5000 {
		b.Fatalf("the sample has only %d lines", lines)
	}
	defer runtime.KeepAlive(make([]byte, 32<<20)) // the command's floor under the heap: see tuning.go
	e := startEditor(b, Settings{Rules: []string{"modernize"}}, nil)
	e.open("a.py", "class A(object): pass\n"+string(source))
	e.expect("a.py: 0....")
	for b.Loop() {
		e.edit("a.py", span(0, 7, 7), "a")
		e.expect("a.py: 0....")
	}
	b.ReportMetric(float64(lines), "lines")
}
