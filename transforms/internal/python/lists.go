package python

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// Python has four joint lists; entries.go has that of a subscript. The entries of a call, or of a class's bases, are
// its arguments and then its keywords. An entry of a dict is a dict of one item,
// and an entry of a parameter list is a list of one parameter; entryNote marks those.
const entryNote = "transforms.entry"

func newEntry(owner *python.Node) *python.Node {
	entry := python.New(owner.Kind).At(owner)
	entry.SetNote(entryNote, true)
	return entry
}

func isEntry(n *python.Node) bool { return n.Note(entryNote) != nil }

func (Syntax) Joined(node dom.Node, field string) bool {
	switch n := node.(*python.Node); n.Kind {
	case python.Call, python.ClassDef:
		return field == "args" || field == "bases" || field == "keywords"
	case python.Dict, python.Arguments:
		return !isEntry(n)
	case python.Subscript:
		return field == "slice" && hasGapAmongItems(n)
	}
	return false
}

func argumentsField(n *python.Node) python.Field {
	if n.Kind == python.ClassDef {
		return python.FBases
	}
	return python.FArgs
}

func (Syntax) JointList(node dom.Node) []dom.Node {
	switch n := node.(*python.Node); n.Kind {
	case python.Dict:
		return AsNodes(dictEntries(n))
	case python.Arguments:
		return AsNodes(parameterEntries(n))
	case python.Subscript:
		return AsNodes(subscriptItems(n))
	default:
		return AsNodes(CallEntries(n))
	}
}

func (s Syntax) SetJointList(node dom.Node, nodes []dom.Node) error {
	entries := make([]*python.Node, len(nodes))
	for i, entry := range nodes {
		entries[i] = entry.(*python.Node)
	}
	switch n := node.(*python.Node); n.Kind {
	case python.Dict:
		return setDictEntries(n, entries)
	case python.Arguments:
		return s.setParameters(n, entries)
	case python.Subscript:
		return s.setSubscriptItems(n, entries)
	default:
		return s.setArguments(n, entries)
	}
}

func isGap(n *python.Node) bool { return strings.HasPrefix(n.Str(python.FID), "$$$") }

func CallEntries(n *python.Node) []*python.Node {
	arguments, keywords := n.List(argumentsField(n)), n.List(python.FKeywords)
	entries := append(arguments, keywords...)
	if len(keywords) > 0 && slices.ContainsFunc(arguments, isGap) {
		// The parser puts a $$$ that follows a keyword among the arguments.
		slices.SortStableFunc(entries, func(a, b *python.Node) int { return cmp.Compare(a.Start, b.Start) })
	}
	return entries
}

func (s Syntax) setArguments(n *python.Node, entries []*python.Node) error {
	var arguments, keywords []*python.Node
	for _, entry := range entries {
		if isEntry(entry) && entry.Kind == python.Arguments {
			entry = forwarded(entry)
		}
		if entry.Kind == python.Keyword {
			keywords = append(keywords, entry)
		} else if argument := s.expressionOf(entry); argument != nil {
			arguments = append(arguments, argument)
		} else {
			return fmt.Errorf("a node of kind %s cannot be an argument", entry.KindName())
		}
	}
	if name := repeatedName(keywords); name != "" {
		return fmt.Errorf("the result is not Python: the keyword %s is given twice", name)
	}
	setList(n, argumentsField(n), arguments)
	setList(n, python.FKeywords, keywords)
	return nil
}

// repeatedName finds a keyword or parameter that is there twice, which parses but
// does not compile.
func repeatedName(nodes []*python.Node) string {
	if len(nodes) < 2 {
		return ""
	}
	seen := map[string]bool{}
	for _, n := range nodes {
		name := n.Str(python.FArg)
		if seen[name] {
			return name
		}
		seen[name] = name != ""
	}
	return ""
}

// setList leaves an unchanged list unwritten, so that the printer can copy its text.
func setList(n *python.Node, field python.Field, nodes []*python.Node) {
	if !slices.Equal(n.List(field), nodes) {
		n.SetList(field, nodes)
	}
}

