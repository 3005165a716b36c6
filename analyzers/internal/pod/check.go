// Package pod reports the pods that the server accepts, and the kubelet or the scheduler never starts.
package pod

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Check reports on the workloads and claims of each run.
func Check(pass *analyzers.Pass) {
	for _, run := range pass.Rehearsal.Runs {
		report := func(found finding.Finding) { pass.Report(run, found) }
		nodes, claims := nodesOf(run), newBinder(run, report)
		for _, step := range run.Steps {
			switch {
			case step.Skipped:
			case step.Item.Is(cluster.KindClaim):
				claims.check(step)
			case runsTemplateAsWritten(step.Item):
				w := workload{step.Item, step, report}
				w.checkContainers()
				w.checkSysctls()
				w.checkVolumeModes()
				w.checkScheduling(nodes)
				if pass.Enabled(run, ruleid.VolumeContention.Name) {
					w.checkContention()
				}
			}
		}
	}
}

// runsTemplateAsWritten is false for most custom kinds, whose operators complete or change the template.
func runsTemplateAsWritten(item *cluster.Item) bool {
	return item.Pods != nil && (!item.Custom || item.Group == "argoproj.io" && item.Kind == "Rollout")
}

// workload is an object whose pods are checked.
type workload struct {
	*cluster.Item
	step   *rehearsal.Step
	report func(finding.Finding)
}

// stuck reports a field that keeps the pods from starting, unless the server refuses it first.
func (w workload) stuck(field manifest.Value, found finding.Finding) {
	at := field.Path()
	if slices.ContainsFunc(w.step.Verdict.Findings, func(other finding.Finding) bool {
		return other.Effect == finding.Refused && len(other.Field) == len(at) && other.Field.HasPrefix(at)
	}) {
		return
	}
	if found.Rule.IsZero() {
		found.Rule, found.Effect = ruleid.PodCannotStart, finding.NeverRuns
	}
	if w.Pods.Count == 0 {
		found.Doubts = found.Doubts.With(finding.NoPods, "it is suspended, or has no replicas")
	}
	w.report(phrase.At(w.Item, field, found))
}

// decode returns a part of an item in its Go type. It fails for one that is mistyped or not wholly known.
func decode[T any](item *cluster.Item, field manifest.Value) (*T, bool) {
	typed := new(T)
	return typed, !item.Object.IsPartlyUnknown(field) && runtime.DefaultUnstructuredConverter.FromUnstructured(field.Map(), typed) == nil
}
