package python

// precedence says how tightly an expression binds.
type precedence uint8

const (
	precNone precedence = iota
	precNamed
	precTuple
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

// operators gives the spelling and precedence of each kind of operator.
var operators = [...]struct {
	text string
	prec precedence
}{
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

// precedenceOf returns how tightly an expression binds without parentheses.
func precedenceOf(n *Node) precedence {
	switch n.Kind {
	case NamedExpr:
		return precNamed
	case Tuple:
		if len(n.List(FElts)) > 0 {
			return precTuple
		}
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
