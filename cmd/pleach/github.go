package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
)

// GitHub Actions reads a line "::warning file=a.py,line=1::message" as an annotation.
var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	githubLevels   = map[string]string{"error": "error", "warning": "warning", "note": "notice"}
)

func writeGitHubFinding(out *output, path string, finding *pipeline.Finding) error {
	place := fmt.Sprintf("line=%d,endLine=%d", finding.Line, finding.EndLine)
	if finding.Cell > 0 {
		place = fmt.Sprintf("line=%d", finding.FileLine)
	} else if finding.Line == finding.EndLine { // GitHub takes columns only within one line
		place += fmt.Sprintf(",col=%d,endColumn=%d", finding.Col, finding.EndCol)
	}
	// The log shows only the message, so that has the place too.
	message := fmt.Sprintf("%s:%d:%d: %s", pipeline.InCell(path, finding.Cell), finding.Line, finding.Col, finding.Summary())
	return writeAnnotation(out, githubLevels[finding.Rule.Level()], path, place+",title="+githubProperty.Replace(finding.Rule.ID), message)
}

func writeGitHubFailure(out *output, path string, failure error) error {
	place := "title=pleach"
	if at := positionIn(path, failure); at != nil {
		place = fmt.Sprintf("line=%d,col=%d,%s", at.Line, at.Col, place)
	}
	return writeAnnotation(out, "error", path, place, failure.Error())
}

func writeAnnotation(out *output, level, path, properties, message string) error {
	file := githubProperty.Replace(pipeline.RepositoryPath(path))
	_, err := fmt.Fprintln(out, printable(fmt.Sprintf("::%s file=%s,%s::%s", level, file, properties, githubMessage.Replace(message))))
	return err
}

// positionIn returns the place in a file that an error names, or nil.
func positionIn(path string, failure error) *dom.Error {
	if at, ok := errors.AsType[*dom.Error](failure); ok && at.File == path {
		return at
	}
	return nil
}
