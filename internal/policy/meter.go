package policy

import (
	"sync/atomic"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
)

// meter counts the steps and bytes of one evaluation. Only Cancel and published are for other goroutines.
// Amounts are given as floats, so that no estimate overflows.
type meter struct {
	limits              limits
	steps, allowedSteps int64
	bytes, allowedBytes int64
	passed              *limitError

	cancelled atomic.Bool
	// published follows steps at a distance.
	published atomic.Int64
}

type meterKey struct{}

func newMeter(within limits, objects int) *meter {
	return &meter{
		limits:       within,
		allowedSteps: within.steps + int64(objects)*within.stepsPerObject,
		allowedBytes: within.bytes + int64(objects)*within.bytesPerObject,
	}
}

// Cancel is that of topdown.Cancel.
func (m *meter) Cancel() { m.cancelled.Store(true) }

// Cancelled counts a step: OPA asks before each expression, and for each item that a function makes.
func (m *meter) Cancelled() bool { return !m.spend(1) }

// spend counts steps, and reports whether the evaluation may go on.
func (m *meter) spend(steps float64) bool {
	const publishEvery = 1024
	if steps > float64(m.allowedSteps-m.steps) {
		return m.stop(limitOf("%d steps in one evaluation", m.allowedSteps))
	}
	if m.steps += int64(steps); m.steps-m.published.Load() >= publishEvery {
		m.published.Store(m.steps)
	}
	return !m.cancelled.Load()
}

// reserve reports whether there is room for the most that a function could allocate.
func (m *meter) reserve(bytes float64) bool {
	if bytes > m.room() {
		return m.stop(m.limits.memoryError())
	}
	return !m.cancelled.Load()
}

func (m *meter) room() float64 { return float64(m.allowedBytes - m.bytes) }

// keep counts a value that was built.
func (m *meter) keep(built size) bool {
	// A small one is part of its step, so that a long loop over numbers is not taken for a hoard.
	const small = 4 * valueBytes
	if !m.reserve(built.bytes) {
		return false
	}
	if built.bytes > small {
		m.bytes += int64(built.bytes)
	}
	return m.spend(1 + built.steps())
}

func (m *meter) stop(limit *limitError) bool {
	if m.passed == nil {
		m.passed = limit
	}
	m.Cancel()
	return false
}

// toJSON converts the results, if they fit once the values that they share are written out.
func (m *meter) toJSON(results *ast.Term, _ *rego.EvalContext) (any, error) {
	if !m.keep(m.measure(everyLevel, results)) {
		return nil, errStopped
	}
	return ast.JSON(results.Value)
}
