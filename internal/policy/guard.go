package policy

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/opa/v1/topdown"
)

// limits bound the cost of one Rego package.
type limits struct {
	// evaluation is the time for one, which grows by perItem for each object in its input.
	evaluation, perItem time.Duration
	// total is the time for all, which grows by perEvaluation with each.
	total, perEvaluation time.Duration
	// memory is how many bytes one evaluation may hold.
	memory uint64
	// results is how many one evaluation may give for each object in its input.
	results int
}

var defaultLimits = limits{
	evaluation: 3 * time.Second, perItem: 500 * time.Microsecond,
	total: 8 * time.Second, perEvaluation: 10 * time.Millisecond,
	memory: 512 << 20, results: 1000,
}

// builtInPatience multiplies a built-in rule's time for each object. Those rules take linear time,
// so a large bundle on a busy machine must not stop them.
const builtInPatience = 20

// tick is the unit in which time is counted. Ticks that a suspended or starved process misses do not count.
const tick = 20 * time.Millisecond

type limitError struct{ limit string }

func (e *limitError) Error() string { return "it passed the limit of " + e.limit }

// guard holds one package to its limits. Once it has passed one, the package is not evaluated again.
type guard struct {
	limits limits
	pool   pool
	// overtime is the time taken, less what the evaluations so far have added to the total.
	overtime atomic.Int64
	passed   atomic.Pointer[limitError]
}

type answer struct {
	results []any
	err     error
}

// evaluate runs work on an input of some objects. It does not wait for work that was cancelled,
// since a few of Rego's functions never look.
func (g *guard) evaluate(ctx context.Context, objects int, work func(topdown.Cancel) ([]any, error)) ([]any, error) {
	if limit := g.passed.Load(); limit != nil {
		return nil, limit
	}
	allowed := g.limits.evaluation + time.Duration(objects)*g.limits.perItem
	g.overtime.Add(-int64(g.limits.perEvaluation + allowed - g.limits.evaluation))
	cancel, done := topdown.NewCancel(), make(chan answer, 1)
	defer cancel.Cancel()
	g.pool.start(func() {
		defer func() {
			if recover() != nil {
				done <- answer{err: errCrashed}
			}
		}()
		results, err := work(cancel)
		done <- answer{results, err}
	})
	a := g.await(ctx, done, allowed)
	if len(a.results) > g.limits.results*objects {
		return nil, g.stop("%d results for each object", g.limits.results)
	}
	return a.results, a.err
}

func (g *guard) await(ctx context.Context, done <-chan answer, allowed time.Duration) answer {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var heapBefore uint64
	for spent := tick; ; spent += tick {
		select {
		case a := <-done:
			return a
		case <-ctx.Done():
			return answer{err: ctx.Err()}
		case <-ticker.C:
		}
		if spent == tick {
			heapBefore = heapInUse()
		}
		switch {
		case g.passed.Load() != nil:
			return answer{err: g.passed.Load()}
		case spent > allowed:
			return answer{err: g.stop("%g s of time at a stretch", allowed.Round(100*time.Millisecond).Seconds())}
		case g.overtime.Add(int64(tick)) > int64(g.limits.total):
			return answer{err: g.stop("%g s of time, and %v for each evaluation", g.limits.total.Seconds(), g.limits.perEvaluation)}
		case holdsMoreThan(heapBefore + g.limits.memory):
			return answer{err: g.stop("%d MiB of memory", g.limits.memory>>20)}
		}
	}
}

func (g *guard) stop(format string, args ...any) error {
	g.passed.CompareAndSwap(nil, &limitError{fmt.Sprintf(format, args...)})
	return g.passed.Load()
}

// holdsMoreThan does not count garbage.
func holdsMoreThan(bytes uint64) bool {
	if heapInUse() <= bytes {
		return false
	}
	runtime.GC()
	return heapInUse() > bytes
}

func heapInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// errCrashed leaves out the panic's text, which may hold a part of the input.
var errCrashed = errors.New("the Rego evaluator crashed")
