package infer

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
)

// value stands for all the objects of one origin: a scalar type, a function, the
// instances of a class, or the containers made at one place in the source.
type value struct {
	kind Kind
	id   int32
	mark int32
	name string
	// alone is the set of just this value.
	alone set
	*contents
	function *function
	class    *classState
	// self is what a method is bound to, or the instance behind super().
	self *value
	// typeVariable is set on an Unknown whose uses may give its type away.
	typeVariable *typeVariable
}

// contents is what a container or iterator holds.
type contents struct {
	// elem has everything. What was stored at a constant index or key is also in
	// items or fields, and the remainder in loose.
	elem, loose *cell
	key         *cell // of a mapping
	items       []*cell
	fields      map[string]*cell
	fixed       bool
	// labels names the items of a named tuple.
	labels []string
}

// set is a few values in no order. It is never changed in place.
type set []*value

// A set keeps at most this many values of one kind, which bounds how often a
// cell can change. Hints need not be complete, so the others are dropped.
const (
	maxUnknowns   = 4
	maxContainers = 8
	maxNamed      = 48
)

func room(kind Kind) int {
	switch kind {
	case Unknown:
		return maxUnknowns
	case Instance, Function, Method, ClassType:
		return maxNamed
	}
	return maxContainers
}

// kinds is a set of kinds.
type kinds uint32

const (
	integers kinds = 1<<Int | 1<<Bool
	numbers        = integers | 1<<Float
	// vague are the kinds that say nothing of what else may turn up.
	vague kinds = 1<<Unknown | 1<<None
)

func (k kinds) has(kind Kind) bool { return k&(1<<kind) != 0 }

func (s set) kinds() (all kinds) {
	for _, v := range s {
		all |= 1 << v.kind
	}
	return all
}

func (s set) known() bool { return s.kinds()&^vague != 0 }

func (s set) filter(keep func(*value) bool) set {
	if !slices.ContainsFunc(s, func(v *value) bool { return !keep(v) }) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), func(v *value) bool { return !keep(v) })
}

func (s set) only(wanted kinds) set {
	return s.filter(func(v *value) bool { return wanted.has(v.kind) })
}

// union returns a itself if b adds nothing.
func (in *inferrer) union(a, b set) set {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || &a[0] == &b[0] && len(a) >= len(b) {
		return a
	}
	in.mark++
	in.work += len(a) + len(b)
	var counts [Union]int
	for _, v := range a {
		v.mark = in.mark
		counts[v.kind]++
	}
	a = slices.Clip(a)
	for _, v := range b {
		if v.mark != in.mark && counts[v.kind] < room(v.kind) {
			counts[v.kind]++
			a = append(a, v)
		}
	}
	return a
}

// cell is a place that values flow into: a state of a variable, an attribute, a
// container's contents or a function's result. It only grows.
type cell struct {
	values  set
	readers []*unit
	into    []*cell
	// transient marks a state of a local, where values of unrelated origin meet
	// too often for one to say anything of another.
	transient bool
	mixed     bool
	// observed is what a profile saw here, or nil.
	observed *observation
}

// read returns a cell's values, and has the current unit run again when they change.
func (in *inferrer) read(c *cell) set {
	if n := len(c.readers); in.current != nil && !in.recording && (n == 0 || c.readers[n-1] != in.current) {
		c.readers = append(c.readers, in.current)
	}
	return c.values
}

func (in *inferrer) add(c *cell, values set) {
	if in.recording || !in.grow(c, values) {
		return
	}
	for changed := append(in.changed[:0], c); len(changed) > 0; in.changed = changed {
		from := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, to := range from.into {
			if in.grow(to, from.values) {
				changed = append(changed, to)
			}
		}
	}
}

func (in *inferrer) grow(c *cell, values set) bool {
	before := len(c.values)
	if c.values = in.union(c.values, in.admit(c, values)); len(c.values) == before {
		return false
	}
	for _, reader := range c.readers {
		in.schedule(reader)
	}
	c.readers = c.readers[:0]
	if !c.transient && !c.mixed && c.values.kinds().has(Unknown) && c.values.known() {
		c.mixed = true
		in.mixed = append(in.mixed, c)
	}
	return true
}

func (in *inferrer) newValue(kind Kind, name string) *value {
	in.values++
	v := &value{kind: kind, id: in.values, name: name}
	v.alone = set{v}
	return v
}

