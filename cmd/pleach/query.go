package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

type queryCommand struct {
	stageFlags
	sourceFlags
	languageFlag
	pattern, where string
	vars           []string
	json           bool
}

func newQueryCommand() *cobra.Command {
	var c queryCommand
	cmd := &cobra.Command{
		Use:   "query {XPATH | --pattern CODE} [PATH...]",
		Short: "Search source code by XPath or by a code pattern",
		Long: `Print each hit as file:line:col: text. A PATH is a file, a folder, or - for standard
input; the default is the working folder. The status is 1 if nothing is found.`,
		Example: `  pleach query '//p:FunctionDef[count(args/*/args/*) > 5]/@name' src
  pleach query --pattern 'open($$$ARGS)' --where 'not(ancestor::p:withitem)' src
  pleach query '//p:Call[@callee = $f]' --var f=os.system --var f=os.popen src`,
		GroupID: treesGroup,
		RunE:    c.run,
	}
	c.stageFlags.register(cmd)
	c.sourceFlags.register(cmd)
	c.languageFlag.register(cmd, "search only this language (default: each that the query is valid in)")
	cmd.Flags().StringVarP(&c.pattern, "pattern", "p", "", "search for `CODE`, in which $X is one node and $$$XS any number")
	cmd.Flags().StringVar(&c.where, "where", "", "an `XPATH` that must hold at each match of --pattern")
	cmd.Flags().StringArrayVar(&c.vars, "var", nil, "add to an XPath variable, as `NAME=VALUE`; repeat it for a set")
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object for each hit")
	return cmd
}

func (c *queryCommand) run(cmd *cobra.Command, args []string) (err error) {
	options := pipeline.SearchOptions{Pattern: c.pattern, Where: c.where, Language: c.language(), Vars: map[string][]string{}}
	if c.pattern == "" {
		if len(args) == 0 || cmd.Flags().Changed("pattern") {
			return usageError(cmd, errors.New("give an XPath, or code with --pattern"))
		}
		options.XPath, args = args[0], args[1:]
	}
	for _, binding := range c.vars {
		name, value, found := strings.Cut(strings.TrimPrefix(binding, "$"), "=")
		if !found || name == "" {
			return usageError(cmd, fmt.Errorf("--var takes NAME=VALUE, not %q", binding))
		}
		options.Vars[name] = append(options.Vars[name], value)
	}
	if options.Stage, err = c.stage(); err != nil {
		return err
	}
	out, hits := newOutput(cmd), tally{}
	err = pipeline.Search(cmd.Context(), c.sources(cmd, args), options, func(file pipeline.SearchResult) error {
		if c.json && file.Err == nil {
			if file.Err = checkJSONSize(file.Path, file.Hits, hitSize); file.Err != nil {
				file.Hits = nil
			}
		}
		hits.add(len(file.Hits))
		for i := range file.Hits {
			if !c.json {
				writeHit(out, file.Path, &file.Hits[i])
			} else if err := out.writeJSON(newJSONHit(file.Path, &file.Hits[i])); err != nil {
				return err
			}
		}
		return out.endFile(file.Err)
	})
	if err == nil {
		out.summarise(hits.of("hit"))
	}
	return out.finish(err, hits.items == 0)
}

func writeHit(out *output, path string, hit *pipeline.Hit) {
	text := hit.Text
	if hit.Values != nil {
		text = strings.Join(hit.Values, " ")
	}
	line, whole := firstLine(text)
	if !whole {
		line += " ..."
	}
	out.WriteString(out.place(path, &hit.Span) + " " + printable(line) + "\n")
}

// jsonPlace starts the object of every hit and finding.
type jsonPlace struct {
	File    string `json:"file"`
	Cell    int    `json:"cell,omitempty"`
	Line    int    `json:"line"`
	Col     int    `json:"col"`
	EndLine int    `json:"end_line"`
	EndCol  int    `json:"end_col"`
}

func newJSONPlace(path string, span *pipeline.Span) jsonPlace {
	return jsonPlace{path, span.Cell, span.Line, span.Col, span.EndLine, span.EndCol}
}

// maxJSONText caps the code that JSON quotes from one file. Each object has all of
// its match, so on a long chain they grow as the square of its length.
const maxJSONText = 256 << 20

func checkJSONSize[T any](path string, matches []T, size func(*T) int) error {
	total := 0
	for i := range matches {
		total += size(&matches[i])
	}
	if total > maxJSONText {
		return fmt.Errorf("%s: the text of the matches, which lie within each other, exceeds the limit of %d MiB for JSON; the other formats have no such limit", path, maxJSONText>>20)
	}
	return nil
}

func hitSize(hit *pipeline.Hit) int {
	if hit.Values != nil {
		return 0
	}
	return len(hit.Text)
}

type jsonHit struct {
	jsonPlace
	Text  *string `json:"text,omitempty"`
	Value any     `json:"value,omitempty"`
}

func newJSONHit(path string, hit *pipeline.Hit) jsonHit {
	object := jsonHit{jsonPlace: newJSONPlace(path, &hit.Span)}
	switch {
	case hit.Set:
		object.Value = append([]string{}, hit.Values...)
	case hit.Values != nil:
		object.Value = strings.Join(hit.Values, " ")
	default:
		object.Text = &hit.Text
	}
	return object
}
