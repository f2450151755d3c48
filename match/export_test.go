package match

import "slices"

// SetSpacing lets tests on small trees use the memory that only long scans
// otherwise do, or do without it.
func (v *vocabulary) SetSpacing(spacing int32) { v.spacing = spacing }

// IsHashed reports whether every way in which a rule can match has a key.
func (p *Phase) IsHashed(id string) bool {
	r := p.rules[slices.IndexFunc(p.rules, func(r *rule) bool { return r.ID == id })]
	return !slices.ContainsFunc(r.allAlternatives(), func(a *alternative) bool { return a.key == nil })
}
