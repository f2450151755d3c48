package playground

import (
	"errors"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// fault is an error, for the page to show at its place.
type fault struct {
	// In names the editor that has the mistake, "source" or "query", or is "" for neither.
	In string `json:"in"`
	// Line and Col count from 1, in characters. They are 0 for the text as a whole.
	Line    int    `json:"line"`
	Col     int    `json:"col"`
	Message string `json:"message"`
}

// queryError marks the errors within it as mistakes in the query.
type queryError struct{ error }

func inQuery(err error) error {
	if err == nil {
		return nil
	}
	return queryError{err}
}

func (e *evaluation) addFaults(err error) {
	editor := ""
	if marked, ok := err.(queryError); ok {
		editor, err = "query", marked.error
	}
	for _, err := range dom.Faults(err) {
		f := fault{In: editor, Message: err.Error()}
		if at, ok := errors.AsType[*match.SyntaxError](err); ok && editor != "" {
			f = fault{editor, at.Line, at.Col, at.Message}
		} else if at, ok := errors.AsType[*dom.Error](err); ok {
			if f = (fault{editor, at.Line, at.Col, at.Message}); editor == "" {
				f.In = "source"
			}
		}
		e.Faults = append(e.Faults, f)
	}
}
