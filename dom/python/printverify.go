package python

import (
	"errors"
	"sort"

	"github.com/pleach/pleach/dom"
)

// verifier parses what was printed and compares it with the edited tree.
type verifier struct {
	tree *dom.Tree
	// printer is nil for a tree that has no source.
	printer *printer
	// skipped holds the definitions whose bodies were copied whole, and skips where those
	// are in the output. The same bytes at the same indentation are the same code, so
	// the parser reads each as a pass.
	skipped map[*Node]bool
	skips   []span
	// landings are collected, parents first, if tracks is set.
	tracks   bool
	landings []landing
}

// readBack returns the tree of the output, if that is the edited tree.
func (v *verifier) readBack(text string) (*dom.Tree, error) {
	result, err := parseTree(&dom.Tree{Name: v.tree.Name, Schema: Schema, Source: text}, scanner{skips: v.skips})
	if err != nil {
		return nil, v.atSource(err, "the result is not Python")
	}
	if n := v.misprinted(v.tree.Root.(*Node), result.Root.(*Node)); n != nil {
		return nil, v.tree.Errorf(n.Start, "the result is not Python: no code stands for this %s where it is", n.KindName())
	}
	return result, nil
}

// misprinted returns the first node of a tree that its reparsed code does not match, or nil.
func (v *verifier) misprinted(want, got *Node) *Node {
	if v.tracks {
		v.landings = append(v.landings, landing{want, spanOf(got)})
	}
	if want = asParsed(want); want.Kind != got.Kind {
		return want
	}
	if want.Kind == Name && want.text == got.text {
		return nil
	}
	for _, at := range layouts[want.Kind].slots {
		wanted, found := want.nodes(at), got.nodes(at)
		switch {
		case at.field == FCtx || at.field == FSimple || at.field == FStr || at.field == FTypeComment || at.field == FTypeIgnores:
			continue // these follow from the code, or are comments
		case at.field == FBody && v.skipped[want]:
			continue
		case at.field == FConversion && max(want.Int(FConversion), 0) == max(got.Int(FConversion), 0):
			continue
		case at.field == FValues && want.Is(JoinedStr, TemplateStr):
			wanted = formatPartsOf(want)
		case at.field == FFormatSpec && len(wanted) == 1 && len(found) == 1:
			wanted, found = formatPartsOf(wanted[0]), found[0].List(FValues)
		}
		if len(wanted) != len(found) || at.storage >= inText && !sameScalar(want, got, at) {
			return want
		}
		for i, child := range wanted {
			if fault := v.misprinted(child, found[i]); fault != nil {
				return fault
			}
		}
	}
	return nil
}

// checkNoWorse refuses a result that needs a newer Python than the source did, or that
// fails a check which the source passes. The check may be nil.
func (v *verifier) checkNoWorse(result *dom.Tree, check func(*dom.Tree) error) error {
	holdsOfSource := func(test func(*dom.Tree) bool) (holds bool) {
		return InspectSource(v.tree, nil, func(original *dom.Tree) { holds = test(original) }) == nil && holds
	}
	if check != nil {
		if fault := check(result); fault != nil && holdsOfSource(func(old *dom.Tree) bool { return check(old) == nil }) {
			return v.atSource(fault, "the result does not compile")
		}
	}
	isOldEnough := func(tree *dom.Tree) bool { return firstNewerSyntax(tree, oldestMinor) == nil }
	if newer := firstNewerSyntax(result, oldestMinor); newer != nil && holdsOfSource(isOldEnough) {
		return v.tree.Errorf(v.printer.sourceOffset(int(newer.offset)), "the result would need Python 3.%d, which the file does not: it has %s",
			newer.minor, newer.what)
	}
	return nil
}

// atSource moves an error in the output to the statement of the source that it stems from.
func (v *verifier) atSource(err error, what string) error {
	fault, ok := errors.AsType[*dom.Error](err)
	if !ok {
		return err
	}
	offset := 0
	if v.printer != nil {
		text := string(v.printer.out)
		offset = endOfLine(text, 0)
		for range fault.Line - 1 {
			offset = endOfLine(text, offset+lineEndLength(text, offset))
		}
	}
	return v.tree.Errorf(v.printer.sourceOffset(offset), "%s: %s", what, fault.Message)
}

// sourceOffset returns the position of the statement at an offset in the output.
func (p *printer) sourceOffset(offset int) int32 {
	if p == nil || len(p.lines) == 0 {
		return 0
	}
	line := p.lines[max(sort.Search(len(p.lines), func(i int) bool { return p.lines[i].offset > offset })-1, 0)]
	if line.copied.end > 0 {
		within := min(max(line.copied.start+int32(offset-line.offset), line.copied.start), line.copied.end-1)
		if index := p.source.lineAt(within - 1); index >= 0 {
			return p.source.lines[index].start
		}
	}
	return line.node.Start
}
