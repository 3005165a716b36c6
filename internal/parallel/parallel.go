// Package parallel spreads independent work over the processors.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns work's result for each item, in the items' order. Once ctx ends, the rest are left zero.
// A panic in work is raised again in the caller.
func Map[In, Out any](ctx context.Context, items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			results[i] = work(items[i])
		}
	}
	var helpers sync.WaitGroup
	var failure atomic.Value
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		helpers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(fmt.Sprint(cause))
				}
			}()
			drain()
		})
	}
	drain()
	helpers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
	return results
}

// Each calls work for each item. Once ctx ends, the rest are skipped.
func Each[In any](ctx context.Context, items []In, work func(In)) {
	Map(ctx, items, func(item In) struct{} {
		work(item)
		return struct{}{}
	})
}
