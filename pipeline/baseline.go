package pipeline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/transforms/pathspec"
)

// baselineVersion is that of the stored format, which docs/commands.md describes.
const baselineVersion = 1

// Baseline holds the findings that a project has accepted for now, so that only new
// ones are reported. It knows a finding by its file, rule and code, and by no line number.
type Baseline struct {
	path    string
	entries map[string][]baselineEntry // by their File
}

type baselineEntry struct {
	// File is the path from the baseline's folder, with slashes.
	File string `json:"file"`
	Rule string `json:"rule"`
	Code string `json:"code"`
	// Around is the rest of the finding's lines, which tells equal findings apart.
	Around string `json:"around,omitempty"`
}

// NewBaseline returns an empty baseline that will be stored at a path.
func NewBaseline(path string) *Baseline { return &Baseline{path, map[string][]baselineEntry{}} }

// ReadBaseline reads a stored baseline. If there is none, the error is an [fs.ErrNotExist].
func ReadBaseline(path string) (*Baseline, error) {
	data, err := files.Read(path, nil)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var stored struct {
		Version  int `json:"pleach_baseline"`
		Findings []baselineEntry
	}
	err = json.Unmarshal(data, &stored)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		file := dom.Tree{Name: path, Source: string(data)}
		return nil, file.Errorf(int32(max(fault.Offset-1, 0)), "the baseline is not JSON: %v", fault)
	}
	switch {
	case stored.Version > baselineVersion:
		return nil, fmt.Errorf("%s: the baseline is of version %d, and this pleach reads version %d; upgrade pleach", path, stored.Version, baselineVersion)
	case err != nil || stored.Version != baselineVersion:
		return nil, fmt.Errorf("%s: this is not a baseline of pleach", path)
	}
	b := NewBaseline(path)
	for _, entry := range stored.Findings {
		b.entries[entry.File] = append(b.entries[entry.File], entry)
	}
	return b, nil
}

// Fingerprint is the finding's code in a form that survives moved lines, another
// indentation and other line ends. Of a compound statement it has only the header,
// so it also survives edits to the body.
func (f *Finding) Fingerprint() string {
	const longest = 400
	code := make([]byte, 0, 64)
	for line := range strings.Lines(f.Text[:min(len(f.Text), 16*longest)]) {
		for word := range strings.FieldsSeq(line) {
			if code = append(append(code, word...), ' '); len(code) > longest {
				return strings.ToValidUTF8(string(code[:longest]), "")
			}
		}
		if bytes.HasSuffix(code, []byte(": ")) || bytes.HasSuffix(code, []byte(" { ")) {
			break
		}
	}
	return string(bytes.TrimSpace(code))
}

// key returns the path by which entries name a file.
func (b *Baseline) key(path string) string {
	key, _ := filepath.Rel(pathspec.Locate(filepath.Dir(b.path), path))
	return filepath.ToSlash(key)
}

func newBaselineEntry(key string, f *Finding) baselineEntry {
	return baselineEntry{key, f.Rule.ID, f.Fingerprint(), strings.Join(strings.Fields(f.Before+" "+f.After), " ")}
}

// New returns those of a file's findings that the baseline does not hold. Each entry
// excuses one finding, and first of all one whose whole line is as it was.
func (b *Baseline) New(path string, findings []Finding) []Finding {
	key := b.key(path)
	exact, byCode := map[baselineEntry]int{}, map[[2]string]int{}
	for _, entry := range b.entries[key] {
		exact[entry]++
		byCode[[2]string{entry.Rule, entry.Code}]++
	}
	unexcused := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		entry := newBaselineEntry(key, &f)
		if exact[entry]--; exact[entry] < 0 {
			return false
		}
		byCode[[2]string{entry.Rule, entry.Code}]--
		return true
	})
	return slices.DeleteFunc(unexcused, func(f Finding) bool {
		code := [2]string{f.Rule.ID, f.Fingerprint()}
		byCode[code]--
		return byCode[code] >= 0
	})
}

// Set makes the findings all that the baseline holds for their file.
func (b *Baseline) Set(path string, findings []Finding) {
	key := b.key(path)
	b.entries[key] = make([]baselineEntry, len(findings))
	for i := range findings {
		b.entries[key][i] = newBaselineEntry(key, &findings[i])
	}
}

// Write stores the baseline without the entries of files that are gone, and returns
// how many are left. They are sorted and a line each, so that changes merge well.
func (b *Baseline) Write() (count int, err error) {
	var list bytes.Buffer
	encoder := json.NewEncoder(&list)
	encoder.SetEscapeHTML(false)
	for _, key := range slices.Sorted(maps.Keys(b.entries)) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(b.path), key)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		for _, entry := range slices.SortedFunc(slices.Values(b.entries[key]), func(a, b baselineEntry) int {
			return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Around, b.Around))
		}) {
			count, err = count+1, errors.Join(err, encoder.Encode(entry))
		}
	}
	lines := strings.Replace(list.String(), "\n", ",\n", max(count-1, 0))
	data := fmt.Appendf(nil, "{\"pleach_baseline\": %d, \"findings\": [\n%s]}\n", baselineVersion, lines)
	if err != nil {
		return 0, err
	}
	real, err := files.RealPath(b.path)
	if err != nil { // it is new
		if err := renameio.WriteFile(b.path, data, 0o666, renameio.WithTempDir(filepath.Dir(b.path))); err != nil {
			return 0, files.Describe(b.path, err)
		}
		return count, nil
	}
	old, err := files.Read(b.path, nil)
	if err != nil || bytes.Equal(old, data) {
		return count, err
	}
	return count, files.Replace(files.File{Path: b.path, Real: real}, old, data)
}
