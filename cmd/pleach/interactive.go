package main

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/pleach/pleach/pipeline"
)

const interactiveHelp = `y  make this change
n  leave it
a  make this one and the rest in this file
d  leave this one and the rest in this file
q  leave this one and stop; the changes accepted so far are written
`

// asker shows each change of rewrite --interactive, and reads the answer.
type asker struct {
	out     *output
	answers *bufio.Reader
	stopped bool
}

func (a *asker) confirm(change pipeline.Proposal) pipeline.Answer {
	var ids []string
	for _, rule := range change.Rules {
		ids = append(ids, rule.ID)
	}
	fmt.Fprintln(a.out, a.out.place(change.Path, &change.Span), printable(strings.Join(ids, ", ")))
	_, hunks, _ := strings.Cut(string(change.Patch), "\n@@")
	a.out.writePatch([]byte("@@" + hunks))
	answers := map[string]pipeline.Answer{
		"y": pipeline.Accept, "yes": pipeline.Accept, "n": pipeline.Decline, "no": pipeline.Decline, "a": pipeline.AcceptRest, "d": pipeline.DeclineRest,
	}
	for {
		fmt.Fprint(a.out, a.out.paint(bold, "Make this change [y,n,a,d,q,?]? "))
		a.out.Flush()
		line, ended := a.answers.ReadString('\n')
		word := strings.ToLower(strings.TrimSpace(line))
		if answer, known := answers[word]; known {
			fmt.Fprintln(a.out)
			return answer
		}
		if a.stopped = word == "q" || ended != nil; a.stopped {
			fmt.Fprintln(a.out)
			return pipeline.DeclineRest
		}
		fmt.Fprint(a.out, interactiveHelp)
	}
}
