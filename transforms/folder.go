package transforms

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LoadAll is [Load] for several names, each of which may also be a folder of rule
// files. Each file is a phase. Its error joins the mistakes in all of them.
func LoadAll(names ...string) ([]*Phase, error) {
	files, err := RuleFiles(names...)
	phases, faults := make([]*Phase, len(files)), make([]error, len(files))
	for i, name := range files {
		phases[i], faults[i] = Load(name)
	}
	if err := errors.Join(append(faults, err)...); err != nil {
		return nil, err
	}
	return phases, nil
}

// RuleFiles returns the names, with each folder replaced by the rule files below it
// in order of path. Those are the files that [IsRuleFile] accepts, outside hidden folders.
func RuleFiles(names ...string) ([]string, error) {
	var files []string
	var faults []error
	for _, name := range names {
		if info, err := os.Stat(name); err != nil || !info.IsDir() || IsPack(name) {
			files = append(files, name)
			continue
		}
		var found []string
		err := fs.WalkDir(os.DirFS(name), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", name, err)
			case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case !entry.IsDir() && IsRuleFile(path):
				found = append(found, filepath.Join(name, path))
			}
			return nil
		})
		if err == nil && len(found) == 0 {
			err = fmt.Errorf("%s: the folder has no .yml, .yaml or .json file", name)
		}
		slices.Sort(found)
		files, faults = append(files, found...), append(faults, err)
	}
	return files, errors.Join(faults...)
}

// IsRuleFile reports whether a file in a folder of rules is taken for a rule file: it
// is YAML or JSON, and neither hidden nor a JSON schema.
func IsRuleFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(name)) && name[0] != '.' && !strings.HasSuffix(name, ".schema.json")
}
