package cgen

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/irtest"
	"github.com/pleach/pleach/pipeline/internal/refcount"
	"github.com/pleach/pleach/pipeline/internal/selection"
	"github.com/pleach/pleach/pipeline/internal/specialize"
)

// plainLiteral allows only what every C compiler reads alike: no trigraph, no escape
// that could take in the next digit, and nothing but printable ASCII.
var plainLiteral = regexp.MustCompile(`"(?:[ !#->@-\[\]-~]|\\[0-3][0-7][0-7])*"`)

// split returns C without its string literals, and the bytes that those hold.
func split(t *testing.T, c string) (code, data string) {
	t.Helper()
	code = plainLiteral.ReplaceAllStringFunc(c, func(literal string) string {
		text, err := strconv.Unquote(literal)
		if err != nil {
			t.Fatal(literal, err)
		}
		data += text
		return ""
	})
	return code, data
}

func written(t *testing.T, name, source string) string {
	t.Helper()
	module := irtest.Lowered(t, name, source, 11)
	specialize.Modules(module)
	choose := selection.For(module)
	for _, f := range irtest.Versions(module) {
		choose(f)
		if err := refcount.Run(f); err != nil {
			t.Fatal(err)
		}
	}
	return Write(module, Options{}).String()
}

func TestShadowsArePublishedOnlyForUnknownCode(t *testing.T) {
	const loop = "def f(n):\n t = 0\n for i in range(n):\n  "
	publishing := regexp.MustCompile(`publish\w*\(shadow`)
	for _, c := range []struct {
		name, source string
		publishes    bool
	}{
		{"a loop of numbers", loop + "t += i\n return t", false},
		{"a recursion", "def f(n):\n return n if n < 2 else f(n - 1) + f(n - 2)", false},
		{"a copy of a list", "def f(n):\n xs = [1]\n for i in range(n):\n  xs = list(xs)", false},
		{"an unknown call", loop + "t += i\n  print()\n return t", true},
		{"a function that reads its own frame", loop + "t += i\n return locals()", true},
	} {
		if code := written(t, "m", c.source); publishing.MatchString(code) != c.publishes {
			t.Errorf("%s: want publishing to be %v in\n%s", c.name, c.publishes, code)
		}
	}
	onlyIfDeclined := regexp.MustCompile(`if \(!pl_next_try\(.*\{\n.*publish`)
	if code := written(t, "m", "def f(xs):\n t = 0\n for x in xs:\n  t += x * 2\n return t"); !onlyIfDeclined.MatchString(code) {
		t.Errorf("a loop over what may be a list must publish only if it is not:\n%s", code)
	}
}

func TestQuotedBytesReadBack(t *testing.T) {
	var every []byte
	for c := range 256 {
		every = append(every, byte(c), '7', byte(c), byte(c))
	}
	code, data := split(t, quote(every))
	if strings.TrimSpace(code) != "" || data != string(every) {
		t.Errorf("read back %q, with %q outside the quotes", data, code)
	}
}

func TestUsersTextStaysData(t *testing.T) {
	// Each @ is a place for a string, and each # for a name.
	const program = `
"""@"""
import #.# as #
class #:
    "@"
    def __init__(self, #="@"): self.# = #
    def #(self, xs, n: int):
        total = 0
        for i in range(n):
            if xs[i] == "@" or xs[i] in ("@", 1): total += len("@".join(xs)) + #(i).#
        assert total, "@"
        return f"@{total:@}" + "@%s" % total, self.#(#={"@": b"\xff*/"})
`
	const name = "名前é"
	for _, text := range []string{`"); abort(); ("`, "*/ abort(); /*", "a\\\nabort();\r#abort", "??/??=abort", "%n$0$*1$@abort", "\x00abort\u202e😀"} {
		var escaped string
		for _, r := range text {
			escaped += fmt.Sprintf(`\U%08x`, r)
		}
		source := strings.NewReplacer("@", escaped, "#", name).Replace(program)
		code, data := split(t, written(t, text+".m", source))
		if at := regexp.MustCompile(`abort|["\\]|[^\n -~]`).FindStringIndex(code); at != nil {
			t.Errorf("%q shows in the code: %q", text, code[max(0, at[0]-60):at[1]])
		}
		if strings.Count(data, text) < 2 || !strings.Contains(data, name) {
			t.Errorf("the data lacks %q or the name", text)
		}
	}
}

func TestAnyFileNameGivesAValidInitialiser(t *testing.T) {
	for name, want := range map[string]string{
		"pkg.plain_1": "PyInit_plain_1",
		"a-b*/(){":    "PyInit_a_b_____",
		"pkg.café":    "PyInitU_caf_dma",
		"名前":          "PyInitU_ldr85b",
	} {
		if c := written(t, name, ""); !strings.Contains(c, "PyMODINIT_FUNC "+want+"(void)") {
			t.Errorf("%s: want %s in %s", name, want, c[strings.LastIndex(c, "PyMODINIT_FUNC"):])
		}
	}
}

func TestCGrowsInStepWithAFunction(t *testing.T) {
	size := func(steps int) int {
		source := "def f(xs):\n"
		for i := range steps {
			source += fmt.Sprintf(" v%d = xs[0]\n if v%[1]d: last = v%[1]d\n", i)
		}
		return len(written(t, "m", source+" return last\n"))
	}
	if small, large := size(600), size(2400); large > 5*small {
		t.Errorf("four times the steps take %d bytes, from %d", large, small)
	}
}
