package alias

import (
	"strings"

	"github.com/pleach/pleach/transforms/builtins"
)

// builtin applies the summary that the table of builtins has for a call with
// positional arguments. A method's receiver is argument 0.
func (c *invocation) builtin(summary builtins.Aliasing) values {
	switch summary {
	case builtins.Inspects:
		return c.fresh
	case builtins.InspectsByClass:
		return c.unknownUnlessBuiltinClass()
	case builtins.ExposesItems:
		return c.searches()
	case builtins.CopiesToList:
		return c.filled(list, c.site, c.each(c.arg(0)))
	case builtins.CopiesToTuple:
		return c.union(c.filled(tuple, c.site, c.each(c.arg(0))), c.arg(0).only(tuple))
	case builtins.SortsToList:
		return c.filled(list, c.site, c.compared(c.each(c.arg(0))))
	case builtins.CopiesToSet:
		return c.filled(set, c.site, c.compared(c.each(c.arg(0))))
	case builtins.SelectsOne:
		return c.extreme()
	case builtins.GivesItem:
		return c.each(c.arg(0))
	case builtins.GivesItemOrElse:
		return c.union(c.each(c.arg(0)), c.arg(1))
	case builtins.GivesAttribute:
		c.escape(c.arg(0))
		return c.union(c.fresh, c.arg(2))
	case builtins.StoresFirst:
		return c.stores(nil, c.arg(1))
	case builtins.StoresSecond:
		return c.stores(nil, c.arg(2))
	case builtins.StoresItems:
		return c.extends()
	case builtins.GivesValue:
		return c.union(c.looksUp(), c.arg(2))
	case builtins.StoresDefault:
		c.stores(c.arg(1), c.argOrNone(2))
		fallthrough
	case builtins.GivesValueOrNone:
		return c.union(c.looksUp(), c.argOrNone(2))
	}
	return c.unknown()
}

func (c *invocation) arg(index int) values {
	if index < len(c.args) {
		return c.args[index]
	}
	return nil
}

func (c *invocation) argOrNone(index int) values {
	if index < len(c.args) {
		return c.args[index]
	}
	return c.fresh
}

// unknownUnlessBuiltinClass allows for a metaclass's __instancecheck__.
func (c *invocation) unknownUnlessBuiltinClass() values {
	for _, class := range c.arg(1) {
		if !strings.HasPrefix(class.qualified, "builtins.") {
			return c.unknown()
		}
	}
	return c.fresh
}

// searches hands out what argument 0 holds, and the other arguments.
func (c *invocation) searches() values {
	c.expose(c.arg(0))
	for _, arg := range c.args[min(1, len(c.args)):] {
		c.escape(arg)
	}
	return c.fresh
}

// compared returns values that are handed to each other's methods.
func (c *invocation) compared(operands values) values {
	c.escape(operands)
	return operands
}

func (c *invocation) extreme() (result values) {
	if len(c.args) == 1 {
		return c.compared(c.each(c.args[0]))
	}
	for _, arg := range c.args {
		result = c.union(result, c.compared(arg))
	}
	return result
}

func (c *invocation) stores(keys, elements values) values {
	c.put(c.arg(0), keys, elements)
	return c.fresh
}

func (c *invocation) extends() values {
	for _, arg := range c.args[min(1, len(c.args)):] {
		c.stores(nil, c.each(arg))
	}
	return c.fresh
}

func (c *invocation) looksUp() values { return c.subscript(c.arg(0), c.arg(1), nil) }
