package transforms

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pleach/pleach/transforms/internal/pattern"
)

// declaration is what is known of one capture before any match.
type declaration struct {
	owner *ruleCase
	// key is that which declares it: pattern, signature, let, fresh, compute or each.
	key string
	// path is an XPath to a capture of the pattern or the signature, if it has a fixed place.
	path string
	// used is set if a template names it, and placed if one puts its nodes in the tree.
	used, placed bool
}

// lookUp finds a capture of the case, or of a case whose items it is tried on.
func (c *ruleCase) lookUp(name string) *declaration {
	if d := c.declared[name]; d != nil || c.list == nil {
		return d
	}
	return c.list.owner.lookUp(name)
}

func (c *ruleCase) declareCaptures() (err error) {
	c.declared = map[string]*declaration{}
	if c.pattern != nil {
		paths := c.pattern.CapturePaths()
		pattern.EachHole(c.pattern.Shapes, func(h pattern.Hole) {
			if !h.Anonymous() {
				c.declared[h.Name] = &declaration{owner: c, key: "pattern", path: paths[h.Name]}
			}
		})
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(c.Vars)), slices.Sorted(maps.Keys(c.Maps))) {
		if name == "" {
			return c.errorAt("vars", 0, "a variable needs a name")
		} else if c.declared[name] != nil {
			return c.errorAt("vars", 0, "$%s is defined twice", name)
		}
	}
	declare := func(key string, names []string, paths map[string]string) {
		for _, name := range names {
			if _, isVar := c.Vars[name]; c.declared[name] != nil || isVar || c.Maps[name] != nil {
				err = c.errorAt(key, 0, "$%s is defined twice", name)
			} else if name == "" || pattern.IdentifierLength(name) < len(name) {
				err = c.errorAt(key, 0, "%q is not a name; write it without the $", name)
			}
			c.declared[name] = &declaration{owner: c, key: key, path: paths[name]}
		}
	}
	if c.signature != nil {
		paths := c.signature.Paths()
		declare("signature", slices.Sorted(maps.Keys(paths)), paths)
	}
	declare("let", slices.Sorted(maps.Keys(c.Let)), nil)
	declare("fresh", c.Fresh, nil)
	declare("compute", slices.Sorted(maps.Keys(c.Compute)), nil)
	if c.list != nil && c.list.Nest != "" {
		declare("each", []string{innerCapture}, nil)
	}
	for _, function := range c.Compute {
		if c.host.Computations[function] == nil {
			err = c.errorAt("compute", 0, "the language %s has no function %q", c.host.Name, function)
		} else if c.isRun() {
			err = c.errorAt("compute", 0, "a run of statements has no one node to compute from")
		}
	}
	return err
}

// use notes that a capture's value is needed, and reports whether there is one.
func (c *ruleCase) use(name string) bool {
	d := c.lookUp(name)
	if d != nil && d.key == "let" && !slices.Contains(d.owner.lets, name) {
		d.owner.lets = append(d.owner.lets, name)
	}
	return d != nil
}

// useTemplate checks the captures of a template. It is given some of its own, besides.
func (c *ruleCase) useTemplate(key, text string, shapes []*pattern.Shape, own ...string) (err error) {
	pattern.EachHole(shapes, func(h pattern.Hole) {
		if slices.Contains(own, h.Name) {
			return
		}
		if !c.use(h.Name) {
			err = cmp.Or(err, c.errorAt(key, 0, "%s is not bound by the pattern or by `let`", h))
			return
		}
		d := c.lookUp(h.Name)
		_, places := pattern.PlaceOf(shapes, h.Name)
		d.used, d.placed = true, d.placed || places
	})
	// Names are put into strings too.
	pattern.Interpolate(text, func(name string) (string, bool) { return "", c.use(name) })
	return err
}

func (c *ruleCase) checkUses() (err error) {
	text := c.Build
	if c.Replace != nil {
		text = *c.Replace
	}
	if err := c.useTemplate(c.templateKey(), text, c.template); err != nil {
		return err
	}
	pattern.Interpolate(c.Message, func(name string) (string, bool) {
		// Prose may speak of $5 or $home, but $NAME is surely a capture.
		looksLikeCapture, bound := name != "" && name[0] >= 'A' && name == strings.ToUpper(name), c.use(name)
		if looksLikeCapture && !bound {
			err = cmp.Or(err, c.errorAt("message", 0, "$%s is not bound by the pattern or by `let`; write \\$ for a plain dollar", name))
		}
		return "", bound
	})
	for _, l := range c.lists {
		err = cmp.Or(err, l.checkUse())
	}
	return err
}

// makeXPaths gives the engine the conditions, with the places of the captures that they read.
func (c *ruleCase) makeXPaths() error {
	for _, name := range slices.Sorted(maps.Keys(c.Let)) {
		c.xpaths.Let[name] = c.Let[name]
		if err := c.expose("let "+name, c.Let[name]); err != nil {
			return err
		}
	}
	return cmp.Or(c.expose("match", c.Match), c.expose("where", c.Where))
}

// expose makes a variable of each capture that an XPath reads.
func (c *ruleCase) expose(key, xpath string) error {
	for name := range pattern.Variables(xpath) {
		switch d := c.lookUp(name); {
		case d == nil || d.key == "let":
		case d.path != "":
			d.owner.xpaths.Let[name] = d.path
		case d.key == "pattern":
			return c.errorAt(key, 0, "$%s has no fixed place in the pattern, so XPath cannot read it; write a path from the matched node, or use like()", name)
		default:
			return c.errorAt(key, 0, "$%s is made only once the rule has matched, so XPath cannot read it", name)
		}
	}
	return nil
}
