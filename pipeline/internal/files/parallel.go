package files

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// lookahead is how many results each worker may hold ready behind a slow file.
const lookahead = 16

// Each calls work on the files in parallel, and emit on the results in the order of
// the files. It stops at emit's first error, and returns when no work is under way.
func Each[R any](ctx context.Context, files iter.Seq[File], workers int, work func(File) R, emit func(R) error) error {
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	if workers == 1 {
		for file := range files {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := emit(work(file)); err != nil {
				return err
			}
		}
		return nil
	}
	type job struct {
		file   File
		result chan R
	}
	workers = min(workers, 256)
	jobs, results := make(chan job), make(chan chan R, workers*lookahead)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		defer close(results)
		defer close(jobs)
		for file := range files {
			if ctx.Err() != nil {
				return
			}
			result := make(chan R, 1)
			results <- result
			jobs <- job{file, result}
		}
	})
	for range workers {
		running.Go(func() {
			for job := range jobs {
				job.result <- work(job.file)
			}
		})
	}
	var failure error
	for result := range results {
		if value := <-result; failure == nil {
			if failure = emit(value); failure != nil {
				stop()
			}
		}
	}
	if failure != nil {
		return failure
	}
	return ctx.Err()
}
