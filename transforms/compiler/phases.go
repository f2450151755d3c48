package compiler

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/pleach/pleach/transforms"
)

//go:embed rules/*.yml
var ruleFiles embed.FS

const (
	desugarPhase  = "desugar"
	optimizePhase = "optimize"
)

// Sugar is an XPath that selects nothing once the desugar phase has run.
const Sugar = `//p:With | //p:AsyncWith | //p:Assert | //p:Match | //p:TryStar | //p:AnnAssign
	| //p:ListComp | //p:SetComp | //p:DictComp | //p:GeneratorExp
	| //p:ExceptHandler[@name] | //decorator_list/* | //p:Name[@id = '__debug__']`

// compiledPhases maps a minor version to its phases, which are made on first use.
var compiledPhases sync.Map

// Phases returns desugar and optimize for Python 3.minor. 0 means the newest.
func Phases(minor int) ([]*transforms.Phase, error) {
	if minor == 0 {
		minor = newestMinor
	}
	phases, _ := compiledPhases.LoadOrStore(minor, sync.OnceValues(func() ([]*transforms.Phase, error) {
		rules, err := readRules()
		if err != nil {
			return nil, err
		}
		desugar, desugarErr := transforms.NewPhase(desugarPhase, newLanguage(sugarLanguage, minor), rules[sugarLanguage])
		optimize, optimizeErr := transforms.NewPhase(optimizePhase, newLanguage(coreLanguage, minor), rules[coreLanguage])
		return []*transforms.Phase{desugar, optimize}, errors.Join(desugarErr, optimizeErr)
	}))
	return phases.(func() ([]*transforms.Phase, error))()
}

// readRules returns the rules of all the files, by the name of their language. Where
// the order of two rules matters, their priorities say so.
func readRules() (map[string][]transforms.Rule, error) {
	byLanguage := map[string][]transforms.Rule{}
	names, _ := fs.Glob(ruleFiles, "rules/*.yml")
	for _, name := range names {
		data, _ := ruleFiles.ReadFile(name)
		language, rules, err := transforms.ReadRules(name, data)
		if err != nil {
			return nil, err
		}
		if language.Name != sugarLanguage && language.Name != coreLanguage {
			return nil, fmt.Errorf("%s: the language must be %s or %s", name, sugarLanguage, coreLanguage)
		}
		byLanguage[language.Name] = append(byLanguage[language.Name], rules...)
	}
	return byLanguage, nil
}
