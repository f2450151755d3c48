package notebook

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom/python"
)

// magic is a piece of IPython's own syntax, such as "%time f()", "!ls" or "len?".
type magic struct {
	text string
	line string // the module's line for it, without the space around
}

var (
	cellMagicLine = regexp.MustCompile(`\A\s*%%(\w*)[^\r\n]*(?:\r\n|\r|\n)?`)
	// pythonCellMagics run the rest of their cell as Python, among the notebook's names.
	pythonCellMagics = []string{"time", "timeit", "capture", "prun", "debug", "pleach"}

	// The first group of each is what stays Python.
	magicLines = []*regexp.Regexp{
		regexp.MustCompile(`^([ \t]*)[%!?,;/]`),
		regexp.MustCompile(`^([ \t]*)[\pL\pN_.*]+\?\??\s*$`),
		regexp.MustCompile(`^([ \t]*(?:[\pL\pN_.,*()\[\] ]+=[ \t]*))(?:%\pL|![^=])`),
	}
	// IPython takes these without their "%", where they are no Python.
	bareMagic = regexp.MustCompile(`^()(?:pip|conda|mamba|cd|ls|cat|mkdir|rm|cp|mv|env|run|load_ext|matplotlib|time|timeit) +(\pL+|-[-\pL]|\.\.|\.?/[\pL\pN]|[~"'])`)
	operators = []string{"if", "in", "is", "not", "and", "or", "for"}
)

// cellMagic returns the lines of a cell up to its cell magic, if it has one, and
// whether the rest is Python.
func cellMagic(text string) (header string, isPython bool) {
	found := cellMagicLine.FindStringSubmatch(text)
	if found == nil {
		return "", true
	}
	return found[0], slices.Contains(pythonCellMagics, found[1])
}

// findMagic returns how much of a statement's first line comes before a magic, or -1.
func findMagic(text string) int {
	if strings.ContainsAny(text, "%!?,;/") {
		for _, form := range magicLines {
			if found := form.FindStringSubmatch(text); found != nil {
				return len(found[1])
			}
		}
	}
	if found := bareMagic.FindStringSubmatch(text); found != nil && !slices.Contains(operators, found[2]) {
		return 0
	}
	return -1
}

// mask returns the module's line for the statement that starts the lines, and how
// many of them that takes.
func (n *Notebook) mask(lines []string) (text string, taken int, masked bool) {
	start := findMagic(lines[0])
	if start < 0 {
		return lines[0], 1, false
	}
	for taken = 1; taken < len(lines) && strings.HasSuffix(strings.TrimRight(lines[taken-1], "\r\n"), `\`); {
		taken++
	}
	whole := strings.Join(lines[:taken], "")
	end := len(strings.TrimRight(whole, "\r\n"))
	if text = whole[:start] + n.stem + strconv.Itoa(len(n.magics)) + "_"; start == 0 {
		text = "#" + text
	}
	n.magics = append(n.magics, magic{whole[start:end], strings.TrimSpace(text)})
	return text + whole[end:], taken, true
}

// Unmask puts the magics back into a piece of the module.
func (n *Notebook) Unmask(text string) string {
	if !strings.Contains(text, n.stem) {
		return text
	}
	return regexp.MustCompile(`#?`+n.stem+`(?:\d+_|cell)`).ReplaceAllStringFunc(text, func(mask string) string {
		number, err := strconv.Atoi(strings.TrimSuffix(mask[strings.Index(mask, n.stem)+len(n.stem):], "_"))
		if err != nil || number >= len(n.magics) {
			return ""
		}
		return n.magics[number].text
	})
}

var (
	word      = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	magicName = regexp.MustCompile(`\A\s*%+\w+`)
)

// mentions returns a statement that reads each name which both the texts and the code have.
func mentions(texts []string, code string) string {
	unread := map[string]bool{}
	for _, name := range word.FindAllString(code, -1) {
		unread[name] = true
	}
	var statement strings.Builder
	for _, text := range texts {
		for _, name := range word.FindAllString(magicName.ReplaceAllString(text, ""), -1) {
			if unread[name] && isName(name) {
				statement.WriteString(name + ", ")
			}
			unread[name] = false
		}
	}
	return strings.TrimSpace(statement.String())
}

func isName(text string) bool {
	_, err := python.Parse("", []byte(text+" = 0"))
	return err == nil
}

// lineScanner follows strings and brackets through lines of Python, to tell where a
// statement starts. Elsewhere a line may well begin with "%" or "!=".
type lineScanner struct {
	quote     string // that ends the open string
	depth     int
	continued bool
}

func (s *lineScanner) atStatement() bool { return s.quote == "" && s.depth <= 0 && !s.continued }

func (s *lineScanner) scan(text string) {
	text, s.continued = strings.TrimRight(text, "\r\n"), false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
			s.continued = i == len(text)
		case s.quote != "":
			if strings.HasPrefix(text[i:], s.quote) {
				i, s.quote = i+len(s.quote)-1, ""
			}
		case c == '#':
			return
		case c == '"' || c == '\'':
			if s.quote = strings.Repeat(text[i:i+1], 3); !strings.HasPrefix(text[i:], s.quote) {
				s.quote = s.quote[:1]
			}
			i += len(s.quote) - 1
		case c == '(' || c == '[' || c == '{':
			s.depth++
		case c == ')' || c == ']' || c == '}':
			s.depth--
		}
	}
	if len(s.quote) == 1 && !s.continued {
		s.quote = ""
	}
}
