package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// value is a value in the notebook's JSON.
type value struct {
	raw   json.RawMessage
	start int
}

// members yields the keys and values of an object, or the values of an array. The
// value must be valid JSON.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		decoder := json.NewDecoder(bytes.NewReader(v.raw))
		open, _ := decoder.Token()
		for decoder.More() {
			var key string
			if open == json.Delim('{') {
				token, _ := decoder.Token()
				key, _ = token.(string)
			}
			var raw json.RawMessage
			if decoder.Decode(&raw) != nil || !yield(key, value{raw, v.start + int(decoder.InputOffset()) - len(raw)}) {
				return
			}
		}
	}
}

// member returns what a path of keys leads to, or the zero value.
func (v value) member(keys ...string) value {
	for _, key := range keys {
		var found value
		for name, member := range v.members() {
			if name == key {
				found = member
			}
		}
		v = found
	}
	return v
}

func (v value) text() (text string, isString bool) {
	isString = bytes.HasPrefix(v.raw, []byte(`"`)) && json.Unmarshal(v.raw, &text) == nil
	return text, isString
}

// source is the text of a code cell, which the JSON has as a string or a list of them.
type source struct {
	cell       int
	text       string
	start, end int // of that string or list
	parts      []part
}

// part is one of the strings of a source.
type part struct {
	value
	text     string
	offset   int // into the source's text
	fileLine int
}

// Looks reports whether a file whose name says nothing is a notebook.
func Looks(data []byte) bool {
	data = bytes.TrimLeft(data, "\uFEFF \t\r\n")
	return bytes.HasPrefix(data, []byte("{")) && json.Valid(data) && value{raw: data}.member("nbformat").raw != nil
}

func readCells(name string, data []byte) ([]source, error) {
	top := value{raw: bytes.TrimPrefix(data, []byte("\uFEFF"))}
	top.start = len(data) - len(top.raw)
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(top.raw, new(json.RawMessage))); ok {
		file := dom.Tree{Name: name, Source: string(top.raw)}
		return nil, file.Errorf(int32(max(fault.Offset-1, 0)), "the notebook is not JSON: %v", fault)
	}
	cells := top.member("cells")
	if string(top.member("nbformat").raw) != "4" || !bytes.HasPrefix(cells.raw, []byte("[")) {
		return nil, errors.New("this is not a notebook of format 4; Jupyter converts an older one when it saves it")
	}
	metadata := top.member("metadata")
	stated, _ := metadata.member("language_info", "name").text()
	ofKernel, _ := metadata.member("kernelspec", "language").text()
	if language := strings.ToLower(cmp.Or(stated, ofKernel, "python")); !strings.Contains(language, "python") {
		return nil, fmt.Errorf("%w, and this one is of %s", ErrOtherLanguage, language)
	}
	var sources []source
	number, line, counted := 0, 1, 0
	for _, c := range cells.members() {
		number++
		if kind, _ := c.member("cell_type").text(); kind != "code" {
			continue
		}
		s, ok := readSource(c.member("source"))
		if !ok {
			return nil, fmt.Errorf("the source of cell %d is neither a string nor a list of strings", number)
		}
		for i, p := range s.parts {
			line, counted = line+bytes.Count(data[counted:p.start], []byte("\n")), p.start
			s.parts[i].fileLine = line
		}
		if s.cell = number; s.text != "" {
			sources = append(sources, s)
		}
	}
	return sources, nil
}

func readSource(v value) (s source, ok bool) {
	strs := []value{v}
	if bytes.HasPrefix(v.raw, []byte("[")) {
		strs = nil
		for _, member := range v.members() {
			strs = append(strs, member)
		}
	}
	var whole strings.Builder
	for _, str := range strs {
		text, isString := str.text()
		if !isString {
			return s, false
		}
		s.parts = append(s.parts, part{value: str, text: text, offset: whole.Len()})
		whole.WriteString(text)
	}
	s.text, s.start, s.end = whole.String(), v.start, v.start+len(v.raw)
	return s, true
}

// fileLine returns the line of the JSON that holds an offset into the text.
func (s source) fileLine(offset int) int {
	after, _ := slices.BinarySearchFunc(s.parts, offset+1, func(p part, offset int) int { return p.offset - offset })
	return s.parts[after-1].fileLine
}

var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB]..\\u....|\\u....|\\.`)

// respell returns the JSON for a new text of the source, laid out and escaped as the old one is.
func (s source) respell(data []byte, text string) string {
	spellings, escapes := map[string]string{}, map[rune]string{}
	for _, p := range s.parts {
		spellings[p.text] = string(p.raw)
		for _, escape := range jsonEscape.FindAllString(string(p.raw), -1) {
			character, _ := value{raw: []byte(`"` + escape + `"`)}.text()
			escapes[[]rune(character)[0]] = escape
		}
	}
	spell := func(text string) string { return cmp.Or(spellings[text], quote(text, escapes)) }
	if data[s.start] != '[' {
		return spell(text)
	}
	first, last := s.parts[0], s.parts[len(s.parts)-1]
	opening, closing := string(data[s.start:first.start]), string(data[last.start+len(last.raw):s.end])
	separator := "," + cmp.Or(opening[1:], " ")
	if len(s.parts) > 1 {
		separator = string(data[first.start+len(first.raw) : s.parts[1].start])
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, spell(line))
	}
	if len(lines) == 0 {
		return "[]"
	}
	return opening + strings.Join(lines, separator) + closing
}

// quote writes a JSON string as Jupyter does, but for the given escapes.
func quote(text string, escapes map[rune]string) string {
	var out strings.Builder
	for _, r := range text {
		switch escape := escapes[r]; {
		case escape != "":
			out.WriteString(escape)
		case r < ' ' || r == '"' || r == '\\':
			quoted, _ := json.Marshal(string(r))
			out.Write(quoted[1 : len(quoted)-1])
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
