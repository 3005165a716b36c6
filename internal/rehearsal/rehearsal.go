// Package rehearsal rehearses each bundle's apply, step by step, against the model of the cluster.
package rehearsal

import (
	"context"
	"sync"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/schemas"
)

// Target is the cluster that a bundle is applied to. Bundles with equal settings share one.
type Target struct {
	Version schemas.Version
	// Known is true when Existing is all that the cluster holds, beside what Kubernetes creates.
	Known    bool
	Existing []*manifest.Object
	Assumed  cluster.Assumed
	Schemas  *apiserver.Schemas
	// AllowedRegistries are the only ones that the cluster can pull from, if any are given.
	AllowedRegistries []string
}

// Request says what to rehearse.
type Request struct {
	Bundles  []*bundle.Bundle
	TargetOf func(*bundle.Bundle) *Target
	// Selected picks the bundles to report on; the others are only in sight. Nil picks all.
	Selected func(*bundle.Bundle) bool
	// CacheDir is where verdicts may be kept between runs, or empty for nowhere.
	CacheDir string
}

// Rehearsal is how every apply would go. Once made, it is safe for concurrent use.
type Rehearsal struct {
	// Runs are those of the selected bundles, each after the ones that it follows.
	Runs []*Run
	// Costs are those of the CEL in policies and webhooks.
	Costs admission.Meter

	all   []*Run
	steps map[*cluster.Item]*Step
	// index holds the objects of every bundle.
	index *cluster.Index
	// unrendered are the runs that could not be rendered in whole, by their namespace.
	unrendered map[string][]*Run
	// namespaceMakers are the runs whose applier creates a namespace, by its name.
	namespaceMakers map[string][]*Run
	// gated are the runs that hold a webhook or a policy.
	gated    []*Run
	webhooks map[*cluster.Item][]*admission.Webhook
	// written holds them without what an apply keeps of an earlier configuration.
	written map[*cluster.Item][]*admission.Webhook
	// started holds the backend of each webhook that an earlier run has applied in whole.
	started map[*admission.Webhook]*Backend
	// deadlocked are the webhooks whose backends an earlier run could not start.
	deadlocked map[*admission.Webhook]bool
	// lazy guards the answers that are worked out when they are first asked for.
	lazy sync.Mutex
}

// Rehearse judges each object and plays each apply.
func Rehearse(ctx context.Context, request Request) *Rehearsal {
	rehearsal := &Rehearsal{
		webhooks: map[*cluster.Item][]*admission.Webhook{}, started: map[*admission.Webhook]*Backend{},
		deadlocked: map[*admission.Webhook]bool{}, written: map[*cluster.Item][]*admission.Webhook{},
	}
	verdicts := cache.Open(request.CacheDir)
	defer verdicts.Trim()
	rehearsal.prepare(ctx, request, verdicts)
	var steps []*Step
	for _, run := range rehearsal.all {
		if request.Selected == nil || request.Selected(run.Bundle) {
			rehearsal.Runs, steps = append(rehearsal.Runs, run), append(steps, run.Steps...)
		}
	}
	parallel.Each(ctx, steps, (*Step).judge)
	var previous *Run
	for _, run := range rehearsal.Runs {
		if ctx.Err() != nil {
			return &Rehearsal{}
		}
		run.play(ctx, previous)
		previous = run
	}
	for _, run := range rehearsal.Runs {
		run.settle()
	}
	return rehearsal
}
