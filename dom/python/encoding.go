package python

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
)

const byteOrderMark = "\uFEFF"

// fileFormat is the Layout of a parsed tree: how its Source was stored.
type fileFormat struct {
	bom      bool
	coding   string          // as the coding line has it
	encoding *codec          // nil for UTF-8
	data     []byte          // the file, unless it is UTF-8
	codes    map[rune]string // the bytes that the file has for each of its characters
}

var codingLine = regexp.MustCompile(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

// decodeSource turns a file into UTF-8 as its BOM and coding line say.
func decodeSource(name string, data []byte) (string, *fileFormat, error) {
	if len(data) > maxFileSize {
		return "", nil, errorIn(name, "", 0, "the file is larger than the limit of %d MiB", maxFileSize>>20)
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return "", nil, errorIn(name, "", 0, "the file is UTF-16 or UTF-32, which Python does not read; save it as UTF-8")
	}
	source, bom := strings.CutPrefix(string(data), byteOrderMark)
	format := &fileFormat{bom: bom}
	if start, end := findCoding(source); start < end {
		format.coding = source[start:end]
		var known bool
		if format.encoding, known = lookupCodec(format.coding); !known {
			return "", nil, errorIn(name, source, start, "unknown or unsupported encoding: %s", format.coding)
		}
		if bom && !namesUTF8(format.coding) {
			return "", nil, errorIn(name, source, start, "encoding problem: %s with a byte order mark, which allows only utf-8", format.coding)
		}
	}
	if format.encoding != nil {
		var whole bool
		if source, format.codes, whole = format.encoding.decode(source); !whole {
			return "", nil, errorIn(name, source, len(source), "this byte cannot be read as %s", format.coding)
		}
		format.data = bytes.Clone(data)
	}
	return source, format, checkText(name, source)
}

// Decode returns the text of a file, which need not parse.
func Decode(name string, data []byte) (string, error) {
	text, _, err := decodeSource(name, data)
	return text, err
}

// FromEditor returns bytes that [Parse] reads as a text that is already decoded,
// whatever its coding line says, and a function that turns what [Print] makes of
// them back into such a text. Python takes any name that starts with "utf-8-" for
// UTF-8, so it puts that before the name of the encoding.
func FromEditor(text string) (data []byte, restore func(printed []byte) string) {
	start, end := findCoding(text)
	if start == end || namesUTF8(text[start:end]) {
		return []byte(text), func(printed []byte) string { return string(printed) }
	}
	const prefix = "utf-8-"
	before, name := text[strings.LastIndex(text[:start], "coding"):start], text[start:end]
	return []byte(text[:start] + prefix + text[start:]), func(printed []byte) string {
		return strings.Replace(string(printed), before+prefix+name, before+name, 1)
	}
}

// findCoding returns where the first two lines name an encoding, if they do.
func findCoding(source string) (start, end int) {
	first := endOfLine(source, 0)
	head := source[:endOfLine(source, first+lineEndLength(source, first))]
	if strings.Contains(head, "coding") {
		if found := codingLine.FindStringSubmatchIndex(head); found != nil {
			return found[2], found[3]
		}
	}
	return 0, 0
}

func checkText(name, source string) error {
	if i := strings.IndexByte(source, 0); i >= 0 {
		return errorIn(name, source, i, "source code cannot contain null bytes")
	}
	if utf8.ValidString(source) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRuneInString(source[i:])
		if r == utf8.RuneError && size == 1 {
			return errorIn(name, source, i, "byte 0x%02x is not valid UTF-8; save the file as UTF-8, or name its encoding in a coding line", source[i])
		}
		i += size
	}
}

func errorIn(name, source string, offset int, format string, args ...any) error {
	return (&dom.Tree{Name: name, Source: source}).Errorf(int32(offset), format, args...)
}

// canEncode reports whether a file can hold some text. A nil format is UTF-8.
func (f *fileFormat) canEncode(text string) bool {
	if f == nil || f.encoding == nil {
		return true
	}
	_, whole := f.encoding.encode(text, f.codes)
	return whole
}

// encode undoes decodeSource.
func (f *fileFormat) encode(text string) ([]byte, error) {
	switch {
	case f.bom:
		return append([]byte(byteOrderMark), text...), nil
	case f.encoding == nil:
		return []byte(text), nil
	}
	if data, whole := f.encoding.encode(text, f.codes); whole {
		return data, nil
	}
	return nil, fmt.Errorf("the text has a character that %s lacks", f.coding)
}
