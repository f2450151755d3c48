package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
)

const (
	heading = "pleach profile "
	version = "1"
	// signatureSeparator stands between the types of a call's arguments.
	signatureSeparator = "; "
)

// File is a profile. It is keyed by the dotted names of modules.
type File map[string]*module

type module struct {
	attributes counts
	functions  map[string]*function
}

type function struct {
	shape  string
	calls  int64
	counts counts
}

// counts says how often each thing was seen.
type counts map[observation]int64

// observation is a line of a profile, less its count.
type observation struct {
	// kind is a key of observationKinds. subject says which variable, site or attribute is meant.
	kind, subject string
	typ           string
}

var observationKinds = map[string]struct{ hasSubject, hasType bool }{
	"attribute": {true, true},
	"arguments": {false, true},
	"result":    {false, true},
	"variable":  {true, true},
	"site":      {true, true},
	"runs":      {true, false},
}

func (f File) module(name string) *module {
	if f[name] == nil {
		f[name] = &module{attributes: counts{}, functions: map[string]*function{}}
	}
	return f[name]
}

// sum does not overflow, whatever a file says.
func sum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

func (c counts) add(o observation, count int64) { c[o] = sum(c[o], count) }

// Add counts the runs of a later profile too. Where a function has changed, only the later one's entries stay.
func (f File) Add(later File) {
	for name, added := range later {
		m := f.module(name)
		for o, count := range added.attributes {
			m.attributes.add(o, count)
		}
		maps.DeleteFunc(m.functions, func(name string, old *function) bool {
			return added.functions[name] == nil || added.functions[name].shape != old.shape
		})
		for name, fn := range added.functions {
			if m.functions[name] == nil {
				m.functions[name] = &function{shape: fn.shape, counts: counts{}}
			}
			old := m.functions[name]
			old.calls = sum(old.calls, fn.calls)
			for o, count := range fn.counts {
				old.counts.add(o, count)
			}
		}
	}
}

// sorted puts the lines of one subject together, the commonest first.
func (c counts) sorted() []observation {
	return slices.SortedFunc(maps.Keys(c), func(a, b observation) int {
		isNumber := 0
		if a.kind == "site" || a.kind == "runs" {
			isNumber = 1
		}
		return cmp.Or(strings.Compare(a.kind, b.kind), isNumber*(len(a.subject)-len(b.subject)),
			strings.Compare(a.subject, b.subject), cmp.Compare(c[b], c[a]), strings.Compare(a.typ, b.typ))
	})
}

// Text returns the profile as it is stored. Equal profiles have equal text.
func (f File) Text() []byte {
	var text bytes.Buffer
	write := func(indent string, c counts) {
		for _, o := range c.sorted() {
			fields := []string{o.kind, o.subject, strconv.FormatInt(c[o], 10), o.typ}
			fmt.Fprintln(&text, indent+strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "" }), " "))
		}
	}
	fmt.Fprintln(&text, heading+version)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		m := f[name]
		fmt.Fprintf(&text, "\nmodule %s\n", name)
		write("", m.attributes)
		for _, name := range slices.Sorted(maps.Keys(m.functions)) {
			fn := m.functions[name]
			fmt.Fprintln(&text, "function", name, fn.shape, fn.calls)
			write("  ", fn.counts)
		}
	}
	return text.Bytes()
}

// Parse reads a profile. Its error is a [*dom.Error].
func Parse(name string, data []byte) (File, error) {
	p := parser{file: File{}}
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n").Replace(string(data))) {
		number++
		if fault := p.line(strings.Fields(line)); fault != "" {
			return nil, &dom.Error{File: name, Line: number, Col: 1, Message: fault}
		}
	}
	if !p.started {
		return nil, &dom.Error{File: name, Line: 1, Col: 1, Message: notProfile}
	}
	return p.file, nil
}

// LooksLikeOne reports whether a text starts as a profile of any version does.
func LooksLikeOne(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF \r\n"), []byte(heading))
}

const notProfile = `this is not a profile: it does not start with "` + heading + version + `"`

type parser struct {
	file     File
	started  bool
	module   *module
	function *function
}

// line reads the words of one line, and returns what is wrong with them.
func (p *parser) line(words []string) (fault string) {
	switch {
	case len(words) == 0 || words[0][0] == '#':
	case !p.started:
		found, isProfile := strings.CutPrefix(strings.Join(words, " "), heading)
		if p.started = true; !isProfile {
			return notProfile
		} else if found != version {
			return fmt.Sprintf("this profile has version %.20q, and this pleach reads version %s; record it again", found, version)
		}
	case words[0] == "module" && len(words) == 2:
		p.module, p.function = p.file.module(words[1]), nil
	case words[0] == "function" && len(words) == 4 && p.module != nil:
		p.function = &function{shape: words[2], counts: counts{}}
		p.module.functions[words[1]] = p.function
		p.function.calls, fault = parseCount(words[3])
	default:
		return p.observation(words)
	}
	return fault
}

func (p *parser) observation(words []string) (fault string) {
	o := observation{kind: words[0]}
	kind, known := observationKinds[o.kind]
	rest := words[1:]
	if kind.hasSubject && len(rest) > 0 {
		o.subject, rest = rest[0], rest[1:]
	}
	if !known || len(rest) == 0 || kind.hasType != (len(rest) > 1) || p.module == nil || p.function == nil && o.kind != "attribute" {
		return fmt.Sprintf("cannot read this line, which starts with %.40q; record the profile again", words[0])
	}
	o.typ = strings.Join(rest[1:], " ")
	count, fault := parseCount(rest[0])
	if o.kind == "attribute" {
		p.module.attributes.add(o, count)
	} else {
		p.function.counts.add(o, count)
	}
	return fault
}

func parseCount(word string) (count int64, fault string) {
	number, err := strconv.ParseUint(word, 10, 63)
	if err != nil {
		return 0, fmt.Sprintf("%.40q is not a count", word)
	}
	return int64(number), ""
}
