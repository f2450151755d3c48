package match

import (
	"hash/fnv"
	"regexp"
	"strconv"
)

// freshSuffix is how every fresh name ends.
var freshSuffix = regexp.MustCompile(`_[0-9a-z]{9}\b`)

// freshName depends on nothing that differs between the fused walk and the
// sequential one, nor on the file's line ends. Copies of a node have the same
// position, but not the same lineage, or else their ancestors have not.
func (r *run) freshName(rule *rule, at *place, hint string) string {
	start, end := at.span()
	line, column := r.tree.Position(start)
	endLine, endColumn := r.tree.Position(end)
	hash := mix(rule.hash, uint64(line), uint64(column), uint64(endLine), uint64(endColumn))
	for p := at; p != nil; p = p.parent {
		hash = mix(hash, uint64(p.node.Head().Lineage), uint64(p.kind), uint64(p.slot))
	}
	if r.usedSuffixes == nil {
		r.usedSuffixes = map[string]bool{}
		for _, suffix := range freshSuffix.FindAllString(r.tree.Source, -1) {
			r.usedSuffixes[suffix] = true
		}
	}
	const smallestOfNineDigits = 36 * 36 * 36 * 36 * 36 * 36 * 36 * 36
	for ; ; hash = mix(hash, 1) {
		if suffix := "_" + strconv.FormatUint(smallestOfNineDigits+hash%(35*smallestOfNineDigits), 36); !r.usedSuffixes[suffix] {
			return hint + suffix
		}
	}
}

// mix hashes numbers, the same way on every run.
func mix(hash uint64, numbers ...uint64) uint64 {
	const golden = 0x9E3779B97F4A7C15
	for _, number := range numbers {
		hash = (hash*golden ^ number) * golden
		hash ^= hash >> 32
	}
	return hash
}

func hashString(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}
