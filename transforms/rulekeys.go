package transforms

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/transforms/internal/pattern"
	"go.yaml.in/yaml/v4"
)

// The keys of each part of a file, which docs/rules.schema.json has too.
var (
	fileKeys = []string{"language", "rules", "repeat", "$schema"}
	// itemKeys are those of a rule under `each`.
	itemKeys = []string{"match", "pattern", "where", "signature", "vars", "let", "compute", "fresh", "each", "replace", "build"}
	caseKeys = slices.Concat(itemKeys, []string{"message"})
	ruleKeys = slices.Concat([]string{"id", "description", "priority"}, caseKeys, []string{"cases", "imports", "unsafe", "paths", "severity", "tests"})
	eachKeys = []string{"rules", "join", "nest"}

	exampleKeys = []string{"in", "out", "matches", "then", "after"}
)

func (r *ruleReader) readRule(node *yaml.Node) {
	node = resolveAlias(node)
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == "id" {
			r.current = node.Content[i+1].Value
		}
	}
	faults := len(r.faults)
	if rule := r.readKeys(node, "a rule", ruleKeys); len(r.faults) == faults {
		r.rules = append(r.rules, rule)
	}
	r.current = ""
}

func (r *ruleReader) readKeys(node *yaml.Node, what string, known []string) Rule {
	rule := Rule{places: places{r.file, map[string]place{"": placeOf(node)}}}
	r.mapping(node, what, known, func(key string, value *yaml.Node) {
		rule.places.byKey[key] = placeOf(value)
		r.readKey(&rule, key, value)
	})
	return rule
}

// readInner reads the rules that stand within another.
func (r *ruleReader) readInner(key string, node *yaml.Node, what string, known []string) (rules []Rule) {
	for _, item := range r.sequence(key, node) {
		rules = append(rules, r.readKeys(resolveAlias(item), what, known))
	}
	if node.Kind == yaml.SequenceNode && len(rules) == 0 {
		r.fail(node, "%s: the list is empty", key)
	}
	return rules
}

func (r *ruleReader) readKey(rule *Rule, key string, value *yaml.Node) {
	switch key {
	case "id":
		rule.ID = r.text(key, value)
	case "description":
		rule.Description = strings.TrimSpace(r.text(key, value))
	case "priority":
		rule.Priority = r.integer(key, value)
	case "match":
		rule.Match = r.text(key, value)
	case "pattern":
		r.readPatterns(rule, value)
	case "signature":
		rule.Signature = r.text(key, value)
	case "where":
		rule.Where = r.text(key, value)
	case "vars":
		r.readVars(rule, value)
	case "compute":
		rule.Compute = r.textsByName(key, value)
	case "each":
		r.mapping(value, key, nil, func(name string, value *yaml.Node) { r.readEach(rule, name, value) })
	case "cases":
		rule.Cases = r.readInner(key, value, "a case", caseKeys)
	case "build":
		if rule.Build = r.text(key, value); value.Tag == "!!str" && strings.TrimSpace(rule.Build) == "" {
			r.fail(value, `build: there is nothing to build; to delete the match, write replace: ""`)
		}
	case "let":
		rule.Let = map[string]string{}
		r.mapping(value, key, nil, func(name string, value *yaml.Node) {
			rule.Let[name], rule.places.byKey["let "+name] = r.text(key, value), placeOf(value)
		})
	case "fresh":
		rule.Fresh = r.texts(key, value)
	case "replace":
		rule.Replace = new(r.text(key, value))
	case "imports":
		rule.Imports = r.texts(key, value)
	case "unsafe":
		if rule.Unsafe = strings.TrimSpace(r.text(key, value)); value.Tag == "!!bool" || rule.Unsafe == "" && value.Tag == "!!str" {
			r.fail(value, "unsafe: give the reason, in words; a safe rule leaves the key out")
		}
	case "paths":
		rule.Paths = r.texts(key, value)
	case "message":
		rule.Message = r.text(key, value)
	case "severity":
		rule.Severity = r.text(key, value)
	case "tests":
		for _, item := range r.sequence(key, value) {
			rule.Tests = append(rule.Tests, r.readExample(resolveAlias(item)))
		}
	}
}

func (r *ruleReader) readPatterns(rule *Rule, node *yaml.Node) {
	if node.Kind != yaml.SequenceNode {
		rule.Pattern = r.text("pattern", node)
		return
	}
	rule.Patterns = r.texts("pattern", node)
	for i, item := range node.Content {
		if rule.places.byKey["pattern "+strconv.Itoa(i)] = placeOf(resolveAlias(item)); rule.Patterns[i] == "" && item.Tag == "!!str" {
			r.fail(item, "pattern: there is no code to look for")
		}
	}
	// YAML reads the unquoted code [$A, $B] as a list of two patterns.
	isCapture := func(code string) bool {
		name := strings.TrimLeft(code, "$")
		return name != code && pattern.IdentifierLength(name) == len(name)
	}
	if node.Style == yaml.FlowStyle && (len(node.Content) == 0 || slices.ContainsFunc(rule.Patterns, isCapture)) {
		r.fail(node, "pattern: this is a list of patterns; put code that starts with a bracket in quotes")
	}
}

func (r *ruleReader) readVars(rule *Rule, node *yaml.Node) {
	rule.Vars, rule.Maps = map[string][]string{}, map[string]map[string]string{}
	r.mapping(node, "vars", nil, func(name string, value *yaml.Node) {
		if value.Kind == yaml.MappingNode {
			rule.Maps[name] = r.textsByName("vars", value)
		} else {
			rule.Vars[name] = r.texts("vars", value)
		}
	})
}

func (r *ruleReader) textsByName(key string, node *yaml.Node) map[string]string {
	texts := map[string]string{}
	r.mapping(node, key, nil, func(name string, value *yaml.Node) { texts[name] = r.text(key, value) })
	return texts
}

func (r *ruleReader) readEach(rule *Rule, name string, node *yaml.Node) {
	each := Each{Capture: name}
	rule.places.byKey["each "+name] = placeOf(node)
	r.mapping(node, "an entry of `each`", eachKeys, func(key string, value *yaml.Node) {
		rule.places.byKey["each "+name+" "+key] = placeOf(value)
		switch key {
		case "rules":
			each.Rules = r.readInner(key, value, "a rule for items", itemKeys)
		case "join":
			each.Join = r.text(key, value)
		case "nest":
			each.Nest = r.text(key, value)
		}
	})
	rule.Each = append(rule.Each, each)
}

func (r *ruleReader) readExample(node *yaml.Node) Example {
	example, given := Example{place: placeOf(node)}, false
	r.mapping(node, "a test", exampleKeys, func(key string, value *yaml.Node) {
		switch key {
		case "in":
			example.In, given = r.text(key, value), true
		case "out":
			example.Out = new(r.text(key, value))
		case "matches":
			example.Matches = r.integer(key, value)
		case "then":
			example.Then = r.texts(key, value)
		case "after":
			example.After = r.texts(key, value)
		}
	})
	if !given && node.Kind == yaml.MappingNode {
		r.fail(node, "a test needs its code under `in`")
	}
	return example
}
