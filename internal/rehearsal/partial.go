package rehearsal

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// weighVerdict doubts a refusal that the way in which the object is sent may avoid.
func (s *Step) weighVerdict() {
	if s.Objection != nil {
		s.reviseVerdict(append(slices.Clone(s.Verdict.Findings), *s.Objection))
	}
	if !s.Verdict.Refused {
		return
	}
	findings := slices.Clone(s.Verdict.Findings)
	for i, found := range findings {
		if found.Rule == ruleid.ImmutableField {
			findings[i].Doubts = found.Doubts.And(s.UpdateDoubts)
		}
	}
	if doubts := s.wholeDoubts(); len(doubts) > 0 {
		findings = asPart(findings, doubts)
	}
	// Argo CD sends such a hook only when a sync fails, or the Application is deleted.
	isSentLater := s.Skipped && s.Run.Bundle.Applier == bundle.ArgoCD
	for i, found := range findings {
		if isSentLater && found.Effect == finding.Refused {
			findings[i].Effect = finding.FailsLater
		}
	}
	if len(s.UpdateDoubts) > 0 || s.MayBePartial || isSentLater {
		s.reviseVerdict(findings)
	}
}

func (s *Step) reviseVerdict(findings []finding.Finding) {
	revised := *s.Verdict
	revised.Findings = findings
	revised.Refused = slices.ContainsFunc(findings, func(found finding.Finding) bool { return found.Effect == finding.Refused && isCertain(found.Doubts) })
	s.Verdict = &revised
}

// wholeDoubts say why there may be an object that the step's is only a part of.
func (s *Step) wholeDoubts() finding.Doubts {
	if !s.MayBePartial || s.Existing != nil {
		return nil
	}
	found := s.Run.Lookup(s.Item.ID)
	if found.Presence == cluster.Present {
		return finding.Doubts{{Kind: finding.Inferred, Reason: "the cluster is taken to hold the rest of it"}}
	}
	for source := range s.Run.sources(s.Item.ID) {
		if source.Timing != Own {
			return found.Doubts.With(finding.UnorderedBundle, "another bundle provides the rest of it")
		}
	}
	return found.Doubts.And(s.Run.UnrenderedDoubts())
}

// asPart puts one finding in the place of all that follow from the fields that an object leaves out.
func asPart(findings []finding.Finding, doubts finding.Doubts) []finding.Finding {
	first := slices.IndexFunc(findings, func(found finding.Finding) bool { return found.Rule == ruleid.MissingField })
	if first < 0 {
		return findings
	}
	lack := findings[first]
	lack.Doubts, lack.Message = lack.Doubts.And(doubts), lack.Message+" unless the cluster already has one to merge it into"
	return append(slices.DeleteFunc(findings, func(found finding.Finding) bool {
		return found.Rule == ruleid.MissingField || found.Rule == ruleid.InvalidValue && !found.Object.Root().At(found.Field).Exists()
	}), lack)
}
