package builtins

import (
	"strings"
	"sync"
)

// Term is a parsed signature, which inference evaluates at each call. Its grammar is
// name, name[term, ...] and term|term, and the names are these:
//
//	$0, $key, $*          an argument (the receiver comes first), a keyword, every positional one
//	or[$1, x]             an argument, or x if it is not given
//	a|b                   either; ? is unknown
//	int, list[x], ...     a value of that type; dict[k, v] has keys too
//	pair[a, b]            a tuple of known length
//	each[x], values[x]    what iterating gives, and what indexing gives
//	across                a tuple with one of each[] for every argument
//	call[f, x]            what a call gives; likewise add, floordiv, abs, type and new
//	identity              a function that returns its argument
//	update[d, x]          d, after storing in it as dict.update does
//
// These give nothing, and are there for what they do:
//
//	put[c, x], putkey[c, k], send[g, x]    store in a container or a generator
//	drop[x]                                only evaluates
//	expect[x, t], suspect[x, t], sized[x]  say what an unknown argument probably is
type Term struct {
	// Name is "|" for a choice between the two Args.
	Name string
	Args []*Term
}

// Signature holds a row's columns of types, parsed. One that is empty is nil.
type Signature struct {
	Returns, Is *Term
	ReturnsWith map[int]*Term
}

// Inference tells the containers that a call makes apart by their terms, so each is parsed once.
var signatures = sync.OnceValue(func() map[*Row]Signature {
	all := map[*Row]Signature{}
	for row := range All() {
		s := Signature{Returns: parse(row.Returns), Is: parse(row.Is), ReturnsWith: map[int]*Term{}}
		for count, text := range row.ReturnsWith {
			s.ReturnsWith[count] = parse(text)
		}
		all[row] = s
	}
	return all
})

// Signature returns the row's types.
func (r *Row) Signature() Signature { return signatures()[r] }

func parse(text string) *Term {
	if text == "" {
		return nil
	}
	t, _ := parseTerm(strings.ReplaceAll(text, " ", ""))
	return t
}

func parseTerm(text string) (t *Term, rest string) {
	end := strings.IndexAny(text+"]", "[],|")
	t, rest = &Term{Name: text[:end]}, text[end:]
	if strings.HasPrefix(rest, "[") {
		for rest[0] != ']' {
			var arg *Term
			arg, rest = parseTerm(rest[1:])
			t.Args = append(t.Args, arg)
		}
		rest = rest[1:]
	}
	if strings.HasPrefix(rest, "|") {
		other, rest := parseTerm(rest[1:])
		return &Term{"|", []*Term{t, other}}, rest
	}
	return t, rest
}
