package files

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is one line in the syntax of a .gitignore file.
type pattern struct {
	base        string // the folder that it starts from, absolute and ending in a separator
	glob        string
	anchored    bool // glob is for the path from base, not for the name alone
	negated     bool
	foldersOnly bool
}

// Patterns are lines in the syntax of a .gitignore file. The last one that
// matches a path decides.
type Patterns []pattern

// toDoublestar translates git's globs for the library, which takes braces for
// alternatives and has no named classes of characters.
var toDoublestar = strings.NewReplacer(
	`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:alnum:]", "0-9A-Za-z", "[:alpha:]", "A-Za-z", "[:blank:]", " \t", "[:cntrl:]", "\x01-\x1f\x7f",
	"[:digit:]", "0-9", "[:graph:]", `"-~\!`, "[:lower:]", "a-z", "[:print:]", " -~",
	"[:punct:]", ":-@\\[-`\\{-~\"-.\\!", "[:space:]", " \t-\r", "[:upper:]", "A-Z", "[:xdigit:]", "0-9A-Fa-f",
)

// parsePattern returns false for a comment, a blank line or a malformed glob.
func parsePattern(base, line string) (p pattern, ok bool) {
	glob := strings.TrimRight(line, " ")
	if glob == "" || glob[0] == '#' {
		return p, false
	}
	if len(glob) < len(line) && strings.HasSuffix(glob, `\`) {
		glob += " "
	}
	p.base = strings.TrimSuffix(base, string(filepath.Separator)) + string(filepath.Separator)
	glob, p.negated = strings.CutPrefix(glob, "!")
	glob, p.foldersOnly = strings.CutSuffix(glob, "/")
	p.anchored = strings.Contains(glob, "/")
	if strings.HasSuffix(glob, "/**") {
		glob += "/*" // what the folder holds, but not the folder
	}
	p.glob = toDoublestar.Replace(strings.TrimPrefix(glob, "/"))
	return p, doublestar.ValidatePattern(p.glob)
}

// ParsePatterns reads patterns that a user gave, which start from the absolute
// folder base. Unlike git, it takes a leading "./" for that folder.
func ParsePatterns(base string, lines []string) (Patterns, error) {
	patterns := make(Patterns, len(lines))
	for i, line := range lines {
		if rest, dotted := strings.CutPrefix(line, "./"); dotted && rest != "" {
			line = "/" + rest
		} else if rest, dotted := strings.CutPrefix(line, "!./"); dotted && rest != "" {
			line = "!/" + rest
		}
		var ok bool
		if patterns[i], ok = parsePattern(base, line); !ok {
			return nil, fmt.Errorf("%q is not a pattern", lines[i])
		}
	}
	return patterns, nil
}

func (p pattern) matches(absolute string, isFolder bool) bool {
	relative, below := strings.CutPrefix(absolute, p.base)
	if relative = filepath.ToSlash(relative); !p.anchored {
		relative = path.Base(relative)
	}
	return (below || !p.anchored) && (isFolder || !p.foldersOnly) && doublestar.MatchUnvalidated(p.glob, relative)
}

// ignores judges an absolute path by itself alone: the walk has passed its parents.
func (patterns Patterns) ignores(absolute string, isFolder bool) bool {
	for _, p := range slices.Backward(patterns) {
		if p.matches(absolute, isFolder) {
			return !p.negated
		}
	}
	return false
}
