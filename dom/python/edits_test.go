package python

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
)

var editRounds = flag.Int("rounds", 6, "how many times to edit each file of the corpus at random")

// respelled prints a tree as if every node had been edited and put back.
func respelled(tree *dom.Tree) ([]byte, error) {
	changed := map[*Node]bool{}
	rootOf(tree).Walk(func(n *Node) bool {
		changed[n] = true
		return !n.Is(FormattedValue, Interpolation)
	})
	return printChanges(tree, tree.Layout.(*fileFormat), changed, nil)
}

func TestRespellingChangesNoByte(t *testing.T) {
	eachTree(t, func(file corpusFile, tree *dom.Tree) {
		if got, err := respelled(tree); err != nil {
			t.Error(err)
		} else if !bytes.Equal(got, file.data) {
			t.Errorf("%s: %s", file.name, firstDifference(string(got), string(file.data)))
		}
	})
}

func TestUnparsedCodeParsesToTheSameTree(t *testing.T) {
	eachTree(t, func(file corpusFile, tree *dom.Tree) {
		if _, err := (&verifier{tree: tree}).readBack(Unparse(rootOf(tree))); err != nil {
			t.Error(err)
		}
	})
}

func TestRandomEditsReadBack(t *testing.T) {
	eachTree(t, func(file corpusFile, _ *dom.Tree) {
		for seed := range uint64(*editRounds) {
			if err := editAtRandom(file, seed); err != nil {
				t.Errorf("seed %d: %v", seed, err)
				return
			}
		}
	})
}

// editAtRandom requires that an edited tree prints, and that no prose is lost but
// that inside a deleted definition.
func editAtRandom(file corpusFile, seed uint64) error {
	tree, err := Parse(file.name, file.data)
	if err != nil {
		return err
	}
	e := editor{Rand: rand.New(rand.NewPCG(seed, 1)), rarity: 2 << (seed % 6)}
	e.edit(rootOf(tree))
	data, err := Print(tree)
	if err != nil && strings.Contains(err.Error(), "would need Python 3.12") {
		return nil // some strings cannot go into an f-string before then
	} else if err != nil {
		return err
	}
	result, err := Parse(file.name, data)
	if err != nil {
		return err
	}
	kept := proseOf(result, nil)
	for comment, count := range proseOf(tree, deletedDefinitions(tree)) {
		if kept[comment] < count {
			err = errors.Join(err, fmt.Errorf("%s lost %q", file.name, comment))
		}
	}
	return err
}

// proseOf counts the comments outside some spans, without their pragmas.
func proseOf(tree *dom.Tree, except []span) map[string]int {
	source, counts := newSourceMap(tree), map[string]int{}
	for _, comment := range source.comments {
		if pragma, found := source.pragmaIn(comment); found {
			comment.end = pragma.start
		}
		if comment.start < comment.end && !slices.ContainsFunc(except, func(s span) bool { return s.contains(comment) }) {
			counts[strings.TrimSpace(source.slice(comment))]++
		}
	}
	return counts
}

// deletedDefinitions returns the source, up to the next line of code, of each def or class
// in whose place an edited tree has no statement but a new pass.
func deletedDefinitions(tree *dom.Tree) (deleted []span) {
	var starts []int32
	rootOf(tree).Walk(func(n *Node) bool {
		if n.IsStmt() && !(n.Made && n.Kind == Pass) {
			starts = append(starts, n.Start)
		}
		return true
	})
	slices.Sort(starts)
	source := newSourceMap(tree)
	for i, line := range source.lines {
		extent := span{source.lines[source.firstDecorator(i)].start, int32(len(source.text))}
		if end := source.endOfBlock(i); end < len(source.lines) {
			extent.end = source.lines[end].start
		}
		if next, _ := slices.BinarySearch(starts, line.start); source.defines(i) && (next == len(starts) || starts[next] >= extent.end) {
			deleted = append(deleted, extent)
		}
	}
	return deleted
}

