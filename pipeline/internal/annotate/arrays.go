package annotate

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// isNumPys reports whether a value is likely to be one of NumPy's arrays or scalars.
func isNumPys(hint *hints.Type) bool {
	return slices.ContainsFunc(hint.Alternatives(), func(t *hints.Type) bool {
		_, ok := dtype.Parse(t.Name)
		return ok && t.Kind == hints.Other
	})
}

// causeInNumPy explains a generic operation on NumPy's arrays or scalars, or returns nil for any other.
func (m *module) causeInNumPy(e *expression) *Cause {
	if e.Is(python.AugAssign) && e.Get(python.FTarget).Is(python.Subscript) {
		e = m.part(e, python.FTarget)
	}
	switch {
	case e.Is(python.Subscript) && m.hintOf(m.part(e, python.FValue)).IsArray():
		return m.causeOfSubscript(e)
	case e.Is(python.Call):
		return m.causeOfNumPyCall(e)
	case !e.Is(python.BinOp, python.UnaryOp, python.Compare, python.AugAssign):
		return nil
	}
	operands := m.operandsOf(e)
	switch {
	case slices.ContainsFunc(operands, func(operand *expression) bool { return m.hintOf(operand).IsArray() }):
		return &Cause{say("%s works on whole arrays, which costs a new array each time.", m.quote(e)), say("If they have only a few elements, a loop over those makes none.")}
	case slices.ContainsFunc(operands, func(operand *expression) bool { return m.doubtAbout(operand) != nil && !isNumPys(m.hintOf(operand)) }):
		return nil
	case slices.ContainsFunc(operands, func(operand *expression) bool { return isNumPys(m.hintOf(operand)) }):
		return &Cause{say("NumPy's own code does %s, since no machine instruction gives just its result for these types.", m.quote(e)),
			say("Convert the operands to one type first, as with %s or %s.", "float(…)", "int(…)")}
	}
	return nil
}

func (m *module) causeOfSubscript(e *expression) *Cause {
	array, key := m.part(e, python.FValue), m.part(e, python.FSlice)
	indices := []*expression{key}
	if key.Is(python.Tuple) {
		indices = m.operandsOf(key)
	}
	for _, index := range indices {
		switch hint := m.hintOf(index); {
		case index.Is(python.Slice):
			return &Cause{say("%s has a slice, so NumPy makes a view or copies a range.", m.quote(e)), say("In an inner loop, index the elements of %s themselves.", m.quote(array))}
		case hint.IsArray() || hint.Sole().Kind == hints.List:
			return &Cause{say("The index %s is an array or a list, so NumPy selects the elements.", m.quote(index)), nil}
		case hint.Kind == hints.Unknown:
			return nil
		}
	}
	dimensions := map[int]bool{}
	for _, alternative := range m.hintOf(array).Present() {
		shaped, _ := dtype.Parse(alternative.Name)
		dimensions[shaped.Dimensions] = true
	}
	switch {
	case len(dimensions) > 1:
		return &Cause{say("%s may be any of %s, so its elements cannot be found in one way.", m.quote(array), m.hintOf(array).String()),
			say("Use a function for each number of dimensions, or record a profile with %s.", "pleach profile")}
	case e.Ctx() == python.Store && e.parent.Is(python.Assign) && m.hintOf(m.part(e.parent, python.FValue)).Kind == hints.Unknown:
		return m.doubtAbout(m.part(e.parent, python.FValue))
	}
	return &Cause{say("%s is left to NumPy: only an int for each dimension of %s names one element.", m.quote(e), m.quote(array)), nil}
}

func (m *module) causeOfNumPyCall(call *expression) *Cause {
	callee := m.part(call, python.FFunc)
	receiver := m.part(callee, python.FValue)
	isMethod := callee.Is(python.Attribute) && (isNumPys(m.hintOf(receiver)) || m.hintOf(receiver).Kind == hints.Module && m.hintOf(receiver).Name == "numpy")
	if !isMethod && !strings.HasPrefix(m.hintOf(callee).Name, "numpy.") {
		return nil
	}
	return &Cause{say("%s is NumPy's own code, and takes as long as it does in Python.", m.quote(callee)),
		say("In an inner loop, such a call also keeps the loop from running as a kernel. Make it before the loop if you can.")}
}
