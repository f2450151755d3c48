package compiler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/cpython"
)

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
	tree := compiled(t, "x = "+strings.Join(expressions, "\nx = "), Options{})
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
