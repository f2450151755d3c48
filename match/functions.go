package match

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pleach/pleach/match/internal/xpath"
)

// arguments compiles the arguments of one call, each as the type that is asked for.
type arguments struct {
	*compiler
	*xpath.Call
	at level
}

// syntax returns an argument. One that is left out is the context item.
func (a arguments) syntax(i int) xpath.Expr {
	if i < len(a.Args) {
		return a.Args[i]
	}
	return &xpath.Path{Offset: a.Offset}
}

func (a arguments) any(i int) *expr         { return a.compile(a.syntax(i), a.at) }
func (a arguments) text(i int) stringFunc   { return a.asString(a.any(i)) }
func (a arguments) number(i int) numberFunc { return a.asNumber(a.any(i)) }

func (a arguments) nodes(i int) *expr {
	x := a.any(i)
	if x.each == nil {
		xpath.Fail(a.syntax(i), "%s() needs nodes, not %s", a.Name, x.typeName())
	}
	return x
}

func (a arguments) regexp(i int) *regexp.Regexp {
	literal, isLiteral := a.Args[i].(*xpath.Literal)
	if !isLiteral {
		xpath.Fail(a.Args[i], "%s() needs its regular expression in quotes", a.Name)
	}
	compiled, err := regexp.Compile(literal.Value)
	if err != nil {
		xpath.Fail(literal, "%v", err)
	}
	return compiled
}

type function struct {
	least, most int
	compile     func(arguments) *expr
}

// mostArguments bounds those of concat(), since the library looks each up among them all.
const mostArguments = 1000

// functions is filled by init because compiling a call leads back to it.
var functions map[string]function

func init() {
	functions = map[string]function{
		"last":     {0, 0, ofFocus(func(f focus) int { return f.size })},
		"position": {0, 0, ofFocus(func(f focus) int { return f.position })},
		"current":  {0, 0, current},
		"count":    {1, 1, count},
		"sum":      {1, 1, sum},

		"name":          {0, 1, ofName(qualifiedName)},
		"local-name":    {0, 1, ofName((*vocabulary).localName)},
		"namespace-uri": {0, 1, ofName(namespaceURI)},

		"true":    {0, 0, func(arguments) *expr { return &expr{boolean: func(*evaluation, focus) bool { return true }} }},
		"false":   {0, 0, func(arguments) *expr { return &expr{boolean: func(*evaluation, focus) bool { return false }} }},
		"boolean": {1, 1, func(a arguments) *expr { return &expr{boolean: asBoolean(a.any(0))} }},
		"not":     {1, 1, not},

		"number":  {0, 1, func(a arguments) *expr { return &expr{number: a.number(0)} }},
		"floor":   {1, 1, delegated("n", numberType)},
		"ceiling": {1, 1, delegated("n", numberType)},
		"round":   {1, 1, delegated("n", numberType)},

		"string":           {0, 1, func(a arguments) *expr { return &expr{text: a.text(0)} }},
		"string-length":    {0, 1, delegated("s", numberType)},
		"starts-with":      {2, 2, delegated("s", booleanType)},
		"ends-with":        {2, 2, delegated("s", booleanType)},
		"contains":         {2, 2, delegated("s", booleanType)},
		"concat":           {2, mostArguments, delegated("s", stringType)},
		"lower-case":       {1, 1, delegated("s", stringType)},
		"upper-case":       {1, 1, upperCase},
		"normalize-space":  {0, 1, delegated("s", stringType)},
		"substring-before": {2, 2, delegated("s", stringType)},
		"substring-after":  {2, 2, delegated("s", stringType)},
		"translate":        {3, 3, delegated("s", stringType)},
		"substring":        {2, 3, delegated("sn", stringType)},
		"string-join":      {2, 2, stringJoin},
		"matches":          {2, 2, matches},
		"replace":          {3, 3, replace},
		"replace-each":     {3, 3, replaceEach},
		"group":            {1, 1, group},
		"match-number":     {0, 0, matchNumber},
		"lookup":           {2, 2, lookup},
	}
}

