package bytecode

import (
	"encoding/hex"
	"encoding/json"
	"math/big"
	"strconv"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// Tree stands for a tree that rules have changed. Printing it would lose the positions
// that tracebacks need, so the target gets the nodes themselves.
//
// Rules can put several definitions at one span, by which they could not be told
// apart, so Tree moves the ends of such nodes a little.
func Tree(tree *dom.Tree) Input {
	w := treeWriter{tree: tree, taken: map[[2]int32]bool{}}
	w.write(tree.Root.(*python.Node))
	text, _ := json.Marshal(w.records)
	return Input{tree, "tree", text}
}

// record is a node in the form that compile.py reads. A child is the index of an
// earlier record, so that a deep tree needs no deep recursion to be read.
type record struct {
	Kind     string
	Span     *Span            `json:",omitempty"`
	Children map[string]int   `json:",omitempty"`
	Lists    map[string][]int `json:",omitempty"`
	Scalars  map[string]any   `json:",omitempty"`
	// Constant is the name of a type, and text from which to make the value.
	Constant []string `json:",omitempty"`
}

type treeWriter struct {
	tree    *dom.Tree
	records []record
	taken   map[[2]int32]bool
}

// SpanOf returns the place of a node in its file.
func SpanOf(tree *dom.Tree, n *python.Node) Span {
	line, column := tree.Position(n.Start)
	endLine, endColumn := tree.Position(max(n.Start, n.End))
	return Span{int32(line), int32(endLine), int32(column), int32(endColumn)}
}

func (w *treeWriter) write(n *python.Node) int {
	kind := python.Schema.Kinds[n.Kind]
	r := record{Kind: kind.Name, Children: map[string]int{}, Lists: map[string][]int{}, Scalars: map[string]any{}}
	w.setApart(n)
	if kind.Positioned {
		r.Span = new(SpanOf(w.tree, n))
	}
	if n.Is(python.Constant, python.MatchSingleton) {
		r.Constant = spellConstant(n.Value())
	}
	for slot, field := range kind.Fields {
		switch field.Shape {
		case dom.Scalar:
			if text, present := n.Scalar(slot); present && r.Constant == nil {
				r.Scalars[field.Name] = scalar(text)
			}
		case dom.List:
			r.Lists[field.Name] = []int{}
			for i := range n.Len(slot) {
				r.Lists[field.Name] = append(r.Lists[field.Name], w.write(n.Child(slot, i).(*python.Node)))
			}
		default:
			if n.Len(slot) > 0 {
				r.Children[field.Name] = w.write(n.Child(slot, 0).(*python.Node))
			}
		}
	}
	w.records = append(w.records, r)
	return len(w.records) - 1
}

// setApart gives a node that has code objects a span that no other such node has.
func (w *treeWriter) setApart(n *python.Node) {
	if !n.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.Lambda, python.TypeAlias,
		python.GeneratorExp, python.ListComp, python.SetComp, python.DictComp) {
		return
	}
	for n.End = max(n.Start, n.End); w.taken[[2]int32{n.Start, n.End}]; {
		n.End++
	}
	w.taken[[2]int32{n.Start, n.End}] = true
}

// scalar tells numbers from names, none of which starts with a digit or a sign.
func scalar(text string) any {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	return text
}

func spellConstant(value any) []string {
	exact := func(x float64) string { return strconv.FormatFloat(x, 'x', -1, 64) }
	switch value := value.(type) {
	case bool:
		return []string{"bool", strconv.FormatBool(value)}
	case *big.Int:
		return []string{"int", value.Text(16)}
	case float64:
		return []string{"float", exact(value)}
	case complex128:
		return []string{"complex", exact(real(value)), exact(imag(value))}
	case string:
		return []string{"str", hex.EncodeToString([]byte(value))}
	case []byte:
		return []string{"bytes", hex.EncodeToString(value)}
	case python.Ellipsis:
		return []string{"ellipsis"}
	}
	return []string{"None"}
}
