package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pleach/pleach/pipeline"
)

// style is the parameter of a terminal's escape sequence.
type style string

const (
	bold   style = "1"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// output is a command's standard output, and the count of the files that failed.
type output struct {
	*bufio.Writer
	cmd      *cobra.Command
	terminal bool
	colour   bool
	failures int
}

func newOutput(cmd *cobra.Command) *output {
	o := &output{Writer: bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10), cmd: cmd, terminal: isTerminal(cmd.OutOrStdout())}
	o.colour = o.terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return o
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (o *output) paint(s style, text string) string {
	if !o.colour || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// position renders the file:line:col that starts a line of output.
func (o *output) position(path string, line, col int) string {
	return o.paint(bold, printable(path)+":"+strconv.Itoa(line)+":"+strconv.Itoa(col)+":")
}

// place is position for a span, which may be in a notebook.
func (o *output) place(path string, at *pipeline.Span) string {
	return o.position(pipeline.InCell(path, at.Cell), at.Line, at.Col)
}

// tally counts the files of a run, and the hits, findings or changes in them.
type tally struct{ files, filesWith, items int }

func (t *tally) add(items int) {
	t.files, t.filesWith, t.items = t.files+1, t.filesWith+min(items, 1), t.items+items
}

// of renders "3 findings in 2 of 10 files".
func (t *tally) of(noun string) string {
	if t.items == 0 {
		return fmt.Sprintf("no %ss in %s", noun, plural(t.files, "file"))
	}
	return fmt.Sprintf("%s in %d of %s", plural(t.items, noun), t.filesWith, plural(t.files, "file"))
}

// say writes a line to standard error, after all the output so far.
func (o *output) say(text string) {
	o.Flush()
	fmt.Fprintln(o.cmd.ErrOrStderr(), printable(text))
}

// summarise ends a run with its counts, if a person is there to read them.
func (o *output) summarise(counts string) {
	if o.failures > 0 {
		counts += "; " + plural(o.failures, "file") + " failed"
	}
	if isTerminal(o.cmd.ErrOrStderr()) {
		o.say(counts)
	}
}

// endFile reports a file's error, if it has one, and lets a person see the file's
// results now. Its own error, that the output is lost, stops the command.
func (o *output) endFile(failure error) error {
	var err error
	if failure != nil || o.terminal {
		err = o.Flush()
	} else {
		_, err = o.Write(nil)
	}
	if failure != nil {
		o.failures++
		printError(o.cmd, failure)
	}
	return err
}

// finish returns what the command should: err, or else its exit status.
func (o *output) finish(err error, negative bool) error {
	switch lost := o.Flush(); {
	case err != nil:
		return err
	case lost != nil:
		return lost
	case o.failures > 0:
		return exitError
	case negative:
		return exitNegative
	}
	return nil
}

// writeJSON writes one line. Go leaves in a string some characters that terminals obey.
func (o *output) writeJSON(value any) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := o.WriteString(escapeControls(strings.TrimSuffix(line.String(), "\n"), `\u%04x`) + "\n")
	return err
}

// printable spells out the characters that would move the cursor, command the
// terminal or reorder the line. Tabs stay.
func printable(text string) string { return escapeControls(text, `\x%02x`) }

// printableLines is printable for text of several lines.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

func escapeControls(text, byteFormat string) string {
	isControl := func(r rune) bool {
		return r < ' ' && r != '\t' || r >= 0x7F && (r < 0xA0 || unicode.Is(unicode.Bidi_Control, r))
	}
	if !strings.ContainsFunc(text, isControl) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, byteFormat, text[0])
		case !isControl(r):
			out.WriteRune(r)
		case r <= 0xFF:
			fmt.Fprintf(&out, byteFormat, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		text = text[size:]
	}
	return out.String()
}

// firstLine cuts text at its first line end, or where it grows too long to read.
func firstLine(text string) (line string, whole bool) {
	const longest = 400
	line = text[:min(len(text), longest)]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	for len(line) < len(text) && line != "" && !utf8.RuneStart(text[len(line)]) {
		line = line[:len(line)-1]
	}
	return line, len(line) == len(text)
}

// plural renders "1 file" or "2 files".
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// writePatch writes the bytes of a diff as they are, unless a terminal would read them.
func (o *output) writePatch(patch []byte) {
	if !o.terminal {
		o.Write(patch)
		return
	}
	styles := map[byte]style{'+': green, '-': red, '@': cyan}
	for line := range strings.Lines(string(patch)) {
		text := printable(strings.TrimRight(line, "\r\n"))
		if s, styled := styles[line[0]]; styled {
			text = o.paint(s, text)
		}
		fmt.Fprintln(o, text)
	}
}

// writeSource writes a file's bytes as they are, unless a terminal would read them.
func (o *output) writeSource(text []byte) {
	if o.terminal {
		text = []byte(printableLines(strings.ReplaceAll(string(text), "\r\n", "\n")))
	}
	o.Write(text)
}
