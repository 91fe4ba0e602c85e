// Package parallel spreads a loop over the cores that GOMAXPROCS allows.
package parallel

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Ranges covers 0..n with ranges of grain items. Each worker calls start once,
// to set up its scratch memory, and then the returned function for each range
// that it takes. A single range runs on the caller's goroutine. A worker's
// panic is raised again in the caller. The only error is the context's.
func Ranges(ctx context.Context, n, grain int, start func() func(lo, hi int)) error {
	var next atomic.Int64
	work := func() {
		var do func(lo, hi int)
		for ctx.Err() == nil {
			lo := int(next.Add(int64(grain))) - grain
			if lo >= n {
				return
			}
			if do == nil {
				do = start()
			}
			do(lo, min(lo+grain, n))
		}
	}
	var others sync.WaitGroup
	var failure atomic.Pointer[any]
	for range min(runtime.GOMAXPROCS(0), (n+grain-1)/grain) - 1 {
		others.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(&cause)
				}
			}()
			work()
		})
	}
	work()
	others.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

// For is Ranges for loops that need no scratch memory.
func For(ctx context.Context, n, grain int, do func(lo, hi int)) error {
	return Ranges(ctx, n, grain, func() func(lo, hi int) { return do })
}

// Each runs n tasks and returns the error of the first, by number, that failed.
func Each(ctx context.Context, n int, do func(i int) error) error {
	failures := make([]error, n)
	stopped := For(ctx, n, 1, func(i, _ int) { failures[i] = do(i) })
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return stopped
}

// All runs tests too brief to be worth cancelling, and reports whether each passes.
func All(tests ...func() bool) bool {
	passed := make([]bool, len(tests))
	_ = For(context.Background(), len(tests), 1, func(i, _ int) { passed[i] = tests[i]() })
	return !slices.Contains(passed, false)
}

// Zeros is make for a large slice that is read before it is written, as counters are. Reading
// a fresh page first makes the kernel fault twice, and interrupt the other cores.
func Zeros[T any](n int) []T {
	s := make([]T, n)
	clear(s)
	return s
}
