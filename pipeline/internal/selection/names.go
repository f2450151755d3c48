package selection

import (
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// names is what a module's own code suggests about where its names live. Inline
// code can afford to look in one place only, and a wrong guess costs just time.
type names struct {
	*ir.Module
	stored  map[*ir.Constant]bool // assigned as an attribute
	globals map[*ir.Constant]bool // bound in the module
}

func surveyNames(module *ir.Module) names {
	n := names{module, map[*ir.Constant]bool{}, map[*ir.Constant]bool{}}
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
	case op.Prim == ir.StoreGlobal:
		n.globals[f.Values[op.Args[0]].Constant] = true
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
	case s.names.Slots[name.Text]:
		load.Prim = getSlot
	case s.names.stored[name]:
		return false
	case s.names.Methods[name.Text], strings.HasPrefix(name.Text, "__"), s.madeBy(load.Args[0], ir.LoadGlobal) != nil:
		load.Prim = getOtherAttr
	default:
		return false
	}
	return true
}