// forwarded returns the argument that passes a parameter on.
func forwarded(entry *python.Node) *python.Node {
	parameter := soleParameter(entry)
	name := python.NewName(parameter.Str(python.FArg), python.Load).At(parameter)
	switch {
	case entry.Get(python.FVararg) != nil:
		return python.New(python.Starred).At(parameter).Set(python.FValue, name)
	case entry.Get(python.FKwarg) != nil:
		return python.New(python.Keyword).At(parameter).Set(python.FValue, name)
	case len(entry.List(python.FKwonlyargs)) > 0:
		return python.New(python.Keyword).At(parameter).SetStr(python.FArg, parameter.Str(python.FArg)).Set(python.FValue, name)
	}
	return name
}

func dictEntries(n *python.Node) []*python.Node {
	keys, values := n.List(python.FKeys), n.List(python.FValues)
	entries := make([]*python.Node, min(len(keys), len(values)))
	for i := range entries {
		entries[i] = newEntry(n).SetList(python.FKeys, keys[i:i+1]).SetList(python.FValues, values[i:i+1])
	}
	return entries
}

func setDictEntries(n *python.Node, entries []*python.Node) error {
	var keys, values []*python.Node
	for _, entry := range entries {
		switch {
		case entry.Kind == python.Keyword && entry.Str(python.FArg) == "":
			keys, values = append(keys, python.New(python.Item).At(entry)), append(values, entry.Get(python.FValue))
		case entry.Kind == python.Keyword:
			keys, values = append(keys, python.NewConstant(entry.Str(python.FArg)).At(entry)), append(values, entry.Get(python.FValue))
		case entry.Kind == python.Dict:
			keys, values = append(keys, entry.List(python.FKeys)...), append(values, entry.List(python.FValues)...)
		default:
			return fmt.Errorf("a node of kind %s cannot be an entry of a dict; for a set, write {$FIRST, $$$REST}", entry.KindName())
		}
	}
	if len(keys) != len(values) {
		return errors.New("a dict needs as many keys as values")
	}
	setList(n, python.FKeys, keys)
	setList(n, python.FValues, values)
	return nil
}

func parameterEntries(n *python.Node) []*python.Node {
	var entries []*python.Node
	add := func(field python.Field, parameters ...*python.Node) {
		for _, parameter := range parameters {
			if parameter == nil {
				continue
			}
			entry := newEntry(n)
			if field == python.FVararg || field == python.FKwarg {
				entry.Set(field, parameter)
			} else {
				entry.SetList(field, []*python.Node{parameter})
			}
			entries = append(entries, entry)
		}
	}
	add(python.FPosonlyargs, n.List(python.FPosonlyargs)...)
	add(python.FArgs, n.List(python.FArgs)...)
	// Defaults belong to the last parameters, and a $$$ among those has none.
	defaults := n.List(python.FDefaults)
	for _, entry := range slices.Backward(entries) {
		if last := len(defaults) - 1; last >= 0 && !strings.HasPrefix(soleParameter(entry).Str(python.FArg), "$$$") {
			entry.SetList(python.FDefaults, defaults[last:])
			defaults = defaults[:last]
		}
	}
	add(python.FVararg, n.Get(python.FVararg))
	for i, parameter := range n.List(python.FKwonlyargs) {
		add(python.FKwonlyargs, parameter)
		entries[len(entries)-1].SetList(python.FKwDefaults, n.List(python.FKwDefaults)[i:i+1])
	}
	add(python.FKwarg, n.Get(python.FKwarg))
	return entries
}

func soleParameter(entry *python.Node) *python.Node {
	for _, child := range entry.Children() {
		return child
	}
	return nil
}

// parameterList gathers entries into the fields of a parameter list.
type parameterList struct {
	positionalOnly, positional, defaults, keywordOnly, keywordDefaults []*python.Node
	vararg, kwarg                                                      *python.Node
}

