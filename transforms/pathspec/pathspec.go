// Package pathspec matches paths against lines in the syntax of a .gitignore file.
// That syntax serves for a rule's `paths`, for --exclude, and for .gitignore files
// where git itself cannot be asked.
//
// A line with a slash before its end is a glob for the path from some base folder;
// any other is a glob for one name, at any depth. Of the lines that match, the last
// decides, and one that starts with "!" decides against.
package pathspec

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

// WithFile returns the patterns followed by those in the text of a .gitignore file
// of the absolute folder base. As git does, it passes over a malformed line.
func (patterns Patterns) WithFile(base, text string) Patterns {
	patterns = slices.Clip(patterns)
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if p, ok := parsePattern(base, strings.TrimRight(line, "\r\n")); ok {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// Parse reads patterns that a user gave, which start from the absolute
// folder base. Unlike git, it takes a leading "./" for that folder.
func Parse(base string, lines []string) (Patterns, error) {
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

// Match judges an absolute path by itself alone, for a walk that has passed its parents.
func (patterns Patterns) Match(absolute string, isFolder bool) bool {
	for _, p := range slices.Backward(patterns) {
		if p.matches(absolute, isFolder) {
			return !p.negated
		}
	}
	return false
}

// Select reports whether the patterns choose a file, given by its absolute path. A
// pattern counts if it matches the file or a folder between its base and the file, so
// "!" can take one file out of a chosen folder. Patterns that begin with "!" take
// away from everything.
func (patterns Patterns) Select(file string) bool {
	for _, p := range slices.Backward(patterns) {
		for path := file; !strings.HasPrefix(p.base, path+string(filepath.Separator)) && path != filepath.Dir(path); path = filepath.Dir(path) {
			if p.matches(path, path != file) {
				return !p.negated
			}
		}
	}
	return len(patterns) == 0 || patterns[0].negated
}

// Locate returns the absolute paths of a base folder and of a file, for [Parse] and
// [Patterns.Select]. If the file lies below the folder only once symbolic links are
// followed, it follows them.
func Locate(base, file string) (absoluteBase, absoluteFile string) {
	base, _ = filepath.Abs(base)
	file, _ = filepath.Abs(file)
	if strings.HasPrefix(file, base+string(filepath.Separator)) {
		return base, file
	}
	realBase, baseErr := filepath.EvalSymlinks(base)
	folder, fileErr := filepath.EvalSymlinks(filepath.Dir(file))
	if baseErr != nil || fileErr != nil {
		return base, file
	}
	return realBase, filepath.Join(folder, filepath.Base(file))
}
