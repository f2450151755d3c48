package match

import (
	"maps"
	"slices"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// vocabulary numbers the names of a language.
type vocabulary struct {
	schema *dom.Schema
	facts  dom.Facts
	// fieldNumbers numbers the names of the fields that hold nodes.
	fieldNumbers map[string]int
	// kindSets says, for each kind or abstract kind, which kinds it matches.
	kindSets map[string][]bool
	// scalarSlots gives the slot of a scalar in each kind, or -1.
	scalarSlots map[string][]int16
	// fields lists, for each kind, the fields that hold nodes.
	fields [][]field
	// spacing is usualSpacing, but for tests.
	spacing int32
}

type field struct {
	slot, number int
	list         bool
}

var positionNames = dom.PositionAttributes[:]

// Attributes are numbered in the order of a dump: scalars by slot, then these.
const (
	firstPosition = 1 << 12
	firstFact     = firstPosition + 4
)

const itemName = "item"

func newVocabulary(schema *dom.Schema, facts dom.Facts) *vocabulary {
	v := &vocabulary{schema, facts, map[string]int{}, map[string][]bool{}, map[string][]int16{}, make([][]field, len(schema.Kinds)), usualSpacing}
	v.addKind(itemName, int(dom.Item))
	for kind, info := range schema.Kinds {
		if dom.Kind(kind) == dom.Item {
			continue
		}
		for _, name := range append([]string{"*", info.Name}, info.Abstract...) {
			v.addKind(name, kind)
		}
		for slot, f := range info.Fields {
			v.addField(kind, slot, f)
		}
	}
	return v
}

func (v *vocabulary) addKind(name string, kind int) {
	if v.kindSets[name] == nil {
		v.kindSets[name] = make([]bool, len(v.schema.Kinds))
	}
	v.kindSets[name][kind] = true
}

func (v *vocabulary) addField(kind, slot int, f dom.Field) {
	if f.Shape == dom.Scalar {
		if v.scalarSlots[f.Name] == nil {
			v.scalarSlots[f.Name] = slices.Repeat([]int16{-1}, len(v.schema.Kinds))
		}
		v.scalarSlots[f.Name][kind] = int16(slot)
		return
	}
	if _, known := v.fieldNumbers[f.Name]; !known {
		v.fieldNumbers[f.Name] = len(v.fieldNumbers)
	}
	v.fields[kind] = append(v.fields[kind], field{slot, v.fieldNumbers[f.Name], f.Shape == dom.List})
}

// fieldsLeadingTo lists, for each kind, the fields in or beneath which a node of a wanted
// kind could stand. It leaves out only those that hold leaves, such as operators, but in
// Python those are a third of all nodes.
func (v *vocabulary) fieldsLeadingTo(wanted []bool) [][]field {
	barren := map[string]bool{}
	for name, kinds := range v.kindSets {
		barren[name] = true
		for kind, belongs := range kinds {
			barren[name] = barren[name] && !(belongs && (wanted[kind] || len(v.fields[kind]) > 0))
		}
	}
	fields := make([][]field, len(v.fields))
	for kind := range fields {
		for _, f := range v.fields[kind] {
			if described := &v.schema.Kinds[kind].Fields[f.slot]; !barren[described.Of] || wanted[dom.Item] && described.TakesItems() {
				fields[kind] = append(fields[kind], f)
			}
		}
	}
	return fields
}

// fieldAt returns the field in a slot that holds nodes.
func (v *vocabulary) fieldAt(kind dom.Kind, slot int) field {
	return v.fields[kind][slices.IndexFunc(v.fields[kind], func(f field) bool { return f.slot == slot })]
}

// nodeTest is the test of one step, with its name looked up.
type nodeTest struct {
	name string // equal for equal tests
	// everything is set for node(), anyElement for that and *.
	everything, anyElement, text bool
	kinds                        []bool
	field                        int // a field's number, or -1
	// leading gives the fields to search for those kinds.
	leading func() [][]field

	// On the attribute axis, a name stands for any of these.
	scalarSlots []int16
	attribute   int // the number of a position or fact, or 0
}

func (t *nodeTest) acceptsKind(kind dom.Kind) bool {
	return t.anyElement || t.kinds != nil && t.kinds[kind]
}

func (t *nodeTest) acceptsField(number int) bool { return t.anyElement || t.field == number }

func (v *vocabulary) nodeTest(step *xpath.Step) *nodeTest {
	t := &nodeTest{name: step.Name, field: -1}
	number, isField := v.fieldNumbers[step.Name]
	switch {
	case step.Prefix != "" && step.Axis == xpath.Attribute:
		xpath.Fail(step, "an attribute has no prefix; write @%s", step.Name)
	case step.Prefix != "" && step.Prefix != v.schema.Prefix:
		xpath.Fail(step, "unknown prefix %q: the kinds of %s have the prefix %q", step.Prefix, v.schema.Namespace, v.schema.Prefix)
	case step.Name == xpath.AnyNode:
		t.everything, t.anyElement, t.text = true, true, true
	case step.Name == xpath.Text:
		t.text = true
	case step.Name == "*" && step.Prefix == "":
		t.anyElement = true
	case step.Axis == xpath.Attribute:
		v.findAttribute(step, t)
	case isField && step.Prefix == "":
		t.field = number
	case v.kindSets[step.Name] != nil:
		t.name, t.kinds = v.schema.Prefix+":"+step.Name, v.kindSets[step.Name]
		t.leading = sync.OnceValue(func() [][]field { return v.fieldsLeadingTo(t.kinds) })
	default:
		v.failElement(step, isField)
	}
	return t
}

func (v *vocabulary) findAttribute(step *xpath.Step, t *nodeTest) {
	t.name, t.scalarSlots = "@"+step.Name, v.scalarSlots[step.Name]
	if i := slices.Index(positionNames, step.Name); i >= 0 {
		t.attribute = firstPosition + i
	} else if i := slices.Index(v.factNames(), step.Name); i >= 0 {
		t.attribute = firstFact + i
	}
	if t.scalarSlots != nil || t.attribute != 0 {
		return
	}
	if _, isField := v.fieldNumbers[step.Name]; isField {
		xpath.Fail(step, "%s is a field, not an attribute; leave out the @", step.Name)
	}
	xpath.Fail(step, "no kind has an attribute @%s%s", step.Name, xpath.Suggest(step.Name, prefixed("@", v.attributeNames())))
}

func (v *vocabulary) failElement(step *xpath.Step, isField bool) {
	kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(v.kindSets)), func(name string) bool { return name == "*" || name == itemName })
	kinds = prefixed(v.schema.Prefix+":", kinds)
	switch {
	case isField:
		xpath.Fail(step, "%s is a field, not a kind; leave out the %s:", step.Name, step.Prefix)
	case step.Prefix != "":
		xpath.Fail(step, "there is no kind %s:%s%s", step.Prefix, step.Name, xpath.Suggest(step.Name, kinds))
	case slices.Contains(v.attributeNames(), step.Name):
		xpath.Fail(step, "%s is an attribute; did you mean @%[1]s?", step.Name)
	}
	known := append(slices.Sorted(maps.Keys(v.fieldNumbers)), kinds...)
	xpath.Fail(step, "there is no field or kind %q%s", step.Name, xpath.Suggest(step.Name, known))
}

func (v *vocabulary) attributeNames() []string {
	return slices.Concat(slices.Sorted(maps.Keys(v.scalarSlots)), positionNames, v.factNames())
}

func (v *vocabulary) factNames() []string {
	names := make([]string, len(v.facts.Defs))
	for i, def := range v.facts.Defs {
		names[i] = def.Name
	}
	return names
}

func prefixed(prefix string, names []string) []string {
	for i := range names {
		names[i] = prefix + names[i]
	}
	return names
}
