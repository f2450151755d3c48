package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// placeSyntax is a place as findings give it. A column after the line is ignored.
var placeSyntax = regexp.MustCompile(`^(.+?)(?::cell (\d{1,9}))?:([1-9]\d{0,8})(?::\d+)?:?$`)

// These keep the answer on one screen, however many rules are alike.
const (
	mostMissesShown = 10
	farMissesShown  = 3
)

// explainWhy answers --why.
func (c *explainCommand) explainWhy(cmd *cobra.Command, args []string) error {
	place := placeSyntax.FindStringSubmatch(c.why)
	if place == nil || len(args) > 0 {
		return usageError(cmd, errors.New("--why takes FILE:LINE, and no other path"))
	}
	phases, err := c.require(cmd)
	if err != nil {
		return err
	}
	options := pipeline.WhyOptions{Rules: phases}
	options.Cell, _ = strconv.Atoi(place[2])
	options.Line, _ = strconv.Atoi(place[3])
	verdicts, err := pipeline.Why(cmd.Context(), c.sources(cmd, place[1:2]), options)
	out, shown := newOutput(cmd), nearestVerdicts(verdicts)
	for _, v := range shown {
		outcome := out.paint(red, "does not match")
		if v.Key == "" {
			outcome = out.paint(green, "matches")
		}
		fmt.Fprintf(out, "%s %s %s `%s`\n", out.place(place[1], &v.Span), printable(v.Rule.ID), outcome, printable(dom.Abridge(v.Text)))
		if v.Key != "" {
			fmt.Fprintf(out, "  %s: %s\n", v.Key, printable(v.Reason))
		} else if v.Rule.Unsafe != "" {
			fmt.Fprintf(out, "  unsafe: only `rewrite --unsafe` applies it: %s\n", printable(v.Rule.Unsafe))
		}
	}
	if hidden := len(verdicts) - len(shown); hidden > 0 {
		fmt.Fprintf(out, "%s came less near\n", plural(hidden, "other rule"))
	} else if len(verdicts) == 0 && err == nil {
		fmt.Fprintln(out, "no code of a kind that these rules look for starts on that line")
	}
	return out.finish(err, false)
}

// nearestVerdicts keeps the matches and the near misses, or if there are none of those,
// the misses that come nearest.
func nearestVerdicts(verdicts []pipeline.Verdict) []pipeline.Verdict {
	countUntil := func(isPast func(pipeline.Verdict) bool) int {
		if i := slices.IndexFunc(verdicts, isPast); i >= 0 {
			return i
		}
		return len(verdicts)
	}
	matches := countUntil(func(v pipeline.Verdict) bool { return v.Key != "" })
	near := countUntil(func(v pipeline.Verdict) bool { return v.Nearness < transforms.NearMiss })
	return verdicts[:min(cmp.Or(near, farMissesShown), matches+mostMissesShown, len(verdicts))]
}
