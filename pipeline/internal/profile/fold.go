package profile

import (
	"bytes"
	"cmp"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/files"
)

// Fold adds up what the processes counted. The profile lists each function of each source,
// also those that never ran. ran has the names of the modules of which something did.
func (r *Recording) Fold() (profile File, ran []string, err error) {
	f := &folder{file: File{}, byPath: map[string]*recorded{}}
	for _, source := range r.sources {
		o, err := outlineOf(source.Source, source.Text, r.target.Minor)
		if err != nil {
			continue // It cannot have run, and a build says what is wrong with it.
		}
		m := &recorded{Source: source, outline: o, module: f.file.module(source.Name), indexes: map[*outlined]*index{}}
		for _, fn := range o.functions {
			m.module.functions[fn.key] = &function{shape: fn.shape(), counts: counts{}}
		}
		real, _ := files.RealPath(source.Source)
		f.modules, f.byPath[real] = append(f.modules, m), m
	}
	processes, err := os.ReadDir(filepath.Join(r.dir, "counters"))
	for _, process := range processes {
		data, err := os.ReadFile(filepath.Join(r.dir, "counters", process.Name()))
		if err != nil {
			return nil, nil, err
		}
		f.addProcess(readCounters(data))
	}
	for _, m := range f.modules {
		if m.hasRun {
			ran = append(ran, m.Name)
		}
	}
	return f.file, ran, err
}

type folder struct {
	file    File
	modules []*recorded
	byPath  map[string]*recorded // nil for a file that is none of the sources
	// aliases gives a module's name in the profile for the __name__ that it had in this process, such as __main__.
	aliases map[string]string
}

// recorded is a source with its entries.
type recorded struct {
	Source
	*outline
	module  *module
	indexes map[*outlined]*index
	byLine  map[int][]*outlined
	hasRun  bool
}

// codeLabel is the label that probes.plan gives a code object.
type codeLabel struct {
	isFunction      bool
	runsAs, name    string
	firstLine       int
	somewhereInside place
	file            string
}

func parseCodeLabel(fields []string) (label codeLabel) {
	if len(fields) < 7 {
		return label
	}
	numbers := integers(fields[3:6])
	return codeLabel{fields[0] == "function", fields[1], fields[2], numbers[0], place{numbers[1], numbers[2]}, strings.Join(fields[6:], "\t")}
}

func integers(fields []string) []int {
	numbers := make([]int, len(fields))
	for i, field := range fields {
		numbers[i], _ = strconv.Atoi(field)
	}
	return numbers
}

func (f *folder) addProcess(codes []*counter) {
	f.aliases = map[string]string{}
	for _, code := range codes {
		label := parseCodeLabel(code.fields)
		if m := f.moduleIn(label.file); m != nil && label.runsAs != m.Name && f.file[label.runsAs] == nil {
			f.aliases[label.runsAs] = m.Name
		}
	}
	for _, code := range codes {
		label := parseCodeLabel(code.fields)
		if m := f.moduleIn(label.file); m != nil {
			m.hasRun = true
			f.addCode(m, label, code)
		}
	}
}

// moduleIn returns the source that a file is, or is a copy of.
func (f *folder) moduleIn(file string) *recorded {
	if _, known := f.byPath[file]; !known {
		text, err := os.ReadFile(file)
		f.byPath[file] = nil
		for _, m := range f.modules {
			if err == nil && strings.HasSuffix(file, string(filepath.Separator)+m.importPath()) && bytes.Equal(text, m.Text) {
				f.byPath[file] = m
			}
		}
	}
	return f.byPath[file]
}

