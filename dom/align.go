package dom

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// edit replaces a[fromA:toA] by b[fromB:toB].
type edit struct{ fromA, toA, fromB, toB int }

// alignLimit is the most symbols given to go-diff at once, whose worst case is
// quadratic. Capping by size rather than time keeps the result repeatable.
const alignLimit = 8000

// align returns the edits that turn one sequence into another.
func align[T comparable](a, b []T) []edit {
	// What only one side has cannot be matched. Leaving it out makes the usual
	// case, many scattered changes, linear.
	symbols := make(map[T]int32, len(a))
	symbolsA := make([]int32, len(a))
	for i, value := range a {
		symbol, seen := symbols[value]
		if !seen {
			symbol = int32(len(symbols))
			symbols[value] = symbol
		}
		symbolsA[i] = symbol
	}
	shared := make([]bool, len(symbols))
	keptA, keptB := make([]entry, 0, len(a)), make([]entry, 0, len(b))
	for i, value := range b {
		if symbol, seen := symbols[value]; seen {
			shared[symbol] = true
			keptB = append(keptB, entry{symbol, int32(i)})
		}
	}
	for i, symbol := range symbolsA {
		if shared[symbol] {
			keptA = append(keptA, entry{symbol, int32(i)})
		}
	}
	var result aligner
	result.match(keptA, keptB)
	result.pair(len(a), len(b))
	return result.edits
}

type entry struct{ symbol, index int32 }

type aligner struct {
	edits        []edit
	nextA, nextB int
}

// pair records that a[i] is b[j]. Pairs come in order.
func (al *aligner) pair(i, j int) {
	if i > al.nextA || j > al.nextB {
		al.edits = append(al.edits, edit{al.nextA, i, al.nextB, j})
	}
	al.nextA, al.nextB = i+1, j+1
}

func (al *aligner) match(a, b []entry) {
	for len(a) > 0 && len(b) > 0 && a[0].symbol == b[0].symbol {
		al.pair(int(a[0].index), int(b[0].index))
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return
	}
	if len(a)+len(b) > alignLimit {
		i, j := splitPoint(a, b)
		al.match(a[:i], b[:j])
		al.match(a[i:], b[j:])
		return
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	runes := map[int32]rune{}
	for _, part := range differ.DiffMainRunes(asRunes(a, runes), asRunes(b, runes), false) {
		count := utf8.RuneCountInString(part.Text)
		if part.Type == diffmatchpatch.DiffEqual {
			for k := range count {
				al.pair(int(a[k].index), int(b[k].index))
			}
		}
		if part.Type != diffmatchpatch.DiffInsert {
			a = a[count:]
		}
		if part.Type != diffmatchpatch.DiffDelete {
			b = b[count:]
		}
	}
}

// asRunes renumbers symbols from 1, so that alignLimit keeps them below the surrogates.
func asRunes(entries []entry, runes map[int32]rune) []rune {
	text := make([]rune, len(entries))
	for i, e := range entries {
		if runes[e.symbol] == 0 {
			runes[e.symbol] = rune(len(runes) + 1)
		}
		text[i] = runes[e.symbol]
	}
	return text
}

// splitPoint prefers a symbol near the middle that each side has exactly once.
func splitPoint(a, b []entry) (i, j int) {
	type occurrences struct{ inA, inB, lastB int }
	seen := map[int32]occurrences{}
	for _, e := range a {
		seen[e.symbol] = occurrences{inA: seen[e.symbol].inA + 1}
	}
	for k, e := range b {
		before := seen[e.symbol]
		seen[e.symbol] = occurrences{before.inA, before.inB + 1, k}
	}
	for k := max(len(a)/2, 1); k < len(a)*3/4; k++ {
		if found := seen[a[k].symbol]; found.inA == 1 && found.inB == 1 {
			return k, found.lastB
		}
	}
	return len(a) / 2, len(b) / 2
}
