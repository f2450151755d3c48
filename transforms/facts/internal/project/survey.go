package project

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// survey is what one pass over a module's statements finds, and the graph does not hold.
type survey struct {
	// declarations has the first annotation of each variable.
	declarations map[*scope.Symbol]*python.Node
	// sources has the value of an attribute that is assigned, and the statement or item
	// that gives one to the target of a with or a type alias.
	sources map[*python.Node]source
	// annotations has those of attributes.
	annotations map[*python.Node]*python.Node
	// selfStores has, for each class, the attributes of self that its methods assign.
	selfStores  map[*scope.Scope][]*python.Node
	anyBindings map[*scope.Symbol]*term
}

type source struct {
	value *python.Node
	// by is the statement.
	by *python.Node
}

func (b *builder) surveyModule() {
	b.survey = survey{
		declarations: map[*scope.Symbol]*python.Node{}, sources: map[*python.Node]source{}, annotations: map[*python.Node]*python.Node{},
		selfStores: map[*scope.Scope][]*python.Node{}, anyBindings: map[*scope.Symbol]*term{},
	}
	b.graph.Module.Node.Walk(func(n *python.Node) bool {
		b.surveyStatement(n)
		return !n.IsExpr() && !n.Is(python.Assign, python.Expr, python.Return, python.Arguments)
	})
	for _, statement := range b.graph.StarImports {
		b.module.stars = append(b.module.stars, b.sourceOf(statement))
	}
	for _, target := range b.graph.StoredAttributes {
		d := b.graph.Reads.Of(target.Get(python.FValue))
		if target.Ctx() != python.Store || d == nil || !d.Plain().Node.Is(python.Arg) {
			continue
		}
		if owner, _ := receiverOf(d.Plain().Node); owner != nil {
			b.selfStores[owner] = append(b.selfStores[owner], target)
		}
	}
}

func (b *builder) surveyStatement(n *python.Node) {
	target, value := n.Get(python.FTarget), n.Get(python.FValue)
	switch n.Kind {
	case python.Assign:
		for _, target := range n.List(python.FTargets) {
			b.pair(target, source{value, n})
		}
	case python.AugAssign:
		b.pair(target, source{nil, n})
	case python.AnnAssign:
		b.pair(target, source{value, n})
		if symbol := scope.SymbolOf(target); symbol == nil {
			b.annotations[target] = n.Get(python.FAnnotation)
		} else if b.declarations[symbol.Origin] == nil {
			b.declarations[symbol.Origin] = n.Get(python.FAnnotation)
		}
	case python.With, python.AsyncWith:
		for _, item := range n.List(python.FItems) {
			if target := item.Get(python.FOptionalVars); target != nil {
				b.sources[target] = source{item.Get(python.FContextExpr), n}
			}
		}
	case python.TypeAlias:
		b.sources[n.Get(python.FName)] = source{value, n}
	}
}

// pair notes the value of each attribute within a target.
func (b *builder) pair(target *python.Node, from source) {
	if target.Kind == python.Attribute {
		b.sources[target] = from
	}
	targets, values := target.List(python.FElts), from.value.List(python.FElts)
	if len(targets) == len(values) && !from.value.Is(python.Set) && !slices.ContainsFunc(values, reach.IsStarred) {
		for i := range targets {
			b.pair(targets[i], source{values[i], from.by})
		}
	}
}

// stored returns the value that a target in [survey.sources] is given.
func (b *builder) stored(target *python.Node) *term {
	switch from := b.sources[target]; {
	case from.by == nil:
		return unknown
	case from.value == nil:
		// An update in place, or a bare annotation, brings no value of another class.
		return nothing
	case from.by.Kind == python.With:
		return b.apply(enter, b.expression(from.value), "__enter__")
	case from.by.Kind == python.AsyncWith:
		return b.apply(enter, b.expression(from.value), "__aenter__")
	case from.by.Kind == python.TypeAlias:
		return b.alias(from.value, scope.SymbolOf(target).Scope)
	default:
		return b.expression(from.value)
	}
}
