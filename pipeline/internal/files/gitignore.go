package files

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore file.
type ignoreRule struct {
	base        string // the folder of that file, absolute and ending in a separator
	glob        string
	anchored    bool // glob is for the path from base, not for the name alone
	negated     bool
	foldersOnly bool
}

// ignoreRules are in rising order of precedence.
type ignoreRules []ignoreRule

// literalBraces disarms the one piece of doublestar's syntax that git lacks.
var literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func parseIgnoreRule(base, line string) (rule ignoreRule, ok bool) {
	glob := strings.TrimRight(line, " ")
	if glob == "" || glob[0] == '#' {
		return rule, false
	}
	if len(glob) < len(line) && strings.HasSuffix(glob, `\`) {
		glob += " "
	}
	rule.base = strings.TrimSuffix(base, string(filepath.Separator)) + string(filepath.Separator)
	glob, rule.negated = strings.CutPrefix(glob, "!")
	glob, rule.foldersOnly = strings.CutSuffix(glob, "/")
	rule.anchored = strings.Contains(glob, "/")
	if strings.HasSuffix(glob, "/**") {
		glob += "/*" // what the folder holds, but not the folder
	}
	rule.glob = literalBraces.Replace(strings.TrimPrefix(glob, "/"))
	return rule, doublestar.ValidatePattern(rule.glob)
}

// with adds the rules of a file, which as for git need not exist or be readable.
func (rules ignoreRules) with(folder, file string) ignoreRules {
	data, _ := os.ReadFile(filepath.Join(folder, file))
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		if rule, ok := parseIgnoreRule(folder, strings.TrimRight(line, "\r\n")); ok {
			rules = append(rules, rule)
		}
	}
	return rules
}

// within returns the rules in force in a folder, given those of its parent.
func (rules ignoreRules) within(folder string) ignoreRules {
	if isRepository(folder) {
		rules = ignoreRules{}.with(folder, ".git/info/exclude")
	}
	return rules.with(folder, ".gitignore")
}

// inheritedRules returns those that a folder gets from the repository around it.
func inheritedRules(folder string) ignoreRules {
	var above []string
	for !isRepository(folder) {
		if folder == filepath.Dir(folder) {
			return nil
		}
		folder = filepath.Dir(folder)
		above = append(above, folder)
	}
	var rules ignoreRules
	for _, parent := range slices.Backward(above) {
		rules = rules.within(parent)
	}
	return rules
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// ignores judges an absolute path by itself alone: the walk has passed its parents.
func (rules ignoreRules) ignores(absolute string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		relative, below := strings.CutPrefix(absolute, rule.base)
		if relative = filepath.ToSlash(relative); !rule.anchored {
			relative = path.Base(relative)
		}
		if (below || !rule.anchored) && (isFolder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, relative) {
			return !rule.negated
		}
	}
	return false
}
