package match

// SetSpacing lets tests on small trees use the memory that only long scans
// otherwise do, or do without it.
func (v *vocabulary) SetSpacing(spacing int32) { v.spacing = spacing }
