package transforms

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	lenient "go.yaml.in/yaml/v3"
	"go.yaml.in/yaml/v4"
)

// maxRuleFile is some hundred thousand rules.
const maxRuleFile = 32 << 20

// readDocument parses the YAML or JSON of a rule file. It returns nil after a fault.
func (r *ruleReader) readDocument(data []byte) *yaml.Node {
	if len(data) > maxRuleFile {
		r.failAt(1, 1, "a rule file may have at most %d MiB", maxRuleFile>>20)
		return nil
	}
	// The YAML library refuses some JSON, such as a pair of surrogates or a long key.
	if data = bytes.TrimPrefix(data, []byte("\uFEFF")); json.Valid(data) && utf8.Valid(data) {
		return readJSON(data)
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(withoutVersion(data)))
	err := decoder.Decode(&document)
	if err == nil {
		err = decoder.Decode(&second)
	}
	if err != nil && err != io.EOF {
		if lenient := readLeniently(data); lenient != nil {
			document, err = *lenient, io.EOF
		}
	}
	switch {
	case err != nil && err != io.EOF:
		r.failSyntax(data, err)
	case len(document.Content) == 0:
		r.failAt(1, 1, "the file is empty; it needs a list under `rules:`")
	case err == nil && second.Content[0].Tag != "!!null":
		r.fail(&second, "a rule file is one YAML document; put every rule in the list under `rules:`")
	default:
		if r.expandedSize(&document, map[*yaml.Node]int{}); len(r.faults) == 0 {
			return document.Content[0]
		}
	}
	return nil
}

// readLeniently reads with the library's previous version, or returns nil. That does
// not say where a mistake is, but it takes some forms that YAML forbids and that
// stored rule files have, such as "\'" and [+, -].
func readLeniently(data []byte) *yaml.Node {
	var document, second lenient.Node
	decoder := lenient.NewDecoder(bytes.NewReader(data))
	if decoder.Decode(&document) != nil {
		return nil
	}
	if err := decoder.Decode(&second); err != io.EOF && (err != nil || second.Content[0].Tag != "!!null") {
		return nil
	}
	copies := map[*lenient.Node]*yaml.Node{nil: nil}
	var convert func(*lenient.Node) *yaml.Node
	convert = func(old *lenient.Node) *yaml.Node {
		node, done := copies[old]
		if done {
			return node
		}
		node = &yaml.Node{Kind: yaml.Kind(old.Kind), Style: yaml.Style(old.Style), Tag: old.Tag, Value: old.Value, Anchor: old.Anchor, Line: old.Line, Column: old.Column}
		copies[old] = node
		node.Alias = convert(old.Alias)
		for _, child := range old.Content {
			node.Content = append(node.Content, convert(child))
		}
		return node
	}
	return convert(&document)
}

var versionDirective = regexp.MustCompile(`\A((?:[ \t]*(?:#.*)?\r?\n|%TAG.*\n)*)%(YAML[ \t]+1\.2\b)`)

// withoutVersion makes a comment of "%YAML 1.2", which the library refuses. The
// versions differ in the types of scalars, and a rule file takes each as it is written.
func withoutVersion(data []byte) []byte { return versionDirective.ReplaceAll(data, []byte("$1#$2")) }

// expandedSize returns about how many bytes a node would take with its aliases
// written out, and fails at the node where that passes the limit. It keeps the
// size of each anchored node in sizes, so it visits every node once.
func (r *ruleReader) expandedSize(node *yaml.Node, sizes map[*yaml.Node]int) int {
	if node.Kind == yaml.AliasNode {
		size, finished := sizes[node.Alias]
		if !finished {
			r.fail(node, "the alias *%s lies within its own anchor", node.Value)
		}
		return size
	}
	size := len(node.Value) + 1
	for _, child := range node.Content {
		if size += r.expandedSize(child, sizes); len(r.faults) == 0 && size > maxRuleFile {
			r.fail(child, "with its aliases written out, the file exceeds the limit of %d MiB", maxRuleFile>>20)
		}
		if len(r.faults) > 0 {
			break
		}
	}
	if node.Anchor != "" {
		sizes[node] = size
	}
	return size
}

// textCursor turns rising offsets into lines and columns, from 1.
type textCursor struct {
	data                 []byte
	offset, line, column int // the last two from 0
}

