package python

type tokenKind uint8

const (
	tEOF tokenKind = iota
	tError
	tNewline
	tIndent
	tDedent

	tName
	tNumber
	tString
	tFormatStart // the prefix and quotes that open an f-string or t-string
	tFormatText
	tFormatSpec // the colon before a format specifier
	tFormatEnd

	tLParen
	tRParen
	tLBracket
	tRBracket
	tLBrace
	tRBrace
	tComma
	tColon
	tSemicolon
	tDot
	tEllipsis
	tAssign
	tWalrus
	tArrow
	tBang
	tTilde
	tAugmented // its detail is the token kind of the operator

	tPlus
	tMinus
	tStar
	tAt
	tSlash
	tPercent
	tDoubleStar
	tLShift
	tRShift
	tPipe
	tCaret
	tAmpersand
	tDoubleSlash

	tEq
	tNotEq
	tLt
	tLtE
	tGt
	tGtE

	tFalse
	tNone
	tTrue
	tAnd
	tAs
	tAssert
	tAsync
	tAwait
	tBreak
	tClass
	tContinue
	tDef
	tDel
	tElif
	tElse
	tExcept
	tFinally
	tFor
	tFrom
	tGlobal
	tIf
	tImport
	tIn
	tIs
	tLambda
	tNonlocal
	tNot
	tOr
	tPass
	tRaise
	tReturn
	tTry
	tWhile
	tWith
	tYield
)

type token struct {
	start, end int32
	kind       tokenKind
	// detail is a string's flags, a number's literalType, or 1 for a name
	// that is not ASCII.
	detail uint8
}

var keywords = [...]string{
	tFalse: "False", tNone: "None", tTrue: "True", tAnd: "and", tAs: "as", tAssert: "assert",
	tAsync: "async", tAwait: "await", tBreak: "break", tClass: "class", tContinue: "continue",
	tDef: "def", tDel: "del", tElif: "elif", tElse: "else", tExcept: "except", tFinally: "finally",
	tFor: "for", tFrom: "from", tGlobal: "global", tIf: "if", tImport: "import", tIn: "in", tIs: "is",
	tLambda: "lambda", tNonlocal: "nonlocal", tNot: "not", tOr: "or", tPass: "pass", tRaise: "raise",
	tReturn: "return", tTry: "try", tWhile: "while", tWith: "with", tYield: "yield",
}

// keywordHash differs for every keyword.
func keywordHash(word string) uint8 {
	return word[0]*2 + word[1]*2 + word[len(word)-1]*13 + uint8(len(word))
}

var keywordByHash = func() (table [256]tokenKind) {
	for kind := tFalse; kind <= tYield; kind++ {
		table[keywordHash(keywords[kind])] = kind
	}
	return table
}()

// wordKind returns the kind of a keyword, or else tName.
func wordKind(word string) tokenKind {
	if len(word) > 1 {
		if kind := keywordByHash[keywordHash(word)]; keywords[kind] == word {
			return kind
		}
	}
	return tName
}

// punctuation gives the kind of each token of one character.
var punctuation = [256]tokenKind{
	'(': tLParen, ')': tRParen, '[': tLBracket, ']': tRBracket, '{': tLBrace, '}': tRBrace,
	',': tComma, ':': tColon, ';': tSemicolon, '.': tDot, '=': tAssign, '!': tBang, '~': tTilde,
	'+': tPlus, '-': tMinus, '*': tStar, '@': tAt, '/': tSlash, '%': tPercent,
	'|': tPipe, '^': tCaret, '&': tAmpersand, '<': tLt, '>': tGt,
}

// nameBytes holds the ASCII characters that continue a name.
var nameBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || isDigit(byte(c)) || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
