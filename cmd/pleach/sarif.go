package main

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// sarifLog is the part of SARIF 2.1.0 that findings need.
type sarifLog struct {
	Schema  string      `json:"$schema"`
	Version string      `json:"version"`
	Runs    [1]sarifRun `json:"runs"`

	ruleIndex map[string]int
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations [1]struct {
		Successful bool          `json:"executionSuccessful"`
		Failures   []sarifResult `json:"toolExecutionNotifications,omitempty"`
	} `json:"invocations"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifRule struct {
	ID            string    `json:"id"`
	Description   sarifText `json:"shortDescription"`
	Configuration struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

// sarifResult also serves as a notification, which has no rule.
type sarifResult struct {
	RuleID    string           `json:"ruleId,omitempty"`
	RuleIndex *int             `json:"ruleIndex,omitempty"`
	Level     string           `json:"level"`
	Message   sarifText        `json:"message"`
	Locations [1]sarifLocation `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region,omitzero"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int       `json:"startLine"`
	StartColumn int       `json:"startColumn"`
	EndLine     int       `json:"endLine,omitzero"`
	EndColumn   int       `json:"endColumn,omitzero"`
	Snippet     sarifText `json:"snippet,omitzero"`
}

type sarifText struct {
	Text string `json:"text"`
}

// sarifMessage keeps quoted code, such as f[0](x), from being read as a link. Braces
// stay single: viewers take them for placeholders only in a message with arguments.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

func newSARIFLog(phases []*transforms.Phase) *sarifLog {
	log := &sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", ruleIndex: map[string]int{}}
	run := &log.Runs[0]
	run.ColumnKind, run.Results, run.Invocations[0].Successful = "unicodeCodePoints", []sarifResult{}, true
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "pleach", release, []sarifRule{}
	for _, phase := range phases {
		for _, rule := range phase.Rules {
			if _, listed := log.ruleIndex[rule.ID]; !listed {
				entry := sarifRule{ID: rule.ID, Description: sarifMessage(cmp.Or(rule.Description, rule.ID))}
				entry.Configuration.Level = rule.Level()
				log.ruleIndex[rule.ID], driver.Rules = len(driver.Rules), append(driver.Rules, entry)
			}
		}
	}
	return log
}

func (l *sarifLog) addFinding(_ *output, path string, finding *pipeline.Finding) error {
	region := sarifRegion{finding.Line, finding.Col, finding.EndLine, finding.EndCol, sarifText{strings.Clone(finding.Text)}}
	l.Runs[0].Results = append(l.Runs[0].Results, sarifResult{
		finding.Rule.ID, new(l.ruleIndex[finding.Rule.ID]), finding.Rule.Level(), sarifMessage(message(finding)), sarifLocations(path, region),
	})
	return nil
}

func (l *sarifLog) addFailure(path string, failure error) {
	var region sarifRegion
	if positioned, ok := errors.AsType[*dom.Error](failure); ok {
		region.StartLine, region.StartColumn = positioned.Line, positioned.Col
	}
	invocation := &l.Runs[0].Invocations[0]
	invocation.Successful = false
	invocation.Failures = append(invocation.Failures, sarifResult{
		Level: "error", Message: sarifMessage(failure.Error()), Locations: sarifLocations(path, region),
	})
}

func sarifLocations(path string, region sarifRegion) (locations [1]sarifLocation) {
	address := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		address.Scheme = "file"
	}
	locations[0].Physical.Artifact.URI, locations[0].Physical.Region = address.String(), region
	return locations
}
