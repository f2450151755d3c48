package python_test

import (
	"testing"

	"github.com/pleach/pleach/transforms"
)

func TestLayoutOfRewrittenCode(t *testing.T) {
	phase, err := transforms.Load("testdata/layout.yml")
	if err != nil {
		t.Fatal(err)
	}
	results := phase.Test()
	if len(results) == 0 {
		t.Fatal("the rules have no tests")
	}
	for _, result := range results {
		if result.Failure != "" {
			t.Errorf("testdata/layout.yml:%d: %s", result.Line, result.Failure)
		}
	}
}
