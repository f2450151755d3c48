package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/transforms"
)

// settingKinds has the flags that pyproject.toml may set. Those that change what
// a command does, such as --write and --emit, are left out on purpose.
var settingKinds = map[string]settingKind{
	"python":   {holds: "a string", isPath: hasSeparator},
	"cflags":   {holds: "a string"},
	"exclude":  {holds: "a list of strings"},
	"rules":    {holds: "a list of strings", isPath: func(name string) bool { return !transforms.IsPack(name) }},
	"output":   {holds: "a string", isPath: func(string) bool { return true }},
	"baseline": {holds: "a string", isPath: func(string) bool { return true }},
	"fail-on":  {holds: "a string"},
	"profile":  {holds: "a string", isPath: func(name string) bool { return name != "" }},
	"jobs":     {holds: "an integer"},
}

type settingKind struct {
	holds string
	// isPath tells a path, which starts at the file's folder, from a name.
	isPath func(string) bool
}

func hasSeparator(name string) bool { return strings.ContainsRune(name, filepath.Separator) }

// applySettings gives each flag that the command line left unset its value from
// the nearest pyproject.toml: from [tool.pleach.COMMAND], or else, for the commands
// that compile, from [tool.pleach].
func applySettings(cmd *cobra.Command, _ []string) error {
	file, table, err := readSettings()
	if err != nil {
		return err
	}
	general := map[string]any{}
	own := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		section, isSection := table[key].(map[string]any)
		if !isSection {
			general[key] = table[key]
			continue
		}
		owner, _, err := cmd.Root().Find([]string{key})
		if err != nil || owner.Name() != key {
			return fmt.Errorf("%s: [tool.pleach.%s]: pleach has no such command", file, key)
		}
		takes := func(name string) bool { return owner.Flag(name) != nil }
		if err := checkSettings(section, takes); err != nil {
			return fmt.Errorf("%s: [tool.pleach.%s]: %w", file, key, err)
		}
		if owner == cmd {
			own = section
		}
	}
	if err := checkSettings(general, func(name string) bool { return !slices.Contains([]string{"output", "baseline", "fail-on"}, name) }); err != nil {
		return fmt.Errorf("%s: [tool.pleach]: %w", file, err)
	}
	if compiles := cmd.Flag("python") != nil; !compiles {
		clear(general)
	}
	maps.Copy(general, own)
	for name, value := range general {
		if flag := cmd.Flag(name); flag == nil || flag.Changed {
			continue
		}
		for _, text := range settingTexts(value) {
			if isPath := settingKinds[name].isPath; isPath != nil && isPath(text) && !filepath.IsAbs(text) && filepath.Dir(file) != "." {
				text = filepath.Join(filepath.Dir(file), text)
			}
			if err := cmd.Flags().Set(name, text); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	return nil
}

const settingsName = "pyproject.toml"

// findSettings returns the first pyproject.toml in or above the current folder, or "".
func findSettings() (file string, data []byte) {
	dir, err := os.Getwd()
	if err != nil {
		return "", nil
	}
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real // where ".." leads from
	}
	for file = settingsName; ; dir, file = filepath.Dir(dir), filepath.Join("..", file) {
		if data, err := os.ReadFile(file); err == nil {
			return file, data
		}
		if dir == filepath.Dir(dir) {
			return "", nil
		}
	}
}

// readSettings returns [tool.pleach] of that file.
func readSettings() (file string, table map[string]any, err error) {
	file, data := findSettings()
	// Faults in a file that is not about pleach are not for pleach to report.
	if !bytes.Contains(data, []byte("pleach")) {
		return "", nil, nil
	}
	var project struct {
		Tool struct{ Pleach map[string]any }
	}
	err = toml.Unmarshal(data, &project)
	if fault, ok := errors.AsType[toml.ParseError](err); ok {
		return "", nil, &dom.Error{File: file, Line: fault.Position.Line, Col: fault.Position.Col, Message: fault.Message}
	} else if err != nil {
		return "", nil, fmt.Errorf("%s: %w", file, err)
	}
	return file, project.Tool.Pleach, nil
}

func checkSettings(table map[string]any, takes func(name string) bool) error {
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(settingKinds)), func(name string) bool { return !takes(name) })
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is not a setting; this table takes %s", name, strings.Join(known, ", "))
		}
		if want := settingKinds[name].holds; describeSetting(table[name]) != want {
			return fmt.Errorf("%s must be %s", name, want)
		}
	}
	return nil
}

func describeSetting(value any) string {
	switch value := value.(type) {
	case string:
		return "a string"
	case int64:
		return "an integer"
	case []any:
		if !slices.ContainsFunc(value, func(item any) bool { return describeSetting(item) != "a string" }) {
			return "a list of strings"
		}
	}
	return "something else"
}

func settingTexts(value any) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return texts
}
