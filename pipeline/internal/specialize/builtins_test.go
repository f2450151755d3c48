package specialize

import (
	"testing"

	"github.com/pleach/pleach/transforms/builtins"
)

func TestEveryFormThatTheTableNamesIsBuilt(t *testing.T) {
	named := map[string]bool{}
	for row := range builtins.All() {
		if form := row.Typed.Form; form != "" && hasTypedForm(row.Name) {
			named[form] = true
			if builtinForms[form].apply == nil {
				t.Errorf("%s names the form %q, which does not exist", row.Name, form)
			}
		}
	}
	if len(named) != len(builtinForms) {
		t.Errorf("rows name %d of the %d forms", len(named), len(builtinForms))
	}
}
