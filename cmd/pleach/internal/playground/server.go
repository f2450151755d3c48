// Package playground serves a page for trying queries and rules on source text.
// The text is parsed and rewritten, and never run.
//
// The server keeps nothing. After each pause in typing the page posts both editors'
// texts, and [Answer] returns all that it draws: the tree as a flat list of rows, the
// matches, each rule's change, the near misses, and the faults with their places.
// The page is plain JavaScript modules in the folder page, beside a bundle of
// CodeMirror that bundle/make produces.
package playground

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// MaxRequest caps the bytes of source and query together.
const MaxRequest = 256 << 10

// maxAtOnce caps the evaluations under way. Others wait, within their own time limit.
const maxAtOnce = 2

//go:embed page
var page embed.FS

// Start is what the page opens with. It has examples for the rest.
type Start struct {
	// Language is that of Source, and Mode the kind of query to show, as in a [Request].
	Language string  `json:"language"`
	Mode     string  `json:"mode"`
	Source   *string `json:"source"`
	// Rules are offered with the source of their own language.
	Rules         *string `json:"rules"`
	RulesLanguage string  `json:"rulesLanguage"`
}

// Server is the playground's HTTP handler.
type Server struct {
	Start Start
	// Evaluate answers a [Request] in JSON as [Answer] does, and gives up when ctx ends.
	Evaluate func(ctx context.Context, request []byte) ([]byte, error)
	// TimeLimit caps one evaluation.
	TimeLimit time.Duration
}

// Handler returns the routes, behind the checks that keep other sites out.
func (s Server) Handler() http.Handler {
	routes := http.NewServeMux()
	files, _ := fs.Sub(page, "page")
	routes.Handle("GET /", http.FileServerFS(files))
	routes.HandleFunc("GET /start", func(w http.ResponseWriter, _ *http.Request) {
		// By the digest the page knows whether its stored work began from the same files.
		start, _ := json.Marshal(s.Start)
		writeJSON(w, http.StatusOK, struct {
			Start
			Digest string `json:"digest"`
		}{s.Start, fmt.Sprintf("%x", sha256.Sum256(start))})
	})
	slots := make(chan struct{}, maxAtOnce)
	routes.HandleFunc("POST /evaluate", func(w http.ResponseWriter, r *http.Request) { s.evaluate(w, r, slots) })

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		// A site can point its own name at 127.0.0.1. Any port will do, for the sake of tunnels.
		isLoopback := slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, (&url.URL{Host: r.Host}).Hostname())
		if origin := r.Header.Get("Origin"); !isLoopback || origin != "" && origin != "http://"+r.Host {
			refuse(w, http.StatusForbidden, "the playground answers only its own page, on localhost")
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func (s Server) evaluate(w http.ResponseWriter, r *http.Request, slots chan struct{}) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		refuse(w, http.StatusUnsupportedMediaType, "a request is application/json")
		return
	}
	request, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxRequest))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the playground takes at most %d KiB of source and rules", MaxRequest>>10))
		return
	}
	if err != nil || json.Unmarshal(request, new(Request)) != nil {
		refuse(w, http.StatusBadRequest, "the request is not the JSON that the page sends")
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.TimeLimit)
	defer cancel()
	var answer []byte
	select {
	case slots <- struct{}{}:
		answer, err = s.Evaluate(ctx, request)
		<-slots
	case <-ctx.Done():
	}
	switch {
	case ctx.Err() != nil:
		refuse(w, http.StatusServiceUnavailable, fmt.Sprintf("stopped after %v; try less source or a narrower query", s.TimeLimit))
	case err != nil:
		refuse(w, http.StatusInternalServerError, err.Error())
	default:
		writeJSON(w, http.StatusOK, json.RawMessage(answer))
	}
}

func refuse(w http.ResponseWriter, status int, cause string) {
	writeJSON(w, status, response{Faults: []fault{{Message: cause}}})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// This fails only when the page has stopped listening.
	_ = json.NewEncoder(w).Encode(value)
}
