package python

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

// codec is an encoding as Python has it.
type codec struct {
	// names matches Python's names in lower case without punctuation, and iana is
	// the name that Go knows, in which $1 is from the match.
	names, iana string
	// Go follows web browsers, which read a few bytes as other characters than Python
	// does. These list them in the same order.
	browsers, pythons string

	base encoding.Encoding
}

// codecs lists those whose name or characters are not IANA's.
var codecs = []codec{
	{names: `(?:cp|windows)?(125\d|874)`, iana: "windows-$1"},
	{names: `(?:cp|ibm)?858`, iana: "IBM00858"},
	{names: `(?:cp|ibm)?(437|8[56]\d)`, iana: "IBM$1"},
	{names: `latin|(?:iso)?8859|(?:latin|isolatin|iso8859)1(?:unix|dos|mac)?`, iana: "ISO-8859-1"},
	{names: `l(?:atin)?7`, iana: "ISO-8859-13"},
	{names: `l(?:atin)?9`, iana: "ISO-8859-15"},
	{names: `l(?:atin)?(\d+)`, iana: "l$1"},
	{names: `iso8859(\d\d??)(?:19\d\d|20\d\d)?`, iana: "ISO-8859-$1"},
	{names: `(?:us)?ascii|646|ansix3419\d\d`, iana: "US-ASCII"},
	{names: `koi8r`, iana: "KOI8-R"},
	{names: `koi8u`, iana: "KOI8-U", browsers: "ўЎ", pythons: "╝╬"},
	{names: `macroman`, iana: "macintosh"},
	{names: `s(?:hift)?jis|csshiftjis`, iana: "Shift_JIS", browsers: "～∥－￠￡￢", pythons: "〜‖−¢£¬"},
	{names: `eucjp|ujis`, iana: "EUC-JP", browsers: "～∥－￠￡￢", pythons: "〜‖−¢£¬"},
	{names: `(?:cs)?iso2022jp`, iana: "ISO-2022-JP", browsers: "～∥－￠￡￢", pythons: "〜‖−¢£¬"},
	{names: `(?:cp|ms)?932|mskanji|windows31j`, iana: "Shift_JIS"},
	{names: `(?:cp|ms)?949|uhc|euckr|korean|ks[cx](?:5601|1001)(?:1987)?`, iana: "EUC-KR"},
	{names: `gb2312(?:80|1980)?|euccn|chinese`, iana: "GBK", browsers: "·—", pythons: "・―"},
	{names: `(?:cp|ms)?936`, iana: "GBK"},
	{names: `(?:cs)?big5(?:tw)?`, iana: "Big5", browsers: "‧﹑¯～⊕⊙∕﹨￥￠￡", pythons: "•､‾∼♁☉／＼¥¢£"},
	{names: `(?:cp|ms)?950`, iana: "Big5"},
}

// lookupCodec returns the encoding that Python knows by a name, or nil for UTF-8.
func lookupCodec(name string) (_ *codec, known bool) {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	key := strings.NewReplacer("-", "", ".", "").Replace(name)
	if key == "utf8" || key == "utf" || key == "u8" || key == "cp65001" || namesUTF8(name) {
		return nil, true
	}
	found := codec{iana: name}
	for _, c := range codecs {
		if pattern := regexp.MustCompile(`^(?:` + c.names + `)$`); pattern.MatchString(key) {
			found = c
			found.iana = pattern.ReplaceAllString(key, c.iana)
			break
		}
	}
	found.base, _ = ianaindex.IANA.Encoding(found.iana)
	return &found, found.base != nil
}

// namesUTF8 recognises the spellings that Python's tokenizer knows without a codec.
func namesUTF8(name string) bool {
	return strings.HasPrefix(strings.ReplaceAll(strings.ToLower(name), "_", "-")+"-", "utf-8-")
}

// decode returns the text, with U+FFFD for the bytes that it cannot read.
func (c *codec) decode(data string) string {
	text, _ := c.base.NewDecoder().String(data)
	if c.iana == "Big5" {
		// Python and browsers fill these two rows with different extensions.
		var rows []byte
		for trail := byte(0x40); trail < 0xFF; trail++ {
			rows = append(rows, 0xC7, trail, '\n', 0xC6, max(trail, 0xA1), '\n')
		}
		extensions, _ := c.base.NewDecoder().String(string(rows))
		text = strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf && (r < '一' || r > '鿿') && strings.ContainsRune(extensions, r) {
				return utf8.RuneError
			}
			return r
		}, text)
	}
	return swapCharacters(text, c.browsers, c.pythons)
}

func (c *codec) encode(text string) ([]byte, error) {
	return c.base.NewEncoder().Bytes([]byte(swapCharacters(text, c.pythons, c.browsers)))
}

func swapCharacters(text, from, to string) string {
	var pairs []string
	for i, r := range []rune(from) {
		pairs = append(pairs, string(r), string([]rune(to)[i]))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