func (s Syntax) setParameters(n *python.Node, entries []*python.Node) error {
	var list parameterList
	for _, entry := range entries {
		parts := []*python.Node{entry}
		if entry.Kind == python.Arg {
			parts[0] = newEntry(n).SetList(python.FArgs, []*python.Node{entry})
		} else if entry.Kind == python.Arguments {
			parts = parameterEntries(entry)
		} else if name, ok := s.Identifier(entry); ok {
			parts[0] = newEntry(n).SetList(python.FArgs, []*python.Node{python.New(python.Arg).At(entry).SetStr(python.FArg, name)})
		} else {
			return fmt.Errorf("%s cannot be a parameter", python.Unparse(entry))
		}
		for _, part := range parts {
			if !list.add(part) {
				return fmt.Errorf("the parameter %s cannot follow those before it", soleParameter(part).Str(python.FArg))
			}
		}
	}
	all := slices.Concat(list.positionalOnly, list.positional, list.keywordOnly, []*python.Node{list.vararg, list.kwarg})
	if name := repeatedName(all); name != "" {
		return fmt.Errorf("the result is not Python: the parameter %s is there twice", name)
	}
	setList(n, python.FPosonlyargs, list.positionalOnly)
	setList(n, python.FArgs, list.positional)
	setList(n, python.FDefaults, list.defaults)
	setList(n, python.FKwonlyargs, list.keywordOnly)
	setList(n, python.FKwDefaults, list.keywordDefaults)
	n.Set(python.FVararg, list.vararg).Set(python.FKwarg, list.kwarg)
	return nil
}

func (l *parameterList) add(entry *python.Node) bool {
	parameter := soleParameter(entry)
	defaults := append(entry.List(python.FDefaults), entry.List(python.FKwDefaults)...)
	pastPositional := l.vararg != nil || len(l.keywordOnly) > 0
	switch {
	case l.kwarg != nil:
		return false
	case entry.Get(python.FKwarg) != nil:
		l.kwarg = parameter
	case entry.Get(python.FVararg) != nil:
		l.vararg = parameter
		return !pastPositional
	case pastPositional || len(entry.List(python.FKwonlyargs)) > 0:
		if len(defaults) == 0 {
			defaults = []*python.Node{python.New(python.Item).At(parameter)}
		}
		l.keywordOnly, l.keywordDefaults = append(l.keywordOnly, parameter), append(l.keywordDefaults, defaults[0])
	default:
		l.positional, l.defaults = append(l.positional, parameter), append(l.defaults, defaults...)
		if len(entry.List(python.FPosonlyargs)) > 0 {
			l.positionalOnly, l.positional = append(l.positionalOnly, l.positional...), nil
		}
		return len(defaults) > 0 || len(l.defaults) == 0
	}
	return true
}

func (Syntax) Positional(entry dom.Node) bool { return entry.Head().Kind != python.Keyword }

func (Syntax) Plain(node dom.Node) bool {
	entry := node.(*python.Node)
	if entry.Kind == python.Arguments {
		return len(entry.List(python.FPosonlyargs))+len(entry.List(python.FArgs)) == 1 && len(entry.List(python.FDefaults)) == 0
	}
	return !entry.Is(python.Keyword, python.Starred)
}

func (Syntax) JointPath(owner, node dom.Node, position string) string {
	n, entry := owner.(*python.Node), node.(*python.Node)
	if n.Kind == python.Subscript {
		return subscriptPath(position)
	}
	if !n.Is(python.Call, python.ClassDef) {
		return ""
	}
	if name := entry.Str(python.FArg); entry.Kind == python.Keyword {
		if name != "" && !strings.HasPrefix(name, "$") {
			return "keywords/*[@arg = '" + name + "']"
		}
		if index := slices.Index(n.List(python.FKeywords), entry); !slices.ContainsFunc(n.List(argumentsField(n)), isGap) {
			return fmt.Sprintf("keywords/*[%d]", index+1)
		}
		return ""
	}
	if position == "" {
		return ""
	}
	path := argumentsField(n).String() + "/*[" + position + "]"
	if entries := CallEntries(n); isGap(entry) && entries[len(entries)-1] == entry {
		if len(n.List(python.FKeywords)) > 0 {
			return ""
		}
		return path + " | keywords/*"
	}
	return path
}
