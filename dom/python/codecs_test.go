package python

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"
	"unicode/utf8"
)

var updateCodecs = flag.Bool("update-codecs", false, "write codecs.json from what the interpreter, which should be the newest, decodes")

type cpythonCodec struct {
	Names      []string
	Characters map[string]rune
}

func (p cpythonCodec) character(code string) rune {
	if r, known := p.Characters[hex.EncodeToString([]byte(code))]; known {
		return r
	}
	return noCharacter
}

// allCodes returns, in order, the codes that testdata/codec_tables.py tries.
func allCodes(c *codec) (codes []string) {
	for lead := byte(0x80); lead != 0; lead++ {
		codes = append(codes, string([]byte{lead}))
	}
	for number := 0x8000; number <= 0xFFFF; number++ {
		if code := string([]byte{byte(number >> 8), byte(number)}); c.codeLength(code) == 2 {
			codes = append(codes, code)
		}
	}
	for number := 0; c.Base == "EUC-JP" && number < 128*128; number++ {
		codes = append(codes, string([]byte{0x8F, byte(0x80 + number/128), byte(0x80 + number%128)}))
	}
	for _, lead := range []byte{0x81, 0x82, 0x83, 0x84, 0x85, 0x90, 0xE3} {
		for number := 0; c.Base == "GB18030" && number < 10*128*10; number++ {
			codes = append(codes, string([]byte{lead, byte('0' + number/1280), byte(0x80 + number/10%128), byte('0' + number%10)}))
		}
	}
	return codes
}

// correct makes the corrections by which a codec agrees with Python's.
func correct(c *codec, cpython cpythonCodec) {
	c.Names, c.Corrections = cpython.Names, [][3]int64{}
	refusing := false // whether Python has refused every code since the last correction began
	for _, code := range allCodes(c) {
		number, want, last := codeNumber(code), int64(cpython.character(code)), len(c.Corrections)-1
		refusing = refusing && want == noCharacter
		switch {
		case want == int64(c.baseCharacter(code)):
		case refusing, last >= 0 && c.Corrections[last][1] == number-1 && c.Corrections[last][2] != noCharacter &&
			want == c.Corrections[last][2]+number-c.Corrections[last][0]:
			c.Corrections[last][1] = number
		default:
			c.Corrections, refusing = append(c.Corrections, [3]int64{number, number, want}), want == noCharacter
		}
	}
}

func TestCodecsAgreeWithCPython(t *testing.T) {
	codecs := map[string]*codec{}
	for _, c := range codecsByName() {
		codecs[c.Names[0]] = c
	}
	names := slices.Sorted(maps.Keys(codecs))
	output, err := exec.Command(*interpreter, append([]string{"testdata/codec_tables.py"}, names...)...).Output()
	var cpython map[string]cpythonCodec
	if err != nil || json.Unmarshal(output, &cpython) != nil {
		t.Fatal("no tables:", err)
	}
	var lines [][]byte
	for _, name := range names {
		c, want := codecs[name], cpython[name]
		if c.shifts() {
			want.Characters = cpython["euc_jp"].Characters
		}
		if *updateCodecs {
			if c.Names = want.Names; c.Base != "UTF-8" {
				correct(c, want)
			}
			line, _ := json.Marshal(c)
			lines = append(lines, line)
			continue
		}
		for _, alias := range want.Names {
			if _, known := lookupCodec(alias); !known {
				t.Errorf("%s is not known as a name of %s", alias, name)
			}
		}
		if c.Base == "UTF-8" {
			continue
		}
		for _, code := range allCodes(c) {
			r := want.character(code)
			if got := c.character(code); got != r {
				t.Fatalf("%s: %x is read as %U, not %U", name, code, got, r)
			}
			if r >= utf8.RuneSelf && c.code(r) != "" && want.character(c.code(r)) != r {
				t.Fatalf("%s: %U is written as %x", name, r, c.code(r))
			}
		}
	}
	if *updateCodecs {
		if err := os.WriteFile("codecs.json", fmt.Appendf(nil, "[\n%s\n]\n", bytes.Join(lines, []byte(",\n"))), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEncodedFilesAreReadAndWrittenBack(t *testing.T) {
	var files []corpusFile
	for _, c := range [][2]string{
		{"iso-8859-15", "\xa4\x93\x94"}, {"cp932", "\x82\xa0\xf0\x40\xed\x40"}, {"big5", "\xa4\x40\xa1\xb2\xc6\xa5"}, {"cp950", "\xf9\xfe"},
		{"gb18030", "\xb0\xa1\xaa\xa1\x95\x32\x82\x36"}, {"ISO-2022-JP", "a\x1b$B\x24\x22\x21\x41\x1b(Bb"}, {"Windows-1251", "\xe0"},
	} {
		data := fmt.Appendf(nil, "# coding: %s\n'%s'\n", c[0], c[1])
		source, format, err := decodeSource("a.py", data)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := format.encode(source); !bytes.Equal(got, data) {
			t.Errorf("%q is written back as %q", data, got)
		}
		files = append(files, corpusFile{c[0], data})
	}
	compareWithCPython(t, files)
}
