package python

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"
)

// codecsFile holds a [codec] for each encoding that a coding line may name. Go's
// encodings follow web browsers, which read some codes as other characters than
// Python does, so each comes with its corrections. TestCodecsAgreeWithCPython tries
// every code, and with -update-codecs writes the file.
//
//go:embed codecs.json
var codecsFile []byte

// codec is an encoding as Python has it. A code is the bytes of one character.
type codec struct {
	// Names are those of Python's module for it, and then its aliases.
	Names []string `json:"names"`
	// Base is IANA's name for the nearest of Go's encodings.
	Base string `json:"base"`
	// Corrections are sorted, and hold for the codes from the first number to the
	// second. The third is the character of the first code, which counts up from
	// there, or is -1 for codes that Python refuses.
	Corrections [][3]int64 `json:"corrections"`
}

// noCharacter is what a code stands for if Python refuses it.
const noCharacter = -1

var codecsByName = sync.OnceValue(func() map[string]*codec {
	var codecs []*codec
	if err := json.Unmarshal(codecsFile, &codecs); err != nil {
		panic(err)
	}
	byName := map[string]*codec{}
	for _, c := range codecs {
		for _, name := range c.Names {
			byName[name] = c
		}
	}
	return byName
})

var namePunctuation = regexp.MustCompile(`[-_]+`)

// lookupCodec returns the encoding that Python knows by a name, or nil for UTF-8.
func lookupCodec(name string) (_ *codec, known bool) {
	if namesUTF8(name) {
		return nil, true
	}
	if hasStem(name, "latin-1") || hasStem(name, "iso-8859-1") || hasStem(name, "iso-latin-1") {
		name = "latin_1"
	}
	name = strings.Trim(namePunctuation.ReplaceAllString(strings.ToLower(name), "_"), "_")
	c := codecsByName()[name]
	if c == nil {
		c = codecsByName()[strings.ReplaceAll(name, ".", "_")]
	}
	if c != nil && c.Base == "UTF-8" {
		return nil, true
	}
	return c, c != nil
}

// namesUTF8 recognises the spellings that Python's tokenizer knows without a codec.
func namesUTF8(name string) bool { return hasStem(name, "utf-8") }

// hasStem allows a suffix such as Emacs's "-unix".
func hasStem(name, stem string) bool {
	return strings.HasPrefix(strings.ReplaceAll(strings.ToLower(name), "_", "-")+"-", stem+"-")
}

// codeLength returns how many bytes the code at the start of data has.
func (c *codec) codeLength(data string) int {
	lead, length := data[0], 2
	switch c.Base {
	case "Shift_JIS":
		if lead <= 0x80 || lead >= 0xA0 && lead < 0xE0 || lead > 0xFC {
			length = 1
		}
	case "EUC-JP":
		if lead == 0x8F {
			length = 3
		}
	case "GB18030":
		if len(data) > 1 && data[1] >= '0' && data[1] <= '9' {
			length = 4
		}
	case "EUC-KR", "GBK", "Big5":
	default:
		length = 1
	}
	return min(length, len(data))
}

// character returns what a code stands for, or noCharacter.
func (c *codec) character(code string) rune {
	number := codeNumber(code)
	i, _ := slices.BinarySearchFunc(c.Corrections, number, func(run [3]int64, number int64) int { return int(max(min(run[1]-number, 1), -1)) })
	switch {
	case i == len(c.Corrections) || number < c.Corrections[i][0]:
		return c.baseCharacter(code)
	case c.Corrections[i][2] == noCharacter:
		return noCharacter
	}
	return rune(c.Corrections[i][2] + number - c.Corrections[i][0])
}

func codeNumber(code string) (number int64) {
	for i := range len(code) {
		number = number<<8 | int64(code[i])
	}
	return number
}

func (c *codec) baseCharacter(code string) rune {
	base, _ := ianaindex.IANA.Encoding(c.Base)
	text, _ := base.NewDecoder().String(code)
	if r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError && size == len(text) {
		return r
	}
	return noCharacter
}

// code returns a code that Python reads as a character, or "" if there is none.
func (c *codec) code(r rune) string {
	base, _ := ianaindex.IANA.Encoding(c.Base)
	if code, _ := base.NewEncoder().String(string(r)); code != "" && c.character(code) == r {
		return code
	}
	for _, run := range c.Corrections {
		if number := run[0] + int64(r) - run[2]; run[2] != noCharacter && run[0] <= number && number <= run[1] {
			var code []byte
			for ; number > 0; number >>= 8 {
				code = slices.Insert(code, 0, byte(number))
			}
			return string(code)
		}
	}
	return ""
}

// decode returns the text up to the first code that Python refuses, and whether
// that is all of it. Some characters have two codes, so it also returns the code
// that the data has for each.
func (c *codec) decode(data string) (text string, codes map[rune]string, whole bool) {
	if c.shifts() {
		data = unshift(data)
	}
	var out strings.Builder
	characters, codes := map[string]rune{}, map[rune]string{}
	for data != "" {
		if data[0] < utf8.RuneSelf {
			out.WriteByte(data[0])
			data = data[1:]
			continue
		}
		code := data[:c.codeLength(data)]
		r, seen := characters[code]
		if !seen {
			if r = c.character(code); r == noCharacter {
				break
			}
			characters[code], codes[r] = r, code
		}
		out.WriteRune(r)
		data = data[len(code):]
	}
	return out.String(), codes, data == ""
}

// encode undoes decode, with the codes that it returned wherever they serve.
func (c *codec) encode(text string, codes map[rune]string) (_ []byte, whole bool) {
	data := make([]byte, 0, len(text))
	for _, r := range text {
		if r < utf8.RuneSelf {
			data = append(data, byte(r))
			continue
		}
		code := codes[r]
		if code == "" {
			code = c.code(r)
		}
		if code == "" || c.shifts() && code[0] <= 0x8F {
			return nil, false
		}
		data = append(data, code...)
	}
	if c.shifts() {
		data = shiftOut(data)
	}
	return data, true
}

// shifts reports whether this is ISO-2022-JP. That has the two-byte codes of EUC-JP
// without their high bits, between escape sequences.
func (c *codec) shifts() bool { return c.Names[0] == "iso2022_jp" }

const toKanji, toASCII = "\x1b$B", "\x1b(B"

// unshift turns ISO-2022-JP into EUC-JP. It ends what it cannot read with a byte
// that no code has.
func unshift(data string) string {
	var out []byte
	for mode := toASCII; data != ""; {
		switch b := data[0]; {
		case slices.Contains([]string{toKanji, toASCII, "\x1b$@", "\x1b(J"}, data[:min(3, len(data))]):
			mode, data = data[:3], data[3:]
			continue
		case b == 0x1B || b >= utf8.RuneSelf || mode == "\x1b(J" && (b == '\\' || b == '~'):
			return string(append(out, 0xFF))
		case mode[1] == '$' && b >= ' ':
			out = append(out, b|0x80)
		default:
			out = append(out, b)
		}
		data = data[1:]
	}
	return string(out)
}

// shiftOut undoes unshift.
func shiftOut(data []byte) (out []byte) {
	inKanji := false
	for _, b := range append(data, 0) { // the last byte closes a run, and is dropped
		if isKanji := b >= utf8.RuneSelf; isKanji && !inKanji {
			out = append(out, toKanji...)
		} else if !isKanji && inKanji {
			out = append(out, toASCII...)
		}
		out, inKanji = append(out, b&0x7F), b >= utf8.RuneSelf
	}
	return out[:len(out)-1]
}
