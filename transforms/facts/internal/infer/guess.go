package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
)

// typeVariable is a value of unseen origin. It flows like any other, and each use
// votes on what it is. The winner is then added at its origin.
type typeVariable struct {
	// home holds the type variable, and later the guess. Its origin reads from there.
	home  cell
	depth int
	// projections are the type variables that come out of this one, by how they do.
	projections map[string]*value
	// attributes lists the names that were looked up on it.
	attributes []string

	weight weight
	kind   Kind
	like   set // the guess itself, if it is no new container
	length int // of a tuple
	solved bool
}

// weight is how much a use says.
type weight uint8

const (
	possible  weight = 1 + iota // x + 1, len(x)
	plausible                   // x * 0.5, x[0]
	likely                      // x // 2, x == "a"
	certain                     // range(x), x.lower()
)

// guesser is the part of the inferrer that settles type variables.
type guesser struct {
	typeVariables []*value
	// mixed has the cells that hold unknown values beside known ones.
	mixed []*cell
	// owners lists, for each attribute name, the classes whose instances have it.
	owners   map[string][]*Class
	fitting  map[string][]*Class // the results of classesWith
	isMember map[string]bool
	byName   map[string][]*Class

	annotations map[*python.Node]set
	// home is the module of the annotation that is being read. homes has it for those outside the first module.
	home         *module
	homes        map[*python.Node]*module
	declarations map[declaration]*python.Node
	// promised is what annotations say of cells, for those that stay empty.
	promised     map[*cell]bool
	promiseOrder []promise
}

func (v *value) isUnsolved() bool { return v.typeVariable != nil && !v.typeVariable.solved }

func (in *inferrer) makeTypeVariable(v *value, depth int) {
	v.typeVariable = &typeVariable{depth: depth, home: cell{values: v.alone, transient: true}}
	in.typeVariables = append(in.typeVariables, v)
}

// unknownAt returns the unknown value that a node gives, with any guess at it.
func (in *inferrer) unknownAt(n *python.Node) set {
	v, isNew := in.intern(identity{kind: Unknown, node: n})
	if isNew {
		in.makeTypeVariable(v, 0)
		if d := in.graph.Writes.Of(n); n.Is(python.Arg) && d != nil && !in.state(d).values.kinds().has(Tuple) {
			v.typeVariable.home.into = []*cell{in.state(d)}
		}
	}
	return in.read(&v.typeVariable.home)
}

const (
	elementProjection  = "[]"
	maxProjectionDepth = 3
)

func itemProjection(index int) string { return strconv.Itoa(index) }

// projection returns the unknown value that comes out of another in some way.
func (in *inferrer) projection(v *value, how string) set {
	if c := in.projectionCell(v, how); c != nil {
		return in.read(c)
	}
	return in.opaque
}

func (in *inferrer) projectionCell(v *value, how string) *cell {
	m := v.typeVariable
	if m == nil || m.depth >= maxProjectionDepth {
		return nil
	}
	if m.projections[how] == nil {
		if m.solved {
			return nil
		}
		if m.projections == nil {
			m.projections = map[string]*value{}
		}
		m.projections[how] = in.newValue(Unknown, "")
		in.makeTypeVariable(m.projections[how], m.depth+1)
	}
	return &m.projections[how].typeVariable.home
}

// vote says that the type variables among some values may be of a kind. Beside known
// values they get no say: those are the better evidence.
func (in *inferrer) vote(values set, kind Kind, w weight) {
	in.cast(values, w, kind, nil, 0)
}

// voteLike says that the type variables among some values may be like some others.
func (in *inferrer) voteLike(values, others set, w weight) {
	if values.kinds().has(Unknown) && others.known() {
		in.cast(values, w, Unknown, others.only(^vague), 0)
	}
}

func (in *inferrer) voteTuple(values set, length int) { in.cast(values, likely, Tuple, nil, length) }

func (in *inferrer) cast(values set, w weight, kind Kind, like set, length int) {
	if all := values.kinds(); !all.has(Unknown) || all&^vague != 0 {
		return
	}
	for _, v := range values {
		if m := v.typeVariable; m != nil && !m.solved && w > m.weight {
			m.weight, m.kind, m.like, m.length = w, kind, like, length
		}
	}
}

func (in *inferrer) voteOnComparison(values, others set) {
	w := likely
	if with := others.kinds(); with.has(Float) {
		w = plausible
	} else if with&integers != 0 {
		w = possible
	}
	in.voteLike(values, others, w)
}

func (in *inferrer) voteOnSubscript(owners, indices set, sliced bool) {
	switch with := indices.kinds(); {
	case sliced || with&integers != 0:
		in.vote(owners, List, plausible)
	case with&(1<<Str|1<<Tuple|1<<Instance) != 0:
		in.vote(owners, Dict, likely)
	}
	if !slices.ContainsFunc(indices, (*value).isUnsolved) {
		return
	}
	for _, v := range owners {
		if v.kind >= Str && v.kind <= List || v.kind == Tuple {
			in.vote(indices, Int, certain)
		} else if v.kind == Dict {
			in.voteLike(indices, in.read(v.key), likely)
		}
	}
}

