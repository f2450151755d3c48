package scope

import (
	"cmp"
	"slices"
)

// link ties each symbol to its variable, and then describes each scope's code.
func (b *builder) link() {
	for _, s := range b.scopes {
		if s.Parent != nil && !s.Unevaluated {
			s.Parent.Children = append(s.Parent.Children, s)
		}
		for _, symbol := range s.Symbols {
			b.resolve(symbol)
		}
	}
	if b.checksOnly {
		return
	}
	for _, s := range b.scopes {
		s.QualName = b.qualName(s)
		s.listVariables()
	}
}

func (b *builder) resolve(symbol *Symbol) {
	s := symbol.Scope
	switch {
	case symbol.uses&declaredGlobal != 0:
		if symbol.uses&declaredNonlocal != 0 {
			b.failAt(linking, symbol.declaredAt, "name '%s' is nonlocal and global", symbol.Name)
		}
		b.makeGlobal(symbol, GlobalExplicit)
	case symbol.uses&declaredNonlocal != 0:
		b.resolveNonlocal(symbol)
	case symbol.uses&bound != 0:
		symbol.Binding = Local
	case s.SeesClass && s.classUse(symbol.Name)&declaredGlobal != 0:
		b.makeGlobal(symbol, GlobalExplicit)
	case s.SeesClass && s.classUse(symbol.Name)&bound != 0 && s.classUse(symbol.Name)&declaredNonlocal == 0:
		b.makeGlobal(symbol, GlobalImplicit)
	default:
		if origin := b.enclosing(symbol); origin != nil {
			makeFree(symbol, origin)
		} else {
			b.makeGlobal(symbol, GlobalImplicit)
		}
	}
}

func (b *builder) resolveNonlocal(symbol *Symbol) {
	origin := b.enclosing(symbol)
	switch {
	case symbol.Scope.Kind == Module:
		b.failAt(linking, symbol.declaredAt, "nonlocal declaration not allowed at module level")
	case origin == nil:
		b.failAt(linking, symbol.declaredAt, "no binding for nonlocal '%s' found", symbol.Name)
	case origin.uses&typeParameter != 0:
		b.failAt(linking, symbol.declaredAt, "nonlocal binding not allowed for type parameter '%s'", symbol.Name)
	default:
		makeFree(symbol, origin)
	}
}

// classUse returns how the class that s sees uses a name.
func (s *Scope) classUse(name string) use {
	for s.Kind != Class {
		s = s.Parent
	}
	if symbol := s.Lookup(name); symbol != nil && name != "__classdict__" {
		return symbol.uses
	}
	return 0
}

// enclosing finds the variable of an outer function that a symbol would close over.
func (b *builder) enclosing(symbol *Symbol) *Symbol {
	for s := symbol.Scope.Parent; s != nil && s.Kind != Module; s = s.Parent {
		if s.Kind == Class {
			if cell := b.classCell(s, symbol); cell != nil {
				return cell
			}
			continue
		}
		switch outer := s.Lookup(symbol.Name); {
		case outer == nil || outer.uses&declaredNonlocal != 0:
		case outer.uses&declaredGlobal != 0:
			return nil
		case outer.uses&bound != 0:
			return outer
		}
	}
	return nil
}

// classCell returns the implicit cell of a class that a symbol names, or nil.
func (b *builder) classCell(class *Scope, symbol *Symbol) *Symbol {
	var cell **Symbol
	switch {
	case symbol.Scope.Unevaluated:
		return nil
	case symbol.Name == "__class__":
		cell = &class.ClassCell
	case symbol.Name == "__classdict__" && b.minor >= 12:
		cell = &class.ClassDict
	default:
		return nil
	}
	if *cell == nil {
		*cell = b.newSymbol(class, symbol.Name)
		(*cell).Stores, (*cell).Binding = 1, Cell
	}
	return *cell
}

func (b *builder) makeGlobal(symbol *Symbol, binding Binding) {
	module := b.scopes[0]
	symbol.Binding = binding
	if symbol.Scope == module {
		return
	}
	if module.Lookup(symbol.Name) == nil {
		b.symbolIn(module, symbol.Name).Binding = GlobalImplicit
	}
	symbol.standFor(module.Lookup(symbol.Name))
}

