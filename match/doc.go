// Package match runs XPath queries and rewrite rules on any tree that implements
// [dom.Node]. It names no language.
//
// # What rules mean
//
// Rules run in order of priority. Each makes one walk over the whole tree,
// children before parents, and rewrites every node that its pattern matches.
// [Options.Sequential] does just that. By default the walks are fused into one,
// with the same result.
//
// # The automaton
//
// The steps of all patterns form a trie. Take two rules:
//
//	0: p:Call[func/p:Name/@id = 'len']
//	1: p:For//p:Call
//
// Both start with the implied //, which is junction A and loops on any element:
//
//	A --p:Call--> B             B ends rule 0, hashed by func/p:Name/@id
//	A --p:For---> C --//--> D   D loops on any element
//	D --p:Call--> E             E ends rule 1
//
// A state is a set of junctions, made when a walk first reaches it. In
// "for x in y: len(x)" the module is in state {A}, the loop in {A C D}, its body
// in {A D} and the call in {A B D E}. There, one look-up of "len" in B's table
// finds rule 0 among any number like it, and E gives rule 1. Only those
// candidates have their predicates evaluated.
//
// # The fused walk
//
// To apply every rule at a node and move on would be wrong: a parent's pattern
// must see its children as the same rule has left them, and no later. So each
// node records the next rule that it has to face, and to advance a node is to
// try its candidates from there. The walk advances a node to the end and
// descends. While rule j looks at a child, it first advances that child past j;
// before j fires, it advances the whole subtree past j. What j returns goes on
// from j+1. A descendant is thus never further on than an ancestor's pattern
// should see it, and has always caught up by the time that it is read.
//
// That serves rules which read their own subtree, and the kinds and attributes of
// their ancestors. A rule that reads anything else is outward. It must find the
// tree as the rules before it left it, so it starts a new walk unless none of
// those writes. It reads a copy, taken before that walk's first write.
//
// # Cases, parts and supplied functions
//
// A rule may have further cases, which share its number: all their paths enter the
// automaton, and at a node they are tried in order. Go code that reads a subtree, be it
// a rule's Test or a supplied [Condition], runs only once that subtree has caught up. A
// rule's Parts are evaluated then too, so the same argument covers them all.
package match
