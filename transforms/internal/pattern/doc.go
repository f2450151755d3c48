// Package pattern matches code patterns and fills in templates, for any language.
//
// Both are code with captures, parsed by the language's own parser into a [Shape]: a
// tree in which $X is a hole for one node and $$$XS a hole for any number.
//
// A [Pattern] is matched in two steps. It is first turned into an XPath that the
// automaton of package match can hash, so that only a few nodes are ever tried:
//
//	len($X) == 0
//	p:Compare[left/p:Call/func/p:Name/@id = 'len'][comparators/p:Constant/@value = '0']...
//
// On those, a backtracking matcher has the last word and gives the [Captures]. An
// [Expander] then builds the template's tree around them.
//
// All that depends on the language is behind [Syntax].
package pattern
