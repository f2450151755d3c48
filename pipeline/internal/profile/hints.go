package profile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
)

// Hints returns what the profile says of some sources as they are now, for Python 3.minor: the
// attributes of their classes, and the entries of their functions that have not changed. names
// gives the name that a module is compiled under, where that differs from the profile's.
func (f File) Hints(sources []Source, minor int, names map[string]string) hints.Profile {
	modules := maps.Clone(f)
	for name, renamed := range names {
		modules[renamed] = f[name]
	}
	result, seldomBelow := hints.Profile{}, f.seldomBelow()
	for _, source := range sources {
		m := modules[source.Name]
		if m == nil {
			continue
		}
		// What is wrong with a source is for the compiler to report.
		o, err := outlineOf(source.Source, source.Text, minor)
		if err != nil {
			continue
		}
		functions := map[string]*hints.FunctionProfile{}
		for _, fn := range o.functions {
			if entries := m.functions[fn.key]; entries != nil && entries.shape == fn.shape() {
				functions[fn.key] = o.functionHints(fn, entries, names)
				functions[fn.key].Seldom = entries.runs() < seldomBelow
			}
		}
		result[source.Name] = &hints.ModuleProfile{Functions: functions, Attributes: attributeHints(m.attributes, names)}
	}
	return result
}

func attributeHints(attributes counts, names map[string]string) map[string]map[string][]hints.Seen {
	classes := map[string]map[string][]hints.Seen{}
	for _, o := range attributes.sorted() {
		if dot := strings.LastIndexByte(o.subject, '.'); dot > 0 {
			class, name := o.subject[:dot], o.subject[dot+1:]
			if classes[class] == nil {
				classes[class] = map[string][]hints.Seen{}
			}
			classes[class][name] = append(classes[class][name], hints.Seen{Type: renameModules(o.typ, names), Count: attributes[o]})
		}
	}
	return classes
}

func (o *outline) functionHints(fn *outlined, entries *function, names map[string]string) *hints.FunctionProfile {
	result := &hints.FunctionProfile{
		Calls: entries.calls, Variables: map[string][]hints.Seen{}, Sites: map[hints.Site][]hints.Seen{}, Lines: map[int32]int64{},
	}
	for _, entry := range entries.counts.sorted() {
		seen := hints.Seen{Type: renameModules(entry.typ, names), Count: entries.counts[entry]}
		switch entry.kind {
		case "arguments":
			result.Signatures = append(result.Signatures, hints.Signature{Types: strings.Split(seen.Type, signatureSeparator), Count: seen.Count})
		case "result":
			result.Results = append(result.Results, seen)
		case "variable":
			result.Variables[entry.subject] = append(result.Variables[entry.subject], seen)
		case "site", "runs":
			number, err := strconv.Atoi(entry.subject)
			if err != nil || number < 0 || number >= len(fn.nodes) {
				continue
			}
			start, end := o.placeOf(fn.nodes[number].Start), o.placeOf(fn.nodes[number].End)
			site := hints.Site{Line: int32(start.line - fn.firstLine), EndLine: int32(end.line - fn.firstLine), Col: int32(start.column), EndCol: int32(end.column)}
			if entry.kind == "site" {
				result.Sites[site] = append(result.Sites[site], seen)
			} else {
				result.Lines[site.Line] = max(result.Lines[site.Line], seen.Count)
			}
		}
	}
	o.markUnreached(fn, result.Lines)
	return result
}

// markUnreached gives a count of 0 to the lines of each statement of which no line ran. It leaves
// alone a line that merely has no count, as in the middle of a statement.
func (o *outline) markUnreached(fn *outlined, lines map[int32]int64) {
	ran, done := slices.Sorted(maps.Keys(lines)), int32(-1)
	for _, n := range fn.nodes {
		first, last := int32(o.placeOf(n.Start).line-fn.firstLine), int32(o.placeOf(n.End).line-fn.firstLine)
		if next, _ := slices.BinarySearch(ran, first); n.IsStmt() && last > done && (next == len(ran) || ran[next] > last) {
			for done = first - 1; done < last; {
				done++
				lines[done] = 0
			}
		}
	}
}
