package golang

import (
	"go/token"
	"slices"
)

var binaryPrecedence = func() map[string]int {
	precedence := map[string]int{}
	for op := token.ADD; op <= token.GEQ; op++ {
		precedence[op.String()] = op.Precedence()
	}
	return precedence
}()

func precedence(n *Node) int {
	switch {
	case n.is("BinaryExpr"):
		return binaryPrecedence[n.field("op").text]
	case n.is("UnaryExpr", "StarExpr"):
		return token.UnaryPrec
	}
	return token.HighestPrec
}

func needsParentheses(n *Node, at setting) bool {
	switch parent := at.parent; {
	case parent.is("BinaryExpr") && at.field == "y":
		return precedence(n) <= precedence(parent)
	case parent.is("BinaryExpr", "UnaryExpr", "StarExpr"):
		return precedence(n) < precedence(parent)
	case parent.is("CallExpr", "SelectorExpr", "IndexExpr", "IndexListExpr", "SliceExpr", "TypeAssertExpr"):
		return (at.field == "x" || at.field == "fun") && (precedence(n) < token.HighestPrec || n.is("FuncType") || receives(n))
	case parent.is("ChanType"):
		return receives(n) && parent.field("dir").text == "both"
	}
	return false
}

func receives(n *Node) bool { return n.is("ChanType") && n.field("dir").text == "recv" }

// isBracketed reports whether the nodes in a field stand inside brackets of their parent's.
func isBracketed(n *Node, field string) bool {
	return n.is("ParenExpr", "FieldList") || field == "key" && n.is("MapType") || field == "type" && n.is("TypeAssertExpr") ||
		field == "body" && n.is("FuncLit") ||
		slices.Contains([]string{"args", "elts", "index", "indices", "low", "high", "max", "len"}, field)
}

// exposesLiteral reports whether a node holds, outside any brackets, a literal
// such as T{}. In the header of an if, for or switch its brace would open the block.
func exposesLiteral(n *Node) bool {
	if n.is("CompositeLit") {
		return n.get("type").is("Ident", "SelectorExpr", "IndexExpr", "IndexListExpr")
	}
	for i, f := range n.info().Fields {
		if !isBracketed(n, f.Name) && slices.ContainsFunc(n.slots[i].nodes, exposesLiteral) {
			return true
		}
	}
	return false
}
