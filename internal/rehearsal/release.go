package rehearsal

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func (s *Step) helmVersionDoubts() finding.Doubts {
	if s.Run.Bundle.IsByHelmfile() {
		return finding.Doubts{{Kind: finding.GuessedApplier, Reason: "helmfile may run Helm 3, which lets this pass"}}
	}
	return finding.Doubts{{Kind: finding.GuessedVersion, Reason: "Flux before 2.8 runs Helm 3, which lets this pass"}}
}

// tryHelm3 doubts what only Helm 4's server-side apply is refused for, where either Helm may run.
func (s *Step) tryHelm3(request apiserver.Request) {
	if !s.Verdict.Refused || !s.Run.IsHelmRelease() || !s.Run.Bundle.Release.MayBeHelm3 {
		return
	}
	request.Mode, request.Lenient, request.Definition = apiserver.Create, true, s.Definition
	older, verdict := s.Run.ask(request), *s.Verdict
	verdict.Refused, verdict.Findings = older.Refused, slices.Clone(verdict.Findings)
	isIn := func(findings []finding.Finding, found finding.Finding) bool {
		return slices.ContainsFunc(findings, func(other finding.Finding) bool {
			return other.Severity() == finding.Error && other.Rule == found.Rule && slices.Equal(other.Field, found.Field)
		})
	}
	for i, found := range s.Verdict.Findings {
		if found.Severity() != finding.Error || isIn(older.Findings, found) {
			continue
		}
		verdict.Findings[i].Doubts = found.Doubts.And(s.helmVersionDoubts())
		s.hinder(found.Rule, s.helmVersionDoubts())
	}
	// An unknown field hides the lack of the one that was meant.
	for _, found := range older.Findings {
		if found.Severity() == finding.Error && !isIn(s.Verdict.Findings, found) {
			verdict.Findings = append(verdict.Findings, found)
		}
	}
	s.Verdict = &verdict
}

// webhookOrderDoubts are those of a call that Helm 3 would not make, as it sends the object before the webhook.
func (s *Step) webhookOrderDoubts(webhook *Webhook) finding.Doubts {
	configuration := webhook.Source.Step
	if configuration == nil || configuration.Run != s.Run || !s.Run.applier.MayReorder(s.Op, configuration.Op) {
		return nil
	}
	return s.helmVersionDoubts()
}

// RecordDoubts are those of a release's record being too large. Its size is reckoned to within a little.
func (r *Run) RecordDoubts() (doubts finding.Doubts) {
	const margin = corev1.MaxSecretSize / 100
	if r.Bundle.Release.Oversize.Bytes < corev1.MaxSecretSize+margin {
		doubts = doubts.With(finding.Inferred, "it is so near the limit that it may just fit")
	}
	if r.Bundle.Release.ValuesUnknown {
		doubts = doubts.With(finding.UnknownValue, "values outside the input may switch parts of it off")
	}
	return doubts
}

// checkRecord stops a release that Helm cannot store, which it does after the CRDs and before all else.
func (r *Run) checkRecord() {
	if !r.IsHelmRelease() || r.Bundle.Release.Oversize == nil {
		return
	}
	for _, step := range r.Steps {
		if !step.Skipped && !slices.Contains(r.Bundle.Release.CRDs, step.Object) {
			step.failsEarly = true
			step.hinder(ruleid.ReleaseTooLarge, r.RecordDoubts())
		}
	}
}
