package pattern

import (
	"errors"
	"fmt"

	"github.com/pleach/pleach/dom"
)

// Basic is the [Syntax] of a tree that has no parser, so that its rules use `match`
// and `build`. A language with one embeds Basic, and implements Fragment and
// Identifier to get patterns and templates.
type Basic struct{}

// ErrNoCode is the error for a pattern or template in a language with no parser.
var ErrNoCode = errors.New("this language has no parser for code; use `match` and `build`")

// Fragment parses only the empty template, which deletes.
func (Basic) Fragment(code string) ([]dom.Node, error) {
	if code == "" {
		return nil, nil
	}
	return nil, ErrNoCode
}

// Named makes no node of any text.
func (Basic) Named(text string) (dom.Node, error) {
	return nil, fmt.Errorf("the text %q cannot stand for a node", text)
}

// CheckImport refuses every import.
func (Basic) CheckImport(string) error { return errors.New("this language has no imports") }

func (Basic) StatementKind() string                    { return "" }
func (Basic) ExpressionKind() string                   { return "" }
func (Basic) Holder(dom.Node) string                   { return "" }
func (Basic) Identifier(dom.Node) (string, bool)       { return "", false }
func (Basic) Convert(dom.Node, string) dom.Node        { return nil }
func (Basic) LiteralSlot(dom.Node) int                 { return -1 }
func (Basic) Ignores(dom.Kind, string) bool            { return false }
func (Basic) Joined(dom.Node, string) bool             { return false }
func (Basic) JointList(dom.Node) []dom.Node            { return nil }
func (Basic) SetJointList(dom.Node, []dom.Node) error  { return nil }
func (Basic) JointPath(_, _ dom.Node, _ string) string { return "" }
func (Basic) Positional(dom.Node) bool                 { return true }
func (Basic) Plain(dom.Node) bool                      { return true }
func (Basic) StandIn(_, _ dom.Node, _ bool) error      { return nil }
func (Basic) Inherits(_, _ dom.Node) bool              { return false }
func (Basic) Finish(n, _ dom.Node) dom.Node            { return n }
func (Basic) Widen(_, _ []dom.Node)                    {}
func (Basic) Code(dom.Node) string                     { return "" }
func (Basic) AddImports(*dom.Tree, []Import) error     { return nil }
func (Basic) Repair(*dom.Tree)                         {}
