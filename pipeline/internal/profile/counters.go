package profile

import (
	"encoding/binary"
	"strings"
)

// counter is one of those that recorder/counters.h writes. Those of a process form trees:
//
//	code object (its calls)
//	  line N (its runs)
//	  arguments, or a probe
//	    type (its samples)
type counter struct {
	count    int64
	fields   []string // of its label
	children []*counter
}

// readCounters returns the roots. A process may have been killed while it added one, so it stops at what is not whole.
func readCounters(data []byte) (roots []*counter) {
	const header = 16
	byOffset := map[uint32]*counter{}
	for at := 0; at+header <= len(data); {
		parent, length := binary.NativeEndian.Uint32(data[at+8:]), int(binary.NativeEndian.Uint32(data[at+12:]))
		if length == 0 || at+header+length > len(data) {
			break
		}
		c := &counter{count: int64(binary.NativeEndian.Uint64(data[at:])), fields: strings.Split(string(data[at+header:][:length]), "\t")}
		if above := byOffset[parent]; above != nil {
			above.children = append(above.children, c)
		} else {
			roots = append(roots, c)
		}
		byOffset[uint32(at)] = c
		at += header + (length+7)/8*8
	}
	return roots
}
