package rehearsal

import (
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

// checkSpelling refuses a custom kind that nothing speaks for, and that is a plain slip for one of the catalogue.
func (s *Step) checkSpelling() {
	gvk := s.Object.GVK()
	if !s.Item.Custom || s.Verdict.Checked || s.failsEarly || s.IsProvided() || s.Item.IsPartlyUnknown("apiVersion") || s.Item.IsPartlyUnknown("kind") ||
		catalog.FindAnyVersion(gvk.GroupKind()) != nil || s.Run.state.Shows(gvk) {
		return
	}
	isKnownGroup := len(catalog.InGroup(gvk.Group)) > 0
	for _, known := range catalog.Kinds() {
		if known.Version == gvk.Version && (known.Group == gvk.Group && suggest.IsSlip(gvk.Kind, known.Kind) ||
			known.Kind == gvk.Kind && !isKnownGroup && suggest.IsSlip(gvk.Group, known.Group) && !s.Run.state.Serves(gvk, gvk.Group)) {
			s.Misspells, s.failsEarly = known, true
			s.hinder(ruleid.UnknownKind, nil)
			return
		}
	}
}