var comprehensionNames = []string{"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}

// functionOf returns the function that a code object is, or for a comprehension that it lies in.
// It returns nil for the code of classes and annotations.
func (m *recorded) functionOf(label codeLabel) (found *outlined) {
	holds := func(fn *outlined) bool {
		return !label.somewhereInside.isBefore(m.placeOf(fn.start)) && label.somewhereInside.isBefore(m.placeOf(fn.end))
	}
	if m.byLine == nil {
		m.byLine = map[int][]*outlined{}
		for _, fn := range m.functions[1:] {
			for line := fn.firstLine; line <= m.placeOf(fn.end).line; line++ {
				m.byLine[line] = append(m.byLine[line], fn)
			}
		}
	}
	isComprehension := slices.Contains(comprehensionNames, label.name)
	if isComprehension || label.name == "<module>" {
		found = m.functions[0]
	}
	// Inner functions come later.
	for _, fn := range m.byLine[label.firstLine] {
		isNamed := fn.name == label.name && fn.firstLine == label.firstLine
		if label.isFunction && (isComprehension && holds(fn) || isNamed && (found == nil || holds(fn))) {
			found = fn
		}
	}
	return found
}

func (f *folder) addCode(m *recorded, label codeLabel, code *counter) {
	fn := m.functionOf(label)
	if fn == nil {
		return
	}
	entries, nodes, isWhole := m.module.functions[fn.key], m.indexOf(fn), fn.name == label.name
	if isWhole {
		entries.calls = sum(entries.calls, code.count)
	}
	runs := map[string]int64{}
	for _, c := range code.children {
		if c.fields[0] == "line" {
			runs[c.fields[1]] = c.count
			if number, found := nodes.byLine[integers(c.fields)[1]]; found && c.count > 0 {
				entries.counts.add(observation{kind: "runs", subject: strconv.Itoa(number)}, c.count)
			}
		}
	}
	for _, probe := range code.children {
		o := observation{kind: probe.fields[0]}
		switch o.kind {
		case "arguments", "result":
			if !isWhole {
				continue
			}
		case "variable", "attribute":
			if o.subject = probe.fields[2]; strings.HasPrefix(o.subject, ".") {
				continue // a comprehension's iterator
			}
		case "site":
			span := integers(probe.fields[1:])
			if o.subject = nodes.siteAt(place{span[0], span[1]}, place{span[2], span[3]}); o.subject == "" {
				continue
			}
		default:
			continue
		}
		total := int64(0)
		for _, seen := range probe.children {
			total += seen.count
		}
		for _, seen := range probe.children {
			if count := seen.count; count > 0 {
				if o.kind != "arguments" {
					count = max(1, int64(math.Round(float64(count)/float64(total)*float64(cmp.Or(runs[probe.fields[1]], code.count)))))
				}
				f.addTypes(entries, o, seen.fields, count)
			}
		}
	}
}

func (f *folder) addTypes(to *function, o observation, types []string, count int64) {
	if o.typ = renameModules(strings.Join(types, signatureSeparator), f.aliases); strings.ContainsFunc(o.typ, isUnprintable) {
		return
	}
	if o.kind != "attribute" {
		to.counts.add(o, count)
		return
	}
	owner, value, _ := strings.Cut(o.typ, signatureSeparator)
	if name, class, _ := strings.Cut(owner, ":"); f.file[name] != nil && value != "" {
		f.file[name].attributes.add(observation{o.kind, class + "." + o.subject, value}, count)
	}
}

func isUnprintable(r rune) bool { return !strconv.IsPrint(r) }

var modulePrefix = regexp.MustCompile(`[^\s\[\]|,;:]+:`)

// renameModules changes the names of modules in the spelling of a type.
func renameModules(typ string, names map[string]string) string {
	if len(names) == 0 || !strings.Contains(typ, ":") {
		return typ
	}
	return modulePrefix.ReplaceAllStringFunc(typ, func(prefix string) string {
		name := strings.TrimSuffix(prefix, ":")
		return cmp.Or(names[name], name) + ":"
	})
}

// index finds the numbers of a function's nodes.
type index struct {
	// byLine has the first node that starts on each line.
	byLine map[int]int
	// sites are by where they end, which no two of them share.
	sites map[place]indexedSite
}

type indexedSite struct {
	number int
	start  place
}

func (m *recorded) indexOf(fn *outlined) *index {
	if m.indexes[fn] == nil {
		x := &index{map[int]int{}, map[place]indexedSite{}}
		for number, n := range slices.Backward(fn.nodes) {
			start := m.placeOf(n.Start)
			x.byLine[start.line] = number
			if n.Is(python.Name, python.Attribute, python.Subscript, python.Call) {
				x.sites[m.placeOf(n.End)] = indexedSite{number, start}
			}
		}
		m.indexes[fn] = x
	}
	return m.indexes[fn]
}

// siteAt returns the number of the expression with a span, or "". In a chain of method
// calls over several lines, CPython starts the span of each at the method's name.
func (x *index) siteAt(start, end place) string {
	if site, found := x.sites[end]; found && (site.start == start || site.start.line < start.line) {
		return strconv.Itoa(site.number)
	}
	return ""
}
