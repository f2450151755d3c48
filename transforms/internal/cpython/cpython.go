// Package cpython lets tests ask CPython for the right answer.
package cpython

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

// Ask runs the interpreter that PLEACH_TEST_PYTHON names, or else python3, with
// some arguments. It writes question to it as JSON, and reads answer from it.
func Ask(t testing.TB, question, answer any, args ...string) {
	t.Helper()
	input, err := json.Marshal(question)
	if err != nil {
		t.Fatal(err)
	}
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("PLEACH_TEST_PYTHON"), "python3"), append([]string{"-Wignore"}, args...)...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, answer)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
}