func makeFree(symbol, origin *Symbol) {
	symbol.Binding = Free
	symbol.standFor(origin)
	if symbol.Scope.Unevaluated {
		return
	}
	for s := symbol.Scope; s != origin.Scope; s = s.Parent {
		origin.Captured = origin.Captured || s.Kind != Comprehension
		if !s.Inlined {
			origin.Binding = Cell
			s.closeOver(origin)
		}
	}
}

func (s *Symbol) standFor(origin *Symbol) {
	s.Origin = origin
	origin.Stores += s.Stores
	origin.Loads += s.Loads
	origin.Deleted = origin.Deleted || s.Deleted
	if (s.Stores > 0 || s.Deleted) && s.Scope.Host() != origin.Scope.Host() {
		origin.Shared = true
	}
}

func (s *Scope) closeOver(origin *Symbol) {
	if s.closed == nil {
		s.closed = map[*Symbol]bool{}
	}
	if !s.closed[origin] {
		s.closed[origin] = true
		s.Closure = append(s.Closure, origin)
	}
}

func (b *builder) qualName(s *Scope) string {
	if s.Parent == nil {
		return s.Name
	}
	if s.Kind == Annotations && Of(s.Node) != s.Parent {
		return b.qualName(Of(s.Node)) + "." + s.Name
	}
	parent := s.Parent.frame()
	// Before 3.14 the value of an alias counts as a function, and no other such scope does.
	isAlias := func(s *Scope) bool { return s.isAliasValue && b.minor < 14 }
	if parent.isAnnotationScope() && !isAlias(parent) {
		parent = parent.Parent.frame()
	}
	if parent.Kind == Module {
		return s.Name
	}
	if s.Kind == Function || s.Kind == Class {
		if symbol := parent.Lookup(parent.Mangle(s.Name)); symbol != nil && symbol.Binding == GlobalExplicit {
			return s.Name
		}
	}
	if parent.Kind == Function || parent.Kind == Lambda || isAlias(parent) {
		return parent.QualName + ".<locals>." + s.Name
	}
	return parent.QualName + "." + s.Name
}

func (s *Scope) isAnnotationScope() bool {
	return s.Kind == TypeParams || s.Kind == Annotations || s.Kind == Lazy
}

// listVariables fills VarNames, CellVars and FreeVars.
func (s *Scope) listVariables() {
	slices.SortFunc(s.Closure, func(a, b *Symbol) int { return cmp.Compare(a.Name, b.Name) })
	for _, origin := range s.Closure {
		s.FreeVars = append(s.FreeVars, origin.Name)
	}
	s.eachOwnVariable(func(symbol *Symbol) {
		if symbol.Binding == Cell {
			s.CellVars = append(s.CellVars, symbol.Name)
		}
	})
	for _, cell := range [...]*Symbol{s.ClassCell, s.ClassDict} {
		if cell != nil {
			s.CellVars = append(s.CellVars, cell.Name)
		}
	}
	slices.Sort(s.CellVars)
	s.CellVars = slices.Compact(s.CellVars)

	listed := make(map[string]bool, len(s.emitted))
	list := func(symbol *Symbol) {
		if !listed[symbol.Name] {
			listed[symbol.Name] = true
			s.VarNames = append(s.VarNames, symbol.Name)
		}
	}
	for _, e := range s.emitted {
		if e.inlined != nil {
			e.inlined.eachOwnVariable(list)
		} else if origin := e.symbol.Origin; origin.Scope == s && s.IsFunction() && (origin.Param || origin.Binding == Local) {
			list(origin)
		}
	}
	s.emitted, s.closed = nil, nil
}

// eachOwnVariable visits the variables of s and of the comprehensions inlined in it.
func (s *Scope) eachOwnVariable(visit func(*Symbol)) {
	for _, symbol := range s.Symbols {
		if symbol.Binding == Local || symbol.Binding == Cell {
			visit(symbol)
		}
	}
	for _, child := range s.Children {
		if child.Inlined {
			child.eachOwnVariable(visit)
		}
	}
}
