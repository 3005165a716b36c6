package rehearsal

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Undeclared is a need that another Flux bundle meets, with no dependsOn between the two.
type Undeclared struct {
	User, Provider *Step
	// What describes the thing needed, and Rule is the one for a need of that sort.
	What string
	Rule ruleid.ID
	// Unawaited is true when the dependsOn is there, but the provider counts as ready before its pods are.
	Unawaited bool
}

// UndeclaredDependencies returns one for each bundle that this one needs and does not wait for.
func (r *Run) UndeclaredDependencies(ctx context.Context) []Undeclared {
	var found []Undeclared
	seen := map[*Run]bool{}
	add := func(lack Undeclared) {
		if other := lack.Provider.Run; !seen[other] && r.sharesFluxWith(other) {
			seen[other], found = true, append(found, lack)
		}
	}
	for _, step := range r.Steps {
		for _, gap := range step.Gaps {
			if gap.Standing == InOtherBundle {
				add(Undeclared{User: step, Provider: gap.Source.Step, What: gap.Source.Item.String(), Rule: gap.Rule})
			}
		}
	}
	for _, other := range r.rehearsal.admitting {
		if other == r || other.Follows(r) || seen[other] || !r.sharesFluxWith(other) ||
			r.Follows(other) && (other.Bundle.Sync.Waits || !slices.Contains(r.DependsOn, other)) {
			continue
		}
		if lack, ok := r.firstGuardedBy(ctx, other); ok {
			add(lack)
		}
	}
	return found
}

// sharesFluxWith reports whether Flux, or one helmfile, applies both runs, to one cluster as far as can be told.
func (r *Run) sharesFluxWith(other *Run) bool {
	if r.Bundle.IsByHelmfile() || other.Bundle.IsByHelmfile() {
		return r.sharesHelmfileWith(other)
	}
	return other.Bundle.Sync != nil && other.Bundle.Applier != bundle.ArgoCD && r.root() == other.root() && r.sees(other)
}

// sharesHelmfileWith reports whether one run of helmfile applies both, to one context.
func (r *Run) sharesHelmfileWith(other *Run) bool {
	a, b := r.Bundle, other.Bundle
	return a.IsByHelmfile() && b.IsByHelmfile() && a.Sync.Helmfile == b.Sync.Helmfile && a.Cluster == b.Cluster
}

func (r *Run) root() *Run {
	for r.Parent != nil {
		r = r.Parent
	}
	return r
}

// firstGuardedBy finds an object of the run that another run's fail-closed webhook asks for by
// its group. A webhook on every group guards every bundle, and none can be expected to wait for it.
func (r *Run) firstGuardedBy(ctx context.Context, other *Run) (Undeclared, bool) {
	for _, registration := range other.Steps {
		if !registration.Item.Is(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks) {
			continue
		}
		for _, webhook := range admission.ParseWebhooks(registration.Object, nil, &r.rehearsal.costs) {
			for _, step := range r.Steps {
				if webhook.FailsClosed && !step.Skipped && webhook.Names(step.Item.Resource.GroupResource()) &&
					webhook.Takes(ctx, r.creation(step.Item, step)) != admission.No {
					return Undeclared{step, registration, `webhook "` + webhook.Name + `"`, ruleid.WebhookOrder, r.Follows(other)}, true
				}
			}
		}
	}
	return Undeclared{}, false
}

// UnrenderedDoubts are those of an absence while a part of the cluster's bundles is not rendered.
func (r *Run) UnrenderedDoubts() finding.Doubts {
	return r.unrenderedCreator(cluster.Need{ID: cluster.NamespaceID("")}, nil).Doubts()
}