// editor makes random edits, children first, that leave a tree valid.
type editor struct {
	*rand.Rand
	rarity      int
	expressions []*Node // small ones that were seen, to be copied elsewhere
}

var (
	expressionTemplates = []string{
		"$A", "$B", "$A ** $B", "-$A", "not $A", "$A and $B", "$A or $B", "$A < $B", "$A * $B", "$A - $B", "$A.real",
		"$A($B)", "f($A, *$B, k=$A)", "$A[$B]", "x[$A:$B, ...]", "$A if $B else 0", "0 if 1 else $A", "lambda x=$A: $B",
		"(x := $A)", "(yield $A)", "await $A", "$A, $B", "($A,)", "[$A, *$B]", "{$A: 1, **$B}", "{$A}", "1", "1.", "'s'",
		"($A for x in $B if $A)", "[x for x in $A]", `f"{$A!r:>{$B}}"`, "x",
	}
	statementTemplates = []string{
		"", "", "$S", "$S\n$S", "first()\n$S", "$S\nlast = $A", "if $A:\n $S", "with $A:\n $S", "return $A", "pass",
		"try:\n $S\nexcept E:\n pass", "@$A\ndef f():\n $S", "for x in $A:\n pass\nelse:\n $S", "if a:\n pass\nelse:\n $S",
	}
)

func (e *editor) rarely() bool { return e.IntN(e.rarity) == 0 }

func (e *editor) edit(n *Node) {
	if n.Is(MatchValue, MatchMapping, MatchClass) {
		e.editList(n)
		return
	}
	for slot, at := range layouts[n.Kind].slots {
		for i := n.Len(slot) - 1; i >= 0; i-- {
			child := n.nodes(at)[i]
			e.edit(child)
			switch {
			case child.IsStmt() && e.rarely():
				n.Splice(slot, i, i+1, asDOM(e.replaceStatement(child))...)
			case isPlainValue(child) && !n.Is(JoinedStr, TemplateStr) && at.field != FFormatSpec:
				e.remember(child)
				if e.rarely() {
					n.Splice(slot, i, i+1, e.replaceExpression(child))
				}
			}
		}
		if at.storage == inList && n.Len(slot) == 0 && n.Kind != Module &&
			(at.field == FBody || at.field == FFinalbody && len(n.List(FHandlers)) == 0) {
			n.SetList(at.field, []*Node{New(Pass).At(n)})
		}
	}
	e.editList(n)
	e.editScalar(n)
}

func asDOM(nodes []*Node) (converted []dom.Node) {
	for _, n := range nodes {
		converted = append(converted, n)
	}
	return converted
}

func isPlainValue(n *Node) bool {
	isSlice := func(element *Node) bool { return element.Kind == Slice }
	return n.IsExpr() && n.Ctx() != Store && n.Ctx() != Del && !n.Is(Starred, Slice, FormattedValue, Interpolation) &&
		!slices.ContainsFunc(n.List(FElts), isSlice)
}

func (e *editor) remember(n *Node) {
	size := 0
	n.Walk(func(*Node) bool {
		size++
		return size < 40
	})
	if size < 40 {
		e.expressions = append(e.expressions, n.Clone())
	}
}

func (e *editor) someExpression() *Node {
	if len(e.expressions) == 0 {
		return NewConstant(-1)
	}
	return e.expressions[len(e.expressions)-1-e.IntN(min(len(e.expressions), 20))].Clone()
}

func (e *editor) replaceExpression(n *Node) *Node {
	other := e.someExpression()
	for _, child := range n.Children() {
		if isPlainValue(child) && e.IntN(2) == 0 {
			other = child.Clone()
		}
	}
	template := expressionTemplates[e.IntN(len(expressionTemplates))]
	return fill(template, n, map[string]*Node{"$A": n, "$B": other})[0].Get(FValue)
}

func (e *editor) replaceStatement(n *Node) []*Node {
	if isCompound(n) && n.Kind != Match && e.IntN(4) == 0 {
		return slices.Concat(n.List(FBody), n.List(FOrelse))
	}
	template := statementTemplates[e.IntN(len(statementTemplates))]
	return fill(template, n, map[string]*Node{"$S": n, "$A": e.someExpression()})
}

