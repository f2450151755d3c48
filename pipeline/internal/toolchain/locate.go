package toolchain

import (
	"context"
	_ "embed"
	"os/exec"
)

//go:embed locate.py
var locateScript string

// ProjectFolderOf returns the folder that the interpreter imports a top-level module from.
// It returns "" for one that is missing, of the standard library, or among the installed packages.
func (i *Interpreter) ProjectFolderOf(ctx context.Context, name string) string {
	command := exec.CommandContext(ctx, i.Executable, "-P", "-c", locateScript, name)
	command.Env = i.Environ
	// Whatever is wrong with the name, Python says so when it is asked to run it.
	folder, _ := command.Output()
	return string(folder)
}
