package python

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// signature is a parameter list, to which a call's arguments are bound as Python binds them.
type signature struct {
	parameters []parameter
	// positions counts the leading parameters that an argument can fill by position.
	positions int
	// extraArguments and extraKeywords index the parameters with * and **, or are -1.
	extraArguments, extraKeywords int
}

type parameter struct {
	name      string
	byKeyword bool
	fallback  *python.Node // the default, or nil
}

// Signature implements [pattern.SignatureParser].
func (Syntax) Signature(text string) (pattern.Signature, error) {
	statements, err := ParseStatements("def _" + strings.TrimSpace(text) + ": pass")
	if err != nil || len(statements) != 1 || strings.Contains(text, "$") || !strings.HasPrefix(strings.TrimSpace(text), "(") {
		return nil, errors.New("expected a parameter list in brackets, such as (url, timeout=10)")
	}
	s := &signature{extraArguments: -1, extraKeywords: -1}
	for i, entry := range parameterEntries(statements[0].Get(python.FArgs)) {
		p := parameter{name: soleParameter(entry).Str(python.FArg)}
		if slices.ContainsFunc(s.parameters, func(other parameter) bool { return other.capture() == p.capture() }) {
			return nil, fmt.Errorf("two parameters would both be $%s", p.capture())
		}
		for field, child := range entry.Children() {
			switch field {
			case python.FPosonlyargs, python.FArgs:
				s.positions, p.byKeyword = i+1, field == python.FArgs
			case python.FKwonlyargs:
				p.byKeyword = true
			case python.FVararg:
				s.extraArguments = i
			case python.FKwarg:
				s.extraKeywords = i
			default:
				if child.Kind != python.Item {
					p.fallback = child
				}
			}
		}
		s.parameters = append(s.parameters, p)
	}
	return s, nil
}

func (p parameter) capture() string { return strings.ToUpper(p.name) }

func (s *signature) Paths() map[string]string {
	// A rule whose template is statements matches the statement that the call makes up.
	const call = "(self::p:Call | self::p:Expr/value/p:Call)/"
	paths, others := map[string]string{}, call+"keywords/*"
	for i, p := range s.parameters {
		var ways []string
		if i < s.positions {
			ways = append(ways, fmt.Sprintf("%sargs/*[%d]", call, i+1))
		}
		switch {
		case p.byKeyword:
			ways = append(ways, call+"keywords/*[@arg = '"+p.name+"']/value/*")
			others += "[not(@arg = '" + p.name + "')]"
		case i == s.extraArguments:
			ways = append(ways, fmt.Sprintf("%sargs/*[position() > %d]", call, s.positions))
		case i == s.extraKeywords:
			ways = append(ways, others)
		}
		paths[p.capture()] = strings.Join(ways, " | ")
	}
	return paths
}

func (s *signature) Bind(node dom.Node) (pattern.Captures, error) {
	call := node.(*python.Node)
	if call.Kind == python.Expr {
		call = call.Get(python.FValue)
	}
	if call.Kind != python.Call {
		return nil, errors.New("it is not a call")
	}
	bound := make(pattern.Captures, len(s.parameters))
	if err := s.bindArguments(call, bound); err != nil {
		return nil, err
	}
	if err := s.bindKeywords(call, bound); err != nil {
		return nil, err
	}
	for i, p := range s.parameters {
		switch bound[i].Name = p.capture(); {
		case bound[i].Nodes != nil || i == s.extraArguments || i == s.extraKeywords:
		case p.fallback == nil:
			return nil, fmt.Errorf("it gives nothing for %s", p.name)
		default:
			fallback := p.fallback.Clone()
			fallback.Walk(func(n *python.Node) bool { return n.At(call) != nil })
			bound[i].Nodes = []dom.Node{fallback}
		}
	}
	return bound, nil
}

// bindArguments takes *xs only where every named position is already filled.
func (s *signature) bindArguments(call *python.Node, bound pattern.Captures) error {
	for i, argument := range call.List(python.FArgs) {
		switch {
		case i >= s.positions && s.extraArguments >= 0:
			bound[s.extraArguments].Nodes = append(bound[s.extraArguments].Nodes, argument)
		case argument.Kind == python.Starred:
			return errors.New("it unpacks arguments with *")
		case i >= s.positions:
			return errors.New("it has too many positional arguments")
		default:
			bound[i].Nodes = []dom.Node{argument}
		}
	}
	return nil
}

// bindKeywords takes **xs only where that cannot fill a named parameter.
func (s *signature) bindKeywords(call *python.Node, bound pattern.Captures) error {
	unpacks := false
	for _, keyword := range call.List(python.FKeywords) {
		name := keyword.Str(python.FArg)
		i := slices.IndexFunc(s.parameters, func(p parameter) bool { return p.byKeyword && p.name == name })
		switch unpacks = unpacks || name == ""; {
		case i >= 0 && bound[i].Nodes != nil:
			return fmt.Errorf("it gives %s twice", name)
		case i >= 0:
			bound[i].Nodes = []dom.Node{keyword.Get(python.FValue)}
		case s.extraKeywords >= 0:
			bound[s.extraKeywords].Nodes = append(bound[s.extraKeywords].Nodes, keyword)
		case name == "":
			return errors.New("it unpacks keywords with **")
		default:
			return fmt.Errorf("there is no parameter %s", name)
		}
	}
	for i, p := range s.parameters {
		if unpacks && p.byKeyword && bound[i].Nodes == nil {
			return fmt.Errorf("it unpacks keywords with **, which may give %s", p.name)
		}
	}
	return nil
}
