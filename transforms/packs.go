package transforms

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

// packFiles are the built-in packs. Each is a rule file like any other, named for its pack.
//
//go:embed packs/*.yml
var packFiles embed.FS

// Packs returns the names of the built-in packs.
func Packs() (names []string) {
	entries, _ := fs.ReadDir(packFiles, "packs")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yml"))
	}
	slices.Sort(names)
	return names
}

// IsPack reports whether a name is that of a built-in pack.
func IsPack(name string) bool { return slices.Contains(Packs(), name) }

func loadPack(name string) (*Phase, error) {
	data, err := packFiles.ReadFile("packs/" + name + ".yml")
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}
