package match

import "math"

var numberComparisons = map[string]func(a, b float64) bool{
	"=":  func(a, b float64) bool { return a == b },
	"!=": func(a, b float64) bool { return a != b },
	"<":  func(a, b float64) bool { return a < b },
	"<=": func(a, b float64) bool { return a <= b },
	">":  func(a, b float64) bool { return a > b },
	">=": func(a, b float64) bool { return a >= b },
}

var mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// comparison follows XPath 1.0: it holds for a set if it holds for some member.
func (c *compiler) comparison(op string, left, right *expr) booleanFunc {
	if right.each != nil && (left.each == nil || left.constant != nil) {
		op, left, right = mirrored[op], right, left
	}
	equality, compare := op == "=" || op == "!=", numberComparisons[op]
	if equality && (left.boolean != nil || right.boolean != nil) || left.each != nil && right.boolean != nil {
		left, right = &expr{boolean: asBoolean(left)}, &expr{boolean: asBoolean(right)}
	}
	if left.each != nil {
		c.readsValues(left)
		if equality && right.number == nil {
			return c.setEquality(op == "=", left, right)
		}
		bound, members := c.bound(op, right), left.tester(right.fixed)
		return func(e *evaluation, f focus) bool {
			number := bound(e, f)
			return !members(e, f, func(it item) bool { return !compare(parseNumber(e.stringValue(it)), number) })
		}
	}
	if equality && left.text != nil && right.text != nil {
		equal := op == "="
		return func(e *evaluation, f focus) bool { return (left.text(e, f) == right.text(e, f)) == equal }
	}
	a, b := c.asNumber(left), c.asNumber(right)
	return func(e *evaluation, f focus) bool { return compare(a(e, f), b(e, f)) }
}

// bound gives the number on the right of an operator. Of a set, that is the
// member that is easiest to satisfy.
func (c *compiler) bound(op string, x *expr) numberFunc {
	if x.each == nil {
		return c.asNumber(x)
	}
	c.readsValues(x)
	compare := numberComparisons[op]
	return func(e *evaluation, f focus) float64 {
		best := math.NaN()
		x.each(e, f, func(it item) bool {
			if number := parseNumber(e.stringValue(it)); math.IsNaN(best) || compare(best, number) {
				best = number
			}
			return true
		})
		return best
	}
}

func (c *compiler) setEquality(equal bool, left, right *expr) booleanFunc {
	members := left.tester(right.fixed)
	if right.text != nil {
		return func(e *evaluation, f focus) bool {
			text := right.text(e, f)
			return !members(e, f, func(it item) bool { return (e.stringValue(it) == text) != equal })
		}
	}
	c.readsValues(right)
	return func(e *evaluation, f focus) bool {
		texts := right.texts(e, f)
		return len(texts) > 0 && !members(e, f, func(it item) bool {
			shared := texts[e.stringValue(it)]
			if equal {
				return !shared
			}
			return shared && len(texts) == 1
		})
	}
}

// texts returns the string values of a set's members.
func (x *expr) texts(e *evaluation, f focus) map[string]bool {
	set := &constantSet{}
	if x.constant != nil {
		set = x.constant(e)
	}
	if set.texts == nil {
		set.texts = map[string]bool{}
		x.each(e, f, func(it item) bool {
			set.texts[e.stringValue(it)] = true
			return true
		})
	}
	return set.texts
}