// identity is what tells apart the values that are made on demand.
type identity struct {
	kind    Kind
	name    string
	node    *python.Node
	part    any
	self    *value
	variant *function
}

func (in *inferrer) intern(id identity) (v *value, isNew bool) {
	if v = in.interned[id]; v != nil {
		return v, false
	}
	v = in.newValue(id.kind, id.name)
	v.self = id.self
	in.interned[id] = v
	return v, true
}

func (in *inferrer) named(kind Kind, name string) *value {
	v, _ := in.intern(identity{kind: kind, name: name})
	return v
}

// container returns the container or iterator that a node makes. The part tells
// apart several of one kind.
func (in *inferrer) container(kind Kind, name string, n *python.Node, part any) *value {
	v, isNew := in.intern(identity{kind: kind, name: name, node: n, part: part, variant: in.variantAround(n)})
	if isNew {
		v.contents = &contents{elem: &cell{}}
		v.loose = v.elem
		if v.family() == "dict" {
			v.key = &cell{}
		}
	}
	return v
}

// maxItems is the length up to which a tuple or list is followed by index.
const maxItems = 12

// sequence returns a container that follows its first items one by one.
func (in *inferrer) sequence(kind Kind, name string, n *python.Node, part any, length int) *value {
	v := in.container(kind, name, n, [2]any{part, length})
	if v.items == nil {
		v.items, v.fixed, v.loose = make([]*cell, length), true, v.part()
		for i := range v.items {
			v.items[i] = v.part()
		}
	}
	return v
}

// part returns a cell for some of the contents, which then need not be alike.
func (c *contents) part() *cell {
	c.elem.transient = true
	return &cell{into: []*cell{c.elem}}
}

func (in *inferrer) tuple(n *python.Node, part any, items ...set) *value {
	v := in.sequence(Tuple, "", n, part, len(items))
	for i, item := range items {
		in.add(v.items[i], item)
	}
	return v
}

// filled returns a new container that holds some values.
func (in *inferrer) filled(kind Kind, name string, n *python.Node, values set) set {
	v := in.container(kind, name, n, nil)
	in.add(v.loose, values)
	return v.alone
}

// maxFields is the number of constant keys up to which a dict is followed by key.
const maxFields = 32

// slot returns the cell for one constant index or key of a container, or nil.
func (v *value) slot(index *python.Node) *cell {
	if v.key == nil {
		at, ok := reach.SmallInteger(index)
		if at < 0 && v.fixed && v.kind != List {
			at += len(v.items)
		}
		if ok && 0 <= at && at < len(v.items) {
			return v.items[at]
		}
	} else if key, ok := stringConstant(index); ok {
		return v.field(key)
	}
	return nil
}

func (v *value) field(key string) *cell {
	if v.fields[key] == nil && v.fields != nil && len(v.fields) < maxFields {
		v.fields[key] = v.part()
	}
	return v.fields[key]
}

// record returns a dict that follows its constant keys one by one.
func (in *inferrer) record(n *python.Node) *value {
	v := in.container(Dict, "", n, "record")
	if v.fields == nil {
		v.fields, v.loose = map[string]*cell{}, v.part()
	}
	return v
}

// fetch returns what a container holds in a slot, or anywhere if that is nil.
func (in *inferrer) fetch(v *value, slot *cell) set {
	if slot == nil {
		return in.read(v.elem)
	}
	return in.union(in.read(slot), in.read(v.loose))
}

func (in *inferrer) put(v *value, slot *cell, values set) {
	if slot == nil {
		slot = v.loose
	}
	in.add(slot, values)
}

var kindNames = [...]string{
	Unknown: "?", None: "None", Bool: "bool", Int: "int", Float: "float", Str: "str", Bytes: "bytes",
	Range: "range", List: "list", Set: "set", Dict: "dict", Tuple: "tuple", Generator: "generator", Union: "",
}

// typeName is the name under which the table of builtins lists a value's methods.
func (v *value) typeName() string {
	if v.kind == Other {
		return v.name
	}
	return kindNames[v.kind]
}

// family names the builtin type whose methods a value shares.
func (v *value) family() string {
	switch v.typeName() {
	case "collections.defaultdict", "collections.Counter", "collections.OrderedDict":
		return "dict"
	case "collections.deque", "array.array":
		return "list"
	case "frozenset":
		return "set"
	case "bytearray":
		return "bytes"
	case "bool":
		return "int"
	}
	return v.typeName()
}
