package python

// precedence says how tightly an expression binds.
type precedence uint8

const (
	precNone precedence = iota
	precNamed
	precYield
	precTest // a conditional or a lambda
	precOr
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precTerm
	precFactor
	precPower
	precAwait
	precAtom
)

type operator struct {
	text string
	prec precedence
}

// operators gives the spelling and precedence of each kind of operator.
var operators = [256]operator{
	Or: {"or", precOr}, And: {"and", precAnd}, Not: {"not", precNot},
	Eq: {"==", precCompare}, NotEq: {"!=", precCompare}, Lt: {"<", precCompare}, LtE: {"<=", precCompare},
	Gt: {">", precCompare}, GtE: {">=", precCompare}, Is: {"is", precCompare}, IsNot: {"is not", precCompare},
	In: {"in", precCompare}, NotIn: {"not in", precCompare},
	BitOr: {"|", precBitOr}, BitXor: {"^", precBitXor}, BitAnd: {"&", precBitAnd},
	LShift: {"<<", precShift}, RShift: {">>", precShift}, Add: {"+", precSum}, Sub: {"-", precSum},
	Mult: {"*", precTerm}, MatMult: {"@", precTerm}, Div: {"/", precTerm}, Mod: {"%", precTerm},
	FloorDiv: {"//", precTerm}, Invert: {"~", precFactor}, UAdd: {"+", precFactor}, USub: {"-", precFactor},
	Pow: {"**", precPower},
}

func operatorOf(n *Node) operator { return operators[n.kind()] }

// precedenceOf returns how tightly an expression or pattern binds without parentheses.
func precedenceOf(n *Node) precedence {
	switch n.Kind {
	case NamedExpr:
		return precNamed
	case MatchAs:
		if n.Get(FPattern) != nil {
			return precTest
		}
	case MatchOr:
		return precBitOr
	case Yield, YieldFrom:
		return precYield
	case IfExp, Lambda:
		return precTest
	case BoolOp, BinOp, UnaryOp:
		return operators[n.Op()].prec
	case Compare:
		return precCompare
	case Await:
		return precAwait
	}
	return precAtom
}
