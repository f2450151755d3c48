package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/pleach/pleach/dom"
)

func readManual(t *testing.T, page string) string {
	data, err := os.ReadFile("../../docs/" + page + ".md")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// TestManualExamples takes a block whose first line is a comment with a file's name
// for that file, and runs each "$ " line of a console block against the lines below it.
func TestManualExamples(t *testing.T) {
	block := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	fileName := regexp.MustCompile(`^(?:#|//) (\w+\.\w+)\n`)
	for _, page := range []string{"tutorial", "rules", "reshaping", "dom", "commands", "guarantee", "modernize", "unittest-to-pytest", "modernize-go", "xpath", "languages"} {
		t.Run(page, func(t *testing.T) {
			folder := t.TempDir()
			for _, found := range block.FindAllStringSubmatch(readManual(t, page), -1) {
				if name := fileName.FindStringSubmatch(found[2]); name != nil {
					writeFiles(t, folder, map[string]string{name[1]: found[2]})
				} else if found[1] == "console" {
					runSession(t, folder, found[2])
				} else if !excerpt.MatchString(found[0]) {
					t.Errorf("nothing runs this example:\n%s", found[2])
				}
			}
		})
	}
}

// excerpt matches a block whose first line names the file that the rest is from.
var excerpt = regexp.MustCompile("(?ms)^```\\w+\n(?:#|//) From (\\S+)\n(.*?)^```$")

func TestExcerptsAreInTheirFiles(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, page := range []string{"languages", "architecture"} {
		excerpts := excerpt.FindAllStringSubmatch(readManual(t, page), -1)
		if len(excerpts) == 0 {
			t.Errorf("%s has no excerpt", page)
		}
		for _, found := range excerpts {
			if source, err := os.ReadFile("../../" + found[1]); !strings.Contains(words(string(source)), words(found[2])) {
				t.Errorf("%s: %s (%v) does not hold\n%s", page, found[1], err, found[2])
			}
		}
	}
}

func runSession(t *testing.T, folder, session string) {
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(session, -1)[1:] {
		command, want, _ := strings.Cut(step, "\n")
		shell := exec.Command("sh", "-c", command)
		shell.Dir = folder
		got, _ := shell.CombinedOutput()
		if patch := dom.UnifiedDiff("output", []byte(want), got); patch != nil {
			t.Errorf("$ %s\n%s", command, patch)
		}
	}
}

func writeFiles(t *testing.T, folder string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestManualHasEveryFlag(t *testing.T) {
	manual := readManual(t, "commands")
	for _, cmd := range newRootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if strings.Contains(manual, "\n## "+cmd.Name()+"\n") && !strings.Contains(manual, "`--"+flag.Name) {
				t.Errorf("the manual lacks %s --%s", cmd.Name(), flag.Name)
			}
		})
	}
}
