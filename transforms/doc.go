// Package transforms turns rule files into phases of rules for package match. It adds
// what the engine leaves to each [Language]: code patterns, templates, imports and the
// repairs at the end of a phase. docs/rules.md describes the format.
//
//	phase, err := transforms.Load("rules.yml")
//	result, err := phase.Run(tree, transforms.Options{})
//
// # From a rule to the engine
//
// A [Rule] is first spelt out as cases, one for each of its patterns. Take
//
//	pattern: [len($X) == 0, not len($X)]
//	where: $X/@inferred = 'list'
//	replace: not $X
//
// The pattern of each case becomes an XPath for the engine to hash, and each capture
// that a condition reads becomes a variable with its own path: $X is
// left/*/args/*[1] in the first case, and operand/*/args/*[1] in the second.
//
// # At a match
//
// On a node that passes the XPaths, the pattern itself is matched, which binds the
// captures. The result is a site. To replace it takes three steps, in an order that keeps
// one from disturbing the next. Planning takes every capture, and matches the items of
// each list, which are sites too, while the tree is whole. Separating copies the
// captures that overlap. Expanding then fills in the templates, the items' first.
//
// # At the end of a phase
//
// The language mends what deletions have left incomplete, and adds the imports of the
// rules that fired. Printing is left to the caller.
package transforms
