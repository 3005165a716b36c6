package discover

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// The limits of one run.
const (
	// MaxObjects is how many objects are rendered before the remaining inputs are refused.
	MaxObjects = 200_000
	// MaxDeclared is how many bundles Flux and Argo CD objects may declare.
	MaxDeclared = 5000
	// MaxNesting is how many levels of declarations may declare others.
	MaxNesting = 20
	// maxOversized is how many inputs are refused alone, since each is rendered in vain.
	maxOversized = 3
)

type limits struct{ objects, declared, nesting int }

func defaultLimits() limits { return limits{MaxObjects, MaxDeclared, MaxNesting} }

func limitExceeded(message string, at source.Position) finding.Finding {
	return finding.Finding{
		Rule: ruleid.LimitExceeded, Effect: finding.Aborted, Cure: finding.CureEdit, At: at,
		Message: message, Remedy: "Check the tree in parts, with one run for each.",
	}
}

// job is one rendering.
type job struct {
	// at returns where to say that it was refused.
	at     func() source.Position
	result *render.Result
	run    func()
}

// runJobs renders side by side. Once the objects pass their limit the later jobs are refused, and
// which ones depends only on their order. A job that is larger than all before it is refused alone.
func (l *loader) runJobs(ctx context.Context, jobs []job) {
	var rendered atomic.Int64
	rendered.Store(int64(l.objects))
	ran := parallel.Map(ctx, jobs, func(j job) bool {
		if rendered.Load() > int64(l.limits.objects) {
			return false
		}
		j.run()
		rendered.Add(int64(len(j.result.Objects)))
		return true
	})
	for i, j := range jobs {
		if l.objects > l.limits.objects || ctx.Err() != nil {
			*j.result = render.Result{Incomplete: true}
			continue
		}
		if !ran[i] {
			j.run()
		}
		if err := j.result.Failure; err != nil && l.failure == nil {
			l.failure = fmt.Errorf("cannot render %s: %w", j.at().File, err)
		}
		l.count(j)
	}
}

func (l *loader) count(j job) {
	before, lost := l.objects, "this and what follows it"
	if l.objects += len(j.result.Objects); l.objects <= l.limits.objects {
		return
	}
	if len(j.result.Objects) > before && l.oversized < maxOversized {
		l.objects, l.oversized, lost = before, l.oversized+1, "this"
	}
	message := fmt.Sprintf("the input passes the limit of %d objects here, so %s is not checked", l.limits.objects, lost)
	*j.result = j.result.Emptied(limitExceeded(message, j.at()))
	j.result.Incomplete = true
}

// progress counts the kustomizations, charts and declared bundles, which are what takes time.
type progress struct {
	mutex       sync.Mutex
	done, total int
	tell        func(done, total int)
}

func (p *progress) add(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.total = p.done+done, p.total+total
	if p.tell != nil && p.total > 0 {
		p.tell(p.done, p.total)
	}
}
