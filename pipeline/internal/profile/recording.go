package profile

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
)

//go:embed recorder/*.c recorder/*.h
var recorderFiles embed.FS

//go:embed recorder/probes.py
var probesScript []byte

//go:embed recorder/sitecustomize.py
var startScript []byte

// RecorderSources returns the C of the extension module that [Start] needs.
func RecorderSources() fs.FS {
	sources, _ := fs.Sub(recorderFiles, "recorder")
	return sources
}

// Source is a module to record, with its text as it was before the run.
type Source struct {
	project.Module
	Text []byte
}

// importPath is the path of its file from the folder that it is imported from.
func (s Source) importPath() string {
	return filepath.Join(filepath.Join(s.Packages()...), filepath.Base(s.Source))
}

// Recording is the folder through which a program's processes are recorded.
type Recording struct {
	dir     string
	target  *toolchain.Interpreter
	sources []Source
}

// Start prepares a recording in an empty folder. recorder is the compiled [RecorderSources].
func Start(dir string, target *toolchain.Interpreter, recorder []byte, sources []Source) (*Recording, error) {
	settings := []string{target.Version}
	for _, source := range sources {
		real, err := files.RealPath(source.Source)
		if err != nil {
			return nil, files.Describe(source.Source, err)
		}
		settings = append(settings, real, source.importPath())
	}
	err := os.Mkdir(filepath.Join(dir, "counters"), 0o777)
	for name, data := range map[string][]byte{
		"settings": []byte(strings.Join(settings, "\x00")), "sitecustomize.py": startScript,
		"_pleach_probes.py": probesScript, "_pleach_recorder" + target.Suffix: recorder,
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	return &Recording{dir, target, sources}, err
}

// Environ returns the environment to run the program in. Unless the user has chosen
// a seed it fixes that of hashing, so that sets keep their order from run to run.
func (r *Recording) Environ() []string {
	path := r.dir
	environ := slices.DeleteFunc(slices.Clone(r.target.Environ), func(variable string) bool {
		old, isPath := strings.CutPrefix(variable, "PYTHONPATH=")
		if isPath && old != "" {
			path += string(filepath.ListSeparator) + old
		}
		return isPath
	})
	// Of two values of a variable, the later counts.
	return slices.Concat([]string{"PYTHONHASHSEED=0"}, environ, []string{"PYTHONPATH=" + path})
}
