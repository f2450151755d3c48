package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

const fixAllKind = protocol.CodeActionKindSourceFixAll + "." + source

// maxQuickFixes caps the fixes for one selection, each of which costs a rewrite.
const maxQuickFixes = 10

// CodeAction offers a fix for each finding in the range, and one for the whole document.
// Editors ask at every move of the cursor, so the latter is left out where there is no
// finding, unless it is asked for by its kind.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	s.mutex.Lock()
	d, rules := s.documents[params.TextDocument.URI], s.rules
	s.mutex.Unlock()
	asks := func(kind protocol.CodeActionKind) bool {
		return slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind)+".", string(only)+".") })
	}
	anyKind, quickFixes, fixAll := len(params.Context.Only) == 0, asks(protocol.CodeActionKindQuickFix), asks(fixAllKind)
	jsonrpc2.Async(ctx) // later messages need not wait
	actions := []protocol.CommandOrCodeAction{}
	if d == nil || rules == nil {
		return actions, nil
	}
	if anyKind || quickFixes {
		for _, action := range rules.quickFixes(ctx, d, params.Range) {
			actions = append(actions, action)
		}
	}
	if fixAll || anyKind && len(actions) > 0 {
		result := rules.run(ctx, d, pipeline.RewriteOptions{})
		if result.Changed {
			actions = append(actions, &protocol.CodeAction{Title: "Fix all with pleach", Kind: new(fixAllKind), Edit: d.editTo(result.Text)})
		} else if result.Err != nil {
			_ = s.editor.LogMessage(ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: result.Err.Error()})
		}
	}
	return actions, nil
}

func comparePositions(a, b protocol.Position) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Character, b.Character))
}

// quickFixes leaves out a fix that the guarantee about rewrites refuses.
func (r *ruleSet) quickFixes(ctx context.Context, d *document, within protocol.Range) (actions []*protocol.CodeAction) {
	findings, _ := r.findings(ctx, d)
	findings = slices.DeleteFunc(slices.Clone(findings), func(f pipeline.Finding) bool {
		at := d.rangeOf(&f.Span)
		return !f.Rule.Rewrites() || comparePositions(at.End, within.Start) < 0 || comparePositions(within.End, at.Start) < 0
	})
	for _, finding := range findings[:min(len(findings), maxQuickFixes)] {
		result := r.run(ctx, d, pipeline.RewriteOptions{Unsafe: true, Only: func(rule *transforms.Rule, at pipeline.Span) bool {
			return rule == finding.Rule && at.SamePlace(finding.Span)
		}})
		if !result.Changed {
			continue
		}
		title := "Fix " + finding.Rule.ID
		if finding.Rule.Unsafe != "" {
			title += " (unsafe: " + strings.Join(strings.Fields(finding.Rule.Unsafe), " ") + ")"
		}
		actions = append(actions, &protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(finding.Rule.Unsafe == ""),
			Diagnostics: []protocol.Diagnostic{findingDiagnostic(d, &finding)}, Edit: d.editTo(result.Text),
		})
	}
	return actions
}

// editTo replaces only the lines that differ, so that the editor keeps its cursor and marks.
func (d *document) editTo(rewritten []byte) *protocol.WorkspaceEdit {
	after := string(rewritten)
	if strings.HasPrefix(d.content, byteOrderMark) {
		after = byteOrderMark + after
	}
	var edits []protocol.TextEdit
	for _, edit := range dom.LineEdits(d.content, after) {
		edits = append(edits, protocol.TextEdit{Range: protocol.Range{Start: d.position(edit.Start), End: d.position(edit.End)}, NewText: edit.Text})
	}
	return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{d.uri: edits}}
}
