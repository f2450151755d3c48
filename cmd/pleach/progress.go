package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressDelay is how long a build may take before it is worth a bar.
const progressDelay = 500 * time.Millisecond

type progressBar struct {
	terminal io.Writer
	timer    *time.Timer

	mutex       sync.Mutex
	bar         *progressbar.ProgressBar // nil until it is due
	done, total int
	closed      bool
}

// newProgressBar returns nil unless w is a terminal.
func newProgressBar(w io.Writer) *progressBar {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	p := &progressBar{terminal: w}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = time.AfterFunc(progressDelay, p.tick)
	return p
}

func (p *progressBar) show(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.total = done, total
}

// tick redraws on a timer, so that the clock moves during one long compilation.
func (p *progressBar) tick() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return
	}
	p.timer.Reset(200 * time.Millisecond)
	if p.total == 0 {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(p.total,
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription("compiling"),
			progressbar.OptionSetWidth(30),
			progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(true),
			progressbar.OptionClearOnFinish())
	}
	// A terminal that cannot be drawn on is no reason to fail the build.
	_ = p.bar.Set(p.done)
}

func (p *progressBar) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	p.timer.Stop()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
