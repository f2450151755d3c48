// Package lsp is a language server: it shows an editor what rules find in its text,
// and offers their rewrites as fixes.
//
// Messages are handled one at a time, in order, and a handler only records the new
// text and wakes the checker. The checker is one goroutine that looks at whatever has
// changed since it last ran, so a burst of keystrokes costs one or two checks. It also
// wakes twice a second to compare the times and sizes of the rule files with those
// that it loaded, which works alike in every editor.
//
// A fix is a whole rewrite of the document, kept to one match, and so has the same
// guarantee and imports as "pleach rewrite". The changed lines become the edit.
package lsp

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Settings say what the server checks. Relative paths start at the workspace's folder.
type Settings struct {
	// Rules, Exclude and Baseline are as for "pleach check".
	Rules, Exclude []string
	Baseline       string
	// File holds the settings, or would if it existed. They are read again when it changes.
	File string
}

// Options adjust [Serve].
type Options struct {
	Version string
	// Settings returns those for a workspace's folder. Its File counts even after an error.
	Settings func(folder string) (Settings, error)
}

// ErrNoShutdown says that the editor left without the request that should come first.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Serve speaks to one editor, until that says to exit or closes the connection.
func Serve(ctx context.Context, editor io.ReadWriteCloser, options Options) error {
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(editor), jsonrpc2.WithCodec(codec{}))
	ctx, stop := context.WithCancel(ctx)
	s := &server{
		options: options, editor: protocol.ClientDispatcher(conn), documents: map[uri.URI]*document{},
		wake: make(chan struct{}, 1), exit: stop,
	}
	s.start = sync.OnceFunc(func() { s.running.Go(func() { newChecker(s).run(ctx) }) })
	// The library's own NewServer would handle the messages in no fixed order.
	conn.Go(ctx, s.inTurn(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case <-conn.Done():
	case <-ctx.Done():
	}
	stop()
	s.running.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

// codec is the protocol's own JSON, which knows its unions.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

type server struct {
	protocol.UnimplementedServer
	options     Options
	editor      protocol.Client
	wake        chan struct{}
	start, exit func()
	running     sync.WaitGroup

	mutex     sync.Mutex // for the rest
	folder    string     // "" until the editor has initialised the server
	documents map[uri.URI]*document
	rules     *ruleSet // nil until the checker has loaded them
	shutDown  bool
}

// inTurn refuses requests before "initialize" and after "shutdown", and drops such notifications.
func (s *server) inTurn(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		s.mutex.Lock()
		early, late := s.folder == "" && request.Method() != protocol.MethodInitialize, s.shutDown
		s.mutex.Unlock()
		switch {
		case request.IsCall() && early:
			return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize must come first")
		case request.IsCall() && late:
			return nil, jsonrpc2.ErrInvalidRequest
		case request.IsCall():
			return handle(ctx, request)
		case !early && !late || request.Method() == protocol.MethodExit:
			_, _ = handle(ctx, request) // a notification has no answer, and so no error
		}
		return nil, nil
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	folder, err := os.Getwd()
	//lint:ignore SA1019 it is all that some editors send
	root := params.RootURI
	if folders, _ := params.WorkspaceFolders.Get(); len(folders) > 0 {
		root = &folders[0].URI
	}
	if root != nil && root.IsFile() {
		folder, err = strings.Clone(root.FsPath()), nil
	}
	s.change(func() { s.folder = folder })
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: source, Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAllKind}},
		},
	}, err
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.start()
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.change(func() { s.shutDown = true })
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

// change alters the server's state, and wakes the checker.
func (s *server) change(alter func()) {
	s.mutex.Lock()
	alter()
	s.mutex.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	opened := newDocument(params.TextDocument)
	s.change(func() { s.documents[opened.uri] = opened })
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.change(func() {
		if old := s.documents[params.TextDocument.URI]; old != nil {
			s.documents[old.uri] = old.edited(params.TextDocument.Version, params.ContentChanges)
		}
	})
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.change(func() { delete(s.documents, params.TextDocument.URI) })
	return nil
}

// DidSave has every document checked again, since facts can come from the saved file.
func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.change(func() {
		for address, d := range s.documents {
			s.documents[address] = d.edited(d.version, nil)
		}
	})
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.change(func() {})
	return nil
}
