package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
)

// SkipsPath reports whether the go command passes over a file, given its path from
// a folder that is searched as by "./...".
func SkipsPath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name == "vendor" || name == "testdata" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") {
			return true
		}
	}
	return false
}

// IsGenerated reports whether a file has the comment by which a program marks its output.
func IsGenerated(data []byte) bool {
	if !bytes.Contains(data, []byte("DO NOT EDIT.")) {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", data, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(file)
}
