package selection

import (
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// names is what a module's own code suggests about where its names live. Inline
// code can afford to look in one place only, and a wrong guess costs just time.
type names struct {
	slots   map[*ir.Constant]bool // listed in some __slots__
	members map[*ir.Constant]bool // bound in a class body
	stored  map[*ir.Constant]bool // assigned as an attribute
	globals map[*ir.Constant]bool // bound in the module
}

func surveyNames(module *ir.Module) names {
	n := names{map[*ir.Constant]bool{}, map[*ir.Constant]bool{}, map[*ir.Constant]bool{}, map[*ir.Constant]bool{}}
	for _, f := range module.Funcs {
		for _, b := range f.Blocks {
			for i := range b.Ops {
				n.note(f, b, i)
			}
		}
	}
	return n
}

func (n names) note(f *ir.Func, b *ir.Block, i int) {
	switch op := &b.Ops[i]; {
	case op.Prim == ir.SetAttr:
		n.stored[f.Values[op.Args[1]].Constant] = true
	case op.Prim == ir.StoreGlobal, op.Prim == ir.StoreName && f.Kind == ir.ModuleBody:
		n.globals[f.Values[op.Args[0]].Constant] = true
	case op.Prim == ir.StoreName:
		name := f.Values[op.Args[0]].Constant
		n.members[name] = n.members[name] || opAt(b, i-1).Prim == ir.MakeFunction || opAt(b, i-1).Prim == ir.Call
		if name.Text != "__slots__" {
			return
		}
		if listed := f.Values[op.Args[1]].Constant; listed != nil {
			n.noteSlots(listed)
		} else {
			for _, v := range opAt(b, i-1).Args {
				n.noteSlots(f.Values[v].Constant)
			}
		}
	}
}

func (n names) noteSlots(listed *ir.Constant) {
	if listed != nil {
		n.slots[listed] = true
		for _, name := range listed.Items {
			n.slots[name] = true
		}
	}
}

func (s *selector) builtinName(b *ir.Block, i int) bool {
	load := &b.Ops[i]
	name := s.f.Values[load.Args[0]].Constant
	if s.names.globals[name] || !builtins.IsBuiltin(name.Text) {
		return false
	}
	load.Prim = loadBuiltin
	return true
}

// attributePlace looks for a slot first, or leaves out the inline attempt for what is unlikely to be an instance's own.
func (s *selector) attributePlace(b *ir.Block, i int) bool {
	load := &b.Ops[i]
	name := s.f.Values[load.Args[1]].Constant
	switch {
	case s.names.slots[name]:
		load.Prim = getSlot
	case s.names.stored[name]:
		return false
	case s.names.members[name], strings.HasPrefix(name.Text, "__"), s.madeBy(load.Args[0], ir.LoadGlobal) != nil:
		load.Prim = getOtherAttr
	default:
		return false
	}
	return true
}
