package compiler

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/domtest"
	"github.com/pleach/pleach/dom/python"
)

// ranUntil returns a module after the compiler's rules, and those that fired on it.
func ranUntil(t *testing.T, source string, options Options) (*dom.Tree, map[string]bool) {
	t.Helper()
	tree, err := python.Parse("case.py", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	fired := map[string]bool{}
	options.Trace = func(rule string, _, _ int32) { fired[rule] = true }
	if err := Run(tree, options); err != nil {
		t.Fatal(err)
	}
	return tree, fired
}

// Each rule has a module where it fires, an XPath for what it makes there, and a near miss.
var desugarCases = []struct{ rule, hit, made, miss string }{
	{"annotation-text", "from __future__ import annotations\ndef f(a: [x for x in y]): pass",
		"//annotation/p:Constant[@value = '[x for x in y]']", "def f(a: int): pass"},
	{"thunk", "type A[T: int] = [x for x in T]",
		"//p:TypeAlias[type_params/*/bound/p:Thunk]/value/p:Thunk/value/p:Nested", "def f[T](): pass"},
	{"docstring", "def f():\n 'text'\n 'other'",
		"//p:FunctionDef/body[count(p:Docstring) = 1]/*[1]/self::p:Docstring", "def f():\n b'bytes'\n 'late'"},
	{"annotations-dict", "class C:\n 'text'\n if 0:\n  x: int",
		"//p:ClassDef/body/*[1]//p:Intrinsic[@name = 'setup_annotations']", "def f():\n x: int"},
	{"annotated-assignment", "x: int = 1\na.b: str",
		"/*/body[p:Assign/following-sibling::p:Annotate/@name = 'x'][p:Expr/value/p:Name/@id = 'a']/p:Annotate[not(@name)]", "x = 1"},
	{"debug-flag", "print(__debug__)", "//args/p:Call/func/p:Intrinsic[@name = 'debug']", "a.__debug__"},
	{"assert", "assert a, b", "//p:If[test/p:Name/@id = 'a']/orelse//p:Call[args/p:Name/@id = 'b']", "raise AssertionError"},
	{"decorators", "@a\n@b\nclass C: pass",
		"//p:Assign[targets/p:Name/@id = 'C']/value/p:Call[func/*/@id = 'a']/args/p:Call[func/*/@id = 'b']/args/p:Define[@lineno = 1]", "class C: pass"},
	{"with", "with a as x, b: f()",
		"//p:Managed/body[*[1]/targets/p:Name/@id = 'x']/p:Managed/body//p:Name[@id = 'f']", "try: f()\nfinally: g()"},
	{"except-star", "try: f()\nexcept* A: pass\nexcept* B: pass",
		"/*/body/p:Try/handlers[count(*) = 1][count(.//p:Intrinsic[@name = 'split_group']) = 2]", "try: f()\nexcept A: pass"},
	{"except-as", "try: f()\nexcept A as e: g()",
		"//p:ExceptHandler/body/p:Try/finalbody//p:Call[func/*/@name = 'unbind']/args/p:Name[@id = 'e']", "try: f()\nexcept A: g()"},
	{"pattern", "match s:\n case [a, *_] | {'k': a}: pass",
		"//p:Assign[targets/p:Name/@id = 'a']/value/p:Variable", "match = case = 1"},
	{"match", "match s:\n case 1: f()\n case x if x: g()",
		"//p:If[body//p:Name/@id = 'f']/orelse/p:If/test//p:Block[body//p:Name/@id = 'x']/value/p:Name[@id = 'x']", "match(s)"},
	{"comprehension", "[y for x in xs if x for y in x]",
		"//p:Nested[iter/p:Name/@id = 'xs']/body/p:For/body/p:If/body/p:For//p:Intrinsic[@name = 'list_append']", "[y, x]"},
	{"for-range", "from builtins import range as count\nfor i in count(3): pass",
		"//p:ForRange/iter/p:Call/func/p:Name[@id = 'count']", "def f(range):\n for i in range(3): pass"},
	{"consume-generator", "def f(xs): return any(x for x in xs)",
		"//p:Consume[@name = 'any'][func/p:Name]/value/p:Nested", "def f(xs, any): return any(x for x in xs)"},
}

func TestDesugarRules(t *testing.T) {
	for _, c := range desugarCases {
		t.Run(c.rule, func(t *testing.T) {
			options := Options{Minor: 13, Until: "desugar"}
			if c.rule == "consume-generator" {
				options.Until = c.rule
			}
			tree, fired := ranUntil(t, c.hit+"\n", options)
			if !fired[c.rule] {
				t.Error("the rule did not fire")
			}
			domtest.On(t, tree).Exists(c.made)
			domtest.On(t, tree).Absent(Sugar)
			if _, fired := ranUntil(t, c.miss+"\n", options); fired[c.rule] {
				t.Error("the rule fired on the near miss")
			}
		})
	}
}

func TestEveryDesugarRuleHasACase(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range desugarCases {
		covered[c.rule] = true
	}
	for _, rule := range desugarRules(newestMinor) {
		if !covered[rule.ID] {
			t.Errorf("%s has no case", rule.ID)
		}
	}
}

func TestEachPhaseIsOneWalk(t *testing.T) {
	phases, err := Phases(0)
	if err != nil {
		t.Fatal(err)
	}
	for _, phase := range phases {
		if walks := phase.Walks(); len(walks) != 1 {
			t.Errorf("%s takes %d walks: %v", phase.Name, len(walks), walks)
		}
	}
}

func TestProgramsLoseAllSugarAlikeFusedAndSequential(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/cases/compile/*.py")
	programs, _ := filepath.Glob("../../testdata/programs/*.py")
	if len(paths) == 0 || len(programs) == 0 {
		t.Fatal("found no programs")
	}
	for _, path := range append(paths, programs...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			fused, _ := ranUntil(t, string(source), Options{})
			sequential, _ := ranUntil(t, string(source), Options{Sequential: true})
			domtest.On(t, fused).Absent(Sugar)
			domtest.On(t, fused).Equal(sequential)
		})
	}
}

func TestRunReportsFaults(t *testing.T) {
	for _, c := range []struct {
		source  string
		options Options
		want    string
	}{
		{"def f():\n nonlocal x\n", Options{}, "case.py:2:2: no binding for nonlocal 'x'"},
		{"\ntype A = int\n", Options{Minor: 11}, "case.py:2:1: "},
		{"pass\n", Options{Until: "desugaring"}, `no rule or phase is named "desugaring"`},
	} {
		tree, err := python.Parse("case.py", []byte(c.source))
		if err != nil {
			t.Fatal(err)
		}
		if err := Run(tree, c.options); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %s", c.source, err, c.want)
		}
	}
}
