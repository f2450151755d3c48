package annotate

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"sync"
)

//go:embed page.html
var pageTemplates string

//go:embed page.css
var styles string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"styles": func() template.CSS { return template.CSS(styles) },
		"commas": withCommas,
		"isOdd":  func(i int) bool { return i%2 == 1 },
		"share":  share,
	}).Parse(pageTemplates))
})

// Generator is in every page, and tells one from a file that somebody wrote.
const Generator = `<meta name="generator" content="pleach">`

// Site is the pages of the modules that were compiled together.
type Site struct {
	// Python is the release that they were compiled for.
	Python  string
	Modules []Entry
}

// Entry is a module's place in a [Site].
type Entry struct {
	*Report
	// Page is the name of its file, and Identity says which source the page is about.
	Page, Identity string
}

// Link is the address of the module's page.
func (e Entry) Link() string { return "./" + url.PathEscape(e.Page) }

// IndexPage is the name of the page that lists a site's modules.
const IndexPage = "index.html"

// hotLine is a line in the list of those to look at first.
type hotLine struct {
	*Line
	// Module and Link are "" on the line's own page.
	Module, Link string
}

// Advice is the first thing to know about a line.
func (l *Line) Advice() *Cause {
	if l.IsWrong {
		return l.Guesses[0]
	}
	// What the user can mend comes first.
	return l.Causes[max(0, slices.IndexFunc(l.Causes, func(c *Cause) bool { return c.Help != nil }))]
}

// Code is the line without its indentation.
func (l *Line) Code() string { return strings.TrimSpace(l.text()) }

func (l *Line) text() string {
	var text strings.Builder
	for _, t := range l.Tokens {
		text.WriteString(t.Text)
	}
	return text.String()
}

// Opens is false for a line of which there is nothing to say.
func (l *Line) Opens() bool {
	return l.Generic+l.Specialised > 0 || l.Interpreted != "" || l.IsRewritten || len(l.UsersRules)+len(l.OwnRules) > 0
}

// Class gives a line its colour. most is the weight of the page's heaviest line.
func (l *Line) Class(most float64) string {
	switch {
	case l.IsWrong:
		return "wrong"
	case l.Weight > 0:
		return fmt.Sprint("shade", 1+len(slices.DeleteFunc([]float64{64, 8, 2}, func(part float64) bool { return l.Weight < most/part })))
	case l.Generic > 0 || l.Interpreted != "":
		return "cold"
	case len(l.Guesses) > 0:
		return "guessed"
	case l.Specialised > 0:
		return "typed"
	}
	return ""
}

func share(part, whole float64) string {
	switch percent := 100 * part / whole; {
	case part == 0:
		return "0%"
	case percent < 1:
		return "<1%"
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

func byWeight(l hotLine) float64 { return l.Weight }

// Page returns the HTML for one of the site's modules.
func (s Site) Page(module Entry) ([]byte, error) {
	page := struct {
		Entry
		Python   string
		HasIndex bool
		Hottest  []hotLine
		Most     float64
	}{Entry: module, Python: s.Python, HasIndex: len(s.Modules) > 1}
	for _, line := range module.Lines {
		page.Hottest, page.Most = append(page.Hottest, hotLine{Line: line}), max(page.Most, line.Weight)
	}
	page.Hottest = hottest(page.Hottest, byWeight)
	return render("module", page)
}

// Index returns the HTML that lists the site's modules, and the lines that weigh most in all of them.
func (s Site) Index() ([]byte, error) {
	page := struct {
		Site
		Hottest    []hotLine
		Weight     float64
		IsProfiled bool
	}{Site: s}
	for _, module := range s.Modules {
		page.Weight, page.IsProfiled = page.Weight+module.Weight, page.IsProfiled || module.IsProfiled
		for _, line := range module.Lines {
			page.Hottest = append(page.Hottest, hotLine{line, module.Name, module.Link()})
		}
	}
	page.Hottest = hottest(page.Hottest, byWeight)
	return render("index", page)
}

func render(name string, data any) ([]byte, error) {
	var html bytes.Buffer
	err := templates().ExecuteTemplate(&html, name, data)
	return html.Bytes(), err
}
