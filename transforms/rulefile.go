package transforms

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pleach/pleach/dom"
)

// Load reads and compiles a rule file, or the built-in pack of that name, such as
// "modernize". To read a file with the name of a pack, write "./modernize".
func Load(nameOrPath string) (*Phase, error) {
	if IsPack(nameOrPath) {
		return loadPack(nameOrPath)
	}
	file, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(nameOrPath, "./") {
		return nil, fmt.Errorf("%s: no such rule file; the built-in packs are %s", nameOrPath, strings.Join(Packs(), ", "))
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxRuleFile+1))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, errors.Unwrap(err))
	}
	return Parse(nameOrPath, data)
}

// Parse compiles the text of a rule file. Its rules heed `# pleach: ignore`
// comments. Its error joins a *dom.Error for each mistake.
func Parse(name string, data []byte) (*Phase, error) {
	return Python().ParseRules(name, data)
}

// ParseRules is [Parse] for a file that is in this language unless it names another.
// The language need not be registered.
func (l *Language) ParseRules(name string, data []byte) (*Phase, error) {
	return readRuleFile(name, data, l).compile(data)
}

func (r *ruleReader) compile(data []byte) (*Phase, error) {
	if r.language == nil {
		return nil, joinByLine(r.faults)
	}
	phase, err := compilePhase(&Phase{Name: r.file, Language: r.language, Rules: r.rules, Repeat: r.repeat, Source: data, heedsComments: true})
	if len(r.faults) > 0 {
		return nil, joinByLine(append(r.faults, dom.Faults(err)...))
	}
	return phase, err
}

// ReadRules reads a rule file without compiling it, for [NewPhase].
func ReadRules(name string, data []byte) (*Language, []Rule, error) {
	r := readRuleFile(name, data, Python())
	return r.language, r.rules, joinByLine(r.faults)
}

type ruleReader struct {
	file     string
	language *Language
	rules    []Rule
	repeat   bool
	faults   []error
	current  string // the id of the rule being read
}

func readRuleFile(name string, data []byte, fallback *Language) *ruleReader {
	r := &ruleReader{file: name}
	if top := r.readDocument(data); top != nil {
		r.readTop(top, fallback)
	}
	return r
}

func (r *ruleReader) failAt(line, column int, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if r.current != "" {
		message = "rule " + r.current + ": " + message
	}
	r.faults = append(r.faults, &dom.Error{File: r.file, Line: line, Col: column, Message: message})
}

func (r *ruleReader) fail(at *yaml.Node, format string, args ...any) {
	r.failAt(at.Line, at.Column, format, args...)
}

func (r *ruleReader) readTop(top *yaml.Node, fallback *Language) {
	if top.Kind != yaml.MappingNode {
		r.fail(top, "a rule file needs its list of rules under `rules:`")
		return
	}
	r.language = fallback
	listed := false
	r.mapping(top, "a rule file", fileKeys, func(key string, value *yaml.Node) {
		switch key {
		case "language":
			if name := r.text(key, value); name != fallback.Name {
				if r.language = LanguageNamed(name); r.language == nil {
					r.fail(value, "language: %q is not %s", name, LanguageNames())
				}
			}
		case "repeat":
			if r.repeat = strings.EqualFold(value.Value, "true"); value.Tag != "!!bool" {
				r.fail(value, "repeat: expected true or false")
			}
		case "rules":
			listed = true
			for _, item := range r.sequence(key, value) {
				r.readRule(item)
			}
		}
	})
	if !listed && len(r.faults) == 0 {
		r.fail(top, "a rule file needs its list of rules under `rules:`")
	}
}

func placeOf(node *yaml.Node) place {
	return place{node.Line, node.Column, node.Style == yaml.LiteralStyle}
}

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// mapping visits each key and value. If known is not nil, it refuses other keys.
func (r *ruleReader) mapping(node *yaml.Node, what string, known []string, visit func(key string, value *yaml.Node)) {
	if node.Kind != yaml.MappingNode {
		r.fail(node, "%s must be a mapping of keys to values", what)
		return
	}
	seen := map[string]bool{}
	var merged []*yaml.Node
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		switch value := resolveAlias(node.Content[i+1]); {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case known != nil && !slices.Contains(known, key.Value):
			r.fail(key, "unknown key %q; %s has %s", key.Value, what, strings.Join(known, ", "))
		case seen[key.Value]:
			r.fail(key, "the key %q is given twice", key.Value)
		default:
			visit(key.Value, value)
		}
		seen[key.Value] = true
	}
	// YAML's << brings the keys of other mappings that this one does not have itself.
	for _, other := range merged {
		r.mapping(resolveAlias(other), what, known, func(key string, value *yaml.Node) {
			if !seen[key] {
				seen[key] = true
				visit(key, value)
			}
		})
	}
}

func (r *ruleReader) sequence(key string, node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.SequenceNode {
		r.fail(node, "%s: expected a list", key)
		return nil
	}
	return node.Content
}

// text takes any scalar as it is written, so that `replace: 1.50` is that code.
func (r *ruleReader) text(key string, node *yaml.Node) string {
	switch {
	case node.Kind != yaml.ScalarNode:
		r.fail(node, "%s: expected text; put code that starts with a bracket or holds \": \" in quotes", key)
	case node.Tag == "!!null":
		r.fail(node, `%s: has no value; write "" for empty text`, key)
	case node.Style&yaml.TaggedStyle != 0 && node.Tag != "!!str":
		r.fail(node, "%s: put text that starts with ! in quotes", key)
	}
	return node.Value
}

// texts takes a list, or one text.
func (r *ruleReader) texts(key string, node *yaml.Node) []string {
	if node.Kind != yaml.SequenceNode {
		return []string{r.text(key, node)}
	}
	texts := make([]string, len(node.Content))
	for i, item := range node.Content {
		texts[i] = r.text(key, resolveAlias(item))
	}
	return texts
}

func (r *ruleReader) integer(key string, node *yaml.Node) int {
	number, err := strconv.Atoi(node.Value)
	if err != nil {
		r.fail(node, "%s: expected a whole number", key)
	}
	return number
}