// attributeProjection returns an attribute of an unknown value, whose name is a vote.
func (in *inferrer) attributeProjection(v *value, name string, besideKnown bool) set {
	m := v.typeVariable
	if m == nil || m.solved || besideKnown {
		return in.opaque
	}
	if in.owners[name] != nil {
		if !slices.Contains(m.attributes, name) && len(m.attributes) < maxFields {
			m.attributes = append(m.attributes, name)
		}
		return in.opaque
	}
	for _, kind := range [...]Kind{Str, List, Dict, Set, Int, Bytes} {
		if builtins.Lookup(kindNames[kind]+"."+name).Returns != "" {
			w := certain
			if slices.Contains(sharedMethods, name) {
				w = plausible
			}
			in.vote(v.alone, kind, w)
			break
		}
	}
	return in.opaque
}

// sharedMethods are those that several types have.
var sharedMethods = []string{"index", "count", "pop", "copy", "clear", "remove", "update", "get", "format", "join", "replace", "split"}

func (in *inferrer) indexClasses(classes []*Class) {
	in.owners, in.isMember, in.byName = map[string][]*Class{}, map[string]bool{}, map[string][]*Class{}
	in.declarations, in.fitting = map[declaration]*python.Node{}, map[string][]*Class{}
	for _, class := range classes {
		in.byName[class.Scope.Name] = append(in.byName[class.Scope.Name], class)
		has := func(name string) {
			if owners := in.owners[name]; !isSpecial(name) && len(owners) <= maxNamed && !slices.Contains(owners, class) {
				in.owners[name] = append(owners, class)
			}
		}
		for _, name := range slices.Concat(class.Hot, class.Slots, class.Fields) {
			has(name)
		}
		for name := range class.members {
			has(name)
			in.isMember[name] = true
		}
		for _, ancestor := range slices.Backward(class.MRO) {
			for _, field := range ancestor.declared {
				in.declarations[declaration{class, ancestor.fieldName(field)}] = field.Get(python.FAnnotation)
			}
		}
	}
}

// guess settles type variables, the best attested first: each guess may lead to
// better evidence on the others.
func (in *inferrer) guess() {
	in.promiseAttributes()
	for _, threshold := range [...]weight{certain, likely, plausible, plausible, possible, possible, possible} {
		in.keepPromises()
		in.voteByCompany()
		for _, v := range in.typeVariables {
			if m := v.typeVariable; !m.solved {
				if threshold <= likely && m.weight < certain && m.attributes != nil {
					in.cast(v.alone, certain, Unknown, in.instancesWith(m.attributes), 0)
				}
				if m.weight >= threshold {
					in.settle(v)
				}
			}
		}
		in.solve()
		in.enterRemainingFunctions()
	}
}

// voteByCompany takes a type variable to be like the known values that it is stored with.
func (in *inferrer) voteByCompany() {
	for _, c := range in.mixed {
		for _, v := range c.values {
			if v.isUnsolved() {
				in.voteLike(v.alone, c.values, likely)
			}
		}
	}
	in.mixed = nil
}

// instancesWith returns the instances that have the most of some attributes.
func (in *inferrer) instancesWith(names []string) set {
	key := strings.Join(names, " ")
	if in.fitting[key] == nil {
		in.fitting[key] = in.classesWith(names)
	}
	return in.instances(in.fitting[key])
}

func (in *inferrer) classesWith(names []string) (best []*Class) {
	most := 0
	for _, owner := range in.owners[names[0]] {
		for _, class := range owner.family() {
			count := 0
			for _, name := range names {
				if class.Member(name) != nil || slices.ContainsFunc(class.MRO, func(c *Class) bool { return slices.Contains(in.owners[name], c) }) {
					count++
				}
			}
			if count > most {
				best, most = nil, count
			}
			if count == most && len(best) < maxNamed && !slices.Contains(best, class) {
				best = append(best, class)
			}
		}
	}
	return best
}

func (in *inferrer) settle(v *value) {
	m := v.typeVariable
	guess := m.like
	switch {
	case m.kind == Unknown:
	case m.kind <= Range:
		guess = in.scalars[m.kind]
	case m.kind == Tuple:
		tuple := in.sequence(Tuple, "", nil, v, m.length)
		for i, item := range tuple.items {
			in.follow(in.projectionCell(v, itemProjection(i)), item)
		}
		guess = tuple.alone
	default:
		container := in.container(m.kind, "", nil, v)
		in.follow(in.projectionCell(v, elementProjection), container.loose)
		guess = container.alone
	}
	m.solved = true
	in.add(&m.home, guess)
}

// follow makes all that is ever in one cell flow into another.
func (in *inferrer) follow(from, to *cell) {
	if from != nil {
		from.into = append(from.into, to)
		in.add(to, from.values)
	}
}
