package lower

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// intrinsicRow is an intrinsic that is one primitive.
type intrinsicRow struct {
	prim *ir.Prim
	// operands has a letter for each: o is an object and ? one that may be left out,
	// and i and b are constants that become an Int and a Bool.
	operands string
}

var intrinsics = map[string]intrinsicRow{
	"debug":             {ir.Debug, ""},
	"setup_annotations": {ir.SetupAnnotations, ""},

	"list_append": {ir.ListAppend, "oo"},
	"list_extend": {ir.ListExtend, "oo"},
	"build_set":   {ir.BuildSet, ""},
	"set_add":     {ir.SetAdd, "oo"},
	"set_update":  {ir.SetUpdate, "oo"},
	"dict_add":    {ir.DictAdd, "ooo"},
	"dict_update": {ir.DictUpdate, "oo"},

	"raise_assertion": {ir.RaiseAssertion, "?"},
	"reraise":         {ir.Reraise, "o"},
	"resume":          {ir.Resume, "o"},
	"split_group":     {ir.SplitGroup, "oo"},
	"merge_groups":    {ir.MergeGroups, "oo"},
	"enter_with":      {ir.EnterWith, "ob"},
	"exit_with":       {ir.ExitWith, "ooo"},

	"is_sequence":   {ir.IsSequence, "o"},
	"is_mapping":    {ir.IsMapping, "o"},
	"has_length":    {ir.HasLength, "oib"},
	"item_from_end": {ir.ItemFromEnd, "oi"},
	"match_keys":    {ir.MatchKeys, "oo"},
	"mapping_rest":  {ir.MappingRest, "oo"},
	"match_class":   {ir.MatchClass, "ooio"},
	"tuple_item":    {ir.TupleItem, "oi"},
}

// intrinsicName returns the name of the intrinsic that a node calls, or "".
func intrinsicName(n *python.Node) string {
	if callee := n.Get(python.FFunc); callee.Is(python.Intrinsic) {
		return callee.Str(python.FName)
	}
	return ""
}

func (f *frame) intrinsic(n *python.Node) ir.Value {
	name, args := intrinsicName(n), n.List(python.FArgs)
	switch name {
	case "null":
		return f.fn.Null()
	case "builtin":
		return f.fn.Builtin(args[0].Str(python.FValue))
	case "fused":
		return f.fused(args[0])
	case "caught":
		return f.caught
	case "await_enter":
		return f.await(n, f.expression(args[0]), ir.AwaitEnter)
	case "await_exit":
		return f.await(n, f.expression(args[0]), ir.AwaitExit)
	case "unbind":
		f.unbind(f.symbolOf(args[0]))
		return f.none()
	}
	row := f.rowOf(n)
	switch value := f.applyIntrinsic(n, row); row.prim.Result {
	case ir.Void:
		return f.none()
	case ir.Bool:
		return f.box(n, value)
	default:
		return value
	}
}

func (f *frame) rowOf(n *python.Node) intrinsicRow {
	row, known := intrinsics[intrinsicName(n)]
	if !known {
		f.refuse(n, "the intrinsic %s cannot stand here", intrinsicName(n))
	}
	return row
}

func (f *frame) applyIntrinsic(n *python.Node, row intrinsicRow) ir.Value {
	operands := f.intrinsicOperands(n, row)
	if row.prim.Fails == ir.Always {
		f.raise(f.at(n), row.prim, operands...)
		return ir.NoValue
	}
	return f.value(n, row.prim, operands...)
}

// intrinsicResults applies an intrinsic that has several results.
func (f *frame) intrinsicResults(n *python.Node, count int) []ir.Value {
	row := f.rowOf(n)
	operands := f.intrinsicOperands(n, row)
	return f.results(make([]*python.Node, count), f.at(n), row.prim, operands...)
}

func (f *frame) intrinsicOperands(n *python.Node, row intrinsicRow) []ir.Value {
	args := n.List(python.FArgs)
	operands := make([]ir.Value, len(row.operands))
	for i, letter := range row.operands {
		switch {
		case letter == '?' && i >= len(args):
			operands[i] = f.fn.Null()
		case letter == 'i':
			operands[i] = f.fn.Int(args[i].Int(python.FValue))
		case letter == 'b':
			operands[i] = f.fn.Bool(args[i].Value() == true)
		default:
			operands[i] = f.expression(args[i])
		}
	}
	return operands
}
