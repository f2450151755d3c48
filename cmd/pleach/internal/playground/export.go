package playground

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pleach/pleach/transforms"
)

// rulesName is what the page calls the rule file that it offers for download.
const rulesName = "rules.yml"

// export takes the work out of the page: the query as a rule file, and the command
// that does on the working folder what the page shows.
type export struct {
	Name    string `json:"name"`
	Rules   string `json:"rules"`
	Command string `json:"command"`
}

// export is given the query's rules once they are known.
func (e *evaluation) export(rules []transforms.Rule) export {
	query, isDefault := strings.TrimSpace(e.request.Query), e.language == transforms.Languages()[0]
	if e.request.Mode == "rules" {
		words := []string{"pleach", "check", "--rules", rulesName}
		if rules == nil || slices.ContainsFunc(rules, func(r transforms.Rule) bool { return r.Rewrites() }) {
			words[1] = "rewrite"
		}
		if slices.ContainsFunc(rules, func(r transforms.Rule) bool { return r.Rewrites() && r.Unsafe != "" }) {
			words = append(words, "--unsafe")
		}
		return export{rulesName, e.request.Query, strings.Join(words, " ")}
	}
	type rule struct {
		ID      string `yaml:"id"`
		Match   string `yaml:"match,omitempty"`
		Pattern string `yaml:"pattern,omitempty"`
	}
	file := struct {
		Language string `yaml:"language,omitempty"`
		Rules    []rule `yaml:"rules"`
	}{Rules: []rule{{ID: "my-rule"}}}
	command := "pleach query --language " + e.language.Name
	switch {
	case e.request.Mode == "pattern":
		file.Rules[0].Pattern, command = query, command+" --pattern"
	case strings.HasPrefix(query, "-"):
		command += " --"
		fallthrough
	default:
		file.Rules[0].Match = query
	}
	if !isDefault {
		file.Language = e.language.Name
	}
	text, _ := yaml.Dump(file, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	return export{rulesName, string(text), command + " '" + strings.ReplaceAll(query, "'", `'\''`) + "'"}
}
