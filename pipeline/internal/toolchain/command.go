package toolchain

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/pleach/pleach/pipeline/internal/store"
)

// Users' flags come after the defaults, which they may override, and before the
// required ones, on which Python's arithmetic and the runtime rest.
var (
	// Vectorised copies of references would wait for the stores that have just made them.
	defaultFlags = []string{"-O2", "-fno-tree-slp-vectorize", "-g0", "-pipe", "-fno-plt", "-ffunction-sections", "-fdata-sections",
		// Padding before the target of each slow path is a fortieth of the code. Clang has none, and ignores the flag.
		"-fno-align-jumps", "-Wno-ignored-optimization-argument"}
	requiredFlags = []string{"-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-fno-math-errno"}
	// These cannot be undone by a later flag: some link in code that changes the processor's mode.
	inexactFlags = []string{"-Ofast", "-ffast-math", "-funsafe-math-optimizations", "-ffinite-math-only",
		"-fassociative-math", "-freciprocal-math", "-fno-signed-zeros"}
)

const installCompiler = "install gcc or clang (build-essential on Debian and Ubuntu), or name one in CC"

// commands are the compiler's command lines, less their files.
type commands struct {
	compile, link, libraries []string
	// usersFlags are those among them that came from the environment or an option.
	usersFlags []string
	// stamps identify the compiler and any launcher in front of it.
	stamps []string
}

func newCommands(target *Interpreter, cflags string) (*commands, error) {
	driver, stamps, err := findCompiler()
	if err != nil {
		return nil, err
	}
	fromEnvironment, err1 := splitFlags("CFLAGS", os.Getenv("CFLAGS"))
	fromOption, err2 := splitFlags("--cflags", cflags)
	linkFlags, err3 := splitFlags("LDFLAGS", os.Getenv("LDFLAGS"))
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}

	compile := slices.Concat(driver, defaultFlags)
	if !target.Debug {
		compile = append(compile, "-DNDEBUG")
	}
	for _, dir := range target.Includes {
		compile = append(compile, "-I"+dir)
	}
	shared := []string{"-shared", "-fPIC", "-Wl,--gc-sections,-Bsymbolic"}
	// Pages of their own for the code would pad a small module by a third. The linker gold never has them, nor this flag.
	if !slices.Contains(slices.Concat(driver, fromEnvironment, fromOption, linkFlags), "-fuse-ld=gold") {
		shared = append(shared, "-Wl,-z,noseparate-code")
	}
	if runtime.GOOS == "darwin" {
		shared = []string{"-bundle", "-undefined", "dynamic_lookup", "-Wl,-dead_strip"}
	}
	return &commands{
		compile:    slices.Concat(compile, fromEnvironment, fromOption, requiredFlags),
		link:       slices.Concat(driver, shared, fromEnvironment, fromOption),
		libraries:  append(linkFlags, "-lm"),
		usersFlags: slices.Concat(fromEnvironment, fromOption, linkFlags),
		stamps:     stamps,
	}, nil
}

// findCompiler returns the words of CC, which may start with a launcher such as ccache.
func findCompiler() (words, stamps []string, err error) {
	words, err = shellquote.Split(os.Getenv("CC"))
	if err != nil {
		return nil, nil, fmt.Errorf("CC: %w", err)
	}
	if len(words) == 0 {
		for _, name := range []string{"cc", "gcc", "clang"} {
			if path, err := findProgram(name); err == nil {
				return []string{path}, []string{store.Stamp(path)}, nil
			}
		}
		return nil, nil, errors.New("no C compiler found; " + installCompiler)
	}
	for i, word := range words {
		path, err := findProgram(word)
		if err != nil && i == 0 {
			return nil, nil, fmt.Errorf("CC: %s: no such C compiler; %s", word, installCompiler)
		}
		if err != nil {
			continue
		}
		stamps = append(stamps, store.Stamp(path))
		// The compiler runs in another folder. A bare name stays bare, for distcc to look up elsewhere.
		if strings.ContainsRune(word, filepath.Separator) {
			words[i] = path
		}
	}
	return words, stamps, nil
}

func splitFlags(origin, text string) ([]string, error) {
	flags, err := shellquote.Split(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	for i, flag := range flags {
		if slices.Contains(inexactFlags, flag) {
			return nil, fmt.Errorf("%s: %s would change the results of Python's float arithmetic; leave it out", origin, flag)
		}
		// The compiler runs in another folder.
		if len(flag) > 2 && (flag[:2] == "-I" || flag[:2] == "-L") {
			if dir, err := filepath.Abs(flag[2:]); err == nil {
				flags[i] = flag[:2] + dir
			}
		}
	}
	return flags, nil
}
