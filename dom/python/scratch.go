package python

import "sync"

// scratch is the memory that printing one file needs only while it lasts. The next file
// takes it over, which spares a run over many files much allocation and collection.
type scratch struct {
	tokens     []token
	lines      []logicalLine
	code, file []byte
	output     []outputLine
	old        []oldLine
	// These are free to take, for the spelling of one node.
	pieces    [][]piece
	oldPieces [][]oldPiece
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// release gives the memory back. Nothing that was cut from it may be used afterwards.
func (s *scratch) release() {
	// What an unusually large file has needed is left to the collector.
	if cap(s.file) <= maxKeptBytes {
		clear(s.output)
		scratches.Put(s)
	}
}

const maxKeptBytes = 256 << 10

// takeLast removes and returns the last of some slices, emptied; or nil if there is none.
func takeLast[T any](free *[][]T) (taken []T) {
	if last := len(*free) - 1; last >= 0 {
		taken, *free = (*free)[last][:0], (*free)[:last]
	}
	return taken
}
