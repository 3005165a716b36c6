// Package rehearsal plays the operations of each bundle's applier against the state of its cluster.
package rehearsal

import (
	"context"
	"slices"
	"sync"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// Target is the cluster that a bundle is applied to. Bundles with equal settings share one.
type Target struct {
	cluster.Contents
	Server  *apiserver.Server
	Schemas *apiserver.Schemas
	// KnowsPlatform is true when the settings name it, so that it is not guessed.
	KnowsPlatform bool
	// AllowedRegistries are the only ones that the cluster can pull from, if any are given.
	AllowedRegistries []string
}

// Request says what to rehearse.
type Request struct {
	Bundles []*bundle.Bundle
	// TargetOf is asked about the bundles of Base too.
	TargetOf func(*bundle.Bundle) *Target
	// Base is what an earlier revision has deployed. Nil is for a first install.
	Base *bundle.Base
	// Verdicts holds those of earlier rehearsals. It may be nil.
	Verdicts *Verdicts
	// NewRego gives what evaluates Gatekeeper's templates. Without it they are passed over.
	NewRego func() admission.Rego
}

// Rehearsal is how every apply would go. Once made, it is safe for concurrent use.
type Rehearsal struct {
	// Runs are those to report on, each after the ones that it follows.
	Runs []*Run
	// All are those and the others, for what is decided across bundles.
	All []*Run
	// Costs are those of the CEL in policies and webhooks.
	Costs *admission.Meter
	// Departures are those of every run, and of the roots that are gone.
	Departures []*Departure
}

// shared is what the runs of one rehearsal share.
type shared struct {
	history
	runs     []*Run
	costs    admission.Meter
	verdicts *Verdicts
	parsed   parsedPolicies
	steps    map[*cluster.Item]*Step
	// index holds the objects of every bundle, whichever cluster it goes to.
	index *cluster.Index
	// unrendered are the runs that could not be rendered in whole, by their namespace.
	unrendered map[string][]*Run
	// namespaceCreators are the runs whose applier creates a namespace, by its name.
	namespaceCreators map[string][]*Run
	// admitting are the runs that hold a webhook or a policy.
	admitting []*Run
	// owned are the objects of a snapshot, by who manages them.
	owned    parallel.Memo[*cluster.Index, map[applier.Owner][]*cluster.Item]
	webhooks map[*cluster.Item][]*admission.Webhook
	// written holds them without what an apply keeps of an earlier configuration.
	written map[*cluster.Item][]*admission.Webhook
	// started holds the backend of each webhook that an earlier run has applied in whole.
	started map[*admission.Webhook]*Backend
	// deadlocked are the webhooks whose backends an earlier run could not start.
	deadlocked map[*admission.Webhook]bool
	// writers are the workloads that may create something, by the namespace where they may.
	writers parallel.Memo[*cluster.Index, map[string][]writer]
	// views are those of index, and ableWriters the writers in each that may make some object.
	views       parallel.Memo[viewpoint, *cluster.Index]
	ableWriters parallel.Memo[writerQuestion, []writer]
	// projects are the AppProjects of an index.
	projects  parallel.Memo[*cluster.Index, []*cluster.Item]
	platforms parallel.Memo[platformQuestion, bool]
	// lazy guards the answers that are worked out when they are first asked for.
	lazy sync.Mutex
}

// Rehearse judges each object and plays each apply.
func Rehearse(ctx context.Context, request Request) *Rehearsal {
	s := &shared{
		verdicts: request.Verdicts, webhooks: map[*cluster.Item][]*admission.Webhook{}, started: map[*admission.Webhook]*Backend{},
		deadlocked: map[*admission.Webhook]bool{}, written: map[*cluster.Item][]*admission.Webhook{},
	}
	s.history = newHistory(request.Base)
	if request.NewRego != nil {
		s.parsed.rego = request.NewRego()
		defer s.parsed.rego.Close()
	}
	s.prepare(ctx, request)
	var steps []*Step
	for _, run := range s.runs {
		steps = append(steps, run.Steps...)
	}
	parallel.Each(ctx, steps, (*Step).judge)
	var previous *Run
	for _, run := range s.runs {
		if ctx.Err() != nil {
			return &Rehearsal{Costs: &s.costs}
		}
		run.play(ctx, previous)
		previous = run
	}
	for _, run := range s.runs {
		run.settle()
	}
	return &Rehearsal{Runs: s.runs, All: s.runs, Costs: &s.costs, Departures: s.departures}
}

// Only returns the same rehearsal, to report on some of its bundles.
func (r *Rehearsal) Only(wanted func(*bundle.Bundle) bool) *Rehearsal {
	return &Rehearsal{Runs: slices.DeleteFunc(slices.Clone(r.Runs), func(run *Run) bool { return !wanted(run.Bundle) }), All: r.All, Costs: r.Costs, Departures: r.Departures}
}
