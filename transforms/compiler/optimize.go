package compiler

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/builtins/fold"
	"github.com/pleach/pleach/transforms/facts"
)

// optimizeRules lists the rules in the order in which they run. Here @pure holds
// whatever other code patches; a rule that rests on @callee checks it at run time.
func optimizeRules(minor int) []transforms.Rule {
	return []transforms.Rule{
		// One rule folds all operators, so that it sees its own results in the parent.
		onlyIf(folds, rewrite("fold-constants", foldable, folded)),
		withBuiltins(onlyIf(foldsBuiltin, rewrite("fold-builtin", "p:Call[@callee = $builtins][func/p:Name][not(keywords/*)]", foldedBuiltin))),

		// These tests always give a bool, so negating one calls no user code.
		identity("negated-identity", "not ($A is $B)", "$A is not $B"),
		identity("negated-difference", "not ($A is not $B)", "$A is $B"),
		identity("negated-membership", "not ($A in $B)", "$A not in $B"),
		identity("negated-absence", "not ($A not in $B)", "$A in $B"),

		onlyIf(isDecided, rewrite("decided-test", "test/*[@pure or self::p:Constant]", decidedTest)),
		{ID: "dead-else", Pattern: "$THEN if True else $ELSE", Replace: new("$THEN")},
		{ID: "dead-then", Pattern: "$THEN if False else $ELSE", Replace: new("$ELSE")},
		onlyIf(hasDeadBranch, rewrite("dead-branch", "p:If[test/p:Constant] | p:While[test/p:Constant]", liveBranch)),
		{ID: "dead-expression", Match: "p:Expr[value/*/@pure or value/p:Constant]", Replace: new("")},

		rewrite("join-generator", "p:Call[func/p:Attribute[@attr = 'join']/value/p:Constant/@type = 'str']"+
			"[count(args/*) = 1][not(keywords/*)][args/p:Nested[not(value)]]", joinGenerator),
		onlyIf(collectsIntegers, rewrite("consume-list", "p:Call[@callee = 'builtins.sum' or @callee = 'builtins.any' or @callee = 'builtins.all']"+
			"[func/p:Name][count(args/*) = 1][not(keywords/*)][args/p:Nested/value]", consumeList)),
	}
}

func identity(id, pattern, replacement string) transforms.Rule {
	return transforms.Rule{ID: id, Pattern: pattern, Replace: &replacement}
}

func matched(m *match.Match) *python.Node { return m.Node.(*python.Node) }

// truthOf returns the truth of a constant, or of an expression that is proved always to have the same.
func truthOf(n *python.Node) (truth, known bool) {
	if n.Kind == python.Constant {
		return fold.Truth(n.Value()), true
	}
	return facts.Truth(n)
}

func isDecided(m *match.Match) bool {
	_, known := truthOf(matched(m))
	return known && matched(m).Str(python.FType) != "bool"
}

func decidedTest(s *site) []*python.Node {
	truth, _ := truthOf(s.node)
	return one(s.typedConstant(truth))
}

func hasDeadBranch(m *match.Match) bool {
	truth, _ := truthOf(matched(m).Get(python.FTest))
	return matched(m).Kind == python.If || !truth
}

func liveBranch(s *site) []*python.Node {
	if truth, _ := truthOf(s.node.Get(python.FTest)); truth {
		return s.node.List(python.FBody)
	}
	return s.node.List(python.FOrelse)
}
