package hints

import "slices"

// Class is what is likely of a class of the build, as its source has it.
type Class struct {
	Module, QualName string
	// MRO starts with the class itself, and holds only classes of the build.
	MRO []*Class
	// Foreign says that some class in the MRO has a metaclass, or a base from
	// elsewhere other than object.
	Foreign bool
	// OnBuiltin says that such a base is a builtin type, like str or Exception.
	OnBuiltin bool
	// Hot lists what __init__ assigns to self, in order of first assignment.
	// Like every name here, each is mangled.
	Hot []string
	// Fields lists those of a dataclass or a named tuple, in order.
	Fields                      []string
	Dataclass, NamedTuple, Enum bool
	// Options has the keywords that its decorators are given, such as frozen.
	Options []string
	// Members has what its own body binds.
	Members map[string]*Member
	// Attributes has the types that its instances hold.
	Attributes map[string]*Type
}

// MemberKind says how a class's body binds a name.
type MemberKind uint8

// The kinds of member.
const (
	// Data is assigned something other than the result of a call.
	Data MemberKind = iota
	// Computed is assigned the result of a call, which may be a descriptor.
	Computed
	PlainMethod
	StaticMethod
	ClassMethod
	Property
	// OtherCode is a class, or a def with other decorators.
	OtherCode
)

// Member is one name in a class's body.
type Member struct {
	Kind MemberKind
	// Function is the def of a method or of a property's getter, and Type that of an assigned value.
	Function *Function
	Type     *Type
}

// Member returns what the class, or else the first base that has it, binds to a name, or nil.
func (c *Class) Member(name string) *Member {
	for _, class := range c.MRO {
		if member := class.Members[name]; member != nil {
			return member
		}
	}
	return nil
}

// Defines reports whether the class has a member of any of some names.
func (c *Class) Defines(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c.Member(name) != nil })
}

// Def returns the function of a member if that is of a kind, and otherwise nil.
func (c *Class) Def(name string, kind MemberKind) *Function {
	if member := c.Member(name); member != nil && member.Kind == kind {
		return member.Function
	}
	return nil
}

// Attribute returns the likely type of what instances hold under a name.
func (c *Class) Attribute(name string) *Type {
	if t := c.Attributes[name]; t != nil {
		return t
	}
	return Nothing
}

// HasSlots reports whether its instances are likely to keep their attributes in slots.
func (c *Class) HasSlots() bool { return c.Defines("__slots__") || slices.Contains(c.Options, "slots") }
