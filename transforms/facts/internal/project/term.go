package project

// term says how a value comes about. Terms refer to no syntax, so that a summary does
// not keep its tree alive. They may form cycles, and never change once a module is done.
type term struct {
	op       operation
	name     string
	of       *term
	operands []*term
	// entity is the value of a constant.
	entity *entity
	// module is the one that the term is written in, where that matters.
	module *summary
}

type operation uint8

const (
	constant   operation = iota // entity
	either                      // any of operands
	orElse                      // of, with operands[0] in the place of what is unknown
	imported                    // the module called name
	importFrom                  // name, from the module of
	starImport                  // name, if the star import of the module of binds it; else operands
	member                      // the attribute name of of
	variable                    // of, as held by a variable whose origin is name; "" for a local
	call                        // what calling of gives
	await                       // what awaiting of gives
	enter                       // what "with of" gives; name is __enter__ or __aenter__
	instances                   // of, read as a type
	generic                     // the type of[operands], whose operands are read as types
	subscript                   // the expression of[...]
	linearize                   // the MRO of the class in entity
)

// entity is something that an expression may be. It is compared by value.
type entity struct {
	kind kind
	// origin is the absolute name of the definition through which it was reached, or "".
	origin string
	// name is that of a module or of something outside the project.
	name  string
	class *class
	// function is what a function is, or the one that gave a coroutine or a manager.
	function *function
	// alias is the type that a type alias stands for.
	alias *term
}

type kind uint8

const (
	unknownKind kind = iota
	noneKind
	moduleKind    // name: a module of the project
	outsideKind   // name: anything imported from elsewhere, or a builtin
	classKind     // class
	functionKind  // function; class or name is that of the receiver, if it is bound
	instanceKind  // of class, or else of the class outside called name
	superKind     // super() in a method of class
	coroutineKind // what an async function gave; otherwise as functionKind
	managerKind   // what a function under @contextmanager gave; likewise
	aliasKind     // alias
)

// isDefinition reports an entity that keeps its origin whichever variable holds it.
func (e entity) isDefinition() bool {
	return e.kind == moduleKind || e.kind == outsideKind || e.kind == classKind || e.kind == functionKind
}

func outside(name string) entity { return entity{kind: outsideKind, origin: name, name: name} }

func constantTerm(e entity) *term { return &term{op: constant, entity: &e} }

var (
	unknown = constantTerm(entity{})
	none    = constantTerm(entity{kind: noneKind})
	// nothing is the value of a variable that is not bound.
	nothing = &term{op: either}
)

// summary is what other modules can see of one.
type summary struct {
	name    string
	globals map[string]*term
	// stars has the modules that it imports * from, in order.
	stars []string
	// exports has the names in __all__, and hasAll says that there are no others.
	exports map[string]bool
	hasAll  bool
}

type class struct {
	origin string
	bases  []*term
	// members has what the body binds, and declared the annotations in the body and on attributes of self.
	members, declared map[string]*term
	// assigned has all that its methods assign to attributes of self.
	assigned map[string]*term
	mro      *term
}

type function struct {
	result *term
	// returnsReceiver says that the result is an instance of the class that the method was called on.
	returnsReceiver                bool
	isAsync, isProperty, isManager bool
}
