package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
)

// source is how editors label the server's diagnostics.
const source = "pleach"

// pollInterval is how often the rule files are looked at when nothing else happens.
const pollInterval = 500 * time.Millisecond

// checker keeps the editor's diagnostics up to date.
type checker struct {
	*server
	loader loader
	// checked has what the diagnostics of each document of code were made from.
	checked map[uri.URI]checkedAs
	// faults has the error last shown in each rule file, and complaint those with no place.
	faults    map[string]error
	complaint string
}

type checkedAs struct {
	document *document
	rules    *ruleSet
}

func newChecker(s *server) *checker {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return &checker{server: s, loader: loader{folder: s.folder, readSetting: s.options.Settings}, checked: map[uri.URI]checkedAs{}}
}

func (c *checker) run(ctx context.Context) {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		c.update(ctx)
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		case <-poll.C:
		}
	}
}

func (c *checker) update(ctx context.Context) {
	c.mutex.Lock()
	documents := maps.Clone(c.documents)
	c.mutex.Unlock()
	buffers := map[string]*text{}
	for _, d := range documents {
		buffers[d.path] = d.text
	}
	c.loader.refresh(buffers)
	rules := c.loader.current
	c.mutex.Lock()
	c.rules = rules
	c.mutex.Unlock()
	c.showRuleFaults(ctx)

	for address := range c.checked {
		if documents[address] == nil {
			delete(c.checked, address)
			c.publish(ctx, &protocol.PublishDiagnosticsParams{URI: address})
		}
	}
	for address, d := range documents {
		if now := (checkedAs{d, rules}); d.language != nil && c.checked[address] != now {
			c.checked[address] = now
			c.check(ctx, d, rules)
		}
	}
}

func (c *checker) check(ctx context.Context, d *document, rules *ruleSet) {
	findings, err := rules.findings(ctx, d)
	diagnostics, unplaced := faultDiagnostics(d.text, d.path, err)
	for _, fault := range unplaced {
		diagnostics = append(diagnostics, newDiagnostic(protocol.Range{}, "error", fault.Error()))
	}
	for i := range findings {
		diagnostics = append(diagnostics, findingDiagnostic(d, &findings[i]))
	}
	c.publish(ctx, &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: diagnostics})
}

func (c *checker) publish(ctx context.Context, params *protocol.PublishDiagnosticsParams) {
	if params.Diagnostics == nil {
		params.Diagnostics = []protocol.Diagnostic{}
	}
	_ = c.editor.PublishDiagnostics(ctx, params) // it fails only when the editor has gone
}

// showRuleFaults puts the mistakes in rule files at their places, whether or not the
// files are open, and says what has no place in a message, once.
func (c *checker) showRuleFaults(ctx context.Context) {
	complaints := []error{c.loader.settingsFault, c.loader.baselineFault, c.loader.folderFault}
	shown := c.faults
	c.faults = map[string]error{}
	for _, file := range c.loader.files {
		diagnostics, unplaced := faultDiagnostics(file.read, file.name, file.fault)
		if complaints = append(complaints, unplaced...); len(diagnostics) == 0 {
			continue
		}
		if c.faults[file.name] = file.fault; shown[file.name] != file.fault {
			c.publish(ctx, &protocol.PublishDiagnosticsParams{URI: uri.File(file.name), Diagnostics: diagnostics})
		}
	}
	for name := range shown {
		if c.faults[name] == nil {
			c.publish(ctx, &protocol.PublishDiagnosticsParams{URI: uri.File(name)})
		}
	}
	complaint := ""
	if err := errors.Join(complaints...); err != nil {
		complaint = fmt.Sprintf("%s: %v", source, err)
	}
	if complaint != "" && complaint != c.complaint {
		_ = c.editor.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: complaint})
	}
	c.complaint = complaint
}

var severities = map[string]protocol.DiagnosticSeverity{
	"error": protocol.DiagnosticSeverityError, "warning": protocol.DiagnosticSeverityWarning, "note": protocol.DiagnosticSeverityInformation,
}

func newDiagnostic(at protocol.Range, severity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{Range: at, Severity: severities[severity], Source: protocol.NewOptional(source), Message: protocol.String(message)}
}

func (d *document) rangeOf(at *pipeline.Span) protocol.Range {
	return protocol.Range{Start: d.place(at.Line, at.Col), End: d.place(at.EndLine, at.EndCol)}
}

func findingDiagnostic(d *document, finding *pipeline.Finding) protocol.Diagnostic {
	diagnostic := newDiagnostic(d.rangeOf(&finding.Span), finding.Rule.Level(), finding.Summary())
	diagnostic.Code = protocol.String(finding.Rule.ID)
	return diagnostic
}

// faultDiagnostics marks each error that has a place in a file, from there to the end
// of the line, and returns the others.
func faultDiagnostics(in *text, path string, err error) (diagnostics []protocol.Diagnostic, unplaced []error) {
	for _, fault := range dom.Faults(err) {
		at, ok := errors.AsType[*dom.Error](fault)
		if !ok || at.File != path || in == nil {
			unplaced = append(unplaced, fault)
			continue
		}
		start, line := in.line(max(at.Line-1, 0))
		marked := protocol.Range{Start: in.place(at.Line, at.Col), End: in.position(start + len(line))}
		diagnostics = append(diagnostics, newDiagnostic(marked, "error", strings.TrimSpace(at.Message)))
	}
	return diagnostics, unplaced
}
