package object

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Parallel calls work for each index below count, on all processors and under Guard.
// It stops early at the first error, or when the context ends.
func Parallel(ctx context.Context, count int, work func(i int) error) error {
	workers, running := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			return Guard(func() (err error) {
				for err == nil && running.Err() == nil {
					i := int(taken.Add(1)) - 1
					if i >= count {
						break
					}
					err = work(i)
				}
				return err
			})
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}