func (c *textCursor) moveTo(offset int) (line, column int) {
	for ; c.offset < min(offset, len(c.data)); c.offset++ {
		if b := c.data[c.offset]; b == '\n' {
			c.line, c.column = c.line+1, 0
		} else if utf8.RuneStart(b) {
			c.column++
		}
	}
	return c.line + 1, c.column + 1
}

// readJSON gives valid JSON the shape that the YAML library would.
func readJSON(data []byte) *yaml.Node {
	decoder, cursor := json.NewDecoder(bytes.NewReader(data)), textCursor{data: data}
	decoder.UseNumber()
	var read func() *yaml.Node
	read = func() *yaml.Node {
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
		node.Line, node.Column = cursor.moveTo(len(data) - len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n,:")))
		token, _ := decoder.Token()
		switch token := token.(type) {
		case string:
			node.Tag, node.Value = "!!str", token
		case json.Number:
			node.Tag, node.Value = "!!float", token.String()
		case bool:
			node.Tag, node.Value = "!!bool", strconv.FormatBool(token)
		case json.Delim:
			if node.Kind, node.Tag = yaml.SequenceNode, "!!seq"; token == '{' {
				node.Kind, node.Tag = yaml.MappingNode, "!!map"
			}
			for decoder.More() {
				node.Content = append(node.Content, read())
			}
			_, _ = decoder.Token() // the closing bracket
		}
		return node
	}
	return read()
}

var idLine = regexp.MustCompile(`^[ \t-]*id:[ \t]*["']?([\w.-]+)`)

// failSyntax reports an error of the YAML library, for the rule with the last id above it.
func (r *ruleReader) failSyntax(data []byte, err error) {
	cursor := textCursor{data: data}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(any))); ok && strings.HasSuffix(strings.ToLower(r.file), ".json") {
		line, column := cursor.moveTo(int(fault.Offset) - 1)
		r.failAt(line, column, "invalid JSON: %v", fault)
		return
	}
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		r.failAt(1, 1, "invalid YAML: %v", err)
		return
	}
	at := fault.Mark
	switch {
	case at.Line == 0: // a byte that cannot be decoded
		at.Line, at.Column = cursor.moveTo(at.Index)
	case fault.ContextMark.Line > 0 && isUnclosed(fault) && fault.ContextMark.Line < at.Line:
		at = fault.ContextMark
	}
	var line string
	for number, text := range strings.SplitN(string(data), "\n", at.Line+1) {
		if number == at.Line {
			break
		}
		if line = text; idLine.MatchString(text) {
			r.current = idLine.FindStringSubmatch(text)[1]
		}
	}
	r.failAt(at.Line, at.Column, "invalid YAML: %s (%s)", fault.Message, likelyCause(fault, line, at.Column, data))
}

// isUnclosed recognises the faults that the library meets only some way after the
// mistake: an open quote or bracket, or a key without its colon.
func isUnclosed(fault *yaml.LoadError) bool {
	return strings.Contains(fault.ContextMsg, "simple key") || strings.Contains(fault.ContextMsg, "flow sequence") || strings.Contains(fault.ContextMsg, "flow mapping") ||
		strings.Contains(fault.ContextMsg, "quoted scalar") && !strings.Contains(fault.Message, "escape")
}

// likelyCause puts into an author's terms what the YAML library met on a line.
func likelyCause(fault *yaml.LoadError, line string, column int, data []byte) string {
	code := strings.TrimLeft(line, " ")
	switch {
	case strings.Contains(fault.Message, "UTF-8"):
		return "save the file as UTF-8"
	case strings.Contains(fault.Message, "control character"):
		return `remove it, or write it as an escape such as \x01 between double quotes`
	case strings.Contains(fault.Message, "tab") || strings.HasPrefix(code, "\t"):
		return "indent with spaces, not tabs"
	case strings.Contains(fault.Message, "escape"):
		return "between double quotes, write a backslash twice"
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence"
	case bytes.Contains(data, []byte(":\u00A0")) || strings.Contains(line, "\u00A0"):
		return "a no-break space stands where a plain one should"
	case strings.Contains(fault.ContextMsg, "simple key"):
		return "a key needs a colon and a space after it"
	case strings.Contains(fault.ContextMsg, "block") && column == len(line)-len(code)+1:
		return "the line is not indented like the others of its list or mapping"
	}
	return `put a text in quotes if it holds ": " or starts with @, *, a bracket or a quote`
}
