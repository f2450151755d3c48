package scope

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
)

// Parameters returns the parameters of a def or lambda in the order of
// co_varnames: positional, keyword-only, *args, **kwargs.
func Parameters(function *python.Node) []*python.Node {
	args := function.Get(python.FArgs)
	all := slices.Concat(args.List(python.FPosonlyargs), args.List(python.FArgs), args.List(python.FKwonlyargs))
	for _, f := range [...]python.Field{python.FVararg, python.FKwarg} {
		if arg := args.Get(f); arg != nil {
			all = append(all, arg)
		}
	}
	return all
}

func (b *builder) function(n *python.Node) {
	name := n.Str(python.FName)
	b.expressions(n.List(python.FDecoratorList))
	b.defaults(n)
	outer := b.context
	b.openTypeParams(n, name)
	b.signatureAnnotations(n)
	b.openFunction(Function, name, n)
	b.scope.Coroutine = n.Kind == python.AsyncFunctionDef
	b.statements(n.List(python.FBody))
	if b.scope.Coroutine && b.scope.Generator && b.valueReturned != nil {
		b.fail(generating, b.valueReturned, "'return' with value in async generator")
	}
	b.context = outer
	b.define(n, name, assigned)
}

func (b *builder) lambda(n *python.Node) {
	b.defaults(n)
	outer := b.openFunction(Lambda, "<lambda>", n)
	b.expression(n.Get(python.FBody))
	b.context = outer
}

func (b *builder) defaults(function *python.Node) {
	b.expressions(function.Get(python.FArgs).List(python.FDefaults))
	b.expressions(function.Get(python.FArgs).List(python.FKwDefaults))
}

func (b *builder) openFunction(kind Kind, name string, n *python.Node) (outer context) {
	outer = b.open(kind, name, n)
	Attach(n, b.scope)
	parameters := Parameters(n)
	if b.ignoresNames && surelyDistinct(parameters) {
		return outer
	}
	for _, arg := range parameters {
		symbol := b.store(arg, arg.Str(python.FArg), parameter)
		if symbol.Param {
			noun := "argument"
			if b.minor >= 15 {
				noun = "parameter"
			}
			b.fail(collecting, arg, "duplicate %s '%s' in function definition", noun, arg.Str(python.FArg))
		}
		symbol.Param = true
	}
	return outer
}

func (b *builder) class(n *python.Node) {
	name := n.Str(python.FName)
	b.expressions(n.List(python.FDecoratorList))
	outer := b.context
	generic := b.openTypeParams(n, name)
	if generic {
		b.hidden(".type_params", assigned|read)
	}
	b.arguments(n.List(python.FBases), n.List(python.FKeywords))
	b.open(Class, name, n)
	Attach(n, b.scope)
	b.setPrivate(name, nil)
	if generic {
		b.hidden("__type_params__", assigned)
		b.hidden(".type_params", read)
	}
	b.statements(n.List(python.FBody))
	slices.Sort(b.scope.StaticAttributes)
	b.scope.StaticAttributes = slices.Compact(b.scope.StaticAttributes)
	b.context = outer
	b.define(n, name, assigned)
}

func (b *builder) typeAlias(n *python.Node) {
	name := n.Get(python.FName).Str(python.FID)
	outer := b.context
	b.openTypeParams(n, name)
	b.lazy(n.Get(python.FValue), name, "a type alias")
	LazyOf(n.Get(python.FValue)).isAliasValue = true
	b.context = outer
	b.expression(n.Get(python.FName))
}

// openAnnotationScope enters a scope that, unlike a function, sees the names of
// a class that it stands in.
func (b *builder) openAnnotationScope(kind Kind, name string, n *python.Node, within string) (outer context) {
	outer = b.open(kind, name, n)
	b.within = within
	if outer.scope.Kind == Class || outer.scope.SeesClass {
		b.scope.SeesClass = true
		b.hidden("__classdict__", read)
	}
	return outer
}

// openTypeParams enters the scope of a definition's type parameters, if it has any.
func (b *builder) openTypeParams(n *python.Node, name string) bool {
	params := n.List(python.FTypeParams)
	if len(params) == 0 {
		return false
	}
	b.openAnnotationScope(TypeParams, "<generic parameters of "+name+">", n, "the definition of a generic")
	n.SetNote(typeParamsNote, b.scope)
	if n.Kind == python.ClassDef {
		b.setPrivate(name, map[string]bool{})
	}
	seenDefault := false
	for _, param := range params {
		name := param.Str(python.FName)
		if n.Kind == python.ClassDef {
			b.scope.onlyMangled[name] = true
		}
		if b.symbol(name).uses&typeParameter != 0 {
			b.fail(collecting, param, "duplicate type parameter '%s'", name)
		}
		b.store(param, name, assigned|typeParameter)
		if bound := param.Get(python.FBound); bound.Is(python.Tuple) && b.minor >= 13 {
			b.lazy(bound, name, "a TypeVar constraint")
		} else if bound != nil {
			b.lazy(bound, name, "a TypeVar bound")
		}
		if value := param.Get(python.FDefaultValue); value != nil {
			seenDefault = true
			b.lazy(value, name, "a "+param.KindName()+" default")
		} else if seenDefault {
			b.fail(generating, param, "non-default type parameter '%s' follows default type parameter", name)
		}
	}
	return true
}

func (b *builder) lazy(value *python.Node, name, within string) {
	outer := b.openAnnotationScope(Lazy, name, value, within)
	if b.minor >= 14 {
		b.hidden(".format", parameter)
	}
	value.SetNote(lazyNote, b.scope)
	b.starrable(value)
	b.context = outer
}

// defersAnnotations reports whether annotations have a scope of their own.
func (b *builder) defersAnnotations() bool { return b.minor >= 14 || b.futureAnnotations }

func (b *builder) openAnnotations(owner *python.Node, evaluated bool) (outer context) {
	outer = b.openAnnotationScope(Annotations, "__annotate__", owner, "an annotation")
	b.hidden(".format", parameter)
	if evaluated {
		owner.SetNote(annotationsNote, b.scope)
	} else {
		b.scope.Unevaluated, b.silent = true, true
	}
	return outer
}

func (b *builder) signatureAnnotations(function *python.Node) {
	args := function.Get(python.FArgs)
	var annotations []*python.Node
	for _, arg := range slices.Concat(args.List(python.FArgs), args.List(python.FPosonlyargs),
		[]*python.Node{args.Get(python.FVararg)}, args.List(python.FKwonlyargs), []*python.Node{args.Get(python.FKwarg)}) {
		if annotation := arg.Get(python.FAnnotation); annotation != nil {
			annotations = append(annotations, annotation)
		}
	}
	if returns := function.Get(python.FReturns); returns != nil {
		annotations = append(annotations, returns)
	}
	outer := b.context
	if len(annotations) > 0 && b.defersAnnotations() {
		b.openAnnotations(function, !b.futureAnnotations)
	}
	b.inAnnotation = true
	for _, annotation := range annotations {
		b.starrable(annotation)
	}
	b.context = outer
}

func (b *builder) variableAnnotation(annotation *python.Node) {
	outer := b.context
	evaluated := !b.scope.IsFunction() && !b.futureAnnotations
	switch {
	case !b.defersAnnotations():
		b.silent = b.silent || !evaluated
	case outer.annotations == nil:
		b.openAnnotations(b.scope.Node, evaluated)
		outer.annotations = b.scope
	default:
		b.context = context{scope: outer.annotations, within: "an annotation", silent: !evaluated}
	}
	b.inAnnotation = true
	b.expression(annotation)
	b.context = outer
}
