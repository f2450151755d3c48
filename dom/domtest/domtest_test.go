package domtest_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/domtest"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts"
)

// recorder keeps what a checker would have failed a test with.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func parse(t *testing.T, code string) *dom.Tree {
	tree, err := python.Parse("a.py", []byte(code))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestAssertions(t *testing.T) {
	golden := filepath.Join(t.TempDir(), "new", "golden.xml")
	t.Setenv("PLEACH_UPDATE", "1")
	domtest.On(t, parse(t, "x = len(a) - 1")).Golden(golden)
	t.Setenv("PLEACH_UPDATE", "")

	for _, c := range []struct {
		assert  func(domtest.Checker)
		failure string
	}{
		{func(c domtest.Checker) { c.Exists("//p:Call") }, ""},
		{func(c domtest.Checker) { c.Exists("//p:While") }, "selects nothing in\nx = len(a) + 1\n<p:Module"},
		{func(c domtest.Checker) { c.Absent("//p:While") }, ""},
		{func(c domtest.Checker) { c.Absent("//p:Call") }, "selects 1, want 0\na.py:1:5: Call"},
		{func(c domtest.Checker) { c.Absent("//p:Whil") }, "While"},
		{func(c domtest.Checker) { c.Count("//p:Name", 3) }, ""},
		{func(c domtest.Checker) { c.Values("//p:Name/@id", "x", "len", "a") }, ""},
		{func(c domtest.Checker) { c.Values("count(//p:Name)", "2") }, `is ["3"], want ["2"]`},
		{func(c domtest.Checker) { c.WithFacts(facts.Python).Values("//@callee", "builtins.len") }, ""},
		{func(c domtest.Checker) { c.Equal(parse(t, "x=(len(a)+1)")) }, ""},
		{func(c domtest.Checker) { c.Golden(golden) }, "op/p:Sub\n- len(a) - 1  (p:Sub)\n+ len(a) + 1  (p:Add)"},
		{func(c domtest.Checker) { c.Golden(golden + ".missing") }, "PLEACH_UPDATE=1"},
	} {
		r, done := &recorder{TB: t}, make(chan struct{})
		check := domtest.On(r, parse(t, "x = len(a) + 1"))
		go func() {
			defer close(done)
			c.assert(check)
		}()
		<-done
		if !strings.Contains(r.failure, c.failure) || c.failure == "" && r.failure != "" {
			t.Errorf("failed with %q, want %q", r.failure, c.failure)
		}
	}
}
