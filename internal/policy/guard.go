package policy

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// limits bound the cost of one Rego package. Steps and bytes are counted, so the machine and its
// load have no say in which policy passes.
type limits struct {
	// steps are those of one evaluation. They grow by stepsPerObject for each object in its input.
	steps, stepsPerObject int64
	// total is the steps of all. It grows by stepsPerEvaluation for each, and by stepsPerObject.
	total, stepsPerEvaluation int64
	// bytes is how many one evaluation may build. It grows by bytesPerObject.
	bytes, bytesPerObject int64
	// uncounted is the processor time that the package may take beyond what its steps explain.
	uncounted time.Duration
	// results is how many one evaluation may give for each object in its input.
	results int
}

var defaultLimits = limits{
	steps: 10_000_000, stepsPerObject: 2_000,
	total: 25_000_000, stepsPerEvaluation: 30_000,
	bytes: 512 << 20, bytesPerObject: 4 << 10,
	uncounted: 10 * time.Second, results: 1000,
}

// builtInPatience multiplies what a built-in rule gets for each object. Those rules take linear
// time, so no bundle may be large enough to stop them.
const builtInPatience = 20

type limitError struct{ limit string }

func (e *limitError) Error() string { return "it passed the limit of " + e.limit }

func limitOf(format string, args ...any) *limitError {
	return &limitError{fmt.Sprintf(format, args...)}
}

func (l limits) memoryError() *limitError {
	return limitOf("%d MiB of memory for the values that it builds", l.bytes>>20)
}

// guard holds one package to its limits. Once it has passed one, the package is not evaluated again.
type guard struct {
	limits limits
	pool   pool
	// granted is what the planned evaluations add to the total. It is known before the first, so
	// that their order does not matter.
	granted int64
	// steps are those of the evaluations that have ended.
	steps atomic.Int64
	// computed is the processor time that the watchdog has seen the package take.
	computed atomic.Int64
	passed   atomic.Pointer[limitError]
}

func newGuard(within limits, evaluators pool) *guard {
	meterFunctions()
	return &guard{limits: within, pool: evaluators}
}

// expect makes room in the total for an evaluation of some objects.
func (g *guard) expect(objects int) {
	g.granted += g.limits.stepsPerEvaluation + int64(objects)*g.limits.stepsPerObject
}

// evaluate runs work on an input of some objects, with a meter that its context holds too. It does
// not wait for work that the watchdog gave up on, which may be where Rego never looks up.
func (g *guard) evaluate(ctx context.Context, objects int, work func(context.Context, *meter) ([]any, error)) ([]any, error) {
	if limit := g.passed.Load(); limit != nil {
		return nil, limit
	}
	m, done := newMeter(g.limits, objects), make(chan answer, 1)
	defer m.Cancel()
	g.pool.start(func() {
		defer func() {
			if recover() != nil {
				done <- answer{err: errCrashed}
			}
		}()
		results, err := work(context.WithValue(ctx, meterKey{}, m), m)
		done <- answer{results, err}
	})
	a, err := g.watch(ctx, m, done)
	switch {
	case err != nil:
		return nil, err
	case m.passed != nil:
		return nil, g.stop(m.passed)
	case g.steps.Add(m.steps) > g.limits.total+g.granted:
		return nil, g.stop(limitOf("%d steps in all", g.limits.total+g.granted))
	case len(a.results) > g.limits.results*objects:
		return nil, g.stop(limitOf("%d results for each object", g.limits.results))
	}
	return a.results, a.err
}

type answer struct {
	results []any
	err     error
}

func (g *guard) stop(limit *limitError) error {
	g.passed.CompareAndSwap(nil, limit)
	return g.passed.Load()
}

// errCrashed leaves out the panic's text, which may hold a part of the input.
var errCrashed = errors.New("the Rego evaluator crashed")