func (c *compiler) call(call *xpath.Call, at level) *expr {
	f, known := functions[call.Name]
	if !known {
		f, known = c.supplied(call.Name)
	}
	switch given := len(call.Args); {
	case !known:
		names := slices.Sorted(maps.Keys(functions))
		for _, supplied := range c.functions {
			names = append(names, supplied.Name)
		}
		xpath.Fail(call, "there is no function %s()%s", call.Name, xpath.Suggest(call.Name, names))
	case given < f.least:
		xpath.Fail(call, "too few arguments: %s() needs %d, not %d", call.Name, f.least, given)
	case given > f.most:
		xpath.Fail(call, "too many arguments: %s() takes %d, not %d", call.Name, f.most, given)
	}
	return f.compile(arguments{c, call, at})
}

func ofFocus(read func(focus) int) func(arguments) *expr {
	return func(arguments) *expr {
		return &expr{number: func(_ *evaluation, f focus) float64 { return float64(read(f)) }}
	}
}

func current(a arguments) *expr {
	a.subjectUses++
	return &expr{order: oneItem, level: a.origin, each: func(e *evaluation, _ focus, yield func(item) bool) bool { return yield(e.origin) }}
}

func lookup(a arguments) *expr {
	variable, isVariable := a.Args[0].(*xpath.Variable)
	if !isVariable || a.tables[variable.Name] == nil {
		a.any(0) // an unknown name has a better message
		xpath.Fail(a.Args[0], "lookup() needs a variable that is a mapping, such as vars: {names: {old: new}}")
	}
	table, key := a.tables[variable.Name], a.text(1)
	return &expr{text: func(e *evaluation, f focus) string { return table[key(e, f)] }}
}

func count(a arguments) *expr {
	set := a.nodes(0)
	if set.size != nil {
		return &expr{number: func(e *evaluation, f focus) float64 { return float64(set.size(e, f)) }}
	}
	return total(set, func(*evaluation, item) float64 { return 1 })
}

func sum(a arguments) *expr {
	set := a.nodes(0)
	a.readsValues(set)
	return total(set, func(e *evaluation, it item) float64 { return parseNumber(e.stringValue(it)) })
}

func total(set *expr, term func(*evaluation, item) float64) *expr {
	return &expr{number: func(e *evaluation, f focus) (sum float64) {
		set.each(e, f, func(it item) bool {
			sum += term(e, it)
			return true
		})
		return sum
	}}
}

func ofName(name func(*vocabulary, item) string) func(arguments) *expr {
	return func(a arguments) *expr {
		set := a.nodes(0)
		return &expr{text: func(e *evaluation, f focus) string {
			if it, exists := set.first(e, f); exists {
				return name(e.vocabulary, it)
			}
			return ""
		}}
	}
}

func qualifiedName(v *vocabulary, it item) string {
	if it.inNamespace() {
		return v.schema.Prefix + ":" + v.localName(it)
	}
	return v.localName(it)
}

func namespaceURI(v *vocabulary, it item) string {
	if it.inNamespace() {
		return v.schema.Namespace
	}
	return ""
}

func not(a arguments) *expr {
	holds := asBoolean(a.any(0))
	return &expr{boolean: func(e *evaluation, f focus) bool { return !holds(e, f) }}
}

func upperCase(a arguments) *expr {
	text := a.text(0)
	return &expr{text: func(e *evaluation, f focus) string { return strings.ToUpper(text(e, f)) }}
}

func stringJoin(a arguments) *expr {
	set, separator := a.nodes(0), a.text(1)
	a.readsValues(set)
	return &expr{text: func(e *evaluation, f focus) string {
		var texts []string
		for _, it := range set.items(e, f) {
			texts = append(texts, e.stringValue(it))
		}
		return strings.Join(texts, separator(e, f))
	}}
}

func matches(a arguments) *expr {
	text, pattern := a.text(0), a.regexp(1)
	return &expr{boolean: func(e *evaluation, f focus) bool { return pattern.MatchString(text(e, f)) }}
}

// groupReference finds $1, which Go would read on into the letters after it.
var groupReference = regexp.MustCompile(`\$\$|\$\d+`)

// replace is not left to the library, which reads $$1 as a group.
func replace(a arguments) *expr {
	text, pattern, replacement := a.text(0), a.regexp(1), a.text(2)
	return &expr{text: func(e *evaluation, f focus) string {
		template := groupReference.ReplaceAllStringFunc(replacement(e, f), func(reference string) string {
			if reference == "$$" {
				return reference
			}
			return "${" + reference[1:] + "}"
		})
		return pattern.ReplaceAllString(text(e, f), template)
	}}
}
