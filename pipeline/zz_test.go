package pipeline

import (
	"github.com/pleach/pleach/dom/python"
	"os"
	"runtime"
	"runtime/pprof"
	"testing"
	"time"
)

func TestZZ(t *testing.T) {
	d, _ := os.ReadFile("/tmp/r/f/big40000.py")
	tree, _ := python.Parse("b.py", d)
	runtime.MemProfileRate = 20000
	translate(tree, translateOptions{Module: "b", Minor: 11, Timing: func(s string, _ time.Duration) {
		if s == "emit" {
			runtime.GC()
			f, _ := os.Create("/tmp/r/f/heap")
			pprof.WriteHeapProfile(f)
			f.Close()
		}
	}})
}
