package rehearsal

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// doubtMissingFields allows for a Flux Kustomization that patches defaults into all that it applies,
// where the step's bundle is not known to come under any such.
func (s *Step) doubtMissingFields() {
	mayAdd := s.Run.Bundle.PatchesMayAdd
	if !s.Verdict.Refused || !s.Item.Custom || mayAdd == nil || s.Run.isUnderPatches() {
		return
	}
	findings := slices.Clone(s.Verdict.Findings)
	for i, found := range findings {
		if found.Rule == ruleid.MissingField && len(found.Field) > 1 && found.Field[0].Key == "spec" && mayAdd(found.Field[len(found.Field)-1].Key) {
			findings[i].Doubts = found.Doubts.With(finding.Inferred, "a Flux Kustomization of the repository patches such a field in")
		}
	}
	s.reviseVerdict(findings)
}

// doubtPlatformsObject allows for a custom resource that only amends one which the platform keeps in a namespace of its own.
func (s *Step) doubtPlatformsObject() {
	if !s.Verdict.Refused || !s.Item.Custom || s.Existing != nil || s.Run.Lookup(s.Item.ID).Presence != cluster.Unknown || s.Run.applier.CreatesOnly ||
		!slices.ContainsFunc(cluster.Platforms, func(platform *cluster.Platform) bool { return platform.Provides(cluster.NamespaceID(s.Namespace)) }) {
		return
	}
	findings := slices.Clone(s.Verdict.Findings)
	for i, found := range findings {
		if found.Rule == ruleid.MissingField && len(found.Field) == 2 && found.Field[0].Key == "spec" {
			findings[i].Doubts = found.Doubts.With(finding.UnknownCluster, "it may only amend an object that the platform keeps in that namespace")
		}
	}
	s.reviseVerdict(findings)
}

func (r *Run) isUnderPatches() bool {
	seen := map[*Run]bool{}
	for at := r; at != nil && at.Bundle.Sync != nil && !seen[at]; at = at.Parent {
		if declaration := at.Bundle.Sync.Declaration; declaration != nil && declaration.Get("spec", "patches").Exists() {
			return true
		}
		seen[at] = true
	}
	return false
}

// riskDoubtedSchema puts a step at risk for what the catalogue or a patch leaves in doubt.
func (s *Step) riskDoubtedSchema() {
	for _, found := range s.Verdict.Findings {
		if s.Item.Custom && found.Effect == finding.Refused && (s.Verdict.Cataloged || found.Rule == ruleid.MissingField) && len(found.Doubts) > 0 {
			s.hinder(found.Rule, found.Doubts)
		}
	}
}
