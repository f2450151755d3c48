package xpath

import "strings"

// Suggest returns the end of a message that proposes the known name nearest to
// a wrong one, or "" if none is near. A known name's prefix is not compared.
func Suggest(wrong string, known []string) string {
	const longestName = 64
	if len(wrong) > longestName {
		return ""
	}
	best, least := "", 2*max(2, len(wrong)/2)+2
	for _, name := range known {
		local := name[strings.LastIndexAny(name, ":@$")+1:]
		a, b := strings.ToLower(wrong), strings.ToLower(local)
		cost := 2 * editDistance(a, b)
		if min(len(a), len(b)) >= 3 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) {
			cost = min(cost, 3)
		}
		if local != "" && wrong != "" && local[0] != wrong[0] {
			cost++
		}
		if cost < least {
			best, least = name, cost
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-2][j-2], rows[i-1][j], rows[i][j-1])
			default:
				rows[i][j] = 1 + min(rows[i-1][j-1], rows[i-1][j], rows[i][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
