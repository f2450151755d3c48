package python

import (
	"bufio"
	"compress/gzip"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Go's Unicode tables are older than Python's and lack the aliases of names, so
// these two come from the Unicode Character Database by way of testdata/unicode_tables.py.
var (
	// A line is a code point and its name or alias; or a range, and the prefix
	// of names that end in the code point.
	//
	//go:embed unicode_names.txt.gz
	namesFile string

	// Two lines, for the characters that start and that continue an identifier,
	// list the code points at which membership changes.
	//
	//go:embed unicode_identifiers.txt
	identifiersFile string
)

var identifierBounds = sync.OnceValue(func() (bounds [2][]rune) {
	for i, line := range strings.SplitN(identifiersFile, "\n", 2) {
		for bound := range strings.FieldsSeq(line) {
			bounds[i] = append(bounds[i], hexRune(bound))
		}
	}
	return bounds
})

func hexRune(digits string) rune {
	code, _ := strconv.ParseUint(digits, 16, 21)
	return rune(code)
}

func isNameCharacter(r rune, first bool) bool {
	bounds := identifierBounds()[1]
	if first {
		bounds = identifierBounds()[0]
	}
	passed, _ := slices.BinarySearch(bounds, r+1)
	return passed%2 == 1
}

type characterNames struct {
	codes  map[string]rune
	ranges map[string][][2]rune // by prefix
}

var loadCharacterNames = sync.OnceValue(func() characterNames {
	names := characterNames{make(map[string]rune, 1<<16), map[string][][2]rune{}}
	file, err := gzip.NewReader(strings.NewReader(namesFile))
	if err != nil {
		panic(err)
	}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		codes, name, _ := strings.Cut(lines.Text(), " ")
		if first, last, isRange := strings.Cut(codes, "-"); isRange {
			names.ranges[name] = append(names.ranges[name], [2]rune{hexRune(first), hexRune(last)})
		} else {
			names.codes[name] = hexRune(codes)
		}
	}
	return names
})

// lookupCharacter returns the character of a \N{name} escape.
func lookupCharacter(name string) (rune, bool) {
	if utf8.RuneCountInString(name) != len(name) {
		return 0, false
	}
	name = strings.ToUpper(name)
	if syllable, isHangul := strings.CutPrefix(name, "HANGUL SYLLABLE "); isHangul {
		return lookupHangul(syllable)
	}
	names := loadCharacterNames()
	if code, known := names.codes[name]; known {
		return code, true
	}
	split := strings.LastIndexByte(name, '-') + 1
	code := hexRune(name[split:])
	return code, name[split:] == fmt.Sprintf("%04X", code) &&
		slices.ContainsFunc(names.ranges[name[:split]], func(r [2]rune) bool { return r[0] <= code && code <= r[1] })
}

// The letters of a Hangul syllable, in the order that numbers the syllables.
var (
	hangulLeads  = strings.Split("G,GG,N,D,DD,R,M,B,BB,S,SS,,J,JJ,C,K,T,P,H", ",")
	hangulVowels = strings.Split("A,AE,YA,YAE,EO,E,YEO,YE,O,WA,WAE,OE,YO,U,WEO,WE,WI,YU,EU,YI,I", ",")
	hangulTails  = strings.Split(",G,GG,GS,N,NJ,NH,D,L,LG,LM,LB,LS,LT,LP,LH,M,B,BS,S,SS,NG,J,C,K,T,P,H", ",")
)

func lookupHangul(syllable string) (rune, bool) {
	const vowelLetters = "AEIOUWY"
	start, end := strings.IndexAny(syllable, vowelLetters), strings.LastIndexAny(syllable, vowelLetters)+1
	if start < 0 {
		return 0, false
	}
	lead := slices.Index(hangulLeads, syllable[:start])
	vowel := slices.Index(hangulVowels, syllable[start:end])
	tail := slices.Index(hangulTails, syllable[end:])
	return rune(0xAC00 + (lead*len(hangulVowels)+vowel)*len(hangulTails) + tail), min(lead, vowel, tail) >= 0
}
