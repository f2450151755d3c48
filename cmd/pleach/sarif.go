package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// sarifLog is the part of SARIF 2.1.0 that findings need.
type sarifLog struct {
	Schema  string      `json:"$schema"`
	Version string      `json:"version"`
	Runs    [1]sarifRun `json:"runs"`

	ruleIndex map[string]int
	// seen counts the results so far with each fingerprint.
	seen map[[sha256.Size]byte]int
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
	Short         sarifText `json:"shortDescription"`
	Full          sarifText `json:"fullDescription"`
	Help          sarifText `json:"help"`
	Configuration struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

// sarifResult also serves as a notification, which has no rule.
type sarifResult struct {
	RuleID       string            `json:"ruleId,omitempty"`
	RuleIndex    *int              `json:"ruleIndex,omitempty"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    [1]sarifLocation  `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints,omitempty"`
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
	StartColumn int       `json:"startColumn,omitzero"`
	EndLine     int       `json:"endLine,omitzero"`
	EndColumn   int       `json:"endColumn,omitzero"`
	Snippet     sarifText `json:"snippet,omitzero"`
}

type sarifText struct {
	Text string `json:"text"`
}

// sarifMessage keeps quoted code from being read as a placeholder, such as {0}, or as
// a link, such as f[0](x).
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func newSARIFLog(phases []*transforms.Phase) *sarifLog {
	log := &sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", ruleIndex: map[string]int{}, seen: map[[sha256.Size]byte]int{}}
	run := &log.Runs[0]
	run.ColumnKind, run.Results, run.Invocations[0].Successful = "unicodeCodePoints", []sarifResult{}, true
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "pleach", release, []sarifRule{}
	for _, phase := range phases {
		for _, rule := range phase.Rules {
			if _, listed := log.ruleIndex[rule.ID]; !listed {
				log.ruleIndex[rule.ID], driver.Rules = len(driver.Rules), append(driver.Rules, newSARIFRule(&rule))
			}
		}
	}
	return log
}

// sarifLongest is the most bytes of a description, which code scanning limits, and of a snippet.
const sarifLongest = 1000

func newSARIFRule(rule *transforms.Rule) sarifRule {
	description := cmp.Or(rule.Description, rule.Message, rule.ID)
	short, _ := firstLine(description)
	help := description
	if rule.Replace != nil && *rule.Replace != "" {
		help += "\n\npleach rewrite replaces it with: " + strings.TrimSpace(*rule.Replace)
	}
	help += "\n\nThe comment \"pleach: ignore[" + rule.ID + "]\" silences the rule on its line."
	full := strings.ToValidUTF8(description[:min(len(description), sarifLongest)], "")
	entry := sarifRule{ID: rule.ID, Short: sarifMessage(short), Full: sarifMessage(full), Help: sarifMessage(help)}
	entry.Configuration.Level = rule.Level()
	return entry
}

func (l *sarifLog) addFinding(_ *output, path string, finding *pipeline.Finding) error {
	region, message := sarifRegion{finding.Line, finding.Col, finding.EndLine, finding.EndCol, sarifText{}}, finding.Summary()
	if finding.Cell > 0 {
		region, message = sarifRegion{StartLine: finding.FileLine}, fmt.Sprintf("cell %d, line %d: %s", finding.Cell, finding.Line, message)
	} else if len(finding.Text) <= sarifLongest {
		region.Snippet.Text = strings.Clone(finding.Text)
	}
	locations := sarifLocations(path, region)
	// Code scanning follows a result from one commit to the next by this key.
	hash := sha256.Sum256([]byte(locations[0].Physical.Artifact.URI + "\x00" + finding.Rule.ID + "\x00" + finding.Fingerprint()))
	l.seen[hash]++
	l.Runs[0].Results = append(l.Runs[0].Results, sarifResult{
		finding.Rule.ID, new(l.ruleIndex[finding.Rule.ID]), finding.Rule.Level(), sarifMessage(message), locations,
		map[string]string{"primaryLocationLineHash": fmt.Sprintf("%x:%d", hash[:8], l.seen[hash])},
	})
	return nil
}

func (l *sarifLog) addFailure(_ *output, path string, failure error) error {
	var region sarifRegion
	if at := positionIn(path, failure); at != nil {
		region.StartLine, region.StartColumn = at.Line, at.Col
	}
	invocation := &l.Runs[0].Invocations[0]
	invocation.Successful = false
	invocation.Failures = append(invocation.Failures, sarifResult{
		Level: "error", Message: sarifMessage(failure.Error()), Locations: sarifLocations(path, region),
	})
	return nil
}

func sarifLocations(path string, region sarifRegion) (locations [1]sarifLocation) {
	address := url.URL{Path: pipeline.RepositoryPath(path)}
	if filepath.IsAbs(address.Path) {
		address.Scheme = "file"
	}
	locations[0].Physical.Artifact.URI, locations[0].Physical.Region = address.String(), region
	return locations
}
