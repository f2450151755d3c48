package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// largestGroup bounds the bytes of source that are translated at once, and so the memory that a build takes.
const largestGroup = 2 << 20

// formGroups finds the modules that are translated together, so that types and calls cross their
// borders: those of one top-level package, and those that import each other. Any grouping gives right
// code. This one keeps a module's code, and its place in the cache, from depending on strangers.
func formGroups(ctx context.Context, b *build) error {
	if len(b.units) > 1 {
		defer b.timeSince("imports", time.Now())
		// A module that cannot be parsed imports nothing, and translation says what is wrong with it.
		_ = b.each(ctx, b.units, func(u *unit) (err error) {
			u.imports, err = b.importsOf(u)
			return err
		})
	}
	// joined is a forest of top-level names, with a tree for each group.
	joined := map[string]string{}
	rootOf := func(name string) string {
		name, _, _ = strings.Cut(name, ".")
		for joined[name] != "" {
			joined[name] = cmp.Or(joined[joined[name]], joined[name])
			name = joined[name]
		}
		return name
	}
	named := map[string]*unit{}
	for _, u := range slices.Backward(b.units) {
		named[u.Name] = u
	}
	for _, u := range b.units {
		for _, name := range u.imports {
			if own, other := rootOf(u.Name), rootOf(name); named[name] != nil && own != other {
				joined[other] = own
			}
		}
	}
	open := map[string]int{} // the index of the group that still has room, by root
	sizes := map[int]int{}
	for _, u := range slices.SortedStableFunc(slices.Values(b.units), func(u, v *unit) int { return strings.Compare(u.Name, v.Name) }) {
		index, isOpen := open[rootOf(u.Name)]
		// Files in different folders may have one name, and then all but the first stand alone.
		if isNamesake := named[u.Name] != u; isNamesake || !isOpen || sizes[index]+len(u.text) > largestGroup {
			if index, b.groups = len(b.groups), append(b.groups, nil); !isNamesake {
				open[rootOf(u.Name)] = index
			}
		}
		b.groups[index], sizes[index] = append(b.groups[index], u), sizes[index]+len(u.text)
	}
	return nil
}

// batches returns the groups that have a module which the cache lacks. Small ones go together, to keep all workers busy.
func (b *build) batches() (batches [][][]*unit) {
	size := 0
	for _, group := range b.groups {
		if !slices.ContainsFunc(group, (*unit).isPending) {
			continue
		}
		own := 0
		for _, u := range group {
			own += len(u.text)
		}
		if size += own; len(batches) == 0 || size > largestGroup {
			batches, size = append(batches, nil), own
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], group)
	}
	return batches
}
