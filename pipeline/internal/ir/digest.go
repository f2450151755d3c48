package ir

import (
	"fmt"
	"hash/fnv"
	"io"
)

// Digest identifies what a function's general version does, apart from where it stands in
// its file. Another module that inlines the function checks for the digest at run time,
// since the two may have been built apart. Anything else that it relies on goes in extra.
func (f *Func) Digest(extra string) uint64 {
	hash := fnv.New64a()
	fmt.Fprintln(hash, extra, f.Module.Name, f.Flags, f.ArgCount, f.PosOnlyCount, f.KwOnlyCount, f.VarNames, f.CellVars, f.FreeVars)
	io.WriteString(hash, f.String())
	for _, info := range f.Values {
		if info.Constant != nil {
			info.Constant.writeItems(hash)
		}
	}
	return hash.Sum64()
}

func (c *Constant) writeItems(w io.Writer) {
	for _, item := range c.Items {
		fmt.Fprintln(w, item)
		item.writeItems(w)
	}
}
