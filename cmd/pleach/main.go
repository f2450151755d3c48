// Command pleach searches and rewrites source code with rules, and compiles Python
// to native extension modules. docs/commands.md describes it.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() { os.Exit(withHeapFloor(func() int { return execute(newRootCommand()) })) }

// exitStatus is an error that ends the command with that status and no message.
type exitStatus int

const (
	// exitNegative is a command's answer no: no hit, a difference, a finding or a failed test.
	exitNegative exitStatus = 1
	exitError    exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// execute runs a command and returns its exit status.
func execute(root *cobra.Command) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			printError(root, fmt.Errorf("internal error, a bug in pleach: %v", cause))
			status = int(exitError)
		}
	}()
	err := root.Execute()
	if silent, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(silent)
	}
	printError(root, err)
	return int(exitError)
}

// printError writes to standard error. Messages quote users' text, which must not
// be able to command the terminal.
func printError(cmd *cobra.Command, err error) {
	fmt.Fprintln(cmd.ErrOrStderr(), printableLines(err.Error()))
}
