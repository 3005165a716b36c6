package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Refusal says why no stages can make the input apply.
type Refusal struct {
	Reason string
	// Details are the lines that show it.
	Details []string
}

func (r *Refusal) Error() string {
	return strings.Join(slices.Concat([]string{"no stages were written: " + r.Reason}, r.Details), "\n  ")
}

// mostDetails bounds the objects that a refusal lists.
const mostDetails = 10

// asOneRun rehearses all the input as one kubectl command would send it, which is how the stages are applied.
func asOneRun(ctx context.Context, rehearsed *rehearsal.Rehearsal) (*rehearsal.Run, error) {
	if len(rehearsed.Runs) == 0 {
		return nil, errors.New("there is no bundle to write in stages")
	}
	whole := &bundle.Bundle{Namespace: "default", Applier: bundle.Kubectl}
	for i, run := range rehearsed.Runs {
		if i > 0 && rehearsed.Runs[i-1].Bundle.Stage == run.Bundle.Stage {
			return nil, fmt.Errorf("--write takes one bundle for each path, and found both %s and %s; name one of them", rehearsed.Runs[i-1].Bundle.Name, run.Bundle.Name)
		}
		if err := checkRendered(run); err != nil {
			return nil, err
		}
		whole.Objects = append(whole.Objects, sentObjects(run)...)
		switch run.Bundle.Applier {
		case bundle.Create:
			whole.Applier = bundle.Create
		case bundle.ServerSide, bundle.Helm, bundle.Helm3, bundle.Flux:
			whole.Applier = bundle.ServerSide
		default:
		}
	}
	target := rehearsed.Runs[0].Target
	again := rehearsal.Rehearse(ctx, rehearsal.Request{Bundles: []*bundle.Bundle{whole}, TargetOf: func(*bundle.Bundle) *rehearsal.Target { return target }})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return again.Runs[0], checkFailsOnOrderAlone(again.Runs[0])
}

func checkRendered(run *rehearsal.Run) error {
	refusal := &Refusal{Reason: run.Bundle.Name + " cannot be rendered in whole"}
	for _, found := range run.Bundle.Findings {
		if found.Severity() == finding.Error || found.Rule == ruleid.RenderSkipped {
			refusal.Details = append(refusal.Details, fmt.Sprintf("%s: %s", found.At, found.Message))
		}
	}
	for _, step := range run.Steps {
		if len(step.Object.Unknown) > 0 && !step.Skipped {
			refusal.Details = append(refusal.Details, fmt.Sprintf("%s: %s has values that are not known offline", step.Object.Locate(nil).Key, step.Item.ID))
		}
	}
	return refusal.unlessEmpty()
}

func (r *Refusal) unlessEmpty() error {
	if len(r.Details) == 0 {
		return nil
	}
	if rest := len(r.Details) - mostDetails; rest > 0 {
		r.Details = append(r.Details[:mostDetails], fmt.Sprintf("and %d more", rest))
	}
	return r
}

// sentObjects returns what a run sends, each object naming the namespace that was asked for.
func sentObjects(run *rehearsal.Run) []*manifest.Object {
	var objects []*manifest.Object
	found := run.Bundle
	if found.CreatesNamespace && !found.NamespaceGuessed && run.Nearest(cluster.NamespaceID(found.Namespace)) == nil {
		objects = append(objects, &manifest.Object{Content: map[string]any{
			"apiVersion": "v1", "kind": cluster.KindNamespace, "metadata": map[string]any{"name": found.Namespace},
		}})
	}
	for _, step := range run.Steps {
		object := *step.Object
		if metadata := maps.Clone(object.Get("metadata").Map()); metadata != nil && step.Namespace != "" && !found.NamespaceGuessed {
			metadata["namespace"], object.Content = step.Namespace, maps.Clone(object.Content)
			object.Content["metadata"] = metadata
		}
		if !step.Skipped {
			objects = append(objects, &object)
		}
	}
	return objects
}

func checkFailsOnOrderAlone(run *rehearsal.Run) error {
	for _, cycle := range run.Cycles {
		if cycle.Moment == rehearsal.Install {
			refusal := &Refusal{Reason: "the install deadlocks on a webhook cycle; `slipway lint` says how to break it"}
			for _, link := range cycle.Links() {
				refusal.Details = append(refusal.Details, fmt.Sprintf("%s: %s %s %s", link.At, link.From, link.Relation, link.To))
			}
			return refusal
		}
	}
	refusal := &Refusal{Reason: "these objects fail in any order; `slipway lint` says why"}
	for _, step := range run.Steps {
		if rule := step.LastingFault(); !rule.IsZero() {
			refusal.Details = append(refusal.Details, fmt.Sprintf("%s: %s [%s]", step.Object.Locate(nil).Key, step.Item.ID, rule))
		}
	}
	return refusal.unlessEmpty()
}
