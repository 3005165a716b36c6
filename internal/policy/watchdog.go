package policy

import (
	"context"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/slipway-lint/slipway/internal/worker"
)

const (
	tick = 20 * time.Millisecond
	// slowStep is several times what a step takes.
	slowStep = 3 * time.Microsecond
)

// evaluating is how many evaluations share the process's time.
var evaluating atomic.Int64

// watch waits for an evaluation, and bounds what no meter can count: OPA compiles, compares values,
// searches them and fills comprehensions without a step. Only time on a processor counts, and only
// memory that is held.
func (g *guard) watch(ctx context.Context, m *meter, done <-chan answer) (answer, error) {
	evaluating.Add(1)
	defer evaluating.Add(-1)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var last reading
	var heldBefore uint64
	for {
		select {
		case a := <-done:
			return a, nil
		case <-ctx.Done():
			return answer{}, ctx.Err()
		case <-ticker.C:
		}
		now := reading{time.Now(), worker.ProcessorTime()}
		if last.clock.IsZero() {
			last, heldBefore = now, memoryInUse()
		}
		computed := time.Duration(g.computed.Add(int64(now.since(last))))
		last = now
		switch explained := time.Duration(g.steps.Load()+m.published.Load()) * slowStep; {
		case g.passed.Load() != nil:
			return answer{}, g.passed.Load()
		case computed > explained+g.limits.uncounted:
			return answer{}, g.stop(limitOf("%g s of processor time", g.limits.uncounted.Seconds()))
		case holdsMoreThan(heldBefore + uint64(m.allowedBytes)):
			return answer{}, g.stop(g.limits.memoryError())
		}
	}
}

type reading struct {
	clock     time.Time
	processor time.Duration
}

// since returns one evaluation's share of the time between two readings. The clock overcounts on a
// loaded machine, and processor time when the collector runs beside the evaluation.
func (r reading) since(earlier reading) time.Duration {
	return min(r.clock.Sub(earlier.clock), (r.processor-earlier.processor)/time.Duration(evaluating.Load()))
}

// holdsMoreThan does not count garbage.
func holdsMoreThan(bytes uint64) bool {
	if memoryInUse() <= bytes {
		return false
	}
	runtime.GC()
	return memoryInUse() > bytes
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
