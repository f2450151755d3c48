package match

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/match/internal/xpath"
)

type (
	booleanFunc = func(*evaluation, focus) bool
	numberFunc  = func(*evaluation, focus) float64
	stringFunc  = func(*evaluation, focus) string
	// setFunc yields each member once. It returns false if yield did.
	setFunc = func(*evaluation, focus, func(item) bool) bool
)

// expr is a compiled expression. XPath 1.0's types are known before it runs, so
// exactly one of the first four fields is set.
type expr struct {
	boolean booleanFunc
	number  numberFunc
	text    stringFunc
	each    setFunc

	// fixed is set for what is the same everywhere: a literal or a variable.
	fixed bool

	// The rest describes a set.
	order
	level level
	// probe, if not nil, is each for a yield that always makes the same test. It
	// may skip or repeat members, so long as its result is the same.
	probe setFunc
	// size, if not nil, counts the members without visiting them.
	size func(*evaluation, focus) int
	// constant, if not nil, gives a set that is the same from every context.
	constant func(*evaluation) *constantSet
}

// order is what is known of the sequence in which a set yields its members.
type order struct {
	sorted bool // document order
	flat   bool // no member lies within another
	single bool // at most one member
}

var oneItem = order{true, true, true}

type constantSet struct {
	items []item
	texts map[string]bool // made by the first test for equality
}

func (c *compiler) compile(syntax xpath.Expr, at level) *expr {
	switch x := syntax.(type) {
	case *xpath.Literal:
		return &expr{text: func(*evaluation, focus) string { return x.Value }, fixed: true}
	case *xpath.Number:
		return &expr{number: func(*evaluation, focus) float64 { return x.Value }, fixed: true}
	case *xpath.Variable:
		return c.variable(x)
	case *xpath.Call:
		return c.call(x, at)
	case *xpath.Filter:
		return c.filter(x, at)
	case *xpath.Path:
		return c.path(x, at)
	}
	x := syntax.(*xpath.Binary)
	switch x.Op {
	case "|":
		return c.union(x, at)
	case "+", "-", "*", "div", "mod":
		return c.arithmetic(x, at)
	}
	left, right := c.compile(x.Left, at), c.compile(x.Right, at)
	switch x.Op {
	case "and":
		a, b := asBoolean(left), asBoolean(right)
		return &expr{boolean: func(e *evaluation, f focus) bool { return a(e, f) && b(e, f) }}
	case "or":
		a, b := asBoolean(left), asBoolean(right)
		return &expr{boolean: func(e *evaluation, f focus) bool { return a(e, f) || b(e, f) }}
	}
	return &expr{boolean: c.comparison(x.Op, left, right)}
}

func (c *compiler) variable(x *xpath.Variable) *expr {
	if l := c.letNamed(x.Name); l != nil {
		return c.useLet(l, x)
	}
	texts, declared := c.members(x.Name)
	if !declared {
		known := slices.Concat(slices.Sorted(maps.Keys(c.vars)), slices.Sorted(maps.Keys(c.tables)))
		for _, l := range c.lets {
			known = append(known, l.name)
		}
		xpath.Fail(x, "$%s is not defined%s", x.Name, xpath.Suggest(x.Name, prefixed("$", known)))
	}
	set := newStringSet(texts)
	variable := constantExpr(func(*evaluation) *constantSet { return set }, stringLevel)
	variable.fixed = true
	return variable
}

// members returns those of a variable that is not a capture.
func (s *scope) members(name string) (texts []string, declared bool) {
	if table, isTable := s.tables[name]; isTable {
		return slices.Sorted(maps.Keys(table)), true
	}
	texts, declared = s.vars[name]
	return texts, declared
}

func newStringSet(texts []string) *constantSet {
	set := &constantSet{texts: make(map[string]bool, len(texts))}
	for i, text := range texts {
		if !set.texts[text] {
			set.items, set.texts[text] = append(set.items, item{what: stringItem, text: text, member: int32(i)}), true
		}
	}
	return set
}

func constantExpr(constant func(*evaluation) *constantSet, at level) *expr {
	return &expr{
		each:  func(e *evaluation, _ focus, yield func(item) bool) bool { return yieldAll(constant(e).items, yield) },
		size:  func(e *evaluation, _ focus) int { return len(constant(e).items) },
		order: order{sorted: true}, level: at, constant: constant,
	}
}

func yieldAll(items []item, yield func(item) bool) bool {
	for _, it := range items {
		if !yield(it) {
			return false
		}
	}
	return true
}

// set compiles what must be a set of the tree's items.
func (c *compiler) set(syntax xpath.Expr, at level, user string) *expr {
	x := c.compile(syntax, at)
	if x.each == nil || x.level.strings {
		xpath.Fail(syntax, "%s needs nodes, not %s", user, x.typeName())
	}
	return x
}

