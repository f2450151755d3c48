package compiler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/domtest"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/cpython"
)

func optimized(t *testing.T, source string, options Options) *dom.Tree {
	t.Helper()
	tree, err := python.Parse("module.py", []byte(source))
	if err == nil {
		err = Run(tree, options)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Each rule has a function body that it changes, with what is then true of the
// tree, and near misses that it leaves alone.
var optimizations = map[string]struct {
	fires, then string
	misses      []string
}{
	"fold-constants": {"return -(2 * (3 + 4)) < 0 and p", "//p:Return/value/p:Name",
		[]string{"return p + 1 + 1", "return 1 // 0", "return 9 ** 9999", "return 'x' * 99999", "return 1e999 - 1e999", "return ~True"}},
	"fold-builtin": {"return len('abc')", "//p:IfExp[body/p:Constant/@value = 3][test//p:Intrinsic][orelse/p:Call]",
		[]string{"return len(5)", "len = p; return len('abc')", "return max(1, 2, key=p)"}},
	"negated-identity":   {"return not (p is q)", "//p:Return/value/p:Compare/ops/p:IsNot", []string{"return not (p == q)", "return not (p is q is p)"}},
	"negated-difference": {"return not (p is not q)", "//p:Return/value/p:Compare/ops/p:Is", []string{"return not (p != q)"}},
	"negated-membership": {"return not (p in q)", "//p:Return/value/p:Compare/ops/p:NotIn", []string{"return not (p < q)"}},
	"negated-absence":    {"return not (p not in q)", "//p:Return/value/p:Compare/ops/p:In", []string{"return not (p >= q)"}},
	"decided-test": {"if [p]: q()", "/*[not(//p:If)]",
		[]string{"k = 0\np()\nif k: q()", "k = 0\np(lambda: k)\nif k: q()", "if [p()]: q()", "if FLAG: q()"}},
	"dead-else":   {"return p if 1 + 1 else q", "//p:Return/value/p:Name[@id = 'p']", []string{"return p if q else q"}},
	"dead-then":   {"return p if '' else q", "//p:Return/value/p:Name[@id = 'q']", []string{"return p if q else q"}},
	"dead-branch": {"while 0: p()\nelse: q()", "//p:FunctionDef/body/p:Expr//p:Name[@id = 'q']", []string{"while 1: p()", "if p: q()"}},
	"dead-expression": {"[p, q is None]", "/*[not(//p:List)]",
		[]string{"def up(v): return v + 1\np()\nup(1)", "def up(v): return v + 1\np = 0\nup(1)", "helper(1)", "len('a' if p is q else '')", "missing", "q(lambda: p)\np"}},
	"join-generator": {"return ''.join(x for x in p)", "//p:Call/args/p:Consume[@name = 'list']", []string{"return q.join(x for x in p)"}},
	"consume-list": {"return sum([x in q for x in p if x])", "//p:IfExp[body/p:Nested/value/p:Variable][orelse/p:Call]",
		[]string{"return sum([x for x in p])", "return any([x < q for x in p])", "return sum([1 for x in p], q)"}},
}

func TestOptimizations(t *testing.T) {
	for _, rule := range optimizeRules(newestMinor) {
		t.Run(rule.ID, func(t *testing.T) {
			run := func(body string) (tree *dom.Tree, fired bool) {
				source := "FLAG = False\nhelper = lambda v: v\ndef probe(p, q):\n    " + strings.ReplaceAll(body, "\n", "\n    ")
				tree = optimized(t, source, Options{Trace: func(id string, _, _ int32) { fired = fired || id == rule.ID }})
				if !python.Equal(tree.Root.(*python.Node), optimized(t, source, Options{Sequential: true}).Root.(*python.Node)) {
					t.Errorf("the fused walk and the sequential one differ on:\n%s", body)
				}
				return tree, fired
			}
			example, ok := optimizations[rule.ID]
			if !ok {
				t.Fatal("it has no example")
			}
			tree, fired := run(example.fires)
			if !fired {
				t.Errorf("it leaves alone:\n%s", example.fires)
			}
			domtest.On(t, tree).Exists(example.then)
			for _, miss := range example.misses {
				if _, fired := run(miss); fired {
					t.Errorf("it changes:\n%s", miss)
				}
			}
		})
	}
}

const evaluateAll = `
import json, sys, warnings
warnings.simplefilter("error", DeprecationWarning)
def describe(code):
    try:
        value = eval(code)
    except Exception as error:
        return repr(error)
    return type(value).__name__ + " " + str(value).encode("utf-8", "surrogatepass").hex()
json.dump([describe(code) for code in json.load(sys.stdin)], sys.stdout)
`

func TestFoldingAgreesWithCPython(t *testing.T) {
	operands := strings.Fields(`0 1 -1 2 -7 64 9007199254740993 -18446744073709551616 True False None 0.0 -0.0 0.1 -2.5 1e308 1e999
		'' 'a' 'é\U0001f600' '\ud800' '\uffff' b'' b'a\xff' 2j`)
	var expressions []string
	for _, a := range operands {
		for function := range strings.FieldsSeq("- + ~ not abs len ord chr int float bool") {
			expressions = append(expressions, fmt.Sprintf("%s(%s)", function, a))
		}
		for _, b := range operands {
			for op := range strings.SplitSeq("+,-,*,/,//,%,**,<<,>>,&,|,^,==,!=,<,>=,is,is not,in,not in,and,or,< 2 <=", ",") {
				expressions = append(expressions, fmt.Sprintf("(%s) %s (%s)", a, op, b))
			}
			for form := range strings.FieldsSeq("(%s)[%s] min(%s,%s) max(%s,%s) pow(%s,%s)") {
				expressions = append(expressions, fmt.Sprintf(form, a, b))
			}
		}
	}
	tree := optimized(t, "x = "+strings.Join(expressions, "\nx = "), Options{})
	var folded, got, want []string
	for i, statement := range tree.Root.(*python.Node).List(python.FBody) {
		value := statement.Get(python.FValue)
		if value.Kind == python.IfExp {
			value = value.Get(python.FBody)
		}
		if value.Kind == python.Constant {
			folded = append(folded, expressions[i])
			got = append(got, fmt.Sprintf("%s %x", value.Str(python.FType), value.Str(python.FValue)))
		}
	}
	if len(folded) < len(expressions)/4 {
		t.Errorf("only %d of %d expressions were folded", len(folded), len(expressions))
	}
	cpython.Ask(t, folded, &want, "-c", evaluateAll)
	for i := range folded {
		if got[i] != want[i] {
			t.Errorf("%s gives %s, not %s", folded[i], got[i], want[i])
		}
	}
}
