package match

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// Query is a compiled XPath. It is safe for concurrent use.
type Query struct {
	*vocabulary
	value *expr
	// text gives a value that is not a set.
	text    stringFunc
	named   []string
	readers readers
}

// CompileQuery checks an XPath against a language. Its error is a [*SyntaxError].
func CompileQuery(schema *dom.Schema, facts dom.Facts, text string, vars map[string][]string, functions ...Function) (*Query, error) {
	q := &Query{vocabulary: newVocabulary(schema, facts)}
	c := &compiler{vocabulary: q.vocabulary, scope: scope{vars: vars, functions: functions}, named: map[string]bool{}, readers: &q.readers, isQuery: true}
	if fault := xpath.Catch(func() { q.value = c.compile(c.parse("", text), subjectLevel) }); fault != nil {
		return nil, newSyntaxError(text, fault)
	}
	if q.value.each == nil {
		q.text = c.asString(q.value)
	}
	q.named = slices.Sorted(maps.Keys(c.named))
	return q, nil
}

// Facts returns the facts that the query names, sorted.
func (q *Query) Facts() []string { return slices.Clone(q.named) }

// Hit is one result of a query: a node, a field, an attribute or a computed value.
type Hit struct {
	// Node is the node, or the one that owns the field or attribute. For a computed value it is the root.
	Node dom.Node
	// Field or Attribute is the name of the field or attribute, if the hit is one.
	Field, Attribute string
	// Values is nil for a node or field. Otherwise it holds one text or, if Set, any number.
	Values []string
	Set    bool
	// Start and End are byte offsets into the tree's Source.
	Start, End int32
}

// Select computes the facts that the query names, and returns its hits in document order.
func (q *Query) Select(tree *dom.Tree) (hits []Hit, err error) {
	if err := q.prepare(tree, q.named); err != nil {
		return nil, err
	}
	readers, err := q.readers.open(tree)
	if err != nil {
		return nil, err
	}
	document := item{at: rootPlace(tree.Root), what: documentItem}
	e := &evaluation{reading: &reading{vocabulary: q.vocabulary, tree: tree, readers: readers}, subject: document, origin: document}
	err = guardDepth(tree, func() {
		if q.text != nil {
			hits = []Hit{{Node: tree.Root, Values: []string{q.text(e, e.start())}}}
		} else {
			hits = q.hits(tree, q.value.items(e, e.start()))
		}
	})
	return hits, err
}

func (q *Query) hits(tree *dom.Tree, items []item) (hits []Hit) {
	for len(items) > 0 {
		it, rest := items[0], items[1:]
		hit := Hit{Node: tree.Root}
		if it.at != nil {
			hit.Node = it.at.node
			hit.Start, hit.End = it.at.span()
		}
		switch it.what {
		case attributeItem:
			hit.Attribute, hit.Set = q.localName(it), q.inSet(it)
			hit.Values, rest = splitMembers(items)
		case textItem, stringItem:
			hit.Values = []string{it.text}
		case fieldItem:
			hit.Field = q.localName(it)
			hit.narrowTo(int(it.slot))
		}
		hits, items = append(hits, hit), rest
	}
	return hits
}

// narrowTo gives a field the offsets of its nodes. An empty one has no text.
func (h *Hit) narrowTo(slot int) {
	count := h.Node.Len(slot)
	if count == 0 {
		h.End = h.Start
		return
	}
	if first, last := h.Node.Child(slot, 0).Head(), h.Node.Child(slot, count-1).Head(); first.End > 0 && first.Start <= last.End {
		h.Start, h.End = first.Start, last.End
	}
}
