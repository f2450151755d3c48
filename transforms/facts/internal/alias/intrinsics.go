package alias

import "strings"

// intrinsics holds the summaries of builtins and their methods, for calls with
// positional arguments. A method's receiver is argument 0. Whatever is not
// listed lets all its arguments escape.
var intrinsics map[string]func(*invocation) values

func init() {
	intrinsics = map[string]func(*invocation) values{}
	for _, row := range []struct {
		names   string
		summary func(*invocation) values
	}{
		{"len id bool repr ascii print callable hash any all range list.reverse list.clear set.clear dict.clear", (*invocation).looks},
		{"isinstance", (*invocation).unknownUnlessBuiltinClass},
		{"list.index list.count list.remove list.sort tuple.index tuple.count set.remove set.discard", (*invocation).searches},
		{"list list.copy", func(c *invocation) values { return c.filled(list, c.site, c.each(c.arg(0))) }},
		{"tuple", func(c *invocation) values {
			// The tuple of a tuple is that tuple itself.
			return c.union(c.filled(tuple, c.site, c.each(c.arg(0))), c.arg(0).only(tuple))
		}},
		{"sorted", func(c *invocation) values { return c.filled(list, c.site, c.compared(c.each(c.arg(0)))) }},
		{"set set.copy", func(c *invocation) values { return c.filled(set, c.site, c.compared(c.each(c.arg(0)))) }},
		{"min max", (*invocation).extreme},
		{"next", func(c *invocation) values { return c.union(c.each(c.arg(0)), c.arg(1)) }},
		{"getattr", func(c *invocation) values { c.escape(c.arg(0)); return c.union(c.fresh, c.arg(2)) }},
		{"list.append set.add", func(c *invocation) values { return c.stores(nil, c.arg(1)) }},
		{"list.insert", func(c *invocation) values { return c.stores(nil, c.arg(2)) }},
		{"list.extend set.update", (*invocation).extends},
		{"list.pop set.pop", func(c *invocation) values { return c.each(c.arg(0)) }},
		{"dict.get", func(c *invocation) values { return c.union(c.looksUp(), c.argOrNone(2)) }},
		{"dict.pop", func(c *invocation) values { return c.union(c.looksUp(), c.arg(2)) }},
		{"dict.setdefault", func(c *invocation) values {
			c.stores(c.arg(1), c.argOrNone(2))
			return c.union(c.looksUp(), c.argOrNone(2))
		}},
		{"dict.keys dict.values dict.items dict.popitem dict.copy enumerate reversed", (*invocation).searches},
	} {
		for name := range strings.FieldsSeq(row.names) {
			intrinsics["builtins."+name] = row.summary
		}
	}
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

// looks hands its arguments to no other code, and adds nothing to them.
func (c *invocation) looks() values { return c.fresh }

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
