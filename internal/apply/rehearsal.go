// Package apply rehearses each bundle's apply, step by step, against the model of the cluster.
package apply

import (
	"cmp"
	"context"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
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
}

// Rehearsal is how every apply would go.
type Rehearsal struct {
	Runs []*Run
}

// Run is the apply of one bundle.
type Run struct {
	Bundle *bundle.Bundle
	Target *Target
	// Steps are in the applier's order.
	Steps []*Step
}

// Outcome is what becomes of one object.
type Outcome string

// The outcomes, as plan prints them.
const (
	Applied Outcome = "applied"
	Refused Outcome = "refused"
	AtRisk  Outcome = "at-risk"
	NotSent Outcome = "not-sent"
)

// Step is one object's turn in an apply.
type Step struct {
	Object *manifest.Object
	// Namespace is the one that it is sent to, and empty for a cluster-scoped kind.
	Namespace string
	// Definition is the CRD in sight that defines its kind, if any.
	Definition *manifest.Object
	Verdict    *apiserver.Verdict
	Outcome    Outcome
	// Rule names the cause of an outcome other than Applied.
	Rule string
}

// Rehearse judges each object and plays each apply.
func Rehearse(_ context.Context, request Request) *Rehearsal {
	rehearsal := &Rehearsal{}
	for _, found := range request.Bundles {
		run := &Run{Bundle: found, Target: request.TargetOf(found)}
		server := apiserver.New(run.Target.Version, run.Target.Schemas)
		definitions := map[string]*manifest.Object{}
		for _, objects := range [][]*manifest.Object{run.Target.Schemas.Definitions(), run.Target.Existing, found.Objects} {
			for _, object := range objects {
				definitions[object.Get("spec", "group").Text()+"/"+object.Get("spec", "names", "kind").Text()] = object
			}
		}
		mode := map[bundle.Applier]apiserver.Mode{bundle.Create: apiserver.Create, bundle.ServerSide: apiserver.ServerSide}[found.Applier]
		for _, object := range found.Objects {
			step := &Step{Object: object, Outcome: Applied, Definition: definitions[object.GVK().Group+"/"+object.Kind()]}
			if kind, _ := schemas.For(run.Target.Version).Kind(object.GVK()); kind.Namespaced ||
				step.Definition != nil && step.Definition.Get("spec", "scope").Text() != "Cluster" {
				step.Namespace = cmp.Or(object.Namespace(), found.Namespace)
			}
			step.Verdict = server.Judge(apiserver.Request{Object: object, Namespace: step.Namespace, Mode: mode, Definition: step.Definition})
			run.Steps = append(run.Steps, step)
		}
		rehearsal.Runs = append(rehearsal.Runs, run)
	}
	return rehearsal
}