// fill returns the statements of a template at a node's position, with copies of the captures.
func fill(template string, at *Node, captures map[string]*Node) []*Node {
	tree, err := ParseFragment("template", template)
	if err != nil {
		panic(err)
	}
	var fillIn func(n *Node)
	fillIn = func(n *Node) {
		n.At(at)
		for slot, place := range layouts[n.Kind].slots {
			for i, child := range n.nodes(place) {
				if capture := captures[child.Str(FID)]; capture != nil {
					n.Splice(slot, i, i+1, capture.Clone())
				} else if capture = captures[child.Get(FValue).Str(FID)]; child.Kind == Expr && capture.IsStmt() {
					n.Splice(slot, i, i+1, capture.Clone())
				} else {
					fillIn(child)
				}
			}
		}
	}
	fillIn(rootOf(tree))
	return rootOf(tree).List(FBody)
}

// editList deletes, repeats or swaps members of the lists whose order is free.
func (e *editor) editList(n *Node) {
	fields, minimum := []Field(nil), 0
	switch n.Kind {
	case Call, ClassDef:
		fields = []Field{[]Field{FArgs, FDecoratorList}[min(1, len(n.List(FBody)))]}
	case FunctionDef:
		fields = []Field{FDecoratorList}
	case List, Tuple, Set:
		fields = []Field{FElts}
	case Dict:
		fields = []Field{FKeys, FValues}
	case MatchMapping:
		fields = []Field{FKeys, FPatterns}
	case Arguments:
		fields = []Field{FKwonlyargs, FKwDefaults}
	case MatchSequence, MatchClass:
		fields = []Field{FPatterns}
	case JoinedStr:
		fields = []Field{FValues}
	case BoolOp:
		fields, minimum = []Field{FValues}, 2
	case Compare:
		fields = []Field{FOps, FComparators}
	case Import, ImportFrom, Global:
		fields, minimum = []Field{FNames}, 1
	case With:
		fields, minimum = []Field{FItems}, 1
	case Try:
		fields, minimum = []Field{FHandlers}, 1
	case If, While, Module:
		fields, minimum = []Field{FBody}, 1
	case Match:
		fields, minimum = []Field{FCases}, 1
	}
	if len(fields) == 0 || len(n.List(fields[0])) == 0 || !e.rarely() {
		return
	}
	length := len(n.List(fields[0]))
	i, j, action := e.IntN(length), e.IntN(length), e.IntN(3)
	for _, field := range fields {
		switch list := slices.Clone(n.List(field)); {
		case action == 0 && length > minimum:
			n.SetList(field, slices.Delete(list, i, i+1))
		case action == 1 && list[i].Str(FName) != "*" && !list[i].IsStmt():
			n.SetList(field, slices.Insert(list, j, list[i].Clone()))
		default:
			list[i], list[j] = list[j], list[i]
			n.SetList(field, list)
		}
	}
}

func (e *editor) editScalar(n *Node) {
	if !e.rarely() {
		return
	}
	switch n.Kind {
	case Name:
		n.SetStr(FID, "renamed")
	case Attribute:
		n.SetStr(FAttr, "renamed")
	case Keyword:
		if n.Str(FArg) != "" {
			n.SetStr(FArg, "renamed")
		}
	case FunctionDef:
		n.SetStr(FName, "renamed").Set(FReturns, e.someExpression())
	case ImportFrom:
		n.SetInt(FLevel, 1+e.IntN(4))
	case BinOp:
		n.Set(FOp, New(Add+dom.Kind(e.IntN(int(FloorDiv-Add)+1))))
	case UnaryOp:
		n.Set(FOp, New(Invert+dom.Kind(e.IntN(4))))
	case Constant:
		if n.literal == strLiteral {
			n.SetStr(FValue, n.text+[]string{"'", `"`, "{", "\n", "é"}[e.IntN(5)])
		}
	}
}
