// Package admission reports what Pod Security, admission policies, quotas and limits refuse.
package admission

import (
	"fmt"
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Analyzer reports the admission rules.
var Analyzer = &analyzers.Analyzer{Name: "admission", Rules: []*analyzers.Rule{podSecurityRule, policyRule, quotaRule, forbiddenRule}, Run: run}

var remedies = map[ruleid.ID]string{
	ruleid.PodSecurity:      podSecurityRule.Remedy,
	ruleid.AdmissionPolicy:  policyRule.Remedy,
	ruleid.AlreadyExists:    "Choose another value, or take it from the object that has it.",
	ruleid.ImmutableField:   "Keep the size, or set allowVolumeExpansion: true on the StorageClass.",
	ruleid.ApplierForbidden: forbiddenRule.Remedy,
	ruleid.Quota:            quotaRule.Remedy,
}

func run(pass *analyzers.Pass) error {
	for _, run := range pass.Rehearsal.Runs {
		for _, veto := range run.Vetoes {
			pass.Report(run, vetoFinding(run, veto))
		}
		for _, step := range run.Steps {
			for _, denial := range step.Denials {
				pass.Report(run, denialFinding(step, denial))
			}
		}
	}
	if culprit := pass.Rehearsal.Costs.Culprit(); culprit != nil {
		pass.Report(pass.Rehearsal.Runs[0], finding.Finding{
			Rule: ruleid.LimitExceeded, Effect: finding.Aborted,
			Message: fmt.Sprintf("the expressions of %s %s pass the limit of %d on the cost of CEL in one run; from there on, no policy or match condition was evaluated",
				culprit.Kind(), culprit.Name(), admission.CostReserve),
			Remedy: "Simplify the expressions: loops inside loops multiply. A server would be as slow on each request.",
		}.On(culprit, manifest.NewPath("metadata", "name")))
	}
	return nil
}

func denialFinding(step *rehearsal.Step, denial rehearsal.Denial) finding.Finding {
	refused := step.Item.String()
	if denial.Of != "" {
		refused = fmt.Sprintf("%s of %s", denial.Of, refused)
	}
	found := finding.Finding{Rule: denial.Rule, Effect: finding.Refused, Doubts: denial.Doubts, Cure: finding.CureEdit, Remedy: remedies[denial.Rule], Subject: denial.Subject}
	verb := "refuses"
	switch {
	case denial.Advises:
		verb, found.Effect, found.Cure = "warns of", finding.Advice, ""
	case len(denial.Doubts) > 0:
		verb = "may refuse"
	}
	found.Message = fmt.Sprintf("%s %s %s: %s", denial.By, verb, refused, denial.Reason)
	if denial.IsUnevaluated {
		found.Message = fmt.Sprintf("%s takes %s, and is not evaluated: %s", denial.By, refused, denial.Reason)
		found.Effect, found.Doubts, found.Remedy = finding.Unchecked, nil, "Hold the output of `slipway render` against it with its own engine, if it matters."
	}
	if denial.Rule == ruleid.LimitExceeded {
		found.Effect, found.Remedy = finding.Aborted, "Look for a loop inside a loop, or for a large value that it builds."
	}
	if denial.Item != nil {
		found.Related = []finding.Related{phrase.Related(denial.Item, denial.Field, "set by "+denial.Item.String())}
	}
	return phrase.At(step.Item, placeOf(step, denial), found)
}

// placeOf returns the field that is the first to edit.
func placeOf(step *rehearsal.Step, denial rehearsal.Denial) manifest.Value {
	pods := step.Item.Pods
	if denial.At.Exists() {
		return denial.At
	}
	if pods == nil || denial.IsUnevaluated || denial.Rule == ruleid.AdmissionPolicy || denial.Rule == ruleid.ApplierForbidden {
		return phrase.Name(step.Item)
	}
	candidates := []manifest.Value{pods.Spec().Get("hostNetwork"), pods.Spec().Get("hostPID"), pods.Spec().Get("hostIPC")}
	for _, volume := range pods.Spec().Get("volumes").Items() {
		candidates = append(candidates, volume.Get("hostPath"))
	}
	for _, container := range pods.Containers() {
		candidates = append(candidates, container.Get("securityContext", "privileged"), container.Get("securityContext", "capabilities"))
	}
	for _, field := range candidates {
		if path := field.Path(); field.Exists() && denial.Rule == ruleid.PodSecurity && strings.Contains(denial.Reason, path[len(path)-1].Key) {
			return field
		}
	}
	return blamedContainer(pods.Containers(), denial, pods.Spec())
}

// blamedContainer returns the part of the container that a reason names, or else of the first.
func blamedContainer(containers []manifest.Value, denial rehearsal.Denial, fallback manifest.Value) manifest.Value {
	part := "resources"
	if denial.Rule == ruleid.PodSecurity {
		part = "securityContext"
	}
	for _, container := range containers {
		if name := container.Get("name").Text(); len(containers) == 1 || strings.Contains(denial.Reason, name) {
			return container.Get(part)
		}
	}
	return fallback.Get("containers")
}