func (x *expr) typeName() string {
	switch {
	case x.boolean != nil:
		return "a boolean"
	case x.number != nil:
		return "a number"
	case x.text != nil:
		return "a string"
	}
	return "a set of strings"
}

// operands lists the operands of a chain of one operator.
func operands(syntax xpath.Expr, op string, list []xpath.Expr) []xpath.Expr {
	if x, isBinary := syntax.(*xpath.Binary); isBinary && x.Op == op {
		return operands(x.Right, op, operands(x.Left, op, list))
	}
	return append(list, syntax)
}

func (c *compiler) union(syntax xpath.Expr, at level) *expr {
	var parts []*expr
	union := &expr{level: level{depth: math.MaxInt32, text: true}}
	for _, operand := range operands(syntax, "|", nil) {
		part := c.set(operand, at, "|")
		parts, union.level = append(parts, part), union.level.join(part.level)
	}
	union.each = func(e *evaluation, f focus, yield func(item) bool) bool {
		var seen itemSet
		once := func(it item) bool { return !seen.add(e, it) || yield(it) }
		return !slices.ContainsFunc(parts, func(part *expr) bool { return !part.each(e, f, once) })
	}
	union.probe = func(e *evaluation, f focus, yield func(item) bool) bool {
		return !slices.ContainsFunc(parts, func(part *expr) bool { return !part.tester(true)(e, f, yield) })
	}
	return union
}

// items returns a set's members in document order.
func (x *expr) items(e *evaluation, f focus) []item {
	var items []item
	x.each(e, f, appendTo(&items))
	if !x.sorted {
		sortItems(items)
	}
	return items
}

// first returns the member that comes first in document order.
func (x *expr) first(e *evaluation, f focus) (first item, exists bool) {
	x.each(e, f, func(it item) bool {
		if !exists || compareItems(it, first) < 0 {
			first, exists = it, true
		}
		return !x.sorted
	})
	return first, exists
}

// tester returns the fastest way to look for a member that passes a test.
func (x *expr) tester(alwaysTheSameTest bool) setFunc {
	if alwaysTheSameTest && x.probe != nil {
		return x.probe
	}
	return x.each
}

func stop(item) bool { return false }

func asBoolean(x *expr) booleanFunc {
	switch {
	case x.number != nil:
		return func(e *evaluation, f focus) bool { return math.Abs(x.number(e, f)) > 0 }
	case x.text != nil:
		return func(e *evaluation, f focus) bool { return x.text(e, f) != "" }
	case x.each != nil:
		probe := x.tester(true)
		return func(e *evaluation, f focus) bool { return !probe(e, f, stop) }
	}
	return x.boolean
}

func (c *compiler) asNumber(x *expr) numberFunc {
	switch {
	case x.number != nil:
		return x.number
	case x.boolean != nil:
		return func(e *evaluation, f focus) float64 {
			if x.boolean(e, f) {
				return 1
			}
			return 0
		}
	}
	text := c.asString(x)
	return func(e *evaluation, f focus) float64 { return parseNumber(text(e, f)) }
}

func (c *compiler) asString(x *expr) stringFunc {
	switch {
	case x.text != nil:
		return x.text
	case x.boolean != nil:
		return func(e *evaluation, f focus) string { return strconv.FormatBool(x.boolean(e, f)) }
	case x.number != nil:
		return numberAsString(x.number)
	}
	c.readsValues(x)
	return func(e *evaluation, f focus) string {
		first, exists := x.first(e, f)
		switch {
		case !exists:
			return ""
		case !e.inSet(first) || x.single:
			return e.stringValue(first)
		}
		// As one string, a set reads as it does in a dump.
		members, _ := splitMembers(x.items(e, f))
		return strings.Join(members, " ")
	}
}

// splitMembers returns the texts of the leading items that make up one attribute.
func splitMembers(items []item) (texts []string, rest []item) {
	for i, it := range items {
		if it.at.node != items[0].at.node || it.what != items[0].what || it.slot != items[0].slot {
			return texts, items[i:]
		}
		texts = append(texts, it.text)
	}
	return texts, nil
}

const spaces = " \t\r\n"

// parseNumber is not left to the library, which also takes an exponent.
func parseNumber(text string) float64 {
	text = strings.Trim(text, spaces)
	if digits := strings.TrimPrefix(text, "-"); digits == "" || xpath.NumberLength(digits) < len(digits) {
		return math.NaN()
	}
	// The only possible error is overflow, for which the value is rightly infinite.
	number, _ := strconv.ParseFloat(text, 64)
	return number
}
